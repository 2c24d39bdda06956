"""Copy to and from arrays of `(height, width, channels)` bytes."""

from typing import Any

import numpy as np

from inkblit.drawing.buffers import Pixels
from inkblit.formats import ARGB8888, format_of_order
from inkblit.surface import Surface


def from_array(array: Any, order: str) -> Surface:
    format, array = format_of_order(order, (3, 4)), np.asarray(array)
    if array.dtype != np.uint8:
        raise TypeError(f"the array has dtype {array.dtype}, but channels are uint8: scale them to 0..255")
    if array.shape[2:] != (len(order),):
        raise ValueError(f"the array has shape {array.shape}, but {order} is (height, width, {len(order)})")
    padded = np.empty((*array.shape[:2], 4), np.uint8)
    padded[..., : len(order)] = array
    return Surface(padded, format).convert(ARGB8888)


def to_array(surface: Surface, order: str) -> Pixels:
    words = surface.convert(format_of_order(order, (3, 4))).pixels
    return np.ascontiguousarray(words[..., None].view(np.uint8)[..., : len(order)])
