"""How one call draws: its mode and options, with arrays of them for its sprites and planes for its pixels."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from inkblit.drawing.buffers import Pixels, address, check_writable, overlap, same_view
from inkblit.drawing.ink import PLANES, STYLE_OPTIONS, Ink, ink_for
from inkblit.drawing.raster import Kind, Raster
from inkblit.engines import find_mode
from inkblit.formula.recipe import VARYING
from inkblit.kernels import records
from inkblit.mode import Mode
from inkblit.options import Number, Pair

_SINGLE_VALUES = {bool, int, str}


class Manner:
    """A call's options, apart from any source or destination. With `count`, some may be one for each sprite."""

    def __init__(
        self, mode: Mode | str, flip_x: Any, flip_y: Any, options: Mapping[str, Any], count: int | None = None
    ) -> None:
        self.mode = find_mode(mode)
        self._flips, self._options = (flip_x, flip_y), options
        self.planes: dict[str, Pixels] = {}
        self.columns: dict[str, Pixels] = {}
        if not {type(flip_x), type(flip_y), *map(type, options.values())} <= _SINGLE_VALUES:
            given = {"flip_x": flip_x, "flip_y": flip_y, **options}
            for name, value in given.items():
                if type(value) not in _SINGLE_VALUES:
                    given[name] = self._take(name, value, count)
            self._flips, self._options = (given.pop("flip_x"), given.pop("flip_y")), given

    def _take(self, name: str, value: Any, count: int | None) -> Any:
        """Keep a plane or a column. Returns what an `Ink` is given for the option."""
        if name in PLANES and isinstance(value, np.ndarray):
            self.planes[name] = value
            return VARYING
        many = list(value) if isinstance(value, Iterator) else value
        if not (isinstance(many, (list, tuple, range)) or getattr(many, "shape", ()) != ()):
            return value
        option = STYLE_OPTIONS.get(name) or self.mode.options.get(name)
        if count is None or not isinstance(option, Number) or isinstance(option, Pair):
            return tuple(many)  # a key or weights, safe from later changes
        self.columns[name] = _column(option, many, count)
        return VARYING

    def ink(self, target: Kind, source: Kind) -> Ink:
        return ink_for(self.mode, target, source, self._options, *self._flips)


def _column(option: Number, value: Any, count: int) -> Pixels:
    try:
        column = np.asarray(value)
    except ValueError:  # ragged
        column = np.empty(len(value), object)
    if column.shape != (count,):
        raise ValueError(unequal_lengths(option.name, column.shape, count))
    is_whole = column.dtype.kind in ("iu" if option.hi > 1 else "biu")
    if count and not (is_whole and option.lo <= column.min() and column.max() <= option.hi):
        for row, number in enumerate(value.tolist() if isinstance(value, np.ndarray) else value):
            try:
                option.check(number)
            except (TypeError, ValueError) as error:
                raise type(error)(f"row {row}: {error}") from None
    return column.astype(np.uint32)


def unequal_lengths(name: str, shape: tuple[int, ...], count: int) -> str:
    row = f"row {min(shape[0], count)}: " if shape and shape[0] != count else ""
    return f"{row}{name} has shape {shape}, but there are {count} positions"


class Brush:
    """A manner between one source and one destination. It keeps alive all that its record points to."""

    def __init__(self, target: Raster, source: Raster, manner: Manner) -> None:
        self.target, self.source, self.manner = target, source, manner
        self.ink = ink = manner.ink(target.kind, source.kind)
        self._styles: Pixels | None = None
        if manner.columns:
            count = len(next(iter(manner.columns.values())))
            self._styles = np.tile(np.array(ink.style, np.uint32), (count, 1))
            for name, column in manner.columns.items():
                self._styles[:, [*STYLE_OPTIONS, *ink.recipe.slots].index(name)] = column
        self._planes: dict[str, Pixels] = {}
        for name, plane in manner.planes.items():
            self._planes[name] = checked_plane(name, plane, target, name == "priority_plane" and bool(ink.marks))

    @property
    def is_live(self) -> bool:
        """Whether it will see later changes to its planes, as it does unless it had to copy one."""
        return all(np.may_share_memory(self._planes[name], plane) for name, plane in self.manner.planes.items())

    def record(self, source: Raster) -> records.Brush:
        """For its source, or a copy of that. It compiles whatever is not compiled yet."""
        styles = (self.ink.style_record.at, 0)
        if self._styles is not None:
            styles = (address(self._styles), self._styles.strides[0])
        mask, priorities = self._planes.get("mask"), self._planes.get("priority_plane")
        return records.Brush(self.ink.at, source.at, *styles, *rows_of(mask), *rows_of(priorities))


def rows_of(plane: Pixels | None) -> tuple[int, int]:
    """Its address and pitch."""
    return (0, 0) if plane is None else (address(plane), plane.strides[0])


def checked_plane(name: str, plane: Pixels, target: Raster, written: bool = False) -> Pixels:
    """The plane, or else a copy that has the bytes of each row side by side."""
    shape = (target.height, target.width)
    if plane.dtype.char not in ("B" if written else "B?"):
        raise TypeError(f"{name} has dtype {plane.dtype}, but must be uint8{'' if written else ' or bool'}")
    if plane.shape == shape[1:] and not written:  # one row for every line
        plane = np.broadcast_to(np.ascontiguousarray(plane), shape)
    if plane.shape != shape:
        raise ValueError(f"{name} has shape {plane.shape}, but the destination's is {shape}")
    if overlap(plane, target.pixels):
        raise ValueError(f"{name} shares memory with the destination: pass a copy")
    side_by_side = plane.strides[1] == 1 or shape[1] <= 1
    if written:
        check_writable(plane, name)
        if not side_by_side:
            raise ValueError(f"{name} is to be written, so the bytes of each row must be side by side")
    return plane if side_by_side else plane.copy()


def check_written_planes(brushes: Sequence[Brush]) -> None:
    """Bands run in no set order, so a plane that is being written may be read only at the pixel being drawn."""
    planes = {id(plane := brush.manner.planes["priority_plane"]): plane for brush in brushes if brush.ink.marks}
    for written in planes.values():
        for brush in brushes:
            others = [plane for plane in brush.manner.planes.values() if not same_view(plane, written)]
            if brush.source.shares_memory(written) or any(overlap(other, written) for other in others):
                raise ValueError("priority_plane is being written, but a source or another plane reads it: use a copy")
