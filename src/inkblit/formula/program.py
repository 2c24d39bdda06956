"""Trace a recipe into the expressions that its kernel computes: the best layout, and the shortcuts."""

import functools
import hashlib
from collections.abc import Mapping
from typing import NamedTuple

from inkblit.formats import INDICES
from inkblit.formula.bytewise import by_bytes, byte_order, is_bytewise
from inkblit.formula.recipe import Recipe, Words
from inkblit.lanes.expr import Expr, Int, same, variable, walk
from inkblit.lanes.pairing import paired
from inkblit.lanes.rewrite import in_16_bits
from inkblit.lanes.widths import lane_bits
from inkblit.ops import where
from inkblit.pixel import RED
from inkblit.support.lazy import cached_property

CLEAR, SOLID, CLEAR_OR_SOLID = range(3)
"""What can be known of all the alphas in a vector."""
_WORTH_A_TEST = 0.7
"""A shortcut must cost less than this share of the case that it replaces."""


class Case(NamedTuple):
    known_alpha: Mapping[str, int]
    """What must hold for these inputs' alphas. A cover is clear where it is zero."""
    result: Int
    lane_bits: int

    def gives(self, name: str) -> bool:
        """Whether the result is that input, unchanged."""
        return isinstance(self.result, Expr) and self.result.op == "input" and self.result.detail == name

    @property
    def is_shortcut(self) -> bool:
        """Whether it is for what is drawn. A test of the destination nearly always goes one way."""
        return bool({"src", "cover"} & self.known_alpha.keys())

    @property
    def cost(self) -> float:
        def weight(x: Expr) -> int:
            if x.op == "double":  # it takes two vectors
                return 16 if x.detail in ("/", "sqrt") else 2
            return 8 if x.op == "lookup" or (x.op == "div" and isinstance(x.args[1], Expr)) else 1

        return sum(weight(x) for x in walk(self.result) if x.args and not x.uniform) * self.lane_bits / 32


def inputs(recipe: Recipe) -> dict[str, Int]:
    sizes = {"dst": recipe.format.bits, "src": recipe.src_format.bits, "cover": 8}
    words = {name: variable(name, 0, (1 << bits) - 1) for name, bits in sizes.items()}
    for slot, option in recipe.slots.items():
        words[slot] = variable(slot, option.lo, option.hi, uniform=slot not in recipe.planes)
    return words


def _case(recipe: Recipe, words: Words, known_alpha: Mapping[str, int], bytewise: bool) -> Case:
    result = by_bytes(recipe, words, known_alpha) if bytewise else paired(recipe.by_planes(words, known_alpha))
    in_bytes = byte_order(recipe.format) and byte_order(recipe.src_format)
    narrowest = 32 if in_bytes else 8 if recipe.format is INDICES else 16
    result = in_16_bits(result) if narrowest == 16 else result
    return Case(known_alpha, recipe.guard(words, result), min(max(lane_bits(result), narrowest), 32))


def _either(recipe: Recipe, words: Words, solid: Case, clear: Case) -> Case:
    """For alphas that are all 0 or the maximum, as in pixel art: a select between the two shortcuts."""
    top_bit = words["src"] >> recipe.src_format.alpha.bit_length() - 1 & 1
    result = where(top_bit != 0, solid.result, clear.result)
    return Case({"src": CLEAR_OR_SOLID}, result, max(solid.lane_bits, clear.lane_bits))


def _cases(recipe: Recipe) -> list[Case]:
    words = inputs(recipe)
    traced = functools.partial(_case, recipe, words, bytewise=is_bytewise(recipe, words))

    def worthwhile(shortcuts: list[Case], usual: Case) -> list[Case]:
        return [case for case in shortcuts if case.cost < usual.cost * _WORTH_A_TEST]

    cases = [traced({})]
    if recipe.format.alpha:
        cases = worthwhile([traced({"dst": SOLID})], cases[0]) + cases
    if recipe.src_format.alpha:
        clear, solid = traced({"src": CLEAR}), traced({"src": SOLID})
        either = _either(recipe, words, solid, clear)
        if recipe.src_format.alpha.bit_count() == 1 and either.cost < cases[0].cost:  # it needs no test
            cases = [either._replace(known_alpha={})]
        usual = cases[0] if cases[0].cost else cases[-1]  # `dst_over` does nothing on an opaque destination
        cases = worthwhile([clear, solid, either], usual) + cases
    return [Case({"cover": CLEAR}, words["dst"], 32), *cases] if recipe.covered else cases


class Program:
    """A recipe's cases, in the order to try them. The last one assumes nothing.

    A shortcut is the same formula, traced with one alpha known, so it cannot give other bits.
    """

    def __init__(self, recipe: Recipe) -> None:
        self.recipe, self.cases = recipe, _cases(recipe)
        self.skips_clear = any(case.known_alpha == {"src": CLEAR} and case.gives("dst") for case in self.cases)
        self.copies = self.cases[-1].gives("src") and recipe.sizes["dst"] == recipe.sizes["src"]

    @cached_property
    def hides(self) -> bool:
        """Whether a solid source pixel leaves nothing of the destination but spare bits that are kept.

        It holds for any values of the run-time numbers, so it is false with a key, a cover or an opacity.
        """
        recipe, words = self.recipe, inputs(self.recipe)
        result = recipe.guard(words, recipe.by_planes(words, {"src": SOLID}))
        spare = words["dst"] & recipe.format.spare_mask
        others = list(walk(result, stop_below=lambda x: same(x, spare)))
        is_only_kept = all(x.op == "or" for x in others if any(same(arg, spare) for arg in x.args))
        return is_only_kept and not any(same(x, words["dst"]) for x in others)

    @cached_property
    def keeps_spare_bits(self) -> bool:
        paint = self.recipe.by_channel(inputs(self.recipe), {}, RED)[1]
        return paint.spare is None or not self.recipe.format.spare_mask

    @property
    def digest(self) -> str:
        """Names the machine code: equal for two recipes only if their kernels are."""
        cases = [(known, getattr(result, "key", result), bits) for known, result, bits in self.cases]
        recipe = self.recipe
        slots = [(slot, slot in recipe.planes) for slot in recipe.slots]
        facts = (cases, slots, recipe.format, recipe.src_format, recipe.sizes, recipe.covered, recipe.reads_source)
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:24]
