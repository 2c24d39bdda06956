"""Read Python's lists of Rects, vectors and `(image, rect)` pairs, several times as fast as Python can.

Objects are given by `id`. An area of 0 is none.
"""

import math

import numpy as np

from inkblit.jit.compiling import Entry
from inkblit.jit.inlining import inlined
from inkblit.jit.memory import view
from inkblit.jit.objects import HEADER_BYTES, append, item, length, real, release, type_of

WHOLE_ROW = -1
"""In place of an index into each row."""


@inlined
def _number(sequence: int, index: int) -> float:
    element = item(sequence, index)
    number = real(element) if element else math.nan
    release(element)
    return number


@inlined
def read_point(point: int) -> tuple[float, float]:
    """Of a pair, or of a rectangle's corner. It is NaN for anything else."""
    count = length(point)
    return (_number(point, 0), _number(point, 1)) if count == 2 or count == 4 else (math.nan, math.nan)


@inlined
def read_area(area: int) -> tuple[bool, float, float, float, float]:
    """Whether it is four whole numbers that make a rectangle, and those."""
    if length(area) != 4:
        return False, 0.0, 0.0, 0.0, 0.0
    x, y, width, height = _number(area, 0), _number(area, 1), _number(area, 2), _number(area, 3)
    fractions = (x - np.floor(x)) + (y - np.floor(y)) + (width - np.floor(width)) + (height - np.floor(height))
    return fractions == 0 and width >= 0 and height >= 0, x, y, width, height


@inlined
def place_of(position: int, area: int) -> tuple[bool, float, float, float, float, float, float]:
    """Whether a position and an area are plain, and then both. For no area, its first number is NaN."""
    (x, y), plain, u, v, width, height = read_point(position), True, math.nan, 0.0, 0.0, 0.0
    if area:
        plain, u, v, width, height = read_area(area)
    return plain and math.isfinite(x) and math.isfinite(y), x, y, u, v, width, height


@Entry
def read_place(position: int, area: int) -> tuple[float, ...] | None:
    place = place_of(position, area)
    return place[1:] if place[0] else None


@inlined
def _part(rows: int, row: int, index: int) -> int:
    """A new reference, or 0."""
    whole = item(rows, row)
    if index == WHOLE_ROW or not whole:
        return int(whole)
    part = item(whole, index)
    release(whole)
    return int(part)


@Entry
def read_points(rows: int, count: int, index: int, to: int, rect_type: int) -> bool:
    """Write two float64 for each row. Returns whether every one was a finite point."""
    points = view(to, np.float64)
    for row in range(count):
        point = _part(rows, row, index)
        if point and type_of(point) == rect_type:  # pygame's C interface has its four ints after the header
            corner = view(point + HEADER_BYTES, np.int32)
            x, y = float(corner[0]), float(corner[1])
        else:
            x, y = read_point(point) if point else (math.nan, math.nan)
        release(point)
        if not (math.isfinite(x) and math.isfinite(y)):
            return False
        points[2 * row], points[2 * row + 1] = x, y
    return True


@Entry
def read_areas(rows: int, count: int, index: int, to: int, none: int) -> bool:
    """Write four float64 for each row, the first NaN where it has no area. Returns whether the rest were plain."""
    areas = view(to, np.float64)
    for row in range(count):
        area, plain, x, y, width, height = _part(rows, row, index), True, math.nan, 0.0, 0.0, 0.0
        if area and area != none:
            plain, x, y, width, height = read_area(area)
        release(area)
        if not plain:
            return False
        areas[4 * row], areas[4 * row + 1], areas[4 * row + 2], areas[4 * row + 3] = x, y, width, height
    return True


@Entry
def read_sources(rows: int, count: int, index: int, which: int, distinct: int, table: int, slots: int) -> int:
    """Append each new source to the list `distinct`, and write every row's index into that.

    `table` is two int64 of 0 for each of `slots`, a power of two above `count`. Returns the length of the longest
    row, or -1 if one has no source.
    """
    known, found, longest = view(table, np.int64), 0, 0
    for row in range(count):
        source = item(rows, row)
        if source and index != WHOLE_ROW:
            whole, longest = source, max(longest, length(source))
            source = item(whole, index)
            release(whole)
        slot = (source >> 4) * 0x9E3779B1 >> 12 & slots - 1
        while known[2 * slot] and known[2 * slot] != source:
            slot = (slot + 1) & slots - 1
        failed = not source
        if source and not known[2 * slot]:
            failed = append(distinct, source) < 0
            known[2 * slot], known[2 * slot + 1], found = source, found, found + 1
        release(source)
        if failed:
            return -1
        view(which, np.int64)[row] = known[2 * slot + 1]
    return longest
