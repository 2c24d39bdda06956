"""DirectDraw Surface files."""

import struct
from typing import IO, NamedTuple

from inkblit.drawing.raster import Raster
from inkblit.files import alpha
from inkblit.files.dds_layouts import BY_DXGI_FORMAT, BY_FOURCC, Layout, Masked, Paletted
from inkblit.files.packed import row_bytes
from inkblit.files.reading import check_size, length_of, unpack

_SIGNATURE = b"DDS "
_HEADER = struct.Struct("<4s5I52x2I4x5II16x")
_DX10_LENGTH = 20
_FIELDS_GIVEN = 0x100F  # caps, height, width, pitch and pixel format
_TEXTURE, _CUBE, _DX10_CUBE, _VOLUME = 0x1000, 0x200, 0x4, 0x200000

# The pixel format's flags
_HAS_ALPHA, _ONLY_ALPHA, _HAS_FOURCC, _HAS_PALETTE, _HAS_RGB = 0x1, 0x2, 0x4, 0x20, 0x40
_IS_PREMULTIPLIED, _HAS_LUMINANCE, _IS_BUMP_MAP = 0x8000, 0x20000, 0x80000

# Direct3D 10's alpha modes. A custom alpha is a fourth channel that is not transparency.
_STRAIGHT, _PREMULTIPLIED, _OPAQUE, _CUSTOM = 1, 2, 3, 4

_TEN_BITS = {0x3FF, 0xFFC00, 0x3FF00000}


class _Header(NamedTuple):
    width: int
    height: int
    layout: Layout
    alpha_mode: int
    offset: int
    pictures: int


def recognises(start: bytes) -> bool:
    return start.startswith(_SIGNATURE)


def read(file: IO[bytes]) -> Raster:
    """The first and largest picture."""
    width, height, layout, alpha_mode, offset, _ = _read_header(file)
    check_size(width, height)
    raster = layout.read(file, offset, width, height)
    if raster.palette is not None:
        return raster
    if alpha_mode in (_OPAQUE, _CUSTOM):
        return alpha.ignored(raster)
    return alpha.premultiplied(raster) if alpha_mode == _PREMULTIPLIED else raster


def count_pictures(file: IO[bytes]) -> int:
    return _read_header(file).pictures


def channel_bits(file: IO[bytes]) -> int:
    return _read_header(file).layout.channel_bits


def _read_header(file: IO[bytes]) -> _Header:
    height, width, pitch, slices, levels, flags, fourcc, bits, *masks, caps = unpack(file, 12, "5I48xI4s5I4xI")
    pictures = max(levels, 1) * (max(slices, 1) if caps & _VOLUME else 1)
    if flags & _HAS_FOURCC and fourcc == b"DX10":
        number, kind, textures, alpha_mode = unpack(file, _HEADER.size, "I4x3I")
        if number not in BY_DXGI_FORMAT:
            raise ValueError(f"its DXGI format, number {number}, is not supported")
        pictures *= max(textures, 1) * (6 if kind & _DX10_CUBE else 1)
        return _Header(width, height, BY_DXGI_FORMAT[number], alpha_mode & 7, _HEADER.size + _DX10_LENGTH, pictures)

    pictures *= 6 if caps & _CUBE else 1
    if flags & _HAS_FOURCC and fourcc in BY_FOURCC:
        layout = BY_FOURCC[fourcc]
    elif flags & _HAS_PALETTE:
        layout = Paletted(16 if bits == 16 else 8)
    elif flags & (_HAS_RGB | _HAS_LUMINANCE | _ONLY_ALPHA | _IS_BUMP_MAP):
        layout = _masked_layout(flags, bits, *masks)
        # Many writers get the pitch wrong, so it counts only if the file's length bears it out.
        if pictures == 1 and pitch * 8 > width * layout.bits and length_of(file) == _HEADER.size + pitch * height:
            layout = layout._replace(pitch=pitch)
    else:
        name = repr(fourcc.decode("latin-1")) if flags & _HAS_FOURCC else f"with flags {flags:#x}"
        raise ValueError(f"its pixel format {name} is not supported")
    is_premultiplied = flags & _IS_PREMULTIPLIED or (flags & _HAS_FOURCC and fourcc in (b"DXT2", b"DXT4"))
    return _Header(width, height, layout, _PREMULTIPLIED if is_premultiplied else _STRAIGHT, _HEADER.size, pictures)


def _masked_layout(flags: int, bits: int, red: int, green: int, blue: int, alpha_mask: int) -> Masked:
    if bits not in (8, 16, 24, 32):
        raise ValueError(f"its pixels have {bits} bits, not 8, 16, 24 or 32")
    if flags & _IS_BUMP_MAP:
        return Masked(bits, (red, green, blue, alpha_mask), signed=True)
    if not flags & (_HAS_RGB | _HAS_LUMINANCE):
        return Masked(bits, (0, 0, 0, alpha_mask or (1 << bits) - 1))
    alpha_mask = alpha_mask if flags & (_HAS_ALPHA | _ONLY_ALPHA) else 0
    if flags & _HAS_LUMINANCE or (red and not green and not blue):
        return _grey_layout(bits, red, alpha_mask)
    if {red, green, blue} == _TEN_BITS:  # D3DX wrote these two masks swapped, and later tools follow it
        red, blue = blue, red
    return Masked(bits, (red, green, blue, alpha_mask))


def _grey_layout(bits: int, grey: int, alpha_mask: int) -> Masked:
    if (bits, grey, alpha_mask) == (8, 0xFF, 0xFF00):  # some writers count only the luminance's bits
        bits = 16
    if not grey or (grey | alpha_mask) >> bits:  # and some, Pillow among them, give a 32-bit pixel's masks
        grey = (1 << (bits // 2 if alpha_mask else bits)) - 1
        alpha_mask = (1 << bits) - 1 - grey
    return Masked(bits, (grey, grey, grey, alpha_mask))


def encode(raster: Raster) -> bytes:
    width, height, format = raster.width, raster.height, raster.format
    pitch = width * format.bits // 8
    pixel_format = (32, _HAS_RGB | (_HAS_ALPHA if format.alpha else 0), format.bits, *format.masks)
    header = _HEADER.pack(_SIGNATURE, 124, _FIELDS_GIVEN, height, width, pitch, *pixel_format, _TEXTURE)
    return header + row_bytes(raster, pitch)
