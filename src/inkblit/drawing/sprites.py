"""The sprites of one call, checked, and apart from any destination."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from inkblit.drawing import geometry
from inkblit.drawing.buffers import Pixels
from inkblit.drawing.columns import Split, check_length, in_row, is_many, split
from inkblit.drawing.poses import POSE_OPTIONS, take_pose, take_poses
from inkblit.drawing.source import FOLLOWED, Source, is_pygame, source_of
from inkblit.engines import find_mode
from inkblit.kernels.place.lists import WHOLE_ROW, read_areas, read_points, read_sources
from inkblit.kernels.records import FAR
from inkblit.mode import Mode

WHOLE = (math.nan, 0.0, 0.0, 0.0)
"""The area that is all of a source."""


@dataclass
class Sprites:
    """Each array has a row for each sprite. `areas` and `poses` may have one for all, and be absent."""

    pictures: list[Any]
    positions: Pixels
    mode: Mode
    options: Split
    areas: Pixels | None = None
    poses: Pixels | None = None
    which: Pixels | None = None
    """An index into `pictures`, if there are several."""
    order: Pixels | None = None
    """Their places among all that are drawn together, unless those follow each other."""

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, rows: slice) -> "Sprites":
        def cut(column: Pixels | None) -> Pixels | None:
            return column[rows] if column is not None and len(column) == len(self) else column

        columns = {name: column[rows] for name, column in self.options.columns.items()}
        parts = {name: cut(getattr(self, name)) for name in ("positions", "areas", "poses", "which")}
        return replace(self, options=self.options._replace(columns=columns), **parts)  # type: ignore[arg-type]


def one_sprite(picture: Any, position: Any, mode: Mode | str, area: Any, options: dict[str, Any]) -> Sprites:
    source_of(picture)
    positions, mode = np.array([geometry.point(position)]), find_mode(mode)
    poses = None if POSE_OPTIONS.isdisjoint(options) else np.array([take_pose(options)])
    areas = None if area is None else np.array([checked_area(area)], np.float64)
    return Sprites([picture], positions, mode, split(mode, options, None), areas, poses)


def many_sprites(src: Any, positions: Any, mode: Mode | str, area: Any, options: dict[str, Any]) -> Sprites:
    """From the arguments of `blits`."""
    if positions is not None and isinstance(positions, str | Mode):
        raise TypeError(f"positions must be N rows of 2 numbers, not {positions!r}: give a mode as mode=")
    pictures, which, areas = [src], None, None
    if type(src) not in (list, tuple) and (isinstance(src, Source | np.ndarray) or is_pygame(src) or not is_many(src)):
        source_of(src)
        points = _points(positions)
    elif positions is not None:
        points = _points(positions)
        pictures, which, _ = _sources(src := tuple(src), WHOLE_ROW)
        check_length("src", len(src), len(points))
    else:
        pictures, which, longest = _sources(src := tuple(src), 0)
        points = _read_points(src, 1)
        if longest > 2 and area is not None:
            raise TypeError("give areas in the triples or as area, but not both")
        areas = _read_areas(src, 2) if longest > 2 else None
    count, mode = len(points), find_mode(mode)
    areas = areas if area is None else _areas(area, count)
    poses = None if POSE_OPTIONS.isdisjoint(options) else take_poses(options, count)
    return Sprites(pictures, points, mode, split(mode, options, count), areas, poses, which)


def checked_area(area: Any) -> tuple[float, ...]:
    return WHOLE if area is None else geometry.rectangle(area)


def _sources(rows: tuple[Any, ...], index: int) -> tuple[list[Any], Pixels, int]:
    """The distinct ones, each row's index among those, and the length of the longest row."""
    distinct: list[Any] = []
    which = np.empty(len(rows), np.int64)
    longest = read_sources.call(rows, index, which, distinct)
    if not 0 <= longest <= 3:
        _row_by_row(rows, index, source_of)
        raise MemoryError("no memory to sort the sources")
    for number, picture in enumerate(distinct):
        if not (id(picture) in FOLLOWED or isinstance(picture, Source) or is_pygame(picture)):
            in_row(int(np.argmax(which == number)), source_of, picture)
    return distinct, which, longest


def _row_by_row(rows: Any, index: int, check: Callable[[Any], Any]) -> list[Any]:
    """For what compiled code does not read, and to name the row that is to blame."""

    def checked(row: Any) -> Any:
        if index == WHOLE_ROW:
            return check(row)
        if not (isinstance(row, tuple | list) and len(row) in (2, 3)):
            raise TypeError(f"with no positions, each row must be (image, position) or with an area, not {row!r}")
        return check(row[index] if index < len(row) else None)

    return [in_row(number, checked, row) for number, row in enumerate(rows)]


def _points(positions: Any) -> Pixels:
    if isinstance(positions, np.ndarray) and positions.shape[1:] == (2,) and positions.dtype.kind in "iuf":
        points = np.ascontiguousarray(positions, np.float64)
        if positions.dtype.kind != "f" or np.isfinite(points).all():
            return points
    rows = tuple(positions) if is_many(positions) else (None,)
    if rows and not hasattr(rows[0], "__iter__") and not np.iterable(rows[0]):
        raise TypeError(f"positions must be N rows of 2 numbers, not {positions!r}")
    return _read_points(rows, WHOLE_ROW)


def _read_points(rows: tuple[Any, ...], index: int) -> Pixels:
    points = np.empty((len(rows), 2))
    if not read_points.call(rows, index, points):
        points[:] = _row_by_row(rows, index, geometry.point)
    return points


def _areas(area: Any, count: int) -> Pixels:
    area = tuple(area) if isinstance(area, Iterator) else area
    if not is_many(area) or (len(area) and isinstance(area[0], int | float | np.number)):  # one for all
        return np.array([checked_area(area)], np.float64)
    check_length("area", len(area), count)
    plain = isinstance(area, np.ndarray) and area.shape == (count, 4) and area.dtype.kind in "iu"
    if plain and count and 0 <= area.min() <= area.max() <= FAR:
        return np.ascontiguousarray(area, np.float64)
    return _read_areas(tuple(area), WHOLE_ROW)


def _read_areas(rows: tuple[Any, ...], index: int) -> Pixels:
    areas = np.empty((len(rows), 4))
    if not read_areas.call(rows, index, areas):
        areas[:] = _row_by_row(rows, index, checked_area)
    return areas
