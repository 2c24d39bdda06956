"""The kinds of option that a mode can take, and how a caller's values are checked."""

from dataclasses import dataclass
from typing import Any

import numpy as np

REQUIRED: Any = "required"
"""The default of an option that has none."""


def whole_number(name: str, value: Any, lo: int, hi: int, span: str = "") -> int:
    is_integer = isinstance(value, (int, np.integer, np.bool))
    if is_integer and lo <= int(value) <= hi:
        return int(value)
    error = ValueError if is_integer else TypeError
    raise error(f"{name} must be an integer in {span or f'{lo}..{hi}'}, not {value!r}")


def if_whole(part: Any) -> Any:
    """In a pair, 2.0 counts as 2: equal tuples must mean the same, as they share remembered settings."""
    return int(part) if isinstance(part, float | np.floating) and part.is_integer() else part


@dataclass(frozen=True)
class Number:
    """An integer that is read at run time, so that changing it compiles nothing."""

    name: str
    lo: int
    hi: int
    default: int | None = REQUIRED

    @property
    def span(self) -> str:
        return f"{self.lo}..{self.hi}"

    @property
    def slots(self) -> tuple[str, ...]:
        """The names of the run-time numbers that carry it."""
        return (self.name,)

    def check(self, value: Any) -> tuple[int, ...]:
        if isinstance(value, (bool, np.bool)) and self.hi > 1:
            raise TypeError(f"{self.name} must be an integer in {self.span}, not {value}")
        return (whole_number(self.name, value, self.lo, self.hi, self.span),)

    def __str__(self) -> str:
        return f"{self.name} ({self.span}{_default_text(self)})"


@dataclass(frozen=True)
class Color(Number):
    """A `ColorLike`. The formula gets it as a `Pixel`."""

    name: str = "color"
    lo: int = 0
    hi: int = 0xFFFFFFFF

    @property
    def span(self) -> str:
        return "0..0xFFFFFFFF, as 0xAARRGGBB"

    def check(self, value: Any) -> tuple[int, ...]:
        if isinstance(value, str):
            from PIL import ImageColor  # a program that only draws has no other need of Pillow

            try:
                value = ImageColor.getrgb(value)
            except ValueError:
                raise ValueError(f"{self.name} {value!r} is not a colour such as 'red' or '#ff8000'") from None
        if not hasattr(value, "__len__") or getattr(value, "shape", None) == ():
            return super().check(value)
        if len(value) not in (3, 4):
            raise TypeError(f"{self.name} must be (r, g, b), (r, g, b, a), a name or 0xAARRGGBB, not {value!r}")
        try:
            parts = bytes(tuple(value))
        except (TypeError, ValueError):
            parts = bytes(whole_number(f"each part of {self.name}", if_whole(x), 0, 255) for x in value)
        return ((parts[3] if len(parts) == 4 else 255) << 24 | int.from_bytes(parts[:3]),)


@dataclass(frozen=True)
class Pair(Number):
    @property
    def span(self) -> str:
        return f"two of {self.lo}..{self.hi}"

    @property
    def slots(self) -> tuple[str, ...]:
        return f"{self.name}[0]", f"{self.name}[1]"

    def check(self, value: Any) -> tuple[int, ...]:
        if np.shape(value) != (2,):
            raise TypeError(f"{self.name} must be a pair of integers, not {value!r}")
        value = tuple(map(if_whole, value))
        if any(isinstance(part, float | np.floating) for part in value):
            raise ValueError(f"{self.name} must be integers, not {value!r}: scale both to whole numbers")
        return tuple(whole_number(self.name, part, self.lo, self.hi) for part in value)


@dataclass(frozen=True)
class Choice:
    """One of a few values, each with a kernel of its own. A default of `None` follows the format."""

    name: str
    values: tuple[Any, ...]
    default: Any = None

    @property
    def span(self) -> str:
        return " | ".join(map(str, self.values))

    def check(self, value: Any) -> Any:
        if not isinstance(value, (str, int, np.generic)) or value not in self.values:
            raise ValueError(f"{self.name} must be one of {self.span}, not {value!r}")
        return self.values[self.values.index(value)]

    def __str__(self) -> str:
        return f"{self.name} ({self.span}{_default_text(self)})"


Option = Number | Choice

OPACITY = Number("opacity", 0, 255, 255)
TINT = Color("tint", default=0xFFFFFFFF)


def _default_text(option: Option) -> str:
    if option.default is None:
        return ""
    if option.default == REQUIRED:
        return "; required"
    return f"; default 0x{option.default:08X}" if isinstance(option, Color) else f"; default {option.default}"
