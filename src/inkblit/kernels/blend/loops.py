"""The loops of `Step`s over some rows: a vector at a time, or less than one."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager

from inkblit.formula.program import Case
from inkblit.jit.memory import load_record
from inkblit.jit.primitives import I64, Variable, counting, looping
from inkblit.kernels.blend.step import Step, apart
from inkblit.kernels.records import Span
from inkblit.lanes.vectors import Value

_HERE = I64(0)
_MISS = 3
"""A test of each vector's alpha pays while at most one in this many fails it."""


class Loops(Step):
    _credit: Variable | None = None
    """In `rows_while_stark`, a place that gains every pixel, and pays for each that misses the first case."""

    def rows(self, spans: Value, span_step: Value, top: Value, bottom: Value) -> None:
        """A `Span` of each row."""
        with self._each_row(spans, span_step, top, bottom) as (_, start, end):
            self._row(start, end)

    def rows_while_stark(self, spans: Value, span_step: Value, top: Value, bottom: Value, grace: Value) -> Value:
        """As `rows`, for as long as most vectors take the first case, if there is one. Returns the next row.

        It starts as if `grace` pixels had.
        """
        if not self.cases:
            return top
        builder, stopped = self.builder, self.builder.append_basic_block("stopped")
        stop, self._credit = Variable(builder), Variable(builder)
        stop.value, self._credit.value = bottom, grace
        with self._each_row(spans, span_step, top, bottom) as (y, start, end):
            credit = self._credit.value
            with builder.if_then(builder.icmp_signed("<", credit, I64(0)), likely=False):
                stop.value = y
                builder.branch(stopped)
            self._credit.value = builder.add(credit, builder.sub(end, start))
            self._row(start, end)
        builder.branch(stopped)
        builder.position_at_end(stopped)
        return stop.value

    def on_case(self, case: Case) -> None:
        if self._credit is not None and case is not self.cases[0]:
            self._credit.value = self.builder.sub(self._credit.value, I64(_MISS * self.count))

    def _row(self, start: Value, end: Value) -> None:
        """The last vector may overlap the one before, so it is computed first and stored last."""
        last = self.builder.sub(end, I64(self.count))
        result = self.blended(self.load(last, _HERE, self.count))
        with counting(self.builder, start, last, self.count) as x:
            self.whole(x, _HERE, self.cases, 1)
        self.store(last, _HERE, result)

    @contextmanager
    def _each_row(self, spans: Value, step: Value, top: Value, bottom: Value) -> Iterator[list[Value]]:
        """Opens a loop in which the row is `_HERE`. Gives its number, and its span. With no `step`, all have one."""
        builder, streams = self.builder, self.streams
        cursors = {name: Variable(builder) for name in streams}
        for name, (first, pitch) in streams.items():
            cursors[name].value = builder.add(first, builder.mul(top, pitch))
        alike = builder.select(builder.icmp_signed("==", step, I64(0)), builder.sub(bottom, top), I64(1))
        with counting(builder, top, bottom, alike) as group:
            span = load_record(builder, Span, builder.add(spans, builder.mul(group, step)))
            with looping(builder, group, builder.add(group, alike)) as y:
                self.streams = {name: (cursors[name].value, pitch) for name, (_, pitch) in streams.items()}
                yield [y.index, *span]
                for name, (first, pitch) in self.streams.items():
                    cursors[name].value = builder.add(first, pitch)

    @apart
    def parts(self, start: Value, end: Value, top: Value, bottom: Value) -> None:
        """Less than a vector of each row."""
        builder, length = self.builder, self.builder.sub(end, start)
        # The first and last pixels of a power of two would be the same ones, so take the next row's.
        in_pairs = builder.zext(builder.icmp_signed("==", builder.ctpop(length), I64(1)), I64)
        with counting(builder, top, bottom, builder.add(in_pairs, I64(1))) as y:
            below = builder.add(y, in_pairs)
            self.part(start, y, builder.select(builder.icmp_signed("<", below, bottom), below, y), length)

    def is_packed(self, width: Value) -> Value:
        """Whether, in every stream, each row starts where the one before ends."""
        builder = self.builder
        row_bytes = {name: builder.mul(width, I64(size)) for name, size in self.sizes.items()}
        tests = [builder.icmp_signed("==", self.streams[name][1], length) for name, length in row_bytes.items()]
        return functools.reduce(builder.and_, tests)
