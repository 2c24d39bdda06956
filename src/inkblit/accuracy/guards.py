"""Rows with noise around them, which show when a user's function writes where it must not."""

from typing import NamedTuple

import numpy as np

from inkblit.drawing.buffers import Pixels

LINE = 64
"""A row's alignment is counted from a boundary of this many bytes."""
MARGIN = 1024
"""How many pixels are watched on each side of a row."""

_NOISE = np.random.default_rng(0).integers(1 << 32, size=4 * MARGIN, dtype=np.uint32)


class Trespass(NamedTuple):
    """A pixel that changed, and should not have."""

    side: str
    pixel: int
    """Counted from the start of the row, so it is negative before it."""
    length: int
    old: int
    new: int

    @property
    def fault(self) -> str:
        if self.side == "src":
            return "changes its source"
        return "writes before the start of its row" if self.pixel < 0 else "writes past the end of its row"

    def __str__(self) -> str:
        return f"{self.fault}: {self.side}[{self.pixel}] went from {self.old:#x} to {self.new:#x}, with n={self.length}"


class GuardedRow:
    """A copy of `original` that starts `offset` pixels past a boundary."""

    def __init__(self, side: str, original: Pixels, offset: int) -> None:
        self.side, self.original, length = side, original, original.size
        # The slack keeps the process alive when a routine mistakes the size of a pixel.
        room = np.empty(4 * length + 2 * (MARGIN + LINE), original.dtype)
        start = MARGIN + -room.ctypes.data % LINE // room.itemsize + offset
        self.pixels = room[start : start + length]
        self.pixels[:] = original
        self._margins = room[start - MARGIN : start], room[start + length : start + length + MARGIN]
        # Blending some noise may change nothing, so each row and side gets other noise.
        skip = (length + 67 * offset) % MARGIN + MARGIN * (side == "src")
        self._noise = _NOISE.view(room.dtype)[skip : skip + MARGIN]
        for margin in self._margins:
            margin[:] = self._noise

    def trespass(self) -> Trespass | None:
        before, after = self._margins
        watched = [(self.pixels.size, self._noise, after), (-MARGIN, self._noise, before)]
        if self.side == "src":
            watched.insert(0, (0, self.original, self.pixels))
        for start, old, new in watched:
            if (changed := old != new).any():
                at = int(changed.argmax())
                return Trespass(self.side, start + at, self.pixels.size, int(old[at]), int(new[at]))
        return None
