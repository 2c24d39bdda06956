"""Trace a channelwise formula once for all four bytes of a 32-bit pixel."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from inkblit.formats import Field, Format
from inkblit.formula.channels import is_channelwise
from inkblit.formula.recipe import Recipe, Words
from inkblit.lanes.doubles import has_doubles
from inkblit.lanes.expr import Int, node, same
from inkblit.lanes.keeping import keeping
from inkblit.lanes.layout import Layout
from inkblit.lanes.parts import IN_PLACE, PLANES
from inkblit.lanes.rewrite import cheapened, without_needless_test
from inkblit.ops import where, within
from inkblit.pixel import RED, Paint, Pixel, keeps_alpha, keeps_color, merge

ALPHA = 3


def byte_order(format: Format) -> list[int]:
    """Which byte holds red, green, blue and the rest. Empty unless the fields are whole bytes."""
    fields = [*format.colors, Field.of(format.alpha or format.spare_mask)]
    whole = all(field.bits == 8 and field.shift % 8 == 0 for field in fields[: 4 if format.alpha else 3])
    return [field.shift // 8 for field in fields] if whole and format.bits == 32 else []


def is_bytewise(recipe: Recipe, words: Words) -> bool:
    depths = recipe.mode.depths(recipe.format) if recipe.mode.depths else (8, 8, 8)
    in_bytes = byte_order(recipe.format) and byte_order(recipe.src_format) and depths == (8, 8, 8)
    return bool(in_bytes) and is_channelwise(recipe, words)


def _field(word: Int, order: tuple[int, ...]) -> Int:
    if isinstance(word, int) and len({word >> 8 * byte & 255 for byte in order}) == 1:  # such as a default colour
        return word >> 8 * order[0] & 255
    return node("field", (word,), 0, 255, order)


@dataclass(frozen=True, eq=False)
class _BytePixel(Pixel):
    """A pixel whose `c` is several channels at once."""

    lanes: tuple[int, ...] = ()
    """The channel for each byte of the result."""

    def _bytes(self, channels: tuple[int, ...]) -> Int:
        order = byte_order(self.format)
        return _field(self.word, tuple(order[channel] for channel in channels))

    def _color(self, bits: int) -> Int:
        return (self.a if set(self.lanes) == {ALPHA} else self._bytes(self.lanes)) >> 8 - bits

    def _alpha(self) -> Int:
        return self._bytes((ALPHA,) * 4)


def by_bytes(recipe: Recipe, words: Words, known_alpha: Mapping[str, int]) -> Int:
    """The unguarded result."""
    order, format = byte_order(recipe.format), recipe.format

    def run(channels: tuple[int, ...]) -> tuple[Pixel, Paint]:
        def view(name: str, word: Int, format: Format, **depth: Any) -> Pixel:
            return _BytePixel(word, format, RED, known_alpha=known_alpha.get(name), lanes=channels, **depth)

        return recipe.paint(words, view)

    d, paint = run(tuple(map(order.index, IN_PLACE)))
    if same(paint.where, 0):
        return d.word
    if has_doubles(paint.c):
        return recipe.by_planes(words, known_alpha)
    color, layout = cheapened(within(paint.c, 0, 255)), Layout(order[:ALPHA])
    if layout.split_for(color) == PLANES:  # nothing is left to share a vector
        return recipe.by_planes(words, known_alpha)
    mask = 0 if keeps_color(d, paint) else format.color_mask
    is_drawn = cheapened(paint.where)
    drawn = without_needless_test(where(is_drawn, color, d.c))
    if keeps_alpha(d, paint) and (paint.spare is None or format.alpha):
        whole = keeping(drawn, d.c, layout.live)
        return merge(d, paint, layout.word(drawn) & mask, mask) if whole is None else layout.word(whole)
    if format.alpha and mask and recipe.src_format.alpha and same(run((ALPHA,) * 4)[1].c, paint.a):
        return Layout(IN_PLACE).word(drawn)  # alpha has the colours' formula
    alpha = layout.word(cheapened(within(paint.a, 0, 255))) & format.alpha if format.alpha else 0
    written = merge(d, paint, layout.word(color) & mask | alpha, mask | format.alpha)
    return where(layout.per_pixel(is_drawn), written, d.word)
