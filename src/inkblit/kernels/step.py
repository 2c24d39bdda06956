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
        self.rows, self.x = dict(zip(("dst", "src", "cover"), rows, strict=True)), x
        self.numbers = {slot: builder.extract_value(numbers, i) for i, slot in enumerate(recipe.slots)}

    def whole(self) -> None:
        words = {name: self._load(name, self.x, self.count) for name in self.kinds}
        self._blend(words, lambda result: store_at(self.builder, self._address("dst", self.x), result))

    def part(self, length: Value) -> None:
        """Fewer than `count` pixels. Their first and last `k`, a power of two, overlap in one vector."""
        builder, kinds = self.builder, self.kinds
        slots = {name: cgutils.alloca_once(builder, ir.VectorType(kinds[name], self.count)) for name in kinds}
        end = builder.add(self.x, length)
        for k in self._powers_of_two(length):
            for name, slot in slots.items():
                first, last = self._load(name, self.x, k), self._load(name, builder.sub(end, I64(k)), k)
                builder.store(shuffle(builder, first, last, [i % (2 * k) for i in range(self.count)]), slot)
        words = {name: builder.load(slot) for name, slot in slots.items()}
        self._blend(words, lambda result: builder.store(result, slots["dst"]))
        result = builder.load(slots["dst"])
        for k in self._powers_of_two(length):
            for x, start in ((self.x, 0), (builder.sub(end, I64(k)), k)):
                half = shuffle(builder, result, result, list(range(start, start + k)))
                store_at(builder, self._address("dst", x), half)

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

    def _address(self, name: str, x: Value) -> Value:
        return self.builder.add(self.rows[name], self.builder.mul(x, I64(self.kinds[name].width // 8)))

    def _load(self, name: str, x: Value, count: int) -> Value:
        return load_at(self.builder, self._address(name, x), ir.VectorType(self.kinds[name], count))

    def _blend(self, words: dict[str, Value], store: Callable[[Value], object]) -> None:
        builder, done = self.builder, self.builder.append_basic_block("blended")
        for known_alpha, result, lane_bits in self.program.cases:
            with contextlib.ExitStack() as branches:
                for name, solid in known_alpha.items():
                    # One pixel, tested on the otherwise idle scalar units, rules out most vectors.
                    first = load_at(builder, self._address(name, self.x), self.kinds[name])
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
