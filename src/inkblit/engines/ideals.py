"""The real-number blends that the engines' ideals share. Values run from 0 to 1, in NumPy arrays.

NaN stands for "undefined", as in 0 / 0, and such an input is left out of a measurement.
"""

from collections.abc import Callable

import numpy as np

from inkblit.mode import Ideal
from inkblit.pixel import Float, Real

Blend = Callable[[Float, Float], Float]


def mix(x: Float, y: Float, share: Float) -> Float:
    return x + (y - x) * share


def normal(d: Float, s: Float) -> Float:
    return s


def add(d: Float, s: Float) -> Float:
    return np.minimum(d + s, 1)


def subtract(d: Float, s: Float) -> Float:
    return np.maximum(d - s, 0)


def linear_burn(d: Float, s: Float) -> Float:
    return subtract(d, 1 - s)


def multiply(d: Float, s: Float) -> Float:
    return d * s


def divide(d: Float, s: Float) -> Float:
    return np.minimum(np.divide(d, s), 1)


def average(d: Float, s: Float) -> Float:
    return (d + s) / 2


def screen(d: Float, s: Float) -> Float:
    return d + s - d * s


def hard_light(d: Float, s: Float) -> Float:
    return np.where(s < 0.5, d * (2 * s), screen(d, 2 * s - 1))


def overlay(d: Float, s: Float) -> Float:
    return hard_light(s, d)


def dodge(d: Float, s: Float) -> Float:
    return divide(d, 1 - s)


def burn(d: Float, s: Float) -> Float:
    return 1 - divide(1 - d, s)


def difference(d: Float, s: Float) -> Float:
    return abs(d - s)


def exclusion(d: Float, s: Float) -> Float:
    return d + s - 2 * d * s


darken: Blend = np.minimum
lighten: Blend = np.maximum


def plain(blend: Blend) -> Ideal:
    """The blend, whatever the source's alpha."""
    return lambda d, s: blend(d.c, s.c)


def by_alpha(blend: Blend) -> Ideal:
    """From the destination towards the blend, by the source's alpha."""
    return lambda d, s, opacity=255: mix(d.c, blend(d.c, s.c), s.a * (opacity / 255))


def by_opacity(blend: Blend) -> Ideal:
    """From the destination towards the blend, by `opacity` alone."""
    return lambda d, s, opacity: mix(d.c, blend(d.c, s.c), opacity / 255)


def tinted(s: Real, tint: Real) -> Real:
    if tint.colors == (1, 1, 1) and tint.a == 1:
        return s
    weight = tint.a if s.format.premultiplied else 1
    colors = tuple(color * (share * weight) for color, share in zip(s.colors, tint.colors, strict=True))
    return s._replace(colors=colors, a=s.a * tint.a)


def straight(s: Real) -> Float:
    """The colour of a premultiplied pixel, which a clear one does not have."""
    return np.where(s.a == 0, np.nan, divide(s.c, s.a))


def premultiplied(blend: Blend) -> Ideal:
    """`by_alpha` for a premultiplied source. Colour beyond its alpha is undefined."""

    def ideal(d: Real, s: Real, opacity: int = 255) -> Float:
        color = np.where(s.c > s.a, np.nan, s.c / np.where(s.a == 0, 1, s.a))
        return mix(d.c, blend(d.c, color), s.a * (opacity / 255))

    return ideal


def premultiplied_over(d: Real, s: Real, opacity: int = 255) -> Float:
    """Here colour beyond its alpha has a meaning: it adds light."""
    return add(d.c * (1 - s.a * (opacity / 255)), s.c * (opacity / 255))


def premultiply(d: Real, s: Real) -> Float:
    return s.c * s.a


def unpremultiply(d: Real, s: Real) -> Float:
    return straight(s)


def grey(*weights: int) -> Ideal:
    """The weighted mean of the source's red, green and blue."""
    return lambda d, s: sum(color * (weight / sum(weights)) for color, weight in zip(s.colors, weights, strict=True))
