"""Which bands each sprite reaches, in a form that a band can search 64 sprites at a time.

For each group of 64 sprites there are 64 bytes of first bands, then 64 of numbers of bands. Unlike sorting
sprites into bands, the search is shared among the threads.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from inkblit.jit.compiling import inlined
from inkblit.jit.memory import I8, I64, load_at, primitive, read, view
from inkblit.kernels.records import SPRITE_BYTES, Sprite
from inkblit.lanes.emit import Value, splat

GROUP = 64
MAX_BANDS = 255
SPRITE_OVERHEAD = 128
"""What starting a sprite costs, in pixels."""


def reach_bytes(length: int) -> int:
    return 2 * (length + -length % GROUP)


@inlined
def measure_reach(table: int, length: int, width: int, height: int, band_rows: int, reach: int) -> int:
    """Fill the zeroed `reach`. Returns the work, in pixels."""
    per_row, work = 1 / band_rows, 0
    for start in range(0, length, GROUP):
        group, sprites = view(reach + 2 * start, np.uint8), table + start * SPRITE_BYTES
        for i in range(min(GROUP, length - start)):
            sprite = read(Sprite, sprites + i * SPRITE_BYTES)
            columns = min(sprite.x + sprite.width, width) - max(sprite.x, 0)
            top, bottom = max(sprite.y, 0), min(sprite.y + sprite.height, height)
            if columns > 0 and top < bottom:
                first, last = int((top + 0.5) * per_row), int((bottom - 0.5) * per_row)
                group[i], group[GROUP + i] = first, last + 1 - first
                work += columns * (bottom - top) + SPRITE_OVERHEAD
    return work


@primitive
def sprites_in_band(typing: Any, group: Any, band: Any) -> Any:
    """A bit for each sprite of the group at that address."""

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
        firsts, counts = (load_at(builder, args[0], ir.VectorType(I8, GROUP), offset) for offset in (0, GROUP))
        beyond_first = builder.sub(splat(builder, builder.trunc(args[1], I8), GROUP), firsts)
        return builder.bitcast(builder.icmp_unsigned("<", beyond_first, counts), I64)

    return types.int64(types.int64, types.int64), codegen


@primitive
def lowest_bit(typing: Any, bits: Any) -> Any:
    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
        return builder.cttz(args[0], cgutils.true_bit)

    return types.int64(types.int64), codegen
