"""Check arrays of positions and areas, and write them as a table of sprites."""

import math

import numpy as np

from inkblit.jit.compiling import Entry, inlined
from inkblit.jit.memory import view, write
from inkblit.kernels.records import FAR, SPRITE_BYTES, Sprite


@inlined
def _coordinate(positions: int, index: int, floats: int) -> tuple[int, bool]:
    """The whole pixel, and whether it was finite."""
    if not floats:
        return max(-FAR, min(view(positions, np.int64)[index], FAR)), True
    value = view(positions, np.float64)[index]
    if -FAR < value < FAR:
        return math.floor(value), True
    return FAR, math.isfinite(value)


@Entry
def fill_table(
    table: int, start: int, end: int, positions: int, floats: int, areas: int, per_area: int, width: int, height: int
) -> int:
    """Returns the first row that is not finite or is outside a `width` by `height` source, or else -1."""
    for i in range(start, end):
        (x, x_is_finite), (y, y_is_finite) = (
            _coordinate(positions, 2 * i, floats),
            _coordinate(positions, 2 * i + 1, floats),
        )
        area = view(areas + i * per_area, np.int64)
        u, v, w, h = area[0], area[1], area[2], area[3]
        if not (x_is_finite and y_is_finite) or (u | v | w | h) < 0 or w > width - u or h > height - v:
            return i
        write(table + (i - start) * SPRITE_BYTES, Sprite(0, i, x, y, u, v, w, h))
    return -1
