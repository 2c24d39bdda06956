"""Arrange labelled tiles, in titled groups, on one page."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

TILE_WIDTH = 240
MARGIN, GAP = 28, 14
TITLE_HEIGHT, NAME_HEIGHT, NOTE_HEIGHT = 46, 36, 22
TITLE_SIZE, NAME_SIZE, NOTE_SIZE = 28, 22, 17
PAPER, RULE, TITLE, NAME, NOTE = "#14151f", "#3a3d52", "#ffc978", "#f2f3f8", "#a4a9c0"
MOST_COLUMNS = 12


class Tile(NamedTuple):
    image: Image.Image
    name: str
    notes: Sequence[str] = ()


class Run(NamedTuple):
    """The tiles of one group that share a row. Only a group's first run has a title."""

    title: str
    tiles: Sequence[Tile]


def arrange(groups: Mapping[str, Sequence[Tile]], columns: int | None = None) -> Image.Image:
    """Tiles must be of one size. By default the page is about as wide as a screen is, for its height."""
    count = sum(map(len, groups.values()))
    columns = min(columns or min(math.ceil(math.sqrt(1.4 * count)), MOST_COLUMNS), count)
    width = columns * (TILE_WIDTH + GAP) - GAP
    strips = [_draw_row(row, width) for row in _rows(groups, columns)]
    height = sum(strip.height + GAP for strip in strips) - GAP
    page = Image.new("RGB", (width + 2 * MARGIN, height + 2 * MARGIN), PAPER)
    y = MARGIN
    for strip in strips:
        page.paste(strip, (MARGIN, y))
        y += strip.height + GAP
    return page


def _rows(groups: Mapping[str, Sequence[Tile]], columns: int) -> Iterator[list[Run]]:
    """A group starts a new row, unless all of it fits in what is left of the last."""
    row: list[Run] = []
    for title, tiles in groups.items():
        for start in range(0, len(tiles), columns):
            run = Run("" if start else title, tiles[start : start + columns])
            if sum(len(other.tiles) for other in (*row, run)) > columns:
                yield row
                row = []
            row.append(run)
    yield row


def _draw_row(row: list[Run], width: int) -> Image.Image:
    tiles = [tile for run in row for tile in run.tiles]
    top = TITLE_HEIGHT if any(run.title for run in row) else 0
    bottom = top + tiles[0].image.height
    notes = max(len(tile.notes) for tile in tiles)
    strip = Image.new("RGB", (width, bottom + NAME_HEIGHT + notes * NOTE_HEIGHT), PAPER)
    draw, x = ImageDraw.Draw(strip), 0
    for run in row:
        if run.title:
            end = _write(draw, (x, top - 15), run.title, TITLE_SIZE, TITLE)
            right = x + len(run.tiles) * (TILE_WIDTH + GAP) - GAP - 1
            draw.line((min(end + GAP, right), top - 23, right, top - 23), RULE, 2)
        for tile in run.tiles:
            strip.paste(_on_checks(tile.image), (x, top))
            baseline = bottom + NAME_HEIGHT - 9
            _write(draw, (x, baseline), tile.name, NAME_SIZE, NAME)
            for n, note in enumerate(tile.notes, 1):
                _write(draw, (x, baseline + n * NOTE_HEIGHT), note, NOTE_SIZE, NOTE)
            x += TILE_WIDTH + GAP
    return strip


def _write(draw: ImageDraw.ImageDraw, baseline: tuple[int, int], text: str, size: int, color: str) -> float:
    """Write text, smaller if it would be wider than a tile. Returns where it ends."""
    length = ImageFont.load_default(size).getlength(text)
    font = ImageFont.load_default(size * min(1, TILE_WIDTH / length))
    draw.text(baseline, text, color, font, anchor="ls")
    return baseline[0] + font.getlength(text)


def _on_checks(image: Image.Image) -> Image.Image:
    squares = (np.indices((image.height, image.width)) // 16).sum(axis=0) % 2
    checks = Image.fromarray(np.where(squares, 88, 64).astype(np.uint8))
    return Image.alpha_composite(checks.convert("RGBA"), image.convert("RGBA"))
