"""Vectors of pixels, to and from memory. A pixel of three bytes is the low three of a word, whose top one is 0."""

from llvmlite import ir

from inkblit.jit.primitives import I8
from inkblit.lanes.vectors import Value, load_at, move_bytes, opaque, shuffle, size_of, store_at


def load_words(builder: ir.IRBuilder, address: Value, size: int, count: int) -> Value:
    if size != 3:
        return load_at(builder, address, ir.VectorType(ir.IntType(8 * size), count))
    if count < 8:
        raw = load_at(builder, address, ir.VectorType(I8, 3 * count))
        return move_bytes(builder, raw, _spread([3 * i for i in range(count)]), 32)
    # Bytes shuffle quickly only within 16, so each four pixels get a load. The last starts early, to end in time.
    starts = [min(12 * group, 3 * count - 16) for group in range(count // 4)]
    parts = [load_at(builder, address, ir.VectorType(I8, 16), start) for start in starts]
    while len(parts) > 1:
        both = list(range(2 * size_of(parts[0])))
        parts = [shuffle(builder, *pair, both) for pair in zip(parts[::2], parts[1::2], strict=True)]
    firsts = [16 * (i // 4) + 3 * i - starts[i // 4] for i in range(count)]
    return move_bytes(builder, opaque(builder, parts[0]), _spread(firsts), 32)


def _spread(firsts: list[int]) -> list[int | None]:
    return [byte for first in firsts for byte in (first, first + 1, first + 2, None)]


def store_words(builder: ir.IRBuilder, address: Value, size: int, words: Value) -> None:
    if size == 3 and words.type.count < 4:
        words = move_bytes(builder, words, [i for i in range(size_of(words)) if i % 4 < 3], 8)
    elif size == 3:  # close up the bytes within each 16, and then the words
        order = [
            start + i // 3 * 4 + i % 3 if i < 12 else None for start in range(0, size_of(words), 16) for i in range(16)
        ]
        closed = opaque(builder, move_bytes(builder, words, order, 32))
        words = shuffle(builder, closed, closed, [i for i in range(closed.type.count) if i % 4 < 3])
    store_at(builder, address, words)
