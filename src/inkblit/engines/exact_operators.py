"""The Porter-Duff operators, which keep a share of each pixel and blend nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeVar

import numpy as np

from inkblit import ops
from inkblit.engines import ideals
from inkblit.engines.exact_layers import Layer, source, stored
from inkblit.engines.ratio import ONE, ZERO, Ratio, minimum
from inkblit.lanes.expr import same
from inkblit.ops import Int
from inkblit.pixel import Float, Paint, Pixel, Real

N = TypeVar("N", Ratio, int, Float)

Share = Literal["none", "all", "in", "out"]
"""Of one pixel: nothing, everything, what the other covers, or what the other leaves."""


def factor(share: Share, other_alpha: N, zero: N, one: N) -> N:
    return {"none": zero, "all": one, "in": other_alpha, "out": one - other_alpha}[share]


def _sum_to_one(x: Ratio, y: Ratio) -> Ratio:
    """For two products of bytes, without a 17th bit."""
    return (x + minimum(y, ONE - x)).within_unit() if x.bottom == y.bottom == 255 * 255 else x + y


@dataclass(frozen=True)
class Operator:
    src: Share
    dst: Share
    description: str

    def formula(self, d: Pixel, s: Pixel, opacity: Int, tint: Pixel) -> Paint:
        back, front = Layer.of(d), source(s, opacity, tint)
        is_drawn = front.a != 0 if self._must_skip_clear(d, front) else True
        if back.premultiplied:
            # Alpha is worded like a colour, so that it can share its lanes.
            sums = (_sum_to_one(*self._terms(back, front, part)) for part in (_color, _alpha))
            c, a = (stored(d, total, ONE, valid=False) for total in sums)
            return Paint(c, a, where=is_drawn)
        alpha = self._alpha(back, front)
        c = ops.where(alpha.top == 0, 0, self._straight(d, back, front))
        return Paint(c, alpha.nearest(d.a_max), where=is_drawn)

    def ideal(self, d: Real, s: Real, opacity: int, tint: Real) -> Float:
        s = ideals.faded(ideals.tinted(s, tint), opacity)
        of_src, of_dst = factor(self.src, d.a, 0, 1), factor(self.dst, s.a, 0, 1)
        color = ideals.add(ideals.weighted(s) * of_src, ideals.weighted(d) * of_dst)
        alpha = ideals.add(s.a * of_src, d.a * of_dst)
        return color if d.format.premultiplied else color / np.where(alpha == 0, 1, alpha)

    def _must_skip_clear(self, d: Pixel, front: Layer) -> bool:
        """Whether a clear source should leave the destination alone, and the arithmetic might not."""
        reads_premultiplied = front.premultiplied and self.src != "none"
        may_blacken = not (d.opaque or d.format.premultiplied)
        return self.dst in ("all", "out") and (reads_premultiplied or may_blacken)

    def _terms(self, back: Layer, front: Layer, part: Callable[[Layer], Ratio]) -> tuple[Ratio, Ratio]:
        """What the source and the destination add to that part of the result."""
        of_src, of_dst = factor(self.src, back.alpha, ZERO, ONE), factor(self.dst, front.alpha, ZERO, ONE)
        return part(front) * of_src, part(back) * of_dst

    def _alpha(self, back: Layer, front: Layer) -> Ratio:
        if {self.src, self.dst} == {"in", "out"}:
            return back.alpha if self.src == "in" else front.alpha
        of_src, of_dst = self._terms(back, front, _alpha)
        return minimum(of_src + of_dst, ONE) if self._overflows else (of_src + of_dst).within_unit()

    @property
    def _overflows(self) -> bool:
        return self.src == self.dst == "all"

    def _straight(self, d: Pixel, back: Layer, front: Layer) -> Int:
        """The colour, where alpha is not 0. An alpha that would only cancel is left out."""
        of_src, of_dst = self._terms(back, front, lambda layer: ONE)
        if same(of_src.top, 0):
            return d.c
        if same(of_dst.top, 0):
            return front.reweighted(False, d.max)
        if (self.src, self.dst) == ("in", "out"):
            back = back._replace(a=back.a_max)
        elif (self.src, self.dst) == ("out", "in") and not front.premultiplied:
            front = front._replace(a=front.a_max)
        of_src, of_dst = self._terms(back, front, _color)
        return stored(d, of_src + of_dst, self._alpha(back, front), valid=not (front.premultiplied or self._overflows))


def _color(layer: Layer) -> Ratio:
    return layer.color * layer.weight


def _alpha(layer: Layer) -> Ratio:
    return layer.alpha


OPERATORS = {
    "clear": Operator("none", "none", "Erase the destination."),
    "dst_over": Operator("out", "all", "Destination over source."),
    "src_in": Operator("in", "none", "The source, where the destination is."),
    "dst_in": Operator("none", "in", "The destination, where the source is."),
    "src_out": Operator("out", "none", "The source, where the destination is not."),
    "dst_out": Operator("none", "out", "The destination, where the source is not."),
    "src_atop": Operator("in", "out", "Source over destination, with the destination's alpha."),
    "dst_atop": Operator("out", "in", "Destination over source, with the source's alpha."),
    "xor": Operator("out", "out", "Each, where the other is not."),
    "plus": Operator("all", "all", "Add the premultiplied colours and the alphas, up to 1."),
}
