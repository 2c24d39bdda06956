"""`Surface`: a picture in memory that can be drawn on and drawn from."""

import os
from typing import Any

import numpy as np

from inkblit.drawing import geometry
from inkblit.drawing.ink import remembered_ink
from inkblit.drawing.raster import Pixels, Raster, Rect, check_writable, format_of, packed_array, solid
from inkblit.drawing.strokes import draw_apart, draw_one
from inkblit.engines import conversion, find_mode
from inkblit.formats import ARGB8888, NAMED, Format, find_format
from inkblit.kernels.bands import ONLY_IF_SMALL, draw_sprite
from inkblit.mode import Mode
from inkblit.options import REQUIRED, Color

MAX_PIXELS = 1 << 30


class Surface:
    """Wraps a `(height, width)` array of packed pixels, without copying it.

    uint32 means `argb8888` and uint16 means `rgb565`, unless `format` says otherwise.
    """

    def __init__(self, pixels: Pixels, format: Format | str | None = None) -> None:
        pixels = packed_array("pixels", pixels)
        if pixels.ndim != 2:
            raise ValueError(f"pixels has shape {pixels.shape}, but a surface is (height, width)")
        self._raster = Raster(pixels, format_of("pixels", pixels, format))
        if pixels.flags.writeable:
            check_writable(pixels)

    @classmethod
    def new(cls, size: tuple[int, int], format: Format | str = "xrgb8888", color: int = 0) -> "Surface":
        """A surface of `(width, height)` pixels, filled with `color` (`0xAARRGGBB`)."""
        width, height = geometry.size(size)
        if width * height > MAX_PIXELS:
            raise ValueError(f"{width}x{height} is past the limit of {MAX_PIXELS:,} pixels")
        format = find_format(format)
        surface = Surface(_aligned_zeros(width, height, format), format)
        if Color().check(color) != (0,):
            surface.fill(color)
        return surface

    @property
    def pixels(self) -> Pixels:
        return self._raster.pixels

    @property
    def format(self) -> Format:
        return self._raster.format

    @property
    def size(self) -> tuple[int, int]:
        """`(width, height)`"""
        return self._raster.width, self._raster.height

    def __repr__(self) -> str:
        return f"<Surface {self._raster.width}x{self._raster.height} {self.format}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Surface, (self.pixels, self.format)  # never the address in its record

    def blit(
        self,
        src: "Surface",
        position: tuple[float, float] = (0, 0),
        mode: Mode | str = "exact.over",
        *,
        area: Rect | None = None,
        flip_x: bool = False,
        flip_y: bool = False,
        **options: Any,
    ) -> Rect:
        """Draw `src` with its top left corner at `position`. Returns the rectangle that was drawn.

        `area` is cut from the source first, then flipped, then clipped to this surface.
        """
        target = self._raster
        # The usual blit takes one compiled call, and every line here shows in a small one's time.
        try:
            source, (x, y) = src._raster, position
            u, v, width, height = source.area if area is None else area
            usual = type(x) is type(y) is int and (area is None or type(u + v + width + height) is int)
            if usual and source.apart_from == target.serial and target.pixels.flags.writeable:
                ink = remembered_ink(mode, target.kind, source.kind, flip_x, flip_y, **options)
                changed: Rect = draw_sprite.call(
                    target.at, source.at, ink.at, x, y, u, v, width, height, ONLY_IF_SMALL
                )
                return changed or draw_apart(target, source, ink, x, y, geometry.area_in(source, area))
        except (AttributeError, TypeError, ValueError, OverflowError):
            pass  # nothing has been drawn, and the long way names the cause
        target, source = self._target(), source_of(src)
        x, y = geometry.point(position)
        return draw_one(target, source, mode, x, y, geometry.area_in(source, area), (flip_x, flip_y), options)

    def fill(
        self, color: int, area: Rect | None = None, mode: Mode | str | None = None, **options: Any
    ) -> Rect:
        """Set `area`, clipped, to `color` (`0xAARRGGBB`), or with a `mode`, draw the colour through it."""
        target = self._target()
        (color,) = Color().check(color)
        area = (0, 0, *self.size) if area is None else geometry.rectangle("area", area)
        x, y, width, height = geometry.clip(target, *area)
        mode = conversion.FILL if mode is None else find_mode(mode)
        if "color" in mode.options and mode.options["color"].default is REQUIRED:
            options["color"] = color
        # A mode for 16-bit screens may blend by either a source's alpha or an opacity, but not by both.
        format = NAMED["xrgb8888"] if color >> 24 == 255 and target.format.bits == 16 else ARGB8888
        source = solid(color, format, width, height)
        return draw_one(target, source, mode, x, y, source.area, (False, False), options)

    def copy(self) -> "Surface":
        copied = Surface.new(self.size, self.format)
        copied.pixels[...] = self.pixels
        return copied

    def convert(self, format: Format | str, *, rounding: str = "truncate") -> "Surface":
        """A new surface in another format. Fields widen by repeating their bits, and narrow by dropping
        the low ones, as the engines do; `rounding="nearest"` takes the nearest value instead.
        """
        modes = {"truncate": conversion.TRUNCATE, "nearest": conversion.NEAREST}
        if rounding not in modes:
            raise ValueError(f"rounding must be one of {' | '.join(modes)}, not {rounding!r}")
        if find_format(format) == self.format:
            return self.copy()
        converted = Surface.new(self.size, format)
        converted.blit(self, mode=modes[rounding])
        return converted

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write an image file of the type that the name ends in. A failure leaves an old file whole."""
        from inkblit.files import save  # which builds on this module

        save(self, path)

    def _target(self) -> Raster:
        if not self._raster.pixels.flags.writeable:
            check_writable(self._raster.pixels)
        return self._raster


def source_of(src: Surface) -> Raster:
    if not isinstance(src, Surface):
        raise TypeError(f"the source must be a Surface, not {type(src).__name__}: wrap it with Surface(...)")
    return src._raster


def _aligned_zeros(width: int, height: int, format: Format) -> Pixels:
    """Starting on a cache line, so that a full-screen draw's vectors do not straddle two."""
    size = width * height * format.dtype.itemsize
    memory = np.zeros(size + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size].view(format.dtype).reshape(height, width)
