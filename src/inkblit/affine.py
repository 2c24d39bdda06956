"""`Affine`: a surface rotated, zoomed or laid out in perspective, drawn like any other source."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from inkblit.drawing.raster import Raster
from inkblit.kernels import records
from inkblit.kernels.records import FRACTION_BITS
from inkblit.options import whole_number
from inkblit.surface import Surface
from inkblit.viewport import Viewport, checked_surface

_LIMITS = np.array([1 << 20, 1 << 20, 1 << 36])
"""In source pixels. With them, no position in a view can overflow 64 bits."""
_CENTRED = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]]) * (1 << FRACTION_BITS)


class Affine(Viewport):
    """A window of `size` pixels onto `src`, sampled by nearest neighbour in fixed point.

    `matrix` is `[[a, b, c], [d, e, f]]`, or one for each line. The window's pixel `x, y` shows the source's
    `a*x + b*y + c, d*x + e*y + f`, rounded down. Ordinary numbers are applied to the pixel's centre. With
    `fraction_bits`, they are fixed-point integers applied to `x, y` itself, as a console's registers are.
    Outside the source it repeats if `wrap`, and otherwise draws nothing.
    """

    def __init__(
        self, src: Surface, matrix: Any, size: tuple[int, int], *, wrap: bool = False, fraction_bits: int | None = None
    ) -> None:
        super().__init__(checked_surface("src", src), size, wrap, ("affine",))
        self._bits = None if fraction_bits is None else whole_number("fraction_bits", fraction_bits, 0, FRACTION_BITS)
        self._fixed = np.zeros((self._size[1], 2, 3), np.int64)
        self.matrix = matrix

    @classmethod
    def rotozoom(cls, src: Surface, degrees: float, zoom: float = 1) -> "Affine":
        """`src` turned anticlockwise about its centre and enlarged, in a window that just holds it."""
        if not (math.isfinite(degrees) and 0 < zoom < math.inf):
            raise ValueError(f"degrees must be finite and zoom above 0, not {degrees} and {zoom}")
        cos, sin = (round(f(math.radians(degrees)), 12) for f in (math.cos, math.sin))
        turn, extent = np.array([[cos, -sin], [sin, cos]]), np.array(checked_surface("src", src).size)
        width, height = (math.ceil(round(side, 9)) for side in abs(turn) @ extent * zoom)
        offset = extent / 2 - turn @ (width / 2, height / 2) / zoom
        return cls(src, np.column_stack([turn / zoom, offset]), (width, height))

    @property
    def matrix(self) -> Any:
        """Read-only in place: assign another, of shape `(2, 3)` or `(height, 2, 3)`."""
        return self._matrix

    @matrix.setter
    def matrix(self, matrix: Any) -> None:
        values, in_fixed_point = np.array(matrix), self._bits is not None
        if values.dtype.kind not in ("iu" if in_fixed_point else "iuf") or values.shape not in (
            (2, 3),
            self._fixed.shape,
        ):
            raise ValueError(
                f"matrix must be (2, 3) or {self._fixed.shape} {'integers' if in_fixed_point else 'numbers'}, "
                f"not {values.dtype} of shape {values.shape}"
            )
        scale = 1 << (self._bits or 0)
        if not (np.abs(values, dtype=np.float64) <= _LIMITS * scale).all():
            raise ValueError("matrix must be finite, with steps up to 2**20 pixels and offsets up to 2**36")
        if in_fixed_point:
            fixed = values.astype(np.int64) * ((1 << FRACTION_BITS) // scale)
        else:
            fixed = np.rint(values @ _CENTRED).astype(np.int64)
        self._fixed.reshape(-1, 6)[...] = fixed.reshape(-1, 6)
        values.flags.writeable = False
        self._matrix = values

    def _detail(self, inner: Raster) -> tuple[Sequence[int], Sequence[object]]:
        checked_surface("src", self._surface)
        if inner.height * abs(inner.image.pitch) + inner.width * abs(inner.image.step) >= 1 << 31:
            raise ValueError(f"{self._surface} spans 2 GiB or more, which is past the limit for an Affine")
        return records.Affine(inner.at, self._fixed.ctypes.data, self._wrap), ()
