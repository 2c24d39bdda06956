"""Run traced arithmetic again on other inputs: ints, NumPy arrays or traced values."""

import operator
from collections.abc import Callable, Mapping

from inkblit import ops
from inkblit.lanes.expr import Expr, Int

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
}


def replay(root: Int, inputs: Mapping[str, Int]) -> Int:
    done: dict[str, Int] = {}

    def value(x: Int) -> Int:
        if not isinstance(x, Expr):
            return x
        if x.op == "input":
            return inputs[x.detail]
        if x.key not in done:
            args = [value(arg) for arg in x.args]
            result = ops.lookup(x.detail, *args) if x.op == "lookup" else _OPERATIONS[x.detail or x.op](*args)
            done[x.key] = ops.within(result, x.lo, x.hi)
        return done[x.key]

    return value(root)
