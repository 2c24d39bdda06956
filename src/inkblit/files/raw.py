"""Dumps of pixel memory. They have no header, so the caller states what one would."""

import sys
from typing import IO, NamedTuple

from inkblit.drawing import geometry
from inkblit.drawing.raster import Raster
from inkblit.drawing.wrapping import checked_pitch
from inkblit.files.packed import Rows, row_bytes
from inkblit.formats import Format, find_format
from inkblit.options import Choice, whole_number

_BYTEORDER = Choice("byteorder", ("little", "big"))


class Dump(NamedTuple):
    rows: Rows
    format: Format
    offset: int

    def read(self, file: IO[bytes]) -> Raster:
        return Raster(self.rows.read(file, self.offset), self.format)


def stated(
    size: tuple[int, int] | None, format: Format | str | None, pitch: int | None, offset: int, byteorder: str
) -> Dump:
    if size is None or format is None:
        raise TypeError("a raw dump needs both its size and its format; other files take neither")
    (width, height), format = geometry.size(size), find_format(format)
    pitch = checked_pitch(pitch, width * format.bits // 8)
    rows = Rows(width, height, format.bits, pitch, _BYTEORDER.check(byteorder))
    return Dump(rows, format, whole_number("offset", offset, 0, sys.maxsize))


def encode(raster: Raster, pitch: int | None, byteorder: str) -> bytes:
    rows = stated((raster.width, raster.height), raster.format, pitch, 0, byteorder).rows
    return row_bytes(raster, rows.pitch, rows.byteorder)
