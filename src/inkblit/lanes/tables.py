"""Look bytes up in a table whose address comes at run time, so that one kernel serves every table."""

from llvmlite import ir

from inkblit.lanes.expr import Int, node
from inkblit.lanes.vectors import Value, as_lanes, as_scalars, call_llvm, from_memory, load_at, opaque, shuffle

ADDRESS = ("table_low", "table_high")
"""The inputs that hold the two halves of the address."""

_I8, _I64 = ir.IntType(8), ir.IntType(64)


def entry(index: Int) -> Int:
    """The table must have a byte for every value that `index` can have."""
    return node("entry", (index,), 0, 255)


def entries(builder: ir.IRBuilder, inputs: dict[str, Value], indices: Value, native_bytes: int) -> Value:
    low, high = (builder.zext(inputs[name], _I64) for name in ADDRESS)
    table = builder.or_(low, builder.shl(high, _I64(32)))
    if indices.type.element == _I8 and indices.type.count % 32 == 0 and native_bytes >= 32:
        return _by_shuffles(builder, table, indices)
    return _one_by_one(builder, table, indices)


def _by_shuffles(builder: ir.IRBuilder, table: Value, indices: Value) -> Value:
    """A byte shuffle is a lookup among 16. The low four bits pick from each sixteenth, and the rest among those."""
    kind = indices.type
    name = "llvm.x86.avx2.pshuf.b" if kind.count == 32 else "llvm.x86.avx512.pshuf.b.512"

    def among(start: int, picks: Value) -> Value:
        part = load_at(builder, table, ir.VectorType(_I8, 16), start)
        repeated = shuffle(builder, part, part, [i % 16 for i in range(kind.count)])
        return call_llvm(builder, name, kind, repeated, picks)

    flipped = builder.xor(indices, kind(128))  # a pick with its top bit set gives 0
    found = [builder.or_(among(start, indices), among(start + 128, flipped)) for start in range(0, 128, 16)]
    words = as_lanes(builder, indices, 16)  # x86 cannot shift bytes, and only their top bits matter
    for bit in range(4, 7):
        is_set = builder.icmp_signed("<", as_lanes(builder, builder.shl(words, words.type(7 - bit)), 8), kind(0))
        found = [builder.select(is_set, odd, even) for even, odd in zip(found[::2], found[1::2], strict=True)]
    return found[0]


def _one_by_one(builder: ir.IRBuilder, table: Value, indices: Value) -> Value:
    """Quicker than a gather, which would also read past the table's end."""
    lanes = as_scalars(builder, opaque(builder, indices), signed=False)
    return from_memory(builder, [load_at(builder, builder.add(table, index), _I8) for index in lanes], 0)
