"""The ideal result on a translucent destination, and the ideal alpha.

A mode's ideal is a colour on an opaque destination. A `Rule` extends it: the one that an operator is named for,
or else the usual one that is nearest to what the mode does with alpha.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from inkblit.accuracy.layers import Layer, Slab, solid
from inkblit.accuracy.samples import alpha_pairs
from inkblit.accuracy.words import value
from inkblit.accuracy.yardstick import Yardstick
from inkblit.custom.channels import ChannelMode
from inkblit.drawing.buffers import Pixels
from inkblit.engines import ideals, real_options
from inkblit.engines.exact_operators import OPERATORS, Operator, factor
from inkblit.engines.premultiplied import expects_premultiplied
from inkblit.formats import Field
from inkblit.pixel import GREEN, Float, Real

_PROBES = 1024
_FOLLOWS = 4 / 255
"""A mode follows a rule if its alpha is this near on average, or within a step."""


@dataclass(frozen=True)
class Inputs:
    """One colour of a slab, as a yardstick's mode understands it."""

    stick: Yardstick
    d: Real
    s: Real

    @property
    def front(self) -> tuple[Float, Float]:
        """The source's premultiplied colour and its alpha, after `tint` and `opacity`."""
        options = real_options(self.stick.options, self.s.channel)
        s = ideals.tinted(self.s, options["tint"]) if options.get("tint") else self.s
        share = options.get("opacity", 255) / 255
        return s.c * share * (1 if _source_is_premultiplied(self.stick) else s.a), s.a * share

    @property
    def back(self) -> Float:
        """The destination's premultiplied colour."""
        return self.d.c if _dst_is_premultiplied(self.stick) else self.d.c * self.d.a

    def on_opaque(self, colors: tuple[Float, ...]) -> Float:
        return self.stick.at(self.d._replace(colors=colors, a=1.0), self.s)

    def stored(self, color: Float, alpha: Float) -> tuple[Float, Float]:
        """A premultiplied result, as the destination holds it."""
        return color if _dst_is_premultiplied(self.stick) else color / alpha, alpha

    def over(self, color: Float, alpha: Float) -> tuple[Float, Float]:
        """The W3C's general formula: the ideal where there is a destination, and the source where there is none."""
        d = self.d
        straight = tuple(c / np.maximum(d.a, 1e-9) for c in d.colors) if _dst_is_premultiplied(self.stick) else d.colors
        return self.stored(ideals.mix(color, self.on_opaque(straight), d.a), ideals.mix(alpha, 1, d.a))


class Rule(NamedTuple):
    name: str
    result: Callable[[Inputs], tuple[Float, Float]]
    """The colour and the alpha."""

    def ideals(self, stick: Yardstick, slab: Slab, channel: int) -> tuple[Float, Float]:
        """Colour is undefined where alpha is 0."""
        with np.errstate(divide="ignore", invalid="ignore"):
            color, alpha = self.result(Inputs(stick, slab.dst.real(channel), slab.src.real(channel)))
        return np.where(alpha > 1e-12, color, np.nan), alpha


def _painted_over(x: Inputs) -> tuple[Float, Float]:
    """For a plain blend that takes its colour or its coverage from elsewhere, as a fill does."""
    on_black, on_white = (x.on_opaque((np.float64(level),) * 3) for level in (0, 1))
    return x.over(on_black, 1 - on_white + on_black)


def _like_a_color(x: Inputs) -> Float:
    return x.stick.at(x.d._replace(colors=(x.d.a,) * 3), x.s._replace(colors=(x.s.a,) * 3))


def _apart(name: str, alpha: Callable[[Inputs], Float]) -> Rule:
    """A rule in which the destination's alpha has no say in the colour."""
    return Rule(name, lambda x: (x.stick.at(x.d, x.s), alpha(x)))


def _operator(name: str, operator: Operator) -> Rule:
    def result(x: Inputs) -> tuple[Float, Float]:
        color, alpha = x.front
        of_src, of_dst = factor(operator.src, x.d.a, 0, 1), factor(operator.dst, alpha, 0, 1)
        return x.stored(ideals.add(color * of_src, x.back * of_dst), ideals.add(alpha * of_src, x.d.a * of_dst))

    return Rule(f"that of {name}", result)


_KEPT = _apart("the destination's", lambda x: x.d.a)
_USUAL = (
    Rule("source-over's", lambda x: x.over(*x.front)),
    _KEPT,
    _apart("the source's", lambda x: x.s.a),
    _apart("opaque", lambda x: np.ones_like(x.d.a)),
    _apart("blended like a colour", _like_a_color),
    Rule("source-over's", _painted_over),
)


def rule_for(stick: Yardstick) -> Rule | None:
    """`None` if the destination has no alpha, or if the mode's alpha is a by-product that follows no rule."""
    if not stick.of.format.alpha:
        return None
    if isinstance(stick.of.blend, ChannelMode):
        return _KEPT  # it cannot write alpha, whatever its ideal does
    engine, _, name = str(stick.owner).partition(".")
    if engine in ("exact", "pixman") and name in OPERATORS:
        return _operator(name, OPERATORS[name])
    one = stick.settings[len(stick.settings) // 2]
    slab, top = translucent(one, _PROBES, seed=0), solid(one.of.format)
    model = replace(one.of, blend=stick.owner or one.of.blend)
    results, format = model.reference(*slab.words), one.of.format

    def distances(rule: Rule) -> tuple[float, float]:
        """Of alpha, and then of colour, which decides between rules with one alpha."""
        color, alpha = rule.ideals(one, slab, GREEN)
        return _distance(results, Field.of(format.alpha), alpha), _distance(results, format.colors[GREEN], color)

    nearest = min(_USUAL, key=distances)
    return nearest if distances(nearest)[0] <= max(_FOLLOWS, 0.5 / top) or not stick.owner else None


def _distance(results: Pixels, field: Field, ideal: Float) -> float:
    """The mean, from 0 to 1. Where the ideal is undefined, it is as far as can be."""
    return round(float(np.fmin(abs(value(results, field) / ((1 << field.bits) - 1) - ideal), 1).mean()), 9)


def translucent(stick: Yardstick, count: int, seed: int) -> Slab:
    """Pairs of alphas, with colours that are valid for the mode."""
    slab = alpha_pairs(stick.of, count, seed)
    dst = _premultiplied(slab.dst) if _dst_is_premultiplied(stick) else slab.dst
    return Slab(dst, _premultiplied(slab.src) if _source_is_premultiplied(stick) else slab.src)


def _premultiplied(layer: Layer) -> Layer:
    return replace(layer, colors=tuple(color * layer.alpha // solid(layer.format) for color in layer.colors))


def _source_is_premultiplied(stick: Yardstick) -> bool:
    return stick.of.src_format.premultiplied or bool(stick.owner and expects_premultiplied(stick.owner))


def _dst_is_premultiplied(stick: Yardstick) -> bool:
    if stated := stick.options.get("dst_alpha"):
        return bool(stated == "premultiplied")
    return stick.of.format.premultiplied or bool(stick.owner and expects_premultiplied(stick.owner))
