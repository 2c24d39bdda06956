"""BMP files of Windows and OS/2, and DIBs, which are the same without the first 14 bytes."""

import io
import struct
from typing import IO, NamedTuple

import numpy as np
from PIL import UnidentifiedImageError

from inkblit.drawing.buffers import Pixels
from inkblit.drawing.raster import Raster
from inkblit.files import alpha, colors
from inkblit.files.decoding import decode
from inkblit.files.packed import Rows, row_bytes
from inkblit.files.reading import check_size, read_bytes, read_up_to, unpack
from inkblit.files.run_lengths import expand_bmp
from inkblit.interop.pillow import from_pillow

_SIGNATURE, _ARRAY_SIGNATURE = b"BM", b"BA"
_PLAIN, _RLE8, _RLE4, _BITFIELDS, _JPEG, _PNG, _ALPHA_BITFIELDS = range(7)
_RUN_LENGTHS = {(_RLE4, 4), (_RLE8, 8), (4, 24)}
"""As (compression, bits). OS/2 gives the last the number that Windows gives JPEG."""
_HUFFMAN = (3, 1)
_DEPTHS = (1, 2, 4, 8, 16, 24, 32, 64)
_OLDEST_HEADER, _WINDOWS_HEADERS = 12, (40, 52, 56, 108, 124)
_HEADERS = (_OLDEST_HEADER, *range(16, 65, 2), *_WINDOWS_HEADERS)  # OS/2 may end its header after any field
_FILE_HEADER = struct.Struct("<2sI4xI")
_V4_HEADER = struct.Struct("<IiiHHIIii8x4I4s48x")
_PIXELS_PER_METRE = 3780  # 96 to the inch


class _Header(NamedTuple):
    width: int
    height: int
    """Negative where the top row comes first."""
    bits: int
    compression: int
    masks: tuple[int, ...]
    palette: Pixels
    offset: int


def recognises(start: bytes) -> bool:
    if start.startswith(_SIGNATURE) or (start.startswith(_ARRAY_SIGNATURE) and start[14:16] == _SIGNATURE):
        return True
    size = int.from_bytes(start[:4], "little")
    planes = start[8:10] if size == _OLDEST_HEADER else start[12:14]
    return size in (_OLDEST_HEADER, 64, *_WINDOWS_HEADERS) and planes == b"\1\0"


def read(file: IO[bytes]) -> Raster:
    header = _read_header(file)
    width, height, bits, compression, masks, palette, offset = header
    check_size(width, abs(height))
    direction = 1 if height < 0 else -1
    if (compression, bits) in _RUN_LENGTHS:
        data = expand_bmp(read_up_to(file, offset), width, abs(height), bits)
        words = Rows(width, abs(height), max(bits, 8), direction * len(data) // abs(height)).words(data)
    elif compression in (_JPEG, _PNG):
        return _read_embedded(read_up_to(file, offset), "JPEG" if compression == _JPEG else "PNG")
    elif (compression, bits) == _HUFFMAN:
        raise ValueError("it has OS/2's Huffman compression, which is not supported")
    elif compression not in (_PLAIN, _BITFIELDS, _ALPHA_BITFIELDS) or bits not in _DEPTHS:
        raise ValueError(f"it has {bits} bits a pixel and compression {compression}, which no kind of BMP has")
    elif bits == 64:
        return _read_linear(file, header)
    else:
        words = Rows(width, abs(height), bits, direction * _pitch(width, bits)).read(file, offset)
    return colors.indexed(words, palette) if bits <= 8 else alpha.if_used(colors.masked(words, bits, masks))


def count_pictures(file: IO[bytes]) -> int:
    """1, or for an OS/2 array that goes on after its first picture, 2."""
    signature, following = unpack(file, 0, "2s4xI")
    return 2 if signature == _ARRAY_SIGNATURE and following else 1


def channel_bits(file: IO[bytes]) -> int:
    header = _read_header(file)
    return 16 if header.bits == 64 else max(mask.bit_count() for mask in header.masks)


def _read_header(file: IO[bytes]) -> _Header:
    start = {_SIGNATURE: 14, _ARRAY_SIGNATURE: 28}.get(read_bytes(file, 0, 2), 0)
    (size,) = unpack(file, start, "I")
    if size not in _HEADERS:
        raise ValueError(f"its header has {size} bytes, which no kind of BMP has")
    fields = read_bytes(file, start, size).ljust(56, b"\0")
    if size == _OLDEST_HEADER:
        width, height, bits, compression, count = *struct.unpack_from("<4x2H2xH", fields), _PLAIN, 0
    else:
        width, height, bits, compression, count = struct.unpack_from("<4x2i2xHI12xI", fields)

    masks, end = colors.RGB555 if bits == 16 else colors.RGB888, start + size
    stated: tuple[int, ...] = ()
    if bits > 8 and compression in (_BITFIELDS, _ALPHA_BITFIELDS):
        stated = unpack(file, start + 40, "4I" if compression == _ALPHA_BITFIELDS or size >= 56 else "3I")
        end = max(end, start + 40 + 4 * len(stated))
    elif bits == 32 and size >= 108 and struct.unpack_from("<I", fields, 52) == (0xFF000000,):
        stated = (*masks, 0xFF000000)  # the alpha mask counts even where the others do not

    order = "BGR" if size == _OLDEST_HEADER else "BGRX"
    table_length = (count or (1 << bits if 0 < bits <= 8 else 0)) * len(order)
    offset = unpack(file, start - 4, "I")[0] if start else 0
    if offset < end or (offset == end and bits <= 8 and compression not in (_JPEG, _PNG)):
        offset = end + table_length  # it is absent, or its writer forgot the palette
    table = read_bytes(file, end, min(table_length, offset - end, 256 * len(order)))
    palette = colors.palette_of(table, order)
    return _Header(width, height, bits, compression, stated if any(stated[:3]) else masks, palette, offset)


def _read_embedded(data: bytes, kind: str) -> Raster:
    try:
        return from_pillow(decode(io.BytesIO(data), (kind,)), native=True)
    except UnidentifiedImageError:
        raise ValueError(f"the {kind} inside it is damaged") from None


def _read_linear(file: IO[bytes], header: _Header) -> Raster:
    """Blue, green, red and alpha, as linear light in which 8192 is full."""
    width, height = header.width, abs(header.height)
    data = read_bytes(file, header.offset, 8 * width * height)
    samples = np.frombuffer(data, "<i2").reshape(height, width, 4)[:: 1 if header.height < 0 else -1]
    samples = samples[..., [2, 1, 0, 3]].clip(0, 8192)
    light = np.linspace(0, 1, 8193, dtype=np.float32)
    channels = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)[samples]  # sRGB
    channels[..., 3] = light[samples[..., 3]]
    return alpha.if_used(colors.from_fractions(channels))


def encode(raster: Raster) -> bytes:
    if alpha.looks_unused(raster):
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
    return _FILE_HEADER.pack(_SIGNATURE, offset + len(rows), offset) + header + rows


def _pitch(width: int, bits: int) -> int:
    return (width * bits + 31) // 32 * 4
