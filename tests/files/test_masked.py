"""Pixels with masks, saved and loaded again: BMP, DDS and raw dumps."""

import numpy as np
import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import inkblit as ib
from inkblit.formats import NAMED
from tests.files.made import load


def noise(format, size=(5, 3)):
    surface = ib.Surface.new(size, format)
    surface.pixels[...] = np.random.default_rng(0).integers(1 << surface.format.bits, size=size[::-1])
    return surface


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


@pytest.mark.slow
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
