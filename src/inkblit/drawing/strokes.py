"""Draw sources onto a destination, as if each were a copy."""

from collections.abc import Mapping, Sequence
from typing import Any

from inkblit.drawing.geometry import clip
from inkblit.drawing.ink import Ink, ink_for
from inkblit.drawing.raster import Raster, Rect
from inkblit.kernels import threads
from inkblit.kernels.bands import draw_sprite
from inkblit.kernels.records import Packed
from inkblit.kernels.schedule import draw_stack
from inkblit.mode import Mode


def draw_apart(target: Raster, source: Raster, ink: Ink, x: int, y: int, area: Rect) -> Rect:
    """Draw a source that does not read its destination."""
    changed = clip(target, x, y, area[2], area[3])
    args = (target.at, source.at, ink.at, x, y, *area)
    threads.run(draw_sprite, args, ink.recipe.mode, changed[2] * changed[3])
    return changed


def draw_one(
    target: Raster,
    source: Raster,
    mode: Mode | str,
    x: int,
    y: int,
    area: Rect,
    flips: tuple[Any, Any],
    options: Mapping[str, Any],
) -> Rect:
    if source.reads(target):
        source, u, v = source.detached(area)
        area = (u, v, *area[2:])
    return draw_apart(target, source, ink_for(mode, target.kind, source.kind, *flips, options), x, y, area)


def draw_layers(target: Raster, layers: Sequence[tuple[Raster, Ink]]) -> None:
    """Draw sources of the destination's size, none of which reads it, in one pass."""
    brushes: list[int] = []
    sprites: list[int] = []
    for index, (source, ink) in enumerate(layers):
        brushes += (ink.at, source.at, ink.style_record.at, 0)
        sprites += (index, 0, 0, 0, 0, 0, target.width, target.height)
    brush_table, sprite_table = Packed(brushes), Packed(sprites, "i")
    work, kind = target.width * target.height * len(layers), (layers[-1][1].recipe.mode, len(layers))
    draw_stack(target.image, target.at, brush_table.at, sprite_table.at, len(layers), work, kind)
