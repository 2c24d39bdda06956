"""The loop over wide rows. It finds their shortcuts in whichever way the picture has lately made cheapest.

- Across large shapes, each run of vectors is tested, as the branch is predictable.
- Among small shapes it is not, so stretches of the row are sorted by case.
- Where neither saves much, as in a translucent layer, most pixels go untested.
"""

from llvmlite import ir

from inkblit.jit.primitives import I64, Variable, counting, least, looping
from inkblit.kernels.blend.sorting import STRETCH, Sorting
from inkblit.kernels.blend.step import RUN, apart
from inkblit.lanes.vectors import Value

_EDGE = 256
"""An edge is a run that fits no shortcut, after one that did. It adds this to the trouble, and each pixel takes 1 off.
Sorting starts at an edge that finds the trouble above this.
"""
_PATIENCE = 8
"""For so many pixels in a row that fit no shortcut, one more goes untested."""
_MOST_UNTESTED = 8 * STRETCH


def _less(builder: ir.IRBuilder, x: Value, y: Value) -> Value:
    """`x - y`, down to 0."""
    return builder.sub(x, least(builder, x, y))


class Runs(Sorting):
    @apart
    def runs(self, width: Value, top: Value, bottom: Value, *ahead: Value) -> None:
        """Whole runs from the start of each row."""
        builder, self._ahead = self.builder, ahead
        trouble, streak, self._step, self._untested, self._last_untested = (Variable(builder) for _ in range(5))
        with counting(builder, top, bottom, 1) as y:
            if not self.shortcuts:
                self._blend_all(I64(0), width, y, *ahead)
                return
            with looping(builder, I64(0), width) as x:
                miss, step = self._blend_shortcuts(x.index, width, y), self._step
                fitted, step.value = builder.sub(miss, x.index), I64(0)
                is_edge = builder.icmp_signed("!=", fitted, I64(0))
                streak.value = builder.select(is_edge, I64(0), streak.value)
                trouble.value = _less(builder, trouble.value, fitted)
                with builder.if_then(builder.icmp_signed("<", miss, width)):
                    is_busy = builder.and_(is_edge, builder.icmp_signed(">", trouble.value, I64(_EDGE)))
                    self._blend_missed(miss, width, y, is_busy, streak.value)
                    raised = builder.add(trouble.value, builder.select(is_edge, I64(_EDGE), I64(0)))
                    with builder.if_then(builder.not_(is_busy)):
                        trouble.value = _less(builder, raised, step.value)
                        streak.value = builder.add(streak.value, step.value)
                x.step = builder.add(fitted, step.value)

    def _blend_shortcuts(self, start: Value, end: Value, y: Value) -> Value:
        """Up to the first run that fits none. Returns where that is."""
        builder, reached = self.builder, Variable(self.builder)
        fitted, stopped = builder.append_basic_block("fitted"), builder.append_basic_block("stopped")
        with looping(builder, start, end) as x:
            x.step, reached.value = I64(self.run), x.index
            self.prefetch(x.index, y, *self._ahead)
            self.whole(x.index, y, self.shortcuts, RUN, fitted)
            builder.branch(stopped)
            builder.position_at_end(fitted)
        reached.value = end
        builder.branch(stopped)
        builder.position_at_end(stopped)
        return reached.value

    def _blend_missed(self, x: Value, end: Value, y: Value, is_busy: Value, missed: Value) -> None:
        """A run that fits no shortcut, and perhaps more."""
        builder, untested = self.builder, self._untested
        is_tested = builder.icmp_signed("==", untested.value, I64(0))
        with builder.if_else(builder.and_(is_tested, builder.not_(is_busy)), likely=True) as (one_run, more):
            with one_run:
                self._step.value = I64(self.run)
                self.whole(x, y, self.others, RUN)
                extra = builder.and_(builder.udiv(missed, I64(_PATIENCE)), I64(-self.run))
                untested.value = least(builder, extra, I64(_MOST_UNTESTED))
            with more, builder.if_else(is_tested) as (sort, blend):
                with sort:
                    self._sort_from(x, end, y)
                with blend:
                    self._step.value = length = least(builder, builder.sub(end, x), untested.value)
                    untested.value = builder.sub(untested.value, length)
                    self._blend_all(x, builder.add(x, length), y, *self._ahead)

    def _sort_from(self, x: Value, end: Value, y: Value) -> None:
        """Each time that it is in vain from the start, more of the next pixels go untested."""
        builder, stop = self.builder, self.blend_sorted(x, end, y, *self._ahead)
        in_vain = builder.icmp_signed("<", stop, I64(0))
        self._step.value = length = builder.sub(builder.select(in_vain, builder.neg(stop), stop), x)
        at_once = builder.and_(in_vain, builder.icmp_signed("<=", length, I64(STRETCH)))
        longer = least(
            builder, builder.add(builder.mul(self._last_untested.value, I64(4)), I64(STRETCH)), I64(_MOST_UNTESTED)
        )
        self._untested.value = self._last_untested.value = builder.select(at_once, longer, I64(0))

    @apart
    def _blend_all(self, start: Value, end: Value, y: Value, *ahead: Value) -> None:
        with counting(self.builder, start, end, self.run) as x:
            self.prefetch(x, y, *ahead)
            self.whole(x, y, self.others, RUN)
