"""Draw only the visible runs of a frozen source."""

import numpy as np

from inkblit.jit.compiling import Routine, inlined
from inkblit.jit.memory import read, view
from inkblit.kernels.paint import load_brush, paint, source_point
from inkblit.kernels.records import Image, Runs, Sprite, Style


@inlined
def _on_screen(start: int, end: int, origin: int, position: int, length: int, flipped: int) -> tuple[int, int]:
    """Where a span of the source lands, along one axis of a sprite."""
    if flipped:
        return position + length - (end - origin), position + length - (start - origin)
    return position + start - origin, position + end - origin


@Routine
def paint_runs(target_at: int, brush_at: int, sprite_at: int, left: int, top: int, right: int, bottom: int) -> None:
    target, loaded, sprite = read(Image, target_at), load_brush(brush_at, True), read(Sprite, sprite_at)
    style = read(Style, loaded.brush.styles + sprite.style * loaded.brush.style_size)
    _, rows, firsts_at, ends_at = read(Runs, loaded.source.detail)
    firsts, ends = view(firsts_at, np.int32), view(ends_at, np.int32)
    (u0, v0), (u1, v1) = (source_point(sprite, style, left, top), source_point(sprite, style, right - 1, bottom - 1))
    for strip in range(min(v0, v1) // rows, max(v0, v1) // rows + 1):
        y0, y1 = _on_screen(strip * rows, (strip + 1) * rows, sprite.v, sprite.y, sprite.height, style.flip_y)
        run, last = np.int64(firsts[strip]), np.int64(firsts[strip + 1])
        while run < last and ends[2 * run] <= max(u0, u1):
            x0, x1 = _on_screen(ends[2 * run], ends[2 * run + 1], sprite.u, sprite.x, sprite.width, style.flip_x)
            box = max(x0, left), max(y0, top), min(x1, right), min(y1, bottom)
            paint(target_at, target, loaded, sprite_at, box, 0)
            run += 1
