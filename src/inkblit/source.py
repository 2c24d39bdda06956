"""What can be drawn: a `Surface`, a `Tilemap` or an `Affine`."""

import functools
from typing import Any

from inkblit.drawing.raster import Raster, solid
from inkblit.engines import conversion, find_mode
from inkblit.formats import ARGB8888, NAMED, Format
from inkblit.mode import Mode
from inkblit.options import REQUIRED, Color

_COLOR = Color()


class Source:
    _raster: Raster

    @property
    def format(self) -> Format:
        """For palette indices, the palette's: `argb8888`."""
        return self._raster.format

    @property
    def size(self) -> tuple[int, int]:
        """`(width, height)`"""
        raster = self._raster
        return raster.width, raster.height

    def __repr__(self) -> str:
        raster = self._raster
        holds = raster.format if raster.palette is None else "indexed"
        return f"<{type(self).__name__} {raster.width}x{raster.height} {holds}>"


def raster_of(src: Source) -> Raster:
    if not isinstance(src, Source):
        raise TypeError(f"the source must be a Surface, not {type(src).__name__}: wrap it with Surface(...)")
    return src._raster


class Fill:
    """A colour as a source, with the mode and options that draw it."""

    def __init__(self, color: int, mode: Mode | str | None, options: dict[str, Any]) -> None:
        (self.color,) = _COLOR.check(color)
        self.mode = conversion.FILL if mode is None else find_mode(mode)
        paints_color = "color" in self.mode.options and self.mode.options["color"].default is REQUIRED
        self.options = {**options, "color": self.color} if paints_color else options

    def source_on(self, format: Format) -> Source:
        if not self.mode.reads_source and self.options.keys().isdisjoint(("key", "write_priority")):
            return _solid(0, ARGB8888)
        # A mode for 16-bit screens may blend by a source's alpha or by an opacity, but not by both.
        needs_no_alpha = self.color >> 24 == 255 and format.bits == 16
        return _solid(self.color, NAMED["xrgb8888"] if needs_no_alpha else ARGB8888)


@functools.lru_cache(maxsize=64)
def _solid(word: int, format: Format) -> Source:
    source = Source()
    source._raster = solid(word, format)
    return source
