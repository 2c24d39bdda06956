"""The stage that looks at another through a matrix for each line."""

from dataclasses import dataclass

from inkblit.kernels.fetch.edges import MAX_REPEATED_SIDE, Edge, Position
from inkblit.kernels.fetch.filters import Filter, Texels
from inkblit.kernels.fetch.stage import Point, Sample, Stage, Traits
from inkblit.kernels.records import FAR, FRACTION_BITS, Image, Matrix
from inkblit.lanes.expr import Int
from inkblit.lanes.loads import fields, modulo, ramp, times
from inkblit.ops import clamp, where, within

_ROWS_AHEAD = 8


def transformed(m: Matrix, point: Point, edge: Edge = Edge.CLEAR, size: tuple[Int, Int] = (0, 0)) -> list[Position]:
    """Where the matrix takes `point`."""
    positions = []
    for per_x, per_y, origin, side in ((m.ux, m.uy, m.u, size[0]), (m.vx, m.vy, m.v, size[1])):
        first = origin + times(point.u, per_x) + times(point.line, per_y)
        step = where(point.mirrored, -per_x, per_x) if point.lanes > 1 else 0
        if edge is Edge.REPEAT:
            first, step = (modulo(part, within(side, 1, MAX_REPEATED_SIDE) << FRACTION_BITS) for part in (first, step))
        if edge is Edge.CLEAR:
            first = clamp(first, -FAR << FRACTION_BITS, FAR << FRACTION_BITS)
        whole, fraction = ramp(first, step, FRACTION_BITS, point.lane)
        positions.append(Position(whole, fraction >> FRACTION_BITS - 8))
    return positions


@dataclass(frozen=True)
class Affine(Stage):
    """Its image's rows are the matrices."""

    inner: Stage
    edge: Edge
    filter: Filter

    @property
    def traits(self) -> Traits:
        traits, clear = self.filter.traits(self.inner), self.edge is Edge.CLEAR
        return traits._replace(holes=traits.holes or clear, overruns=clear)

    def sample(self, image: Int, point: Point) -> Sample:
        view = fields(Image, image)
        source, matrix = (
            fields(Image, view.inner),
            fields(Matrix, view.address + times(point.line, view.pitch)),
        )

        ahead = (matrix.uy * _ROWS_AHEAD >> FRACTION_BITS, matrix.vy * _ROWS_AHEAD >> FRACTION_BITS)
        ahead = ahead if point.lanes > 1 else (0, 0)
        texels = Texels(self.inner, view.inner, lambda u, v: point.at(u, v)._replace(ahead=ahead))
        size = source.width, source.height
        return self.filter.sample(texels, transformed(matrix, point, self.edge, size), self.edge, size)
