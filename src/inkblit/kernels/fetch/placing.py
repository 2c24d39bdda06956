"""The outermost stages, which go from the destination's pixels to a sprite's source. Their `image` is the `Sprite`."""

from dataclasses import dataclass

from inkblit.kernels.fetch.affine import transformed
from inkblit.kernels.fetch.edges import Edge
from inkblit.kernels.fetch.filters import Filter, Texels
from inkblit.kernels.fetch.stage import Point, Sample, Stage, Traits
from inkblit.kernels.records import AREA_BYTES, MAX_SIDE, Area, Matrix, Sprite
from inkblit.lanes.expr import Int
from inkblit.lanes.loads import fields
from inkblit.ops import within


@dataclass(frozen=True)
class Placed(Stage):
    """Moved by whole pixels, and perhaps flipped."""

    inner: Stage
    mirrors: bool = True
    """Whether it may be flipped from left to right."""

    @property
    def traits(self) -> Traits:
        return self.inner.traits

    def sample(self, image: Int, point: Point) -> Sample:
        sprite = fields(Sprite, image)
        du, mirrored = (sprite.du, sprite.du < 0) if self.mirrors else (1, 0)
        u, v = (within(x, 0, MAX_SIDE) for x in (sprite.u + du * point.u, sprite.v + sprite.dv * point.v))
        moved = point._replace(u=u, v=v, mirrored=mirrored, upwards=sprite.dv < 0)
        return self.inner.sample(sprite.source, moved)


@dataclass(frozen=True)
class Turned(Stage):
    """Turned and scaled. Nothing outside the sprite's area is read."""

    inner: Stage
    filter: Filter

    @property
    def traits(self) -> Traits:
        return self.filter.traits(self.inner)._replace(holes=True, overruns=True, spanned=True)

    def sample(self, image: Int, point: Point) -> Sample:
        sprite = fields(Sprite, image)
        area, matrix = fields(Area, sprite.turn), fields(Matrix, sprite.turn + AREA_BYTES)
        texels = Texels(self.inner, sprite.source, lambda u, v: point.at(area.u + u, area.v + v))
        from_corner = point._replace(u=point.u - sprite.left, v=point.v - sprite.top)
        found = self.filter.sample(texels, transformed(matrix, from_corner), Edge.CLEAR, (area.width, area.height))
        return found._replace(inside=1)  # few vectors of a span are outside
