"""Write a block back to a destination that a kernel cannot write as it lies."""

import functools

from llvmlite import ir

from inkblit.jit.compiling import Routine, named
from inkblit.jit.memory import load_at, store_at
from inkblit.jit.primitives import I8, Primitive, primitive
from inkblit.kernels.fetch.stage import LANES
from inkblit.lanes.emit import Value, shuffle


def _mover(size: int, word_size: int, count: int) -> Primitive:
    @primitive()
    def move(builder: ir.IRBuilder, to: Value, words: Value) -> None:
        raw = load_at(builder, words, ir.VectorType(I8, count * word_size))
        store_at(builder, to, shuffle(builder, raw, raw, [i for i in range(raw.type.count) if i % word_size < size]))

    return move


@functools.cache
def storer(size: int, word_size: int) -> Routine:
    """For pixels of `size` bytes, which are the low ones of a block's words."""
    move_one, move_many = _mover(size, word_size, 1), _mover(size, word_size, LANES)

    @named(f"store_{size}")
    def store(to: int, pitch: int, step: int, words: int, width: int, height: int) -> None:
        for y in range(height):
            row, source, x = to + y * pitch, words + y * width * word_size, 0
            while step == size and x + LANES <= width:
                move_many(row + x * size, source + x * word_size)
                x += LANES
            while x < width:
                move_one(row + x * step, source + x * word_size)
                x += 1

    return Routine(store)
