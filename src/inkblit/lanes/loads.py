"""Traced reads of memory, and their code. What is the same for every lane is computed once, as a scalar."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypeVar

from llvmlite import ir

from inkblit.lanes.emit import Emitter
from inkblit.lanes.expr import Expr, Int, bounds, node, variable, walk
from inkblit.lanes.ops import where
from inkblit.lanes.records import layout
from inkblit.lanes.vectors import (
    Value,
    as_lanes,
    as_scalars,
    ask_for_line,
    call_llvm,
    from_memory,
    opaque,
    shuffle,
    splat,
)
from inkblit.lanes.widths import bits_for

R = TypeVar("R")

_I8, _I32, _I64 = (ir.IntType(bits) for bits in (8, 32, 64))
_HUGE = 1 << 60
SMALL_TABLE = 16


def is_uniform(x: Int) -> bool:
    return not isinstance(x, Expr) or x.uniform


def load(address: Int, size: int, span: tuple[int, int] | None = None, ahead: Int = 0) -> Int:
    """The little-endian number at each lane's address. Those must lie within 2 GiB of their common part.

    `ahead` is how many bytes further on a later load will read, for the cache's sake.
    """
    return node("load", (address, ahead), *span or (0, (1 << 8 * size) - 1), size)


def load_run(address: Int, size: int, step: int, backwards: Int = 0) -> Int:
    """Numbers `step` bytes apart from one `address` up, in the opposite order where `backwards`."""
    return node("run", (address, backwards, variable("lane", 0, 255)), 0, (1 << 8 * size) - 1, (size, step))


def look_up(address: Int, size: int, count: int, index: Int) -> Int:
    """Each lane's item of a table that is read whole. `count` is a power of two, up to `SMALL_TABLE`."""
    return node("look_up", (address, index), 0, (1 << 8 * size) - 1, (size, count))


def fields(record: Callable[..., R], address: Int) -> R:
    """The record at `address`. Only the fields that are used are read."""
    return record(*(load(address + offset, size, (lo, hi)) for offset, size, lo, hi in layout(record)))


def times(x: Int, y: Int) -> Int:
    """`x * y`, where the product is known to fit in 64 bits though the ranges do not show it."""
    if max(abs(i * j) for i in bounds(x) for j in bounds(y)) <= _HUGE:
        return x * y
    return node("mul", (x, y) if isinstance(x, Expr) else (y, x), -_HUGE, _HUGE)


def strided(x: Int, stride: Int) -> Int:
    """`times`, with the part of `x` that all lanes share kept apart, so that loads can share the rest."""
    shared, rest = _shared_and_rest(x)
    return times(shared, stride) + times(rest, stride)


def modulo(x: Int, n: Int) -> Int:
    """`x % n`, for `n` above 0 and values of any size."""
    if isinstance(x, int) and x == 0:
        return 0
    if is_uniform(x) or max(map(abs, (*bounds(x), *bounds(n)))) >= 1 << 32:
        return node("modulo", (x, n), 0, bounds(n)[1] - 1)
    return either(n & n - 1 == 0, x & n - 1, x % n)


def ramp(first: Int, step: Int, bits: int, lane: Int) -> tuple[Int, Int]:
    """The whole part and the fraction of `first + lane * step`, which has `bits` of fraction.

    A whole part that may not fit in 32 bits is only right in those.
    """
    total, mask = first + lane * step, (1 << bits) - 1
    if is_uniform(total) or not (is_uniform(first) and is_uniform(step)):
        return total >> bits, total & mask
    span = bounds(total >> bits) if bits_for(total >> bits) <= 32 else (0, 0xFFFFFFFF)
    whole = node("ramp", (first, step, lane), *span, (bits, 1))
    return whole, node("ramp", (first, step, lane), 0, 0xFFFFFFFF, (bits, 0)) >> 32 - bits


def permuted(x: Int, lanes: Int) -> Int:
    """For each lane, the value of `x` in the lane that it names."""
    return x if is_uniform(x) else node("permuted", (x, lanes), x.lo, x.hi)


def either(condition: Int, x: Int, y: Int) -> Int:
    """`where`, which branches if the condition is the same for every lane, and so computes only one arm."""
    if isinstance(condition, Expr) and condition.uniform and not (is_uniform(x) and is_uniform(y)):
        return node("either", (condition != 0, x, y), min(*bounds(x), *bounds(y)), max(*bounds(x), *bounds(y)))
    return where(condition, x, y)


class _Formula(NamedTuple):
    names: tuple[str, ...]
    result: Expr
    lane_bits: int


def applied(result: Int, lane_bits: int, inputs: Mapping[str, Int]) -> Int:
    """A formula's `result` for these inputs, in vectors, written just as a kernel would write it."""
    if not isinstance(result, Expr):
        return result
    per_lane = variable("lane", 0, 255)
    return node("applied", (*inputs.values(), per_lane), *bounds(result), _Formula(tuple(inputs), result, lane_bits))


def _terms(x: Int) -> list[Int]:
    return [term for arg in x.args for term in _terms(arg)] if not is_uniform(x) and x.op == "add" else [x]


def _shared_and_rest(x: Int) -> tuple[Int, Int]:
    """`x` as a sum of what all lanes share, and what they do not."""
    terms = _terms(x)
    return sum(filter(is_uniform, terms)), sum(term for term in terms if not is_uniform(term))


class Reader(Emitter):
    """Writes expressions that read memory. The input `lane` is each lane's number."""

    def __init__(
        self, builder: ir.IRBuilder, inputs: dict[str, Value], count: int = 0, floor: int = 64, native_bytes: int = 16
    ) -> None:
        lanes = {"lane": ir.VectorType(_I32, count)(list(range(count)))} if count else {}
        super().__init__(builder, inputs | lanes, count, floor, native_bytes)
        self.scalars = Reader(builder, inputs) if count else self

    def value(self, x: Int, bits: int) -> Value:
        if self.count and isinstance(x, Expr) and x.uniform:
            return splat(self.builder, self.scalars.value(x, bits), self.count)
        if isinstance(x, Expr) and not self.count and 1 < bits < 64:  # so that every width shares what was prepared
            return self._resize(self.value(x, 64), bits)
        return super().value(x, bits)

    def branch(self, **inputs: Value) -> "Reader":
        """For code that may not run, whose values the code after it must not use. It may know more inputs."""
        inner = Reader(self.builder, self.inputs | inputs, self.count, self.floor, self.native_bytes)
        inner._written, inner.scalars._written = dict(self._written), dict(self.scalars._written)
        return inner

    def assuming(self, truths: Iterable[tuple[Expr, int]]) -> "Reader":
        """A branch in which each of these, which are the same for every lane, has that value."""
        inner = self.branch()
        for x, value in truths:
            inner.scalars._written |= {(x.key, bits): ir.IntType(bits)(value) for bits in (1, 64)}
        return inner

    def prepare(self, roots: Iterable[Int]) -> None:
        """Before a loop, compute every scalar under `roots` whose inputs are known. LLVM drops those not needed."""
        known: dict[str, bool] = {}

        def is_known(x: Int) -> bool:
            if isinstance(x, Expr) and x.key not in known:
                operands = [is_known(arg) for arg in x.args]
                known[x.key] = x.uniform and all(operands) and (x.op != "input" or x.detail in self.scalars.inputs)
                if known[x.key] and x.op != "double":
                    for bits in (1, 64) if bounds(x) == (0, 1) else (64,):
                        self.scalars.value(x, bits)
            return not isinstance(x, Expr) or known[x.key]

        for root in roots:
            is_known(root)

    def _read(self, address: Value, kind: ir.Type) -> Value:
        return self.builder.load(self.builder.inttoptr(address, kind.as_pointer()), align=1, typ=kind)

    def _vector(self, lanes: list[Value], loaded: bool = False) -> Value:
        return from_memory(self.builder, lanes, self.native_bytes if loaded else 0)

    def _load(self, x: Expr) -> Value:
        builder, kind, (address, ahead) = self.builder, ir.IntType(8 * x.detail), x.args
        if not self.count:
            return self._read(self.value(address, 64), kind)
        shared, offset = _shared_and_rest(address)
        base = self.scalars.value(shared, 64)
        offsets = as_scalars(builder, self.value(offset, 32), signed=bounds(offset)[0] < 0)
        if isinstance(ahead, Expr):
            later = builder.add(base, self.scalars.value(ahead, 64))
            for offset in offsets[::4]:
                ask_for_line(builder, builder.add(later, offset))
        return self._vector([self._read(builder.add(base, each), kind) for each in offsets], kind != _I64)

    def _run(self, x: Expr) -> Value:
        builder, (address, backwards, _), (size, step) = self.builder, x.args, x.detail
        length, wide = (self.count - 1) * step + size, 4 if size == 3 else size
        raw = self._read(self.scalars.value(address, 64), ir.VectorType(_I8, length))
        order = [lane * step + byte if byte < size else length for lane in range(self.count) for byte in range(wide)]
        words = builder.bitcast(shuffle(builder, raw, raw.type(None), order), self._type(8 * wide))
        reversed_words = shuffle(builder, words, words, list(range(self.count))[::-1])
        return builder.select(self.scalars.value(backwards != 0, 1), reversed_words, words)

    def _look_up(self, x: Expr) -> Value:
        builder, (size, count), index = self.builder, x.detail, self.value(x.args[1], 32)
        raw = self._read(self.scalars.value(x.args[0], 64), ir.VectorType(_I8, size * count))
        vector = 4 * self.count
        parts = [
            as_lanes(builder, shuffle(builder, raw, raw, [(start + i) % (size * count) for i in range(vector)]), 32)
            for start in range(0, size * count, vector)
        ]
        offset = builder.mul(index, index.type(size))
        lane = builder.and_(builder.lshr(offset, index.type(2)), index.type(self.count - 1))
        word = self._permute(parts[0], lane)
        if len(parts) > 1:
            word = builder.select(
                builder.icmp_signed(">=", offset, index.type(vector)), self._permute(parts[1], lane), word
            )
        shift = builder.shl(builder.and_(offset, index.type(3)), index.type(3))
        return builder.and_(builder.lshr(word, shift), index.type(x.hi))

    def _min(self, x: Expr) -> Value:
        """Hidden, or LLVM would test whether it changed a lane by an unsigned comparison, which AVX2 lacks."""
        return opaque(self.builder, super()._min(x)) if self.count else super()._min(x)

    def _ramp(self, x: Expr) -> Value:
        """One half of each 64-bit lane, with the point between the halves."""
        builder, (bits, half), count = self.builder, x.detail, self.count // 2
        scaled = (builder.shl(self.scalars.value(arg, 64), _I64(32 - bits)) for arg in x.args[:2])
        first, step = (splat(builder, each, count) for each in scaled)
        # The lanes are dealt in pairs, which is how one x86 shuffle takes them from two vectors.
        dealt = [[lane for lane in range(self.count) if lane // 2 % 2 == part] for part in (0, 1)]
        parts = [as_lanes(builder, builder.add(first, builder.mul(step, step.type(lanes))), 32) for lanes in dealt]
        order = [2 * (dealt[0] + dealt[1]).index(lane) + half for lane in range(self.count)]
        return shuffle(builder, opaque(builder, parts[0]), opaque(builder, parts[1]), order)

    def _permuted(self, x: Expr) -> Value:
        return self._permute(*(self.value(arg, 32) for arg in x.args))

    def _permute(self, values: Value, lanes: Value) -> Value:
        if self.native_bytes >= 32:
            return call_llvm(self.builder, "llvm.x86.avx2.permd", values.type, values, lanes)
        pick = self.builder.extract_element
        return self._vector([pick(values, pick(lanes, _I32(i))) for i in range(self.count)])

    def _applied(self, x: Expr) -> Value:
        names, result, lane_bits = x.detail
        given, inputs = dict(zip(names, x.args, strict=False)), {}
        for each in filter(lambda each: each.op == "input", walk(result)):
            reader, bits = (self.scalars, 64) if each.uniform else (self, bits_for(each))
            inputs[each.detail] = reader.value(given[each.detail], bits)
        return Emitter(self.builder, inputs, self.count, lane_bits, self.native_bytes).value(result, bits_for(result))

    def _either(self, x: Expr) -> Value:
        builder, arms = self.builder, []
        with builder.if_else(self.scalars.value(x.args[0], 1)) as branches:
            for branch, arm in zip(branches, x.args[1:], strict=True):
                with branch:
                    arms.append((self.branch().value(arm, 32), builder.block))
        result = builder.phi(self._type(32))
        for value, block in arms:
            result.add_incoming(value, block)
        return result

    def _modulo(self, x: Expr) -> Value:
        """A power of two, as the sides of most maps are, needs no division."""
        if self.count:
            return self._remainder(x)
        builder, (top, bottom) = self.builder, (self.value(arg, 64) for arg in x.args)
        mask, before = builder.sub(bottom, _I64(1)), builder.block
        masked = builder.and_(top, mask)
        with builder.if_then(builder.icmp_unsigned("!=", builder.and_(bottom, mask), _I64(0)), likely=False):
            rest, divided = builder.zext(self.branch()._remainder(x), _I64), builder.block
        result = builder.phi(_I64)
        result.add_incoming(masked, before)
        result.add_incoming(rest, divided)
        return result

    def _remainder(self, x: Expr) -> Value:
        builder = self.builder
        if bounds(x.args[0])[0] >= 0 and bounds(x.args[0])[1] < 1 << 32 and x.hi < 1 << 31:
            return builder.urem(*(self.value(arg, 32) for arg in x.args))
        top, bottom = (self.value(arg, 64) for arg in x.args)
        rest = builder.srem(top, bottom)
        return builder.select(builder.icmp_signed("<", rest, rest.type(None)), builder.add(rest, bottom), rest)

    def _div(self, x: Expr) -> Value:
        top, bottom = x.args
        if isinstance(bottom, Expr) and bottom.op == "exp2":
            lo, hi = bounds(top)
            bits = 32 if self.count and lo >= -(1 << 31) and hi < 1 << 31 + (lo >= 0) else 64
            shift = self.builder.ashr if lo < 0 else self.builder.lshr
            return shift(self.value(top, bits), self.value(bottom.args[0], bits))
        if isinstance(bottom, Expr) and not self.count and min(bounds(top)[0], bottom.lo) >= 0:
            bits = 32 if max(bounds(top)[1], bottom.hi) < 1 << 32 else 64
            return self.builder.udiv(self.value(top, bits), self.value(bottom, bits))
        return super()._div(x)
