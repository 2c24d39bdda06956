"""The real-number blends that the engines' ideals share. Values run from 0 to 1, in NumPy arrays.

NaN stands for "undefined", as in 0 / 0, and such an input is left out of a measurement.
"""

import functools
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


def color_dodge(d: Float, s: Float) -> Float:
    """The W3C settles 0 / 0 in favour of the destination."""
    return np.where(d == 0, 0, dodge(d, s))


def color_burn(d: Float, s: Float) -> Float:
    return np.where(d == 1, 1, burn(d, s))


def soft_light(d: Float, s: Float) -> Float:
    lighter = np.where(d <= 0.25, ((16 * d - 12) * d + 4) * d, np.sqrt(d))
    return d + (2 * s - 1) * np.where(s <= 0.5, d * (1 - d), lighter - d)


def difference(d: Float, s: Float) -> Float:
    return abs(d - s)


def exclusion(d: Float, s: Float) -> Float:
    return d + s - 2 * d * s


darken: Blend = np.minimum
lighten: Blend = np.maximum


def _luma(x: Real) -> Float:
    red, green, blue = x.colors
    return 0.3 * red + 0.59 * green + 0.11 * blue


def _ends(x: Real) -> tuple[Float, Float]:
    return functools.reduce(np.minimum, x.colors), functools.reduce(np.maximum, x.colors)


def _recolored(hue: Real, saturation: Real, luminosity: Real) -> Float:
    """The W3C's `SetLum(SetSat(hue, Sat(saturation)), Lum(luminosity))`, for one colour."""
    (least, most), (low, high), level = _ends(hue), _ends(saturation), _luma(luminosity)
    is_grey = most == least
    span = np.where(is_grey, 1, most - least)
    middle = np.where(is_grey, 0.5, (_luma(hue) - least) / span)
    spread = np.minimum(high - low, np.minimum(level / middle, (1 - level) / (1 - middle)))
    return level + np.where(is_grey, 0, (hue.c - least) / span - middle) * spread


def hue(d: Real, s: Real) -> Float:
    return _recolored(s, d, d)


def saturation(d: Real, s: Real) -> Float:
    return _recolored(d, s, d)


def color(d: Real, s: Real) -> Float:
    return _recolored(s, s, d)


def luminosity(d: Real, s: Real) -> Float:
    return _recolored(d, d, s)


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


def weighted(x: Real) -> Float:
    """The colour, premultiplied."""
    return x.c if x.format.premultiplied else x.c * x.a


def faded(s: Real, opacity: int) -> Real:
    share = opacity / 255
    return s._replace(colors=tuple(c * share for c in s.colors) if s.format.premultiplied else s.colors, a=s.a * share)


def _unweighted(s: Real) -> Real:
    """A premultiplied pixel with straight colours. Colour beyond its alpha is undefined."""
    return s._replace(colors=tuple(np.where(c > s.a, np.nan, c / np.where(s.a == 0, 1, s.a)) for c in s.colors))


def source_over(blend: Ideal, d: Real, s: Real, opacity: int) -> Float:
    """`by_alpha`, for a source that may be premultiplied and a `blend` that may read every colour."""
    return mix(d.c, blend(d, _unweighted(s) if s.format.premultiplied else s), s.a * (opacity / 255))


def premultiplied(blend: Blend) -> Ideal:
    """`by_alpha` for a premultiplied source."""
    return lambda d, s, opacity=255: by_alpha(blend)(d, _unweighted(s), opacity)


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
