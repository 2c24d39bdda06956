"""Sort a call's options into single values, columns with a value for each sprite, and planes."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np

from inkblit.drawing.buffers import Pixels
from inkblit.drawing.planes import GATES, Plane
from inkblit.drawing.settings import COMMON, PER_PIXEL, number_option
from inkblit.formula.recipe import VARYING
from inkblit.kernels.place.lists import read_numbers
from inkblit.mode import Mode
from inkblit.options import Color, Number

T = TypeVar("T")

SINGLE_TYPES = frozenset({bool, int, float, str, type(None), np.bool, *(np.dtype(c).type for c in "bBhHiIlLqQ")})


class Split(NamedTuple):
    singles: dict[str, Any]
    """Every option, hashable. A column stands here as `VARYING`, and a plane as `PER_PIXEL`."""
    columns: dict[str, Pixels]
    planes: dict[str, Pixels]


_NO_OPTIONS = Split({}, {}, {})


def split(mode: Mode, options: Mapping[str, Any], count: int | None) -> Split:
    """With a `count` of sprites, numbers may be columns."""
    if not options:
        return _NO_OPTIONS
    result = Split(dict(options), {}, {})
    for name, given in options.items():
        if type(given) in SINGLE_TYPES:
            continue
        option, value = number_option(mode, name), list(given) if isinstance(given, Iterator) else given
        if isinstance(value, Plane) or (name in GATES and isinstance(value, np.ndarray)):
            if name not in GATES and (name in COMMON or (name in mode.options and not option)):
                raise TypeError(f"{name} cannot be a Plane: only a mode's options that are one number can")
            result.singles[name], result.planes[name] = PER_PIXEL, value.array if isinstance(value, Plane) else value
        elif option and count is None and isinstance(value, np.ndarray) and value.size > 4:
            raise TypeError(f"{name} is an array of shape {value.shape}: for a value at each pixel, give Plane(array)")
        elif isinstance(option, Color) and (count is None or _is_one_color(value)):
            (result.singles[name],) = option.check(value)
        elif option and count is not None and is_many(value):
            result.singles[name], result.columns[name] = VARYING, _column(option, value, count)
        else:
            result.singles[name] = _frozen(value)
    return result


def is_many(value: Any) -> bool:
    return type(value) not in SINGLE_TYPES and np.iterable(value) and not isinstance(value, str)


def _frozen(value: Any) -> Any:
    """A key or weights, safe from later changes."""
    return tuple(map(_frozen, value)) if is_many(value) else value.item() if isinstance(value, np.ndarray) else value


def _is_one_color(value: Any) -> bool:
    """Three or four numbers below 256 are a colour. As words they would all be clear."""
    if not hasattr(value, "__len__") or getattr(value, "shape", None) == ():
        return True
    if len(value) not in (3, 4) or getattr(value, "dtype", None) == np.uint32:
        return False
    return all(isinstance(part, int | float | np.number) and part < 256 for part in value)


def in_row(row: int, check: Callable[[Any], T], value: Any) -> T:
    try:
        return check(value.tolist() if isinstance(value, np.ndarray | np.generic) else value)
    except (TypeError, ValueError) as error:
        raise type(error)(f"row {row}: {error}") from None


def check_length(name: str, length: int, count: int) -> None:
    if length != count:
        raise ValueError(f"row {min(length, count)}: {name} has shape ({length},), but there are {count} positions")


class Numbers(NamedTuple):
    array: Pixels
    least: float
    """NaN unless there are some, and all are numbers or all rows of numbers."""
    greatest: float
    kind: str
    """As NumPy's."""


def numbers_in(values: Any) -> Numbers:
    if type(values) in (list, tuple) and (rows := tuple(values)):
        width = len(rows[0]) if type(rows[0]) is tuple else 0
        array = np.empty((len(rows), width) if width else len(rows))
        least, greatest, are_whole = read_numbers.call(rows, width, array)
        if least <= greatest:
            return Numbers(array, least, greatest, "i" if are_whole else "f")
    try:
        array = np.asarray(values)
    except ValueError:  # ragged
        array = np.array(None)
    if array.size and array.dtype.kind in "biuf":
        return Numbers(array, float(array.min()), float(array.max()), array.dtype.kind)
    return Numbers(array, math.nan, math.nan, "O")


def _column(option: Number, values: Any, count: int) -> Pixels:
    check_length(option.name, len(values), count)
    column, least, greatest, kind = numbers_in(values)
    if kind in ("iu" if option.hi > 1 else "biu") and least >= option.lo:
        if column.ndim == 1 and greatest <= option.hi:
            return (column.astype(np.int64) if least < 0 else column).astype(np.uint32)
        if isinstance(option, Color) and column.shape[1:] in ((3,), (4,)) and greatest <= 255:
            red, green, blue, *alpha = column.T.astype(np.uint32)
            return np.asarray((alpha[0] if alpha else 255) << 24 | red << 16 | green << 8 | blue)
    checked = [in_row(row, option.check, value)[0] for row, value in enumerate(values)]
    return np.array(checked, np.int64).astype(np.uint32)
