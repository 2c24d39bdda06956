"""`inkblit modes`: list the modes."""

import textwrap
from collections.abc import Iterator
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from inkblit.cli.catalogue import by_engine, matching
from inkblit.mode import Mode

NARROWEST_TEXT = 30


def modes(
    pattern: Annotated[
        str,
        typer.Argument(
            metavar="PATTERN",
            help="Part of a name or description (ltPsOverlay), or a glob ('mmf2.*'), in any case.",
            show_default=False,
        ),
    ] = "",
) -> None:
    """List the modes, with their options and the evidence for their bits."""
    console = Console()
    for engine, found in by_engine(matching(pattern)).items():
        console.print(Text(engine, "bold underline"))
        for line in _listing(found, console.width):
            console.print(line, soft_wrap=True)
        console.print()
    console.print(Text("Every mode also takes the colour keys key and dst_key.", "dim"))


def _listing(found: list[Mode], width: int) -> Iterator[Text]:
    """One engine's modes. Many share their evidence, so each text comes once, as a footnote."""
    evidence = list(dict.fromkeys(mode.evidence for mode in found))
    marks = {text: f" [{n}]" if len(evidence) > 1 else "" for n, text in enumerate(evidence, 1)}
    column = max(len("Evidence [1]"), *(len(mode.name) for mode in found)) + 2

    def entry(label: str, text: str, label_style: str = "", style: str = "") -> Iterator[Text]:
        # Wrapped here and not by a table, which would cut names short in a narrow window.
        for line in textwrap.wrap(text, max(width - column - 2, NARROWEST_TEXT), break_on_hyphens=False):
            yield Text.assemble("  ", (label.ljust(column), label_style), (line, style))
            label = ""

    for mode in found:
        yield from entry(mode.name, mode.description + marks[mode.evidence], "bold cyan")
        for option in mode.options.values():
            yield from entry("", str(option), style="dim")
    for text, mark in marks.items():
        yield from entry(f"Evidence{mark}", text, "yellow")
