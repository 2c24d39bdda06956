"""A mode, its formats and its options, checked once and remembered."""

import functools
from collections.abc import Mapping
from typing import Any

from inkblit.engines import find_mode
from inkblit.formats import Format
from inkblit.kernels.records import STYLE_BYTES, Packed, Style
from inkblit.kernels.rows import Kernel, kernel_for
from inkblit.mode import Mode
from inkblit.recipe import settle


class Ink:
    def __init__(
        self, mode: Mode | str, format: Format, src_format: Format, covered: bool, /, **options: Any
    ) -> None:
        self.recipe, numbers = settle(find_mode(mode), format, src_format, options, covered)
        self.numbers = tuple(number & 0xFFFFFFFF for number in numbers)
        self.plain_style = Packed((*Style(), *self.numbers), "I")
        self.numbers_at = self.plain_style.at + STYLE_BYTES

    @functools.cached_property
    def kernel(self) -> Kernel:
        return kernel_for(self.recipe)

    @functools.cached_property
    def kernel_at(self) -> int:
        """Compiles the kernel, or loads it from disk."""
        return self.kernel.routine.address


remembered_ink = functools.lru_cache(maxsize=2048, typed=True)(Ink)


def ink_for(
    mode: Mode | str, format: Format, src_format: Format, covered: bool, options: Mapping[str, Any]
) -> Ink:
    try:
        return remembered_ink(mode, format, src_format, covered, **options)
    except TypeError:  # a list cannot be remembered; any other such error comes up again below
        pass
    return Ink(mode, format, src_format, covered, **options)
