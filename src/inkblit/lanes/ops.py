"""The operations that have no Python operator, on ints, NumPy arrays and traced values alike."""

from typing import Any

import numpy as np

from inkblit.lanes import expr
from inkblit.lanes.expr import Expr, Int
from inkblit.lanes.integers import integers


def _traced(*values: Int) -> bool:
    return any(isinstance(value, Expr) for value in values)


def operand(value: Any) -> Int:
    """`value` as one of the three kinds of `Int`, or else an error."""
    return value if isinstance(value, Expr) else integers(value) if np.ndim(value) else expr.whole(value)


def minimum(x: Int, y: Int) -> Int:
    """The smaller of the two."""
    return expr.least(operand(x), operand(y)) if _traced(x, y) else operand(np.minimum(x, y))


def maximum(x: Int, y: Int) -> Int:
    """The larger of the two."""
    return expr.greatest(operand(x), operand(y)) if _traced(x, y) else operand(np.maximum(x, y))


def clamp(x: Int, lo: Int, hi: Int) -> Int:
    """`x`, limited to `lo..hi`."""
    return minimum(maximum(x, lo), hi)


def where(condition: Int, x: Int, y: Int) -> Int:
    """`x` where `condition` is not zero, else `y`. Both are computed, so neither may divide by zero."""
    if isinstance(condition, Expr):
        return expr.select(condition, operand(x), operand(y))
    if np.ndim(condition):
        return operand(np.where(condition, x, y))
    return x if condition else y


def within(x: Int, lo: int, hi: int) -> Int:
    """`x`, with a promise about its range that allows narrower lanes. The NumPy reference checks it."""
    if isinstance(x, Expr):
        return expr.narrowed(x, lo, hi)
    if np.size(x) and not lo <= np.min(x) <= np.max(x) <= hi:
        raise AssertionError(f"values from {np.min(x)} to {np.max(x)} were promised to be in {lo}..{hi}")
    return x


def lookup(table: bytes, index: Int) -> Int:
    """`table[index]`. No value that `index` can have may miss the table."""
    if not isinstance(table, bytes):
        raise TypeError(f"a table must be bytes, not {type(table).__name__}: use bytes(list_of_values)")
    if not isinstance(index, Expr):
        return operand(np.frombuffer(table, np.uint8)[index])
    if index.lo < 0 or index.hi >= len(table):
        raise IndexError(f"an index in {index.lo}..{index.hi} can miss a table of {len(table)} bytes")
    return expr.node("lookup", (index,), 0, 255, table)
