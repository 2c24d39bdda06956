"""A source and a way to draw it, made ready for one destination."""

from collections.abc import Mapping
from typing import Any

from inkblit.drawing.ink import ink_for
from inkblit.drawing.raster import Raster
from inkblit.kernels.records import Packed, Style, Tools
from inkblit.kernels.staging import paint_staged
from inkblit.mode import Mode
from inkblit.options import whole_number


class Brush:
    """Making one checks its options. Nothing is compiled before `tools`."""

    def __init__(self, target: Raster, source: Raster, mode: Mode | str, options: Mapping[str, Any]) -> None:
        self.target, self.source, self.mode, self.options = target, source, mode, options
        rest = dict(options)
        flips = [whole_number(name, rest.pop(name, 0), 0, 1) for name in ("flip_x", "flip_y")]
        self.reading = source.reading(rest.get("key"), bool(flips[0]))
        self.ink = ink_for(mode, target.format, source.format, False, rest)
        self.styles = Packed((*Style(*flips), *self.ink.numbers), "I") if any(flips) else self.ink.plain_style

    def tools(self) -> Tools:
        fetch = self.reading.fetch
        if not fetch and self.target.in_rows:
            return Tools(self.ink.kernel_at, self.source.at, self.styles.at, 0)
        return Tools(
            self.ink.kernel_at,
            self.source.at,
            self.styles.at,
            0,
            paint_staged.address,
            fetch.address if fetch else 0,
            self.source.format.bits // 8,
        )
