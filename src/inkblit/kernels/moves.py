"""Move source pixels into a scratch block, in vectors where they are side by side.

Palette indices widen to 32 bits on the way, and take a `tag` above their low byte: a palette offset.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from inkblit.jit.compiling import inlined, named
from inkblit.jit.memory import I64, fill_bytes, load_at, primitive, store_at, view
from inkblit.lanes.emit import Value, shuffle, splat

HOLE = 0x7F000000
"""A widened index that is past the end of any palette."""
IN_PLACE = -1
"""In place of a cover: pixels are fetched straight onto the destination, so holes are left as they are."""


def fetched_size(size: int) -> int:
    return 4 if size == 1 else size


def _widened(builder: ir.IRBuilder, pixels: Value, tag: Value) -> Value:
    if pixels.type.element.width > 8:
        return pixels
    tags = splat(builder, builder.trunc(tag, ir.IntType(32)), pixels.type.count)
    return builder.or_(builder.zext(pixels, tags.type), tags)


def transposer(size: int) -> Callable[..., Any]:
    """`move(to, to_pitch, source, step)` for 8 by 8 pixels of a source whose columns are side by side."""

    @primitive
    def move(typing: Any, to: Any, to_pitch: Any, source: Any, step: Any) -> Any:
        def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
            rows, columns = ([builder.add(args[n], builder.mul(args[n + 1], I64(i))) for i in range(8)] for n in (0, 2))
            vectors = [load_at(builder, column, ir.VectorType(ir.IntType(8 * size), 8)) for column in columns]
            orders = [[half + lane // 2 + lane % 2 * 8 for lane in range(8)] for half in (0, 4)]
            for _ in range(3):  # interleaving the first four with the last four, three times, transposes them
                vectors = [shuffle(builder, vectors[i], vectors[i + 4], order) for i in range(4) for order in orders]
            for row, pixels in zip(rows, vectors, strict=True):
                store_at(builder, row, _widened(builder, pixels, I64(0)))
            return context.get_dummy_value()

        return types.void(*[types.int64] * 4), codegen

    return move


def _mover(size: int, count: int, order: list[int]) -> Callable[..., Any]:
    @primitive
    def move(typing: Any, to: Any, source: Any, tag: Any) -> Any:
        def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
            loaded = load_at(builder, args[1], ir.VectorType(ir.IntType(8 * size), count))
            store_at(builder, args[0], _widened(builder, shuffle(builder, loaded, loaded, order), args[2]))
            return context.get_dummy_value()

        return types.void(types.int64, types.int64, types.int64), codegen

    return move


def mover(size: int, count: int, backwards: bool = False) -> Callable[..., Any]:
    """`move(to, source, tag)` for `count` pixels of `size` bytes. Both addresses are the lowest."""
    return _mover(size, count, list(range(count))[:: -1 if backwards else 1])


def repeater(size: int, count: int, times: int) -> Callable[..., Any]:
    """Like `mover`, but it writes each pixel several times."""
    return _mover(size, count, [i for i in range(count) for _ in range(times)])


def _vector_copier(size: int, count: int) -> Callable[..., None]:
    forwards, backwards, out = mover(size, count), mover(size, count, True), fetched_size(size)

    @named(f"copy_by_{count}_of_{size}")
    def copy(to: int, to_pitch: int, source: int, pitch: int, step: int, width: int, rows: int, tag: int) -> None:
        while rows > 0:
            x = 0
            while x < width:
                x = min(x, width - count)  # the last vector overlaps the one before
                if step > 0:
                    forwards(to + x * out, source + x * size, tag)
                else:
                    backwards(to + x * out, source - (x + count - 1) * size, tag)
                x += count
            to, source, rows = to + to_pitch, source + pitch, rows - 1

    return inlined(copy)


@functools.cache
def copier(size: int) -> Callable[..., None]:
    """`copy(to, to_pitch, source, pitch, step, width, rows, tag)`, from any strides."""
    wide, narrow = _vector_copier(size, 64 // fetched_size(size)), _vector_copier(size, 8)
    one, out = mover(size, 1), fetched_size(size)

    @named(f"copy_of_{size}")
    def copy(to: int, to_pitch: int, source: int, pitch: int, step: int, width: int, rows: int, tag: int) -> None:
        if abs(step) == size and width * out >= 64:
            wide(to, to_pitch, source, pitch, step, width, rows, tag)
        elif abs(step) == size and width >= 8:
            narrow(to, to_pitch, source, pitch, step, width, rows, tag)
        else:
            for y in range(rows):
                for x in range(width):
                    one(to + y * to_pitch + x * out, source + y * pitch + x * step, tag)

    return inlined(copy)


@functools.cache
def hole_maker(size: int) -> Callable[[int, int, int, int], None]:
    """`make_holes(to, cover, start, count)` marks fetched pixels as not to be drawn.

    `cover` is the address of a byte for each pixel of the block, in which these come at `start`. It may
    instead be 0, for none, or `IN_PLACE`.
    """
    word, hole = np.uint16 if size == 2 else np.uint32, HOLE if size == 1 else 0

    @named(f"make_holes_of_{size}")
    def make_holes(to: int, cover: int, start: int, count: int) -> None:
        if cover == IN_PLACE:
            return
        for i in range(count):
            view(to, word)[i] = hole
        if cover:
            fill_bytes(cover + start, count, 0)

    return inlined(make_holes)
