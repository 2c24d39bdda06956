"""A user's function, in Python or in C: which options it takes, and how it is called."""

import ctypes
import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from inkblit.accuracy.guards import GuardedRow, Trespass
from inkblit.drawing.buffers import Pixels
from inkblit.engines import find_mode
from inkblit.mode import Mode

Function: TypeAlias = Callable[..., ArrayLike | None]
"""`function(dst, src, **options)` on rows of packed pixels, or a C function from `ctypes`."""

_LEAST_NUMBERS = 3
"""A C routine gets zeros for numbers that it was not given, rather than whatever the registers held."""


def name_of(blend: Mode | Function) -> str:
    return blend.name if isinstance(blend, Mode) else str(getattr(blend, "__name__", "the function"))


def parameters(function: Function, after: int) -> list[inspect.Parameter]:
    """Those that follow the first few, and can be given by name."""
    try:
        found = list(inspect.signature(function).parameters.values())
    except ValueError:  # a compiled function need not have a signature
        return []
    first = [each for each in found if each.kind <= each.POSITIONAL_OR_KEYWORD][:after]
    return [
        each for each in found if each not in first and each.kind not in (each.POSITIONAL_ONLY, each.VAR_POSITIONAL)
    ]


class Routine:
    """Every call is on guarded copies of the rows."""

    def __init__(self, function: Function) -> None:
        self.function, self.name = function, name_of(function)
        self.is_c = hasattr(function, "argtypes") and hasattr(function, "restype")
        self._call = _from_c(function) if self.is_c else function
        found = parameters(self._call, after=2)
        named = [each for each in found if each.kind != each.VAR_KEYWORD]
        self.names = [each.name for each in named]
        self._required = [each.name for each in named if each.default is each.empty]
        self._takes_any = len(named) < len(found)

    def takes(self, option: str) -> bool:
        return self._takes_any or option in self.names

    def keywords(self, given: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
        """The `given` options that it takes, and then the mode's `defaults` for those that it needs."""
        chosen = {name: value for name, value in given.items() if self.takes(name)}
        for name in defaults if self.is_c else self._required:
            if name not in given and name not in defaults:
                raise ValueError(f"{self.name} needs the option {name!r}")
            chosen.setdefault(name, defaults.get(name))
        return chosen

    def attempt(
        self, dst: Pixels, src: Pixels, keywords: Mapping[str, Any], offsets: tuple[int, int] = (0, 0)
    ) -> tuple[Pixels, Trespass | None]:
        """The result for one row, and any write outside it. A function that returns nothing has worked in place."""
        back, front = GuardedRow("dst", dst, offsets[0]), GuardedRow("src", src, offsets[1])
        returned = self._call(back.pixels, front.pixels, **keywords)
        result = back.pixels if returned is None else self._as_pixels(np.asarray(returned), dst)
        return result, back.trespass() or front.trespass()

    def __call__(self, dst: Pixels, src: Pixels, keywords: Mapping[str, Any]) -> Pixels:
        result, trespass = self.attempt(dst.ravel(), src.ravel(), keywords)
        if trespass:
            raise ValueError(f"{self.name} {trespass}")
        return result.reshape(dst.shape)

    def _as_pixels(self, result: np.ndarray, dst: Pixels) -> Pixels:
        if result.shape != dst.shape:
            raise ValueError(f"{self.name} returned shape {result.shape} for rows of shape {dst.shape}")
        if result.dtype.kind not in "iu":
            raise TypeError(f"{self.name} returned {result.dtype}, but packed pixels here are {dst.dtype}")
        words = result.astype(dst.dtype, copy=False)
        if result.itemsize != dst.itemsize and (words != result).any():
            raise ValueError(f"{self.name} returned {result[words != result][0]}, which does not fit {dst.dtype}")
        return words


def _from_c(pointer: Any) -> Function:
    """Calls `void f(T *dst, const S *src, size_t n, ...)`, with each number as one more argument."""
    untyped = ctypes.cast(pointer, ctypes.CFUNCTYPE(None))  # the caller's own `argtypes` stay as they are

    def call(dst: Pixels, src: Pixels, **options: Any) -> None:
        parts = [part for value in options.values() for part in (value if isinstance(value, tuple) else [value])]
        numbers = [int(part) for part in parts if isinstance(part, int | np.integer)]
        numbers += [0] * (_LEAST_NUMBERS - len(numbers))
        untyped(*map(ctypes.c_size_t, (dst.ctypes.data, src.ctypes.data, dst.size, *numbers)))

    return call


def find_blend(blend: Mode | str | Function) -> Mode | Routine:
    if isinstance(blend, Mode | str):
        return find_mode(blend)
    if not callable(blend):
        raise TypeError(f"a blend is a function(dst, src), a mode or a mode's name, not {blend!r}")
    return Routine(blend)
