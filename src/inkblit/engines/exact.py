"""The W3C compositing and blending formulas on real numbers, rounded once: the yardstick and the default.

A blend function takes the colours `d` and `s`, and the values `D` and `S` that stand for white on each
side: 1 for straight colour, and alpha for premultiplied. It returns `D * S * B(d / D, s / S)`, so that
no pixel is divided before the one rounding.
"""

from collections.abc import Callable
from typing import Any

from inkblit import ops
from inkblit.engines import ideals
from inkblit.engines.exact_doubles import Parts, non_separable, soft_light
from inkblit.engines.exact_layers import Layer, source, stored, union
from inkblit.engines.exact_operators import OPERATORS
from inkblit.engines.ratio import ONE, TWO, ZERO, Ratio, maximum, minimum, where
from inkblit.mode import Engine, Formula, Ideal
from inkblit.ops import Int
from inkblit.options import OPACITY, TINT
from inkblit.pixel import Float, Paint, Pixel, Real

ENGINE = Engine("exact", "Defined by the W3C formulas, and tested against rational arithmetic.")

Blend = Callable[[Ratio, Ratio, Ratio, Ratio], Ratio]


Step = Callable[[Layer, Layer], tuple[Ratio, Ratio]]
"""Gives `D * S * (B - d / D)` as a numerator and a denominator."""


def _add_formula(name: str, description: str, formula: Formula, real: Ideal, **traits: Any) -> None:
    """`real(d, s)` is the blend function on straight colours."""

    def ideal(d: Real, s: Real, opacity: int, tint: Real) -> Float:
        return ideals.source_over(real, d, ideals.tinted(s, tint), opacity)

    ENGINE.add(name, description, formula, OPACITY, TINT, depths=None, ideal=ideal, **traits)


def _add_mode(name: str, description: str, blend: Blend, real: ideals.Blend) -> None:
    def formula(d: Pixel, s: Pixel, opacity: Int, tint: Pixel) -> Paint:
        back, front = Layer.of(d), source(s, opacity, tint)
        blended = blend(back.color, front.color, back.white, front.white)
        mixed = front.color + back.weight * (blended - front.color * back.white)
        color = front.weight * mixed + back.color * (back.weight * (ONE - front.alpha))
        straight = not (back.premultiplied or front.premultiplied)
        c = stored(d, color, ONE if back.premultiplied else union(back, front), straight)
        a = union(back, front).nearest(d.a_max)
        if back.premultiplied and front.premultiplied:  # the same, worded like a colour so that it can share its lanes
            a = stored(d, front.alpha + back.alpha * (ONE - front.alpha), ONE, straight)
        # On an opaque pixel, straight alpha 0 gives the destination without being told to.
        return Paint(c, a, where=(straight and d.opaque) or front.a != 0)

    _add_formula(name, description, formula, ideals.plain(real))


def _add_quotient(name: str, description: str, step: Step, real: ideals.Blend) -> None:
    """As a step away from the destination, the one division is of smaller numbers."""

    def formula(d: Pixel, s: Pixel, opacity: Int, tint: Pixel) -> Paint:
        back, front = Layer.of(d).valid(), source(s, opacity, tint).valid()
        blended, divisor = step(back, front)
        unblended = front.color if back.premultiplied else front.color - back.color * front.white
        change = front.weight * ((ONE - back.alpha) * unblended * divisor + back.weight * blended)
        alpha = union(back, front)
        levels = change.within_unit(signed=True).nearest(d.max, divisor if back.premultiplied else divisor * alpha)
        return Paint(back.c + levels, alpha.nearest(d.a_max), where=front.a != 0)

    _add_formula(name, description, formula, ideals.plain(real))


def _dodge(back: Layer, front: Layer) -> tuple[Ratio, Ratio]:
    """`d / (1 - s) - d`, up to white. Under white, only black stays."""
    rest = front.full - front.c
    divisor, gain = Ratio(ops.maximum(rest, 1), front.max), Ratio(ops.where(rest == 0, 255, front.c), front.max)
    room = Ratio(ops.within(back.full - back.c, 0, back.max), back.max)
    return front.white * minimum(back.color * gain, room * divisor), divisor


def _burn(back: Layer, front: Layer) -> tuple[Ratio, Ratio]:
    """The dodge of the negatives."""
    step, divisor = _dodge(*(each._replace(c=ops.within(each.full - each.c, 0, each.max)) for each in (back, front)))
    return ZERO - step, divisor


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
_add_quotient("color_dodge", "Brighten: divide by the source's inverse.", _dodge, ideals.color_dodge)
_add_quotient("color_burn", "Darken: divide the inverse by the source.", _burn, ideals.color_burn)
_add_formula("soft_light", "Darken or lighten gently, by the source.", soft_light, ideals.plain(ideals.soft_light))


def _add_mix(name: str, taken: str, real: Ideal, parts: Parts) -> None:
    description = f"The source's {taken}, and the rest from the destination."
    _add_formula(name, description, non_separable(parts), real, mixes_colors=True)


_add_mix("hue", "hue", ideals.hue, lambda d, s: (s, d, d))
_add_mix("saturation", "saturation", ideals.saturation, lambda d, s: (d, s, d))
_add_mix("color", "hue and saturation", ideals.color, lambda d, s: (s, s, d))
_add_mix("luminosity", "luminosity", ideals.luminosity, lambda d, s: (d, d, s))


def _ideal_copy(d: Real, s: Real, tint: Real) -> Float:
    s = ideals.tinted(s, tint)
    if s.format.premultiplied == d.format.premultiplied:
        return s.c
    return ideals.straight(s) if s.format.premultiplied else s.c * s.a


@ENGINE.mode(TINT, depths=None, ideal=_ideal_copy)
def copy(d: Pixel, s: Pixel, tint: Pixel) -> Paint:
    """Replace the pixel with the nearest one that the format has."""
    return Layer.of(s).tinted(tint).copied_to(d)


for _name, _operator in OPERATORS.items():
    ENGINE.add(_name, _operator.description, _operator.formula, OPACITY, TINT, depths=None, ideal=_operator.ideal)
