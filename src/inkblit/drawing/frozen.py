"""A raster that cannot change, and so can remember where it is visible."""

from typing import Literal

import numpy as np

from inkblit.drawing.buffers import Pixels, address
from inkblit.drawing.raster import Defaults, Key, Raster, kind_of
from inkblit.drawing.wrapping import new_pixels
from inkblit.formula.recipe import is_in_key
from inkblit.kernels.blocks.runs import Runs
from inkblit.lanes.records import Packed

_VECTOR = 16
_STRIP_ROWS = (64, 16, 4, 1)
_RUN_COST, _ROW_COST = 160, 12
"""What starting a run, and each of its rows, costs in pixels."""


class Frozen(Raster):
    def __init__(self, source: Raster, key: Key | None, defaults: Defaults) -> None:
        pixels = _sealed(source.pixels)
        super().__init__(pixels, source.format, None if source.palette is None else source.palette.copy(), defaults)
        self.key = key
        invisible: Key | Literal["alpha"]
        if key is not None:
            colors = pixels if source.palette is not None else pixels & source.format.color_mask
            invisible, visible = key, ~is_in_key(colors, *key)
        elif source.format.alpha and source.palette is None:  # a palette's alpha may change
            invisible, visible = "alpha", pixels & source.format.alpha != 0
        else:
            return
        if not visible.size:
            return
        rows, firsts, ends = min((_runs(visible, rows) for rows in _STRIP_ROWS), key=lambda runs: _cost(*runs))
        cost, alpha = _cost(rows, firsts, ends), source.format.alpha if source.palette is None else 0
        solid_rows = np.bitwise_and.reduce(pixels, axis=1) & alpha == alpha
        runs = Packed(Runs(cost, rows, address(firsts), address(ends), address(solid_rows)))
        kind = kind_of(self.format, self.kind.stage, defaults, invisible) if cost < visible.size * 0.8 else self.kind
        self._keeps = runs, firsts, ends, solid_rows
        self._publish(kind, self.image._replace(runs=runs.at), *self._details)


def _sealed(pixels: Pixels) -> Pixels:
    """An aligned copy, whose array cannot be made writable again."""
    height, width = pixels.shape
    copy = new_pixels(width, height, pixels.dtype, cleared=False)
    copy[...] = pixels
    return np.frombuffer(copy.ravel().data.toreadonly(), pixels.dtype).reshape(pixels.shape)


def _runs(visible: Pixels, rows: int) -> tuple[int, Pixels, Pixels]:
    """For strips of `rows` rows: the index of each one's first run, and each run's left and right."""
    strips = np.logical_or.reduceat(visible, np.arange(0, len(visible), rows))
    strip, x = np.nonzero(np.diff(strips, prepend=False, append=False))
    strip, left, right = strip[::2], x[::2], x[1::2]
    # A gap narrower than a vector is cheaper to draw than to skip, and so is the rest of a last vector.
    starts = np.ones(len(left), bool)
    starts[1:] = (strip[1:] != strip[:-1]) | (left[1:] - right[:-1] >= _VECTOR)
    strip, left, right = strip[starts], left[starts], right[np.roll(starts, -1)]
    right = np.minimum(right + (left - right) % (_VECTOR // 2), visible.shape[1])
    firsts = np.searchsorted(strip, np.arange(len(strips) + 1))
    return rows, firsts.astype(np.int32), np.stack([left, right], axis=1).astype(np.int32)


def _cost(rows: int, firsts: Pixels, ends: Pixels) -> int:
    widths = np.maximum(ends[:, 1] - ends[:, 0], _VECTOR).sum(dtype=np.int64)
    return int(widths) * rows + len(ends) * (_RUN_COST + _ROW_COST * rows) + len(firsts) * _ROW_COST
