"""Pixels in memory, described so that compiled code can read and write them."""

import copy
import functools
import itertools
from typing import Any, Literal, Self

import numpy as np

from inkblit.drawing.buffers import Pixels, address, overlap
from inkblit.formats import Format
from inkblit.kernels.records import MAX_SIDE, Image, Packed
from inkblit.kernels.staging import BLOCK

Rect = tuple[int, int, int, int]
"""`(x, y, width, height)`"""
Key = tuple[int, int]
Layout = tuple[Any, ...]
"""`ROWS`, `("solid",)`, `("shifted",)`, or a fetcher's name and arguments."""
ROWS = ("rows",)
"""Pixels side by side, which a kernel can read as they are."""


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

    def shares_memory(self, array: Pixels) -> bool:
        return overlap(self.pixels, array) or (self.palette is not None and overlap(self.palette, array))

    def reads(self, target: "Raster") -> bool:
        """Whether drawing on `target` could change this. If not, `apart_from` remembers its serial."""
        if self.apart_from == target.serial:
            return False
        if self.shares_memory(target.pixels):
            return True
        self.apart_from = target.serial
        return False

    def kind_towards(self, target: "Raster", flipped: bool) -> Kind | None:
        """The kind that it can be drawn on `target` as, or `None` if that needs a copy."""
        if not self.reads(target):
            return self.kind
        alike = (self.image.pitch, self.image.size) == (target.image.pitch, target.image.size)
        only_moves = alike and not flipped and self.kind.layout == target.kind.layout == ROWS
        return kind_of(self.format, self.image.size, ("shifted",)) if only_moves else None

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


def describe(array: Pixels) -> Image:
    (height, width), (pitch, step), size = array.shape, array.strides, array.itemsize
    if width > MAX_SIDE or height > MAX_SIDE:
        raise ValueError(f"{width}x{height} pixels is past the limit of {MAX_SIDE} a side")
    return Image(address(array), width, height, pitch, step if width > 1 else size, size)
