"""Arrays with a value for each pixel of the destination: masks, priority planes and `Plane`s."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from inkblit.drawing.buffers import Pixels, address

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
