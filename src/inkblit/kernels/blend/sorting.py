"""Blend a stretch of a row case by case. Which vectors take which case is found first, without a branch."""

import functools

from llvmlite import ir

from inkblit.formula.program import CLEAR_OR_SOLID, SOLID, Case
from inkblit.jit.primitives import I1, I8, I64, Variable, computed, counting, lesser, looping, set_bits
from inkblit.kernels.blend.history import PIXELS_A_BIT, STRETCH, calm_distance, verdict
from inkblit.kernels.blend.step import Step, apart, misfits
from inkblit.lanes.vectors import Value, as_lanes, opaque


class Sorting(Step):
    @property
    def cost(self) -> int:
        return round(self.others[0].cost)

    @property
    def calm(self) -> int:
        return calm_distance(self.run, self.cost)

    def blend_sorted(self, start: Value, end: Value, y: Value, *ahead: Value) -> tuple[Value, Value]:
        """Whole runs, for as long as sorting pays. Returns how many pixels, and whether it ended in vain."""
        both = self._blend_sorted(start, end, y, *ahead)  # the length is even, which leaves a bit for the flag
        return self.builder.and_(both, I64(~1)), self.builder.and_(both, I64(1))

    @apart
    def _blend_sorted(self, start: Value, end: Value, y: Value, *ahead: Value) -> Value:
        """Each stretch is blended after the next has been sorted, so that the ends of its loops are known in time."""
        builder, stop, in_vain = self.builder, Variable(self.builder), Variable(self.builder)
        loops = [[case._replace(known_alpha={})] for case in self._sorted_cases] + [self.others]
        waiting, stop.value = [Variable(builder) for _ in loops], end
        with looping(builder, start, builder.add(end, I64(STRETCH))) as x:
            length = lesser(builder, builder.sub(stop.value, x.index), I64(STRETCH))
            x.step, x.goes_on = I64(STRETCH), builder.icmp_signed(">", length, I64(0))
            masks = [mask.value for mask in waiting]
            with builder.if_then(x.goes_on):
                for mask, fitting in zip(waiting, self._sort(x.index, length, y, *ahead), strict=True):
                    mask.value = fitting
                stops, in_vain.value = self._verdict(waiting[-1].value, length)
                stop.value = builder.select(builder.trunc(stops, I1), builder.add(x.index, length), stop.value)
            for cases, mask in zip(loops, masks, strict=True):
                if not all(case.gives("dst") for case in cases):
                    self._blend_each(mask, builder.sub(x.index, x.step), y, cases)
        return builder.or_(builder.sub(stop.value, start), in_vain.value)

    def _verdict(self, others: Value, length: Value) -> list[Value]:
        builder, judge = self.builder, functools.partial(verdict, cost=self.cost, calm=self.calm)
        edges = builder.and_(others, builder.not_(builder.shl(others, I64(self.count // PIXELS_A_BIT))))
        misses = builder.mul(builder.ctpop(others), I64(self.count))
        return computed(builder, judge, length, misses, builder.ctpop(edges))

    def _sort(self, start: Value, length: Value, y: Value, *ahead: Value) -> list[Value]:
        """A mask for each sorted case, and one for the others, of the groups at which their vectors start."""
        builder, groups, masks = self.builder, self.count // PIXELS_A_BIT, []
        absent = builder.sub(I64(64), builder.udiv(length, I64(PIXELS_A_BIT)))
        left = builder.and_(builder.lshr(I64(-1), absent), I64(sum(1 << bit for bit in range(0, 64, groups))))
        for mask in self._masks(start, builder.add(start, length), y, *ahead):
            masks.append(functools.reduce(builder.and_, [builder.lshr(mask, I64(i)) for i in range(groups)], left))
            left = builder.xor(left, masks[-1])
        return [*masks, left]

    @property
    def _sorted_cases(self) -> list[Case]:
        """Solid vectors need no loop of their own where there is one for those that are clear or solid."""
        has_both = any(case.known_alpha == {"src": CLEAR_OR_SOLID} for case in self.shortcuts)
        return [case for case in self.shortcuts if not (has_both and case.known_alpha == {"src": SOLID})]

    def _blend_each(self, mask: Value, start: Value, y: Value, cases: list[Case]) -> None:
        with set_bits(self.builder, mask) as bit:
            self.whole(self.builder.add(start, self.builder.mul(bit, I64(PIXELS_A_BIT))), y, cases, 1)

    def _masks(self, start: Value, end: Value, y: Value, *ahead: Value) -> list[Value]:
        """For each case, the groups that fit it."""
        builder, masks = self.builder, [Variable(self.builder) for _ in self._sorted_cases]
        with counting(builder, start, end, self.run) as x:
            self.prefetch(x, y, *ahead)
            words, place = self.load(x, y, self.run), builder.udiv(builder.sub(x, start), I64(PIXELS_A_BIT))
            for case, mask in zip(self._sorted_cases, masks, strict=True):
                ((name, known),) = case.known_alpha.items()
                bits = _fitting(builder, known, words[name], self.alphas[name])
                mask.value = builder.or_(mask.value, builder.shl(bits, place))
        return [mask.value for mask in masks]


def _fitting(builder: ir.IRBuilder, known: int, words: Value, alpha: int) -> Value:
    shift = max(alpha.bit_length() - 8, 0)
    alphas = builder.trunc(builder.lshr(words, words.type(shift)), ir.VectorType(I8, words.type.count))
    wrong = as_lanes(builder, misfits(builder, known, [opaque(builder, alphas)], alpha >> shift), 8 * PIXELS_A_BIT)
    fits = builder.icmp_unsigned("==", wrong, wrong.type(None))
    return builder.zext(builder.bitcast(fits, ir.IntType(fits.type.count)), I64)
