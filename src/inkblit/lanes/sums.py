"""Traced arithmetic seen as a sum of terms, which shows what cancels and what is an interpolation."""

import itertools
from typing import NamedTuple

from inkblit.lanes.expr import Expr, Int, same

_DEEPEST = 8
"""Values that share operands can unfold to any number of terms."""


class Sum:
    """A constant plus `terms`, each a value and its factor."""

    def __init__(self, x: Int) -> None:
        self.constant, self.has_cancelled = 0, False
        self._terms: dict[str, tuple[Expr, int]] = {}
        self._add(x, 1, _DEEPEST)
        self.terms = [(value, factor) for value, factor in self._terms.values() if factor]

    def _add(self, x: Int, factor: int, depth: int) -> None:
        if not isinstance(x, Expr):
            self.constant += x * factor
        elif depth and x.op in ("add", "sub"):
            self._add(x.args[0], factor, depth - 1)
            self._add(x.args[1], factor if x.op == "add" else -factor, depth - 1)
        elif depth and x.op == "mul" and isinstance(x.args[1], int):
            self._add(x.args[0], factor * x.args[1], depth - 1)
        else:
            _, before = self._terms.get(x.key, (x, 0))
            self._terms[x.key] = x, before + factor
            self.has_cancelled |= before * factor < 0

    def value(self) -> Int:
        """The sum again, with a factor that all its terms share taken out."""
        for shared in _factors(self.terms[0][0]) if len(self.terms) > 1 and not self.constant else ():
            rests = [(_without(value, shared), factor) for value, factor in self.terms]
            if all(rest is not None for rest, _ in rests):
                return shared * _total(rests, 0)
        return _total(self.terms, self.constant)


def _total(terms: list[tuple[Int, int]], constant: int) -> Int:
    added = sum(value * factor for value, factor in terms if factor > 0)
    return added + constant - sum(value * -factor for value, factor in terms if factor < 0)


def _factors(x: Expr) -> tuple[Int, ...]:
    return x.args if x.op == "mul" else (x,)


def _without(x: Expr, factor: Int) -> Int | None:
    """`x / factor`, if that is one of its two factors or itself."""
    if same(x, factor):
        return 1
    return next((rest for one, rest in _both_orders(x) if same(one, factor)), None)


def _both_orders(x: Expr) -> list[tuple[Int, ...]]:
    return [x.args, x.args[::-1]] if x.op == "mul" else []


class Lerp(NamedTuple):
    """`start * (whole - weight) + end * weight + constant`"""

    start: Int
    end: Int
    weight: Int
    constant: int


def as_lerp(x: Int, whole: int) -> Lerp | None:
    """`x` as two products whose weights add up to `whole`, if it is that."""
    total = Sum(x)
    if len(total.terms) != 2:
        return None
    for (first, first_factor), (second, second_factor) in itertools.permutations(total.terms):
        for (start, rest), (end, weight) in itertools.product(_both_orders(first), _both_orders(second)):
            if isinstance(rest, Expr) and rest.op == "sub" and same(rest.args[0], whole) and same(rest.args[1], weight):
                return Lerp(start * first_factor, end * second_factor, weight, total.constant)
    return None
