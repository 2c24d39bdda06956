"""`convert`, `tobytes` and `upscale`."""

import itertools

import numpy as np
import pytest

import inkblit as ib
from inkblit.formats import NAMED, Field
from tests import reference

EVERY_16 = np.arange(1 << 16, dtype=np.uint16).reshape(256, 256)
PLAYSTATION = np.array([[-4, 0, -3, 1], [2, -2, 3, -1], [-3, 1, -4, 0], [3, -1, 2, -2]])


def picture(format, size=(45, 7)):
    return ib.Surface(reference.noise(np.random.default_rng(0), size[::-1], format), format)


def through_text(word, old, new):
    """Widening repeats a field's digits, and narrowing cuts them."""
    result = 0
    for name in ("red", "green", "blue", "alpha"):
        source, target = Field.of(getattr(old, name)), Field.of(getattr(new, name))
        digits = f"{(word & source.mask) >> source.shift:0{source.bits}b}" if source.bits else "1"
        result |= int("0" + (digits * 8)[: target.bits], 2) << target.shift
    return result


@pytest.mark.parametrize(
    ("old", "new"),
    list(itertools.permutations(["argb8888", "xrgb8888", "rgba8888", "rgb565", "bgr555", "argb4444"], 2)),
)
def test_replicates_to_widen_and_drops_to_narrow(old, new):
    source = picture(old)
    expected = [[through_text(word, NAMED[old], NAMED[new]) for word in row] for row in source.pixels.tolist()]
    out = picture(new)
    assert source.convert(new).pixels.tolist() == expected
    assert source.convert(out=out) is out
    assert out.pixels.tolist() == expected


@pytest.mark.parametrize("how", [{}, {"rounding": "nearest"}, {"dither": "bayer"}])
def test_rgb565_survives_a_round_trip(how):
    wide = ib.Surface(EVERY_16).convert("argb8888")
    assert wide.pixels[-1, -1] == 0xFFFFFFFF
    assert np.array_equal(wide.convert("rgb565", **how).pixels, EVERY_16)


def test_premultiplied_pixels_are_converted():
    premultiplied = ib.Surface(np.array([[0x80FF4000, 0x00FFFFFF]], np.uint32)).convert("pargb8888")
    assert premultiplied.pixels.tolist() == [[0x80802000, 0]]
    assert premultiplied.convert("argb8888").pixels.tolist() == [[0x80FF4000, 0]]
    assert premultiplied.convert("rgb565").pixels.tolist() == [[0xFA00, 0]]


def test_ordered_dither_keeps_the_average():
    blues = ib.Surface(np.arange(256, dtype=np.uint32)[None], "xrgb8888").upscale(4)
    averages = blues.convert("rgb565", dither="bayer").pixels.reshape(4, 256, 4).mean(axis=(0, 2))
    assert np.abs(averages * 255 / 31 - np.arange(256)).max() < 1.1


def test_playstation_dither():
    source = picture("xrgb8888", (50, 41))
    offsets = np.tile(PLAYSTATION, (11, 13))[:41, :50]
    red, green, blue = (np.clip((source.pixels >> shift & 255) + offsets >> 3, 0, 31) for shift in (16, 8, 0))
    assert np.array_equal(source.convert("bgr555", dither="psx").pixels, red | green << 5 | blue << 10)


def test_byte_orders():
    red = ib.Surface.new((1, 1), color=0xFF0000)
    assert red.tobytes("rgb565", byteorder="big") == b"\xf8\x00"
    assert red.tobytes("rgb565", byteorder="big", out=np.zeros(1, ">u2")) == 0xF800
    assert red.tobytes("rgb565") == b"\x00\xf8"
    assert red.tobytes("argb8888", byteorder="big") == b"\xff\xff\x00\x00"


@pytest.mark.parametrize("format", ["rgb565", "bgr555", "xrgb8888"])
@pytest.mark.parametrize("dither", [None, "bayer"])
def test_into_a_given_buffer(format, dither):
    source = picture("xrgb8888")
    expected = source.convert(format, dither=dither).pixels
    buffer = bytearray(expected.nbytes)
    assert source.tobytes(format, byteorder="big", out=buffer, dither=dither) is buffer
    assert buffer == expected.byteswap().tobytes()


def test_in_place():
    source = picture("argb8888")
    expected = source.convert("rgba8888").pixels
    assert np.array_equal(source.convert("rgba8888", out=source.pixels).pixels, expected)


@pytest.mark.parametrize(("across", "down"), [(1, 1), (2, 2), (3, 3), (5, 2), (20, 1), (70, 3)])
@pytest.mark.parametrize(("old", "new"), [("argb8888", "argb8888"), ("rgb565", "xrgb8888")])
def test_upscale(across, down, old, new):
    source = picture(old, (211, 13))
    expected = source.convert(new).pixels.repeat(down, 0).repeat(across, 1)
    assert np.array_equal(source.upscale(out=ib.Surface.new(expected.shape[::-1], new)).pixels, expected)


def test_upscale_of_indices():
    sprite = ib.Surface(np.array([[1, 0] * 9], np.uint8), palette=[5, 6])
    assert sprite.upscale(2).pixels.tolist() == [[6, 6, 5, 5] * 9] * 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: s.convert(), "give a format"),
        (lambda s: s.convert(out=ib.Surface.new((2, 2))), "must be 45x7"),
        (lambda s: s.convert("rgb565", out=ib.Surface.new(s.size)), "must be 45x7 rgb565"),
        (lambda s: s.convert("rgb565", out=np.zeros((7, 45), ">u2")), "byte order"),
        (lambda s: s.convert("rgb565", dither="floyd"), "bayer"),
        (lambda s: s.convert("rgb565", dither="psx", rounding="nearest"), "either"),
        (lambda s: s.tobytes(byteorder="network"), "little"),
        (lambda s: s.tobytes(out=bytearray(3)), "1260 bytes"),
        (lambda s: s.tobytes(out=bytes(1260)), "writable"),
        (lambda s: s.tobytes(out=np.zeros((7, 45), ">u4")), "big-endian"),
        (lambda s: ib.Surface.from_buffer(np.zeros(1, ">u2"), (1, 1), "rgb565"), "big-endian"),
        (lambda s: s.upscale(0), "factor"),
        (lambda s: s.upscale(out=ib.Surface.new((100, 14))), "must be 90x14"),
    ],
)
def test_refusals(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call(picture("argb8888"))
