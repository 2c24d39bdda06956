"""A raster that cannot change, and so can remember where it is visible."""

from typing import Literal

import numpy as np

from inkblit.drawing.buffers import Pixels
from inkblit.drawing.raster import Key, Raster, Rect, kind_of
from inkblit.kernels.records import Packed, Runs

_VECTOR = 16
_STRIP_ROWS = (64, 16, 4, 1)
_RUN_COST, _ROW_COST = 160, 12
"""What starting a run, and each of its rows, costs in pixels."""


class Frozen(Raster):
    def __init__(self, source: Raster, key: Key | None) -> None:
        # Backed by bytes, so that nobody can make it writable again.
        pixels = np.frombuffer(source.pixels.tobytes(), source.pixels.dtype).reshape(source.pixels.shape)
        super().__init__(pixels, source.format, None if source.palette is None else source.palette.copy())
        self.key = key
        invisible: Key | Literal["alpha"]
        if key is not None:
            colors = pixels if source.palette is not None else pixels & source.format.color_mask
            invisible, visible = key, (colors < key[0]) | (colors > key[1])
        elif source.format.alpha and source.palette is None:  # a palette's alpha may change
            invisible, visible = "alpha", pixels & source.format.alpha != 0
        else:
            return
        if not visible.size:
            return
        rows, firsts, ends = min((_runs(visible, rows) for rows in _STRIP_ROWS), key=lambda runs: _cost(*runs))
        if (cost := _cost(rows, firsts, ends)) < visible.size * 0.8:
            self._arrays = firsts, ends
            self._runs = Packed(Runs(cost, rows, firsts.ctypes.data, ends.ctypes.data))
            kind = kind_of(self.format, self.image.size, self.kind.layout, invisible)
            self._publish(self.image._replace(detail=self._runs.at), kind)

    def detached(self, area: Rect) -> tuple[Raster, Rect]:
        return (self if self.palette is None else self.with_palette(self.palette.copy())), area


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
