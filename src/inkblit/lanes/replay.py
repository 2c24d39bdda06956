"""Run traced arithmetic again: on other inputs, on every input, or with some of it rewritten."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from inkblit.lanes import ops
from inkblit.lanes.expr import Expr, Int, bounds, narrowed, walk
from inkblit.lanes.integers import integers


def _on_both_bytes(operation: Callable[[Int, Int], Int]) -> Callable[[Int, Int], Int]:
    return lambda x, y: operation(x >> 8, y >> 8) << 8 | operation(x & 255, y & 255)


_OPERATIONS: dict[str, Callable[..., Int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.floordiv,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "min": ops.minimum,
    "max": ops.maximum,
    "select": ops.where,
    "exp2": lambda n: 1 << n,
    "add_bytes": lambda x, y: ops.minimum(x + y, 255),
    "sub_to_zero": lambda x, y: ops.maximum(x - y, 0),
    # Only `rewrite` and `pairing` make these. Each is one instruction on most CPUs.
    "high": lambda x, y: x * y >> 16,
    "rounded_high": lambda x, y: x * y + 0x4000 >> 15,
    "average": lambda x, y: x + y + 1 >> 1,
    "weigh": lambda x, y, weight: x * (255 - weight) + y * weight,
    "min_of_bytes": _on_both_bytes(ops.minimum),
    "max_of_bytes": _on_both_bytes(ops.maximum),
    "add_of_bytes": _on_both_bytes(lambda x, y: ops.minimum(x + y, 255)),
    "sub_of_bytes": _on_both_bytes(lambda x, y: ops.maximum(x - y, 0)),
}
_FEW_INPUTS = 1 << 16
_TRUE_BOUNDS: dict[str, tuple[int, int]] = {}


def is_leaf(x: Expr) -> bool:
    """Whether `x` comes from outside the arithmetic, as an input or a pixel's field does."""
    return x.op not in _OPERATIONS and x.op not in ("compare", "lookup")


def apply(x: Expr, args: Sequence[Int]) -> Int:
    """The operation of `x` on other operands, in Python's own operators."""
    return ops.lookup(x.detail, *args) if x.op == "lookup" else _OPERATIONS[x.detail or x.op](*args)


def rewritten(root: Int, rule: Callable[[Expr], Int]) -> Int:
    """`root` with `rule` applied to each value, operands first. The rule may turn a leaf into an int or an array."""
    done: dict[str, Int] = {}

    def value(x: Int) -> Int:
        if not isinstance(x, Expr):
            return x
        if x.key not in done:
            args = x.args if is_leaf(x) else [value(arg) for arg in x.args]
            new = x if all(map(operator.is_, args, x.args)) else narrowed(apply(x, args), x.lo, x.hi)
            done[x.key] = rule(new) if isinstance(new, Expr) else new
        return done[x.key]

    return value(root)


def replay(root: Int, inputs: Mapping[str, Int]) -> Int:
    """`root` with other values for the inputs of these names. Ranges that were promised are checked."""
    done: dict[str, Int] = {}

    def value(x: Int) -> Int:
        if not isinstance(x, Expr):
            return x
        if x.op == "input":
            return inputs[x.detail]
        if x.key not in done:
            done[x.key] = ops.within(apply(x, [value(arg) for arg in x.args]), x.lo, x.hi)
        return done[x.key]

    return value(root)


def true_bounds(root: Int) -> tuple[int, int]:
    """The least and greatest value, found by trying every input if there are few. Else what tracing has shown."""
    leaves = [x for x in walk(root, stop_below=is_leaf) if is_leaf(x)]
    if not leaves or math.prod(x.hi - x.lo + 1 for x in leaves) > _FEW_INPUTS:
        return bounds(root)
    if root.key not in _TRUE_BOUNDS:  # each of a kernel's cases asks again
        grids = np.ix_(*(np.arange(x.lo, x.hi + 1) for x in leaves))
        inputs = {x.key: integers(grid) for x, grid in zip(leaves, grids, strict=True)}
        values = rewritten(root, lambda x: inputs[x.key])
        _TRUE_BOUNDS[root.key] = int(np.min(values)), int(np.max(values))
    return _TRUE_BOUNDS[root.key]
