"""A shortcut for a source whose columns are side by side: it moves 8 by 8 pixels at a time."""

import functools

from llvmlite import ir

from inkblit.jit.compiling import Routine, named
from inkblit.jit.inlining import inlined
from inkblit.jit.memory import prefetch_bytes, read
from inkblit.jit.primitives import I64, primitive
from inkblit.kernels.fetch.loading import Words
from inkblit.kernels.fetch.loop import fetch_loop
from inkblit.kernels.fetch.placing import Placed
from inkblit.kernels.geometry import address_of
from inkblit.kernels.records import Image, Sprite
from inkblit.lanes.emit import Value, shuffle
from inkblit.lanes.vectors import load_at, store_at

_BEYOND_CACHE = 2 << 20
"""In bytes."""


@functools.cache
def transposer(size: int) -> Routine:
    fetch_any = inlined(fetch_loop(Placed(Words(size, None))))

    @primitive()
    def transpose(builder: ir.IRBuilder, to: Value, pitch: Value, source: Value, step: Value) -> None:
        kind = ir.VectorType(ir.IntType(8 * size), 8)
        vectors = [load_at(builder, builder.add(source, builder.mul(step, I64(i))), kind) for i in range(8)]
        orders = [[half + lane // 2 + lane % 2 * 8 for lane in range(8)] for half in (0, 4)]
        for _ in range(3):  # interleaving the first four with the last four, three times, transposes them
            vectors = [shuffle(builder, vectors[i], vectors[i + 4], order) for i in range(4) for order in orders]
        for i, pixels in enumerate(vectors):
            store_at(builder, builder.add(to, builder.mul(pitch, I64(i))), pixels)

    @named(f"transpose_{size}")
    def fetch(
        sprite_at: int, left: int, top: int, right: int, bottom: int, to: int, pitch: int, cover: int, spans: int
    ) -> None:
        sprite, width, height = read(Sprite, sprite_at), right - left, bottom - top
        source = read(Image, sprite.source)
        if source.pitch * sprite.dv != size or min(width, height) < 8:
            fetch_any(sprite_at, left, top, right, bottom, to, pitch, cover, spans)
            return
        first = address_of(source, sprite.u + sprite.du * left, sprite.v + sprite.dv * top)
        step = source.step * sprite.du
        if source.width * source.height * size > _BEYOND_CACHE:  # the block to the right comes next
            for x in range(width):
                prefetch_bytes(first + (width + x) * step, height * size)
            for y in range(height):
                prefetch_bytes(to + y * pitch + width * size, width * size)
        for column in range(0, width, 8):
            for row in range(0, height, 8):
                x, y = min(column, width - 8), min(row, height - 8)
                transpose(to + y * pitch + x * size, pitch, first + x * step + y * size, step)

    return Routine(fetch)
