"""Copy blocks of pixels between any strides, in vectors where the pixels are side by side."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types

from inkblit.kernels.jit import inlined
from inkblit.kernels.memory import load_at, primitive, store_at
from inkblit.lanes.emit import Value, shuffle


@primitive
def move(typing: Any, to: Any, source: Any, size: Any, count: Any, backwards: Any) -> Any:
    """Copy `count` pixels of `size` bytes, both constants, from the lowest address of each side."""
    if not all(isinstance(constant, types.Literal) for constant in (size, count, backwards)):
        return None
    kind = ir.VectorType(ir.IntType(8 * size.literal_value), count.literal_value)
    order = list(range(kind.count))[:: -1 if backwards.literal_value else 1]

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
        pixels = load_at(builder, args[1], kind)
        store_at(builder, args[0], shuffle(builder, pixels, pixels, order))
        return context.get_dummy_value()

    return types.void(types.int64, types.int64, size, count, backwards), codegen


def _block_copier(size: int) -> Callable[[int, int, int, int, int, int, int], None]:
    def copy(to: int, to_pitch: int, source: int, pitch: int, step: int, width: int, height: int) -> None:
        """Into rows whose pixels are side by side. The last vector of a row overlaps the one before."""
        if width >= 8 and step in (size, -size):
            x = 0
            while x < width and width < 64:  # narrow: down each column of vectors
                x = min(x, width - 8)
                for y in range(height):
                    if step > 0:
                        move(to + y * to_pitch + x * size, source + y * pitch + x * size, size, 8, False)
                    else:
                        move(to + y * to_pitch + x * size, source + y * pitch - (x + 7) * size, size, 8, True)
                x += 8
            for y in range(height if width >= 64 else 0):
                x = 0
                while x < width:
                    x = min(x, width - 16)
                    if step > 0:
                        move(to + y * to_pitch + x * size, source + y * pitch + x * size, size, 16, False)
                    else:
                        move(
                            to + y * to_pitch + x * size, source + y * pitch - (x + 15) * size, size, 16, True
                        )
                    x += 16
        else:
            for y in range(height):
                for x in range(width):
                    move(to + y * to_pitch + x * size, source + y * pitch + x * step, size, 1, False)

    copy.__qualname__ = f"copy_{size}_byte_pixels"
    return inlined(copy)


_copy_16, _copy_32 = _block_copier(2), _block_copier(4)


@inlined
def copy_block(
    size: int, to: int, to_pitch: int, source: int, pitch: int, step: int, width: int, height: int
) -> None:
    if size == 4:
        _copy_32(to, to_pitch, source, pitch, step, width, height)
    else:
        _copy_16(to, to_pitch, source, pitch, step, width, height)


@inlined
def scatter_block(
    size: int, to: int, to_pitch: int, to_step: int, source: int, width: int, height: int
) -> None:
    """The way back, from packed rows."""
    for y in range(height):
        for x in range(width):
            if size == 4:
                move(to + y * to_pitch + x * to_step, source + (y * width + x) * 4, 4, 1, False)
            else:
                move(to + y * to_pitch + x * to_step, source + (y * width + x) * 2, 2, 1, False)
