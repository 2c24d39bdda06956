"""Trace a recipe into the expressions that its kernel computes: the best layout, and the shortcuts."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from inkblit.formats import Field, Format
from inkblit.formula.channels import is_channelwise
from inkblit.formula.recipe import Recipe, Words
from inkblit.lanes.emit import lane_bits
from inkblit.lanes.expr import Expr, Int, node, same, variable, walk
from inkblit.ops import where, within
from inkblit.pixel import Paint, Pixel, keeps_alpha, keeps_color, merge

ALPHA = 3


def _byte_order(format: Format) -> list[int] | None:
    """Which byte holds red, green, blue and the rest, if the fields are whole bytes."""
    fields = [*format.colors, Field.of(format.alpha or format.spare_mask)]
    whole = all(field.bits == 8 and field.shift % 8 == 0 for field in fields[: 4 if format.alpha else 3])
    return [field.shift // 8 for field in fields] if whole and format.bits == 32 else None


@dataclass(frozen=True, eq=False)
class _BytePixel(Pixel):
    """A pixel whose `c` is several channels at once, each in a lane of its own."""

    lanes: tuple[int, ...] = ()

    def _bytes(self, channels: tuple[int, ...]) -> Int:
        if isinstance(self.word, int) and self.word % 0x01010101 == 0:  # a default colour, the same in every lane
            return self.word & 255
        order = _byte_order(self.format) or []
        return node("bytes", (self.word,), 0, 255, tuple(order[channel] for channel in channels))

    def _color(self, bits: int) -> Int:
        return self.a if set(self.lanes) == {ALPHA} else self._bytes(self.lanes) >> 8 - bits

    def _alpha(self) -> Int:
        return self._bytes((ALPHA,) * len(self.lanes))


def _by_bytes(recipe: Recipe, words: Words, known_alpha: Mapping[str, int], lanes: int) -> Int:
    """The result with four lanes a pixel, or with two and two passes: the `0x00FF00FF` trick."""
    order, format = _byte_order(recipe.format) or [], recipe.format
    channel_of_byte = tuple(order.index(byte) for byte in range(4))

    def run(channels: tuple[int, ...]) -> tuple[Pixel, Paint]:
        def view(name: str, word: Int, format: Format, **depth: Any) -> Pixel:
            return _BytePixel(word, format, 0, known_alpha=known_alpha.get(name), lanes=channels, **depth)

        return recipe.paint(words, view)

    def join(values: list[Int]) -> Int:
        if isinstance(values[0], Expr) and (values[0].op, values[0].detail) == ("bytes", (0, 1, 2, 3)):
            return values[0].args[0]
        return node("join", tuple(values), 0, 0xFFFFFFFF)

    passes = [run(channel_of_byte[start :: 4 // lanes]) for start in range(4 // lanes)]
    d, paint = passes[0]
    if same(paint.where, 0):
        return d.word
    if paint.spare is not None:
        paint = paint._replace(spare=where(recipe.by_channel(words, known_alpha, 0)[1].where, paint.spare, d.word))
    colors = [where(new.where, within(new.c, 0, 255), old.c) for old, new in passes]
    mask = 0 if keeps_color(d, paint) else format.color_mask
    written = join(colors)
    if keeps_alpha(d, paint):
        return merge(d, paint, written & mask, mask)
    if mask and recipe.src_format.alpha and same(run((ALPHA,) * lanes)[1].c, paint.a):
        return written  # the alpha byte's lane has computed it already
    alpha = join([where(paint.where, within(paint.a, 0, 255), d.a)] * len(passes))
    return merge(d, paint, written & mask | alpha & format.alpha, mask | format.alpha)


class Case(NamedTuple):
    known_alpha: Mapping[str, int]
    """The inputs that must be all clear (0) or all solid (1). A cover is clear where it is zero."""
    result: Int
    lane_bits: int

    def gives(self, name: str) -> bool:
        """Whether the result is that input, unchanged."""
        return isinstance(self.result, Expr) and self.result.op == "input" and self.result.detail == name

    @property
    def cost(self) -> float:
        def weight(x: Expr) -> int:
            return 8 if x.op == "lookup" or (x.op == "div" and isinstance(x.args[1], Expr)) else 1

        return sum(weight(x) for x in walk(self.result) if x.args and not x.uniform) * self.lane_bits / 32


def inputs(recipe: Recipe) -> dict[str, Int]:
    sizes = {"dst": recipe.format.bits, "src": recipe.src_format.bits, "cover": 8}
    words = {name: variable(name, 0, (1 << bits) - 1) for name, bits in sizes.items()}
    for slot, option in recipe.slots.items():
        words[slot] = variable(slot, option.lo, option.hi, uniform=slot not in recipe.planes)
    return words


def _case(recipe: Recipe, words: Words, known_alpha: Mapping[str, int], channelwise: bool) -> Case:
    depths = recipe.mode.depths(recipe.format) if recipe.mode.depths else (8, 8, 8)
    in_bytes = _byte_order(recipe.format) and _byte_order(recipe.src_format)
    if in_bytes and channelwise and depths == (8, 8, 8):
        for lanes in (4, 2):
            result = _by_bytes(recipe, words, known_alpha, lanes)
            if lane_bits(*(part for x in walk(result) if x.op == "join" for part in x.args)) <= 32 // lanes:
                return Case(known_alpha, recipe.guard(words, result), 32)
    result = recipe.by_planes(words, known_alpha)
    return Case(known_alpha, recipe.guard(words, result), 32 if in_bytes or lane_bits(result) > 16 else 16)


class Program:
    """A recipe's cases, in the order to try them. The last one assumes nothing.

    A shortcut is the same formula, traced with one alpha known, so it cannot give other bits.
    """

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        words = inputs(recipe)
        channelwise = recipe.format.bits == recipe.src_format.bits == 32 and is_channelwise(recipe, words)
        self.cases = [_case(recipe, words, {}, channelwise)]
        for name, format, alpha in (
            ("dst", recipe.format, 1),
            ("src", recipe.src_format, 1),
            ("src", recipe.src_format, 0),
        ):
            if format.alpha:
                shortcut = _case(recipe, words, {name: alpha}, channelwise)
                usual = next(case for case in self.cases if "src" not in case.known_alpha)
                if shortcut.cost < usual.cost * 0.6:
                    self.cases.insert(0, shortcut)
        if recipe.covered:
            self.cases.insert(0, Case({"cover": 0}, words["dst"], 32))
        self.skips_clear = any(case.known_alpha == {"src": 0} and case.gives("dst") for case in self.cases)
        self.copies = self.cases[-1].gives("src") and recipe.format.bits == recipe.src_format.bits

    @property
    def digest(self) -> str:
        """Names the machine code: equal for two recipes only if their kernels are."""
        cases = [(known, getattr(result, "key", result), bits) for known, result, bits in self.cases]
        recipe = self.recipe
        slots = [(slot, slot in recipe.planes) for slot in recipe.slots]
        facts = (cases, slots, recipe.format, recipe.src_format, recipe.covered, recipe.reads_source)
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:24]
