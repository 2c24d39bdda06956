"""Dumps of pixel memory. They have no header, so the caller states what one would."""

import sys
from typing import Any

from inkblit.drawing import geometry
from inkblit.drawing.raster import Raster
from inkblit.drawing.wrapping import checked_pitch
from inkblit.files.packed import Rows, row_bytes
from inkblit.formats import Format, find_format
from inkblit.options import Choice, whole_number

_BYTEORDER = Choice("byteorder", ("little", "big"))


def stated_rows(size: Any, format: Format | str | None, pitch: int | None, offset: int, byteorder: str) -> Rows:
    if size is None or format is None:
        raise TypeError("a raw dump needs both its size and its format; other files take neither")
    size, format = geometry.size(size), find_format(format)
    step, offset = format.dtype.itemsize, whole_number("offset", offset, 0, sys.maxsize)
    return Rows(size, format, step, offset, checked_pitch(pitch, size[0] * step), _BYTEORDER.check(byteorder))


def encode(raster: Raster, pitch: int | None, byteorder: str) -> bytes:
    rows = stated_rows((raster.width, raster.height), raster.format, pitch, 0, byteorder)
    return row_bytes(raster, rows.pitch, rows.byteorder)
