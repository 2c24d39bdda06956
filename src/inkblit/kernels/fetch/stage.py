"""What a stage takes and gives.

A stage is traced, as a formula is. It moves a `Point`, asks the stage inside it for the pixels there, and
changes them. So any stage can wrap any other, and each stack of them compiles to one loop.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

from inkblit.kernels.records import BLOCK, Inputs
from inkblit.lanes.expr import Int, variable
from inkblit.lanes.loads import times
from inkblit.ops import where

LANES = 8


class Point(NamedTuple):
    """Where a vector of pixels is wanted, and for which draw."""

    u: Int
    v: Int
    inputs: Inputs
    lanes: int = 1
    """Above 1, `u, v` is the first of that many pixels side by side. Otherwise each lane has its own."""
    mirrored: Int = 0
    """Whether those run leftwards."""
    row: Int = 0
    upwards: Int = 0
    """How many rows to go on from `v`, and which way. They stay within one `Sample.strip`."""
    bank: Int = 0
    """Colours to skip in the palette."""
    tile: Int = 0
    """Tiles to skip in a console's memory."""
    ahead: tuple[Int, Int] = (0, 0)
    """How far across and down a later row will read. No CPU foresees a path that slants across memory."""

    @property
    def lane(self) -> Int:
        return variable("lane", 0, self.lanes - 1) if self.lanes > 1 else 0

    @property
    def across(self) -> Int:
        """How far each lane is from `u`."""
        return where(self.mirrored, -self.lane, self.lane)

    @property
    def line(self) -> Int:
        return self.v + self.down(1)

    def down(self, pitch: Int) -> Int:
        """From `v` to its row, given the distance between rows."""
        return times(self.row, where(self.upwards, -pitch, pitch))

    def at(self, u: Int, v: Int) -> "Point":
        """A place for each lane."""
        return Point(u, v, self.inputs, bank=self.bank, tile=self.tile)


class Sample(NamedTuple):
    word: Int
    drawn: Int = 1
    """Where this is false there is a hole."""
    inside: Int = 1
    """A cheap test that is false only at holes. A vector that fails it everywhere is not read."""
    back: Int = 0
    """The pixels start this many before those asked for, to stay within a tile. The first asked for is there."""
    strip: tuple[Int, ...] = ()
    """Rows that agree on these are fetched together, and share all that does not depend on `Point.row`."""
    lift: Int = 0
    """What to add to the draw's priority."""
    usual: tuple[tuple[Int, int], ...] = ()
    """Truths about a whole strip, each with the value that it nearly always has. That case gets a loop of its own."""
    zero_at_holes: bool = False
    """Whether `word` is known to be 0 there."""

    def only_where(self, inside: Int) -> "Sample":
        return self._replace(drawn=self.drawn & inside, inside=self.inside & inside, zero_at_holes=False)


class Traits(NamedTuple):
    """What a stage gives, and what that costs."""

    size: int
    """Bytes in a word."""
    holes: bool = False
    indexed: bool = False
    """Whether its colours come from a palette, so that a key is an index."""
    keyed: bool = False
    """Whether it tests the draw's key itself, so that the kernel must not."""
    overruns: bool = False
    """Whether it may be asked for a last, whole vector that reaches past the image."""
    spanned: bool = False
    """Whether it is told the span of each row, outside which it has only holes."""
    in_tiles: bool = False
    """Whether it is read in strips of whole tiles, which cost little more than a copy."""
    decodes: bool = False
    """Whether it reads a console's memory."""
    lifts: bool = False
    """Whether its pixels have priorities of their own."""
    flat: bool = False
    """Whether all its rows are the same."""
    effort: int = 1
    """Roughly what a pixel costs, in blends."""
    columns: int = BLOCK
    """Wide blocks stream best, but a source that is read across its rows needs square ones to stay in cache."""


@dataclass(frozen=True)
class Stage(ABC):
    """Its fields select code. What may change from draw to draw is in the record that follows its `Image`."""

    @property
    @abstractmethod
    def traits(self) -> Traits: ...

    @abstractmethod
    def sample(self, image: Int, point: Point) -> Sample:
        """The pixels at `point`, in the `Image` at the address `image`."""

    def pair(self, image: Int, point: Point, step: Int) -> tuple[Sample, Sample]:
        """Those, and the ones `step` to their right, which is 0 or 1 and the same for every lane."""
        return self.sample(image, point), self.sample(image, point._replace(u=point.u + step))
