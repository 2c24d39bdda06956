"""In 16 bits, red and blue lie in different bytes. So one instruction on bytes can limit, add or subtract both."""

import functools
import itertools
import operator
from typing import NamedTuple

from inkblit.lanes.expr import Expr, Int, fits, node, same

ON_BYTES = {
    "min_of_bytes": "umin",
    "max_of_bytes": "umax",
    "add_of_bytes": "uadd.sat",
    "sub_of_bytes": "usub.sat",
}
"""Each is done to both bytes of two words, and saturates. With it is LLVM's name."""
_PAIRED = {"min": "min_of_bytes", "max": "max_of_bytes", "sub_to_zero": "sub_of_bytes"}


class _Term(NamedTuple):
    """One of `ON_BYTES`, between the bits that `mask` has of two words."""

    op: str
    first: Expr
    second: Expr
    mask: int


def paired(word: Int) -> Int:
    """The same word, which is fields joined by `|`."""
    parts = _parts(word)
    for (i, one), (j, other) in itertools.permutations(enumerate(map(_term, parts)), 2):
        if one and other and all(map(same, one[:3], other[:3])) and one.mask < 256 and not other.mask & 255:
            both = _on_bytes(one._replace(mask=one.mask | other.mask))
            return functools.reduce(operator.or_, [x for k, x in enumerate(parts) if k not in (i, j)], both)
    return word


def _parts(x: Int) -> list[Int]:
    return [part for arg in x.args for part in _parts(arg)] if isinstance(x, Expr) and x.op == "or" else [x]


def _term(x: Int, scale: int = 1) -> _Term | None:
    """`x * scale`, if that is a term."""
    match x:
        case Expr(op="mul", args=(inner, int(factor))):
            return _term(inner, scale * factor)
        case Expr(op="min", args=(Expr(op="add", args=operands), int(limit))):
            term = _between("add_of_bytes", operands, scale)
            return term if term and term.mask == limit * scale and _is_one_field(term.mask) else None
        case Expr(op=op, args=operands) if op in _PAIRED:
            return _between(_PAIRED[op], operands, scale)
    return None


def _is_one_field(mask: int) -> bool:
    return mask + (mask & -mask) & mask == 0


def _between(op: str, operands: tuple[Int, ...], scale: int) -> _Term | None:
    first, second = (_masked(x, scale) for x in operands)
    return _Term(op, first[0], second[0], first[1]) if first and second and first[1] == second[1] else None


def _masked(x: Int, scale: int) -> tuple[Expr, int] | None:
    """`x * scale` as a word of 16 bits and a mask."""
    match x:
        case Expr(op="and", args=(Expr(op="input") as word, int(mask))) if scale == 1 and fits(word, 16):
            return word, mask & 0xFFFF
        case Expr(op="div", args=(Expr(op="input") as word, int(divisor))) if divisor == scale and fits(word, 16):
            return (word, -scale & 0xFFFF) if scale.bit_count() == 1 else None
    return None


def _on_bytes(term: _Term) -> Int:
    op, first, second, mask = term
    if op == "add_of_bytes":  # with ones around it, a field saturates when its byte does
        return node(op, (first | 0xFFFF - mask, second & mask), 0, 0xFFFF) & mask
    return node(op, (first & mask, second & mask), 0, mask)
