"""The one loop that writes any stack of stages to a block, as words side by side.

A fetcher is a `Routine(sprite, left, top, right, bottom, to, pitch, cover)`. A hole is a word of 0, and if
there is a `cover`, a zero byte in it. That has a byte for each word that `pitch` has room for.
"""

import functools
import hashlib
from collections.abc import Callable

from llvmlite import ir
from numba import types

from inkblit.jit.compiling import Routine, named, vector_bytes
from inkblit.jit.memory import store_at
from inkblit.jit.primitives import I8, I64, Primitive, primitive
from inkblit.kernels.fetch.stage import LANES, Point, Sample, Stage
from inkblit.kernels.records import MAX_SIDE, Inputs, Sprite
from inkblit.lanes.emit import Value
from inkblit.lanes.expr import Int, variable, walk
from inkblit.lanes.loads import Reader, fields, is_uniform
from inkblit.ops import where

_SPRITE = variable("sprite", 0, 1 << 57, uniform=True)
_X, _Y, _ROW = (variable(name, 0, MAX_SIDE, uniform=True) for name in ("x", "y", "row"))


def _sample(stage: Stage, lanes: int, row: Int = 0) -> Sample:
    inputs = fields(Inputs, fields(Sprite, _SPRITE).inputs)
    return stage.sample(_SPRITE, Point(_X, _Y, inputs, lanes, row=row))


def _writer(sample: Sample, size: int, lanes: int, holes: bool) -> Primitive:
    """`write((sprite, x, y, row), to, cover, covers)`. It returns how many pixels on from `x` it has got."""
    word = where(sample.drawn, sample.word, 0)
    gathers = any(x.op in ("load", "permuted", "either") and not x.uniform for x in walk(word))

    def store(reader: Reader, word: Int, drawn: Int, to: Value, cover: Value, covers: Value) -> None:
        builder = reader.builder
        reader.keep_apart(store_at(builder, to, reader.value(word, 8 * size)))
        if holes:
            with builder.if_then(builder.icmp_unsigned("!=", covers, I64(0))):
                covered = reader.branch().value(drawn != 0, 1)
                kind = ir.VectorType(I8, lanes) if lanes > 1 else I8
                reader.keep_apart(store_at(builder, cover, builder.sext(covered, kind)))

    @primitive(types.int64)
    def write(builder: ir.IRBuilder, at: list[Value], to: Value, cover: Value, covers: Value) -> Value:
        given = dict(zip(("sprite", "x", "y", "row"), at, strict=True))
        floor = 32 if gathers else 8 * size
        reader = Reader(builder, given, lanes, floor, vector_bytes()) if lanes > 1 else Reader(builder, given)
        back = reader.scalars.value(sample.back, 64)
        places = builder.sub(to, builder.mul(back, I64(size))), builder.sub(cover, back), covers
        if is_uniform(sample.inside):  # a branch would save no gather, and would keep reads from being shared
            store(reader, word, sample.drawn, *places)
        else:
            inside = builder.bitcast(reader.value(sample.inside, 1), ir.IntType(lanes))
            with builder.if_else(builder.icmp_unsigned("!=", inside, inside.type(0))) as (somewhere, nowhere):
                with somewhere:
                    store(reader.branch(), word, sample.drawn, *places)
                with nowhere:
                    store(reader.branch(), 0, 0, *places)
        return builder.sub(I64(lanes), back)

    return write


def _strip_test(strip: tuple[Int, ...]) -> Primitive:
    """`same(sprite, y, other_y)`"""

    @primitive(types.boolean)
    def same(builder: ir.IRBuilder, sprite: Value, *lines: Value) -> Value:
        first, second = (Reader(builder, {"sprite": sprite, "y": y}) for y in lines)
        pairs = [builder.icmp_signed("==", first.value(x, 64), second.value(x, 64)) for x in strip]
        return functools.reduce(builder.and_, pairs, ir.IntType(1)(bool(strip)))

    return same


def fetch_loop(stage: Stage) -> Callable[..., None]:
    """A function for Numba."""
    size, overruns, holes = stage.traits.size, stage.traits.overruns, stage.traits.holes
    strip = _sample(stage, LANES).strip
    write_vector = _writer(_sample(stage, LANES, _ROW if strip else 0), size, LANES, holes)
    write_one = write_vector if overruns else _writer(_sample(stage, 1), size, 1, holes)
    same_strip = _strip_test(strip)

    @named(f"fetch_{hashlib.sha256(repr(stage).encode()).hexdigest()[:24]}")
    def fetch(sprite: int, left: int, y: int, right: int, bottom: int, to: int, pitch: int, cover: int) -> None:
        to, covers, cover, cover_pitch = to - left * size, cover, cover - left, pitch // size
        last = right - (1 if overruns else LANES)
        while y < bottom:
            x, rows = left, 1
            if not overruns and last < left:
                while x < right:
                    x += write_one((sprite, x, y, 0), to + x * size, cover + x, covers)
            else:
                while y + rows < bottom and same_strip(sprite, y, y + rows):
                    rows += 1
                # Loops that test last let LLVM move the reads of records out of them.
                while True:
                    row = 0
                    while True:
                        at, covered = to + row * pitch + x * size, cover + row * cover_pitch + x
                        done = write_vector((sprite, x, y, row), at, covered, covers)
                        row += 1
                        if row >= rows:
                            break
                    x += done
                    if x > last:
                        if x >= right:
                            break
                        x = last  # a row's last vector overlaps the one before
            y, to, cover = y + rows, to + rows * pitch, cover + rows * cover_pitch

    return fetch


@functools.cache
def fetcher(stage: Stage) -> Routine:
    return Routine(fetch_loop(stage))
