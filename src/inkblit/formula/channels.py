"""Whether a formula treats the three colours alike and apart, so that they can share a vector."""

from dataclasses import dataclass
from typing import Any

from inkblit.formats import Format
from inkblit.formula.recipe import Recipe, Words
from inkblit.lanes.expr import Int, node, same, walk
from inkblit.lanes.replay import is_leaf
from inkblit.pixel import BLUE, GREEN, RED, Paint, Pixel

OWN = "own"
"""The detail of a field that has the colour being computed. Others have their channel, or "alpha"."""


@dataclass(frozen=True, eq=False)
class _Probe(Pixel):
    """A pixel whose fields say only which they are: the colour being computed, another one, or alpha."""

    computed: int = RED

    def _color(self, bits: int) -> Int:
        if isinstance(self.word, int):
            return super()._color(bits)
        return node("field", (self.word,), 0, (1 << bits) - 1, OWN if self.channel == self.computed else self.channel)

    def _alpha(self) -> Int:
        return node("field", (self.word,), 0, self.a_max, "alpha")


def probed(recipe: Recipe, words: Words, channel: int) -> Paint:
    def view(name: str, word: Int, format: Format, **depth: Any) -> Pixel:
        return _Probe(word, format, channel, computed=channel, **depth)

    return recipe.paint(words, view)[1]


def is_channelwise(recipe: Recipe, words: Words) -> bool:
    """Each colour is the same function of its own fields and the alphas, and nothing else depends on a colour."""
    red = probed(recipe, words, RED)
    if any(x.op == "field" and x.detail != "alpha" for x in walk(red.a, red.where)):
        return False
    if any(x.op == "field" for x in walk(red.spare)):
        return False
    if any(x.detail in ("dst", "src") for x in walk(red.c, red.a, red.where, stop_below=is_leaf)):
        return False  # it reads a whole word
    return all(same(red.c, probed(recipe, words, channel).c) for channel in (GREEN, BLUE))
