"""Lay a formula for one byte out over whole words, with each operation in the narrowest lanes that can do it.

A formula's leaves are `field`s: a byte of a word, whose detail says which one goes with each byte of the result.
What comes out has two more operations, and each passes on only as many bits as the narrower lanes have:

- `pick` deals a word's bytes into the lanes of a part.
- `join` makes words of the parts of a split.
"""

from collections.abc import Collection

from inkblit.lanes.expr import Expr, Int, fits, node, same, walk
from inkblit.lanes.parts import BYTES, EVEN_AND_ODD, HALVES, IN_PLACE, PLANES, Join, Part, Pick
from inkblit.lanes.replay import is_leaf
from inkblit.lanes.widths import lanes_for, unclamped

_MASKED = (EVEN_AND_ODD, PLANES)
"""The splits whose join can leave a byte out at no cost."""


def _operands(x: Expr) -> list[Expr]:
    return [] if is_leaf(x) else [arg for arg in x.args if isinstance(arg, Expr)]


def _join(split: tuple[Part, ...], values: list[Int], kept: Collection[int] = IN_PLACE) -> Int:
    match values:
        case [Expr(op="pick", args=(word,), detail=detail)] if detail == Pick(BYTES):
            return word
    return node("join", tuple(values), 0, 0xFFFFFFFF, Join(split, tuple(sorted(kept))))


def _pick(x: Expr, word: Int, pick: Pick) -> Expr:
    """`x`, as bytes that `word` has."""
    return Expr("pick", (word,), x.lo, x.hi, pick)


class Layout:
    """Only the `wanted` bytes of a result need be right."""

    def __init__(self, wanted: Collection[int]) -> None:
        self._wanted = wanted
        self.live = node("field", (sum(255 << 8 * byte for byte in wanted),), 0, 255, IN_PLACE)
        """255 in those bytes, and 0 in the others."""
        self._colorful: dict[str, bool] = {}
        self._widths: dict[str, tuple[int, int]] = {}
        self._placed: dict[tuple[str, Part], Int] = {}

    def word(self, x: Int) -> Int:
        """The words that have the low byte of `x` in each byte."""
        if not isinstance(x, Expr):
            return (x & 255) * 0x01010101
        split = self.split_for(x)
        is_needed = [split != PLANES or part.number in self._wanted for part in split]
        return _join(
            split, [self._in_lanes(x, part) if needed else 0 for part, needed in zip(split, is_needed, strict=True)]
        )

    def split_for(self, x: Int) -> tuple[Part, ...]:
        if not isinstance(x, Expr) or not self._is_colorful(x) or self._width(x) == 8:
            return (BYTES,)
        if self._width(x) == 32:
            return PLANES
        gains_by_halves = unclamped(x) is not x or any(each.op == "weigh" for each in walk(x))
        return HALVES if gains_by_halves else EVEN_AND_ODD

    def per_pixel(self, x: Int) -> Int:
        """An `x` that depends on no colour, with one lane a pixel."""
        return self._in_lanes(x, PLANES[0])

    def _in_lanes(self, x: Int, part: Part) -> Int:
        if not isinstance(x, Expr):
            return x
        if not self._is_colorful(x) and part not in HALVES:  # it is the same in every part
            part = {8: BYTES, 16: EVEN_AND_ODD[0], 32: PLANES[0]}[part.bits]
        if (x.key, part) not in self._placed:
            moved = self._from_other_lanes(x, part)
            self._placed[x.key, part] = self._computed(x, part) if moved is None else moved
        return self._placed[x.key, part]

    def _from_other_lanes(self, x: Expr, part: Part) -> Expr | None:
        """`x`, if `part` is not the place to compute it."""
        if x.op == "field":
            return _pick(x, x.args[0], Pick(part, x.detail))
        if x.uniform:  # it is computed once, before the loop
            return None
        too_wide = self._width(x) > part.bits
        if self._is_colorful(x):
            is_narrower = part.bits > 8 and self._is_all_bytes(x)
            return _pick(x, self.word(x), Pick(part)) if too_wide or is_narrower else None
        if part.bits == 32 or not (is_leaf(x) or too_wide or (part in HALVES and fits(x, 8))):
            return None
        in_words = self._width(x) != 16
        word = self.per_pixel(x) if in_words else _join(EVEN_AND_ODD, [self._in_lanes(x, EVEN_AND_ODD[0]), 0])
        return _pick(x, word, Pick(part, (0, 0, 0, 0), both_bytes=part.bits == 16 and not fits(x, 8)))

    def _computed(self, x: Expr, part: Part) -> Expr:
        if is_leaf(x):
            return x
        args = tuple(self._in_lanes(arg, part) for arg in x.args)
        match args[0]:
            case Expr(op="pick", args=(word,), detail=pick) if self._is_masking(x) and part.bits < 32:
                return self._only_wanted(x, word, pick)
        return Expr(x.op, args, x.lo, x.hi, x.detail)

    def _only_wanted(self, x: Expr, word: Int, pick: Pick) -> Expr:
        if pick.order == IN_PLACE and isinstance(word, Expr) and word.op == "join" and word.detail.split in _MASKED:
            return _pick(x, _join(word.detail.split, list(word.args), self._wanted), pick)
        order = tuple(source if byte in self._wanted else None for byte, source in enumerate(pick.order))
        return _pick(x, word, pick._replace(order=order))

    def _is_masking(self, x: Expr) -> bool:
        """Whether `x` only zeroes the unwanted bytes, which a pick or a join can do as it goes."""
        return x.op == "and" and same(x.args[1], self.live)

    def _is_colorful(self, x: Expr) -> bool:
        """Whether `x` can differ between the bytes of one pixel."""
        if x.key not in self._colorful:
            is_color = x.op == "field" and len(set(x.detail)) > 1
            self._colorful[x.key] = is_color or any(map(self._is_colorful, _operands(x)))
        return self._colorful[x.key]

    def _is_all_bytes(self, x: Expr) -> bool:
        """Whether `x` is better computed in bytes, where one instruction does every part, and then widened."""
        is_truth = x.hi <= 1
        return fits(x, 8) and not is_truth and not self._is_masking(x) and self._measured(x)[1] == 8

    def _width(self, x: Expr) -> int:
        return self._measured(x)[0]

    def _measured(self, x: Expr) -> tuple[int, int]:
        """The lanes for `x` itself, and the widest of any value under it."""
        if x.uniform or is_leaf(x):
            return 8, 8
        if x.key not in self._widths:
            operands = _operands(x)
            # To narrow one result costs less than to narrow two operands, or a condition.
            width = max([min(32, lanes_for(x)), *sorted(map(self._width, operands))[:-1]])
            if x.op == "select":
                width = max(width, self._width(x.args[0]))
            if any(self._width(arg) == 32 and self._is_colorful(arg) and not fits(arg, 8) for arg in operands):
                width = 32  # planes hand on only bytes
            widest = max([width, *(self._measured(arg)[1] for arg in operands)])
            self._widths[x.key] = width if self._is_colorful(x) else widest, widest  # alpha gains nothing by narrowing
        return self._widths[x.key]
