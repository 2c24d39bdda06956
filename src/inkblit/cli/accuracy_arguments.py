"""What the `accuracy` commands share: their arguments, a user's function by name, and the verdict."""

import ctypes
import importlib
import json
import os
import re
import runpy
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from inkblit.cli.arguments import parse_format, parse_options
from inkblit.cli.terminal import progress_bar

FAILED = 3
"""The exit status of a check that ran and failed. Bad input gives 1 or 2."""

_NOT_OPTIONS = ("progress", "ideal", "position", "modes", "count", "seed", "alpha")
_LIBRARIES = (".so", ".dylib", ".dll")
_FUNCTIONS = (
    "FILE.py:NAME, MODULE:NAME, or LIBRARY.so:NAME for 'void NAME(T *dst, const S *src, size_t n, int option...)'"
)

Blend = Annotated[str, typer.Argument(metavar="BLEND", help=f"A mode's name, {_FUNCTIONS}.")]
Reference = Annotated[str, typer.Argument(metavar="REFERENCE", help="A mode or a function, named in the same way.")]
Ideal = Annotated[
    str | None, typer.Option(metavar="MODE", help="Use this mode's ideal, or FILE.py:NAME for f(d, s, a).")
]
DstFormat = Annotated[str | None, typer.Option("--format", metavar="FORMAT", help="The destination's pixel format.")]
SrcFormat = Annotated[str | None, typer.Option(metavar="FORMAT", help="The source's pixel format.")]
Opacity = Annotated[str | None, typer.Option(metavar="0..255|all", help="The opacity. 'all' sweeps it.")]
Options = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=VALUE", help="Any option. A VALUE such as 0..32 or 'all' sweeps it. Repeatable."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")]


def keywords(
    doing: str, format: str | None, src_format: str | None, opacity: str | None, option: list[str] | None
) -> dict[str, Any]:
    """The keywords that every function of `accuracy` takes."""
    options = parse_options([f"opacity={opacity}"] * (opacity is not None) + (option or []))
    formats = {name: text and parse_format(text) for name, text in (("format", format), ("src_format", src_format))}
    for name in options.keys() & {*formats, *_NOT_OPTIONS}:
        raise ValueError(f"{name!r} is not an option of any mode")
    return {name: _range(value) for name, value in options.items()} | formats | {"progress": progress_bar(doing)}


def _range(value: Any) -> Any:
    """`0..32` includes both ends."""
    ends = re.fullmatch(r"([0-9]+)\.\.([0-9]+)", value) if isinstance(value, str) else None
    return range(int(ends[1]), int(ends[2]) + 1) if ends else value


def resolve(text: str | None) -> Any:
    """What `PLACE:NAME` names. Other text is a mode's name, and stays as it is."""
    if text is None or ":" not in text:
        return text
    place, _, name = text.rpartition(":")
    try:
        if Path(place).suffix in _LIBRARIES:
            return getattr(ctypes.CDLL(str(Path(place).resolve())), name)
        if place.endswith(".py"):
            sys.path.insert(0, os.fspath(Path(place).parent))  # as for a script, its neighbours can be imported
            found = runpy.run_path(place)
        else:
            sys.path.insert(0, "")
            found = vars(importlib.import_module(place))
    except (AttributeError, ImportError, SyntaxError) as error:
        raise ValueError(f"cannot load {text}: {error}") from None
    if name not in found:
        raise ValueError(f"{place} defines no {name!r}")
    return found[name]


def conclude(result: object, facts: dict[str, Any], as_json: bool, passed: bool) -> None:
    typer.echo(json.dumps({name: _plain(fact) for name, fact in facts.items()}, indent=2) if as_json else str(result))
    if not passed:
        raise typer.Exit(FAILED)


def _plain(fact: Any) -> Any:
    """JSON would drop a named tuple's names."""
    return fact._asdict() if hasattr(fact, "_asdict") else fact
