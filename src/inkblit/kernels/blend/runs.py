"""The loop over wide rows, which looks for shortcuts in the way that its `History` advises."""

from collections.abc import Callable

from inkblit.jit.primitives import I1, I64, Variable, computed, counting, lesser, looping
from inkblit.kernels.blend.history import History
from inkblit.kernels.blend.sorting import Sorting
from inkblit.kernels.blend.step import RUN, apart
from inkblit.lanes.vectors import Value


class WideRows(Sorting):
    @apart
    def runs(self, width: Value, top: Value, bottom: Value, *ahead: Value) -> None:
        """Whole runs from the start of each row."""
        builder = self.builder
        self._history, length = History(*(Variable(builder) for _ in History._fields)), Variable(builder)
        with counting(builder, top, bottom, 1) as y:
            if not self.shortcuts:
                self._blend_all(I64(0), width, y, *ahead)
                return
            with looping(builder, I64(0), width) as x:
                miss, length.value = self._blend_shortcuts(x.index, width, y, *ahead), I64(0)
                fitted = builder.sub(miss, x.index)
                self._note(History.after_shortcuts, fitted)
                with builder.if_then(builder.icmp_signed("<", miss, width)):
                    self._blend_misses(miss, width, y, length, *ahead)
                x.step = builder.add(fitted, length.value)

    def _blend_shortcuts(self, start: Value, end: Value, y: Value, *ahead: Value) -> Value:
        """Up to the first run that fits none. Returns where that is."""
        builder, reached = self.builder, Variable(self.builder)
        fitted, stopped = builder.append_basic_block("fitted"), builder.append_basic_block("stopped")
        with looping(builder, start, end) as x:
            x.step, reached.value = I64(self.run), x.index
            self.prefetch(x.index, y, *ahead)
            self.whole(x.index, y, self.shortcuts, RUN, fitted)
            builder.branch(stopped)
            builder.position_at_end(fitted)
        reached.value = end
        builder.branch(stopped)
        builder.position_at_end(stopped)
        return reached.value

    def _blend_misses(self, x: Value, end: Value, y: Value, length: Variable, *ahead: Value) -> None:
        """A run that fits no shortcut, and perhaps more. It sets `length`."""
        builder, untested = self.builder, self._history.untested.value
        (sorts,) = computed(builder, lambda *history: [History(*history).wants_sorting(self.calm)], *self._values)
        is_one_run = builder.icmp_signed("==", builder.or_(sorts, untested), I64(0))
        with builder.if_else(is_one_run, likely=True) as (one_run, more):
            with one_run:
                length.value = I64(self.run)
                self.whole(x, y, self.others, RUN)
                self._note(History.after_misses, length.value, I64(self.calm))
            with more, builder.if_else(builder.trunc(sorts, I1)) as (sorting, blending):
                with sorting:
                    length.value, in_vain = self.blend_sorted(x, end, y, *ahead)
                    self._note(History.after_sorting, length.value, in_vain)
                with blending:
                    length.value = lesser(builder, builder.sub(end, x), untested)
                    self._blend_all(x, builder.add(x, length.value), y, *ahead)
                    self._note(History.after_misses, length.value, I64(self.calm))

    @apart
    def _blend_all(self, start: Value, end: Value, y: Value, *ahead: Value) -> None:
        with counting(self.builder, start, end, self.run) as x:
            self.prefetch(x, y, *ahead)
            self.whole(x, y, self.others, RUN)

    @property
    def _values(self) -> list[Value]:
        return [variable.value for variable in self._history]

    def _note(self, event: Callable[..., History], *given: Value) -> None:
        count = len(History._fields)
        after = computed(
            self.builder, lambda *each: event(History(*each[:count]), *each[count:]), *self._values, *given
        )
        for variable, value in zip(self._history, after, strict=True):
            variable.value = value
