"""Files made byte by byte from each format's specification, so that no reader is its own witness."""

import io
import struct
import zlib

import numpy as np

import inkblit as ib

BLACK, WHITE, RED, GREEN, BLUE = 0xFF000000, 0xFFFFFFFF, 0xFFFF0000, 0xFF00FF00, 0xFF0000FF
RGB565, RGB888 = (0xF800, 0x7E0, 0x1F), (0xFF0000, 0xFF00, 0xFF)
ARGB = (*RGB888, 0xFF000000)
hexed = bytes.fromhex


def load(data, **options):
    return ib.load(io.BytesIO(data), **options)


def saved_by_pillow(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def word(*values):
    return struct.pack(f"<{len(values)}I", *values)


def half(*values):
    return struct.pack(f"<{len(values)}H", *values)


def rgb(colors):
    return b"".join((int(color) & 0xFFFFFF).to_bytes(3) for color in colors)


def bit_row(values, bits, pitch):
    digits = "".join(f"{value:0{bits}b}" for value in values)
    return int(digits.ljust(8 * pitch, "0"), 2).to_bytes(pitch)


def streaky(rng, shape, count):
    """Values below `count`, with runs of many lengths that pay no heed to rows."""
    size = int(np.prod(shape))
    return rng.integers(count, size=size).repeat(rng.choice([1, 1, 1, 2, 5, 300], size))[:size].reshape(shape)


def bmp(data, bits, masks=(), size=(1, 1), header=40, compression=None, palette=()):
    compression = (3 if masks else 0) if compression is None else compression
    if header == 12:
        info = struct.pack("<I4H", header, *size, 1, bits) + rgb(palette[::-1])[::-1]
    else:
        info = struct.pack("<IiiHHI12xI4x", header, *size, 1, bits, compression, len(palette))[:header]
        info = (info + word(*masks)).ljust(header, b"\0") + word(*(color & 0xFFFFFF for color in palette))
    return struct.pack("<2sI4xI", b"BM", 0, 14 + len(info)) + info + data


def tga(kind, size, bits, data, descriptor=0x20, palette=b"", entry_bits=0, first=0, name=b"", attributes=None):
    count = entry_bits and len(palette) // ((entry_bits + 7) // 8)
    header = struct.pack(
        "<3B2HB4x2H2B", len(name), bool(palette), kind, first, count, entry_bits, *size, bits, descriptor
    )
    body = header + name + palette + data
    if attributes is None:
        return body
    return body + struct.pack("<H492xBI4x", 495, attributes, len(body)) + b"TRUEVISION-XFILE.\0"


def pcx(data, size, bits, planes=1, pitch=None, table=b"", version=5, runs=1, corner=(0, 0)):
    pitch = (size[0] * bits + 7) // 8 if pitch is None else pitch
    far = (corner[0] + size[0] - 1, corner[1] + size[1] - 1)
    header = struct.pack("<4B4H4x48sxB2H", 10, version, runs, bits, *corner, *far, table, planes, pitch, 1)
    return header.ljust(128, b"\0") + data


def vga(*colors):
    return b"\x0c" + rgb(colors).ljust(768, b"\0")


def dds(data, bits, masks=(), size=(1, 1), flags=0x41, fourcc=b"", pitch=0, levels=0):
    start = struct.pack("<4s7I44x", b"DDS ", 124, 0x1007, *size[::-1], pitch, 0, levels)
    return (start + struct.pack("<2I4sI", 32, flags, fourcc, bits) + word(*masks)).ljust(128, b"\0") + data


def fourcc(data, code, **header):
    return dds(data, 0, flags=4, fourcc=code, **header)


def dx10(data, number, alpha_mode=0, textures=1):
    return fourcc(word(number, 3, 0, textures, alpha_mode) + data, b"DX10")


def png(row, width, depth, color_type, key=()):
    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    header = chunk(b"IHDR", struct.pack(">IIBB3x", width, 1, depth, color_type))
    keyed = chunk(b"tRNS", struct.pack(f">{len(key)}H", *key)) if key else b""
    pixels = chunk(b"IDAT", zlib.compress(b"\0" + bytes.fromhex(row)))
    return b"\x89PNG\r\n\x1a\n" + header + keyed + pixels + chunk(b"IEND", b"")
