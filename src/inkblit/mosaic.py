"""`Mosaic`: a picture in coarse blocks, drawn like any other source."""

import numpy as np

from inkblit.drawing import geometry
from inkblit.drawing.arguments import Picture, PointLike
from inkblit.drawing.buffers import address
from inkblit.drawing.raster import Raster
from inkblit.drawing.views import View, ViewRaster, filled_size
from inkblit.kernels.fetch import mosaic
from inkblit.kernels.records import Image


class Mosaic(View):
    """`src` in blocks of `block` pixels, counted from its top left. Each block shows its own top left pixel."""

    _OWN_ARRAYS = ("_block",)

    def __init__(self, src: Picture, block: PointLike) -> None:
        super().__init__(src, filled_size("src", src), False)
        self._block, self.block = np.ones(2, np.uint32), block

    @property
    def block(self) -> tuple[int, int]:
        """`(width, height)`. Assign another."""
        return int(self._block[0]), int(self._block[1])

    @block.setter
    def block(self, block: PointLike) -> None:
        sides = geometry.size(block, "block")
        if not 0 < min(sides) <= max(sides) <= mosaic.MAX_BLOCK:
            raise ValueError(f"block must be 1 to {mosaic.MAX_BLOCK} pixels a side, not {sides}")
        self._block[:] = sides

    def _build(self, inner: Raster) -> ViewRaster:
        if (inner.width, inner.height) != self._size:
            raise ValueError(f"src was {self._size} when this Mosaic was made")
        stage, blocks = mosaic.Mosaic(inner.kind.stage), mosaic.Blocks(address(self._block))
        return ViewRaster(inner, inner.kind, stage, Image(*self._size), [self._block], blocks)
