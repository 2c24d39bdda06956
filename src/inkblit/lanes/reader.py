"""The code for `loads.py`. What is the same for every lane is computed once, as a scalar."""

from collections.abc import Iterable

from llvmlite import ir

from inkblit.lanes.emit import Emitter
from inkblit.lanes.expr import Expr, Int, bounds, fits, walk
from inkblit.lanes.loads import shared_and_rest
from inkblit.lanes.vectors import (
    Value,
    as_lanes,
    as_scalars,
    ask_for_line,
    call_llvm,
    from_memory,
    load_at,
    opaque,
    shuffle,
    splat,
)
from inkblit.lanes.widths import bits_for

_I8, _I32, _I64 = (ir.IntType(bits) for bits in (8, 32, 64))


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

    def _vector(self, lanes: list[Value], loaded: bool = False) -> Value:
        return from_memory(self.builder, lanes, self.native_bytes if loaded else 0)

    def _load(self, x: Expr) -> Value:
        builder, kind = self.builder, ir.IntType(8 * x.detail)
        if not self.count:
            return load_at(builder, self.value(x.args[0], 64), kind)
        return self._vector([load_at(builder, address, kind) for address in self._addresses(*x.args)], kind != _I64)

    def _addresses(self, address: Int, ahead: Int) -> list[Value]:
        builder, (shared, offset) = self.builder, shared_and_rest(address)
        base = self.scalars.value(shared, 64)
        offsets = self._offsets(offset)
        if isinstance(ahead, Expr):
            later = builder.add(base, self.scalars.value(ahead, 64))
            for offset in offsets[::4]:
                ask_for_line(builder, builder.add(later, offset))
        return [builder.add(base, offset) for offset in offsets]

    def _offsets(self, offset: Expr) -> list[Value]:
        """As scalars. Narrow indices leave their vector in fewer steps, and scaling them is then free."""
        match offset:
            case Expr(op="mul", args=(index, int(size))) if fits(index, 16):
                narrow = self.branch()
                narrow.floor = bits_for(index)
                indices = as_scalars(self.builder, narrow.value(index, narrow.floor), signed=False)
                self._written |= narrow._written
                return [self.builder.mul(each, _I64(size)) for each in indices]
        return as_scalars(self.builder, self.value(offset, 32), signed=bounds(offset)[0] < 0)

    def _half(self, x: Expr) -> Value:
        (both,) = x.args
        if (both.key, 0) not in self._written:
            self._written[both.key, 0] = self._pair(*both.args)
        return self._written[both.key, 0][x.detail]

    def _pair(self, address: Int, ahead: Int, apart: Int) -> list[Value]:
        builder, addresses, arms = self.builder, self._addresses(address, ahead), []
        with builder.if_else(self.scalars.value(apart != 0, 1), likely=True) as (beside, same):
            with beside:
                loaded = [[load_at(builder, addresses[lane], _I64) for lane in lanes] for lanes in self._dealt_lanes]
                parts = [from_memory(builder, each, self.native_bytes) for each in loaded]
                arms.append(([self._gathered_half(parts, half) for half in (0, 1)], builder.block))
            with same:
                words = self._vector([load_at(builder, each, _I32) for each in addresses])
                arms.append(([words, words], builder.block))
        halves = [builder.phi(self._type(32)) for _ in range(2)]
        for values, block in arms:
            for half, value in zip(halves, values, strict=True):
                half.add_incoming(value, block)
        return halves

    @property
    def _dealt_lanes(self) -> list[list[int]]:
        """For two vectors of 64-bit lanes. Dealt in pairs, their halves come together in one x86 shuffle."""
        return [[lane for lane in range(self.count) if lane // 2 % 2 == part] for part in (0, 1)]

    def _gathered_half(self, parts: list[Value], half: int) -> Value:
        first, second = (opaque(self.builder, as_lanes(self.builder, part, 32)) for part in parts)
        dealt = [lane for lanes in self._dealt_lanes for lane in lanes]
        return shuffle(self.builder, first, second, [2 * dealt.index(lane) + half for lane in range(self.count)])

    def _run(self, x: Expr) -> Value:
        builder, (address, backwards, _), (size, step) = self.builder, x.args, x.detail
        length, wide = (self.count - 1) * step + size, 4 if size == 3 else size
        raw = load_at(builder, self.scalars.value(address, 64), ir.VectorType(_I8, length))
        order = [lane * step + byte if byte < size else length for lane in range(self.count) for byte in range(wide)]
        words = builder.bitcast(shuffle(builder, raw, raw.type(None), order), self._type(8 * wide))
        reversed_words = shuffle(builder, words, words, list(range(self.count))[::-1])
        return builder.select(self.scalars.value(backwards != 0, 1), reversed_words, words)

    def _look_up(self, x: Expr) -> Value:
        builder, (size, count), index = self.builder, x.detail, self.value(x.args[1], 32)
        raw = load_at(builder, self.scalars.value(x.args[0], 64), ir.VectorType(_I8, size * count))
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
        parts = [builder.add(first, builder.mul(step, step.type(lanes))) for lanes in self._dealt_lanes]
        return self._gathered_half(parts, half)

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
