"""The W3C blend modes that need a square root or, on some formats, more than 64 bits.

Whatever could cancel is done in integers first, so a result is within 1e-12 of the true one before it is rounded.
"""

import functools
from collections.abc import Callable, Sequence
from math import lcm
from typing import NamedTuple

from inkblit.engines.exact_layers import Layer, source, union
from inkblit.lanes.doubles import Double, where
from inkblit.mode import Formula
from inkblit.ops import Int, maximum, minimum
from inkblit.pixel import Paint, Pixel

_HALF = Double(0.5 + 2**-39)
"""A little over the error, so that a true tie rounds up."""
_LUMA = (30, 59, 11)
"""In hundredths."""


def _inverse(x: Int) -> Double:
    return Double(1.0) / Double.of(maximum(x, 1))


def _composite(d: Pixel, back: Layer, front: Layer, blended: Double) -> Paint:
    """Source-over, where `blended` is the straight colour of the part that both cover."""
    all_of = front.a_max * back.a_max
    covered = all_of if back.premultiplied else all_of - (front.a_max - front.a) * (back.a_max - back.a)
    scale = Double.of(d.max) / Double.of(maximum(covered, 1))

    def alone(layer: Layer, other: Layer) -> Double:
        """A premultiplied colour has its weight in it."""
        share = (other.a_max - other.a) * (layer.a_max if layer.premultiplied else layer.a)
        return Double.of(layer.c) * (Double.of(share) * (scale * _inverse(layer.max)))

    color = blended * (Double.of(front.a * back.a) * scale) + alone(back, front) + alone(front, back)
    return Paint((color + _HALF).floor(d.max), union(back, front).nearest(d.a_max), where=front.a != 0)


def soft_light(d: Pixel, s: Pixel, opacity: Int, tint: Pixel) -> Paint:
    back, front = Layer.of(d).valid(), source(s, opacity, tint).valid()
    x = Double.of(back.c) * _inverse(back.full)
    cubic = ((Double(16.0) * x - Double(12.0)) * x + Double(4.0)) * x
    lighter = where(4 * back.c <= back.full, cubic, x.sqrt())
    push = 2 * front.c - front.full
    reach = where(push <= 0, x - x * x, lighter - x)
    return _composite(d, back, front, x + Double.of(push) * _inverse(front.full) * reach)


class _Rgb(NamedTuple):
    """Three colours as integers, where `white` stands for 1."""

    values: list[Int]
    white: Int

    @classmethod
    def of(cls, layers: Sequence[Layer]) -> "_Rgb":
        common = lcm(*(layer.max for layer in layers))
        return cls([layer.c * (common // layer.max) for layer in layers], layers[0].full * (common // layers[0].max))

    @property
    def least(self) -> Int:
        return functools.reduce(minimum, self.values)

    @property
    def most(self) -> Int:
        return functools.reduce(maximum, self.values)

    @property
    def luma(self) -> Int:
        """In hundredths of the values."""
        return sum(weight * value for weight, value in zip(_LUMA, self.values, strict=True))

    @property
    def unit(self) -> Double:
        """What a hundredth of a value stands for."""
        return _inverse(100 * self.white)


Parts = Callable[[_Rgb, _Rgb], tuple[_Rgb, _Rgb, _Rgb]]
"""Says which of the destination and the source gives the hue, the saturation and the luminosity."""


def _mixed(channel: int, hue: _Rgb, saturation: _Rgb, luminosity: _Rgb) -> Double:
    """One colour of the mix that has these three.

    SetSat and ClipColor both stretch the colours' distances from their luma, so one factor does for both.
    """
    level, room = luminosity.luma, 100 * luminosity.white - luminosity.luma
    below, above = hue.luma - 100 * hue.least, 100 * hue.most - hue.luma
    to_black, to_white = (Double.of(x) / Double.of(maximum(y, 1)) for x, y in ((level, below), (room, above)))
    stretch, unit = saturation.unit, luminosity.unit
    if saturation is not hue:
        stretch *= Double.of(saturation.most - saturation.least) / Double.of(maximum(hue.most - hue.least, 1))
    stretch = stretch.minimum(to_black.minimum(to_white) * unit)
    return Double.of(level) * unit + Double.of(100 * hue.values[channel] - hue.luma) * stretch


def non_separable(parts: Parts) -> Formula:
    def formula(d: Pixel, s: Pixel, opacity: Int, tint: Pixel) -> Paint:
        backs = [Layer.of(each).valid() for each in d.channels]
        fronts = [source(each, opacity, share).valid() for each, share in zip(s.channels, tint.channels, strict=True)]
        blended = _mixed(d.channel, *parts(_Rgb.of(backs), _Rgb.of(fronts)))
        return _composite(d, backs[d.channel], fronts[d.channel], blended)

    return formula
