"""How a position between pixels becomes a pixel."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from inkblit.formats import Format
from inkblit.kernels.fetch.edges import Edge, Neighbours, Position
from inkblit.kernels.fetch.stage import Point, Sample, Stage, Traits
from inkblit.lanes.expr import Int
from inkblit.ops import maximum, where, within
from inkblit.pixel import BLUE, GREEN, RED, Pixel


class Texels(NamedTuple):
    """What a filter reads: a stage, the address of its image, and the `Point` there for each `u, v`."""

    stage: Stage
    image: Int
    at: Callable[[Int, Int], Point]

    def read(self, u: Int, v: Int) -> Sample:
        return self.stage.sample(self.image, self.at(u, v))

    def read_two(self, columns: Neighbours, v: Int) -> tuple[Sample, Sample]:
        first, second = columns.places
        if columns.step is None:
            return self.read(first, v), self.read(second, v)
        return self.stage.pair(self.image, self.at(first, v), columns.step)


@dataclass(frozen=True)
class Nearest:
    def traits(self, inner: Stage) -> Traits:
        return inner.traits._replace(effort=inner.traits.effort + 3, columns=256, flat=False, in_tiles=False)

    def sample(self, texels: Texels, at: list[Position], edge: Edge, size: tuple[Int, Int]) -> Sample:
        (u, in_u), (v, in_v) = (edge.fold(position.whole, side) for position, side in zip(at, size, strict=True))
        found = texels.read(u, v).only_where(in_u & in_v)
        return Sample(found.word, found.drawn, found.inside, lift=found.lift)


@dataclass(frozen=True)
class Linear:
    """Mixes the four pixels of `format` from the position on, into `argb8888` or, if they are, `pargb8888`.

    Each weighs by its alpha as well as by its nearness, and a hole weighs nothing, so no hidden colour shows.
    """

    format: Format

    def traits(self, inner: Stage) -> Traits:
        return inner.traits._replace(
            size=4, effort=4 * inner.traits.effort + 12, columns=256, flat=False, in_tiles=False, lifts=False
        )

    def sample(self, texels: Texels, at: list[Position], edge: Edge, size: tuple[Int, Int]) -> Sample:
        alpha = present = inside = 0
        colors = [0, 0, 0]
        columns, rows = map(edge.neighbours, at, size)
        for v, share_y in zip(rows.places, rows.shares, strict=True):
            for found, share_x in zip(texels.read_two(columns, v), columns.shares, strict=True):
                pixel, share = Pixel(found.word, self.format, RED), where(found.drawn, share_x * share_y, 0)
                covered = (share * pixel.a + 128) >> 8
                weight = share if self.format.premultiplied else covered
                colors = [total + weight * channel.c for total, channel in zip(colors, pixel.channels, strict=True)]
                alpha, present, inside = alpha + covered, present | share, inside | found.inside
        alpha = within(alpha, 0, 255 * 256 + 2)
        whole = 1 << 16 if self.format.premultiplied else maximum(alpha, 1)
        word = (alpha + 128) >> 8 << 24
        for channel, shift in ((RED, 16), (GREEN, 8), (BLUE, 0)):
            total = within(colors[channel], 0, 255 << 16 if self.format.premultiplied else 255 * (255 * 256 + 2))
            word |= within((total + whole // 2) // whole, 0, 255) << shift
        if edge is Edge.CLEAR:
            inside &= (sum(columns.shares) != 0) & (sum(rows.shares) != 0)
        return Sample(word, present != 0, inside, zero_at_holes=True)


Filter = Nearest | Linear
