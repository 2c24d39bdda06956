"""Take a stack of stages straight to the destination, through the formula, the mask and the priority plane.

For a layer of tiles and a cheap formula, a scratch block would cost as much as all the rest.
"""

import functools
import hashlib
from dataclasses import dataclass

import numpy as np
from llvmlite import ir

from inkblit.formula.recipe import Recipe, Words, is_in_key
from inkblit.jit.compiling import Routine, named
from inkblit.jit.inlining import inlined
from inkblit.jit.memory import read, scratch, view
from inkblit.jit.primitives import primitive
from inkblit.kernels.blend.rows import kernel_for
from inkblit.kernels.blend.streams import number_offsets
from inkblit.kernels.blocks.staging import rows_of
from inkblit.kernels.fetch.loop import INPUTS, SPRITE, place_in, sampled
from inkblit.kernels.fetch.stage import LANES, Sample, Stage
from inkblit.kernels.fetch.walk import LEFT, RIGHT, Step, Store, Walk, X, given
from inkblit.kernels.geometry import address_of
from inkblit.kernels.records import BLOCK, Image, Inputs, Rows, Sprite, Stride
from inkblit.lanes.emit import Value
from inkblit.lanes.expr import Int, variable
from inkblit.lanes.loads import applied, fields, load, load_run, permuted
from inkblit.ops import clamp, minimum, within

_ARGUMENTS = (
    "sprite",
    "left",
    "top",
    "right",
    "bottom",
    "to",
    "to_pitch",
    "mask",
    "mask_pitch",
    "levels",
    "levels_pitch",
)
"""A plane's address is that of the box's corner."""
_CHEAP = 24
"""Operations on a vector."""
_BLOCK_SIDE = int(BLOCK**0.5)


@dataclass(frozen=True)
class Painter:
    """All that selects its code. The stage must be one that `overruns`."""

    stage: Stage
    recipe: Recipe
    masked: bool = False
    layered: bool = False
    """Whether there is a priority plane."""
    marks: bool = False
    known: tuple[tuple[str, int], ...] = ()
    """Those of the `Inputs` that are compiled in."""
    in_strips: bool = True
    """False if the box is always one row."""

    @property
    def name(self) -> str:
        code = kernel_for(self.recipe, True).program.digest, number_offsets(self.recipe)
        facts = self.stage, code, self.masked, self.layered, self.marks, self.known, self.in_strips
        return f"paint_{hashlib.sha256(repr(facts).encode()).hexdigest()[:24]}"

    def write(self, builder: ir.IRBuilder, *arguments: Value) -> None:
        """The loop over a box that is not empty, given `_ARGUMENTS`."""
        inputs = INPUTS._replace(**dict(self.known))
        sample = sampled(self.stage, LANES, inputs, self.in_strips)
        whole = (sample.back == 0) & (X + LANES <= RIGHT)
        walk = Walk(
            sample._replace(usual=(*sample.usual, (whole, 1))),
            self._part_of_vector(sample, inputs),
            overruns=True,
            narrow=self._step(sampled(self.stage, 1, inputs), inputs, X, 1),
            usual=self._step(sample, inputs, X, LANES),
        )
        walk.write(builder, dict(zip(_ARGUMENTS, arguments, strict=True)))

    def _part_of_vector(self, sample: Sample, inputs: Inputs) -> Step:
        """The vector moves into the box, and only the pixels that were asked for are drawn."""
        start = X - sample.back
        x = clamp(start, LEFT, RIGHT - LANES)
        lane = variable("lane", 0, LANES - 1) + within(x - start, 1 - LANES, LANES - 1)
        word, drawn, lift = (permuted(each, lane & LANES - 1) for each in (sample.word, sample.drawn, sample.lift))
        drawn = drawn & (lane >= sample.back) & (lane < LANES)
        return self._step(Sample(word, drawn, sample.inside, lift=lift), inputs, x, LANES)

    def _step(self, sample: Sample, inputs: Inputs, x: Int, lanes: int) -> Step:
        def place(plane: str, size: int = 1) -> Int:
            return place_in(given(plane), given(f"{plane}_pitch", Stride), size, x)

        def old(plane: str, size: int = 1) -> Int:
            return load_run(place(plane, size), size, size) if lanes > 1 else load(place(plane, size), size)

        recipe, size, drawn = self.recipe, self.recipe.format.bits // 8, sample.drawn
        priority = minimum(inputs.priority + sample.lift, 255)
        if self.masked:
            drawn = drawn & (old("mask") != 0)
        if self.layered:
            drawn = drawn & (old("levels") <= priority)
        words = {"dst": old("to", size), "src": sample.word}
        for slot, offset in number_offsets(recipe).items():
            option = recipe.slots[slot]
            words[slot] = load(fields(Sprite, SPRITE).inputs + offset, 4, (option.lo, option.hi))
        stores = [Store(place("to", size), size, _color(recipe, words, lanes), drawn)]
        if self.marks:
            stores.append(Store(place("levels"), 1, priority, drawn & self._is_visible(sample.word, inputs)))
        return Step(stores, sample.inside)

    def _is_visible(self, word: Int, inputs: Inputs) -> Int:
        format = self.recipe.src_format
        solid = word & format.alpha != 0 if format.alpha else 1
        if not self.recipe.keyed or self.stage.traits.keyed:
            return solid
        return solid & (is_in_key(word & format.color_mask, inputs.key_low, inputs.key_high) == 0)


def is_cheap(recipe: Recipe, blends: bool) -> bool:
    """Whether a `Painter` beats a block and a kernel, which has shortcuts. Unless `blends`, it must only replace."""
    program = kernel_for(recipe, True).program
    replaces = program.copies or (program.hides and not program.skips_clear)
    return (replaces or blends) and program.cases[-1].cost <= _CHEAP


def _color(recipe: Recipe, words: Words, lanes: int) -> Int:
    if lanes == 1:
        return recipe.guard(words, recipe.by_planes(words, {}))
    general = kernel_for(recipe, True).program.cases[-1]
    return applied(general.result, general.lane_bits, words)


@inlined
def _is_copied(plane: int) -> bool:
    return plane != 0 and read(Image, plane).fetch != 0


@functools.cache
def painting(painter: Painter) -> Routine:
    """A `Pipeline`'s `draw`."""
    paint, masked, layered = primitive()(painter.write), painter.masked, painter.layered
    in_tiles, widest = painter.stage.traits.in_tiles, painter.stage.traits.columns

    @named(painter.name)
    def draw(_: int, target_at: int, sprite_at: int, left: int, top: int, right: int, bottom: int, __: int) -> None:
        target, planes = read(Image, target_at), view(read(Inputs, read(Sprite, sprite_at).inputs).planes, np.int64)
        mask_at, levels_at = planes[0] if masked else 0, planes[1] if layered else 0
        columns, rows = right - left if in_tiles else widest, bottom - top
        if _is_copied(mask_at) or _is_copied(levels_at):
            columns = rows = _BLOCK_SIDE
        y = top
        while y < bottom:
            x = left
            while x < right:
                box = x, y, min(x + columns, right), min(y + rows, bottom)
                mask = rows_of(mask_at, box, scratch(BLOCK)) if masked else Rows(0, 0)
                levels = rows_of(levels_at, box, scratch(BLOCK)) if layered else Rows(0, 0)
                to = address_of(target, x, y)
                paint(sprite_at, x, y, box[2], box[3], to, target.pitch, mask[0], mask[1], levels[0], levels[1])
                x += columns
            y += rows

    return Routine(draw)
