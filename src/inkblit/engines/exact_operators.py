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
        is_drawn = front.a != 0 if self.dst in ("all", "out") else True
        if back.premultiplied:
            # Alpha is worded like a colour, so that it can share its lanes.
            c, a = (stored(d, self._sum(back, front, part, _sum_to_one), ONE, False) for part in (_color, _alpha))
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

    def _factors(self, back: Layer, front: Layer) -> tuple[Ratio, Ratio]:
        return factor(self.src, back.alpha, ZERO, ONE), factor(self.dst, front.alpha, ZERO, ONE)

    def _sum(
        self, back: Layer, front: Layer, part: Callable[[Layer], Ratio], add: Callable[[Ratio, Ratio], Ratio]
    ) -> Ratio:
        of_src, of_dst = self._factors(back, front)
        return add(part(front) * of_src, part(back) * of_dst)

    def _alpha(self, back: Layer, front: Layer) -> Ratio:
        if {self.src, self.dst} == {"in", "out"}:
            return back.alpha if self.src == "in" else front.alpha
        return self._total(back, front, _alpha)

    def _total(self, back: Layer, front: Layer, part: Callable[[Layer], Ratio]) -> Ratio:
        total = self._sum(back, front, part, Ratio.__add__)
        if self.src == self.dst == "all":
            return minimum(total, ONE)
        return total if front.premultiplied and part is _color else total.within_unit()

    def _straight(self, d: Pixel, back: Layer, front: Layer) -> Int:
        """The colour, where alpha is not 0. An alpha that would only cancel is left out."""
        of_src, of_dst = self._factors(back, front)
        if same(of_src.top, 0):
            return d.c
        if same(of_dst.top, 0):
            return front.reweighted(False, d.max)
        if (self.src, self.dst) == ("in", "out"):
            back = back._replace(a=back.a_max)
        elif (self.src, self.dst) == ("out", "in") and not front.premultiplied:
            front = front._replace(a=front.a_max)
        return stored(d, self._total(back, front, _color), self._alpha(back, front), not front.premultiplied)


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
