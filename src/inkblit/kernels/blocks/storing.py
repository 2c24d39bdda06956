"""Write a block back to a destination whose pixels are not side by side."""

import functools

from llvmlite import ir

from inkblit.jit.compiling import Routine, named
from inkblit.jit.primitives import primitive
from inkblit.lanes.emit import Value
from inkblit.lanes.vectors import load_at, store_at


@functools.cache
def storer(size: int, word_size: int) -> Routine:
    """For pixels of `size` bytes, which are the low ones of a block's words."""

    @primitive()
    def move(builder: ir.IRBuilder, to: Value, word: Value) -> None:
        store_at(builder, to, load_at(builder, word, ir.IntType(8 * size)))

    @named(f"store_{size}")
    def store(to: int, pitch: int, step: int, words: int, width: int, height: int) -> None:
        for y in range(height):
            for x in range(width):
                move(to + y * pitch + x * step, words + (y * width + x) * word_size)

    return Routine(store)
