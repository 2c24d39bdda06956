"""Decide whether a plan should look for hidden pixels, and give its sources room for their shapes."""

from array import array
from itertools import accumulate

import numpy as np

from inkblit.drawing import shortcuts
from inkblit.drawing.buffers import address
from inkblit.drawing.raster import Raster, lies_in_rows
from inkblit.drawing.sprites import Sprites
from inkblit.kernels.schedule.hiding import (
    SHAPE_BYTES,
    STEP,
    STRIP,
    WORTH_HIDING,
    Hiding,
    Shape,
    hide_in_crowd,
    hide_layers,
    measure_shapes,
)
from inkblit.kernels.schedule.reach import GROUP
from inkblit.kernels.schedule.teams import SMALL_WORK
from inkblit.lanes.records import Packed, packer

_pack_shape = packer(Shape).pack
_LEAST_REUSE, _LEAST_AREA = 16, 400
"""A shape pays if each of its pixels is drawn that often, by sprites of that many pixels."""


def shapes_of(call: Sprites, rasters: list[Raster], target: Raster) -> "Shapes | None":
    """For a crowd that covers the screen several times over."""
    if len(call.positions) <= GROUP or call.poses is not None or not shortcuts.enabled:
        return None
    sizes = [raster.width * raster.height for raster in rasters]
    each = sum(sizes) / len(sizes)
    if call.areas is not None:
        sample = call.areas[:: max(len(call.areas) // 32, 1)]
        each = np.where(np.isnan(sample[:, 0]), each, np.minimum(sample[:, 2] * sample[:, 3], max(sizes))).mean()
    depth = 100 * len(call) * each / max(target.width * target.height, 1)
    pays = depth >= WORTH_HIDING and each >= _LEAST_AREA and len(call) * each >= _LEAST_REUSE * sum(sizes)
    readable = pays and all(sizes) and all(lies_in_rows(kind.stage) for kind in {raster.kind for raster in rasters})
    return Shapes(rasters, int(min(depth / len(rasters), 1 << 20))) if readable else None


class Shapes:
    """Room for the bitmaps of some sources, which every draw fills again."""

    def __init__(self, rasters: list[Raster], depth: int) -> None:
        strips = [4 * (raster.height + STEP) for raster in rasters]
        sizes = [(raster.width // STRIP + 3) * strip for raster, strip in zip(rasters, strips, strict=True)]
        self._bitmaps = np.zeros((2, sum(sizes)), np.uint8)
        starts, apart = accumulate(sizes, initial=address(self._bitmaps)), self._bitmaps.strides[0]
        shapes = [
            _pack_shape(raster.at, start, start + apart, strip, raster.format.alpha, depth)
            for raster, strip, start in zip(rasters, strips, starts, strict=False)
        ]
        self._records = array("q", b"".join(shapes))
        first = self._records.buffer_info()[0]
        self.places = range(first, first + len(rasters) * SHAPE_BYTES, SHAPE_BYTES)
        self.hiding = Packed(Hiding(hide_in_crowd.address, measure_shapes.address, first, len(rasters)))


def layer_hiding(count: int, work: int, target: Raster) -> Packed | None:
    """For a few sprites that are as large as the screen."""
    pays = work >= SMALL_WORK and 1 < count <= GROUP and work >= 2 * target.width * target.height
    return Packed(Hiding(hide_layers.address)) if pays and shortcuts.enabled else None
