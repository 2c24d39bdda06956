"""Draw only the visible runs of a frozen source."""

import numpy as np

from inkblit.kernels.jit import Routine, inlined
from inkblit.kernels.memory import read, view
from inkblit.kernels.paint import paint_box, source_point
from inkblit.kernels.records import Brush, Image, Runs, Sprite, Style, Tools


@inlined
def _on_screen(start: int, end: int, origin: int, position: int, length: int, flipped: int) -> tuple[int, int]:
    """Where a span of the source lands, along one axis of a sprite."""
    if flipped:
        return position + length - (end - origin), position + length - (start - origin)
    return position + start - origin, position + end - origin


@Routine
def paint_runs(target_at: int, brush_at: int, sprite_at: int, left: int, top: int, right: int, bottom: int) -> None:
    brush, sprite = read(Brush, brush_at), read(Sprite, sprite_at)
    style, painter = (read(Style, brush.styles + sprite.style * brush.style_size), read(Tools, brush.tools).run_painter)
    rows, firsts_at, ends_at = read(Runs, read(Image, brush.source).detail)
    firsts, ends = view(firsts_at, np.int32), view(ends_at, np.int32)
    (u0, v0), (u1, v1) = (source_point(sprite, style, left, top), source_point(sprite, style, right - 1, bottom - 1))
    for strip in range(min(v0, v1) // rows, max(v0, v1) // rows + 1):
        y0, y1 = _on_screen(strip * rows, (strip + 1) * rows, sprite.v, sprite.y, sprite.height, style.flip_y)
        run, last = np.int64(firsts[strip]), np.int64(firsts[strip + 1])
        while run < last and ends[2 * run] <= max(u0, u1):
            x0, x1 = _on_screen(ends[2 * run], ends[2 * run + 1], sprite.u, sprite.x, sprite.width, style.flip_x)
            paint_box(
                painter, target_at, brush_at, sprite_at, (max(x0, left), max(y0, top), min(x1, right), min(y1, bottom))
            )
            run += 1
