"""Traced reads of memory, and the arithmetic of addresses. `reader.py` writes their code."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

from inkblit.lanes.expr import Expr, Int, bounds, node, variable
from inkblit.lanes.ops import where
from inkblit.lanes.records import layout
from inkblit.lanes.widths import bits_for

R = TypeVar("R")

_HUGE = 1 << 60
SMALL_TABLE = 16


def is_uniform(x: Int) -> bool:
    return not isinstance(x, Expr) or x.uniform


def load(address: Int, size: int, span: tuple[int, int] | None = None, ahead: Int = 0) -> Int:
    """The little-endian number at each lane's address. Those must lie within 2 GiB of their common part.

    `ahead` is how many bytes further on a later load will read, for the cache's sake.
    """
    return node("load", (address, ahead), *span or (0, (1 << 8 * size) - 1), size)


def load_pair(address: Int, ahead: Int, apart: Int) -> tuple[Int, Int]:
    """As `load`, four bytes and those that are `apart` bytes on, which is 0 or 4 and the same for every lane."""
    if is_uniform(address):
        return load(address, 4, ahead=ahead), load(address + apart, 4)
    both = node("pair", (address, ahead, apart), 0, 1 << 62)
    return node("half", (both,), 0, 0xFFFFFFFF, 0), node("half", (both,), 0, 0xFFFFFFFF, 1)


def load_run(address: Int, size: int, step: int, backwards: Int = 0) -> Int:
    """Numbers `step` bytes apart from one `address` up, in the opposite order where `backwards`."""
    return node("run", (address, backwards, variable("lane", 0, 255)), 0, (1 << 8 * size) - 1, (size, step))


def look_up(address: Int, size: int, count: int, index: Int) -> Int:
    """Each lane's item of a table that is read whole. `count` is a power of two, up to `SMALL_TABLE`."""
    return node("look_up", (address, index), 0, (1 << 8 * size) - 1, (size, count))


def fields(record: Callable[..., R], address: Int) -> R:
    """The record at `address`. Only the fields that are used are read."""
    return record(*(load(address + offset, size, (lo, hi)) for offset, size, lo, hi in layout(record)))


def times(x: Int, y: Int) -> Int:
    """`x * y`, where the product is known to fit in 64 bits though the ranges do not show it."""
    if max(abs(i * j) for i in bounds(x) for j in bounds(y)) <= _HUGE:
        return x * y
    return node("mul", (x, y) if isinstance(x, Expr) else (y, x), -_HUGE, _HUGE)


def strided(x: Int, stride: Int) -> Int:
    """`times`, with the part of `x` that all lanes share kept apart, so that loads can share the rest."""
    shared, rest = shared_and_rest(x)
    return times(shared, stride) + times(rest, stride)


def modulo(x: Int, n: Int) -> Int:
    """`x % n`, for `n` above 0 and values of any size."""
    if isinstance(x, int) and x == 0:
        return 0
    if is_uniform(x) or max(map(abs, (*bounds(x), *bounds(n)))) >= 1 << 32:
        return node("modulo", (x, n), 0, bounds(n)[1] - 1)
    return either(n & n - 1 == 0, x & n - 1, x % n)


def ramp(first: Int, step: Int, bits: int, lane: Int) -> tuple[Int, Int]:
    """The whole part and the fraction of `first + lane * step`, which has `bits` of fraction.

    A whole part that may not fit in 32 bits is only right in those.
    """
    total, mask = first + lane * step, (1 << bits) - 1
    if is_uniform(total) or not (is_uniform(first) and is_uniform(step)):
        return total >> bits, total & mask
    span = bounds(total >> bits) if bits_for(total >> bits) <= 32 else (0, 0xFFFFFFFF)
    whole = node("ramp", (first, step, lane), *span, (bits, 1))
    return whole, node("ramp", (first, step, lane), 0, 0xFFFFFFFF, (bits, 0)) >> 32 - bits


def permuted(x: Int, lanes: Int) -> Int:
    """For each lane, the value of `x` in the lane that it names."""
    return x if is_uniform(x) else node("permuted", (x, lanes), x.lo, x.hi)


def either(condition: Int, x: Int, y: Int) -> Int:
    """`where`, which branches if the condition is the same for every lane, and so computes only one arm."""
    if isinstance(condition, Expr) and condition.uniform and not (is_uniform(x) and is_uniform(y)):
        return node("either", (condition != 0, x, y), min(*bounds(x), *bounds(y)), max(*bounds(x), *bounds(y)))
    return where(condition, x, y)


class _Formula(NamedTuple):
    names: tuple[str, ...]
    result: Expr
    lane_bits: int


def applied(result: Int, lane_bits: int, inputs: Mapping[str, Int]) -> Int:
    """A formula's `result` for these inputs, in vectors, written just as a kernel would write it."""
    if not isinstance(result, Expr):
        return result
    per_lane = variable("lane", 0, 255)
    return node("applied", (*inputs.values(), per_lane), *bounds(result), _Formula(tuple(inputs), result, lane_bits))


def _terms(x: Int) -> list[Int]:
    return [term for arg in x.args for term in _terms(arg)] if not is_uniform(x) and x.op == "add" else [x]


def shared_and_rest(x: Int) -> tuple[Int, Int]:
    """`x` as a sum of what all lanes share, and what they do not."""
    terms = _terms(x)
    return sum(filter(is_uniform, terms)), sum(term for term in terms if not is_uniform(term))
