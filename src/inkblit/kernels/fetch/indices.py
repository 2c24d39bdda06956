"""The stages that give indices for an indexed destination, in the place of those that give colours."""

from dataclasses import dataclass

from inkblit.formula.recipe import is_in_key
from inkblit.kernels.fetch.loading import Solid
from inkblit.kernels.fetch.stage import Point, Sample, Stage, Traits
from inkblit.lanes.expr import Int


@dataclass(frozen=True)
class Indices(Stage):
    """The low byte of the number that a `Palette` would look up. A keyed index is a hole."""

    indices: Stage

    @property
    def traits(self) -> Traits:
        return self.indices.traits._replace(size=1, holes=True, indexed=True, keyed=True)

    def sample(self, image: Int, point: Point) -> Sample:
        found, inputs = self.indices.sample(image, point), point.inputs
        keyed = is_in_key(found.word, inputs.key_low, inputs.key_high)
        entry = found.word + (point.bank + inputs.palette_offset)
        return found._replace(word=entry & 255, drawn=found.drawn & (keyed == 0))


@dataclass(frozen=True)
class SolidIndex(Solid):
    traits = Traits(1, flat=True)
