"""A small file of each kind that real programs write, with the pixels that it shows."""

import struct

from PIL import Image

from tests.files.made import (
    ARGB,
    BLACK,
    BLUE,
    GREEN,
    RED,
    RGB565,
    RGB888,
    WHITE,
    bmp,
    dds,
    dx10,
    fourcc,
    half,
    hexed,
    pcx,
    rgb,
    saved_by_pillow,
    tga,
    vga,
    word,
)

THREE = [RED, GREEN, BLUE]
GLASS = 0x80FF0000


def runs(codes, bits, size):
    return bmp(hexed(codes), bits, size=size, compression={8: 1, 4: 2, 24: 4}[bits], palette=THREE * (bits < 24))


def with_offset(file, offset):
    return file[:10] + word(offset) + file[14:]


_EIGHT_BITS = bmp(word(2), 8, palette=THREE)
BMP = {
    "plain 555": (bmp(word(0xFC00), 16), [[RED]]),
    "bottom up": (bmp(word(0xF800, 0x1F), 16, RGB565, (1, 2)), [[BLUE], [RED]]),
    "top down": (bmp(word(0xF800, 0x1F), 16, RGB565, (1, -2)), [[RED], [BLUE]]),
    "no last padding": (bmp(half(0xF800), 16, RGB565), [[RED]]),
    "masks and a palette": (bmp(word(0xF800), 16, RGB565, palette=THREE), [[RED]]),
    "no blue mask": (bmp(word(0x1234), 16, (0xFF00, 0xFF, 0)), [[0xFF123400]]),
    "masks left at 0": (bmp(word(0x123456), 32, (0, 0, 0)), [[0xFF123456]]),
    "unused byte": (bmp(word(0x12345678), 32), [[0xFF345678]]),
    "alpha": (bmp(word(0x12345678), 32, ARGB, header=124), [[0x12345678]]),
    "alpha without bitfields": (bmp(word(0x12345678), 32, ARGB, header=124, compression=0), [[0x12345678]]),
    "alpha bitfields": (bmp(word(0x12345678), 32, ARGB, compression=6), [[0x12345678]]),
    "alpha left at 0": (bmp(word(0x345678), 32, ARGB, header=56), [[0xFF345678]]),
    "blank": (bmp(word(0), 32, ARGB, header=124), [[0]]),
    "11, 11 and 10 bits": (
        bmp(word(0x12 << 24 | 0x34 << 13 | 0x56 << 2 | 3), 32, (0xFFE00000, 0x1FFC00, 0x3FF)),
        [[0xFF123456]],
    ),
    "24 bits": (bmp(word(0x123456), 24), [[0xFF123456]]),
    "64 bits of linear light": (bmp(half(0, 4096, 8192, 2048), 64), [[0x40FFBC00]]),
    "OS/2, 24 bits": (bmp(word(0x123456), 24, header=12), [[0xFF123456]]),
    "OS/2 array": (b"BA" + bytes(12) + with_offset(_EIGHT_BITS, 14 + 54 + 12), [[BLUE]]),
    "4 bits in black and white": (
        bmp(hexed("10110000"), 4, size=(4, 1), palette=[BLACK, WHITE]),
        [[WHITE, BLACK, WHITE, WHITE]],
    ),
    "index past the palette": (bmp(word(0x0900), 8, size=(2, 1), palette=[RED]), [[RED, BLACK]]),
    "300 colours": (bmp(word(2), 8, palette=THREE * 100), [[BLUE]]),
    "offset left at 0": (with_offset(_EIGHT_BITS, 0), [[BLUE]]),
    "offset without the palette": (with_offset(_EIGHT_BITS, 54), [[BLUE]]),
    "DIB": (_EIGHT_BITS[14:], [[BLUE]]),
    "PNG inside": (bmp(saved_by_pillow(Image.new("RGB", (1, 1), "red"), "PNG"), 0, compression=5), [[RED]]),
    "RLE8": (runs("0301 0000 0003 020100 00 0001", 8, (3, 2)), [[BLUE, GREEN, RED], [GREEN] * 3]),
    "RLE8 that skips": (runs("0101 0002 0101 0102 0001", 8, (3, 3)), [[RED] * 3, [RED, RED, BLUE], [GREEN, RED, RED]]),
    "RLE8 of the padding too": (runs("0401 0000 0402", 8, (1, 2)), [[BLUE], [GREEN]]),
    "RLE8, top down": (runs("0101 0000 0102", 8, (1, -2)), [[GREEN], [BLUE]]),
    "RLE4": (runs("0312 0005 01210000 0122", 4, (9, 1)), [[GREEN, BLUE, GREEN, *THREE, GREEN, RED, BLUE]]),
    "RLE24": (runs("020000FF 0003 0000FF 00FF00 FF0000 00 01FF0000", 24, (6, 1)), [[RED, RED, *THREE, BLUE]]),
}

_GLASS_AND_CLEAR = word(GLASS, 0x00FF00)
TGA = {
    "run across rows": (tga(10, (2, 2), 24, hexed("82 0000FF 00 00FF00")), [[RED, RED], [RED, GREEN]]),
    "run past the end": (tga(10, (1, 1), 24, hexed("FF 0000FF")), [[RED]]),
    "16-bit palette": (tga(1, (2, 1), 8, b"\0\1", 0x21, half(0xFC00, 0x83E0), 16), [[RED, GREEN]]),
    "16-bit palette with alpha": (tga(1, (2, 1), 8, b"\0\1", 0x21, half(0xFC00, 0), 16, attributes=3), [[RED, 0]]),
    "15-bit palette": (tga(1, (2, 1), 8, b"\0\1", 0x20, half(0x7C00, 0x83E0), 15), [[RED, GREEN]]),
    "32-bit palette": (tga(1, (2, 1), 8, b"\0\1", 0x20, _GLASS_AND_CLEAR, 32), [[GLASS, 0x00FF00]]),
    "32-bit palette without alpha": (tga(1, (1, 1), 8, b"\0", 0x20, word(0xFF0000), 32), [[RED]]),
    "palette from index 7": (tga(1, (2, 1), 8, b"\7\0", 0x20, hexed("0000FF"), 24, first=7), [[RED, BLACK]]),
    "16-bit indices": (tga(1, (1, 1), 16, half(300), 0x20, hexed("0000FF"), 24, first=300), [[RED]]),
    "unused palette and a name": (tga(2, (1, 1), 24, hexed("0000FF"), 0, bytes(6), 24, name=b"0123456789"), [[RED]]),
    "a name as long as PCX's mark": (tga(2, (1, 1), 24, hexed("0000FF"), name=b"0123456789"), [[RED]]),
    "15 bits": (tga(2, (2, 1), 15, half(0x7C00, 0x83E0)), [[RED, GREEN]]),
    "16 bits with an overlay bit": (tga(2, (2, 1), 16, half(0x7C00, 0x83E0), 0x21), [[RED, GREEN]]),
    "16 bits with alpha": (tga(2, (2, 1), 16, half(0x7C00, 0x83E0), 0x21, attributes=3), [[0xFF0000, GREEN]]),
    "no alpha, declared or present": (tga(2, (2, 1), 32, word(0xFF0000, 0xFF00)), [[RED, GREEN]]),
    "alpha that is not declared": (tga(2, (2, 1), 32, _GLASS_AND_CLEAR), [[GLASS, 0x00FF00]]),
    "declared and wholly clear": (tga(2, (1, 1), 32, word(0xFF0000), 0x28), [[0xFF0000]]),
    **{
        f"attribute type {number}": (tga(2, (1, 1), 32, word(0x80800000), 0x28, attributes=number), [[color]])
        for number, color in enumerate([0xFF800000, 0xFF800000, 0xFF800000, 0x80800000, GLASS])
    },
    "premultiplied palette": (tga(1, (1, 1), 8, b"\0", 0x28, word(0x80800000), 32, attributes=4), [[GLASS]]),
    "grey": (tga(3, (1, 1), 8, b"\x12"), [[0xFF121212]]),
    "grey and alpha": (tga(11, (2, 1), 16, hexed("81 1280"), 0x28), [[0x80121212] * 2]),
    "interleaved": (tga(3, (1, 3), 8, hexed("00FF12"), 0x60), [[BLACK], [0xFF121212], [WHITE]]),
}

_FOUR = hexed("1B")  # the indices 0, 1, 2 and 3
_EGA_TABLE = rgb([BLACK, 0xAA, 0xAA00, 0xAAAA])
PCX = {
    "bytes after the palette": (pcx(b"\0\1" + vga(RED, GREEN) + b"\xff" * 3, (2, 1), 8), [[RED, GREEN]]),
    "bytes before the palette": (pcx(b"\0\1\x0b\x0c\0" + vga(RED, GREEN), (2, 1), 8), [[RED, GREEN]]),
    "bytes on both sides": (pcx(b"\0\1\0\0" + vga(RED, GREEN) + b"\x1a" * 9, (2, 1), 8), [[RED, GREEN]]),
    "a false mark in the palette": (pcx(b"\0" + vga(0x0C0C0C) + b"\x1a", (1, 1), 8), [[0xFF0C0C0C]]),
    "palette without its mark": (pcx(b"\0\1" + vga(RED, GREEN)[1:], (2, 1), 8), [[RED, GREEN]]),
    "short palette": (pcx(b"\0\1" + vga(RED, GREEN)[:7], (2, 1), 8), [[RED, GREEN]]),
    "256 colours in version 2": (pcx(b"\0" + vga(RED), (1, 1), 8, version=2), [[RED]]),
    "no palette": (pcx(b"\x12", (1, 1), 8), [[0xFF121212]]),
    "no runs": (pcx(b"\xff", (1, 1), 8, runs=0), [[WHITE]]),
    "a run of none": (pcx(hexed("C0FF 12"), (1, 1), 8), [[0xFF121212]]),
    "black and white": (pcx(b"\x40", (2, 1), 1), [[BLACK, WHITE]]),
    "black and white beside EGA's colours": (pcx(b"\x40", (2, 1), 1, table=_EGA_TABLE), [[BLACK, WHITE]]),
    "two colours": (pcx(b"\x40", (2, 1), 1, table=rgb([RED, BLUE])), [[RED, BLUE]]),
    "four colours": (pcx(_FOUR, (4, 1), 2, table=rgb([WHITE, *THREE])), [[WHITE, *THREE]]),
    "CGA, dim yellow on blue": (
        pcx(_FOUR, (4, 1), 2, table=b"\x10"),
        [[0xFF0000AA, 0xFF00AA00, 0xFFAA0000, 0xFFAA5500]],
    ),
    "CGA, bright white": (
        pcx(_FOUR, (4, 1), 2, table=hexed("000000 60 1234"), version=2),
        [[BLACK, 0xFF55FFFF, 0xFFFF55FF, WHITE]],
    ),
    "EGA without a palette": (
        pcx(hexed("80 40 40 80"), (2, 1), 1, 4, table=rgb(THREE), version=3),
        [[0xFF5555FF, 0xFFAA5500]],
    ),
    "24 bits": (pcx(hexed("1200 3400 5600"), (1, 1), 8, 3, pitch=2), [[0xFF123456]]),
    "32 bits": (pcx(hexed("12 34 56 80"), (1, 1), 8, 4), [[0x80123456]]),
}

_RED_BLOCK = word(0xF800, 0)
_DARK_RED_GLASS_BLOCK = hexed("88" * 8) + word(0x8800, 0)  # red is 140, alpha 136
_TEN_BITS = (0x3FF00000, 0xFFC00, 0x3FF, 0xC0000000)
DDS = {
    "332": (dds(b"\xe3", 8, (0xE0, 0x1C, 3)), [[0xFFFF00FF]]),
    "24 bits": (dds(b"abcdef", 24, RGB888, (1, 2)), [[0xFF636261], [0xFF666564]]),
    "padded rows": (dds(b"abc.def.", 24, RGB888, (1, 2), pitch=4), [[0xFF636261], [0xFF666564]]),
    "a wrong pitch": (dds(b"abcdef", 24, RGB888, (1, 2), pitch=4), [[0xFF636261], [0xFF666564]]),
    "without the alpha flag": (dds(word(0x12345678), 32, ARGB, flags=0x40), [[0xFF345678]]),
    "premultiplied": (dds(word(0x80800000), 32, ARGB, flags=0x8041), [[GLASS]]),
    "G16R16": (dds(word(0x3400FFFF), 32, (0xFFFF, 0xFFFF0000), flags=0x40), [[0xFFFF3400]]),
    "D3DX's A2B10G10R10": (dds(word(0xC00003FF), 32, _TEN_BITS), [[RED]]),
    "D3DX's A2R10G10B10": (dds(word(0xC00003FF), 32, (*_TEN_BITS[2::-1], 0xC0000000)), [[BLUE]]),
    "L8": (dds(b"\x12", 8, (0xFF,), flags=0x20000), [[0xFF121212]]),
    "L8 flagged as RGB": (dds(b"\x12", 8, (0xFF,), flags=0x40), [[0xFF121212]]),
    "L16": (dds(half(0x1234), 16, (0xFFFF,), flags=0x20000), [[0xFF121212]]),
    "A4L4": (dds(b"\x8f", 8, (0x0F, 0, 0, 0xF0), flags=0x20001), [[0x88FFFFFF]]),
    "A8L8": (dds(half(0x8012), 16, (0xFF, 0, 0, 0xFF00), flags=0x20001), [[0x80121212]]),
    "A8L8 said to have 8 bits": (dds(half(0x8012), 8, (0xFF, 0, 0, 0xFF00), flags=0x20001), [[0x80121212]]),
    "Pillow's L": (saved_by_pillow(Image.new("L", (1, 1), 0x12), "DDS"), [[0xFF121212]]),
    "Pillow's LA": (saved_by_pillow(Image.new("LA", (1, 1), (0x12, 0x80)), "DDS"), [[0x80121212]]),
    "A8": (dds(b"\x80", 8, (0, 0, 0, 0xFF), flags=2), [[0x80000000]]),
    "P8": (dds(hexed("00000000 FF000080").ljust(1024, b"\0") + b"\1", 8, flags=0x20), [[GLASS]]),
    "A8P8": (dds(hexed("FF000000").ljust(1024, b"\0") + half(0x8000), 16, flags=0x21), [[GLASS]]),
    "V8U8": (dds(hexed("007F"), 16, (0xFF, 0xFF00), flags=0x80000), [[0xFF80FF00]]),
    "A16B16G16R16": (fourcc(half(0x1201, 0x3402, 0x5603, 0x8004), word(36)), [[0x80123456]]),
    "A16B16G16R16F": (fourcc(struct.pack("<4e", 9, -1, 0.2, 0.5), word(113)), [[0x80FF0033]]),
    "R32F": (fourcc(struct.pack("<f", 0.2), word(114)), [[0xFF333333]]),
    "DXT1": (fourcc(_RED_BLOCK, b"DXT1"), [[RED]]),
    "DXT2": (fourcc(_DARK_RED_GLASS_BLOCK, b"DXT2"), [[0x88FF0000]]),
    "DXT3": (fourcc(_DARK_RED_GLASS_BLOCK, b"DXT3"), [[0x888C0000]]),
    "DXT4": (fourcc(hexed("88").ljust(8, b"\0") + word(0x8800, 0), b"DXT4"), [[0x88FF0000]]),
    "dx10 565": (dx10(half(0xF800), 85), [[RED]]),
    "dx10 10 bits": (dx10(word(0xC00003FF), 24), [[RED]]),
    "dx10 R8": (dx10(b"\x12", 61), [[0xFF121212]]),
    "dx10 A8": (dx10(b"\x80", 65), [[0x80000000]]),
    "dx10 signed R16": (dx10(half(0x8000), 58), [[BLACK]]),
    "dx10 sRGB": (dx10(word(0x80123456), 91), [[0x80123456]]),
    "dx10 BC1 sRGB": (dx10(_RED_BLOCK, 72), [[RED]]),
    "dx10 BC2 sRGB, premultiplied": (dx10(_DARK_RED_GLASS_BLOCK, 75, 2), [[0x88FF0000]]),
    "dx10 BC2, opaque": (dx10(_DARK_RED_GLASS_BLOCK, 74, 3), [[0xFF8C0000]]),
    "dx10 4444, premultiplied": (dx10(half(0x8800), 115, 2), [[0x88FF0000]]),
    "dx10 no alpha, premultiplied": (dx10(word(0x800000), 88, 2), [[0xFF800000]]),
    **{
        f"dx10 alpha mode {mode}": (dx10(word(0x80800000), 87, mode), [[color]])
        for mode, color in enumerate([0x80800000, 0x80800000, GLASS, 0xFF800000, 0xFF800000])
    },
}

VARIANTS = {"bmp": BMP, "dds": DDS, "pcx": PCX, "tga": TGA}
