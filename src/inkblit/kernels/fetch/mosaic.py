"""The stage that enlarges every so many pixels into a block."""

from dataclasses import dataclass
from typing import NamedTuple

from inkblit.kernels.fetch.stage import Point, Sample, Stage, Traits
from inkblit.kernels.records import IMAGE_BYTES, Image
from inkblit.lanes.expr import Int
from inkblit.lanes.loads import fields, load
from inkblit.lanes.records import Address
from inkblit.ops import clamp, within

MAX_BLOCK, MAX_MOSAIC_SIDE = 1 << 16, 1 << 16


class Blocks(NamedTuple):
    """Follows an `Image` whose `inner` is the source."""

    size: Address
    """A block's width and height, as uint32."""


@dataclass(frozen=True)
class Mosaic(Stage):
    inner: Stage

    @property
    def traits(self) -> Traits:
        return self.inner.traits._replace(
            overruns=True, in_tiles=False, effort=self.inner.traits.effort + 3, columns=256
        )

    def sample(self, image: Int, point: Point) -> Sample:
        view, size = fields(Image, image), fields(Blocks, image + IMAGE_BYTES).size

        def corner(place: Int, side: Int, block_at: Int) -> Int:
            place, block = within(clamp(place, 0, side - 1), 0, MAX_MOSAIC_SIDE), load(block_at, 4, (1, MAX_BLOCK))
            return within(place // block * block, 0, MAX_MOSAIC_SIDE)

        u, v = corner(point.u + point.across, view.width, size), corner(point.line, view.height, size + 4)
        return self.inner.sample(view.inner, point.at(u, v))._replace(strip=(), usual=())
