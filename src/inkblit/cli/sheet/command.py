"""`inkblit sheet`: the same two pictures through many modes, side by side."""

from pathlib import Path
from typing import Annotated

import typer
from PIL import Image

import inkblit as ib
from inkblit.cli.arguments import Output, ScreenFormat
from inkblit.cli.catalogue import engine_of, matching
from inkblit.cli.demo_options import demo_options, spelled
from inkblit.cli.inputs import check_inputs, load_input
from inkblit.cli.pictures import as_screen, scaled
from inkblit.cli.sheet import demo_art
from inkblit.cli.sheet.layout import TILE_WIDTH, Tile, arrange
from inkblit.cli.terminal import working, working_through
from inkblit.engines.premultiplied import expects_premultiplied
from inkblit.mode import Mode
from inkblit.support.outputs import check_output

LOOKALIKE = "kirikiri_c"
"""No eye can tell this profile from `kirikiri`, so it is drawn only on request."""


def sheet(
    output: Output,
    back: Annotated[Path | None, typer.Argument(metavar="BACK", help="The picture behind.")] = None,
    front: Annotated[Path | None, typer.Argument(metavar="FRONT", help="The picture in front.")] = None,
    modes: Annotated[
        list[str] | None,
        typer.Option(
            "--modes",
            "-m",
            metavar="PATTERN",
            help="Patterns as for 'inkblit modes', repeated or joined by commas.",
            show_default=f"all but {LOOKALIKE}",
        ),
    ] = None,
    format: ScreenFormat = None,
    columns: Annotated[int | None, typer.Option(min=1, metavar="N", help="Tiles in a row.")] = None,
) -> None:
    """Draw a labelled contact sheet of the modes, on BACK and FRONT or on demo art."""
    if (back is None) != (front is None):
        raise ValueError("give both BACK and FRONT, or neither for the demo art")
    chosen = _chosen(modes)
    check_inputs(back, front)
    check_output(output)
    with working("Preparing the pictures"):
        if back and front:
            behind, before = _tile_sized(load_input(back, output).to_pillow(), load_input(front, output).to_pillow())
        else:
            behind, before = _tile_sized(demo_art.back(), demo_art.front())
        screen, sprite = as_screen(ib.Surface.from_pillow(behind), format), ib.Surface.from_pillow(before)
    corner = (behind.width - before.width) // 2, (behind.height - before.height) // 2
    alone = Image.new("RGBA", behind.size)
    alone.paste(before, corner)
    groups = {"inputs": [Tile(screen.to_pillow(), f"back, {screen.format}"), Tile(alone, f"front, {sprite.format}")]}
    with working_through(chosen, "Compiling and drawing") as each:
        for mode in each:
            source = sprite.convert("pargb8888") if expects_premultiplied(mode) else sprite
            options, result = demo_options(mode, screen.format, source.format), screen.copy()
            result.blit(source, corner, mode, **options)
            notes = spelled(mode, options) + ([] if source is sprite else [f"front as {source.format}"])
            tile = Tile(result.to_pillow(), mode.name.partition(".")[2], notes)
            groups.setdefault(engine_of(mode), []).append(tile)
    ib.Surface.from_pillow(arrange(groups, columns)).save(output)


def _chosen(patterns: list[str] | None) -> list[Mode]:
    if not patterns:
        return [mode for mode in ib.modes() if engine_of(mode) != LOOKALIKE]
    parts = [part.strip() for part in ",".join(patterns).split(",")]
    if not all(parts):
        raise ValueError("--modes has an empty pattern")
    return list(dict.fromkeys(mode for part in parts for mode in matching(part)))


def _tile_sized(back: Image.Image, front: Image.Image) -> tuple[Image.Image, Image.Image]:
    """The back fills a tile of its own shape, cropped if that is extreme. The front fits inside."""
    height = min(max(round(TILE_WIDTH * back.height / back.width), TILE_WIDTH // 3), TILE_WIDTH * 3 // 2)
    zoom = min(TILE_WIDTH / front.width, height / front.height)
    inside = max(1, round(front.width * zoom)), max(1, round(front.height * zoom))
    return scaled(back, (TILE_WIDTH, height)), scaled(front, inside)
