"""`inkblit warm`: fill the disk cache."""

from typing import Annotated

import typer

import inkblit as ib
from inkblit.cli.arguments import parse_format, parse_options
from inkblit.cli.catalogue import matching
from inkblit.cli.terminal import progress_bar


def warm(
    patterns: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATTERN...", help="Modes, as for 'inkblit modes'.", show_default="exact.over"),
    ] = None,
    format: Annotated[
        list[str] | None,
        typer.Option("--format", metavar="FORMAT", help="The screen's format. Repeatable.", show_default="xrgb8888"),
    ] = None,
    src_format: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FORMAT", help="The sprites' format. Repeatable.", show_default="argb8888 and the screens'"
        ),
    ] = None,
    option: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="A named choice that the draws will have. Repeatable."),
    ] = None,
) -> None:
    """Compile modes ahead of time, so that a program's first frame does not wait for them."""
    modes = dict.fromkeys(mode for pattern in patterns or ["exact.over"] for mode in matching(pattern))
    screens = [parse_format(text) for text in format or ["xrgb8888"]]
    sources = [parse_format(text) for text in src_format] if src_format else None
    ib.warm(modes, screens, src_formats=sources, progress=progress_bar("Compiling"), **parse_options(option or []))
