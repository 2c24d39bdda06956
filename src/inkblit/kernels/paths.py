"""The path that a row of an affine view takes through its image, as byte offsets worked out in vectors."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from inkblit.jit.compiling import inlined
from inkblit.jit.memory import I8, I32, I64, primitive, read, store_at
from inkblit.kernels.records import FRACTION_BITS, MATRIX_BYTES, Affine, Image, Matrix
from inkblit.lanes.emit import Value, call_llvm, shuffle, splat

LANES = 16
_WHOLE_BYTES = [8 * lane + FRACTION_BITS // 8 + byte for lane in range(LANES) for byte in range(4)]


@primitive
def _write_offsets(typing: Any, to: Any, count: Any, across: Any, down: Any, wraps: Any) -> Any:
    """An axis is a start, a step and a limit in fixed point, then a mask and the bytes in one whole step.

    If it `wraps` at the limit, the start and the step must be from 0 to below that.
    """
    if not isinstance(wraps, types.BooleanLiteral):
        return None
    wide, narrow = ir.VectorType(I64, LANES), ir.VectorType(I32, LANES)

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
        def reduced(value: Value, limit: Value) -> Value:
            """From below twice the limit to below it."""
            if not wraps.literal_value:
                return value
            return call_llvm(builder, f"llvm.umin.v{LANES}i64", wide, value, builder.sub(value, limit))

        axes = []
        for axis in args[2:4]:
            position, step, limit, mask, stride = (
                splat(builder, n, LANES) for n in cgutils.unpack_tuple(builder, axis)
            )
            for bit in range(LANES.bit_length() - 1):  # lane i moves on i steps, and the step doubles up to a vector's
                share = builder.and_(step, wide([-(lane >> bit & 1) for lane in range(LANES)]))
                position, step = reduced(builder.add(position, share), limit), reduced(builder.add(step, step), limit)
            slot = cgutils.alloca_once_value(builder, position)
            axes.append((slot, step, limit, builder.trunc(mask, narrow), builder.trunc(stride, narrow)))
        with cgutils.for_range_slice(builder, I64(0), args[1], I64(LANES)) as (i, _):
            offsets = narrow(None)
            for slot, step, limit, mask, stride in axes:
                position = builder.load(slot)
                raw = builder.bitcast(position, ir.VectorType(I8, 8 * LANES))
                whole = builder.bitcast(shuffle(builder, raw, raw, _WHOLE_BYTES), narrow)
                offsets = builder.add(offsets, builder.mul(builder.and_(whole, mask), stride))
                builder.store(reduced(builder.add(position, step), limit), slot)
            store_at(builder, builder.add(args[0], builder.mul(i, I64(4))), offsets)
        return context.get_dummy_value()

    axis = types.UniTuple(types.int64, 5)
    return types.void(types.int64, types.int64, axis, axis, wraps), codegen


@inlined
def _steps_inside(start: int, step: int, limit: int, count: int) -> tuple[int, int]:
    """The range of `i` below `count` for which `start + i * step` is from 0 to below `limit`."""
    last = start + (count - 1) * step
    if min(start, last) >= 0 and max(start, last) < limit:
        return 0, count
    if max(start, last) < 0 or min(start, last) >= limit:
        return 0, 0
    if step < 0:
        start, step = limit - 1 - start, -step
    return max(-(start // step), 0), min(-((start - limit) // step), count)


@inlined
def row_start(transform: Affine, x: int, y: int) -> tuple[Matrix, int, int]:
    m = read(Matrix, transform.matrices + y * MATRIX_BYTES)
    return m, m.ux * x + m.uy * y + m.u, m.vx * x + m.vy * y + m.v


@inlined
def trace_row(transform: Affine, image: Image, x: int, y: int, width: int, offsets: int) -> tuple[int, int]:
    """Write the offsets of a row's pixels. Returns the range of those that are in the image."""
    m, u, v = row_start(transform, x, y)
    right, bottom = image.width << FRACTION_BITS, image.height << FRACTION_BITS
    by_masks = right & (right - 1) == 0 and bottom & (bottom - 1) == 0
    first, end = 0, width
    if not transform.wrap:
        in_u, in_v = _steps_inside(u, m.ux, right, width), _steps_inside(v, m.vx, bottom, width)
        first = max(in_u[0], in_v[0])
        end = max(min(in_u[1], in_v[1]), first)
    if transform.wrap and not by_masks:
        across = u % right, m.ux % right, right, -1, image.step
        down = v % bottom, m.vx % bottom, bottom, -1, image.pitch
        _write_offsets(offsets, end, across, down, True)
    else:
        across = u, m.ux, right, image.width - 1 if by_masks else -1, image.step
        down = v, m.vx, bottom, image.height - 1 if by_masks else -1, image.pitch
        _write_offsets(offsets, end, across, down, False)
    return first, end
