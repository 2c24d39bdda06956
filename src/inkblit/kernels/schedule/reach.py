"""Which bands each sprite reaches, in a form that a band can search 64 sprites at a time.

For each group of 64 sprites there are 64 bytes of first bands, then 64 of numbers of bands. Unlike sorting
sprites into bands, the search is shared among the threads.
"""

import numpy as np
from llvmlite import ir
from numba import types

from inkblit.jit.inlining import inlined
from inkblit.jit.memory import fill_bytes, read, view
from inkblit.jit.primitives import I1, I8, I64, primitive
from inkblit.kernels.records import SPRITE_BYTES, Sprite
from inkblit.lanes.emit import Value, splat
from inkblit.lanes.vectors import load_at

GROUP = 64
CHUNK = 1 << 14
"""Sprites in a job, so that every band finds their reach in cache."""
MAX_BANDS = 255


@inlined
def measure_reach(sprites: int, count: int, top: int, band_rows: int, reach: int) -> None:
    per_row = 1 / band_rows
    for start in range(0, count, GROUP):
        group = view(reach + 2 * start, np.uint8)
        fill_bytes(reach + 2 * start, 2 * GROUP, 0)
        for i in range(min(GROUP, count - start)):
            sprite = read(Sprite, sprites + (start + i) * SPRITE_BYTES)
            if sprite.top < sprite.bottom:
                first, last = int((sprite.top - top + 0.5) * per_row), int((sprite.bottom - top - 0.5) * per_row)
                group[i], group[GROUP + i] = first, last + 1 - first


@primitive(types.int64)
def sprites_in_band(builder: ir.IRBuilder, group: Value, band: Value) -> Value:
    """A bit for each sprite of the group at that address."""
    firsts, counts = (load_at(builder, group, ir.VectorType(I8, GROUP), offset) for offset in (0, GROUP))
    beyond_first = builder.sub(splat(builder, builder.trunc(band, I8), GROUP), firsts)
    return builder.bitcast(builder.icmp_unsigned("<", beyond_first, counts), I64)


@primitive(types.int64)
def lowest_bit(builder: ir.IRBuilder, bits: Value) -> Value:
    return builder.cttz(bits, I1(1))


@primitive(types.int64)
def highest_bit(builder: ir.IRBuilder, bits: Value) -> Value:
    return builder.sub(I64(63), builder.ctlz(bits, I1(1)))
