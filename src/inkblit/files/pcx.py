"""ZSoft PCX files."""

from typing import IO

import numpy as np

from inkblit.drawing.buffers import Pixels
from inkblit.drawing.raster import Raster
from inkblit.files import alpha, colors
from inkblit.files.packed import Rows
from inkblit.files.reading import check_size, read_bytes, read_up_to, unpack
from inkblit.files.run_lengths import expand_pcx

_HEADER_LENGTH = 128
_VERSIONS, _WITHOUT_PALETTE, _NEWEST = (0, 2, 3, 4, 5), (0, 3), 5
_VGA_MARK, _VGA_LENGTH = b"\x0c", 768
_EGA = colors.palette_of(
    bytes.fromhex(
        "000000 0000AA 00AA00 00AAAA AA0000 AA00AA AA5500 AAAAAA555555 5555FF 55FF55 55FFFF FF5555 FF55FF FFFF55 FFFFFF"
    ),
    "RGB",
)
_BLACK_AND_WHITE, _USUAL_CGA = _EGA[[0, 15]], _EGA[[0, 11, 13, 15]]


def recognises(start: bytes) -> bool:
    return len(start) >= 4 and start[0] == 10 and start[1] in _VERSIONS and start[2] < 2 and start[3] in (1, 2, 4, 8)


def read(file: IO[bytes]) -> Raster:
    version, has_runs, bits, left, top, right, bottom, table, planes, pitch = unpack(file, 1, "3B4H4x48sxBH")
    width, height, depth = right - left + 1, bottom - top + 1, bits * planes
    check_size(width, height)
    if not (1 <= depth <= 8 or (bits == 8 and planes in (3, 4))):
        raise ValueError(f"it has {planes} planes of {bits} bits, which is not supported")
    rows = Rows(width, height, bits, planes * pitch)
    if pitch < rows.row_length:
        raise ValueError(f"its rows have {pitch} bytes, too few for {width} pixels")

    length = height * rows.pitch
    if has_runs:
        rest = read_up_to(file, _HEADER_LENGTH)
        data, end = expand_pcx(rest, length)
    else:
        data, end = np.frombuffer(read_bytes(file, _HEADER_LENGTH, length), np.uint8), length
        rest = read_up_to(file, _HEADER_LENGTH)
    layers = [rows.words(data[plane * pitch :]) for plane in range(planes)]  # each row holds one plane after another
    if depth > 8:
        return alpha.if_used(colors.from_planes(layers))
    indices = layers[0]
    for plane in range(1, planes):
        indices |= layers[plane] << plane * bits
    palette = _vga_palette(rest, end, indices) if depth > 4 else _header_palette(table, version, bits, planes)
    return colors.indexed(indices, palette[: 1 << depth])


def _vga_palette(rest: bytes, end: int, indices: Pixels) -> Pixels:
    """It should follow the pixels, which stop at `end`, and close the file. Writers pad on either side of it."""
    tail = rest[end:]
    if not tail.startswith(_VGA_MARK) and (
        len(tail) in (_VGA_LENGTH, _VGA_LENGTH + 1) or (tail and rest[-_VGA_LENGTH - 1 :].startswith(_VGA_MARK))
    ):
        return colors.palette_of(rest[-_VGA_LENGTH:], "RGB")
    _, mark, table = tail.partition(_VGA_MARK)
    if not mark:
        return colors.GREYS
    palette = colors.palette_of(table[:_VGA_LENGTH], "RGB")
    if len(palette) <= indices.max():
        raise ValueError(f"it is truncated: its palette has {len(palette)} of 256 colours")
    return palette


def _header_palette(table: bytes, version: int, bits: int, planes: int) -> Pixels:
    count, palette = 1 << bits * planes, colors.palette_of(table, "RGB")
    is_blank = version in _WITHOUT_PALETTE or len(set(palette[:count])) == 1
    # For a CGA card, the top bits of bytes 0 and 3 are settings, in place of colours.
    only_settings = not any((table[0] & 0x0F, *table[1:3], table[3] & 0x1F, *table[4:12]))
    if count == 2:  # most writers leave 16 colours there that the picture never used
        is_meant = not is_blank and not only_settings and len(set(palette[2:])) == 1
        return palette if is_meant else _BLACK_AND_WHITE
    if count == 4 and is_blank:
        return _USUAL_CGA
    if count == 4 and (only_settings or (bits == 2 and version < _NEWEST)):
        background, cyan, bright = table[0] >> 4, table[3] >> 6 & 1, table[3] >> 5 & 1
        return _EGA[[background, *(color + cyan + 8 * bright for color in (2, 4, 6))]]
    return _EGA if is_blank else palette
