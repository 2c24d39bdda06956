"""Callers' arrays of positions and areas, as a checked table of sprites."""

from itertools import islice
from typing import Any

import numpy as np

from inkblit.drawing import geometry
from inkblit.drawing.brush import unequal_lengths
from inkblit.drawing.raster import Pixels, Raster
from inkblit.kernels.records import FAR, Sprite
from inkblit.kernels.tables import fill_table


def _rows(name: str, value: Any, columns: int, kinds: str, check: Any) -> Pixels:
    """`value` as rows of numbers. If it is not that, `check(row)` finds the one to blame."""
    try:
        rows = np.asarray(value)
    except ValueError:  # ragged
        rows = np.array(None)
    if rows.shape in ((0,), (0, columns)):
        return np.empty((0, columns), np.int64)
    if rows.ndim == 2 and rows.shape[1] == columns and rows.dtype.kind in kinds:
        rows = np.minimum(rows, FAR) if rows.dtype == np.uint64 else rows
        return np.ascontiguousarray(rows, np.float64 if rows.dtype.kind == "f" else np.int64)
    if not np.iterable(value) or (rows.ndim == 1 and rows.dtype != object):
        raise TypeError(f"{name} must be N rows of {columns} numbers, not {type(value).__name__} of shape {rows.shape}")
    return np.array([_in_row(index, check, row) for index, row in enumerate(value)], np.int64).reshape(-1, columns)


def _in_row(index: int, check: Any, row: Any) -> Any:
    try:
        return check(row.tolist() if isinstance(row, np.ndarray) else row)
    except (TypeError, ValueError) as error:
        raise type(error)(f"row {index}: {error}") from None


def sprite_table(source: Raster, positions: Any, area: Any) -> Pixels:
    def in_source(rectangle: Any) -> Any:
        return geometry.area_in(source, rectangle)

    points = _rows("positions", positions, 2, "iuf", geometry.point)
    shared = not np.iterable(area) or any(map(np.isscalar, islice(area, 1)))  # one rectangle, not a list
    areas = np.array([in_source(area)], np.int64) if shared else _rows("area", area, 4, "iu", in_source)
    if not shared and len(areas) != len(points):
        raise ValueError(unequal_lengths("area", areas.shape, len(points)))
    table = np.empty((len(points), len(Sprite._fields)), np.int32)
    bad = fill_table.call(
        table.ctypes.data,
        len(table),
        points.ctypes.data,
        points.dtype.kind == "f",
        areas.ctypes.data,
        0 if shared else areas.strides[0],
        source.width,
        source.height,
    )
    if bad >= 0:
        _in_row(bad, geometry.point, points[bad])
        _in_row(bad, in_source, areas[bad])
    return table
