"""The stage that stretches a picture, by picking the nearest of its columns and rows."""

from dataclasses import dataclass
from typing import NamedTuple

from inkblit.kernels.fetch.stage import Point, Sample, Stage, Traits
from inkblit.kernels.records import IMAGE_BYTES, MAX_SIDE, Image, Side
from inkblit.lanes.expr import Int
from inkblit.lanes.loads import fields, load, load_run, permuted
from inkblit.lanes.records import Address
from inkblit.ops import minimum, within


class Picks(NamedTuple):
    """Follows an `Image` whose `inner` is the source."""

    columns: Address
    rows: Address
    """The source's column or row for each of the picture's, as uint32. They never decrease."""
    last_start: Side
    """The last column at which a vector fits in the source."""


@dataclass(frozen=True)
class Picked(Stage):
    inner: Stage
    close: bool
    """Whether the pixels of a vector always come from within one vector of the source."""

    @property
    def traits(self) -> Traits:
        return self.inner.traits._replace(columns=1024)

    def sample(self, image: Int, point: Point) -> Sample:
        source, picks = fields(Image, image).inner, fields(Picks, image + IMAGE_BYTES)
        v, first = (load(at, 4, (0, MAX_SIDE)) for at in (picks.rows + 4 * point.v, picks.columns + 4 * point.u))
        u = within(load_run(picks.columns + 4 * point.u, 4, 4), 0, MAX_SIDE) if point.lanes > 1 else first
        if not (self.close and point.lanes > 1):
            return self.inner.sample(source, point.at(u, v))._replace(strip=(v,))
        start = minimum(first, picks.last_start)
        near = self.inner.sample(source, point.at(start, v)._replace(lanes=point.lanes))
        return Sample(permuted(near.word, u - start), permuted(near.drawn, u - start), strip=(v,))
