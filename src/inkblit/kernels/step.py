"""One step along a row: load a vector of pixels, pick the case that fits, and store the result."""

import contextlib
from collections.abc import Callable, Iterator

from llvmlite import ir
from numba.core import cgutils

from inkblit.kernels.memory import I8, I64, load_at, store_at
from inkblit.kernels.program import Program
from inkblit.lanes.emit import Emitter, Value, shuffle
from inkblit.lanes.expr import Expr


class Step:
    """Writes the code for `count` pixels, given the addresses of their rows."""

    def __init__(
        self, builder: ir.IRBuilder, program: Program, count: int, rows: list[Value], x: Value, numbers: Value
    ) -> None:
        self.builder, self.program, self.count = builder, program, count
        recipe = program.recipe
        self.formats = {"dst": recipe.format, "src": recipe.src_format}
        self.kinds = {name: ir.IntType(format.bits) for name, format in self.formats.items()}
        self.kinds |= {"cover": I8} if recipe.covered else {}
        self.firsts = self._addresses(rows, x)
        self.x, self.numbers = x, {slot: builder.extract_value(numbers, i) for i, slot in enumerate(recipe.slots)}

    def whole(self) -> None:
        words = {name: self._load(name, self.firsts, self.count) for name in self.kinds}
        self._blend(words, lambda result: store_at(self.builder, self.firsts["dst"], result))

    def part(self, length: Value, last_rows: list[Value]) -> None:
        """Fewer than `count` pixels: the first `k`, a power of two, and the last `k` of `last_rows`.

        They may overlap, which is harmless because both are loaded before either is stored.
        """
        builder, kinds = self.builder, self.kinds
        slots = {name: cgutils.alloca_once(builder, ir.VectorType(kinds[name], self.count)) for name in kinds}
        end = builder.add(self.x, length)
        for k in self._powers_of_two(length):
            lasts = self._addresses(last_rows, builder.sub(end, I64(k)))
            for name, slot in slots.items():
                first, last = self._load(name, self.firsts, k), self._load(name, lasts, k)
                builder.store(shuffle(builder, first, last, [i % (2 * k) for i in range(self.count)]), slot)
        words = {name: builder.load(slot) for name, slot in slots.items()}
        self._blend(words, lambda result: builder.store(result, slots["dst"]))
        result = builder.load(slots["dst"])
        for k in self._powers_of_two(length):
            for addresses, start in ((self.firsts, 0), (self._addresses(last_rows, builder.sub(end, I64(k))), k)):
                store_at(builder, addresses["dst"], shuffle(builder, result, result, list(range(start, start + k))))

    def _powers_of_two(self, length: Value) -> Iterator[int]:
        """Opens a branch for each largest power of two that `length` may hold."""
        builder, done = self.builder, self.builder.append_basic_block("sized")
        for k in (self.count >> shift for shift in range(1, self.count.bit_length() - 1)):
            with builder.if_then(builder.icmp_signed(">=", length, I64(k))):
                yield k
                builder.branch(done)
        yield 1
        builder.branch(done)
        builder.position_at_end(done)

    def _addresses(self, rows: list[Value], x: Value) -> dict[str, Value]:
        offsets = [self.builder.mul(x, I64(kind.width // 8)) for kind in self.kinds.values()]
        return dict(zip(self.kinds, map(self.builder.add, rows, offsets), strict=True))

    def _load(self, name: str, addresses: dict[str, Value], count: int) -> Value:
        return load_at(self.builder, addresses[name], ir.VectorType(self.kinds[name], count))

    def _blend(self, words: dict[str, Value], store: Callable[[Value], object]) -> None:
        builder, done = self.builder, self.builder.append_basic_block("blended")
        for known_alpha, result, lane_bits in self.program.cases:
            with contextlib.ExitStack() as branches:
                for name, solid in known_alpha.items():
                    # One pixel, tested on the otherwise idle scalar units, rules out most vectors.
                    first = load_at(builder, self.firsts[name], self.kinds[name])
                    for pixels in (first, words[name]):
                        branches.enter_context(builder.if_then(self._all_alpha(name, pixels, solid)))
                if not (isinstance(result, Expr) and result.op == "input" and result.detail == "dst"):
                    emitter = Emitter(builder, words | self.numbers, self.count, lane_bits)
                    store(emitter.value(result, self.kinds["dst"].width))
                builder.branch(done)
        builder.position_at_end(done)

    def _all_alpha(self, name: str, pixels: Value, solid: int) -> Value:
        builder, mask = self.builder, self.formats[name].alpha
        wrong = builder.icmp_unsigned("!=", builder.and_(pixels, pixels.type(mask)), pixels.type(mask * solid))
        return cgutils.is_null(builder, builder.bitcast(wrong, ir.IntType(getattr(pixels.type, "count", 1))))
