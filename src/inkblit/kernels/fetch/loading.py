"""The stages that read pixels, and that turn them into colours or holes."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from inkblit.formula.recipe import is_in_key
from inkblit.kernels.fetch.stage import Point, Sample, Stage, Traits
from inkblit.kernels.records import IMAGE_BYTES, MAX_COLORS, Image
from inkblit.lanes.expr import Int, bounds
from inkblit.lanes.loads import (
    SMALL_TABLE,
    either,
    fields,
    is_uniform,
    load,
    load_pair,
    load_run,
    look_up,
    strided,
    times,
)
from inkblit.lanes.records import Address
from inkblit.ops import minimum, where, within


@dataclass(frozen=True)
class Words(Stage):
    """Pixels of `size` bytes, `step` bytes apart along a row. Without a `step`, the image says."""

    size: int
    step: int | None

    @property
    def traits(self) -> Traits:
        traits = Traits(4 if self.size == 3 else self.size)
        return traits._replace(effort=4, columns=64) if self.step is None else traits

    def sample(self, image: Int, point: Point) -> Sample:
        if self.step and point.lanes > 1:
            lowest = point.u - where(point.mirrored, point.lanes - 1, 0)
            return Sample(load_run(self._row(image, point) + lowest * self.step, self.size, self.step, point.mirrored))
        address, ahead = self._places(image, point)
        return Sample(load(address, self.size, ahead=ahead))

    def pair(self, image: Int, point: Point, step: Int) -> tuple[Sample, Sample]:
        if not self.size == self.step == 4:
            return super().pair(image, point, step)
        left, right = load_pair(*self._places(image, point), 4 * step)
        return Sample(left), Sample(right)

    def _row(self, image: Int, point: Point) -> Int:
        memory = fields(Image, image)
        return memory.address + strided(point.v, memory.pitch) + point.down(memory.pitch)

    def _places(self, image: Int, point: Point) -> tuple[Int, Int]:
        """Each lane's address, and how far on from it a later row will read."""
        memory = fields(Image, image)
        step = memory.step if self.step is None else self.step
        ahead = times(point.ahead[0], step) + times(point.ahead[1], memory.pitch)
        return self._row(image, point) + strided(point.u, step) + times(point.across, step), ahead


@dataclass(frozen=True)
class Solid(Stage):
    """The draw's own colour, everywhere."""

    traits = Traits(4, flat=True)

    def sample(self, image: Int, point: Point) -> Sample:
        return Sample(point.inputs.fill_color)


class Colors(NamedTuple):
    address: Address
    last: Annotated[int, 0, MAX_COLORS - 1]


@dataclass(frozen=True)
class Palette(Stage):
    """Indices as colours of `size` bytes. A keyed index is a hole, and so is one past the palette."""

    indices: Stage
    size: int = 4
    swapped: bool = False
    """Whether a colour's bytes are in the opposite order."""

    @property
    def traits(self) -> Traits:
        return self.indices.traits._replace(size=self.size, holes=True, indexed=True, keyed=True, effort=4)

    def sample(self, image: Int, point: Point) -> Sample:
        colors, inputs = fields(Colors, image + IMAGE_BYTES), point.inputs
        found, bank = self.indices.sample(image, point), point.bank + inputs.palette_offset
        index, usual = found.word, found.usual
        first = minimum(bank, colors.last)
        nearest = minimum(index, within(minimum(colors.last - first, bounds(index)[1]), 0, MAX_COLORS))
        color = load(colors.address + first * self.size + nearest * self.size, self.size)
        listed, count = index <= colors.last - bank, 1 << bounds(index)[1].bit_length()
        if count <= SMALL_TABLE and is_uniform(bank) and not is_uniform(index):
            whole = bank + count - 1 <= colors.last
            color = either(whole, look_up(colors.address + bank * self.size, self.size, count, index), color)
            listed, usual = whole | listed, (*usual, (whole, 1))
        if self.swapped:
            color = sum((color >> 8 * i & 255) << 8 * (self.size - 1 - i) for i in range(self.size))
        drawn = listed & (is_in_key(index, inputs.key_low, inputs.key_high) == 0)
        return found._replace(word=color, drawn=found.drawn & drawn, usual=usual)


@dataclass(frozen=True)
class Keyed(Stage):
    """Makes holes of keyed colours, for a filter. Other draws leave the key to their kernel."""

    inner: Stage
    color_mask: int

    @property
    def traits(self) -> Traits:
        return self.inner.traits._replace(holes=True, keyed=True)

    def sample(self, image: Int, point: Point) -> Sample:
        return self._with_holes(self.inner.sample(image, point), point)

    def pair(self, image: Int, point: Point, step: Int) -> tuple[Sample, Sample]:
        left, right = self.inner.pair(image, point, step)
        return self._with_holes(left, point), self._with_holes(right, point)

    def _with_holes(self, found: Sample, point: Point) -> Sample:
        keyed = is_in_key(found.word & self.color_mask, point.inputs.key_low, point.inputs.key_high)
        return found._replace(drawn=found.drawn & (keyed == 0), zero_at_holes=False)
