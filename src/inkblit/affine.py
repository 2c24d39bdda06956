"""`Affine`: a surface rotated, zoomed or laid out in perspective, drawn like any other source."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from inkblit.drawing.buffers import address
from inkblit.drawing.raster import Raster
from inkblit.kernels import records
from inkblit.kernels.matrices import OFFSET_BITS, REAL, STEP_BITS, fill_matrices
from inkblit.kernels.records import FRACTION_BITS
from inkblit.options import whole_number
from inkblit.surface import Surface
from inkblit.viewport import Viewport, checked_surface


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
        self._bits = REAL if fraction_bits is None else whole_number("fraction_bits", fraction_bits, 0, FRACTION_BITS)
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
        values, real, lines = np.array(matrix), self._bits == REAL, self._fixed.shape
        if values.dtype.kind not in ("iuf" if real else "iu") or values.shape not in ((2, 3), lines):
            raise ValueError(
                f"matrix must be (2, 3) or {lines} {'numbers' if real else 'integers'}, "
                f"not {values.dtype} of shape {values.shape}"
            )
        given = np.minimum(values, np.uint64(1 << 62)) if values.dtype.kind == "u" else values
        given = np.ascontiguousarray(given, np.float64 if real else np.int64)
        if not fill_matrices.call(address(self._fixed), lines[0], address(given), given.size // 6, self._bits):
            raise ValueError(
                f"matrix must be finite, with steps up to 2**{STEP_BITS} pixels and offsets up to 2**{OFFSET_BITS}"
            )
        values.flags.writeable = False
        self._matrix = values

    def _detail(self, inner: Raster) -> tuple[Sequence[int], Sequence[object]]:
        checked_surface("src", self._surface)
        if inner.height * abs(inner.image.pitch) + inner.width * abs(inner.image.step) >= 1 << 31:
            raise ValueError(f"{self._surface} spans 2 GiB or more, which is past the limit for an Affine")
        return records.Affine(inner.at, self._fixed.ctypes.data, self._wrap), ()
