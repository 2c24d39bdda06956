"""A shortcut that draws only the visible runs of a frozen source."""

from typing import NamedTuple

import numpy as np

from inkblit.jit.compiling import Routine
from inkblit.jit.inlining import inlined
from inkblit.jit.memory import read, view
from inkblit.kernels.blocks.direct import draw_box
from inkblit.kernels.geometry import clipped
from inkblit.kernels.records import Image, Pipeline, Sprite
from inkblit.lanes.records import Address, Int64

_WORTH_PREFETCHING = 250_000
"""Visible pixels."""


class Runs(NamedTuple):
    """The visible parts of an image, which is cut into strips of rows."""

    pixels: Int64
    strip_rows: Int64
    firsts: Address
    """Each strip's first run's index, as int32, and then the number of runs."""
    ends: Address
    """Each run's left and right, as int32."""
    solid_rows: Address
    """A byte for each row: whether all its alphas are the maximum."""


@inlined
def _on_screen(start: int, end: int, origin: int, direction: int) -> tuple[int, int]:
    """Where a span of the source lands, along one axis of a sprite."""
    return (start - origin, end - origin) if direction > 0 else (origin - end + 1, origin - start + 1)


@Routine
def draw_runs(
    pipeline_at: int, target_at: int, sprite_at: int, left: int, top: int, right: int, bottom: int, _: int
) -> None:
    inner, sprite = read(Pipeline, pipeline_at).inner, read(Sprite, sprite_at)
    runs = read(Runs, read(Image, sprite.source).runs)
    firsts, ends, rows = view(runs.firsts, np.int32), view(runs.ends, np.int32), runs.strip_rows
    v0, v1 = sprite.v + sprite.dv * top, sprite.v + sprite.dv * (bottom - 1)
    last_u = max(sprite.u + sprite.du * left, sprite.u + sprite.du * (right - 1))
    for strip in range(min(v0, v1) // rows, max(v0, v1) // rows + 1):
        y0, y1 = _on_screen(strip * rows, (strip + 1) * rows, sprite.v, sprite.dv)
        run = np.int64(firsts[strip])
        while run < firsts[strip + 1] and ends[2 * run] <= last_u:
            x0, x1 = _on_screen(ends[2 * run], ends[2 * run + 1], sprite.u, sprite.du)
            box = clipped((x0, y0, x1, y1), (left, top, right, bottom))
            if box[0] < box[2]:
                draw_box(inner, target_at, sprite_at, box, int(runs.pixels > _WORTH_PREFETCHING))
            run += 1
