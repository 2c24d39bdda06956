"""The blend under study, a mode or a user's function, with its formats and options settled."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from inkblit.accuracy.words import is_console
from inkblit.arrays import blend, usual_src_format
from inkblit.drawing.arguments import Progress
from inkblit.drawing.buffers import Pixels
from inkblit.formats import ARGB8888, Format, find_format
from inkblit.formula.recipe import settle
from inkblit.mode import Mode
from inkblit.options import Color

T = TypeVar("T")

Function = Callable[[Pixels, Pixels], ArrayLike | None]


def tracked(steps: Sequence[T], progress: Progress | None) -> Iterable[T]:
    # Once it has freed a large block, glibc keeps smaller ones for reuse. Else each step's arrays come fresh
    # from the system, and page faults take most of the time.
    np.empty(16 << 20, np.uint8)
    return steps if progress is None else progress(steps)


@dataclass(frozen=True)
class Subject:
    name: str
    mode: Mode | None
    """The mode, or the one that `function` stands in for."""
    function: Function | None
    format: Format
    src_format: Format
    options: dict[str, Any]

    def __call__(self, dst: Pixels, src: Pixels) -> Pixels:
        if self.function is not None:
            return run(self.function, dst.flatten(), src.flatten()).reshape(dst.shape)
        assert self.mode
        return blend(dst, src, self.mode, format=self.format, src_format=self.src_format, **self.options)

    def __str__(self) -> str:
        return f"{self.name}{spelled(self.mode, self.options)}, {self.src_format} onto {self.format}"


def spelled(mode: Mode | None, options: dict[str, Any]) -> str:
    def spell(name: str, value: Any) -> str:
        is_color = mode and isinstance(mode.options.get(name), Color) and value is not None
        return f" {name}=0x{value:08X}" if is_color else f" {name}={value}"

    return "".join(spell(name, value) for name, value in options.items())


def name_of(function: Any) -> str:
    return str(getattr(function, "__name__", "the function"))


def subject(
    mode: Mode | None,
    format: Format | str | None,
    src_format: Format | str | None,
    options: dict[str, Any],
    function: Function | None = None,
    full_source: bool = False,
) -> Subject:
    """Formats default as in `blend`. With `full_source`, a source is `argb8888` wherever the mode allows."""
    console = mode is not None and is_console(mode)
    format = find_format(format if format is not None else mode.format16 if mode and console else ARGB8888)
    if src_format is None and full_source and format.bits == 16 and not console:
        with suppress(ValueError):
            return subject(mode, format, ARGB8888, options, function)
    src_format = usual_src_format(format) if src_format is None else find_format(src_format)
    if mode:
        settle(mode, format, src_format, options)
    elif options:
        raise ValueError(f"{next(iter(options))!r} is a mode's option, but here are only two functions")
    return Subject(name_of(function) if function else str(mode), mode, function, format, src_format, options)


def run(function: Function, dst: Pixels, src: Pixels) -> Pixels:
    """Call a user's function on one row. One that returns nothing has worked in place."""
    returned = function(dst, src)
    result = dst if returned is None else np.asarray(returned)
    if result.shape != dst.shape:
        raise ValueError(f"{name_of(function)} returned shape {result.shape} for rows of shape {dst.shape}")
    if result.dtype.kind not in "iu":
        raise TypeError(f"{name_of(function)} returned {result.dtype}, but packed pixels here are {dst.dtype}")
    words = result.astype(dst.dtype, copy=False)
    if result.itemsize != dst.itemsize and (words != result).any():
        raise ValueError(f"{name_of(function)} returned {result[words != result][0]}, which does not fit {dst.dtype}")
    return words
