"""Truevision TGA files."""

import struct
from typing import IO, NamedTuple

import numpy as np

from inkblit.drawing.buffers import Pixels
from inkblit.drawing.converting import converted
from inkblit.drawing.raster import Raster
from inkblit.files import alpha, colors
from inkblit.files.packed import Rows
from inkblit.files.reading import check_size, length_of, read_bytes, read_up_to, unpack
from inkblit.files.run_lengths import expand_tga
from inkblit.formats import ARGB8888

_HEADER = struct.Struct("<3B2HB4x2H2B")
_INDEXED, _COLOR, _GREY, _RUN_LENGTHS = 1, 2, 3, 8
_RIGHT_TO_LEFT, _TOP_DOWN = 0x10, 0x20
_COLOR_MASKS = {15: colors.RGB555, 16: (*colors.RGB555, 0x8000), 24: colors.RGB888, 32: (*colors.RGB888, 0xFF000000)}
_GREY_MASKS = {8: (0xFF, 0xFF, 0xFF), 16: (0xFF, 0xFF, 0xFF, 0xFF00)}
_FOOTER_SIGNATURE, _FOOTER_LENGTH, _EXTENSION_LENGTH = b"TRUEVISION-XFILE.\0", 26, 495
_NO_ALPHA, _STRAIGHT, _PREMULTIPLIED = 0, 3, 4
"""The extension area's attribute types. 1 and 2 say that the bits hold something other than alpha."""


class _Header(NamedTuple):
    id_length: int
    has_palette: int
    image_type: int
    first_index: int
    palette_length: int
    palette_bits: int
    width: int
    height: int
    bits: int
    descriptor: int

    @property
    def kind(self) -> int:
        return self.image_type & ~_RUN_LENGTHS


def recognises(start: bytes) -> bool:
    """A TGA has no signature, so this asks whether the header makes sense."""
    if len(start) < _HEADER.size:
        return False
    header = _Header(*_HEADER.unpack_from(start))
    if header.kind == _INDEXED:
        return header.has_palette == 1 and header.palette_bits in _COLOR_MASKS and header.bits in (8, 16)
    masks = {_COLOR: _COLOR_MASKS, _GREY: _GREY_MASKS}.get(header.kind, {})
    return header.has_palette in (0, 1) and header.bits in masks


def read(file: IO[bytes]) -> Raster:
    header = _Header(*_HEADER.unpack(read_bytes(file, 0, _HEADER.size)))
    palette_at = _HEADER.size + header.id_length
    entry_bytes = _whole_bytes(header.palette_bits)
    words = _read_words(file, header, palette_at + header.has_palette * header.palette_length * entry_bytes)
    if header.kind == _INDEXED:
        entries = Rows(header.palette_length, 1, 8 * entry_bytes, 0).read(file, palette_at)
        palette = _colors(file, header, entries, header.palette_bits, _COLOR_MASKS)
        argb = converted(palette, ARGB8888).pixels[0]
        return colors.indexed(words, np.pad(argb, (header.first_index, 0), constant_values=colors.BLACK))
    return _colors(file, header, words, header.bits, _COLOR_MASKS if header.kind == _COLOR else _GREY_MASKS)


def _whole_bytes(bits: int) -> int:
    return (bits + 7) // 8


def _read_words(file: IO[bytes], header: _Header, offset: int) -> Pixels:
    width, height, pixel_bytes = header.width, header.height, _whole_bytes(header.bits)
    check_size(width, height)
    if header.image_type & _RUN_LENGTHS:
        data = expand_tga(read_up_to(file, offset), width * height, pixel_bytes)
    else:
        data = np.frombuffer(read_bytes(file, offset, width * height * pixel_bytes), np.uint8)
    if passes := {1: 2, 2: 4}.get(header.descriptor >> 6):  # version 1 could store every second or fourth row first
        stored_order = np.argsort(np.arange(height) % passes, kind="stable")
        data = data.reshape(height, -1)[np.argsort(stored_order)]
    direction = 1 if header.descriptor & _TOP_DOWN else -1
    words = Rows(width, height, 8 * pixel_bytes, direction * width * pixel_bytes).words(data)
    return words[:, ::-1].copy() if header.descriptor & _RIGHT_TO_LEFT else words


def _colors(file: IO[bytes], header: _Header, words: Pixels, bits: int, table: dict[int, tuple[int, ...]]) -> Raster:
    """Pixels or palette entries, with the alpha that the extension area declares, or else the header."""
    masks = table[bits]
    meaning = _attribute_type(file)
    if len(masks) == 4 and meaning is None:
        meaning = _STRAIGHT if _header_means_alpha(header, words, masks[3]) else _NO_ALPHA
    raster = colors.masked(words, bits, masks if meaning in (_STRAIGHT, _PREMULTIPLIED) else masks[:3])
    return alpha.premultiplied(raster) if meaning == _PREMULTIPLIED else raster


def _header_means_alpha(header: _Header, words: Pixels, mask: int) -> bool:
    # One attribute bit was the Targa card's overlay flag, and writers disagree on which value is the clear one.
    if mask.bit_count() == 1:
        return False
    # Many writers fill in an alpha byte, but not the header's count of attribute bits.
    return bool(header.descriptor & 15 or (words & mask).any())


def _attribute_type(file: IO[bytes]) -> int | None:
    footer_at = length_of(file) - _FOOTER_LENGTH
    if footer_at < _HEADER.size + _EXTENSION_LENGTH:
        return None
    extension_at, signature = unpack(file, footer_at, "I4x18s")
    if signature != _FOOTER_SIGNATURE or not _HEADER.size <= extension_at <= footer_at - _EXTENSION_LENGTH:
        return None
    length, meaning = unpack(file, extension_at, "H492xB")
    return meaning if length >= _EXTENSION_LENGTH and meaning <= _PREMULTIPLIED else None
