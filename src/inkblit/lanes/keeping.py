"""Leave one byte of each pixel as it was, by masking an operand. That is usually free, and a select is not."""

from inkblit.lanes.expr import Expr, Int, fits, least, narrowed, node, same
from inkblit.lanes.replay import apply

_UNCHANGED_BY_ZERO = ("add", "sub", "add_bytes", "sub_to_zero", "or", "xor", "max")
_UNCHANGED_BY_ONES = ("and", "min")
_ORDERED = ("sub", "sub_to_zero")


def keeping(x: Int, old: Int, live: Int) -> Int | None:
    """The byte `x` where `live` is 255, and `old` where it is 0. `None` if no one operand can bring that about."""
    if not isinstance(x, Expr):
        return None
    match x.op, x.args:
        case "and", (inner, int(255)):
            return keeping(inner, old, live)
        case "select", (Expr(op="compare", detail="!=", args=(tested, int(0))), new, kept) if same(kept, old):
            return apply(x, [tested & live != 0, new, old]) if fits(tested, 8) else None
        case "div", (Expr(op="add", args=(Expr(op="weigh", args=(start, end, weight)), int(bias))), int(255)):
            weighed = node("weigh", (start, end, weight & live), 0, 255 * 255)
            return (weighed + bias) // 255 if same(start, old) else None
        case "min", (Expr(op="add", args=(start, Expr(op="div", args=(Expr(op="mul") as step, int(k))))), int(255)):
            gap, weight = step.args
            if same(start, old) and fits(weight, 8) and fits(x, 8):
                return narrowed(least(old + gap * (weight & live) // k, 255), 0, 255)
        case op, (first, second) if op in _UNCHANGED_BY_ZERO + _UNCHANGED_BY_ONES:
            if same(second, old) and op not in _ORDERED:
                first, second = second, first
            wraps = op in ("add", "sub")
            if not wraps and not (fits(first, 8) and fits(second, 8)):
                return None
            kept = old if same(first, old) else keeping(first, old, live)
            masked = second & live if op in _UNCHANGED_BY_ZERO else second | 255 - live
            return None if kept is None else apply(x, [kept, masked]) & 255
    return None
