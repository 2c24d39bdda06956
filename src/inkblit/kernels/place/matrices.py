"""Check an affine view's matrices, and write them in fixed point."""

import numpy as np

from inkblit.jit.compiling import Entry
from inkblit.jit.inlining import inlined
from inkblit.jit.memory import read, view, write
from inkblit.kernels.records import FRACTION_BITS, MATRIX_BYTES, Matrix

STEP_BITS, OFFSET_BITS = 20, 36
"""Limits in source pixels. With them, no position in a view can overflow 64 bits."""
REAL = -1
"""In place of a number of fraction bits: the matrices are float64, and apply to a pixel's centre."""


@inlined
def _in_range(given: int, index: int, bits: int) -> bool:
    limit = 1 << (OFFSET_BITS if index % 3 == 2 else STEP_BITS) + max(bits, 0)
    if bits == REAL:
        return bool(abs(view(given, np.float64)[index]) <= limit)
    return bool(-limit <= view(given, np.int64)[index] <= limit)


@inlined
def _axis(given: int, bits: int, centre: int) -> tuple[int, int, int]:
    if bits == REAL:
        real, one = view(given, np.float64), 1 << FRACTION_BITS
        return round(real[0] * one), round(real[1] * one), round((real[0] / 2 + real[1] / 2 + real[2]) * one) - centre
    fixed, shift = view(given, np.int64), FRACTION_BITS - bits
    return fixed[0] << shift, fixed[1] << shift, fixed[2] << shift


@Entry
def fill_matrices(to: int, lines: int, given: int, count: int, bits: int, centre: int) -> bool:
    """From `count` matrices: one, or one for each line. Returns False, undone, if any is past the limits.

    `centre` is taken from real positions, for a filter that counts them from the middle of a pixel.
    """
    for index in range(6 * count):
        if not _in_range(given, index, bits):
            return False
    for line in range(min(count, lines)):
        at = given + line * MATRIX_BYTES
        (ux, uy, u), (vx, vy, v) = _axis(at, bits, centre), _axis(at + MATRIX_BYTES // 2, bits, centre)
        write(to + line * MATRIX_BYTES, Matrix(ux, uy, u, vx, vy, v))
    if count < lines:
        first = read(Matrix, to)
        for line in range(count, lines):
            write(to + line * MATRIX_BYTES, first)
    return True
