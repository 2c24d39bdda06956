"""`inkblit warm`: fill the disk cache, by drawing a pixel in each way that a program might."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, product
from typing import Annotated, Any

import typer

import inkblit as ib
from inkblit.cli.arguments import parse_format, parse_options
from inkblit.cli.catalogue import matching
from inkblit.cli.demo_options import required_options
from inkblit.cli.terminal import working, working_through
from inkblit.formats import Format
from inkblit.formula.recipe import settle
from inkblit.mode import Mode
from inkblit.options import Number, Pair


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
        typer.Option(metavar="FORMAT", help="The sprites' format. Repeatable.", show_default="argb8888"),
    ] = None,
    option: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="A named choice or a key that the draws will have. Repeatable."),
    ] = None,
) -> None:
    """Compile modes ahead of time, so that a program's first frame does not wait for them."""
    modes = dict.fromkeys(mode for pattern in patterns or ["exact.over"] for mode in matching(pattern))
    screens = [parse_format(text) for text in format or ["xrgb8888"]]
    sources = [parse_format(text) for text in src_format or ["argb8888"]]
    given = parse_options(option or [])
    draws = [
        (mode, screen, source, options)
        for mode, screen, source in product(modes, screens, sources)
        for options in _variants(mode, screen, source, given)
    ]
    with working("Compiling the routines that all modes share"):
        for screen, source in product(screens, sources):
            _warm_shared(screen, source)
    with working_through(draws, "Compiling modes") as each:
        for mode, screen, source, options in each:
            ib.Surface.new((1, 1), screen).blits(ib.Surface.new((1, 1), source), [(0, 0)], mode, **options)


def _variants(mode: Mode, screen: Format, source: Format, given: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A number at its default is compiled in, so each set of numbers that leave theirs has a kernel of its own."""
    options = required_options(mode) | given
    settle(mode, screen, source, options)
    numbers = [n for n in mode.options.values() if isinstance(n, Number) and n.name not in options]
    for count in range(len(numbers) + 1):
        for varied in combinations(numbers, count):
            variant = options | {number.name: _not_default(number) for number in varied}
            with suppress(ValueError):  # a mode may refuse an option between some formats
                settle(mode, screen, source, variant)
                yield variant


def _not_default(number: Number) -> int | tuple[int, int]:
    value = number.lo if number.default == number.hi else number.hi
    return (value, value) if isinstance(number, Pair) else value


def _warm_shared(screen_format: Format, source_format: Format) -> None:
    from inkblit.kernels.schedule.bands import draw_in_parallel  # which imports Numba

    screen, sprite = ib.Surface.new((2, 2), screen_format), ib.Surface.new((2, 2), "argb8888").convert(source_format)
    screen.fill(0xFF000000)
    screen.blit(screen, (0, 1), "directdraw.copy")
    ib.blend(screen.pixels, screen.copy().pixels, "directdraw.copy", format=screen_format, src_format=screen_format)
    screen.blit(sprite, flip_x=True)
    draw_in_parallel.load()  # no draw is sure to reach it: threads are tried only where they might pay
