"""Rows of packed pixels of 1 to 32 bits, to and from arrays of words."""

from typing import IO, NamedTuple

import numpy as np

from inkblit.drawing.buffers import Pixels
from inkblit.drawing.raster import Raster
from inkblit.drawing.wrapping import new_pixels
from inkblit.files.reading import check_size, read_bytes

_ORDERS = {"little": "<", "big": ">"}


class Rows(NamedTuple):
    """How a picture's pixels lie in its bytes."""

    width: int
    height: int
    bits: int
    pitch: int
    """Negative where the bottom row comes first."""
    byteorder: str = "little"

    @property
    def row_length(self) -> int:
        return (self.width * self.bits + 7) // 8

    @property
    def length(self) -> int:
        """The last row may lack its padding."""
        return (self.height - 1) * abs(self.pitch) + self.row_length

    def read(self, file: IO[bytes], offset: int) -> Pixels:
        check_size(self.width, self.height)
        return self.words(read_bytes(file, offset, self.length))

    def words(self, data: bytes | Pixels) -> Pixels:
        """A new array of the smallest words that hold a pixel, top row first."""
        size = 1 if self.bits <= 8 else 2 if self.bits <= 16 else 4
        words = new_pixels(self.width, self.height, np.dtype(f"u{size}"), cleared=False)
        if self.bits < 8:
            per_byte, packed = 8 // self.bits, self._view(data, "u1", self.row_length, 1)
            for place in range(per_byte):  # the leftmost pixel is in the top bits
                column = words[:, place::per_byte]
                column[...] = packed[:, : column.shape[1]] >> 8 - self.bits * (place + 1) & (1 << self.bits) - 1
        elif self.bits == 24:  # in two parts, as NumPy is slow at copying three bytes at a time
            words[...] = self._view(data, "<u2", self.width, 3)
            words.view(np.uint8)[:, 2::4] = self._view(data, "u1", self.width, 3, offset=2)
        else:
            words[...] = self._view(data, f"{_ORDERS[self.byteorder]}u{size}", self.width, size)
        return words

    def _view(self, data: bytes | Pixels, dtype: str, count: int, step: int, offset: int = 0) -> Pixels:
        view: Pixels = np.ndarray((self.height, count), dtype, data, offset, (abs(self.pitch), step))
        return view[::-1] if self.pitch < 0 else view


def row_bytes(raster: Raster, pitch: int, byteorder: str = "little") -> bytes:
    """The raster's own words, padded with zeros."""
    pixels = raster.pixels[::-1] if pitch < 0 else raster.pixels
    rows = np.zeros((len(pixels), abs(pitch)), np.uint8)
    rows[:, : pixels[0].nbytes].view(f"{_ORDERS[byteorder]}u{pixels.itemsize}")[...] = pixels
    return rows.tobytes()
