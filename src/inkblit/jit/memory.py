"""Raw memory for compiled code. Addresses are plain integers."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from inkblit.jit.compiling import inlined
from inkblit.kernels.records import NARROW
from inkblit.lanes.emit import Value, call_llvm

I8, I32, I64 = (ir.IntType(bits) for bits in (8, 32, 64))


def primitive(define: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], intrinsic(prefer_literal=True)(define))


def load_at(builder: ir.IRBuilder, address: Value, kind: ir.Type, offset: int = 0) -> Value:
    return builder.load(_pointer(builder, address, kind, offset), align=1, typ=kind)


def store_at(builder: ir.IRBuilder, address: Value, value: Value) -> None:
    builder.store(value, _pointer(builder, address, value.type, 0), align=1)


def _pointer(builder: ir.IRBuilder, address: Value, kind: ir.Type, offset: int) -> Value:
    return builder.inttoptr(builder.add(address, I64(offset)), kind.as_pointer())


@primitive
def read(typing: Any, record: Any, address: Any) -> Any:
    """`read(Image, address)`: a copy of the record there."""
    cls = record.instance_class
    field, count = I32 if cls in NARROW else I64, len(cls._fields)

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
        values = [load_at(builder, args[1], field, i * field.width // 8) for i in range(count)]
        return cgutils.pack_array(builder, [builder.sext(value, I64) for value in values])

    return types.NamedUniTuple(types.int64, count, cls)(record, types.int64), codegen


def _stored_form(builder: ir.IRBuilder, record: Any, value: Value) -> Value:
    field = I32 if record.instance_class in NARROW else I64
    return cgutils.pack_array(builder, [builder.trunc(x, field) for x in cgutils.unpack_tuple(builder, value)])


@primitive
def write(typing: Any, address: Any, record: Any) -> Any:
    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
        store_at(builder, args[0], _stored_form(builder, record, args[1]))
        return context.get_dummy_value()

    return types.void(types.int64, record), codegen


@primitive
def place(typing: Any, record: Any) -> Any:
    """The address of a copy of `record` on the stack."""

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
        return builder.ptrtoint(cgutils.alloca_once_value(builder, _stored_form(builder, record, args[0])), I64)

    return types.int64(record), codegen


@primitive
def view(typing: Any, address: Any, kind: Any) -> Any:
    """`view(address, np.uint32)`: a pointer to index. Only for memory that is ours, and so aligned."""
    pointer = types.CPointer(kind.instance_type)

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
        return builder.inttoptr(args[0], context.get_value_type(pointer))

    return pointer(types.int64, kind), codegen


@primitive
def scratch(typing: Any, size: Any) -> Any:
    """The address of `size` bytes on the stack."""
    if not isinstance(size, types.IntegerLiteral):
        return None

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
        with builder.goto_entry_block():
            space = builder.alloca(ir.ArrayType(I8, size.literal_value))
        space.align = 64
        return builder.ptrtoint(space, I64)

    return types.int64(size), codegen


@primitive
def call(typing: Any, address: Any, arguments: Any) -> Any:
    """Run the `Routine` at `address` on a tuple of integers."""
    kinds = [types.int64] * len(arguments)

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
        function = context.call_conv.get_function_type(types.none, kinds)
        # Numba's convention starts with places for a result and an exception. Routines give neither.
        unused = cgutils.alloca_once(builder, cgutils.voidptr_t)
        outputs = [builder.bitcast(unused, kind) for kind in function.args[:2]]
        values = cgutils.unpack_tuple(builder, args[1])
        builder.call(builder.inttoptr(args[0], function.as_pointer()), [*outputs, *values])
        return context.get_dummy_value()

    return types.void(types.int64, types.UniTuple(types.int64, len(kinds))), codegen


@primitive
def claim(typing: Any, address: Any) -> Any:
    """Set the byte at `address`, and say whether this thread was the first to."""

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
        before = builder.atomic_rmw("xchg", _pointer(builder, args[0], I8, 0), I8(1), "monotonic")
        return builder.icmp_unsigned("==", before, I8(0))

    return types.boolean(types.int64), codegen


@primitive
def fill_bytes(typing: Any, address: Any, size: Any, value: Any) -> Any:
    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
        cgutils.memset(builder, _pointer(builder, args[0], I8, 0), args[1], builder.trunc(args[2], I8))
        return context.get_dummy_value()

    return types.void(types.int64, types.int64, types.int64), codegen


@primitive
def allocate(typing: Any, size: Any) -> Any:
    """For code that has no reference counts. It gives 0 if there is no memory."""

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
        return builder.ptrtoint(call_llvm(builder, "malloc", cgutils.voidptr_t, args[0]), I64)

    return types.int64(types.int64), codegen


@primitive
def free(typing: Any, address: Any) -> Any:
    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
        call_llvm(builder, "free", ir.VoidType(), _pointer(builder, args[0], I8, 0))
        return context.get_dummy_value()

    return types.void(types.int64), codegen


@primitive
def prefetch(typing: Any, address: Any) -> Any:
    """Ask for a line to be cached. Any address will do: it never faults."""

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
        for_reading, every_level, data = I32(0), I32(3), I32(1)
        line = builder.inttoptr(args[0], cgutils.voidptr_t)
        call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), line, for_reading, every_level, data)
        return context.get_dummy_value()

    return types.void(types.int64), codegen


@inlined
def prefetch_bytes(address: int, size: int) -> None:
    for line in range(0, size, 64):
        prefetch(address + line)


@primitive
def copy_bytes(typing: Any, to: Any, source: Any, size: Any) -> Any:
    """They may overlap."""

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
        cgutils.raw_memmove(builder, *(_pointer(builder, address, I8, 0) for address in args[:2]), args[2], 1)
        return context.get_dummy_value()

    return types.void(types.int64, types.int64, types.int64), codegen
