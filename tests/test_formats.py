"""`Format`: its checks, its names and its equality."""

import numpy as np
import pytest

import inkblit as ib
from inkblit.formats import NAMED, find_format

MASKS = {
    "rgb565": (16, 0xF800, 0x07E0, 0x001F),
    "bgr565": (16, 0x001F, 0x07E0, 0xF800),
    "rgb555": (16, 0x7C00, 0x03E0, 0x001F),
    "bgr555": (16, 0x001F, 0x03E0, 0x7C00),
    "argb1555": (16, 0x7C00, 0x03E0, 0x001F, 0x8000),
    "argb4444": (16, 0x0F00, 0x00F0, 0x000F, 0xF000),
    "argb8888": (32, 0x00FF0000, 0x0000FF00, 0x000000FF, 0xFF000000),
    "abgr8888": (32, 0x000000FF, 0x0000FF00, 0x00FF0000, 0xFF000000),
    "rgba8888": (32, 0xFF000000, 0x00FF0000, 0x0000FF00, 0x000000FF),
    "xrgb8888": (32, 0x00FF0000, 0x0000FF00, 0x000000FF),
}


@pytest.mark.parametrize("name", MASKS)
def test_masks_and_their_name_are_one_format(name):
    format = ib.Format(*MASKS[name])
    assert format == find_format(name)
    assert format == name
    assert str(format) == name
    assert len({format, find_format(name), name}) == 1
    assert format.dtype == (np.uint16 if format.bits == 16 else np.uint32)


def test_different_formats_are_unequal():
    assert len(set(NAMED.values())) == len(NAMED)
    assert ib.Format(32, 0xF800, 0x07E0, 0x001F) != "rgb565"
    assert find_format("rgb565") != 16


def test_premultiplied_is_a_format_of_its_own():
    format = ib.Format(*MASKS["argb8888"], premultiplied=True)
    assert format == "pargb8888"
    assert format != "argb8888"


def test_a_format_without_a_name_shows_the_call_that_makes_it():
    format = ib.Format(16, 0xE0, 0x1C, 0x03)
    assert str(format) == repr(format) == "Format(16, 0xe0, 0x1c, 0x3, 0x0)"
    assert len({format, ib.Format(16, red=0xE0, green=0x1C, blue=0x03, alpha=0)}) == 1
    assert (format.depths, format.color_mask, format.spare_mask) == ((3, 3, 2), 0x00FF, 0xFF00)


def test_masks_may_be_numpy_integers():
    format = ib.Format(*np.array(MASKS["rgba8888"], np.uint32))
    assert format == "rgba8888"
    assert format.spare_mask == 0


def test_a_format_cannot_be_changed():
    with pytest.raises(AttributeError):
        ib.Format(*MASKS["rgb565"]).red = 0x7800


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((24, 0xFF0000, 0xFF00, 0xFF), ValueError, "8, 16 or 32 bits, not 24"),
        ((16, 0, 0x07E0, 0x001F), ValueError, "red mask 0x0"),
        ((16, 0xF800, 0x05E0, 0x001F), ValueError, "green mask 0x5e0 .* adjacent"),
        ((16, 0xF800, 0x07E0, -1), ValueError, "blue mask"),
        ((16, 0xFF0000, 0xFF00, 0xFF), ValueError, "red mask .* 16-bit word"),
        ((32, 0x3FF00000, 0xFFC00, 0x3FF), ValueError, "red mask .* 1 to 8"),
        ((32, 0xFF0000, 0xFF00, 0xFF, 0x1FE000000), ValueError, "alpha mask"),
        ((16, 0xF800, 0x0FE0, 0x001F), ValueError, "green mask .* overlaps"),
        ((16, 0xF800, 0x07E0, 0x001F, 0x8000), ValueError, "alpha mask .* overlaps"),
        ((16.0, 0xF800, 0x07E0, 0x001F), TypeError, "bits must be an integer"),
        ((16, "F800", 0x07E0, 0x001F), TypeError, "red must be an integer"),
    ],
)
def test_bad_masks_are_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        ib.Format(*arguments)


@pytest.mark.parametrize("name", ["argb4444", "xrgb8888"])
def test_only_four_whole_bytes_can_be_premultiplied(name):
    with pytest.raises(ValueError, match="four 8-bit fields"):
        ib.Format(*MASKS[name], premultiplied=True)


def test_an_unknown_name_is_answered_with_the_known_ones():
    with pytest.raises(ValueError, match=r"rgb656.*rgb565"):
        find_format("rgb656")
    with pytest.raises(TypeError, match="a name or a Format"):
        find_format(565)
