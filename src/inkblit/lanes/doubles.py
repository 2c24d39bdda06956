"""IEEE doubles for a formula that needs a root or more than 64 bits.

Each operation is rounded by itself, and none is fused or reordered, so every CPU gives the bits that NumPy does.
A traced double is an `Expr` whose op is "double" and whose detail names the operation. Its bounds mean nothing.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from inkblit.lanes.expr import Expr, Int, bounds, node, walk
from inkblit.lanes.ops import operand, within

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "min": np.minimum,
    "sqrt": np.sqrt,
}


@dataclass(frozen=True, eq=False)
class Double:
    """It must stay finite."""

    value: Any
    """A float, an array of them, or an `Expr`."""

    @classmethod
    def of(cls, x: Int) -> "Double":
        """Of an integer of 32 bits with its sign."""
        if not isinstance(x, Expr):
            return cls(np.asarray(x, np.float64) if np.ndim(x) else float(x))
        if max(map(abs, bounds(x))) >> 31:
            raise OverflowError(f"only 32 bits can become a double, not {x.lo}..{x.hi}")
        return cls(_traced("float", x))

    def __add__(self, other: "Double") -> "Double":
        return other if self._is(0) else self if other._is(0) else _apply("+", self, other)

    def __sub__(self, other: "Double") -> "Double":
        return _apply("-", self, other)

    def __mul__(self, other: "Double") -> "Double":
        if self._is(0) or other._is(1):
            return self
        return other if other._is(0) or self._is(1) else _apply("*", self, other)

    def __truediv__(self, other: "Double") -> "Double":
        return _apply("/", self, other)

    def sqrt(self) -> "Double":
        return _apply("sqrt", self)

    def minimum(self, other: "Double") -> "Double":
        return _apply("min", self, other)

    def floor(self, hi: int) -> Int:
        """With the promise that it is in `0..hi`."""
        if isinstance(self.value, Expr):
            return node("int", (self.value,), 0, hi)
        return within(operand(np.floor(self.value).astype(np.int64)), 0, hi)

    def _is(self, constant: float) -> bool:
        return isinstance(self.value, float) and self.value == constant

    def _expr(self) -> Expr:
        return self.value if isinstance(self.value, Expr) else _traced(float(self.value))


def _traced(detail: str | float, *args: Expr) -> Expr:
    return Expr("double", args, 0, 1, detail)


def _apply(name: str, *args: Double) -> Double:
    if any(isinstance(arg.value, Expr) for arg in args):
        return Double(_traced(name, *(arg._expr() for arg in args)))
    return Double(_OPERATIONS[name](*(arg.value for arg in args)))


def where(truth: Int, x: Double, y: Double) -> Double:
    """By the result of a comparison."""
    if isinstance(truth, Expr):
        return Double(_traced("select", truth, x._expr(), y._expr()))
    return Double(np.where(truth, x.value, y.value)) if np.ndim(truth) else x if truth else y


def has_doubles(*roots: Int) -> bool:
    return any(x.op == "double" for x in walk(*roots))
