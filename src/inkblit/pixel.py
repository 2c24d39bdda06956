"""What a formula sees and returns: one colour channel of a packed word, with its alpha."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

from inkblit.formats import Field, Format
from inkblit.lanes.expr import same
from inkblit.lanes.fields import shifted_up
from inkblit.ops import Int, where, within
from inkblit.support.lazy import cached_property

RED, GREEN, BLUE = range(3)


def resize(value: Int, bits: int, to: int) -> Int:
    """Narrow a field by dropping low bits, or widen it by repeating its pattern."""
    copies = -(-to // bits)
    return value * sum(1 << bits * i for i in range(copies)) >> (bits * copies - to)


@dataclass(frozen=True, eq=False)
class Pixel:
    """A packed word, seen one colour at a time. A formula runs once for each of the three."""

    word: Int
    """The whole packed pixel."""
    format: Format
    """The format of `word`."""
    channel: int
    """The current colour: 0 for red, 1 for green and 2 for blue."""
    depths: tuple[int, ...] = (8, 8, 8)
    a_bits: int = 8
    known_alpha: int | None = None
    """0 or 1, where the compiler has tested that a whole vector is clear or solid."""

    @property
    def bits(self) -> int:
        """The width of `c`."""
        return self.depths[self.channel]

    @property
    def max(self) -> int:
        """The value of `c` that is white."""
        return (1 << self.bits) - 1

    @property
    def a_max(self) -> int:
        """The value of `a` that is opaque."""
        return (1 << self.a_bits) - 1

    @property
    def opaque(self) -> bool:
        """Whether the pixel is known to be opaque without reading it."""
        return not self.format.alpha or self.known_alpha == 1

    @cached_property
    def c(self) -> Int:
        """The current colour, from 0 to `max`."""
        return self._color(self.bits)

    @cached_property
    def a(self) -> Int:
        """Alpha, from 0 to `a_max`."""
        return self.a_max if self.opaque else 0 if self.known_alpha == 0 else self._alpha()

    @property
    def channels(self) -> list["Pixel"]:
        """Red, green and blue, for a mode that mixes them."""
        return [replace(self, channel=channel) for channel in (RED, GREEN, BLUE)]

    def at(self, bits: int) -> Int:
        """The current colour at another depth."""
        return self._color(bits)

    def widened(self) -> "Pixel":
        """The same pixel with 8 bits in every field."""
        return replace(self, depths=(8, 8, 8), a_bits=8)

    def _color(self, bits: int) -> Int:
        return self._resized(self.format.colors[self.channel], bits)

    def _alpha(self) -> Int:
        return self._resized(Field.of(self.format.alpha), self.a_bits)

    def _resized(self, field: Field, to: int) -> Int:
        if to < field.bits:
            field = Field(field.shift + field.bits - to, to)
        return resize(self._read(field), field.bits, to)

    def _read(self, field: Field) -> Int:
        word, shift = self.word, field.shift
        if shift // 16 == (shift + field.bits - 1) // 16:  # stay in 16-bit lanes
            word, shift = word >> (shift & 16) & 0xFFFF, shift & 15
        return word >> shift & (1 << field.bits) - 1


Float: TypeAlias = Any
"""What an ideal computes with: a `float` or a NumPy array of them."""


class Real(NamedTuple):
    """A pixel as an ideal sees it: real numbers from 0 to 1, one colour at a time."""

    colors: tuple[Float, ...]
    a: Float
    channel: int
    format: Format

    @property
    def c(self) -> Float:
        return self.colors[self.channel]

    @property
    def max(self) -> int:
        """The number of steps in the field that `c` came from."""
        return (1 << self.format.depths[self.channel]) - 1


class Paint(NamedTuple):
    """A formula's result, at the depth of the destination `Pixel`. `None` keeps the destination's bits."""

    c: Int
    """The current colour."""
    a: Int | None = None
    """The alpha, which must be the same for all three colours."""
    spare: Int | None = None
    """A word that supplies the bits outside every mask."""
    where: Int = True
    """Where this is false, the whole destination word stays."""


def choose(condition: Int, first: Paint, second: Paint) -> Paint:
    """`ops.where` for whole results."""
    pairs = zip(first, second, strict=True)
    return Paint(*(None if x is None and y is None else where(condition, x, y) for x, y in pairs))


def keeps_color(d: Pixel, paint: Paint) -> bool:
    return d.bits >= d.format.depths[d.channel] and same(paint.c, d.c)


def keeps_alpha(d: Pixel, paint: Paint) -> bool:
    return not d.format.alpha or paint.a is None or same(paint.a, d.a)


def merge(d: Pixel, paint: Paint, written: Int, mask: int) -> Int:
    """The word whose `mask` bits are `written`, and whose other bits are kept or come from `paint.spare`."""
    if paint.spare is not None:
        written, mask = written | paint.spare & d.format.spare_mask, mask | d.format.spare_mask
    return written | d.word & (((1 << d.format.bits) - 1) & ~mask)


def pack(ds: Sequence[Pixel], paints: Sequence[Paint]) -> Int:
    """The destination word after the results for red, green and blue."""
    d, paint = ds[0], paints[0]
    fields = [
        (color, resize(within(result.c, 0, old.max), old.bits, color.bits))
        for color, old, result in zip(d.format.colors, ds, paints, strict=True)
        if not keeps_color(old, result)
    ]
    if not keeps_alpha(d, paint):
        alpha = Field.of(d.format.alpha)
        fields.append((alpha, resize(within(paint.a, 0, d.a_max), d.a_bits, alpha.bits)))
    halves = [0, 0]  # built apart, to stay in 16-bit lanes
    for field, value in fields:
        halves[field.shift // 16] |= shifted_up(value, field.shift % 16)
    written = halves[0] | halves[1] << 16
    return where(paint.where, merge(d, paint, written, sum({field.mask for field, _ in fields})), d.word)
