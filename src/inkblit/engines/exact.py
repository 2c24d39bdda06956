"""The W3C compositing and blending formulas on real numbers, rounded once: the yardstick and the default.

A blend function takes the colours `d` and `s`, and the values `D` and `S` that stand for white on each
side: 1 for straight colour, and alpha for premultiplied. It returns `D * S * B(d / D, s / S)`, so that
no pixel is divided before the one rounding.
"""

from collections.abc import Callable

from inkblit import ops
from inkblit.engines import ideals
from inkblit.engines.exact_layers import Layer, source
from inkblit.engines.ratio import ONE, TWO, ZERO, Ratio, maximum, minimum, where
from inkblit.mode import Engine
from inkblit.ops import Int
from inkblit.options import OPACITY, TINT
from inkblit.pixel import Float, Paint, Pixel, Real

ENGINE = Engine("exact", "Defined by the W3C formulas, and tested against rational arithmetic.")

Blend = Callable[[Ratio, Ratio, Ratio, Ratio], Ratio]


def _store(d: Pixel, color: Ratio, divisor: Ratio, valid: bool) -> Int:
    """Round to a field of `d`. Only premultiplied input whose colour exceeds its alpha can leave 0..1."""
    if valid:
        return ops.within(color.within_unit().nearest(d.max, divisor), 0, d.max)
    return ops.clamp(color.nearest(d.max, divisor), 0, d.max)


def _add_mode(name: str, description: str, blend: Blend, real: ideals.Blend) -> None:
    def formula(d: Pixel, s: Pixel, opacity: Int, tint: Pixel) -> Paint:
        back, front = Layer.of(d), source(s, opacity, tint)
        blended = blend(back.color, front.color, back.white, front.white)
        mixed = front.color + back.weight * (blended - front.color * back.white)
        color = front.weight * mixed + back.color * (back.weight * (ONE - front.alpha))
        alpha = ONE - (ONE - front.alpha) * (ONE - back.alpha)
        straight = not (back.premultiplied or front.premultiplied)
        c = _store(d, color, ONE if back.premultiplied else alpha, straight)
        a = alpha.nearest(d.a_max)
        if back.premultiplied and front.premultiplied:  # the same, worded like a colour so that it can share its lanes
            a = _store(d, front.alpha + back.alpha * (ONE - front.alpha), ONE, straight)
        # On an opaque pixel, straight alpha 0 gives the destination without being told to.
        return Paint(c, a, where=(straight and d.opaque) or front.alpha.top != 0)

    def ideal(d: Real, s: Real, opacity: int, tint: Real) -> Float:
        composite = ideals.premultiplied if s.format.premultiplied else ideals.by_alpha
        return composite(real)(d, ideals.tinted(s, tint), opacity)

    ENGINE.add(name, description, formula, OPACITY, TINT, depths=None, ideal=ideal)


def _overlay(d: Ratio, s: Ratio, D: Ratio, S: Ratio) -> Ratio:
    """Multiply where `d` is dark and screen where it is light. As a step away from `d`, both are one product."""
    return d * S + minimum(d, D - d) * (TWO * s - S)


def _hard_light(d: Ratio, s: Ratio, D: Ratio, S: Ratio) -> Ratio:
    """The same, by whether `s` is dark."""
    return d * S + where(s <= S - s, d, D - d) * (TWO * s - S)


_add_mode("over", "Source over destination.", lambda d, s, D, S: s * D, ideals.normal)
_add_mode("add", "Add, up to white.", lambda d, s, D, S: minimum(d * S + s * D, D * S), ideals.add)
_add_mode(
    "subtract", "Subtract the source, down to black.", lambda d, s, D, S: maximum(d * S - s * D, ZERO), ideals.subtract
)
_add_mode("multiply", "Multiply.", lambda d, s, D, S: d * s, ideals.multiply)
_add_mode("screen", "Multiply the inverses.", lambda d, s, D, S: d * S + s * D - d * s, ideals.screen)
_add_mode("overlay", "Multiply or screen, by the destination.", _overlay, ideals.overlay)
_add_mode("hard_light", "Multiply or screen, by the source.", _hard_light, ideals.hard_light)
_add_mode("darken", "The darker of each channel.", lambda d, s, D, S: minimum(d * S, s * D), ideals.darken)
_add_mode("lighten", "The lighter of each channel.", lambda d, s, D, S: maximum(d * S, s * D), ideals.lighten)
_add_mode("difference", "The distance between the two.", lambda d, s, D, S: abs(d * S - s * D), ideals.difference)
_add_mode("exclusion", "A softer difference.", lambda d, s, D, S: d * S + s * D - TWO * (d * s), ideals.exclusion)


def _ideal_copy(d: Real, s: Real, tint: Real) -> Float:
    s = ideals.tinted(s, tint)
    if s.format.premultiplied == d.format.premultiplied:
        return s.c
    return ideals.straight(s) if s.format.premultiplied else s.c * s.a


@ENGINE.mode(TINT, depths=None, ideal=_ideal_copy)
def copy(d: Pixel, s: Pixel, tint: Pixel) -> Paint:
    """Replace the pixel with the nearest one that the format has."""
    return Layer.of(s).tinted(tint).copied_to(d)
