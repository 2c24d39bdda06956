"""What can be drawn: a `Surface`, a `Tilemap`, an `Affine`, a pygame Surface, or a fill's colour."""

import sys
import weakref
from typing import Any

from inkblit.drawing.buffers import check_writable
from inkblit.drawing.geometry import Rect
from inkblit.drawing.pygame import PygamePixels
from inkblit.drawing.raster import Raster
from inkblit.formats import Format


class Source:
    """Anything that can be drawn."""

    _last: Raster
    """As it was last seen. If pygame may have changed it since, its record says how to tell."""
    _pygame: PygamePixels | None = None

    def __init__(self, pixels: Raster | PygamePixels) -> None:
        if isinstance(pixels, Raster):
            self._last = pixels
        else:
            self._pygame, self._last = pixels, pixels.last

    @property
    def _raster(self) -> Raster:
        if self._pygame is None:
            return self._last
        raster = self._pygame.current()
        self._last = self._pygame.last
        return raster

    def _target(self) -> Raster:
        raster = self._raster
        if not raster.pixels.flags.writeable:
            check_writable(raster.pixels)
        return raster

    def _pixels_in(self, area: Rect) -> Raster | PygamePixels:
        """Shared. `area` is within it."""
        raster, (x, y, width, height) = self._raster, area
        if self._pygame is None:
            pixels = raster.pixels[y : y + height, x : x + width]
            return Raster(pixels, raster.format, raster.palette, raster.kind.defaults)
        left, top, _, _ = self._pygame.part or (0, 0, 0, 0)
        return PygamePixels(self._pygame.surface, self._pygame.stated, (left + x, top + y, width, height))

    def _raster_on(self, format: Format, ask_pygame: bool) -> Raster:
        """For a destination of that format."""
        return self._raster if ask_pygame else self._last

    @property
    def format(self) -> Format:
        """For palette indices, the palette's."""
        return self._raster.format

    @property
    def size(self) -> tuple[int, int]:
        """`(width, height)`"""
        raster = self._raster
        return raster.width, raster.height

    @property
    def width(self) -> int:
        """In pixels."""
        return self._raster.width

    @property
    def height(self) -> int:
        """In pixels."""
        return self._raster.height

    def __repr__(self) -> str:
        raster = self._raster
        holds = raster.format if raster.palette is None else "indexed"
        return f"<{type(self).__name__} {raster.width}x{raster.height} {holds}>"


def is_pygame(pixels: object) -> bool:
    return isinstance(pixels, getattr(sys.modules.get("pygame"), "Surface", ()))


FOLLOWED: dict[int, Source] = {}
"""By `id`, each living pygame Surface that has been drawn without being wrapped."""


def source_of(picture: Any) -> Source:
    """It does not keep a pygame Surface alive."""
    if isinstance(picture, Source):
        return picture
    if id(picture) not in FOLLOWED:
        if not is_pygame(picture):
            kind = type(picture).__name__
            raise TypeError(f"the source must be a Surface, not {kind}: wrap it with Surface(...)")
        FOLLOWED[id(picture)] = Source(PygamePixels(picture))
        weakref.finalize(picture, FOLLOWED.pop, id(picture), None)
    return FOLLOWED[id(picture)]
