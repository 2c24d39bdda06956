"""Traced integers. Arithmetic on an `Expr` records itself, with the range of its result.

An `Expr` means what the same operators mean on Python's unbounded integers. Whatever is known while
tracing is folded to a plain `int`, which is how a formula shrinks for a clear or a solid pixel.
"""

import hashlib
import math
import operator
from collections.abc import Callable, Iterator
from typing import Any, NoReturn, TypeAlias

import numpy as np

Int: TypeAlias = Any
"""What a formula computes with: an `int`, a NumPy int64 array or an `Expr`."""


def whole(constant: Any) -> int:
    if not isinstance(constant, int | np.integer | np.bool):
        advice = ": scale up and use // or >>" if isinstance(constant, float | np.floating) else ""
        raise TypeError(f"a formula works on integers, not {constant!r}{advice}")
    return int(constant)


def _method(build: Callable[[Int, Int], Int], swapped: bool = False) -> Callable[["Expr", Int], Int]:
    def method(self: "Expr", other: Int) -> Int:
        other = other if isinstance(other, Expr) else whole(other)
        return build(other, self) if swapped else build(self, other)

    return method


def _both_ways(build: Callable[[Int, Int], Int]) -> tuple[Callable[["Expr", Int], Int], ...]:
    return _method(build), _method(build, swapped=True)


def bounds(x: Int) -> tuple[int, int]:
    return (x.lo, x.hi) if isinstance(x, Expr) else (x, x)


def fits(x: Int, bits: int) -> bool:
    """Whether `x` is known to be an unsigned number of `bits`."""
    lo, hi = bounds(x)
    return lo >= 0 and hi < 1 << bits


def same(x: Int, y: Int) -> bool:
    """Whether two values are known to be equal without looking at any pixel."""
    if isinstance(x, Expr) and isinstance(y, Expr):
        return x.key == y.key
    return x is y or (isinstance(x, int) and isinstance(y, int) and x == y)


def node(op: str, args: tuple[Int, ...], lo: int, hi: int, detail: Any = None) -> Int:
    return lo if lo == hi else Expr(op, args, lo, hi, detail)


def variable(name: str, lo: int, hi: int, *, uniform: bool = False) -> "Expr":
    """An input. A uniform one is the same for every pixel of a call."""
    leaf = Expr("input", (), lo, hi, name)
    leaf.uniform = uniform
    return leaf


def narrowed(x: Int, lo: int, hi: int) -> Int:
    if not isinstance(x, Expr) or (lo <= x.lo and x.hi <= hi) or not x.args:
        return x
    return node(x.op, x.args, max(lo, x.lo), min(hi, x.hi), x.detail)


def walk(*roots: Int, stop_below: Callable[["Expr"], bool] | None = None) -> Iterator["Expr"]:
    """Each distinct operation under `roots`, once."""
    seen, stack = set(), list(roots)
    while stack:
        x = stack.pop()
        if isinstance(x, Expr) and x.key not in seen:
            seen.add(x.key)
            stack.extend(() if stop_below and stop_below(x) else x.args)
            yield x


def _is(x: Int, op: str) -> bool:
    return isinstance(x, Expr) and x.op == op


def _constant_last(x: Int, y: Int) -> tuple[Int, Int]:
    return (x, y) if isinstance(x, Expr) else (y, x)


def _factor(x: Int) -> tuple[Int, int]:
    """`x` as a value times a constant."""
    return (x.args[0], x.args[1]) if _is(x, "mul") and isinstance(x.args[1], int) else (x, 1)


def _masked(x: Int) -> tuple[Int, int]:
    """`x` as a value and a constant."""
    return (x.args[0], x.args[1]) if _is(x, "and") and isinstance(x.args[1], int) else (x, -1)


def _terms(x: Int) -> list[Int]:
    return [term for arg in x.args for term in _terms(arg)] if _is(x, "add") else [x]


def _add(x: Int, y: Int) -> Int:
    x, y = _constant_last(x, y)
    if same(y, 0):
        return x
    if _is(y, "sub") and same(y.args[1], x):
        return y.args[0]
    return node("add", (x, y), x.lo + bounds(y)[0], x.hi + bounds(y)[1])


def _subtract(x: Int, y: Int) -> Int:
    if same(y, 0):
        return x
    if same(x, y):
        return 0
    if _is(y, "sub") and same(y.args[0], x):
        return y.args[1]
    return node("sub", (x, y), bounds(x)[0] - bounds(y)[1], bounds(x)[1] - bounds(y)[0])


def _multiply(x: Int, y: Int) -> Int:
    x, y = _constant_last(x, y)
    corners = [i * j for i in bounds(x) for j in bounds(y)]
    if isinstance(y, int):
        x, factor = _factor(x)
        y *= factor
    return x if same(y, 1) else node("mul", (x, y), min(corners), max(corners))


def _divide(x: Int, y: Int) -> Int:
    if isinstance(y, int):
        return _divide_by_constant(x, y) if y >= 0 else _divide_by_constant(-x, -y)
    divisors = [j for j in (y.lo, -1, 1, y.hi) if j and y.lo <= j <= y.hi]
    corners = [i // j for i in bounds(x) for j in divisors]
    return node("div", (x, y), min(corners), max(corners))


def _divide_by_constant(x: "Expr", k: int) -> Int:
    lo, hi = x.lo // k, x.hi // k
    if k == 1:
        return x
    k = min(k, 1 << max(x.hi, -x.lo).bit_length())  # any larger divisor leaves only the sign
    if _is(x, "div") and isinstance(x.args[1], int):
        return node("div", (x.args[0], x.args[1] * k), lo, hi)
    # (q * k + r) // k is q + r // k. A negative r would need wider lanes than the sum did.
    factors = [_factor(term) for term in _terms(x)]
    whole = [value * (factor // k) for value, factor in factors if factor % k == 0]
    rest = [value * factor for value, factor in factors if factor % k]
    if whole and all(bounds(term)[0] >= 0 for term in rest):
        return narrowed(sum(whole) + sum(rest) // k, lo, hi)
    return node("div", (x, k), lo, hi)


def _remainder(x: Int, y: Int) -> Int:
    return narrowed(x - x // y * y, min(0, bounds(y)[0] + 1), max(0, bounds(y)[1] - 1))


def _power_of_two(n: Int) -> Int:
    if isinstance(n, int):
        return 1 << n
    if n.hi > 62:
        raise OverflowError(f"a shift by up to {n.hi} bits does not fit in 64: use ops.minimum")
    return node("exp2", (n,), 1 << max(n.lo, 0), 1 << n.hi)


def _shift_right(x: Int, n: Int) -> Int:
    if isinstance(n, Expr):  # once every bit is gone, shifting further changes nothing
        n = least(n, max(map(abs, bounds(x))).bit_length())
    return x // _power_of_two(n)


def _power(x: Int, n: Int) -> Int:
    if isinstance(n, int) and n >= 0:
        return math.prod([x] * n)
    if same(x, 2):
        return _power_of_two(n)
    raise TypeError("in a formula, ** needs a constant exponent of 0 or more, or a base of 2")


def _bitwise(op: str) -> Callable[[Int, Int], Int]:
    def build(x: Int, y: Int) -> Int:
        x, y = _constant_last(x, y)
        ranges = bounds(x), bounds(y)
        ones = (1 << max(max(hi, ~lo) for lo, hi in ranges).bit_length()) - 1
        unsigned = [hi for lo, hi in ranges if lo >= 0]
        (word, mask), (other, other_mask) = _masked(x), _masked(y)
        if op == "or" and same(word, other):
            return word & (mask | other_mask)
        if op != "and":
            return x if same(y, 0) else node(op, (x, y), 0 if len(unsigned) == 2 else ~ones, ones)
        if isinstance(y, int) and x.lo >= 0 and ~y & ((1 << x.hi.bit_length()) - 1) == 0:
            return x
        return node(op, (x, y), 0, min(unsigned)) if unsigned else node(op, (x, y), ~ones, ones)

    return build


def _comparison(op: str, holds: Callable[[int, int], bool]) -> Callable[["Expr", Int], Int]:
    def build(x: Int, y: Int) -> Int:
        lo, hi = bounds(x - y)
        outcomes = [int(holds(gap, 0)) for gap in (lo, hi, min(max(0, lo), hi))]
        return node("compare", (x, y), min(outcomes), max(outcomes), op)

    return _method(build)


def least(x: Int, y: Int) -> Int:
    x, y = _constant_last(x, y)
    lo, hi = bounds(y)
    if x.hi <= lo or hi <= x.lo:
        return x if x.hi <= lo else y
    if same(y, 255) and _is(x, "add") and all(bounds(i)[0] >= 0 and bounds(i)[1] <= 255 for i in x.args):
        return node("add_bytes", x.args, x.lo, 255)
    return node("min", (x, y), min(x.lo, lo), min(x.hi, hi))


def greatest(x: Int, y: Int) -> Int:
    x, y = _constant_last(x, y)
    lo, hi = bounds(y)
    if x.lo >= hi or lo >= x.hi:
        return x if x.lo >= hi else y
    if same(y, 0) and _is(x, "sub") and all(bounds(i)[0] >= 0 for i in x.args):
        return node("sub_to_zero", x.args, 0, x.hi)
    return node("max", (x, y), max(x.lo, lo), max(x.hi, hi))


def select(condition: "Expr", x: Int, y: Int) -> Int:
    if same(x, y):
        return x
    if bounds(condition) != (0, 1):
        condition = condition != 0
    if isinstance(condition, int):
        return x if condition else y
    return node("select", (condition, x, y), min(*bounds(x), *bounds(y)), max(*bounds(x), *bounds(y)))


class Expr:
    """One operation and its operands. `key` is a digest of them all, so equal work has equal keys."""

    __slots__ = ("args", "detail", "hi", "key", "lo", "op", "uniform")
    __array_ufunc__ = None

    def __init__(self, op: str, args: tuple[Int, ...], lo: int, hi: int, detail: Any = None) -> None:
        if lo < -(1 << 63) or hi >= 1 << 63:
            raise OverflowError(f"a value in this formula can reach {max(lo, hi, key=abs)}, beyond 64 bits")
        self.op, self.args, self.lo, self.hi, self.detail = op, args, lo, hi, detail
        self.uniform: bool = all(arg.uniform for arg in args if isinstance(arg, Expr))
        operands = [arg.key if isinstance(arg, Expr) else int(arg) for arg in args]
        self.key: str = hashlib.sha256(repr((op, operands, lo, hi, detail)).encode()).hexdigest()[:32]

    __add__, __radd__ = _both_ways(_add)
    __sub__, __rsub__ = _both_ways(_subtract)
    __mul__, __rmul__ = _both_ways(_multiply)
    __floordiv__, __rfloordiv__ = _both_ways(_divide)
    __mod__, __rmod__ = _both_ways(_remainder)
    __lshift__, __rlshift__ = _both_ways(lambda x, n: x * _power_of_two(n))
    __rshift__, __rrshift__ = _both_ways(_shift_right)
    __pow__, __rpow__ = _both_ways(_power)
    __divmod__, __rdivmod__ = _both_ways(lambda x, y: (x // y, x % y))
    __and__, __rand__ = _both_ways(_bitwise("and"))
    __or__, __ror__ = _both_ways(_bitwise("or"))
    __xor__, __rxor__ = _both_ways(_bitwise("xor"))
    __lt__, __le__ = _comparison("<", operator.lt), _comparison("<=", operator.le)
    __gt__, __ge__ = _comparison(">", operator.gt), _comparison(">=", operator.ge)
    __eq__, __ne__ = _comparison("==", operator.eq), _comparison("!=", operator.ne)

    def __pos__(self) -> Int:
        return self

    def __neg__(self) -> Int:
        return _subtract(0, self)

    def __invert__(self) -> Int:
        return _subtract(-1, self)

    def __abs__(self) -> Int:
        x, y = self.args if self.op == "sub" else (self, 0)
        return narrowed(greatest(x, y) - least(x, y), 0, max(-self.lo, self.hi))

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "a formula cannot branch on a pixel: for `if`, `min` and `max` use ops.where, ops.minimum "
            "and ops.maximum, and for `and` and `or` use & and |"
        )

    def __truediv__(self, other: Int) -> NoReturn:
        raise TypeError("a formula works on integers: use // instead of /")

    __rtruediv__ = __truediv__

    def __index__(self) -> NoReturn:
        raise TypeError(
            "a pixel cannot become a Python number: drop int(), float() and math, and index with ops.lookup"
        )

    def __array__(self, *args: Any, **options: Any) -> NoReturn:
        raise TypeError("a formula cannot call NumPy: use ops.minimum, ops.maximum, ops.clamp, ops.where, ops.lookup")
