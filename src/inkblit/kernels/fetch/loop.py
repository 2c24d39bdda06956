"""Write any stack of stages to a block, as words side by side.

A fetcher is a `Routine(sprite, left, top, right, bottom, to, pitch, cover, spans)`. A hole is a word of 0, and if
there is a `cover`, a zero byte in it. That has a byte for each word that `pitch` has room for, which for any other
pixel is 1 more than its `Sample.lift`. If there are `spans`, it need not write outside them.
"""

import functools
import hashlib
from collections.abc import Callable

from llvmlite import ir

from inkblit.jit.compiling import Routine, named
from inkblit.jit.primitives import primitive
from inkblit.kernels.fetch.stage import LANES, Point, Sample, Stage
from inkblit.kernels.fetch.walk import LEFT, RIGHT, ROW, TOP, Step, Store, Walk, X, Y, given
from inkblit.kernels.records import SPAN_BYTES, Inputs, Span, Sprite, Stride
from inkblit.lanes.emit import Value
from inkblit.lanes.expr import Int
from inkblit.lanes.loads import fields, times
from inkblit.ops import where

SPRITE = given("sprite")
INPUTS = fields(Inputs, fields(Sprite, SPRITE).inputs)
_TO, _PITCH, _COVER, _SPANS = given("to"), given("pitch", Stride), given("cover"), given("spans")
_ARGUMENTS = ("sprite", "left", "top", "right", "bottom", "to", "pitch", "cover", "spans")


def sampled(stage: Stage, lanes: int, inputs: Inputs = INPUTS, in_strips: bool = True) -> Sample:
    """The pixels at a `Walk`'s place."""
    found = stage.sample(SPRITE, Point(X, Y, inputs, lanes))
    if in_strips and found.strip and lanes > 1:
        return stage.sample(SPRITE, Point(X, Y, inputs, lanes, row=ROW))
    return found._replace(strip=())


def place_in(corner: Int, pitch: Int, size: int, x: Int) -> Int:
    """The address of column `x` of a `Walk`'s row, given that of its box's corner."""
    return corner - LEFT * size + times(Y - TOP, pitch) + x * size + times(ROW, pitch)


def _step(sample: Sample, size: int, holes: bool) -> Step:
    def stores(word: Int, cover: Int) -> list[Store]:
        x = X - sample.back
        covering = Store(place_in(_COVER, _PITCH // size, 1, x), 1, cover, when=_COVER)
        return [Store(place_in(_TO, _PITCH, size, x), size, word), *[covering] * holes]

    drawn = sample.drawn
    word = sample.word if sample.zero_at_holes else where(drawn, sample.word, 0)
    return Step(stores(word, where(drawn, 1 + sample.lift, 0)), sample.inside, stores(0, 0))


def _span() -> tuple[Int, Int]:
    span = fields(Span, where(_SPANS, _SPANS + SPAN_BYTES * (Y - TOP), SPRITE))  # without spans, any address will do
    return where(_SPANS, LEFT + span.start, LEFT), where(_SPANS, LEFT + span.end, RIGHT)


def fetch_loop(stage: Stage) -> Callable[..., None]:
    """A function for Numba."""
    traits = stage.traits

    @primitive()
    def write(builder: ir.IRBuilder, *arguments: Value) -> None:
        sample = sampled(stage, LANES)
        step = _step(sample, traits.size, traits.holes)
        narrow = None if traits.overruns else _step(sampled(stage, 1), traits.size, traits.holes)
        walk = Walk(sample, step, traits.overruns, narrow, step, _span() if traits.spanned else (LEFT, RIGHT))
        walk.write(builder, dict(zip(_ARGUMENTS, arguments, strict=True)))

    @named(f"fetch_{hashlib.sha256(repr(stage).encode()).hexdigest()[:24]}")
    def fetch(
        sprite: int, left: int, top: int, right: int, bottom: int, to: int, pitch: int, cover: int, spans: int
    ) -> None:
        if left < right and top < bottom:
            write(sprite, left, top, right, bottom, to, pitch, cover, spans)

    return fetch


@functools.cache
def fetcher(stage: Stage) -> Routine:
    return Routine(fetch_loop(stage))
