"""Run a user's formula on every input that it reads, or on a sample where those are too many."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from inkblit.formats import ARGB8888, Field, Format
from inkblit.formula.channels import OWN, probed
from inkblit.formula.program import inputs
from inkblit.formula.recipe import Recipe, Words
from inkblit.lanes.expr import Expr, Int, same, walk
from inkblit.lanes.integers import integers
from inkblit.lanes.replay import is_leaf
from inkblit.lanes.widths import check_divisions
from inkblit.pixel import BLUE, GREEN, RED, Paint

FAULTS = (ArithmeticError, AssertionError, ValueError)
"""What a formula raises on a bad input."""
_COLORS = ("red", "green", "blue")
_ALL_TRIED, _SAMPLED, _AT_ONCE = 1 << 24, 1 << 18, 1 << 16


class _Axis(NamedTuple):
    """A field of a word, or a whole input."""

    label: str
    word: str
    lo: int
    hi: int
    shift: int = 0


@contextmanager
def tracing(name: str) -> Iterator[None]:
    """Errors in what a formula is made of get its name."""
    try:
        yield
    except TypeError as error:
        advice = ": use ops.minimum, ops.maximum, ops.where and Python's operators" if "ufunc" in str(error) else ""
        raise TypeError(f"{name}: {'a formula cannot call NumPy' if advice else error}{advice}") from error
    except (OverflowError, IndexError) as error:
        raise ValueError(f"{name}: {error}") from error


def fault_of(error: Exception) -> tuple[str, str]:
    """What went wrong, and what to do about it."""
    if isinstance(error, ZeroDivisionError):
        return "divides by zero", "use ops.maximum(divisor, 1), even in the arm that ops.where does not take"
    return "fails", str(error)


def out_of_range(value: int, top: int, what: str = "") -> tuple[str, str]:
    return f"gives {what}{value}", f"a result must be in 0..{top}, which ops.clamp(x, 0, {top}) ensures"


def check(recipe: Recipe) -> bool:
    """Raises for the first input that fails. Returns whether every input was tried."""
    with tracing(recipe.mode.name):
        try:
            traces = _traces(recipe)
        except (ZeroDivisionError, AssertionError, ValueError):
            _explain(recipe, RED, [], [])  # a fault that does not depend on the pixels
            raise
    _check_one_alpha(recipe)
    is_whole = True
    for channel, paint in traces:
        axes = _axes(recipe, channel, paint)
        are_few = math.prod(axis.hi - axis.lo + 1 for axis in axes) <= _ALL_TRIED
        for values in _every_input(axes) if are_few else _sample(axes):
            if _fails(recipe, channel, axes, values):
                _explain(recipe, channel, axes, _first_failing(recipe, channel, axes, values))
        is_whole &= are_few
    return is_whole


def _traces(recipe: Recipe) -> list[tuple[int, Paint]]:
    """Of each colour that is not computed just like an earlier one."""
    distinct: dict[tuple[object, ...], tuple[int, Paint]] = {}
    for channel in (RED, GREEN, BLUE):
        paint = probed(recipe, inputs(recipe), channel)
        for part in paint:
            check_divisions(part)
        depths = recipe.format.depths[channel], recipe.src_format.depths[channel]
        distinct.setdefault((*(getattr(part, "key", part) for part in paint), *depths), (channel, paint))
    return list(distinct.values())


def _check_one_alpha(recipe: Recipe) -> None:
    red, *others = (recipe.by_channel(inputs(recipe), {}, channel)[1] for channel in (RED, GREEN, BLUE))
    for part in ("a", "spare", "where"):
        if not all(same(getattr(red, part), getattr(other, part)) for other in others):
            raise ValueError(
                f"{recipe.mode} gives each colour another `{part}`, but a pixel has one: use .channels in place of .c"
            )


def _axes(recipe: Recipe, channel: int, paint: Paint) -> list[_Axis]:
    """The inputs that `paint` reads."""
    formats = {"dst": recipe.format, "src": recipe.src_format}
    leaves = [x for x in walk(*paint, stop_below=is_leaf) if is_leaf(x)]
    whole = {x.detail: _Axis(x.detail, x.detail, x.lo, x.hi) for x in leaves if x.op == "input"}

    def field(x: Expr) -> _Axis:
        word = x.args[0].detail
        name, place = _place(formats.get(word, ARGB8888), channel if x.detail == OWN else x.detail)
        return _Axis(f"{word} {name}", word, 0, (1 << place.bits) - 1, place.shift)

    fields = {field(x) for x in leaves if x.op == "field" and isinstance(x.args[0], Expr)}
    return sorted([*(axis for axis in fields if axis.word not in whole), *whole.values()])


def _place(format: Format, which: int | str) -> tuple[str, Field]:
    return (_COLORS[which], format.colors[which]) if isinstance(which, int) else (which, Field.of(format.alpha))


def _every_input(axes: list[_Axis]) -> Iterator[list[Int]]:
    """Grids, in which the first axis is cut short so that they stay small."""
    if not axes:
        yield []
        return
    first, *rest = (np.arange(axis.lo, axis.hi + 1) for axis in axes)
    step = max(1, _AT_ONCE // math.prod(map(len, rest)))
    for start in range(0, len(first), step):
        yield list(np.ix_(first[start : start + step], *rest))


def _sample(axes: list[_Axis]) -> Iterator[list[Int]]:
    """Half of the values are at or next to an end, where faults gather."""
    rng = np.random.default_rng(0)

    def values(axis: _Axis) -> Int:
        ends = np.clip([axis.lo, axis.lo + 1, axis.hi - 1, axis.hi], axis.lo, axis.hi)
        anywhere = rng.integers(axis.lo, axis.hi + 1, _AT_ONCE)
        return np.where(rng.random(_AT_ONCE) < 0.5, rng.choice(ends, _AT_ONCE), anywhere)

    for _ in range(_SAMPLED // _AT_ONCE):
        yield list(map(values, axes))


def _results(recipe: Recipe, channel: int, axes: list[_Axis], values: list[Int]) -> list[tuple[str, Int, int]]:
    """The colour and the alpha, each with its name and its greatest value."""
    words: Words = {"dst": 0, "src": 0} | {slot: option.lo for slot, option in recipe.slots.items()}
    for word in {axis.word for axis in axes}:
        parts = [value << axis.shift for axis, value in zip(axes, values, strict=True) if axis.word == word]
        words = {**words, word: integers(sum(parts))}
    d, paint = recipe.by_channel(words, {}, channel)
    return [(_COLORS[channel], paint.c, d.max), ("alpha", 0 if paint.a is None else paint.a, d.a_max)]


def _fails(recipe: Recipe, channel: int, axes: list[_Axis], values: list[Int]) -> bool:
    try:
        with np.errstate(all="raise"):
            results = _results(recipe, channel, axes, values)
    except FAULTS:
        return True
    return any(np.min(value) < 0 or np.max(value) > top for _, value, top in results)


def _first_failing(recipe: Recipe, channel: int, axes: list[_Axis], values: list[Int]) -> list[int]:
    columns = [column.ravel() for column in np.broadcast_arrays(*values)]
    while columns and (half := len(columns[0]) // 2):
        front = [column[:half] for column in columns]
        columns = front if _fails(recipe, channel, axes, front) else [column[half:] for column in columns]
    return [int(column[0]) for column in columns]


def _explain(recipe: Recipe, channel: int, axes: list[_Axis], values: list[int]) -> None:
    """Python's own integers say what is wrong with one input."""
    try:
        results = _results(recipe, channel, axes, values)
        faults = [out_of_range(value, top, f"{name} ") for name, value, top in results if not 0 <= value <= top]
    except FAULTS as error:
        faults = [fault_of(error)]
    given = [(axis.label, value) for axis, value in zip(axes, values, strict=True)] + list(recipe.fixed)
    place = ", ".join([*(f"{name}={value}" for name, value in given), f"{recipe.src_format} onto {recipe.format}"])
    for what, advice in faults:
        raise ValueError(f"{recipe.mode} {what} at {place}: {advice}") from None
