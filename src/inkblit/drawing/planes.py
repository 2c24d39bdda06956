"""Arrays with a value for each pixel of the destination: masks, priority planes and `Plane`s."""

from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.typing import ArrayLike

from inkblit.drawing.buffers import Pixels, address, check_writable, overlap
from inkblit.drawing.raster import Raster, describe, in_rows
from inkblit.kernels.blend.streams import plane_bits
from inkblit.lanes.records import Packed
from inkblit.options import Number

GATES = ("mask", "priority_plane")


class Plane:
    """A value of a mode's option for each pixel of the destination, such as `opacity=Plane(soft_mask)`.

    `array` holds integers in the shape `(height, width)`. A row serves every line, and a column of shape
    `(height, 1)` has one value for each line. Colours are `0xAARRGGBB`, as an `argb8888` surface's are. The array
    is shared, and read at every draw. uint8 is the quickest type, or uint32 for colours.
    """

    def __init__(self, array: ArrayLike) -> None:
        format = getattr(array, "format", "argb8888")
        if format != "argb8888":
            raise ValueError(f"a Plane's colours are argb8888, not {format}: convert the surface")
        self.array = np.asarray(array)
        if self.array.dtype.kind not in "biu" or self.array.ndim not in (1, 2) or not self.array.dtype.isnative:
            raise TypeError(
                f"a Plane is a row, a column or (height, width) of integers, not {self.array.dtype} of shape "
                f"{self.array.shape}"
            )

    def __repr__(self) -> str:
        return f"<Plane of {self.array.dtype} {self.array.shape}>"


def identity(array: Pixels) -> tuple[Any, ...]:
    """Equal for two views of the same values."""
    return address(array), array.shape, array.strides, array.dtype.char


class BoundPlane:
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
        image, words = describe(values if values.shape == shape else np.broadcast_to(values, shape))
        self._record = Packed(in_rows(image, words))
        self.at = self._record.at

    def refresh(self) -> None:
        """Before each draw, as the caller may have changed the array."""
        array, option = self.array, self.option
        if self.written:
            check_writable(array, self.name)
        if option and array.size and array.dtype.kind != "b":
            limits = np.iinfo(array.dtype)
            low = array.min() if limits.min < option.lo else option.lo
            high = array.max() if limits.max > option.hi else option.hi
            if low < option.lo or high > option.hi:
                place = np.argwhere((array < option.lo) | (array > option.hi))[0].tolist()
                raise ValueError(f"{self.name} must be in {option.span}, but its Plane has {array[*place]} at {place}")
        if self._widened is not None:
            np.copyto(self._widened, array, "unsafe")


def check_written(planes: Collection[BoundPlane], sources: Iterable[Raster]) -> None:
    """Bands run in no set order, so a plane that is being written may be read only at the pixel being drawn."""
    arrays: dict[object, Pixels] = {identity(plane.array)[:3]: plane.array for plane in planes}
    written = {identity(plane.array)[:3] for plane in planes if plane.written}
    if not written:
        return
    arrays |= {id(array): array for source in sources for array in source.arrays}
    open_arrays: list[tuple[int, bool, Pixels]] = []  # in the order of their addresses, only neighbours can meet
    for key, array in sorted(arrays.items(), key=lambda each: byte_bounds(each[1])):
        start, end = byte_bounds(array)
        open_arrays = [other for other in open_arrays if other[0] > start]
        if any((is_written or key in written) and overlap(other, array) for _, is_written, other in open_arrays):
            raise ValueError("priority_plane is being written, but a source or another plane reads it: use a copy")
        open_arrays.append((end, key in written, array))
