"""The reader and writer for pixels with masks: BMP, DDS and raw dumps."""

import io
import struct
import tracemalloc

import numpy as np
import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import inkblit as ib
from inkblit.formats import NAMED

RGB565, RGB888 = (0xF800, 0x7E0, 0x1F), (0xFF0000, 0xFF00, 0xFF)
ARGB = (*RGB888, 0xFF000000)


def bmp(data, bits, masks=(), size=(1, 1), header=40, compression=None):
    compression = (3 if masks else 0) if compression is None else compression
    info = struct.pack(f"<IiiHHI20x{len(masks)}I", header, *size, 1, bits, compression, *masks).ljust(header, b"\0")
    return struct.pack("<2sI4xI", b"BM", 0, 14 + len(info)) + info + data


def dds(data, bits, masks=(), size=(1, 1), flags=0x41, fourcc=b""):
    start = struct.pack("<4s4I56x", b"DDS ", 124, 0x1007, *size[::-1])
    return (start + struct.pack(f"<2I4sI{len(masks)}I", 32, flags, fourcc, bits, *masks)).ljust(128, b"\0") + data


def dx10(data, number, alpha_mode=0):
    return dds(struct.pack("<5I", number, 3, 0, 1, alpha_mode) + data, 0, flags=4, fourcc=b"DX10")


def word(value):
    return struct.pack("<I", value)


def load(data, **options):
    return ib.load(io.BytesIO(data), **options)


def noise(format, size=(5, 3)):
    surface = ib.Surface.new(size, format)
    surface.pixels[...] = np.random.default_rng(0).integers(1 << surface.format.bits, size=size[::-1])
    return surface


READABLE = {
    "plain 555": (bmp(word(0xFC00), 16), [[0xFFFF0000]]),
    "bottom up": (bmp(word(0xF800) + word(0x1F), 16, RGB565, (1, 2)), [[0xFF0000FF], [0xFFFF0000]]),
    "top down": (bmp(word(0xF800) + word(0x1F), 16, RGB565, (1, -2)), [[0xFFFF0000], [0xFF0000FF]]),
    "no last padding": (bmp(b"\0\xf8", 16, RGB565), [[0xFFFF0000]]),
    "unused byte": (bmp(word(0x12345678), 32), [[0xFF345678]]),
    "alpha": (bmp(word(0x12345678), 32, ARGB, header=124), [[0x12345678]]),
    "alpha bitfields": (bmp(word(0x12345678), 32, ARGB, compression=6), [[0x12345678]]),
    "alpha left at 0": (bmp(word(0x345678), 32, ARGB, header=56), [[0xFF345678]]),
    "blank": (bmp(word(0), 32, ARGB, header=124), [[0]]),
    "11, 11 and 10 bits": (
        bmp(word(0x12 << 24 | 0x34 << 13 | 0x56 << 2 | 3), 32, (0xFFE00000, 0x1FFC00, 0x3FF)),
        [[0xFF123456]],
    ),
    "24 bits": (bmp(word(0x123456), 24), [[0xFF123456]]),
    "OS/2": (struct.pack("<2sI4xIIHHHH", b"BM", 30, 26, 12, 1, 1, 1, 24) + word(0x123456), [[0xFF123456]]),
    "run lengths": (bmp(b"\2\0\0\1", 8, [0x123456] * 256, (2, 1), compression=1), [[0xFF123456] * 2]),
    "dds 332": (dds(b"\xe3", 8, (0xE0, 0x1C, 3)), [[0xFFFF00FF]]),
    "dds 24 bits": (dds(b"abcdef", 24, RGB888, (1, 2)), [[0xFF636261], [0xFF666564]]),
    "dds without the alpha flag": (dds(word(0x12345678), 32, ARGB, flags=0x40), [[0xFF345678]]),
    "dds premultiplied": (dds(word(0x80800000), 32, ARGB, flags=0x8041), [[0x80FF0000]]),
    "dds two channels": (dds(word(0xFFFF), 32, (0xFFFF, 0xFFFF0000), flags=0x40), [[0xFFFF0000]]),
    "dds grey": (dds(b"\x12", 8, (0xFF,), flags=0x20000), [[0xFF121212]]),
    "dds compressed": (dds(word(0xF800) + word(0), 0, flags=4, fourcc=b"DXT1"), [[0xFFFF0000]]),
    "dx10 565": (dx10(b"\0\xf8", 85), [[0xFFFF0000]]),
    "dx10 10 bits": (dx10(word(0xC00003FF), 24), [[0xFFFF0000]]),
    "dx10 premultiplied": (dx10(word(0x80800000), 87, 2), [[0x80FF0000]]),
}


@pytest.mark.parametrize("name", READABLE)
def test_variants(name):
    data, expected = READABLE[name]
    assert load(data).pixels.tolist() == expected


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"BM", "truncated"),
        (b"DDS " + bytes(40), "truncated"),
        (bmp(bytes(8), 32, size=(10_000, 10_000)), "truncated"),
        (dds(bytes(8), 32, ARGB, (10_000, 10_000)), "truncated"),
        (bmp(bytes(8), 32, size=(20_000, -20_000)), "limit of 178,956,970 pixels"),
        (bmp(bytes(8), 24, size=(20_000, 20_000)), "limit of 178956970 pixels"),
        (dds(bytes(8), 32, ARGB, (0xFFFFFFFF, 0xFFFFFFFF)), "limit"),
        (bmp(bytes(8), 32, size=(-1, 1)), "its size is -1x1"),
        (bmp(bytes(8), 16, (0xF800, 0xFE0, 0x1F)), "masks 0xf800, 0xfe0, 0x1f"),
        (bmp(bytes(8), 16, (0xE800, 0x7E0, 0x1F)), "masks"),
        (bmp(bytes(8), 16, RGB888), "16-bit pixel"),
        (bmp(bytes(8), 16, (0, 0, 0)), "red mask"),
        (dds(bytes(8), 24, ARGB), "24-bit pixel"),
        (dds(bytes(8), 0, RGB565), "0 bits"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_headers_are_refused_before_memory_is_taken(data, cause):
    load(READABLE["24 bits"][0])  # so that imports are not counted
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=cause):
            load(data)
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@settings(max_examples=1500)
@given(
    st.sampled_from([data for data, _ in READABLE.values()]),
    st.lists(st.tuples(st.integers(2, 150), st.sampled_from([0, 1, 3, 16, 32, 128, 255]) | st.integers(0, 255))),
    st.none() | st.integers(0, 150),
)
def test_a_damaged_file_loads_or_is_refused(original, changes, length):
    data = bytearray(original)
    for place, value in changes:
        data[place % len(data)] = value
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Image, "MAX_IMAGE_PIXELS", 1 << 16)
        try:
            outcome = min(load(data[:length], native=True).size) > 0
        except ValueError as error:
            outcome = str(error).startswith("the file ")
    assert outcome


@st.composite
def formats(draw):
    bits = draw(st.sampled_from([16, 32]))
    masks, shift = [], 0
    for _ in range(draw(st.integers(3, 4))):
        width = draw(st.integers(1, bits // 4))
        shift += draw(st.integers(0, bits // 4 - width))
        masks.append((1 << width) - 1 << shift)
        shift += width
    return ib.Format(bits, *draw(st.permutations(masks)))


@settings(max_examples=25)
@given(formats(), st.integers(1, 9))
def test_any_masks_and_width_survive_saving(tmp_path_factory, format, width):
    surface, folder = noise(format, (width, 9)), tmp_path_factory.getbasetemp()
    for path in (folder / "masks.bmp", folder / "masks.dds"):
        surface.save(path)
        loaded = ib.load(path, native=True)
        assert loaded.format == format
        assert np.array_equal(loaded.pixels, surface.pixels)


@pytest.mark.parametrize("format", ["argb8888", "xrgb8888", "abgr8888", "rgb565", "rgb555"])
@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("out.bmp", lambda path: Image.open(path).convert("RGBA").tobytes()),
        ("out.dds", lambda path: Image.open(path).convert("RGBA").tobytes()),
        ("out.bmp", lambda path: pygame.image.tobytes(pygame.image.load(path), "RGBA")),
    ],
)
def test_other_readers_agree_with_what_is_saved(format, name, read, tmp_path):
    surface, dropped = noise(format), 8 - np.array([*NAMED[format].depths, 8])
    surface.save(tmp_path / name)
    theirs = np.frombuffer(read(tmp_path / name), np.uint8).reshape(3, 5, 4)
    assert np.array_equal(theirs >> dropped, surface.to_array() >> dropped)


def test_a_bmp_that_would_come_back_opaque_is_refused(tmp_path):
    with pytest.raises(ValueError, match="every pixel is clear"):
        ib.Surface.new((1, 1), "argb8888", 0x123456).save(tmp_path / "out.bmp")


@pytest.mark.parametrize(
    ("layout", "data"),
    [
        ({}, "00f81f00"),
        ({"byteorder": "big"}, "f800001f"),
        ({"pitch": 3}, "00f8001f0000"),
        ({"pitch": -3, "byteorder": "big"}, "001f00f80000"),
    ],
)
def test_raw_dumps(layout, data, tmp_path):
    ib.Surface(np.uint16([[0xF800], [0x1F]])).save(tmp_path / "out.RAW", **layout)
    assert (tmp_path / "out.RAW").read_bytes().hex() == data
    dump, stated = b"BM" + bytes.fromhex(data), {"size": (1, 2), "format": "rgb565", "offset": 2, **layout}
    assert load(dump, native=True, **stated).pixels.tolist() == [[0xF800], [0x1F]]
    assert load(dump, **stated).pixels.tolist() == [[0xFFFF0000], [0xFF0000FF]]


@pytest.mark.parametrize(
    ("stated", "cause"),
    [
        ({}, "If it is a raw dump"),
        ({"size": (2, 2)}, "both its size and its format"),
        ({"byteorder": "big"}, "both its size and its format"),
        ({"size": (2, 3), "format": "rgb565"}, "has 8 bytes, and needs 12"),
        ({"size": (2, 2), "format": "rgb565", "pitch": 2}, "a row has 4"),
        ({"size": (2, 2), "format": "rgb565", "byteorder": "middle"}, "byteorder must be"),
    ],
)
def test_a_raw_dump_must_be_described(stated, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        load(b"\xee" * 8, **stated)
