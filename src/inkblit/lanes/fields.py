"""Do a field's arithmetic where the field lies, which saves shifting it down and its result back up."""

import operator
from collections.abc import Callable

from inkblit.lanes.expr import Expr, Int, greatest, least, narrowed, select

_SCALING: dict[str, Callable[[Int, Int], Int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "min": least,
    "max": greatest,
    "sub_to_zero": lambda x, y: greatest(x - y, 0),
}
"""The operations whose result scales as both operands do."""


class _NoSavingError(Exception):
    pass


def shifted_up(x: Int, bits: int) -> Int:
    """`x << bits`"""
    try:
        return _scaled(x, 1 << bits, {}) if isinstance(x, Expr) and bits else x << bits
    except _NoSavingError:
        return x << bits


def place_of(field: Expr) -> int:
    """A shift up within 16 bits that costs nothing, or no more than cutting the field out would."""
    match field:
        case Expr(op="and", args=(Expr(op="div", args=(_, int(k))), int())) if k.bit_count() == 1:
            return min(k.bit_length() - 1, 16 - field.hi.bit_length())
    return 16 - field.hi.bit_length()


def _scaled(x: Int, k: int, done: dict[str, Int]) -> Int:
    """`x * k`, where `k` cancels against the fields that `x` is made of, and 16-bit lanes still do."""
    if not isinstance(x, Expr) or x.uniform:
        return x * k
    if x.lo < 0 or x.hi * k > 0xFFFF:
        raise _NoSavingError
    if x.key not in done:
        done[x.key] = narrowed(_rebuilt(x, k, lambda part: _scaled(part, k, done)), x.lo * k, x.hi * k)
    return done[x.key]


def _rebuilt(x: Expr, k: int, scaled: Callable[[Int], Int]) -> Int:
    match x.op, x.args:
        case "and", (Expr(op="div", args=(word, int(divisor))), int(mask)) if divisor == k:
            return word & mask * k
        case "div", (Expr(op="input") as word, int(divisor)) if divisor == k:
            return word & -k
        case "div", (top, int(divisor)) if divisor.bit_count() == 1:
            return scaled(top) // divisor & -k
        case "mul", (first, int() | Expr(uniform=True) as factor):
            return scaled(first) * factor
        case "select", (condition, first, second):
            return select(condition, scaled(first), scaled(second))
        case op, (first, second) if op in _SCALING:
            return _SCALING[op](scaled(first), scaled(second))
    raise _NoSavingError
