"""Pixels in memory, described so that compiled code can read and write them."""

import copy
import ctypes
import functools
import itertools
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from inkblit.formats import NAMED, Format, find_format
from inkblit.kernels.records import MAX_SIDE, Image, Packed
from inkblit.kernels.staging import BLOCK

Pixels = NDArray[Any]
Rect = tuple[int, int, int, int]
"""`(x, y, width, height)`"""
Key = tuple[int, int]
Layout = tuple[Any, ...]
"""`ROWS`, `("solid",)`, `("shifted",)`, or a fetcher's name and arguments."""
ROWS = ("rows",)
"""Pixels side by side, which a kernel can read as they are."""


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


def check_writable(pixels: Pixels, role: str = "the destination") -> None:
    if not pixels.flags.writeable:
        raise ValueError(f"{role} is read-only: draw on a copy")
    if not pixels.flags.forc and pixels.size:
        reach = pixels.itemsize
        for stride, length in sorted(zip(map(abs, pixels.strides), pixels.shape, strict=True)):
            if length > 1 and stride < reach:
                raise ValueError(f"{role} has strides {pixels.strides}, so its pixels overlap")
            reach += stride * (length - 1)


def overlap(first: Pixels, second: Pixels) -> bool:
    """Whether two arrays may share a byte. Views that only lie side by side do not."""
    return bool(np.may_share_memory(first, second) and np.may_share_memory(first, second, max_work=1000))  # type: ignore[arg-type]


class Kind:
    """All that the choice of routines needs to know about a raster. Equal kinds are one object."""

    def __init__(self, format: Format, size: int, layout: Layout, runs: Key | Literal["alpha"] | None = None) -> None:
        self.format, self.size, self.layout = format, size, layout
        self.runs = runs
        """What is known to be invisible outside a frozen raster's runs: alpha 0, or a key."""


kind_of = functools.cache(Kind)
_serials = itertools.count()


class Raster:
    """A two-dimensional array of pixels or palette indices, and its record."""

    def __init__(self, pixels: Pixels, format: Format, palette: Pixels | None = None) -> None:
        self.pixels, self.format, self.palette = pixels, format, palette
        image = describe(pixels)
        layout = ROWS if image.step == image.size else ("strided",)
        self._publish(image, kind_of(format, image.size, layout))

    def _publish(self, image: Image, kind: Kind) -> None:
        if self.palette is not None:
            self._palette_record = Packed(describe(self.palette[None]))
            image = image._replace(palette=self._palette_record.at)
        self.image, self.kind, self.width, self.height = image, kind, image.width, image.height
        self.area = (0, 0, image.width, image.height)
        self._record = Packed(image)
        self.at, self.serial, self.apart_from = self._record.at, next(_serials), -1

    def with_palette(self, palette: Pixels) -> Self:
        recolored = copy.copy(self)
        recolored.palette = palette
        recolored._publish(self.image, self.kind)
        return recolored

    def reads(self, target: "Raster") -> bool:
        """Whether drawing on `target` could change this. If not, `apart_from` remembers its serial."""
        if self.apart_from == target.serial:
            return False
        if overlap(self.pixels, target.pixels) or (self.palette is not None and overlap(self.palette, target.pixels)):
            return True
        self.apart_from = target.serial
        return False

    def detached(self, area: Rect) -> tuple["Raster", Rect]:
        """A source with its own copy of `area`, and where the area is in it."""
        u, v, width, height = area
        palette = None if self.palette is None else self.palette.copy()
        return Raster(self.pixels[v : v + height, u : u + width].copy(), self.format, palette), (0, 0, width, height)


class Solid(Raster):
    """One pixel, everywhere. Staging reads a block's width of it at a time, always from the start."""

    def __init__(self, word: int, format: Format) -> None:
        self.pixels, self.format, self.palette = np.full((1, BLOCK), word, format.dtype), format, None
        image = describe(self.pixels)._replace(width=MAX_SIDE, height=MAX_SIDE, pitch=0, step=0)
        self._publish(image, kind_of(format, image.size, ("solid",)))


solid = functools.lru_cache(maxsize=64)(Solid)


def address(array: Pixels) -> int:
    """`array.ctypes.data`, in a quarter of the time: in NumPy's C interface it follows the object's header."""
    return ctypes.c_size_t.from_address(id(array) + object.__basicsize__).value


def describe(array: Pixels) -> Image:
    (height, width), (pitch, step), size = array.shape, array.strides, array.itemsize
    if width > MAX_SIDE or height > MAX_SIDE:
        raise ValueError(f"{width}x{height} pixels is past the limit of {MAX_SIDE} a side")
    return Image(address(array), width, height, pitch, step if width > 1 else size, size)
