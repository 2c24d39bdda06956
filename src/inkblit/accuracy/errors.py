"""The errors of one field, summed over many slabs."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from inkblit.accuracy.layers import Slab
from inkblit.accuracy.subject import Subject
from inkblit.accuracy.tally import HALF, tally
from inkblit.accuracy.words import named_fields, value
from inkblit.drawing.buffers import Pixels
from inkblit.formats import Field
from inkblit.pixel import Float


class Worst(NamedTuple):
    """An input with the largest error. Each value is in its own field's range."""

    channel: str
    dst: int
    src: int | None
    alpha: int | None
    result: int
    ideal: float
    dst_pixel: int
    src_pixel: int
    dst_alpha: int | None
    """`None` on an opaque destination."""
    options: dict[str, int]
    """The values of the options that were swept."""

    def __str__(self) -> str:
        inputs = {"d": self.dst, "s": self.src}
        if self.channel != "alpha":
            inputs |= {"a": self.alpha, "dst alpha": self.dst_alpha}
        listed = ", ".join(f"{name}={x}" for name, x in (inputs | self.options).items() if x is not None)
        return f"{self.channel} {listed} gives {self.result} for {self.ideal:.3f}"


@dataclass
class Errors:
    """`total` and `largest` are in levels."""

    name: str
    field: Field
    inputs: int = 0
    wrong: int = 0
    total: float = 0.0
    largest: float = -1.0
    max_steps: int = 0
    worst: Callable[[], Worst] | None = None
    """Finding it takes a second pass, so that waits until it is asked for."""

    def add(self, of: Subject, slab: Slab, results: Pixels, ideals: Float) -> None:
        sums, levels = tally(results, ideals, self.field), 255 / ((1 << self.field.bits) - 1)
        if sums.inputs and sums.largest * levels > self.largest:
            self.largest, self.worst = sums.largest * levels, lambda: self._worst(of, slab, results, ideals)
            if math.isinf(self.largest):
                raise ValueError(f"the ideal must be finite, or NaN if undefined: {self.worst()}")
        self.inputs += sums.inputs
        self.wrong += sums.wrong
        self.total += sums.total * levels
        self.max_steps = max(self.max_steps, math.ceil(sums.largest - HALF))

    def _worst(self, of: Subject, slab: Slab, results: Pixels, ideals: Float) -> Worst:
        steps = np.broadcast_to(ideals * ((1 << self.field.bits) - 1), results.shape)
        at = np.unravel_index(np.nanargmax(abs(value(results, self.field) - steps)), results.shape)
        dst, src = (int(words[at]) for words in slab.words)
        back, front = (
            {name: value(word, field) for name, field in named_fields(format).items()}
            for word, format in ((dst, of.format), (src, of.src_format))
        )
        inputs = back[self.name], front.get(self.name), front.get("alpha")
        dst_alpha = None if dst & of.format.alpha == of.format.alpha else back["alpha"]
        result = value(int(results[at]), self.field)
        return Worst(self.name, *inputs, result, float(steps[at]), dst, src, dst_alpha, of.setting)


def largest(errors: list[Errors]) -> tuple[float, Worst] | tuple[None, None]:
    """The largest error of several fields, and its input."""
    first = max(errors, key=lambda each: each.largest, default=None)
    return (tidy(first.largest), first.worst()) if first and first.worst else (None, None)


def tidy(levels: float) -> float:
    """The digits beyond these are float error."""
    return round(levels, 9) + 0
