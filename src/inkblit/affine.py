"""`Affine`: a surface rotated, zoomed or laid out in perspective, drawn like any other source."""

import math
from typing import Any

import numpy as np

from inkblit.drawing.arguments import Filter, MatrixLike, Picture, PointLike
from inkblit.drawing.buffers import Pixels, address
from inkblit.drawing.raster import Raster
from inkblit.drawing.source import source_of
from inkblit.drawing.views import FILTER, View, ViewRaster, filled_size, filtered
from inkblit.kernels.fetch import affine
from inkblit.kernels.fetch.edges import MAX_REPEATED_SIDE, Edge
from inkblit.kernels.place.matrices import OFFSET_BITS, REAL, STEP_BITS, fill_matrices
from inkblit.kernels.place.turning import NEARLY_RIGHT
from inkblit.kernels.records import FRACTION_BITS, Image
from inkblit.options import whole_number
from inkblit.tilemap import Tilemap


class Affine(View):
    """A window of `size` pixels onto `src`, a surface or a `Tilemap`, sampled in fixed point.

    `matrix` is `[[a, b, c], [d, e, f]]`, or one for each line. The window's pixel `x, y` shows the source's
    `a*x + b*y + c, d*x + e*y + f`, rounded down. Ordinary numbers are applied to the pixel's centre. With
    `fraction_bits`, they are fixed-point integers applied to `x, y` itself, as a console's registers are.
    Outside the source it repeats if `wrap`, and otherwise draws nothing. `filter` is as for `blit`.
    """

    _OWN_ARRAYS = ("_fixed",)

    def __init__(
        self,
        src: Picture,
        matrix: MatrixLike,
        size: PointLike,
        *,
        wrap: bool = False,
        fraction_bits: int | None = None,
        filter: Filter = "nearest",
    ) -> None:
        filled_size("src", src)
        super().__init__(src, size, wrap)
        self._bits = REAL if fraction_bits is None else whole_number("fraction_bits", fraction_bits, 0, FRACTION_BITS)
        self._filter, self._fixed = FILTER.check(filter), np.zeros((self._size[1], 2, 3), np.int64)
        self.matrix = matrix

    @classmethod
    def rotozoom(cls, src: Picture, degrees: float, zoom: float = 1, *, filter: Filter = "nearest") -> "Affine":
        """`src` turned anticlockwise about its centre and enlarged, in a window that just holds it."""
        if not (math.isfinite(degrees) and 0 < zoom < math.inf):
            raise ValueError(f"degrees must be finite and zoom above 0, not {degrees} and {zoom}")
        right_angle, extent = 90 * round(degrees / 90), np.array(filled_size("src", src))
        turn = _turn(right_angle if abs(degrees - right_angle) <= NEARLY_RIGHT else degrees)
        sides, upright = (np.round(abs(each) @ extent * zoom, 9) for each in (turn, _turn(right_angle)))
        # A window one pixel larger would put the pixels' centres on the source's edges, which tears it.
        width, height = np.ceil(np.where((upright <= sides) & (sides < upright + 1), upright, sides)).astype(int)
        offset = extent / 2 - turn @ (width / 2, height / 2) / zoom
        return cls(src, np.column_stack([turn / zoom, offset]), (width, height), filter=filter)

    @property
    def matrix(self) -> Pixels:
        """Read-only in place: assign another, of shape `(2, 3)` or `(height, 2, 3)`."""
        return self._matrix

    @matrix.setter
    def matrix(self, matrix: MatrixLike) -> None:
        values, real, lines = np.array(matrix), self._bits == REAL, self._fixed.shape
        if values.dtype.kind not in ("iuf" if real else "iu") or values.shape not in ((2, 3), lines):
            raise ValueError(
                f"matrix must be (2, 3) or {lines} {'numbers' if real else 'integers'}, "
                f"not {values.dtype} of shape {values.shape}"
            )
        given = np.minimum(values, np.uint64(1 << 62)) if values.dtype.kind == "u" else values
        given = np.ascontiguousarray(given, np.float64 if real else np.int64)
        centre = (self._filter == "linear") << FRACTION_BITS - 1
        if not fill_matrices.call(address(self._fixed), lines[0], address(given), given.size // 6, self._bits, centre):
            raise ValueError(
                f"matrix must be finite, with steps up to 2**{STEP_BITS} pixels and offsets up to 2**{OFFSET_BITS}"
            )
        values.flags.writeable = False
        self._matrix = values

    def _inner(self) -> Raster:
        source = source_of(self._picture)
        return source._for_affine() if isinstance(source, Tilemap) else source._raster

    def _build(self, inner: Raster) -> ViewRaster:
        if max(filled_size("src", self._picture)) > MAX_REPEATED_SIDE and self._wrap:
            raise ValueError(f"a source that repeats is past the limit of {MAX_REPEATED_SIDE} a side")
        by_masks = inner.width.bit_count() == inner.height.bit_count() == 1
        edge = Edge.CLEAR if not self._wrap else Edge.REPEAT_BY_MASK if by_masks else Edge.REPEAT
        kind, filter = filtered(inner.kind, self._filter)
        image = Image(*self._size, address(self._fixed), self._fixed.strides[0])
        return ViewRaster(inner, kind, affine.Affine(kind.stage, edge, filter), image, [self._fixed])

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._matrix.flags.writeable = False


def _turn(degrees: float) -> Pixels:
    cos, sin = (round(f(math.radians(degrees % 360)), 12) for f in (math.cos, math.sin))
    return np.array([[cos, -sin], [sin, cos]])
