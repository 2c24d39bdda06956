"""Turn palette indices into a scratch block of colours."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from inkblit.jit.compiling import Routine, inlined
from inkblit.jit.memory import I8, I32, load_at, primitive, read, scratch, store_at, view
from inkblit.kernels.paint import address_of
from inkblit.kernels.records import MAX_COLORS, Image, Style, Tools
from inkblit.lanes.emit import Emitter, Value, gather
from inkblit.lanes.expr import variable
from inkblit.ops import minimum

_LANES = 16
_NUMBERS = ("offset", "last", "key_low", "key_high")


@primitive
def _look_up(typing: Any, at: Any, cover: Any, palette: Any, numbers: Any) -> Any:
    """Keyed indices, and those past the palette, become holes. Those lanes read its last colour instead."""
    offset, last, key_low, key_high = (variable(name, 0, MAX_COLORS, uniform=True) for name in _NUMBERS)
    word = variable("word", 0, 0xFFFFFFFF)
    index = word & 255
    entry = index + (word >> 8) + offset
    drawn = (entry <= last) & ((index < key_low) | (index > key_high))

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
        inputs = {name: builder.extract_value(args[3], i) for i, name in enumerate(_NUMBERS)}
        words = load_at(builder, args[0], ir.VectorType(I32, _LANES))
        lanes = Emitter(builder, inputs | {"word": words}, _LANES, 32)
        colors = gather(builder, args[2], lanes.value(minimum(entry, last) * 4, 32), I32)
        store_at(builder, args[0], builder.select(lanes.value(drawn, 1), colors, colors.type(None)))
        store_at(builder, args[1], builder.zext(lanes.value(drawn, 1), ir.VectorType(I8, _LANES)))
        return context.get_dummy_value()

    return types.void(types.int64, types.int64, types.int64, types.UniTuple(types.int64, 4)), codegen


@inlined
def _expand(source_at: int, tools_at: int, offset: int, count: int, block: int, cover: int) -> None:
    palette, tools = read(Image, read(Image, source_at).palette), read(Tools, tools_at)
    numbers = (offset, palette.width - 1, tools.key_low, tools.key_high)
    for i in range(0, count, _LANES):
        _look_up(block + 4 * i, cover + i, palette.address, numbers)


@Routine
def expand(source_at: int, tools_at: int, offset: int, count: int, block: int, cover: int) -> None:
    """Fetched indices, in place. It rounds `count` up to whole vectors, which scratch blocks have room for."""
    _expand(source_at, tools_at, offset, count, block, cover)


@Routine
def fetch_by_table(
    source_at: int, tools_at: int, style_at: int, u: int, v: int, width: int, height: int, block: int, cover: int
) -> None:
    """For a large block of unflipped rows, it is quicker to expand each of the 256 indices once."""
    source, style, table_at, drawn_at = read(Image, source_at), read(Style, style_at), scratch(1024), scratch(256)
    table, drawn, holes = view(table_at, np.uint32), view(drawn_at, np.uint8), 0
    for index in range(256):
        table[index] = index
    _expand(source_at, tools_at, style.palette_offset, 256, table_at, drawn_at)
    for index in range(256 if cover else 0):
        holes += drawn[index] == 0
    for y in range(height):
        indices = view(address_of(source, u, v + y), np.uint8)
        colors, covered = view(block + 4 * y * width, np.uint32), view(cover + y * width, np.uint8)
        for x in range(width):
            colors[x] = table[indices[x]]
        for x in range(width if holes else 0):
            covered[x] = drawn[indices[x]]
