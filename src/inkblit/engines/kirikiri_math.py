"""The arithmetic that Kirikiri Z's modes are made of. All values are bytes unless stated."""

import functools
import operator
from dataclasses import dataclass

import numpy as np

from inkblit.ops import Int, lookup, maximum, minimum, where, within

# The engine builds its weight tables in float32, which lands one lower at these (coverage, alpha) pairs.
_LOW_WEIGHTS = {
    255: [(30, 17), (30, 51), (30, 68), (30, 136), (30, 221), (51, 153), (102, 85), (153, 51), (165, 170),
          (180, 153), (204, 136)],
    64: [(4, 34), (4, 68), (4, 238), (13, 130), (13, 190), (24, 136), (30, 150), (32, 34)],
}  # fmt: skip


def mul(x: Int, y: Int) -> Int:
    return (x * y) >> 8


def mix(x: Int, y: Int, w: Int) -> Int:
    """From `x` towards `y`, by `w` 256ths."""
    return within(x * (256 - w) + y * w, 0, 0xFFFF) >> 8


def over(x: Int, y: Int, w: Int) -> Int:
    return minimum(255, within(x - mul(x, w), 0, 255) + y)


def over_c(x: Int, y: Int, w: Int) -> Int:
    return minimum(255, mul(x, 255 - w) + y)


def union(x: Int, y: Int) -> Int:
    return over(x, y, y)


def u255(x: Int, y: Int) -> Int:
    return 255 - (255 - x) * (255 - y) // 255


def u256(x: Int, y: Int) -> Int:
    return 255 - mul(255 - x, 255 - y)


def weight(a: Int, da: Int, full: int = 255) -> Int:
    """The source's share of the colour when coverage `a`, out of `full`, lands on straight alpha `da`."""
    if isinstance(a, int) or isinstance(da, int):  # most of the arithmetic folds away
        return _computed_weight(a, da, full)
    return lookup(_weight_table(full), a * 256 + da)


@functools.cache
def _weight_table(full: int) -> bytes:
    a, da = np.ogrid[:256, :256]
    return bytes(_computed_weight(np.minimum(a, full), da, full).astype(np.uint8))


def _computed_weight(a: Int, da: Int, full: int) -> Int:
    share = 65025 * a // maximum(1, 255 * full - (full - a) * (255 - da))
    pair = a * 256 + da
    possible = [i * 256 + j for i, j in _LOW_WEIGHTS[full] if not isinstance(da, int) or da == j]
    low = functools.reduce(operator.or_, [pair == each for each in possible], 0)
    return where(da == 0, 255, within(within(share, 0, 255) - low, 0, 255))


def lift(d: Int, s: Int) -> Int:
    """`255 * d // (255 - s)`, and 255 from where that reaches it or divides by zero."""
    room = maximum(1, 255 - s)
    filled = within(room - maximum(255 - s - d, 0), 0, 255)
    return within(255 * filled // room, 0, 255)


def burn(d: Int, s: Int) -> Int:
    return 255 - lift(255 - d, 255 - s)


@functools.cache
def soft_table() -> bytes:
    s, d = np.ogrid[:256, :256]
    exponent = np.where(s >= 128, 128 / np.maximum(s, 1), 2 * (1 - s / 255))
    # No entry is within 1e-5 of flipping but the whole ones, which the nudge keeps from any libm's error.
    return bytes((255 * (d / 255) ** exponent + 1e-7).astype(np.uint8))


def soft(d: Int, s: Int) -> Int:
    return lookup(soft_table(), s * 256 + d)


@dataclass(frozen=True, eq=False)
class Call:
    """The options of one blend, and the helpers that depend on them or on the profile."""

    simd: bool
    opacity: Int
    dst_alpha: str

    @property
    def full(self) -> Int:
        return self.opacity == 255

    def fade(self, x: Int) -> Int:
        return mul(x, where(self.full, 256, self.opacity))

    def over(self, x: Int, y: Int, w: Int) -> Int:
        return (over if self.simd else over_c)(x, y, w)

    def unite(self, x: Int, y: Int) -> Int:
        return (u256 if self.simd else u255)(x, y)
