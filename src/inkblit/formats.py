"""Pixel formats: which bits of an 8-, 16- or 32-bit word hold red, green, blue and alpha."""

import functools
import operator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from inkblit.support.lazy import cached_property
from inkblit.support.messages import unknown


class Field(NamedTuple):
    shift: int
    bits: int

    @classmethod
    def of(cls, mask: int) -> "Field":
        return cls(max(0, (mask & -mask).bit_length() - 1), mask.bit_count())

    @property
    def mask(self) -> int:
        return ((1 << self.bits) - 1) << self.shift


@dataclass(frozen=True, eq=False, repr=False)
class Format:
    """DirectDraw-style masks of 1 to 8 bits each. A format that has a name equals that name."""

    bits: int
    red: int
    green: int
    blue: int
    alpha: int = 0
    premultiplied: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        for name in ("bits", "red", "green", "blue", "alpha"):
            value = getattr(self, name)
            if not isinstance(value, int | np.integer):
                raise TypeError(f"a format's {name} must be an integer, not {value!r}")
            object.__setattr__(self, name, operator.index(value))
        if self.bits not in (8, 16, 32):
            raise ValueError(f"a format has 8, 16 or 32 bits, not {self.bits}")
        taken = 0
        for name in ("red", "green", "blue", "alpha")[: 4 if self.alpha else 3]:
            mask = getattr(self, name)
            if not 0 < mask < 1 << self.bits or Field.of(mask).mask != mask or mask.bit_count() > 8:
                raise ValueError(f"the {name} mask {mask:#x} must be 1 to 8 adjacent bits of a {self.bits}-bit word")
            if mask & taken:
                raise ValueError(f"the {name} mask {mask:#x} overlaps another mask")
            taken |= mask
        if self.premultiplied and taken != 0xFFFFFFFF:
            raise ValueError("a premultiplied format must have four 8-bit fields")

    @cached_property
    def colors(self) -> tuple[Field, ...]:
        """The `(shift, bits)` of red, green and blue."""
        return tuple(Field.of(mask) for mask in (self.red, self.green, self.blue))

    @cached_property
    def depths(self) -> tuple[int, ...]:
        """The number of bits of red, green and blue."""
        return tuple(color.bits for color in self.colors)

    @property
    def masks(self) -> tuple[int, int, int, int]:
        """`(red, green, blue, alpha)`"""
        return self.red, self.green, self.blue, self.alpha

    @property
    def color_mask(self) -> int:
        """The bits of red, green and blue."""
        return self.red | self.green | self.blue

    @property
    def spare_mask(self) -> int:
        """The bits that no field has."""
        return ((1 << self.bits) - 1) & ~(self.color_mask | self.alpha)

    @cached_property
    def dtype(self) -> np.dtype[np.unsignedinteger]:
        """uint8, uint16 or uint32."""
        return np.dtype(f"u{self.bits // 8}")

    @cached_property
    def name(self) -> str:
        """Its usual name, or else the call that makes it."""
        for name, known in NAMED.items():
            if known._call == self._call:
                return name
        return self._call

    @cached_property
    def _call(self) -> str:
        masks = ", ".join(f"{mask:#x}" for mask in self.masks)
        return f"Format({self.bits}, {masks}{', premultiplied=True' if self.premultiplied else ''})"

    def __eq__(self, other: object) -> bool:
        return self.name == (other.name if isinstance(other, Format) else other)

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return self._call


NAMED = {
    "argb8888": Format(32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000),
    "xrgb8888": Format(32, 0xFF0000, 0xFF00, 0xFF),
    "pargb8888": Format(32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000, premultiplied=True),
    "abgr8888": Format(32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000),
    "rgba8888": Format(32, 0xFF000000, 0xFF0000, 0xFF00, 0xFF),
    "rgb565": Format(16, 0xF800, 0x07E0, 0x001F),
    "bgr565": Format(16, 0x001F, 0x07E0, 0xF800),
    "rgb555": Format(16, 0x7C00, 0x03E0, 0x001F),
    "bgr555": Format(16, 0x001F, 0x03E0, 0x7C00),
    "argb1555": Format(16, 0x7C00, 0x03E0, 0x001F, 0x8000),
    "argb4444": Format(16, 0x0F00, 0x00F0, 0x000F, 0xF000),
    "rgb332": Format(8, 0xE0, 0x1C, 0x03),
}
ARGB8888 = NAMED["argb8888"]


class _Indices(Format):
    """A byte that is all three colours, so that a formula and a key see it whole."""

    def __post_init__(self) -> None:
        vars(self)["name"] = "indexed"


INDICES = _Indices(8, 0xFF, 0xFF, 0xFF)
_ORDERS = ("BGR", "ABGR", "BGRX")
"""The letters that a byte order may have, sorted."""


def find_format(format: Format | str) -> Format:
    if isinstance(format, Format):
        return format
    if not isinstance(format, str):
        raise TypeError(f"a format is a name or a Format, not {format!r}")
    if format not in NAMED:
        raise ValueError(f"{unknown('format', format, NAMED)} The formats are {', '.join(NAMED)}.")
    return NAMED[format]


def format_of_order(order: str, lengths: tuple[int, ...] = (4,)) -> Format:
    """The little-endian word whose bytes lie in memory as `order` says, such as `BGRA`. `X` is an unused byte."""
    letters = order.upper() if isinstance(order, str) and order.islower() else order
    if not isinstance(letters, str) or len(letters) not in lengths or "".join(sorted(letters)) not in _ORDERS:
        examples = "'RGB', 'BGR', " * (3 in lengths) + "'RGBA', 'BGRA' or 'BGRX'"
        raise ValueError(f"order names the bytes of a pixel, such as {examples}, not {order!r}")
    return _format_of_letters(letters)


@functools.cache
def _format_of_letters(letters: str) -> Format:
    return Format(32, *(0xFF << 8 * letters.index(channel) for channel in "RGBA" if channel in letters))
