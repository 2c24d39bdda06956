"""Draw brushes onto a destination, in order, as if each source were copied just before its turn."""

from collections.abc import Sequence

import numpy as np

from inkblit.drawing.brush import Brush
from inkblit.drawing.geometry import clip
from inkblit.drawing.ink import Ink
from inkblit.drawing.raster import Pixels, Raster, Rect
from inkblit.kernels import threads
from inkblit.kernels.bands import draw_sprite
from inkblit.kernels.records import SPRITE_BYTES, Packed
from inkblit.kernels.schedule import draw_crowd, draw_stack


def draw_apart(target: Raster, source: Raster, ink: Ink, x: int, y: int, area: Rect) -> Rect:
    """One sprite, with no planes, from a source that does not read its destination."""
    changed = clip(target.width, target.height, x, y, area[2], area[3])
    args = (target.at, source.at, ink.at, x, y, *area)
    threads.run(draw_sprite, args, (ink.recipe.mode, source.kind), changed[2] * changed[3] * ink.effort)
    return changed


def draw_layers(target: Raster, layers: Sequence[tuple[Raster, Ink]]) -> None:
    """Sources that cover the destination, none of which reads it, in one pass."""
    brushes: list[int] = []
    sprites: list[int] = []
    for index, (source, ink) in enumerate(layers):
        brushes += (ink.at, source.at, ink.style_record.at, 0, 0, 0)
        sprites += (index, 0, 0, 0, *target.area)
    brush_table, sprite_table = Packed(brushes), Packed(sprites, "i")
    work, kind = target.width * target.height * len(layers), (layers[-1][1].recipe.mode, len(layers))
    draw_stack(target.image, target.at, brush_table.at, sprite_table.at, len(layers), work, kind)


def draw_one(brush: Brush, x: int, y: int, area: Rect, style: int = 0) -> Rect:
    target, source = brush.target, brush.source
    changed = clip(target.width, target.height, x, y, area[2], area[3])
    if changed[2]:
        record = brush.record()
        if source.reads(target):
            source, area = source.detached(area)
            # A copy's pixels are side by side where the original's may not be, which suits the same tools.
            record = record._replace(source=source.at)
        brushes, sprite = Packed(record), Packed((0, style, x, y, *area), "i")
        kind = (brush.manner.mode, source.kind, *brush.manner.planes)
        draw_stack(target.image, target.at, brushes.at, sprite.at, 1, changed[2] * changed[3], kind)
    return changed


def draw_table(target: Raster, brushes: Sequence[Brush], table: Pixels) -> None:
    """A table of sprites. It is split at each one whose source reads the destination."""
    if not (len(table) and target.width and target.height):
        return
    records = Packed([field for brush in brushes for field in brush.record()])
    kind, address = ((brushes[0].manner.mode, brushes[0].source.kind, len(brushes).bit_length()), table.ctypes.data)
    self_reading = [index for index, brush in enumerate(brushes) if brush.source.reads(target)]
    start = 0
    for row in np.flatnonzero(np.isin(table[:, 0], self_reading)).tolist() if self_reading else ():
        draw_crowd(target.image, target.at, records.at, address + start * SPRITE_BYTES, row - start, kind)
        index, style, x, y, u, v, width, height = table[row].tolist()
        draw_one(brushes[index], x, y, (u, v, width, height), style)
        start = row + 1
    draw_crowd(target.image, target.at, records.at, address + start * SPRITE_BYTES, len(table) - start, kind)
