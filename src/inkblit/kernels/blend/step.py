"""One step along a row: load pixels in vectors, pick the case that fits them, and store the result."""

import functools
from collections.abc import Iterator, Sequence

from llvmlite import ir
from numba.core import cgutils

from inkblit.formula.program import CLEAR_OR_SOLID, SOLID, Case
from inkblit.formula.recipe import Recipe
from inkblit.jit.compiling import vector_bytes
from inkblit.jit.memory import I8, I64, load_at, store_at
from inkblit.lanes.emit import Emitter, Value, shuffle

Words = dict[str, Value]


class Step:
    """Writes code on vectors of `count` pixels. Rows are the addresses of `dst`, `src` and `cover`."""

    def __init__(
        self, builder: ir.IRBuilder, recipe: Recipe, cases: Sequence[Case], count: int, numbers: Value
    ) -> None:
        self.builder, self.cases, self.count = builder, cases, count
        self.reads_source = recipe.reads_source
        self.alphas = {"dst": recipe.format.alpha, "src": recipe.src_format.alpha, "cover": 0xFF}
        self.kinds = {"dst": ir.IntType(recipe.format.bits), "src": ir.IntType(recipe.src_format.bits)}
        self.kinds |= {"cover": I8} if recipe.covered else {}
        self.numbers = {slot: builder.extract_value(numbers, i) for i, slot in enumerate(recipe.slots)}

    def whole(self, rows: list[Value], x: Value, vectors: int) -> None:
        """Several vectors, which all take the same case."""
        builder = self.builder
        starts = [builder.add(x, I64(i * self.count)) for i in range(vectors)]
        for case in self._choose([self._load(rows, start, self.count) for start in starts]):
            with cgutils.for_range(builder, I64(vectors)) as loop:
                start = builder.add(x, builder.mul(loop.index, I64(self.count)))
                result = self._result(case, self._load(rows, start, self.count))
                store_at(builder, self._addresses(rows, start)["dst"], result)

    def part(self, rows: list[Value], last_rows: list[Value], x: Value, length: Value) -> None:
        """Less than a vector: the first `k` pixels, a power of two, and the last `k` of `last_rows`.

        They may overlap, which is harmless because both are loaded before either is stored.
        """
        builder, kinds = self.builder, self.kinds
        slots = {name: cgutils.alloca_once(builder, ir.VectorType(kinds[name], self.count)) for name in kinds}
        end = builder.add(x, length)
        for k in self._powers_of_two(length):
            first, last = self._load(rows, x, k), self._load(last_rows, builder.sub(end, I64(k)), k)
            for name, slot in slots.items():
                builder.store(shuffle(builder, first[name], last[name], [i % (2 * k) for i in range(self.count)]), slot)
        words = {name: builder.load(slot) for name, slot in slots.items()}
        for case in self._choose([words]):
            builder.store(self._result(case, words), slots["dst"])
        result = builder.load(slots["dst"])
        for k in self._powers_of_two(length):
            for where, start, lane in ((rows, x, 0), (last_rows, builder.sub(end, I64(k)), k)):
                half = shuffle(builder, result, result, list(range(lane, lane + k)))
                store_at(builder, self._addresses(where, start)["dst"], half)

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

    def _choose(self, vectors: list[Words]) -> Iterator[Case]:
        """Opens a branch for each case that changes the destination."""
        builder, done = self.builder, self.builder.append_basic_block("blended")
        for case in self.cases:
            holds = cgutils.true_bit
            for name, known in case.known_alpha.items():
                holds = builder.and_(holds, self._all_are(known, [words[name] for words in vectors], self.alphas[name]))
            with builder.if_then(holds):
                if not case.gives("dst"):
                    yield case
                builder.branch(done)
        builder.unreachable()  # the last case assumes nothing
        builder.position_at_end(done)

    def _all_are(self, known: int, vectors: list[Value], alpha: int) -> Value:
        builder, kind = self.builder, vectors[0].type
        if known == CLEAR_OR_SOLID:  # adding 1 makes those two 1 and 0, and no other alpha
            one = alpha & -alpha
            vectors, alpha = [builder.add(vector, kind(one)) for vector in vectors], alpha - one
        pixels = functools.reduce(builder.and_ if known == SOLID else builder.or_, vectors)
        wrong = builder.icmp_unsigned("!=", builder.and_(pixels, kind(alpha)), kind(alpha if known == SOLID else 0))
        return cgutils.is_null(builder, builder.bitcast(wrong, ir.IntType(self.count)))

    def _result(self, case: Case, words: Words) -> Value:
        emitter = Emitter(self.builder, words | self.numbers, self.count, case.lane_bits, vector_bytes())
        return emitter.value(case.result, self.kinds["dst"].width)

    def _addresses(self, rows: list[Value], x: Value) -> Words:
        offsets = [self.builder.mul(x, I64(kind.width // 8)) for kind in self.kinds.values()]
        return dict(zip(self.kinds, map(self.builder.add, rows, offsets), strict=True))

    def _load(self, rows: list[Value], x: Value, count: int) -> Words:
        words = {}
        for name, address in self._addresses(rows, x).items():
            kind = ir.VectorType(self.kinds[name], count)
            is_absent = name == "src" and not self.reads_source  # there may be no memory at its address
            words[name] = kind(None) if is_absent else load_at(self.builder, address, kind)
        return words
