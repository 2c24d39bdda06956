"""Draw brushes onto a destination, in order, as if each source were copied just before its turn."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from inkblit.drawing.brush import Brush, check_written_planes, rows_of
from inkblit.drawing.buffers import Pixels, address
from inkblit.drawing.geometry import clip
from inkblit.drawing.ink import Ink
from inkblit.drawing.raster import Raster, Rect
from inkblit.kernels import records, threads
from inkblit.kernels.bands import draw_sprite
from inkblit.kernels.records import SPRITE_BYTES, Packed
from inkblit.kernels.schedule import CHUNK, Pass


def draw_apart(
    target: Raster, source: Raster, ink: Ink, x: int, y: int, area: Rect, mask: Pixels | None = None
) -> Rect:
    """One sprite, with no priority, from a source that does not read its destination."""
    changed = clip(target.width, target.height, x, y, area[2], area[3])
    args = (target.at, source.at, ink.at, x, y, *area, *rows_of(mask))
    threads.run(draw_sprite, args, ink.likeness, changed[2] * changed[3] * ink.effort)
    return changed


def draw_layers(target: Raster, layers: Sequence[tuple[Raster, Ink]]) -> None:
    """Sources that cover the destination, none of which reads it, in one pass."""
    brushes: list[int] = []
    sprites: list[int] = []
    for index, (source, ink) in enumerate(layers):
        brushes += records.Brush(ink.at, source.at, ink.style_record.at)
        sprites += records.Sprite(index, 0, 0, 0, *target.area)
    brush_table, sprite_table = Packed(brushes), Packed(sprites, "i")
    Pass(target.at, brush_table.at, sprite_table.at, len(layers), layers[-1][1].likeness).draw()


def draw_one(brush: Brush, x: int, y: int, area: Rect, style: int = 0) -> Rect:
    target, source = brush.target, brush.source
    changed = clip(target.width, target.height, x, y, area[2], area[3])
    check_written_planes([brush])
    if not changed[2]:
        return changed
    if source.reads(target):
        # A copy's pixels are side by side where the original's may not be, which suits the same tools.
        source, area = source.detached(area)
    record, sprite = Packed(brush.record(source)), Packed((0, style, x, y, *area), "i")
    Pass(target.at, record.at, sprite.at, 1, brush.ink.likeness).draw()
    return changed


class Plan:
    """A table of sprites, ready to draw any number of times. It splits at each one that reads the destination."""

    def __init__(self, target: Raster, brushes: Sequence[Brush], table: Pixels) -> None:
        self.target, self.brushes, self.table = target, brushes, table
        self._steps: list[Callable[[], object]] = []
        check_written_planes(brushes)
        if not (len(table) and target.width and target.height):
            return
        self._records = Packed([field for brush in brushes for field in brush.record(brush.source)])
        self_reading = [index for index, brush in enumerate(brushes) if brush.source.reads(target)]
        start = 0
        for row in np.flatnonzero(np.isin(table[:, 0], self_reading)).tolist() if self_reading else ():
            self._add_passes(start, row)
            index, style, x, y, u, v, width, height = table[row].tolist()
            self._steps.append(partial(draw_one, brushes[index], x, y, (u, v, width, height), style))
            start = row + 1
        self._add_passes(start, len(table))

    def _add_passes(self, start: int, end: int) -> None:
        for first in range(start, end, CHUNK):
            sprites, count = address(self.table) + first * SPRITE_BYTES, min(CHUNK, end - first)
            self._steps.append(
                Pass(self.target.at, self._records.at, sprites, count, self.brushes[0].ink.likeness).draw
            )

    def draw(self) -> None:
        for step in self._steps:
            step()
