"""A surface on a pygame Surface's own pixels.

A view from pygame would lock the Surface for as long as it lived, and would still dangle once a window was
resized. So this holds the address, and asks pygame at every use whether it is still good.
"""

import sys
from typing import Any

import numpy as np

from inkblit.drawing import geometry
from inkblit.drawing.buffers import Pixels
from inkblit.drawing.raster import Raster, Rect
from inkblit.formats import ARGB8888, Format, find_format
from inkblit.surface import Surface

_CLOSED = "this pygame Surface is gone: its window was closed"


class PygameSurface(Surface):
    def __init__(
        self, pixels: Any, format: Format | str | None = None, *, palette: Any = None, order: str | None = None
    ) -> None:
        if palette is not None or order is not None:
            raise TypeError("a pygame Surface has its own masks or palette, so it takes no order or palette")
        self._pygame, self._owner = sys.modules["pygame"], pixels
        self._stated = None if format is None else find_format(format)
        self._state: tuple[Any, ...] | None = None
        try:
            # A pygame subsurface keeps its old address when its window moves, so go by its parent's.
            self._root = pixels.get_abs_parent()
            self._part: Rect | None = None if self._root is pixels else (*pixels.get_abs_offset(), *pixels.get_size())
        except self._pygame.error:
            raise ValueError(_CLOSED) from None
        self._current()

    def _current(self) -> Raster:
        root = self._root
        try:
            colors = self._owner.get_palette() if root.get_bytesize() == 1 else ()
            state = (root._pixels_address, root.get_size(), root.get_pitch(), root.mustlock(), root.get_masks(), colors)
        except self._pygame.error:
            raise ValueError(_CLOSED) from None
        if state != self._state:
            self._built, self._state = self._build(*state), state
        return self._built

    _raster = property(_current)

    def _build(
        self, address: int, size: tuple[int, int], pitch: int, encoded: bool, masks: tuple[int, ...], colors: Any
    ) -> Raster:
        step = self._root.get_bytesize()
        if step == 3:
            raise ValueError("a 24-bit pygame Surface has no whole words: wrap its convert(32) or convert_alpha()")
        if encoded:
            raise ValueError(
                "pygame has run-length encoded this Surface: call set_colorkey and set_alpha without RLEACCEL"
            )
        if step == 1:
            format = ARGB8888
            palette = np.array([c.a << 24 | c.r << 16 | c.g << 8 | c.b for c in colors], np.uint32)
            palette.flags.writeable = False  # it is a copy, so an edit would not reach pygame
        else:
            format, palette = Format(8 * step, *(mask & 0xFFFFFFFF for mask in masks)), None
        stated = self._stated or format
        if (stated.bits, stated.colors) != (format.bits, format.colors):
            raise ValueError(f"this pygame Surface holds {format}, not {stated}")
        pixels = np.asarray(_Memory(self._root, address, size, pitch, step)) if address else _nothing(size, step)
        return Raster(self._cut(pixels), stated, palette)

    def _cut(self, pixels: Pixels) -> Pixels:
        if self._part is None:
            return pixels
        x, y, width, height = self._part
        if x + width > pixels.shape[1] or y + height > pixels.shape[0]:
            raise ValueError(f"the window has shrunk to {pixels.shape[::-1]}, and no longer has the part {self._part}")
        return pixels[y : y + height, x : x + width]

    @property
    def pixels(self) -> Pixels:
        """A view that locks the pygame Surface while it lives; of a window, a read-only copy."""
        pixels, root = self._current().pixels, self._root
        # No lock stops a window's memory from being freed, and an array cannot be called back.
        if root is self._pygame.display.get_surface() or root.get_flags() & self._pygame.PREALLOC or not pixels.size:
            pixels = pixels.copy()
            pixels.flags.writeable = False
            return pixels
        return self._cut(np.asarray(root.get_view("2")).T)

    def _recolor(self, colors: Any) -> None:
        raise ValueError("this palette is the pygame Surface's: change it with set_palette")

    def subsurface(self, area: Rect) -> Surface:
        x, y, width, height = geometry.area_in(self._raster, area, "surface")
        left, top, _, _ = self._part or (0, 0, 0, 0)
        part = PygameSurface(self._owner, self._stated)
        part._part, part._state = (left + x, top + y, width, height), None
        return part

    def __reduce__(self) -> tuple[Any, ...]:
        return self.copy().__reduce__()


class _Memory:
    """Describes pixels to NumPy, whose array then keeps their owner alive."""

    def __init__(self, owner: Any, address: int, size: tuple[int, int], pitch: int, step: int) -> None:
        self.owner = owner
        self.__array_interface__ = {
            "version": 3,
            "data": (address, False),
            "shape": size[::-1],
            "strides": (pitch, step),
            "typestr": np.dtype(f"u{step}").str,
        }


def _nothing(size: tuple[int, int], step: int) -> Pixels:
    """Only an empty Surface has no address."""
    if 0 not in size:
        raise ValueError(_CLOSED)
    return np.empty(size[::-1], f"u{step}")
