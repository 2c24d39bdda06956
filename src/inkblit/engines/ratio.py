"""Exact fractions for formulas: a pixel value over a denominator that is known in advance."""

from math import gcd, lcm

from inkblit import ops
from inkblit.ops import Int


class Ratio:
    def __init__(self, top: Int, bottom: int = 1) -> None:
        # Cancelling constants is what keeps an opaque blend within 16-bit lanes.
        common = gcd(top, bottom) if isinstance(top, int) else 1
        self.top, self.bottom = top // common, bottom // common

    def _aligned(self, other: "Ratio") -> tuple[Int, Int, int]:
        bottom = lcm(self.bottom, other.bottom)
        return self.top * (bottom // self.bottom), other.top * (bottom // other.bottom), bottom

    def __add__(self, other: "Ratio") -> "Ratio":
        x, y, bottom = self._aligned(other)
        return Ratio(x + y, bottom)

    def __sub__(self, other: "Ratio") -> "Ratio":
        x, y, bottom = self._aligned(other)
        return Ratio(x - y, bottom)

    def __mul__(self, other: "Ratio") -> "Ratio":
        x, y = Ratio(self.top, other.bottom), Ratio(other.top, self.bottom)
        return Ratio(x.top * y.top, x.bottom * y.bottom)

    def __le__(self, other: "Ratio") -> Int:
        x, y, _ = self._aligned(other)
        return x <= y

    def __abs__(self) -> "Ratio":
        return Ratio(abs(self.top), self.bottom)

    def within_unit(self, signed: bool = False) -> "Ratio":
        """The same value, with the promise that it is in 0..1, or in -1..1."""
        return Ratio(ops.within(self.top, -self.bottom * signed, self.bottom), self.bottom)

    def nearest(self, levels: int, divisor: "Ratio | None" = None) -> Int:
        """The integer nearest to `self / divisor * levels`, ties up. A divisor of 0 counts as its least step."""
        scaled, divisor = self * Ratio(levels), divisor or ONE
        common = gcd(scaled.bottom, divisor.bottom)
        top = scaled.top * (divisor.bottom // common)
        bottom = ops.maximum(divisor.top, 1) * (scaled.bottom // common)
        return (top + bottom // 2) // bottom


ZERO, ONE, TWO = Ratio(0), Ratio(1), Ratio(2)


def minimum(first: Ratio, second: Ratio) -> Ratio:
    x, y, bottom = first._aligned(second)
    return Ratio(ops.minimum(x, y), bottom)


def maximum(first: Ratio, second: Ratio) -> Ratio:
    x, y, bottom = first._aligned(second)
    return Ratio(ops.maximum(x, y), bottom)


def where(condition: Int, first: Ratio, second: Ratio) -> Ratio:
    x, y, bottom = first._aligned(second)
    return Ratio(ops.where(condition, x, y), bottom)
