"""The ways in which a DDS file stores pixels, and the names and numbers by which it says which."""

from typing import IO, NamedTuple

import numpy as np
from PIL import Image

from inkblit.drawing.raster import Raster
from inkblit.files import colors
from inkblit.files.packed import Rows
from inkblit.files.reading import read_bytes
from inkblit.formats import ARGB8888, NAMED
from inkblit.interop.pillow import from_pillow


class Masked(NamedTuple):
    bits: int
    masks: tuple[int, ...]
    signed: bool = False
    """As in a bump map, whose 0 shows as mid grey."""
    pitch: int = 0
    """Given only if rows are padded."""

    @property
    def channel_bits(self) -> int:
        return max(mask.bit_count() for mask in self.masks)

    def read(self, file: IO[bytes], offset: int, width: int, height: int) -> Raster:
        words = Rows(width, height, self.bits, self.pitch or width * self.bits // 8).read(file, offset)
        if self.signed:
            words ^= sum(mask & ~(mask >> 1) for mask in set(self.masks)) & (1 << self.bits) - 1
        return colors.masked(words, self.bits, self.masks)


class Paletted(NamedTuple):
    """256 colours, then indices. Of 16 bits, the top 8 are alpha."""

    bits: int
    channel_bits: int = 8

    def read(self, file: IO[bytes], offset: int, width: int, height: int) -> Raster:
        table = read_bytes(file, offset, 1024)
        palette = colors.palette_of(table, "RGBA" if any(table[3::4]) else "RGBX")
        words = Rows(width, height, self.bits, width * self.bits // 8).read(file, offset + len(table))
        if self.bits == 8:
            return colors.indexed(words, palette)
        return Raster(palette[words & 0xFF] & 0xFFFFFF | (words >> 8).astype(np.uint32) << 24, ARGB8888)


class Channels(NamedTuple):
    """A number of 16 or 32 bits for each channel."""

    dtype: str
    channels: int

    @property
    def channel_bits(self) -> int:
        return 8 * np.dtype(self.dtype).itemsize

    def read(self, file: IO[bytes], offset: int, width: int, height: int) -> Raster:
        data = read_bytes(file, offset, width * height * self.channels * self.channel_bits // 8)
        samples = np.frombuffer(data, self.dtype).reshape(height, width, self.channels)
        if samples.dtype.kind == "f":
            return colors.from_fractions(samples)
        levels = (samples >> 8) + (128 if samples.dtype.kind == "i" else 0)
        return colors.from_planes(list(np.moveaxis(levels, 2, 0)))


class Blocks(NamedTuple):
    """Compressed blocks of 4x4 pixels, which Pillow decodes."""

    number: int
    name: str
    mode: str

    @property
    def channel_bits(self) -> int:
        return 16 if self.number == 6 else 8

    def read(self, file: IO[bytes], offset: int, width: int, height: int) -> Raster:
        count = ((width + 3) // 4) * ((height + 3) // 4)
        data = read_bytes(file, offset, count * (8 if self.number in (1, 4) else 16))
        return from_pillow(Image.frombytes(self.mode, (width, height), data, "bcn", self.number, self.name))


Layout = Masked | Paletted | Channels | Blocks

_BC1, _BC2, _BC3, _BC7 = (Blocks(number, f"BC{number}", "RGBA") for number in (1, 2, 3, 7))
_BC4, _BC5, _BC5_SIGNED = Blocks(4, "BC4", "L"), Blocks(5, "BC5", "RGB"), Blocks(5, "BC5S", "RGB")


def _named(name: str) -> Masked:
    return Masked(NAMED[name].bits, NAMED[name].masks)


_DXGI: dict[tuple[int, ...], Layout] = {
    (1, 2): Channels("<f4", 4),
    (5, 6): Channels("<f4", 3),
    (10,): Channels("<f2", 4),
    (9, 11, 12): Channels("<u2", 4),
    (13,): Channels("<i2", 4),
    (15, 16): Channels("<f4", 2),
    (23, 24, 25): Masked(32, (0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000)),
    (27, 28, 29, 30): _named("abgr8888"),
    (31,): _named("abgr8888")._replace(signed=True),
    (34,): Channels("<f2", 2),
    (33, 35, 36): Channels("<u2", 2),
    (37,): Channels("<i2", 2),
    (39, 41): Channels("<f4", 1),
    (48, 49, 50): Masked(16, (0xFF, 0xFF00, 0)),
    (51,): Masked(16, (0xFF, 0xFF00, 0), signed=True),
    (54,): Channels("<f2", 1),
    (53, 56, 57): Channels("<u2", 1),
    (58,): Channels("<i2", 1),
    (60, 61, 62): Masked(8, (0xFF, 0xFF, 0xFF)),
    (63,): Masked(8, (0xFF, 0xFF, 0xFF), signed=True),
    (65,): Masked(8, (0, 0, 0, 0xFF)),
    (70, 71, 72): _BC1,
    (73, 74, 75): _BC2,
    (76, 77, 78): _BC3,
    (79, 80): _BC4,
    (82, 83): _BC5,
    (84,): _BC5_SIGNED,
    (85,): _named("rgb565"),
    (86,): _named("argb1555"),
    (87, 90, 91): _named("argb8888"),
    (88, 92, 93): _named("xrgb8888"),
    (94, 95): Blocks(6, "BC6H", "RGB"),
    (96,): Blocks(6, "BC6HS", "RGB"),
    (97, 98, 99): _BC7,
    (115,): _named("argb4444"),
    (191,): Masked(16, (0xF000, 0x0F00, 0x00F0, 0x000F)),
}
BY_DXGI_FORMAT = {number: layout for numbers, layout in _DXGI.items() for number in numbers}
"""A Direct3D 10 header gives a number. Its typeless, sRGB and integer variants hold the same bits."""

_DXGI_OF_D3D9_FORMAT = {36: 11, 110: 13, 111: 54, 112: 34, 113: 10, 114: 41, 115: 16, 116: 2}
BY_FOURCC: dict[bytes, Layout] = {
    b"DXT1": _BC1,
    **dict.fromkeys((b"DXT2", b"DXT3"), _BC2),
    **dict.fromkeys((b"DXT4", b"DXT5"), _BC3),
    **dict.fromkeys((b"ATI1", b"BC4U"), _BC4),
    **dict.fromkeys((b"ATI2", b"BC5U"), _BC5),
    b"BC5S": _BC5_SIGNED,
    **{old.to_bytes(4, "little"): BY_DXGI_FORMAT[new] for old, new in _DXGI_OF_D3D9_FORMAT.items()},
}
