"""Along one axis, which of an image's pixels a position reads, also at and beyond its edges."""

import enum
from typing import NamedTuple

from inkblit.lanes.expr import Int
from inkblit.ops import clamp, maximum, minimum, where, within

MAX_REPEATED_SIDE = 1 << 26


class Position(NamedTuple):
    whole: Int
    fraction: Int
    """In 256ths, rounded down."""


class Neighbours(NamedTuple):
    """Two places that are safe to read."""

    places: tuple[Int, Int]
    shares: tuple[Int, Int]
    """In 256ths."""
    step: Int | None = None
    """From the first to the second, if that is the same for every lane."""


class Edge(enum.Enum):
    """What lies beyond an image."""

    CLEAR = enum.auto()
    REPEAT = enum.auto()
    REPEAT_BY_MASK = enum.auto()
    """For sides that are powers of two."""

    def fold(self, place: Int, side: Int) -> tuple[Int, Int]:
        """A place in the image that is safe to read, and whether its pixel shows."""
        if self is Edge.REPEAT_BY_MASK:
            return place & maximum(side - 1, 0), 1
        if self is Edge.REPEAT:
            side = within(side, 0, MAX_REPEATED_SIDE)
            for multiple in (8, 4, 2, 1):  # `transformed` leaves it at most a side on for each lane
                place = where(place >= multiple * side, place - multiple * side, place)
            return within(place, 0, MAX_REPEATED_SIDE), 1
        unsigned = place & 0xFFFFFFFF  # so that one comparison serves for both ends
        safe = minimum(unsigned, maximum(side - 1, 0))
        return safe, safe == unsigned

    def neighbours(self, position: Position, side: Int) -> Neighbours:
        place, near, far = position.whole, 256 - position.fraction, position.fraction
        if self is not Edge.CLEAR:
            return Neighbours((self.fold(place, side)[0], self.fold(place + 1, side)[0]), (near, far))
        # At an edge the pair moves inside as one, so that all lanes' second pixels are one step on.
        step = clamp(side - 1, 0, 1)
        first = maximum(minimum(place, side - 1 - step), 0)
        moved = first - place
        own = where(moved == 0, near, where(moved == 1, far, 0))
        other = where(moved == 0, far, where(moved == -1, near, 0)) & -step
        return Neighbours((first, first + step), (own, within(other, 0, 256)), step)
