"""The two pixels as the `exact` modes see them: exact fractions, and the source after its tint and opacity."""

from typing import NamedTuple

from inkblit import ops
from inkblit.engines.ratio import ONE, Ratio
from inkblit.ops import Int
from inkblit.pixel import Paint, Pixel


class Layer(NamedTuple):
    """One colour and the alpha, each with the value that stands for 1."""

    c: Int
    max: int
    a: Int
    a_max: int
    premultiplied: bool

    @classmethod
    def of(cls, pixel: Pixel) -> "Layer":
        return cls(pixel.c, pixel.max, pixel.a, pixel.a_max, pixel.format.premultiplied)

    @property
    def color(self) -> Ratio:
        return Ratio(self.c, self.max)

    @property
    def alpha(self) -> Ratio:
        return Ratio(self.a, self.a_max)

    @property
    def white(self) -> Ratio:
        return self.alpha if self.premultiplied else ONE

    @property
    def weight(self) -> Ratio:
        """What the colour still has to be multiplied by."""
        return ONE if self.premultiplied else self.alpha

    @property
    def full(self) -> Int:
        """The value of `c` that is white."""
        return self.a if self.premultiplied else self.max

    def valid(self) -> "Layer":
        """With no colour beyond its alpha."""
        return self._replace(c=ops.minimum(self.c, self.a)) if self.premultiplied else self

    def tinted(self, tint: Pixel) -> "Layer":
        """White must change nothing, so alpha widens to a byte only where that is exact."""
        factor = Layer.of(tint)
        share = factor.color * factor.alpha if self.premultiplied else factor.color
        a_max = self.a_max if 255 % self.a_max else 255
        a = (self.alpha * factor.alpha).nearest(a_max)
        return self._replace(c=(self.color * share).nearest(self.max), a=a, a_max=a_max)

    def faded(self, opacity: Int) -> "Layer":
        share = Ratio(opacity, 255)
        c = (self.color * share).nearest(self.max) if self.premultiplied else self.c
        return self._replace(c=c, a=(self.alpha * share).nearest(255), a_max=255)

    def reweighted(self, premultiplied: bool, levels: int) -> Int:
        """The nearest of `levels` to the colour, premultiplied or straight as asked."""
        if self.premultiplied and not premultiplied:
            return ops.where(self.a == 0, 0, ops.minimum(self.color.nearest(levels, self.alpha), levels))
        return (self.color * self.weight if premultiplied else self.color).nearest(levels)

    def copied_to(self, d: Pixel) -> Paint:
        return Paint(self.reweighted(d.format.premultiplied, d.max), self.alpha.nearest(d.a_max))


def source(s: Pixel, opacity: Int, tint: Pixel) -> Layer:
    return Layer.of(s).tinted(tint).faded(opacity)


def union(back: Layer, front: Layer) -> Ratio:
    """The alpha of source-over."""
    return ONE - (ONE - front.alpha) * (ONE - back.alpha)


def stored(d: Pixel, color: Ratio, divisor: Ratio, valid: bool) -> Int:
    """Round to a field of `d`. What is not `valid` may leave 0..1, as a colour beyond its alpha does."""
    if valid:
        return ops.within(color.within_unit().nearest(d.max, divisor), 0, d.max)
    return ops.clamp(color.nearest(d.max, divisor), 0, d.max)
