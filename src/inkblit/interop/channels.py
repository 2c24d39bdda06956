"""Copy to and from arrays of `(height, width, channels)` bytes."""

from typing import Any

import numpy as np

from inkblit.drawing.buffers import Pixels
from inkblit.drawing.converting import converted
from inkblit.drawing.raster import Raster
from inkblit.formats import ARGB8888, format_of_order


def from_array(array: Any, order: str) -> Raster:
    format, array = format_of_order(order, (3, 4)), np.asarray(array)
    if array.dtype != np.uint8:
        raise TypeError(f"the array has dtype {array.dtype}, but channels are uint8: scale them to 0..255")
    if array.shape[2:] != (len(order),):
        raise ValueError(f"the array has shape {array.shape}, but {order} is (height, width, {len(order)})")
    padded = np.empty((*array.shape[:2], 4), np.uint8)
    padded[..., : len(order)] = array
    return converted(Raster(padded.view(format.dtype)[..., 0], format), ARGB8888)


def to_array(raster: Raster, order: str) -> Pixels:
    words = converted(raster, format_of_order(order, (3, 4))).pixels
    return np.ascontiguousarray(words[..., None].view(np.uint8)[..., : len(order)])
