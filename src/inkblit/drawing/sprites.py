"""Callers' arrays of positions and areas, as a checked table of sprites."""

from collections.abc import Iterable, Iterator
from itertools import islice, starmap
from typing import Any

import numpy as np

from inkblit.drawing import geometry
from inkblit.drawing.brush import unequal_lengths
from inkblit.drawing.buffers import Pixels, address
from inkblit.drawing.raster import Raster, Rect
from inkblit.kernels.records import FAR, Sprite
from inkblit.kernels.schedule import CHUNK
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


class Sprites:
    def __init__(self, source: Raster, positions: Any, area: Any) -> None:
        self._source, self._points = source, _rows("positions", positions, 2, "iuf", geometry.point)
        self.count = len(self._points)
        area = list(area) if isinstance(area, Iterator) else area
        if area is None or not np.iterable(area) or any(map(np.isscalar, islice(area, 1))):  # one rectangle, not a list
            self._areas, self._area_size = np.array([self._in_source(area)], np.int64), 0
        else:
            self._areas, self._area_size = _rows("area", area, 4, "iu", self._in_source), 32
            if len(self._areas) != self.count:
                raise ValueError(unequal_lengths("area", self._areas.shape, self.count))

    def _in_source(self, area: Any) -> Rect:
        return geometry.area_in(self._source, area)

    def table(self, start: int, end: int) -> Pixels:
        table, points, source = np.empty((end - start, len(Sprite._fields)), np.int32), self._points, self._source
        positions, areas = (address(points), points.dtype.kind == "f"), (address(self._areas), self._area_size)
        bad = fill_table.call(address(table), start, end, *positions, *areas, source.width, source.height)
        if bad >= 0:
            _in_row(bad, geometry.point, points[bad])
            _in_row(bad, self._in_source, self._areas[bad])
        return table

    def tables(self) -> Iterable[Pixels]:
        """Checks every row now. A long list is then made again in parts, which stay in cache."""
        if self.count <= CHUNK:
            return [self.table(0, self.count)]
        parts = [(start, min(start + CHUNK, self.count)) for start in range(0, self.count, CHUNK)]
        for part in parts:
            self.table(*part)
        return starmap(self.table, parts)
