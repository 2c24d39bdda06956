"""Copy to and from arrays of `(height, width, channels)` bytes."""

from typing import Any

import numpy as np

from inkblit.drawing.buffers import Pixels
from inkblit.drawing.converting import convert_into, converted
from inkblit.drawing.raster import Raster
from inkblit.drawing.source import Source
from inkblit.drawing.wrapping import wrap
from inkblit.formats import ARGB8888, format_of_order


def from_array(array: Any, order: str) -> Raster:
    format_of_order(order, (3, 4))
    array = np.asarray(array)
    if array.dtype != np.uint8:
        raise TypeError(f"the array has dtype {array.dtype}, but channels are uint8: scale them to 0..255")
    if array.shape[2:] != (len(order),):
        raise ValueError(f"the array has shape {array.shape}, but {order} is (height, width, {len(order)})")
    return converted(wrap(array if array.strides[2] == 1 else np.ascontiguousarray(array), None, None, order), ARGB8888)


def to_array(raster: Raster, order: str, out: Pixels | None = None) -> Pixels:
    format_of_order(order, (3, 4))
    shape = (raster.height, raster.width, len(order))
    out = np.empty(shape, np.uint8) if out is None else out
    if not isinstance(out, np.ndarray) or out.shape != shape or out.dtype != np.uint8:
        raise ValueError(f"out must be a uint8 array of shape {shape}")
    convert_into(Source(wrap(out, None, None, order)), Source(raster))
    return out
