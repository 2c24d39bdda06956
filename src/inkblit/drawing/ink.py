"""A mode and its options between two kinds of raster, checked once and remembered."""

import functools
from collections.abc import Mapping
from typing import Any

from inkblit.drawing.raster import Kind
from inkblit.engines import find_mode
from inkblit.kernels.bands import THREADS, draw_bands
from inkblit.kernels.records import Packed, Style, Tools
from inkblit.kernels.rows import kernel_for
from inkblit.kernels.staging import fetch_pixels, paint_staged
from inkblit.mode import Mode
from inkblit.options import whole_number
from inkblit.recipe import settle


class Ink:
    """Making one checks its options. Nothing is compiled until `at` is read."""

    def __init__(
        self,
        mode: Mode | str,
        target: Kind,
        source: Kind,
        flip_x: Any = False,
        flip_y: Any = False,
        /,
        **options: Any,
    ) -> None:
        self.target, self.source = target, source
        self.style = Style(whole_number("flip_x", flip_x, 0, 1), whole_number("flip_y", flip_y, 0, 1))
        self.recipe, numbers = settle(find_mode(mode), target.format, source.format, options)
        self.style_record = Packed((*self.style, *(number & 0xFFFFFFFF for number in numbers)), "I")

    @functools.cached_property
    def at(self) -> int:
        """The address of its `Tools`."""
        tools = Tools(
            kernel_for(self.recipe).routine.address, self.style_record.at, draw_bands.address, THREADS
        )
        if self.style.flip_x or not (self.source.in_rows and self.target.in_rows):
            size = self.source.format.bits // 8
            tools = tools._replace(
                painter=paint_staged.address, fetch=fetch_pixels.address, fetched_size=size
            )
        # Of two threads that get here at once, both must return the record that stays.
        record: Packed = vars(self).setdefault("_record", Packed(tools))
        return record.at


remembered_ink = functools.lru_cache(maxsize=2048, typed=True)(Ink)


def ink_for(
    mode: Mode | str, target: Kind, source: Kind, flip_x: Any, flip_y: Any, options: Mapping[str, Any]
) -> Ink:
    try:
        return remembered_ink(mode, target, source, flip_x, flip_y, **options)
    except TypeError:  # a list cannot be remembered; any other such error comes up again below
        pass
    return Ink(mode, target, source, flip_x, flip_y, **options)
