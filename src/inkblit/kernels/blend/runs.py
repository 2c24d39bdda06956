"""The loop over wide rows. It finds their shortcuts in whichever way the picture has lately made cheapest.

- Across large shapes, each run of vectors is tested, as the branch is predictable.
- Among small shapes it is not, so stretches of the row are sorted by case.
- Where that saves too little, as in a translucent layer, most stretches go untested.
"""

from inkblit.jit.primitives import I64, Variable, counting, least, looping
from inkblit.kernels.blend.sorting import STRETCH, Sorting
from inkblit.kernels.blend.step import RUN, apart
from inkblit.lanes.vectors import Value

_MISS, _BUSY = 2, 8
"""A run that fits no shortcut adds `_MISS` to the trouble, and one that does takes 1 off. Sorting starts at `_BUSY`."""
_MOST_UNTESTED = 32
"""Stretches."""


class Runs(Sorting):
    @apart
    def runs(self, width: Value, top: Value, bottom: Value, *ahead: Value) -> None:
        """Whole runs from the start of each row."""
        builder = self.builder
        trouble, step, self._untested, self._patience = (Variable(builder) for _ in range(4))
        with counting(builder, top, bottom, 1) as y:
            if not self.shortcuts:
                self._blend_all(I64(0), width, y, *ahead)
                return
            with looping(builder, I64(0), width) as x:
                done, before = builder.append_basic_block("run"), trouble.value
                trouble.value, step.value = builder.sub(before, least(builder, before, I64(1))), I64(self.run)
                self.prefetch(x.index, y, *ahead)
                self.whole(x.index, y, self.shortcuts, RUN, done)
                trouble.value = least(builder, builder.add(before, I64(_MISS)), I64(_BUSY))
                with builder.if_else(builder.icmp_signed("<", before, I64(_BUSY)), likely=True) as (calm, busy):
                    with calm:
                        self.whole(x.index, y, self.others, RUN)
                    with busy:
                        step.value = builder.sub(self._blend_busy(x.index, width, y, *ahead), x.index)
                builder.branch(done)
                builder.position_at_end(done)
                x.step = step.value

    def _blend_busy(self, start: Value, end: Value, y: Value, *ahead: Value) -> Value:
        """Returns how far it got. Each time that sorting is in vain, more of the next pixels go untested."""
        builder, untested, patience, reached = self.builder, self._untested, self._patience, Variable(self.builder)
        with builder.if_else(builder.icmp_signed("==", untested.value, I64(0))) as (sort, blend):
            with sort:
                stop = self.blend_sorted(start, end, y, *ahead)
                in_vain = builder.icmp_signed("<", stop, I64(0))
                reached.value = builder.select(in_vain, builder.neg(stop), stop)
                at_once = builder.icmp_signed("<=", builder.sub(reached.value, start), I64(STRETCH))
                longer = builder.add(builder.mul(patience.value, I64(4)), I64(STRETCH))
                longer = least(builder, longer, I64(_MOST_UNTESTED * STRETCH))
                untested.value = patience.value = builder.select(builder.and_(in_vain, at_once), longer, I64(0))
            with blend:
                length = least(builder, least(builder, builder.sub(end, start), untested.value), I64(4 * STRETCH))
                reached.value, untested.value = builder.add(start, length), builder.sub(untested.value, length)
                self._blend_all(start, reached.value, y, *ahead)
        return reached.value

    @apart
    def _blend_all(self, start: Value, end: Value, y: Value, *ahead: Value) -> None:
        with counting(self.builder, start, end, self.run) as x:
            self.prefetch(x, y, *ahead)
            self.whole(x, y, self.others, RUN)
