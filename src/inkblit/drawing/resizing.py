"""A source at another size."""

import functools

import numpy as np

from inkblit.drawing.buffers import Pixels, address
from inkblit.drawing.raster import Raster
from inkblit.drawing.source import Source
from inkblit.drawing.views import View, ViewRaster
from inkblit.kernels.fetch.picking import Picked, Picks
from inkblit.kernels.fetch.stage import LANES
from inkblit.kernels.records import Image


@functools.lru_cache(maxsize=16)
def _nearest(old: int, new: int) -> Pixels:
    """For each new pixel along one axis, the old one that its centre lies in."""
    return ((2 * np.arange(new, dtype=np.int64) + 1) * old // max(2 * new, 1)).astype(np.uint32)


class Stretched(View):
    def __init__(self, source: Source, size: tuple[int, int]) -> None:
        self._picture, self._size, self._built = source, size, None

    def _build(self, inner: Raster) -> ViewRaster:
        columns, rows = _nearest(inner.width, self._size[0]), _nearest(inner.height, self._size[1])
        stage = Picked(inner.kind.stage, LANES <= inner.width <= self._size[0])
        picks = Picks(address(columns), address(rows), max(inner.width - LANES, 0))
        return ViewRaster(inner, inner.kind, stage, Image(*self._size), (columns, rows), picks)
