"""Raw memory for compiled code. Addresses are plain integers."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from inkblit.jit.inlining import inlined
from inkblit.jit.primitives import I8, I32, I64, POINTER, generic, on_stack, pack, primitive
from inkblit.lanes.emit import Value, call_llvm
from inkblit.lanes.records import layout, size_of
from inkblit.lanes.vectors import ask_for_line, load_at, pointer_at, store_at


def load_record(builder: ir.IRBuilder, record: Any, address: Value) -> Any:
    def field(offset: int, size: int, lo: int, hi: int) -> Value:
        return (builder.sext if lo < 0 else builder.zext)(load_at(builder, address, ir.IntType(8 * size), offset), I64)

    return record(*(field(*each) for each in layout(record)))


def store_record(builder: ir.IRBuilder, record: Any, address: Value) -> None:
    for value, field in zip(record, layout(record.__class__), strict=True):
        store_at(builder, address, builder.trunc(value, ir.IntType(8 * field.size)), field.offset)


def stack_bytes(builder: ir.IRBuilder, size: int, align: int = 8) -> Value:
    space = on_stack(builder, ir.ArrayType(I8, size))
    space.align = align
    return builder.ptrtoint(space, I64)


@generic
def read(typing: Any, record: Any, address: Any) -> Any:
    """`read(Image, address)`: a copy of the record there."""
    cls = record.instance_class

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
        return pack(builder, list(load_record(builder, cls, args[1])))

    return types.NamedUniTuple(types.int64, len(cls._fields), cls)(record, types.int64), codegen


@generic
def write(typing: Any, address: Any, record: Any) -> Any:
    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
        store_record(builder, record.instance_class(*cgutils.unpack_tuple(builder, args[1])), args[0])
        return context.get_dummy_value()

    return types.void(types.int64, record), codegen


@generic
def stacked(typing: Any, record: Any) -> Any:
    """The address of a copy of `record` on the stack."""

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
        address = stack_bytes(builder, size_of(record.instance_class))
        store_record(builder, record.instance_class(*cgutils.unpack_tuple(builder, args[0])), address)
        return address

    return types.int64(record), codegen


@generic
def view(typing: Any, address: Any, kind: Any) -> Any:
    """`view(address, np.uint32)`: a pointer to index. Only for memory that is ours, and so aligned."""
    pointer = types.CPointer(kind.instance_type)

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
        return builder.inttoptr(args[0], context.get_value_type(pointer))

    return pointer(types.int64, kind), codegen


@generic
def scratch(typing: Any, size: Any) -> Any:
    """The address of `size` bytes on the stack. They last until the function returns, even one that is inlined."""
    if not isinstance(size, types.IntegerLiteral):
        return None
    return types.int64(size), lambda context, builder, signature, args: stack_bytes(builder, size.literal_value, 64)


@primitive(types.int64)
def call(builder: ir.IRBuilder, routine: Value, *arguments: Value) -> Value:
    """Run the `Routine` at an address. One that returns nothing gives 0."""
    # Numba's convention starts with places for a result and for an exception, which routines never raise.
    result = on_stack(builder, I64)
    builder.store(I64(0), result)
    function = ir.FunctionType(I32, [result.type, result.type, *[I64] * len(arguments)])
    builder.call(builder.inttoptr(routine, function.as_pointer()), [result, result, *arguments])
    return builder.load(result)


@primitive(types.boolean)
def claim(builder: ir.IRBuilder, address: Value) -> Value:
    """Set the byte at `address`, and say whether this thread was the first to."""
    place, before = pointer_at(builder, address), on_stack(builder, I8)
    builder.store(builder.load_atomic(place, "monotonic", 1, typ=I8), before)
    with builder.if_then(builder.icmp_unsigned("==", builder.load(before), I8(0))):  # a write takes the others' line
        builder.store(builder.atomic_rmw("xchg", place, I8(1), "monotonic"), before)
    return builder.icmp_unsigned("==", builder.load(before), I8(0))


@primitive()
def fill_bytes(builder: ir.IRBuilder, address: Value, size: Value, value: Value) -> None:
    cgutils.memset(builder, pointer_at(builder, address), size, builder.trunc(value, I8))


@primitive()
def copy_bytes(builder: ir.IRBuilder, to: Value, source: Value, size: Value) -> None:
    """They may overlap."""
    cgutils.raw_memmove(builder, pointer_at(builder, to), pointer_at(builder, source), size, 1)


@primitive(types.int64)
def allocate(builder: ir.IRBuilder, size: Value) -> Value:
    """For code that has no reference counts. It gives 0 if there is no memory."""
    return builder.ptrtoint(call_llvm(builder, "malloc", POINTER, size), I64)


@primitive()
def free(builder: ir.IRBuilder, address: Value) -> None:
    call_llvm(builder, "free", ir.VoidType(), pointer_at(builder, address))


prefetch = primitive()(ask_for_line)


@inlined
def prefetch_bytes(address: int, size: int) -> None:
    for line in range(0, size, 64):
        prefetch(address + line)
