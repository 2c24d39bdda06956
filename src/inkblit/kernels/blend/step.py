"""One step along a row: load pixels in vectors, pick the case that fits them, and store the result."""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence

from llvmlite import ir

from inkblit.formula.program import CLEAR_OR_SOLID, SOLID, Case
from inkblit.formula.recipe import Recipe
from inkblit.jit.compiling import vector_bytes
from inkblit.jit.primitives import I1, I32, I64, call_apart, on_stack, repeat
from inkblit.kernels.blend.streams import number_offsets, streams
from inkblit.kernels.blend.words import load_words, store_words
from inkblit.lanes.emit import Emitter
from inkblit.lanes.vectors import Value, ask_for_line, opaque, pointer_at, shuffle, size_of

Words = dict[str, Value]

RUN = 4
"""Vectors that are tested together."""


def apart(method: Callable[..., Value]) -> Callable[..., Value]:
    """Makes a function of a `Step`'s loop. Inside another loop, LLVM would load its constants again at every step."""

    def call(step: "Step", *where: Value) -> Value:
        rows = [value for name in streams(step.recipe) for value in step.streams[name]]

        def inside(builder: ir.IRBuilder, *values: Value) -> Value:
            given = values[: len(rows)], values[len(rows) : -len(where)]
            return method(type(step)(builder, step.recipe, step.cases, step.count, *given), *values[-len(where) :])

        return call_apart(step.builder, method.__name__, inside, *rows, *step.numbers, *where)

    return call


class Step:
    """Writes code on vectors of `count` pixels. `rows` has the address and then the pitch of each stream."""

    def __init__(
        self, builder: ir.IRBuilder, recipe: Recipe, cases: Sequence[Case], count: int, rows: Value, numbers: Value
    ) -> None:
        self.builder, self.recipe, self.numbers, self.count, self.run = builder, recipe, numbers, count, RUN * count
        self.cases, self.shortcuts = cases, [case for case in cases if case.is_shortcut]
        self.others = [case for case in cases if not case.is_shortcut]
        self.alphas = {"dst": recipe.format.alpha, "src": recipe.src_format.alpha, "cover": 0xFF}
        self.kinds = {name: kind for name, kind in streams(recipe).items() if kind}
        self.sizes = {name: recipe.sizes.get(name, kind.width // 8) for name, kind in self.kinds.items()}
        self.streams = dict(zip(streams(recipe), zip(rows[::2], rows[1::2], strict=True), strict=True))
        given = zip(number_offsets(recipe), numbers, strict=False)
        self.constants = {slot: builder.trunc(number, I32) for slot, number in given}
        self.constants["src"] = ir.VectorType(ir.IntType(recipe.src_format.bits), count)(None)  # unless it is read

    def on_case(self, case: Case) -> None:
        """Writes whatever else is to happen where a case is taken."""

    def whole(self, x: Value, y: Value, cases: Sequence[Case], vectors: int, done: ir.Block | None = None) -> None:
        """Several vectors, which all take the first of `cases` that fits them, if any does, and then go to `done`."""
        builder = self.builder
        starts = [builder.add(x, I64(i * self.count)) for i in range(vectors)]
        for case in self._choose([self.load(start, y, self.count) for start in starts], cases, done):
            with repeat(builder, vectors) as loop:
                start = builder.add(x, builder.mul(loop.index, I64(self.count)))
                self.store(start, y, self._result(case, self.load(start, y, self.count)))

    def part(self, x: Value, y: Value, last_y: Value, length: Value) -> None:
        """Less than a vector: the first `k` pixels, a power of two, and the last `k` of the row `last_y`.

        They may overlap, which is harmless because both are loaded before either is stored.
        """
        builder = self.builder
        slots = {name: on_stack(builder, ir.VectorType(kind, self.count)) for name, kind in self.kinds.items()}
        end = builder.add(x, length)
        for k in self._powers_of_two(length):
            first, last = self.load(x, y, k), self.load(builder.sub(end, I64(k)), last_y, k)
            for name, slot in slots.items():
                builder.store(shuffle(builder, first[name], last[name], [i % (2 * k) for i in range(self.count)]), slot)
        result = self.blended({name: builder.load(slot) for name, slot in slots.items()})
        for k in self._powers_of_two(length):
            for start, row, lane in ((x, y, 0), (builder.sub(end, I64(k)), last_y, k)):
                half = shuffle(builder, result, result, list(range(lane, lane + k)))
                self.store(start, row, half)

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

    def blended(self, words: Words) -> Value:
        result = on_stack(self.builder, words["dst"].type)
        self.builder.store(words["dst"], result)
        for case in self._choose([words], self.cases):
            self.builder.store(self._result(case, words), result)
        return self.builder.load(result)

    def _choose(self, vectors: list[Words], cases: Sequence[Case], done: ir.Block | None = None) -> Iterator[Case]:
        """Opens a branch for each case that changes the destination."""
        builder, after = self.builder, self.builder.append_basic_block("chosen")
        for on_source, alike in itertools.groupby(cases, lambda case: "src" in case.known_alpha):
            # One partly clear pixel rules out every shortcut for the source, so try one vector first.
            tries_one = on_source and len(vectors) > 1
            with builder.if_then(self._all_are(CLEAR_OR_SOLID, "src", vectors[:1]) if tries_one else I1(1)):
                for case in alike:
                    with builder.if_then(self._fits(case, vectors)):
                        self.on_case(case)
                        if not case.gives("dst"):
                            yield case
                        builder.branch(done or after)
        builder.branch(after)
        builder.position_at_end(after)

    def _fits(self, case: Case, vectors: list[Words]) -> Value:
        tests = [self._all_are(known, name, vectors) for name, known in case.known_alpha.items()]
        return functools.reduce(self.builder.and_, tests, I1(1))

    def _all_are(self, known: int, name: str, loaded: list[Words]) -> Value:
        vectors = [(self.constants | words)[name] for words in loaded]
        return _is_zero(self.builder, misfits(self.builder, known, vectors, self.alphas[name]))

    def _result(self, case: Case, words: Words) -> Value:
        emitter = Emitter(self.builder, self.constants | words, self.count, case.lane_bits, vector_bytes())
        return emitter.value(case.result, self.kinds["dst"].width)

    def address(self, name: str, x: Value, y: Value) -> Value:
        """As a pointer, so that LLVM can serve every stream with one index."""
        builder, (first, pitch) = self.builder, self.streams[name]
        row = pointer_at(builder, builder.add(first, builder.mul(y, pitch)))
        return pointer_at(builder, row, offset=builder.mul(x, I64(self.sizes[name])))

    def prefetch(self, x: Value, y: Value, across: Value, down: Value) -> None:
        """The run that is so far ahead, unless that is no way at all."""
        builder = self.builder
        with builder.if_then(builder.icmp_signed("!=", builder.or_(across, down), I64(0))):
            for name, size in self.sizes.items():
                start = self.address(name, builder.add(x, across), builder.add(y, down))
                for offset in range(0, self.run * size, 64):
                    ask_for_line(builder, pointer_at(builder, start, offset=offset))

    def load(self, x: Value, y: Value, count: int) -> Words:
        return {
            name: load_words(self.builder, self.address(name, x, y), size, count) for name, size in self.sizes.items()
        }

    def store(self, x: Value, y: Value, words: Value) -> None:
        store_words(self.builder, self.address("dst", x, y), self.sizes["dst"], words)


def misfits(builder: ir.IRBuilder, known: int, vectors: list[Value], alpha: int) -> Value:
    """Zero in each lane where the `alpha` bits of all the vectors are as `known` says."""
    kind = vectors[0].type
    if known == CLEAR_OR_SOLID:  # adding 1 makes those two 1 and 0, and no other alpha
        one = alpha & -alpha
        vectors, alpha = [builder.add(vector, kind(one)) for vector in vectors], alpha - one
    pixels = functools.reduce(builder.and_ if known == SOLID else builder.or_, vectors)
    # Hidden, or LLVM would move the mask among the vectors, and x86 could not test it in one instruction.
    return builder.and_(builder.not_(opaque(builder, pixels)) if known == SOLID else pixels, kind(alpha))


def _is_zero(builder: ir.IRBuilder, vector: Value) -> Value:
    """As one wide number, which x86 tests in one instruction."""
    bits = builder.bitcast(vector, ir.IntType(8 * size_of(vector)))
    return builder.icmp_unsigned("==", bits, bits.type(0))
