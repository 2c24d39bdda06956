"""Turn a scratch block of palette indices into colours, in place."""

from typing import Any

from llvmlite import ir
from numba import types

from inkblit.kernels.jit import Routine
from inkblit.kernels.memory import I8, I32, load_at, primitive, read, store_at
from inkblit.kernels.records import MAX_COLORS, Image, Tools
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


@Routine
def expand(source_at: int, tools_at: int, offset: int, count: int, block: int, cover: int) -> None:
    """It rounds `count` up to whole vectors, which scratch blocks have room for."""
    palette, tools = read(Image, read(Image, source_at).palette), read(Tools, tools_at)
    numbers = (offset, palette.width - 1, tools.key_low, tools.key_high)
    for i in range(0, count, _LANES):
        _look_up(block + 4 * i, cover + i, palette.address, numbers)
