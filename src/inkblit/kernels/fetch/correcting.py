"""The stage that looks packed pixels up in a table of colours."""

from dataclasses import dataclass

from inkblit.kernels.fetch.loading import Colors
from inkblit.kernels.fetch.stage import Point, Sample, Stage, Traits
from inkblit.kernels.records import IMAGE_BYTES, Image
from inkblit.lanes.expr import Int
from inkblit.lanes.loads import fields, load


@dataclass(frozen=True)
class Corrected(Stage):
    """`Colors` follow its `Image`. Their number is a power of two, and a pixel's higher bits are ignored."""

    inner: Stage

    @property
    def traits(self) -> Traits:
        return self.inner.traits._replace(size=4, effort=self.inner.traits.effort + 2)

    def sample(self, image: Int, point: Point) -> Sample:
        colors, found = fields(Colors, image + IMAGE_BYTES), self.inner.sample(fields(Image, image).inner, point)
        return found._replace(word=load(colors.address + 4 * (found.word & colors.last), 4))
