"""Pixels in memory, described so that compiled code can read and write them."""

import functools
import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inkblit.formats import NAMED, Format, find_format
from inkblit.kernels.records import MAX_SIDE, Image, Packed

Pixels = NDArray[Any]
Rect = tuple[int, int, int, int]
"""`(x, y, width, height)`"""


def packed_array(role: str, pixels: Any) -> Pixels:
    if not isinstance(pixels, np.ndarray):
        raise TypeError(f"{role} must be a NumPy array of packed pixels, not {type(pixels).__name__}")
    if pixels.dtype.kind != "u" or pixels.itemsize not in (2, 4):
        raise TypeError(f"{role} has dtype {pixels.dtype}, but packed pixels are uint16 or uint32")
    if not pixels.dtype.isnative:
        raise TypeError(
            f"{role} has dtype {pixels.dtype.str}, which is not this machine's byte order: "
            f"use .astype(np.uint{8 * pixels.itemsize})"
        )
    return np.asarray(pixels)


def format_of(role: str, pixels: Pixels, format: Format | str | None, format16: str = "rgb565") -> Format:
    if format is None:
        return NAMED["argb8888" if pixels.itemsize == 4 else format16]
    format = find_format(format)
    if format.dtype != pixels.dtype:
        raise TypeError(f"{role} has dtype {pixels.dtype}, but {format} pixels are {format.dtype}")
    return format


def check_writable(pixels: Pixels) -> None:
    if not pixels.flags.writeable:
        raise ValueError("the destination is read-only: draw on a copy")
    if not pixels.flags.forc and pixels.size:
        reach = pixels.itemsize
        for stride, length in sorted(zip(map(abs, pixels.strides), pixels.shape, strict=True)):
            if length > 1 and stride < reach:
                raise ValueError(f"the destination's strides {pixels.strides} make its pixels overlap")
            reach += stride * (length - 1)


def overlap(first: Pixels, second: Pixels) -> bool:
    """Whether two arrays may share a byte. Views that only lie side by side do not."""
    return bool(np.may_share_memory(first, second) and np.may_share_memory(first, second, max_work=1000))  # type: ignore[arg-type]


class Kind:
    """All that the choice of routines needs to know about a raster. Equal kinds are one object."""

    def __init__(self, format: Format, in_rows: bool) -> None:
        self.format = format
        self.in_rows = in_rows
        """Whether a row's pixels are side by side, ready for a kernel."""


kind_of = functools.cache(Kind)
_serials = itertools.count()


class Raster:
    """A two-dimensional array and its record. Other kinds of source extend it."""

    def __init__(self, pixels: Pixels, format: Format, *more: int) -> None:
        (height, width), (pitch, step) = pixels.shape, pixels.strides
        if max(width, height) > MAX_SIDE:
            raise ValueError(f"{width}x{height} pixels is past the limit of {MAX_SIDE} a side")
        size = pixels.itemsize
        self.pixels, self.format, self.width, self.height = pixels, format, width, height
        self.image = Image(pixels.ctypes.data, width, height, pitch, step if width > 1 else size, size)
        self.area = (0, 0, width, height)
        self.kind = kind_of(format, self.image.step == size)
        self.record = Packed((*self.image, *more))
        self.at = self.record.at
        self.serial, self.apart_from = next(_serials), -1

    def reads(self, target: "Raster") -> bool:
        """Whether drawing on `target` could change this. If not, `apart_from` remembers its serial."""
        if self.apart_from == target.serial:
            return False
        if overlap(self.pixels, target.pixels):
            return True
        self.apart_from = target.serial
        return False

    def detached(self, area: Rect) -> tuple["Raster", int, int]:
        """A source with its own copy of `area`, and where the area is in it."""
        u, v, width, height = area
        return Raster(self.pixels[v : v + height, u : u + width].copy(), self.format), 0, 0


def solid(word: int, format: Format, width: int, height: int) -> Raster:
    """One pixel everywhere, in one row of memory."""
    row = np.full(width, word, format.dtype)
    return Raster(np.ndarray((height, width), row.dtype, row, strides=(0, row.itemsize)), format)
