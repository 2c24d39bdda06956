"""A fill as a blit: its source is one colour, which is a number of the draw."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from inkblit.drawing import geometry
from inkblit.drawing.poses import POSE_OPTIONS
from inkblit.drawing.raster import Raster, kind_of
from inkblit.drawing.source import Source
from inkblit.engines import conversion, find_mode
from inkblit.formats import ARGB8888, NAMED, Format
from inkblit.kernels.fetch.loading import Solid
from inkblit.kernels.records import MAX_SIDE, Image
from inkblit.mode import Mode
from inkblit.options import REQUIRED, Color

_COLOR = Color()


class _Everywhere(Raster):
    def __init__(self, format: Format) -> None:
        self.pixels, self.format, self.palette = np.empty((0, 0), np.uint32), format, None
        self._publish(kind_of(format, Solid()), Image(MAX_SIDE, MAX_SIDE))


class _Color(Source):
    """The option `fill_color`, everywhere. The instance's `name` is how it is pickled."""

    def __init__(self, name: str, on_16_bits: Format) -> None:
        super().__init__(_Everywhere(ARGB8888))
        self._name, self.on_16_bits = name, Source(_Everywhere(on_16_bits))

    def _raster_on(self, format: Format, ask_pygame: bool) -> Raster:
        return self.on(format)._last

    def on(self, format: Format) -> Source:
        return self.on_16_bits if format.bits == 16 else self

    def __reduce__(self) -> str:
        return self._name


# A mode for 16-bit screens may blend by a source's alpha or by an opacity, but not by both.
OPAQUE, TRANSLUCENT = _Color("OPAQUE", NAMED["xrgb8888"]), _Color("TRANSLUCENT", ARGB8888)


class Fill(NamedTuple):
    """The arguments of a blit."""

    source: _Color
    position: tuple[int, int]
    mode: Mode
    area: geometry.Rect | None
    options: dict[str, Any]


def fill_of(color: Any, area: Any, mode: Mode | str | None, options: Mapping[str, Any]) -> Fill:
    word = color if type(color) is int and 0 <= color <= 0xFFFFFFFF else _COLOR.check(color)[0]
    mode = conversion.FILL if mode is None else find_mode(mode)
    given = {**mode.fill_options, **options, "fill_color": word}
    if "color" in mode.options and mode.options["color"].default is REQUIRED:
        given["color"] = word
    source = OPAQUE if word >> 24 == 255 else TRANSLUCENT
    is_posed = bool(options) and not POSE_OPTIONS.isdisjoint(options)
    if area is None:
        if is_posed:
            raise TypeError(f"a fill with {min(POSE_OPTIONS.intersection(options))} needs an area")
        return Fill(source, (0, 0), mode, None, given)
    # What lies above or left of the destination can be cut off now, unless a pose may bring it into view.
    x, y, width, height = geometry.rectangle(area) if is_posed else geometry.rectangle(area, 0)
    return Fill(source, (x, y), mode, (0, 0, width, height), given)
