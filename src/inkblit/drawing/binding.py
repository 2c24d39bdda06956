"""Check planes against a destination, and describe them for compiled code."""

import functools
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds

from inkblit.drawing.buffers import Pixels, address, check_writable, halves, overlap
from inkblit.drawing.planes import GATES, identity
from inkblit.drawing.raster import Raster, describe, in_rows
from inkblit.drawing.settings import Settings, number_option
from inkblit.kernels.blend.streams import plane_bits
from inkblit.lanes.records import Packed
from inkblit.options import Number


class BoundPlanes:
    """Those of any number of calls on one destination."""

    def __init__(self, target: Raster) -> None:
        self._target = target
        self._planes: dict[tuple[Any, ...], _Bound] = {}
        self._lists: list[Packed] = []

    def add(self, arrays: Mapping[str, Pixels], settings: Settings) -> tuple[int, int]:
        """Returns the `planes` of the call's `Inputs`, which are its first two words."""
        names = (*GATES, *settings.planes)
        images = [self._bind(name, arrays[name], settings) if name in arrays else 0 for name in names]
        self._lists.append(Packed(words=[half for at in images for half in halves(at)]))
        return halves(self._lists[-1].at)

    def _bind(self, name: str, values: Pixels, settings: Settings) -> int:
        option, written = number_option(settings.mode, name), name == "priority_plane" and bool(settings.marks)
        key = (identity(values), option, written)
        if key not in self._planes:
            self._planes[key] = _Bound(name, values, self._target, option, written)
        return self._planes[key].record.at

    def check_against(self, sources: Iterable[Raster]) -> None:
        if any(plane.written for plane in self._planes.values()):
            _check_written(self._planes.values(), sources)

    def steady_records(self) -> list[Packed]:
        """All that the calls point to besides the caller's arrays, unless a plane needs work before each draw."""
        planes = self._planes.values()
        return [*self._lists, *(plane.record for plane in planes)] if all(plane.is_steady for plane in planes) else []

    def refresh(self) -> None:
        for plane in self._planes.values():
            plane.refresh()


def inputs_with_planes(
    arrays: Mapping[str, Pixels], settings: Settings, target: Raster, source: Raster
) -> tuple[Packed, object]:
    """The inputs of one draw, and what they point to. They serve again while the planes lie in the same memory."""
    key, last = (settings, *map(identity, arrays.values())), target.last_planes
    if last and last[0] == key:
        return last[1], last[2]
    planes = BoundPlanes(target)
    inputs = Packed(words=(*planes.add(arrays, settings), *settings.inputs.memory[2:]))
    planes.check_against([source])
    planes.refresh()
    if records := planes.steady_records():
        target.last_planes = key, inputs, records
    return inputs, planes


@functools.lru_cache(maxsize=256)
def _record(at: int, shape: tuple[int, ...], strides: tuple[int, ...], size: int) -> Packed:
    return Packed(in_rows(*describe(at, shape, strides, size)))


class _Bound:
    """A plane for one destination. `option` is what its values are for, or `None` for one of the `GATES`."""

    def __init__(self, name: str, array: Pixels, target: Raster, option: Number | None, written: bool) -> None:
        self.name, self.array, self.option, self.written = name, array, option, written
        shape, size = (target.height, target.width), plane_bits(option) // 8 if option else 1
        if not option and array.dtype.char not in ("B" if written else "B?"):
            raise TypeError(f"{name} has dtype {array.dtype}, but must be uint8{'' if written else ' or bool'}")
        if array.shape != shape and (written or array.shape not in (shape[1:], (1, shape[1]), (shape[0], 1))):
            raise ValueError(f"{name} has shape {array.shape}, but the destination's is {shape}")
        if overlap(array, target.pixels):
            raise ValueError(f"{name} shares memory with the destination: pass a copy")
        if written and array.strides[1] != 1 and shape[1] > 1:
            raise ValueError(f"{name} is to be written, so the bytes of each row must be side by side")
        self._widened = np.empty(array.shape, f"u{size}") if array.itemsize != size else None
        values = array if self._widened is None else self._widened
        values = values if values.shape == shape else np.broadcast_to(values, shape)
        self.record = _record(address(values), shape, values.strides, size)
        is_any_byte = option and array.dtype.char == "B" and option.lo <= 0 and option.hi >= 255
        self._may_stray = option is not None and array.size > 0 and array.dtype.kind != "b" and not is_any_byte
        self.is_steady = not (written or self._may_stray) and self._widened is None

    def refresh(self) -> None:
        """Before each draw, as the caller may have changed the array."""
        array, option = self.array, self.option
        if self.written:
            check_writable(array, self.name)
        if option and self._may_stray:
            limits = np.iinfo(array.dtype)
            low = array.min() if limits.min < option.lo else option.lo
            high = array.max() if limits.max > option.hi else option.hi
            if low < option.lo or high > option.hi:
                place = np.argwhere((array < option.lo) | (array > option.hi))[0].tolist()
                raise ValueError(f"{self.name} must be in {option.span}, but its Plane has {array[*place]} at {place}")
        if self._widened is not None:
            np.copyto(self._widened, array, "unsafe")


def _check_written(planes: Collection[_Bound], sources: Iterable[Raster]) -> None:
    """Bands run in no set order, so a plane that is being written may be read only at the pixel being drawn."""
    arrays: dict[object, Pixels] = {identity(plane.array)[:3]: plane.array for plane in planes}
    written = {identity(plane.array)[:3] for plane in planes if plane.written}
    arrays |= {id(array): array for source in sources for array in source.arrays}
    message = "priority_plane is being written, but a source or another plane reads it: use a copy"
    if len(written) == 1:  # the usual case needs no sorting
        plane = arrays.pop(*written)
        if any(overlap(plane, other) for other in arrays.values()):
            raise ValueError(message)
        return
    open_arrays: list[tuple[int, bool, Pixels]] = []  # in the order of their addresses, only neighbours can meet
    for key, values in sorted(arrays.items(), key=lambda each: byte_bounds(each[1])):
        start, end = byte_bounds(values)
        open_arrays = [other for other in open_arrays if other[0] > start]
        if any((is_written or key in written) and overlap(other, values) for _, is_written, other in open_arrays):
            raise ValueError(message)
        open_arrays.append((end, key in written, values))
