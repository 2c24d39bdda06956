"""Write traced expressions as LLVM vector code, each in the narrowest lanes that give the right bits."""

from typing import Any, TypeAlias

from llvmlite import ir

from inkblit.lanes.expr import Expr, Int, bounds, walk

Value: TypeAlias = Any

_POINTER = ir.IntType(8).as_pointer()
# The low bits of these results depend only on the low bits of the operands, so they may wrap.
_WRAPPING = {"add": "add", "sub": "sub", "mul": "mul", "and": "and_", "or": "or_", "xor": "xor"}
_FLOAT_LANES = ((1 << 24, 32, ir.FloatType()), (1 << 52, 64, ir.DoubleType()))


def _bits_for(*values: Int) -> int:
    """The narrowest lane that holds all of `values`: signed if any can be negative."""
    lo, hi = min(bounds(x)[0] for x in values), max(bounds(x)[1] for x in values)
    needed = max(hi, ~lo).bit_length() + (lo < 0)
    return next(bits for bits in (8, 16, 32, 64) if needed <= bits)


def _is_shift(x: Expr) -> bool:
    return isinstance(x.args[1], int) and x.args[1].bit_count() == 1


def lane_bits(*roots: Int) -> int:
    """The widest lanes that the per-pixel arithmetic under `roots` needs."""

    def needs(x: Expr) -> int:
        if x.op == "lookup" or (x.op == "div" and isinstance(x.args[1], Expr)):
            return 32
        if x.op == "mul" or (x.op == "div" and not _is_shift(x)):  # x86 cannot multiply bytes
            return 16 if x.op == "mul" else max(16, _bits_for(*x.args))
        unpacks = x.op == "div" and x.args[0].op == "input"
        return 8 if unpacks or x.op in (*_WRAPPING, "select", "input") else _bits_for(*x.args)

    return max((needs(x) for x in walk(*roots, stop_at="bytes") if not x.uniform), default=8)


def _float_lanes(x: Expr) -> tuple[int, ir.Type]:
    # While |top| + |bottom| fits the mantissa, rounding cannot carry a quotient past an integer.
    reach = sum(max(map(abs, bounds(arg))) for arg in x.args)
    for limit, bits, real in _FLOAT_LANES:
        if reach <= limit:
            return bits, real
    raise OverflowError(f"cannot divide values as large as {reach} exactly; the limit is 2**52")


def check_divisions(root: Int) -> None:
    """Raise now for a division that could not be written later."""
    for x in walk(root):
        if x.op == "div" and not _is_shift(x):
            _float_lanes(x)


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


class Emitter:
    """Writes expressions over `count` lanes of at least `floor` bits. A count of 0 writes scalar code.

    `native_bytes` is the size of the CPU's vectors. From 32, the code may name instructions of AVX2.
    """

    def __init__(
        self, builder: ir.IRBuilder, inputs: dict[str, Value], count: int, floor: int, native_bytes: int = 16
    ) -> None:
        self.builder, self.inputs, self.count, self.floor = builder, inputs, count, floor
        self.native_bytes = native_bytes
        self.words = self  # the emitter that has one lane a pixel
        self._written: dict[tuple[str, int], Value] = {}

    def value(self, x: Int, bits: int) -> Value:
        """The low `bits` bits of `x`."""
        if not isinstance(x, Expr):
            return self._type(bits)(x & ((1 << bits) - 1))
        if (x.key, bits) not in self._written:
            self._written[x.key, bits] = self._resize(self._compute(x, bits), bits, x.lo < 0)
        return self._written[x.key, bits]

    def _compute(self, x: Expr, wanted: int) -> Value:
        if x.op not in _WRAPPING and x.op != "select":
            return getattr(self, f"_{x.op}")(x)
        bits = 1 if wanted == 1 else max(self.floor, min(wanted, _bits_for(x)))
        operands = [self.value(arg, bits) for arg in x.args[-2:]]
        if x.op == "select":
            return self.builder.select(self.value(x.args[0], 1), *operands)
        return getattr(self.builder, _WRAPPING[x.op])(*operands)

    def _type(self, element: int | ir.Type) -> Any:
        element = ir.IntType(element) if isinstance(element, int) else element
        return ir.VectorType(element, self.count) if self.count else element

    def _resize(self, value: Value, bits: int, signed: bool = False) -> Value:
        have = getattr(value.type, "element", value.type).width
        convert = self.builder.trunc if have > bits else self.builder.sext if signed else self.builder.zext
        return value if have == bits else convert(value, self._type(bits))

    def _whole(self, x: Expr) -> tuple[list[Value], bool]:
        """The operands of `x` with all their bits, and whether they are signed."""
        bits = max(self.floor, _bits_for(*x.args))
        return [self.value(arg, bits) for arg in x.args], any(bounds(arg)[0] < 0 for arg in x.args)

    def _intrinsic(self, name: str, *args: Value) -> Value:
        element = getattr(args[0].type, "element", args[0].type).intrinsic_name
        suffix = f"v{self.count}{element}" if self.count else element
        return call_llvm(self.builder, f"llvm.{name}.{suffix}", args[0].type, *args)

    def _input(self, x: Expr) -> Value:
        value, bits = self.inputs[x.detail], max(self.floor, _bits_for(x))
        if self.words is not self and not x.uniform:  # each of a pixel's lanes gets a copy
            value, copies = self.words.value(x, bits), self.count // self.words.count
            return shuffle(self.builder, value, value, [lane // copies for lane in range(self.count)])
        if not (x.uniform and self.count):
            return value
        return splat(self.builder, self.builder.trunc(value, ir.IntType(bits)), self.count)

    def _compare(self, x: Expr) -> Value:
        operands, signed = self._whole(x)
        return (self.builder.icmp_signed if signed else self.builder.icmp_unsigned)(x.detail, *operands)

    def _min(self, x: Expr) -> Value:
        operands, signed = self._whole(x)
        return self._intrinsic(("s" if signed else "u") + x.op, *operands)

    _max = _min

    def _sub_to_zero(self, x: Expr) -> Value:
        return self._intrinsic("usub.sat", *self._whole(x)[0])

    def _add_bytes(self, x: Expr) -> Value:
        operands, _ = self._whole(x)
        if self.floor == 8:
            return self._intrinsic("uadd.sat", *operands)
        return self._intrinsic("umin", self.builder.add(*operands), self.value(255, self.floor))

    def _exp2(self, x: Expr) -> Value:
        bits = max(self.floor, _bits_for(x))
        return self.builder.shl(self.value(1, bits), self.value(x.args[0], bits))

    def _div(self, x: Expr) -> Value:
        top, k = x.args
        bits = max(self.floor, _bits_for(top))
        if _is_shift(x):
            shift = self.builder.ashr if top.lo < 0 else self.builder.lshr
            return shift(self.value(top, bits), self.value(min(k.bit_length(), bits) - 1, bits))
        if isinstance(k, Expr) or top.lo < 0 or bits == 64:
            return self._divide_in_floats(x)
        # LLVM's own way takes one more shift, but keeps to 16-bit lanes when fields are packed by shifting.
        one_multiply = bits == 32 or self.words is not self
        if one_multiply and top.hi < 0xFFFF and (top.hi + k) * (0x10000 % k) <= 0x10000:
            return self.value((top + 1) * (0x10000 // k) >> 16, bits)  # for 255: (x + 1) * 257 >> 16
        if bits == 32 and top.hi + k < 1 << 22:  # float32's error is then under the half that is added
            real = self._type(ir.FloatType())
            middle = self.builder.fadd(self._float(top, 32, ir.FloatType()), real(0.5))
            return self.builder.fptosi(self.builder.fmul(middle, real(1 / k)), self._type(32))
        return self.builder.udiv(self.value(top, bits), self.value(k, bits))

    def _divide_in_floats(self, x: Expr) -> Value:
        bits, real = _float_lanes(x)
        quotient = self.builder.fdiv(*(self._float(arg, bits, real) for arg in x.args))
        if x.lo < 0:
            quotient = self._intrinsic("floor", quotient)
        return self.builder.fptosi(quotient, self._type(max(32, _bits_for(x, -1))))

    def _float(self, x: Int, bits: int, real: ir.Type) -> Value:
        bits = min(bits, max(32, _bits_for(x, -1)))
        # Before AVX-512, only the unsigned conversion of 64-bit lanes stays in vectors.
        convert = self.builder.uitofp if bits == 64 and bounds(x)[0] >= 0 else self.builder.sitofp
        return convert(self.value(x, bits), self._type(real))

    def _lookup(self, x: Expr) -> Value:
        table = constant_bytes(self.builder.module, f"table_{x.key}", x.detail + bytes(3))  # gathers read four bytes
        base, index = self.builder.ptrtoint(table, ir.IntType(64)), self.value(x.args[0], 32)
        if self.count:
            return self.builder.and_(gather(self.builder, base, index, ir.IntType(32)), self.value(255, 32))
        return self.builder.load(self.builder.gep(table, [ir.IntType(32)(0), index]))

    def _bytes(self, x: Expr) -> Value:
        """The chosen bytes of each 32-bit word, one to a lane."""
        size = 4 * self.words.count
        raw = self.builder.bitcast(self.words.value(x.args[0], 32), ir.VectorType(ir.IntType(8), size))
        padding = [size] * (self.floor // 8 - 1)
        order = [i for word in range(0, size, 4) for byte in x.detail for i in (word + byte, *padding)]
        return self.builder.bitcast(shuffle(self.builder, raw, raw.type(None), order), self._type(self.floor))

    def _join(self, x: Expr) -> Value:
        """The 32-bit words whose bytes come from each operand in turn: one of four lanes a pixel, or two of two."""
        parts = Emitter(self.builder, self.inputs, 4 * self.count // len(x.args), 8 * len(x.args), self.native_bytes)
        parts.words, raw = self, ir.VectorType(ir.IntType(8), 4 * self.count)
        joined, *odd = (self.builder.bitcast(parts.value(arg, parts.floor), raw) for arg in x.args)
        if odd:  # moved up by a shuffle, because LLVM would merge a shift into the high multiply before it
            order = [i - 1 if i % 2 else raw.count for i in range(raw.count)]
            joined = self.builder.or_(joined, shuffle(self.builder, odd[0], raw(None), order))
        return self.builder.bitcast(joined, self._type(32))
