"""`compose_function`: the layers of a console's picture, put together in one pass by the user's rule."""

import functools
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from numba import types

from inkblit.drawing.arguments import Array, Integer
from inkblit.engines import find_mode
from inkblit.formats import Format, find_format
from inkblit.formula.recipe import VARYING, settle
from inkblit.jit.embedding import Embedded
from inkblit.kernels.compose.lines import WIDEST, name_of, write_composing
from inkblit.kernels.compose.step import FOUND, MOST_LAYERS, Rule, Search
from inkblit.lanes.expr import Expr, Int, bounds, fits, variable, whole
from inkblit.lanes.widths import check_divisions
from inkblit.mode import Mode
from inkblit.ops import clamp
from inkblit.options import Choice, Pair, whole_number

_Values = Array | Integer
_ForEachLayer = Array | tuple[_Values, ...]


class ComposeFunction(Protocol):
    numbers: tuple[str, ...]

    def __call__(self, out: Array, colors: _ForEachLayer, priorities: _ForEachLayer, /, *values: _Values) -> None: ...


@dataclass(frozen=True)
class Shown:
    """A pixel that a rule has found among the layers."""

    color: Int
    """Its word, with any spare bits."""
    _rank: Int

    @property
    def priority(self) -> Int:
        """The backdrop's is 0."""
        return self._rank >> 8

    def is_in(self, layer_set: Int) -> Int:
        """1 if the set has the bit of this pixel's layer, and else 0. The backdrop's bit follows the last layer's."""
        return self._rank & (layer_set & 0xFF) != 0


class Layers:
    """What a compositor's rule is given first. Like the rule's other arguments, it stands for any one pixel."""

    def __init__(self, format: Format) -> None:
        self._format = format
        self._searches: list[Search] = []
        self._blends: set[str] = set()

    @property
    def x(self) -> Int:
        """The pixel's column, for windows that are given by their edges."""
        return variable("x", 0, WIDEST)

    def top_two(self, backdrop: Int, shown: Int = 0xFF) -> tuple[Shown, Shown]:
        """The solid pixel in front and the one under it, among the layers whose bits are set in `shown`.

        The colour `backdrop` lies behind them all. What is under the backdrop has its colour, and is in no set.
        """
        number, white = len(self._searches), (1 << self._format.bits) - 1
        self._searches.append(Search(self._integer(shown), self._word("backdrop", backdrop)))
        top_rank, top, under_rank, under = (
            variable(f"{name} {number}", 0, 0xFFFF if name.endswith("rank") else white) for name in FOUND
        )
        return Shown(top, top_rank), Shown(under, under_rank)

    def top(self, backdrop: Int, shown: Int = 0xFF) -> Shown:
        """The first of `top_two`."""
        return self.top_two(backdrop, shown)[0]

    def blend(self, mode: Mode | str, dst: Int, src: Int, **options: Int) -> Int:
        """The word that `mode` makes of `src` in front of `dst`. A computed option is limited to its range."""
        mode = find_mode(mode)
        computed = {name: value for name, value in options.items() if isinstance(value, Expr)}
        for name in computed:
            if name in ("key", "dst_key") or isinstance(mode.options.get(name), Choice | Pair):
                raise TypeError(f"the option {name!r} must be a constant")
        recipe, numbers = settle(mode, self._format, self._format, options | dict.fromkeys(computed, VARYING))
        words = {"dst": self._word("dst", dst), "src": self._word("src", src)}
        for (slot, option), number in zip(recipe.slots.items(), numbers, strict=True):
            words[slot] = clamp(computed.get(slot, number), option.lo, option.hi)
        result = recipe.guard(words, recipe.by_planes(words, {}))
        if isinstance(result, Expr):
            self._blends.add(result.key)
        return result

    def _integer(self, value: Int) -> Int:
        if isinstance(value, Shown):
            raise TypeError("a rule computes with a pixel's .color, not with the pixel")
        return value if isinstance(value, Expr) else whole(value)

    def _word(self, name: str, value: Int) -> Int:
        if not fits(value := self._integer(value), self._format.bits):
            lo, hi = bounds(value)
            raise ValueError(f"{name} can be {lo if lo < 0 else hi}, which is no {self._format} pixel: mask it with &")
        return value


class _Compositor(Embedded):
    def __init__(self, rule: Rule, function: Callable[..., Int]) -> None:
        super().__init__(name_of(rule), types.none, functools.partial(write_composing, rule))
        self.numbers, self.__doc__, self.__module__ = rule.parameters, function.__doc__, function.__module__
        self._rule, self._function = rule, function

    def __reduce__(self) -> Any:
        name, rule = getattr(self._function, "__name__", ""), self._rule
        if getattr(sys.modules.get(self.__module__), name, None) is self:
            return name  # the decorator took the function's place in its module
        return _made, (rule.format, rule.layers, rule.key, self._function)


def compose_function(
    format: Format | str, layers: int, *, key: int | None = None
) -> Callable[[Callable[..., Int]], ComposeFunction]:
    """Turn `rule(layers, *values) -> word` into `f(out, colors, priorities, *values)`, for compiled code or Python.

    `out` is a line or a run of lines. `colors` and `priorities` have an item for each of up to 7 layers. Those items
    and the `values` are each one number, one for each line, or one for each pixel. The higher priority is in front,
    and among equals the later layer; 0 is clear. A layer with no priority for each pixel is also clear where its
    word is `key`. The rule gets a `Layers`, and may use Python's integer operators and `ops`.
    """
    format = find_format(format)
    key = None if key is None else whole_number("key", key, 0, (1 << format.bits) - 1)
    return functools.partial(_made, format, whole_number("layers", layers, 1, MOST_LAYERS), key)


def _made(format: Format, count: int, key: int | None, function: Callable[..., Int]) -> ComposeFunction:
    names, layers = tuple(inspect.signature(function).parameters)[1:], Layers(format)
    values = [variable(f"parameter {name}", 0, (1 << max(16, format.bits)) - 1) for name in names]
    result = layers._word("the rule's result", function(layers, *values))
    check_divisions(result)
    return _Compositor(
        Rule(format, count, key, names, tuple(layers._searches), result, frozenset(layers._blends)), function
    )
