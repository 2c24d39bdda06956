"""Sum up the errors of a run of results, in one compiled pass."""

from typing import Any, NamedTuple

import numpy as np

from inkblit.drawing.buffers import Pixels
from inkblit.formats import Field
from inkblit.jit.compiling import Entry, named
from inkblit.jit.memory import view

HALF = 0.5 + 1e-10
"""How far a nearest value can be. Both sides of a tie count, and float error is far smaller than the margin."""


class Tally(NamedTuple):
    """In steps of the field. Inputs whose ideal is undefined are left out."""

    inputs: int
    wrong: int
    total: float
    largest: float


def _summer(word: Any) -> Entry:
    @named(f"tally_{word.__name__}")
    def add_up(words_at: int, ideals_at: int, count: int, shift: int, white: int, out: int) -> None:
        words, ideals = view(words_at, word), view(ideals_at, np.float64)
        inputs, wrong, total, largest = 0, 0, 0.0, np.int64(0)
        for i in range(count):
            error = np.int32(words[i] >> shift & white) - ideals[i] * white
            defined = error == error
            error = error if defined else 0.0
            inputs += defined
            wrong += abs(error) > HALF
            total += error
            # Magnitudes order as their bits do, and only the maximum of integers vectorises beside NaN.
            largest = max(largest, np.float64(abs(error)).view(np.int64))
        sums = view(out, np.float64)
        sums[0], sums[1], sums[2] = inputs, wrong, total
        view(out, np.int64)[3] = largest

    return Entry(add_up, fastmath={"reassoc"})


_SUMMERS = {1: _summer(np.uint8), 2: _summer(np.uint16), 4: _summer(np.uint32)}


def tally(results: Pixels, ideals: Any, field: Field) -> Tally:
    """`ideals` run from 0 to 1, and broadcast against `results`."""
    results, sums = np.ascontiguousarray(results), np.empty(4)
    ideals = np.ascontiguousarray(np.broadcast_to(ideals, results.shape), np.float64)
    white = (1 << field.bits) - 1
    _SUMMERS[results.itemsize].call(
        results.ctypes.data, ideals.ctypes.data, results.size, field.shift, white, sums.ctypes.data
    )
    inputs, wrong, total, largest = sums.tolist()
    return Tally(int(inputs), int(wrong), total, largest)
