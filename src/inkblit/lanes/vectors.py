"""The pieces of LLVM vector code that llvmlite has no one call for."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from llvmlite import ir

Value: TypeAlias = Any

_BYTE = ir.IntType(8)
_POINTER = ir.IntType(8).as_pointer()


def call_llvm(builder: ir.IRBuilder, name: str, returns: ir.Type, *args: Value) -> Value:
    module, signature = builder.module, ir.FunctionType(returns, [arg.type for arg in args])
    return builder.call(module.globals.get(name) or ir.Function(module, signature, name), args)


def shuffle(builder: ir.IRBuilder, first: Value, second: Value, order: list[int]) -> Value:
    return builder.shuffle_vector(first, second, ir.VectorType(ir.IntType(32), len(order))(order))


def splat(builder: ir.IRBuilder, scalar: Value, count: int) -> Value:
    one = builder.insert_element(ir.VectorType(scalar.type, 1)(None), scalar, ir.IntType(32)(0))
    return shuffle(builder, one, one, [0] * count)


def gather(builder: ir.IRBuilder, base: Value, offsets: Value, element: ir.IntType) -> Value:
    """One `element` from each of the byte `offsets` (32-bit, signed) after the address `base`."""
    count = offsets.type.count
    # llvmlite's own gep does not know that a vector of offsets gives a vector of pointers.
    addresses = builder.gep(builder.inttoptr(base, _POINTER), [offsets], source_etype=ir.IntType(8))
    addresses.type = ir.VectorType(_POINTER, count)
    result, everywhere = ir.VectorType(element, count), ir.VectorType(ir.IntType(1), count)(1)
    name = f"llvm.masked.gather.v{count}i{element.width}.v{count}p0"
    return call_llvm(builder, name, result, addresses, ir.IntType(32)(1), everywhere, result(None))


def constant_bytes(module: ir.Module, name: str, content: bytes) -> Value:
    """The module's one copy of a table."""
    if name not in module.globals:
        kind = ir.ArrayType(ir.IntType(8), len(content))
        table = ir.GlobalVariable(module, kind, name)
        table.linkage, table.global_constant, table.initializer = "internal", True, kind(bytearray(content))
    return module.globals[name]


def size_of(vector: Value) -> int:
    """In bytes."""
    return int(vector.type.count * vector.type.element.width // 8)


def as_lanes(builder: ir.IRBuilder, vector: Value, bits: int) -> Value:
    """The same bytes, seen as lanes of `bits`."""
    return builder.bitcast(vector, ir.VectorType(ir.IntType(bits), size_of(vector) * 8 // bits))


def move_bytes(builder: ir.IRBuilder, vector: Value, order: Sequence[int | None], bits: int) -> Value:
    """Lanes of `bits`, made of the vector's bytes in this order, with zero for `None`."""
    raw, zero = as_lanes(builder, vector, 8), size_of(vector)
    return as_lanes(builder, shuffle(builder, raw, raw.type(None), [zero if i is None else i for i in order]), bits)


def opaque(builder: ir.IRBuilder, vector: Value) -> Value:
    """The same vector, where LLVM cannot see how it was made and so cannot reword it. It costs no instruction."""
    count, rest = divmod(size_of(vector), 4)
    if rest:
        return vector
    floats = builder.bitcast(vector, ir.VectorType(ir.FloatType(), count))
    return builder.bitcast(call_llvm(builder, f"llvm.arithmetic.fence.v{count}f32", floats.type, floats), vector.type)


def from_memory(builder: ir.IRBuilder, loaded: Sequence[Value], native_bytes: int) -> Value:
    """A vector of scalars that have just been loaded. AVX2 loads to every lane for free, and blends on any port."""
    count = len(loaded)
    if native_bytes < 32:
        result = ir.VectorType(loaded[0].type, count)(None)
        for i, lane in enumerate(loaded):
            result = builder.insert_element(result, lane, ir.IntType(32)(i))
        return result
    result_type = ir.VectorType(loaded[0].type, count)
    if loaded[0].type.width == 24:  # which do not fill a lane by being repeated
        loaded = [builder.zext(lane, ir.IntType(32)) for lane in loaded]
    bits = max(loaded[0].type.width, 32)  # the narrowest that it blends well
    repeats, span = count * bits // loaded[0].type.width, 1
    parts = [opaque(builder, as_lanes(builder, splat(builder, lane, repeats), bits)) for lane in loaded]
    while len(parts) > 1:  # in pairs, for a short chain of latencies
        picks = [i + count * (i // span % 2) for i in range(count)]
        parts = [opaque(builder, shuffle(builder, parts[i], parts[i + 1], picks)) for i in range(0, len(parts), 2)]
        span *= 2
    return builder.trunc(parts[0], result_type)


def as_scalars(builder: ir.IRBuilder, vector: Value, signed: bool) -> list[Value]:
    """Lanes as scalars of 64 bits, taken out 64 at a time. On most CPUs a load for each is quicker than a gather."""
    groups, bits, whole = as_lanes(builder, vector, 64), vector.type.element.width, ir.IntType(64)
    down = builder.ashr if signed else builder.lshr
    taken = [builder.extract_element(groups, ir.IntType(32)(i)) for i in range(groups.type.count)]
    return [
        down(builder.shl(group, whole(up)), whole(64 - bits)) for group in taken for up in range(64 - bits, -1, -bits)
    ]


def load_at(builder: ir.IRBuilder, address: Value, kind: ir.Type, offset: int = 0) -> Value:
    return builder.load(pointer_at(builder, address, kind, offset), align=1, typ=kind)


def store_at(builder: ir.IRBuilder, address: Value, value: Value, offset: int = 0) -> Value:
    return builder.store(value, pointer_at(builder, address, value.type, offset), align=1)


def pointer_at(builder: ir.IRBuilder, address: Value, kind: ir.Type = _BYTE, offset: int | Value = 0) -> Value:
    """`address` is an integer, or a pointer that this has made."""
    if isinstance(address.type, ir.PointerType):
        offset = ir.IntType(64)(offset) if isinstance(offset, int) else offset
        return builder.bitcast(builder.gep(address, [offset], source_etype=_BYTE), kind.as_pointer())
    # A user's function may be optimised again after LLVM has made any part of this sum, even 0, into the pointer.
    set.add(builder.function.attributes, "null_pointer_is_valid")
    return builder.inttoptr(builder.add(address, address.type(offset)), kind.as_pointer())


def ask_for_line(builder: ir.IRBuilder, address: Value) -> None:
    """Ask for a line to be cached. Any address will do: it never faults."""
    for_reading, every_level, data = map(ir.IntType(32), (0, 3, 1))
    call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), pointer_at(builder, address), for_reading, every_level, data)
