"""Uncompressed DDS files."""

import struct
from typing import IO

from inkblit.drawing.raster import Raster
from inkblit.files.packed import Rows, format_from_masks, read_rows, row_bytes, unpack
from inkblit.formats import NAMED

SIGNATURE = b"DDS "
_HAS_ALPHA, _HAS_FOURCC, _HAS_RGB, _PREMULTIPLIED = 0x1, 0x4, 0x40, 0x8000
_HEADER = struct.Struct("<4s5I52x2I4x5II16x")
_FIELDS_GIVEN = 0x100F  # caps, height, width, pitch and pixel format
_TEXTURE = 0x1000
_RED_AND_GREEN_ONLY = [0xFFFF, 0xFFFF0000, 0, 0]
_DXGI_FORMATS = {
    24: format_from_masks(32, (0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000)),
    **dict.fromkeys((27, 28, 29), NAMED["abgr8888"]),
    85: NAMED["rgb565"],
    86: NAMED["argb1555"],
    **dict.fromkeys((87, 90, 91), NAMED["argb8888"]),
    **dict.fromkeys((88, 92, 93), NAMED["xrgb8888"]),
    115: NAMED["argb4444"],
}
"""A Direct3D 10 header gives a number in place of masks."""
_DXGI_PREMULTIPLIED = 2


def read(file: IO[bytes]) -> Raster | None:
    """The first and largest picture. `None` for a kind without three colour masks, such as a compressed one."""
    height, width = unpack(file, 12, "II")
    flags, fourcc, bits, *masks = unpack(file, 80, "I4s5I")
    if flags & _HAS_FOURCC and fourcc == b"DX10":
        number, alpha_mode = unpack(file, _HEADER.size, "I12xI")
        if number not in _DXGI_FORMATS:
            return None
        known, offset = _DXGI_FORMATS[number], _HEADER.size + 20
        bits, format = known.bits, format_from_masks(known.bits, known.masks, alpha_mode & 7 == _DXGI_PREMULTIPLIED)
    elif flags & _HAS_RGB and masks != _RED_AND_GREEN_ONLY:
        if bits not in (8, 16, 24, 32):
            raise ValueError(f"its pixels have {bits} bits, not 8, 16, 24 or 32")
        used = masks if flags & _HAS_ALPHA else masks[:3]
        format, offset = format_from_masks(bits, tuple(used), bool(flags & _PREMULTIPLIED)), _HEADER.size
    else:
        return None
    # Rows are never padded, whatever the header's pitch says.
    return read_rows(file, Rows((width, height), format, bits // 8, offset, width * bits // 8))


def encode(raster: Raster) -> bytes:
    width, height, format = raster.width, raster.height, raster.format
    pitch = width * format.bits // 8
    pixel_format = (32, _HAS_RGB | (_HAS_ALPHA if format.alpha else 0), format.bits, *format.masks)
    header = _HEADER.pack(SIGNATURE, 124, _FIELDS_GIVEN, height, width, pitch, *pixel_format, _TEXTURE)
    return header + row_bytes(raster, pitch)
