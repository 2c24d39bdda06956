"""A batch's draws. Single ones are gathered into calls, so that the cost follows the sprites and not their variety."""

import functools
import struct
from array import array
from collections.abc import Hashable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from inkblit.drawing import geometry
from inkblit.drawing.buffers import Pixels
from inkblit.drawing.columns import Split, split
from inkblit.drawing.indexed import TableMode
from inkblit.drawing.planes import identity
from inkblit.drawing.poses import POSE_OPTIONS, take_pose
from inkblit.drawing.raster import Kind, kind_of
from inkblit.drawing.settings import PER_PIXEL, number_option, settings_for
from inkblit.drawing.single import are_plain
from inkblit.drawing.source import FOLLOWED, source_of
from inkblit.drawing.sprites import Sprites, checked_area
from inkblit.engines import find_mode
from inkblit.formats import ARGB8888
from inkblit.formula.recipe import VARYING
from inkblit.kernels.fetch.loading import Palette, Words
from inkblit.kernels.place.lists import read_place
from inkblit.mode import Mode

_PLACE, _POSE = 8, 5
"""Numbers in a row: its order, picture, position and area; and its pose, if the call has those."""
_pack_place = struct.Struct(f"{_PLACE}d").pack


def _any_target(mode: Mode) -> Kind:
    """Stands in for the destination, so that most mistakes are refused by the call that makes them."""
    return kind_of(ARGB8888, Palette(Words(1, 1)) if isinstance(mode, TableMode) else Words(4, 4))


class _Shape:
    """What the sprites of a gathered call have in common: all but their numbers."""

    def __init__(self, mode: Mode, singles: tuple[tuple[str, Any], ...]) -> None:
        self.mode, self.singles = mode, dict(singles)
        self.numbers = [name for name, value in singles if value is VARYING]


_shape_of = functools.lru_cache(maxsize=1024)(_Shape)


@functools.lru_cache(maxsize=4096, typed=True)
def _checked(mode: Mode | str, source: Kind, /, **options: Any) -> tuple[_Shape, bytes]:
    mode, numbers = find_mode(mode), {}
    for name, value in options.items():
        if (option := number_option(mode, name)) and value is not PER_PIXEL and value is not None:
            (numbers[name],) = option.check(value)
    singles = options | dict.fromkeys(numbers, VARYING)
    settings_for(mode, _any_target(mode), source, singles)
    return _shape_of(mode, tuple(singles.items())), array("d", numbers.values()).tobytes()


class _Gathered(NamedTuple):
    shape: _Shape
    planes: dict[str, Pixels]
    posed: bool
    pictures: list[Any]
    known: dict[int, int]
    """Each picture's index, by its `id`."""
    rows: "array[float]"

    def call(self) -> Sprites:
        shape, first_number = self.shape, _PLACE + _POSE * self.posed
        rows = np.array(self.rows).reshape(-1, first_number + len(shape.numbers))
        singles, columns = dict(shape.singles), {}
        for name, column in zip(shape.numbers, rows[:, first_number:].T.astype(np.int64), strict=True):
            if (column == column[0]).all():
                singles[name] = int(column[0])
            else:
                columns[name] = column.astype(np.uint32)
        order, which = (rows[:, i].astype(np.int64) for i in (0, 1))
        poses = rows[:, _PLACE:first_number] if self.posed else None
        options = Split(singles, columns, self.planes)
        return Sprites(self.pictures[:], rows[:, 2:4].copy(), shape.mode, options, rows[:, 4:8], poses, which, order)


_Slot = tuple[Mode | str, "array[float]", int, bytes]
"""A draw's mode as it was given, the rows that it joins, its picture's index, and its pose and numbers."""


class Recording:
    def __init__(self) -> None:
        self.count = 0
        self._calls: list[Sprites] = []
        self._gathered: dict[Hashable, _Gathered] = {}
        self._plain: dict[int, _Slot] = {}
        """By its picture's `id`, that of the last draw without options."""

    def add_one(self, picture: Any, position: Any, mode: Mode | str, area: Any, options: dict[str, Any]) -> None:
        place = read_place.call(position, area)
        place = place or (*geometry.point(position), *checked_area(area))
        slot = None if options else self._plain.get(id(picture))
        if slot is None or slot[0] is not mode:
            slot = self._slot(picture, mode, options)
        _, rows, which, numbers = slot
        rows.frombytes(_pack_place(self.count, which, *place) + numbers)
        self.count += 1

    def _slot(self, picture: Any, mode: Mode | str, options: dict[str, Any]) -> _Slot:
        source, is_plain, planes = FOLLOWED.get(id(picture)) or source_of(picture), not options, None
        pose: tuple[float, ...] = ()
        if options and not are_plain(options):
            pose = () if POSE_OPTIONS.isdisjoint(options) else take_pose(options)
            options, _, planes = split(find_mode(mode), options, None)
        shape, numbers = _checked(mode, source._last.kind, **options)
        key = shape if planes is None else (shape, bool(pose), *map(identity, planes.values()))
        if (call := self._gathered.get(key)) is None:
            call = self._gathered[key] = _Gathered(shape, planes or {}, bool(pose), [], {}, array("d"))
        if (which := call.known.get(id(picture))) is None:
            which = call.known[id(picture)] = len(call.pictures)
            call.pictures.append(picture)
        slot = mode, call.rows, which, array("d", pose).tobytes() + numbers if pose else numbers
        if is_plain:
            self._plain[id(picture)] = slot
        return slot

    def add_many(self, call: Sprites) -> None:
        for kind in {source_of(picture)._last.kind for picture in call.pictures}:
            settings_for(call.mode, _any_target(call.mode), kind, call.options.singles)
        areas = None if call.areas is None else call.areas.copy()
        order = np.arange(self.count, self.count + len(call), dtype=np.int64)
        self._calls.append(replace(call, positions=call.positions.copy(), areas=areas, order=order))
        self.count += len(call)

    def calls(self) -> list[Sprites]:
        return [*self._calls, *(call.call() for call in self._gathered.values())]

    def copy(self) -> "Recording":
        result = Recording()
        result.count, result._calls = self.count, self.calls()
        return result
