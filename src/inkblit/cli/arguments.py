"""Arguments that several commands take, and how their text becomes values."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from inkblit.formats import Format, find_format

Output = Annotated[
    Path,
    typer.Option("--output", "-o", metavar="OUT", help="The picture to write, of the type its name ends in."),
]
ScreenFormat = Annotated[
    str | None,
    typer.Option(
        "--format",
        metavar="FORMAT",
        help="The screen's pixel format, such as rgb565.",
        show_default="xrgb8888, or argb8888 if BACK has transparency",
    ),
]


def parse_value(text: str) -> Any:
    """An integer, a truth value, or several joined by commas. Anything else stays a name."""
    text = text.strip()
    if "," in text:
        return tuple(parse_value(part) for part in text.split(","))
    if re.fullmatch(r"[-+]?[0-9]+", text):
        return int(text)
    if re.fullmatch(r"[-+]?0x[0-9a-f]+", text, re.IGNORECASE):
        return int(text, 16)
    return {"true": True, "false": False}.get(text.lower(), text)


def parse_integers(flag: str, text: str, shape: str) -> Any:
    """As many integers as `shape`, such as `X,Y`, names."""
    values = tuple(parse_value(part) for part in text.split(","))
    if [type(value) for value in values] != [int] * len(shape.split(",")):
        raise ValueError(f"{flag} must be {shape} in whole pixels, not {text!r}")
    return values


def parse_options(settings: Iterable[str]) -> dict[str, Any]:
    """A mode's options, from `name=value` texts."""
    options = {}
    for setting in settings:
        name, equals, text = (part.strip() for part in setting.partition("="))
        if not (name and equals):
            raise ValueError(f"--option must be NAME=VALUE, not {setting!r}")
        if name in options:
            raise ValueError(f"the option {name!r} is given twice")
        options[name] = parse_value(_with_alpha(text) if name in ("color", "tint") else text)
    return options


def _with_alpha(color: str) -> str:
    """Six hex digits are an opaque colour, as they are everywhere else, and not an invisible one."""
    return re.sub(r"(?i)^0x([0-9a-f]{6})$", r"0xFF\1", color)


def parse_format(text: str) -> Format:
    """A name, or `BITS,RED,GREEN,BLUE[,ALPHA]` with a mask for each channel."""
    value = parse_value(text)
    if not isinstance(value, tuple):
        return find_format(text)
    if len(value) not in (4, 5):
        raise ValueError(f"a format is a name or BITS,RED,GREEN,BLUE[,ALPHA], not {text!r}")
    return Format(*value)
