"""The columns that a turned sprite may cover in each row. A third of its box is corners, which need no work."""

import numpy as np

from inkblit.jit.compiling import Routine
from inkblit.jit.inlining import inlined
from inkblit.jit.memory import read, view
from inkblit.kernels.records import AREA_BYTES, FRACTION_BITS, Area, Matrix, Sprite

_LEVEL = 1e-9
"""Stands in for a step of 0, to be divided by."""


@inlined
def _crossings(first: int, per_x: int, side: int, fringe: int) -> tuple[float, float, float]:
    """How far a position has to go from `first` to enter the source and to leave it, and the columns to a unit."""
    low, high = (-fringe << FRACTION_BITS) - first - 0.5, (side << FRACTION_BITS) - first - 0.5
    return (high, low, 1 / per_x) if per_x < 0 else (low, high, 1 / max(per_x, _LEVEL))


@Routine
def find_spans(sprite_at: int, left: int, top: int, width: int, height: int, least: int, to: int) -> None:
    """Write a block's `Span`s, each of at least `least` columns if it has them. No pixel depends on their rounding."""
    sprite, spans = read(Sprite, sprite_at), view(to, np.int64)
    area, m = read(Area, sprite.turn), read(Matrix, sprite.turn + AREA_BYTES)
    x, y, least = left - sprite.left, top - sprite.top, min(least, width)
    enter_u, leave_u, per_u = _crossings(m.u + m.ux * x + m.uy * y, m.ux, area.width, area.fringe)
    enter_v, leave_v, per_v = _crossings(m.v + m.vx * x + m.vy * y, m.vx, area.height, area.fringe)
    for row in range(height):
        u, v = np.int32(row) * float(m.uy), np.int32(row) * float(m.vy)
        start = min(max((enter_u - u) * per_u + 0.999, (enter_v - v) * per_v + 0.999, 0), width - least)
        end = min(max(min((leave_u - u) * per_u, (leave_v - v) * per_v) + 1.001, start + least), width)
        spans[2 * row], spans[2 * row + 1] = np.int32(start), np.int32(end)
