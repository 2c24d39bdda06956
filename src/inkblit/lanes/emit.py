"""Write traced expressions as LLVM vector code, each in the narrowest lanes that give the right bits."""

import functools
from typing import Any

from llvmlite import ir

from inkblit.lanes.expr import Expr, Int, bounds, fits, node, same
from inkblit.lanes.instructions import Instructions
from inkblit.lanes.pairing import ON_BYTES
from inkblit.lanes.parts import BYTES, EVEN_AND_ODD, HALVES, Part
from inkblit.lanes.replay import apply
from inkblit.lanes.tables import entries
from inkblit.lanes.vectors import Value, as_lanes, call_llvm, constant_bytes, gather, move_bytes, opaque, shuffle, splat
from inkblit.lanes.widths import WRAPPING, bits_for, float_lanes, is_shift, unclamped

__all__ = ["Emitter", "Value", "call_llvm", "gather", "shuffle", "splat"]

_ON_FLOATS = {"+": "fadd", "-": "fsub", "*": "fmul", "/": "fdiv"}


def _is_truth(x: Int) -> bool:
    return isinstance(x, Expr) and fits(x, 1) and x.op in ("compare", "and", "or", "xor")


class Emitter:
    """Writes expressions over `count` lanes of at least `floor` bits. A count of 0 writes scalar code.

    `native_bytes` is the size of the CPU's vectors. From 32, the code may name instructions of AVX2.
    """

    def __init__(
        self, builder: ir.IRBuilder, inputs: dict[str, Value], count: int, floor: int, native_bytes: int = 16
    ) -> None:
        self.builder, self.inputs, self.count, self.floor = builder, inputs, count, floor
        self.native_bytes, self._cpu = native_bytes, Instructions(builder, native_bytes)
        self.words = self  # the emitter that has one lane a pixel
        self._written: dict[tuple[str, int], Value] = {}
        self._narrower: dict[int, Emitter] = {}

    def value(self, x: Int, bits: int) -> Value:
        """The low `bits` bits of `x`."""
        if not isinstance(x, Expr):
            return self._type(bits)(x & ((1 << bits) - 1))
        if (x.key, bits) not in self._written:
            self._written[x.key, bits] = self._resize(self._compute(x, bits), bits, x.lo < 0)
        return self._written[x.key, bits]

    def _compute(self, x: Expr, wanted: int) -> Value:
        match x.op, x.args:
            case "mul", (Expr(op="pick") as byte, int(256 | 257) as factor) if self.floor == 16 and fits(byte, 8):
                return self._pick(byte, factor)
            case "mul", (other, int(factor)) if self._in_halves and factor.bit_count() > 1 and wanted <= 16:
                # LLVM would shift and add, for latency's sake.
                return self.builder.mul(self.value(other, 16), opaque(self.builder, self.value(factor, 16)))
            case "or", (low, Expr(op="mul", args=(high, int(0x10000)))) if (
                self._in_halves and fits(x, 32) and fits(low, 16)
            ):
                return self._cpu.interleaved(self.value(low, 16), self.value(high, 16))
            case "and", (Expr(op="input") as word, int(0xFFFF)) if self._is_cut_in_halves(word):
                return self._half_of(word, 0)
            case "div", (Expr(op="input") as word, int(k)) if self._is_cut_in_halves(word) and is_shift(x) and k >> 16:
                return self.builder.lshr(self._half_of(word, 1), self.value(k.bit_length() - 17, 16))
            case "and", (Expr(detail=">=", args=(y, low)), Expr(detail="<=", args=(z, high))) if same(y, z):
                return self._in_range(y, low, high)
            case op, _ if op in ON_BYTES:
                return self._on_bytes(ON_BYTES[op], *self._whole(x)[0])
            case op, _ if op not in WRAPPING and op != "select":
                return getattr(self, f"_{op}")(x)
        is_logic = x.op in ("and", "or", "xor") and all(map(_is_truth, x.args))
        bits = 1 if wanted == 1 or is_logic else max(self.floor, min(wanted, bits_for(x)))
        operands = [self.value(arg, bits) for arg in x.args[-2:]]
        if x.op != "select":
            return getattr(self.builder, WRAPPING[x.op])(*operands)
        chosen = self.builder.select(self.value(x.args[0], 1), *operands)
        # To keep some words as they were, LLVM would use AVX2's masked store, which is very slow on AMD's CPUs.
        return opaque(self.builder, chosen) if self.count and bits == 32 and self.native_bytes == 32 else chosen

    @property
    def _in_halves(self) -> bool:
        """Whether each pixel has one lane of 16 bits."""
        return self.floor == 16 and self.count > 0 and self.words is self

    def _is_cut_in_halves(self, word: Expr) -> bool:
        return self._in_halves and not word.uniform and bounds(word) == (0, 0xFFFFFFFF)

    def _half_of(self, word: Expr, half: int) -> Value:
        return self._cpu.half(self.value(word, 32), half)

    def _in_range(self, *values: Int) -> Value:
        """In three instructions. AVX2 would take two for each unsigned comparison."""
        bits, sign = max(self.floor, bits_for(*values)), "s" if min(bounds(x)[0] for x in values) < 0 else "u"
        x, low, high = (self.value(each, bits) for each in values)
        return self.builder.icmp_signed(
            "==", self._intrinsic(f"{sign}max", x, low), self._intrinsic(f"{sign}min", x, high)
        )

    def _type(self, element: int | ir.Type) -> Any:
        element = ir.IntType(element) if isinstance(element, int) else element
        return ir.VectorType(element, self.count) if self.count else element

    def _resize(self, value: Value, bits: int, signed: bool = False) -> Value:
        have = getattr(value.type, "element", value.type).width
        if have == 1 and bits > 1 and self.count and self.native_bytes < 64:
            # A comparison gives all ones, so adding it is one subtraction. LLVM would select, as suits AVX-512.
            return self.builder.neg(opaque(self.builder, self.builder.sext(value, self._type(bits))))
        convert = self.builder.trunc if have > bits else self.builder.sext if signed else self.builder.zext
        return value if have == bits else convert(value, self._type(bits))

    def _whole(self, x: Expr) -> tuple[list[Value], bool]:
        """The operands of `x` with all their bits, and whether they are signed."""
        bits = max(self.floor, bits_for(*x.args))
        return [self.value(arg, bits) for arg in x.args], any(bounds(arg)[0] < 0 for arg in x.args)

    def _intrinsic(self, name: str, *args: Value) -> Value:
        element = getattr(args[0].type, "element", args[0].type).intrinsic_name
        suffix = f"v{self.count}{element}" if self.count else element
        return call_llvm(self.builder, f"llvm.{name}.{suffix}", args[0].type, *args)

    def _input(self, x: Expr) -> Value:
        value, bits = self.inputs[x.detail], max(self.floor, bits_for(x))
        if not (x.uniform and self.count):
            return value
        return splat(self.builder, self.builder.trunc(value, ir.IntType(bits)), self.count)

    def _compare(self, x: Expr) -> Value:
        if x.detail == "==" and _is_truth(x.args[0]) and same(x.args[1], 0):
            return self.builder.not_(self.value(x.args[0], 1))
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
        if self.count:  # the other bytes of wider lanes are zeros, and stay so
            return self._on_bytes("uadd.sat", *operands)
        return self._intrinsic("umin", self.builder.add(*operands), self.value(255, self.floor))

    def _on_bytes(self, name: str, *operands: Value) -> Value:
        first, second = (as_lanes(self.builder, operand, 8) for operand in operands)
        result = call_llvm(self.builder, f"llvm.{name}.v{first.type.count}i8", first.type, first, second)
        return self.builder.bitcast(result, operands[0].type)

    def _exp2(self, x: Expr) -> Value:
        bits = max(self.floor, bits_for(x))
        return self.builder.shl(self.value(1, bits), self.value(x.args[0], bits))

    def _div(self, x: Expr) -> Value:
        top, k = x.args
        bits = max(self.floor, bits_for(top))
        if is_shift(x):
            shift = self.builder.ashr if top.lo < 0 else self.builder.lshr
            return shift(self.value(top, bits), self.value(min(k.bit_length(), bits) - 1, bits))
        if isinstance(k, Expr) or top.lo < 0 or bits == 64:
            return self._divide_in_floats(x)
        # LLVM's own way takes one more shift, but keeps to 16-bit lanes when fields are packed by shifting.
        one_multiply = bits == 32 or self.words is not self
        if one_multiply and top.hi < 0xFFFF and (top.hi + k) * (0x10000 % k) <= 0x10000:
            return self.value(node("high", (top + 1, 0x10000 // k), x.lo, x.hi), bits)  # for 255: (x + 1) * 257 >> 16
        if bits == 32 and top.hi + k < 1 << 22:  # float32's error is then under the half that is added
            real = self._type(ir.FloatType())
            middle = self._rounded("+", self._float(top, 32, ir.FloatType()), real(0.5))
            return self.builder.fptosi(self._rounded("*", middle, real(1 / k)), self._type(32))
        return self.builder.udiv(self.value(top, bits), self.value(k, bits))

    def _divide_in_floats(self, x: Expr) -> Value:
        bits, real = float_lanes(x)
        quotient = self._rounded("/", *(self._float(arg, bits, real) for arg in x.args))
        if x.lo < 0:
            quotient = self._intrinsic("floor", quotient)
        return self.builder.fptosi(quotient, self._type(max(32, bits_for(x, -1))))

    def _rounded(self, symbol: str, x: Value, y: Value) -> Value:
        """One IEEE operation. The flag is harmless, and Numba adds a caller's `fastmath` only where there is none."""
        return getattr(self.builder, _ON_FLOATS[symbol])(x, y, flags=["nsz"])

    def _float(self, x: Int, bits: int, real: ir.Type) -> Value:
        bits = min(bits, max(32, bits_for(x, -1)))
        value = self.value(x, bits)
        if bits < 64 or not self.count or self.native_bytes >= 64 or max(map(abs, bounds(x))) >> 51:
            return self.builder.sitofp(value, self._type(real))
        # Only AVX-512 converts 64-bit lanes. Added to the bits of this constant, an integer lands in its mantissa.
        shifted = self.builder.add(value, self.value(0x4338 << 48, 64))
        return self._rounded("-", self.builder.bitcast(shifted, self._type(real)), self._type(real)(1.5 * 2**52))

    def _int(self, x: Expr) -> Value:
        return self.builder.fptosi(self._double(x.args[0]), self._type(32))

    def _double(self, x: Expr) -> Value:
        if (x.key, 0) not in self._written:
            self._written[x.key, 0] = self._compute_double(x)
        return self._written[x.key, 0]

    def _compute_double(self, x: Expr) -> Value:
        builder = self.builder
        match x.detail:
            case float(constant):
                return self._type(ir.DoubleType())(constant)
            case "float":
                return self._float(x.args[0], 32, ir.DoubleType())
            case "select":
                return builder.select(self.value(x.args[0], 1), *map(self._double, x.args[1:]))
            case "sqrt":
                return self._intrinsic("sqrt", self._double(x.args[0]))
        first, second = map(self._double, x.args)
        if x.detail == "min":
            return builder.select(builder.fcmp_ordered("<", first, second), first, second)
        return self._rounded(x.detail, first, second)

    def _lookup(self, x: Expr) -> Value:
        if self.count and x.uniform and x.args[0].op == "input":  # one load can leave the loop, and a gather cannot
            return splat(self.builder, Emitter(self.builder, self.inputs, 0, 8).value(x, 8), self.count)
        table = constant_bytes(self.builder.module, f"table_{x.key}", x.detail + bytes(3))  # gathers read four bytes
        base, index = self.builder.ptrtoint(table, ir.IntType(64)), self.value(x.args[0], 32)
        if self.count:
            return self.builder.and_(self._cpu.gather(base, index), self.value(255, 32))
        return self.builder.load(self.builder.gep(table, [ir.IntType(32)(0), index]))

    def _entry(self, x: Expr) -> Value:
        return entries(self.builder, self.inputs, self.value(x.args[0], bits_for(x.args[0])), self.native_bytes)

    def _high(self, x: Expr) -> Value:
        """This and the next three are for 16-bit lanes. In others, each is the arithmetic that it stands for."""
        if self.floor != 16 or not self.count:
            return self.value(apply(x, x.args), max(32, self.floor))
        return self._cpu.high(*(self.value(arg, 16) for arg in x.args))

    def _rounded_high(self, x: Expr) -> Value:
        if self.floor != 16:
            return self.value(apply(x, x.args), 32)
        return self._cpu.rounded_high(*(self.value(arg, 16) for arg in x.args))

    def _average(self, x: Expr) -> Value:
        if self.floor > 16:
            return self.value(apply(x, x.args), self.floor)
        return self._cpu.average(*(self.value(arg, max(self.floor, bits_for(*x.args))) for arg in x.args))

    def _weigh(self, x: Expr) -> Value:
        if self.floor != 16 or not self._names_instructions:
            return self.value(apply(x, x.args), max(16, self.floor))
        start, end, weight = x.args
        return self._cpu.weigh(*(self.value(arg, 16) for arg in (start, end, weight * 257)))

    @property
    def _names_instructions(self) -> bool:
        return self._cpu.has_names(self.count * self.floor // 8)

    def _dealt(self, part: Part) -> Part:
        """Halves pay only with AVX2's instructions for them, and any split gives the same bits."""
        return EVEN_AND_ODD[part.number] if part in HALVES and not self._names_instructions else part

    def _pick(self, x: Expr, factor: int = 1) -> Value:
        (word,), pick = x.args, x.detail._replace(part=self._dealt(x.detail.part))
        byte = pick.order[pick.part.number]
        if pick.part.bits == 32 and (byte in (0, 3) or not self._names_instructions):  # SSE2 cannot shuffle bytes
            return self.value((word >> 8 * byte) & 255, 32)
        sources = pick.sources(4 * self.words.count, factor)
        return move_bytes(self.builder, self.words.value(word, 32), sources, pick.part.bits)

    def _join(self, x: Expr) -> Value:
        split, kept = tuple(map(self._dealt, x.detail.split)), x.detail.kept
        lanes = self._lanes(split[0].bits)
        if split == (BYTES,):
            return as_lanes(self.builder, lanes.value(x.args[0], 8), 32)
        if split == HALVES:
            halves = [unclamped(arg) if fits(arg, 8) else arg & 255 for arg in x.args]
            return as_lanes(self.builder, self._cpu.pack(*(lanes.value(half, 16) for half in halves)), 32)
        parts = [(arg, part) for arg, part in zip(x.args, split, strict=True) if not same(arg, 0)]
        return functools.reduce(self.builder.or_, [lanes._in_place(arg, part, kept) for arg, part in parts])

    def _lanes(self, bits: int) -> "Emitter":
        """The emitter that has the same vectors, cut into lanes of `bits`."""
        if bits < 32 and bits not in self._narrower:
            self._narrower[bits] = Emitter(self.builder, self.inputs, self.count * 32 // bits, bits, self.native_bytes)
            self._narrower[bits].words = self
        return self._narrower.get(bits, self)

    def _in_place(self, x: Int, part: Part, kept: tuple[int, ...]) -> Value:
        """Words with the low byte of each lane where `part` has it, and zeros between."""
        builder, step = self.builder, part.bits // 8
        byte = int(isinstance(x, Expr) and x.op == "div" and same(x.args[1], 256))  # it may be in place already
        shift, distance = (builder.shl, part.number - byte) if part.number >= byte else (builder.lshr, 1)
        lanes = shift(self.value(x.args[0] if byte else x, part.bits), self.value(8 * distance, part.bits))
        words, wanted = as_lanes(builder, lanes, 32), range(part.number, 4, step)
        if byte or not fits(x, 8) or not set(wanted) <= set(kept):
            words = builder.and_(words, words.type(sum(255 << 8 * i for i in wanted if i in kept)))
        return opaque(builder, words)  # or LLVM makes three shuffles of a shift and a mask
