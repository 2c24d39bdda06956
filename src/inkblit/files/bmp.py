"""BMP files of 16 and 32 bits."""

import struct
from dataclasses import replace
from typing import IO

from inkblit.drawing.raster import Raster
from inkblit.files.packed import Rows, format_from_masks, read_rows, row_bytes, unpack

SIGNATURE = b"BM"
_PLAIN, _BITFIELDS, _ALPHA_BITFIELDS = 0, 3, 6
_PLAIN_MASKS = {16: (0x7C00, 0x03E0, 0x001F), 32: (0xFF0000, 0xFF00, 0xFF)}
_WINDOWS_HEADERS = (40, 52, 56, 108, 124)
_FILE_HEADER = struct.Struct("<2sI4xI")
_V4_HEADER = struct.Struct("<IiiHHIIii8x4I4s48x")
_PIXELS_PER_METRE = 3780  # 96 to the inch


def read(file: IO[bytes]) -> Raster | None:
    """`None` for a kind without masks: a palette, 24 bits, compression or an OS/2 header."""
    offset, header = unpack(file, 10, "II")
    if header not in _WINDOWS_HEADERS:
        return None
    width, height, bits, compression = unpack(file, 18, "ii2xHI")
    if bits not in _PLAIN_MASKS or compression not in (_PLAIN, _BITFIELDS, _ALPHA_BITFIELDS):
        return None
    count = 0 if compression == _PLAIN else 4 if compression == _ALPHA_BITFIELDS or header >= 56 else 3
    format = format_from_masks(bits, unpack(file, 54, f"{count}I") or _PLAIN_MASKS[bits])
    if offset < max(_FILE_HEADER.size + header, 54 + 4 * count):
        raise ValueError(f"its pixels start at byte {offset}, inside its header")
    pitch = _pitch(width, bits)
    raster = read_rows(file, Rows((width, abs(height)), format, bits // 8, offset, pitch if height < 0 else -pitch))
    return Raster(raster.pixels, replace(format, alpha=0)) if _alpha_looks_unused(raster) else raster


def encode(raster: Raster) -> bytes:
    if _alpha_looks_unused(raster):
        raise ValueError("every pixel is clear, and such a BMP is read as opaque: save it as .png or .dds")
    width, height, format = raster.width, raster.height, raster.format
    rows = row_bytes(raster, -_pitch(width, format.bits))
    density = (_PIXELS_PER_METRE,) * 2
    fields = (width, height, 1, format.bits, _BITFIELDS, len(rows), *density, *format.masks, b"sRGB"[::-1])
    if format.bits == 16 and not format.alpha:  # OpenCV finds 16-bit masks only after the oldest header
        header = _V4_HEADER.pack(40, *fields)[: 40 + 3 * 4]
    else:
        header = _V4_HEADER.pack(_V4_HEADER.size, *fields)
    offset = _FILE_HEADER.size + len(header)
    return _FILE_HEADER.pack(SIGNATURE, offset + len(rows), offset) + header + rows


def _pitch(width: int, bits: int) -> int:
    return (width * bits + 31) // 32 * 4


def _alpha_looks_unused(raster: Raster) -> bool:
    """Some programs declare an alpha byte and leave it at 0 under a whole picture."""
    format = raster.format
    if format.bits != 32 or not format.alpha:
        return False
    return not (raster.pixels & format.alpha).any() and bool(raster.pixels.any())
