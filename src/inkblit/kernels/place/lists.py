"""Read Python's lists of numbers, Rects, vectors and `(image, rect)` pairs, several times as fast as Python can.

`rows` is a tuple, which nothing can change meanwhile, and `to` is an array. The helpers take objects by `id`.
"""

import math
from types import NoneType

import numpy as np

from inkblit.jit.compiling import Entry
from inkblit.jit.inlining import inlined
from inkblit.jit.memory import allocate, fill_bytes, free, view
from inkblit.jit.objects import (
    HEADER_BYTES,
    Class,
    append,
    data_of,
    id_of,
    item,
    length,
    list_item,
    real,
    release,
    tuple_item,
    tuple_size,
)

WHOLE_ROW = -1
"""In place of an index into each row."""
RECT = Class("rect")
"""pygame's, from when one of its Surfaces is first seen."""
_is_rect = RECT.has
is_tuple, _is_int, _is_float, _is_none = (Class(kind.__name__, kind).has for kind in (tuple, int, float, NoneType))


@inlined
def _length(sequence: int) -> int:
    return int(tuple_size(sequence) if is_tuple(sequence) else length(sequence))


@inlined
def _part(row: int, index: int) -> tuple[int, int]:
    """An item or 0, and the reference to `release` after it. A tuple lends its items, so it needs none."""
    if index == WHOLE_ROW:
        return row, 0
    if is_tuple(row):
        return tuple_item(row, index) if index < tuple_size(row) else 0, 0
    found = item(row, index)
    return found, found


@inlined
def _number(sequence: int, index: int) -> float:
    element, reference = _part(sequence, index)
    number = real(element) if element else math.nan
    release(reference)
    return number


@inlined
def _rect(rect: int) -> tuple[float, float, float, float]:
    numbers = view(rect + HEADER_BYTES, np.int32)  # as in pygame's C interface
    return float(numbers[0]), float(numbers[1]), float(numbers[2]), float(numbers[3])


@inlined
def read_point(point: int) -> tuple[float, float]:
    """Of a pair, or of a rectangle's corner. It is NaN for anything else."""
    if _is_rect(point):
        x, y, _, _ = _rect(point)
        return x, y
    count = _length(point)
    return (_number(point, 0), _number(point, 1)) if count == 2 or count == 4 else (math.nan, math.nan)


@inlined
def read_area(area: int) -> tuple[bool, float, float, float, float]:
    """Whether it is four whole numbers that make a rectangle, and those. For no area, the first is NaN."""
    if not area or _is_none(area):
        return True, math.nan, 0.0, 0.0, 0.0
    if _is_rect(area):
        x, y, width, height = _rect(area)
    elif _length(area) == 4:
        x, y, width, height = _number(area, 0), _number(area, 1), _number(area, 2), _number(area, 3)
    else:
        return False, 0.0, 0.0, 0.0, 0.0
    fractions = (x - np.floor(x)) + (y - np.floor(y)) + (width - np.floor(width)) + (height - np.floor(height))
    return fractions == 0 and width >= 0 and height >= 0, x, y, width, height


@inlined
def place_of(position: int, area: int) -> tuple[bool, float, float, float, float, float, float]:
    """Whether a position and an area are plain, and then both."""
    (x, y), (plain, u, v, width, height) = read_point(position), read_area(area)
    return plain and math.isfinite(x) and math.isfinite(y), x, y, u, v, width, height


@Entry
def read_place(position: object, area: object) -> tuple[float, ...] | None:
    place = place_of(id_of(position), id_of(area))
    return place[1:] if place[0] else None


@Entry
def read_points(rows: object, index: int, to: object) -> bool:
    """Write two float64 for each row. Returns whether every one was a finite point."""
    points = view(data_of(to), np.float64)
    for row in range(tuple_size(rows)):
        point, reference = _part(tuple_item(rows, row), index)
        x, y = read_point(point) if point else (math.nan, math.nan)
        release(reference)
        if not (math.isfinite(x) and math.isfinite(y)):
            return False
        points[2 * row], points[2 * row + 1] = x, y
    return True


@Entry
def read_areas(rows: object, index: int, to: object) -> bool:
    """Write four float64 for each row, the first NaN where it has no area. Returns whether the rest were plain."""
    areas = view(data_of(to), np.float64)
    for row in range(tuple_size(rows)):
        area, reference = _part(tuple_item(rows, row), index)
        plain, x, y, width, height = read_area(area)
        release(reference)
        if not plain:
            return False
        areas[4 * row], areas[4 * row + 1], areas[4 * row + 2], areas[4 * row + 3] = x, y, width, height
    return True


@Entry
def read_numbers(rows: object, width: int, to: object) -> tuple[float, float, bool]:
    """Write a float64 for each row, or `width` of them for each tuple. Returns the least, the greatest, and whether
    all are ints. The least is NaN unless all are plain ints and floats.
    """
    numbers, least, greatest, are_whole = view(data_of(to), np.float64), math.inf, -math.inf, True
    for index in range(tuple_size(rows)):
        row, column = tuple_item(rows, index), 0
        if width and not (is_tuple(row) and tuple_size(row) == width):
            return math.nan, 0.0, False
        while column < width or not column:
            element = tuple_item(row, column) if width else row
            number = real(element) if _is_int(element) or _is_float(element) else math.nan
            if math.isnan(number):
                return math.nan, 0.0, False
            least, greatest = min(least, number), max(greatest, number)
            numbers[index * (width or 1) + column], are_whole = number, are_whole & _is_int(element)
            column += 1
    return least, greatest, are_whole


@Entry
def read_sources(rows: object, index: int, which: object, distinct: object) -> int:
    """Append each new source to the list `distinct`, and write every row's index into that, as int64.

    Returns the length of the longest row, or -1 if one has no source or there is no memory.
    """
    slots, found, longest = 2, 0, 0
    while slots <= 2 * tuple_size(rows):
        slots *= 2
    table = allocate(4 * slots)
    if not table:
        return -1
    fill_bytes(table, 4 * slots, 0)
    numbers = view(table, np.uint32)  # a hash table, of 1 more than each source's index
    for row in range(tuple_size(rows)):
        source, reference = _part(tuple_item(rows, row), index)
        count = 0 if index == WHOLE_ROW else _length(tuple_item(rows, row))
        slot, longest = (source >> 4) * 0x9E3779B1 >> 12 & slots - 1, max(longest, count)
        while numbers[slot] and list_item(distinct, numbers[slot] - 1) != source:
            slot = (slot + 1) & slots - 1
        if source and not numbers[slot] and append(distinct, source) == 0:
            numbers[slot] = found = found + 1
        release(reference)
        if not numbers[slot]:
            longest = -1
            break
        view(data_of(which), np.int64)[row] = np.int64(numbers[slot]) - 1
    free(table)
    return longest
