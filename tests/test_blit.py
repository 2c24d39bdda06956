"""`Surface.blit` and `fill`: clipping, areas, flips, keys, strides and overlap."""

import copy
import pickle
import tracemalloc

import numpy as np
import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import inkblit as ib
from inkblit.engines import find_mode
from inkblit.formats import NAMED
from tests import draws, reference

WHITE, BLACK = 0xFFFFFFFF, 0xFF000000
PAIRS = [
    ("xrgb8888", "argb8888"),
    ("argb8888", "argb8888"),
    ("rgb565", "argb8888"),
    ("rgb565", "rgb565"),
    ("rgba8888", "argb4444"),
]
MODES = ["exact.over", "kirikiri.alpha", "directdraw.additive"]
sides, offsets = st.integers(0, 70), st.integers(-75, 75)


def surface(rows, format="argb8888"):
    return ib.Surface(np.array(rows, np.uint32), format)


@st.composite
def areas(draw, size):
    (u, right), (v, bottom) = (sorted(draw(st.tuples(*[st.integers(0, side)] * 2))) for side in size)
    return draw(st.sampled_from([None, (u, v, right - u, bottom - v)]))


@pytest.mark.slow
@settings(max_examples=400)
@given(
    st.data(), st.sampled_from(PAIRS), st.sampled_from(MODES), st.tuples(offsets, offsets), st.booleans(), st.booleans()
)
def test_equals_the_plain_reference(data, formats, mode, position, flip_x, flip_y):
    rng = np.random.default_rng(data.draw(st.integers(0, 999)))
    screen, src = (
        ib.Surface(draws.restrided(rng, reference.noise(rng, data.draw(st.tuples(sides, sides)), format)), format)
        for format in formats
    )
    if formats[0] == formats[1] and data.draw(st.booleans()):
        src = ib.Surface(data.draw(st.sampled_from([screen.pixels, screen.pixels[::-1], screen.pixels.T])), src.format)
    how = {"area": data.draw(areas(src.size)), "flip_x": flip_x, "flip_y": flip_y}
    for _ in range(2):  # a second blit of one source takes the quick way
        expected = screen.copy()
        reference.blit(expected, reference.Picture.of(src), mode, position, **how)
        screen.blit(src, position, mode, **how)
        assert np.array_equal(screen.pixels, expected.pixels)


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, 1200, 100))
def test_random_draws_through_every_interface(first, both_ways):
    for number in range(first, first + 100):
        draws.check_draw(number)


@pytest.mark.parametrize(("mode", "format"), [("directdraw.copy", "xrgb8888"), ("exact.over", "rgb565")])
def test_random_plain_copies_which_skip_the_kernel(mode, format, both_ways):
    plain = draws.Setting(find_mode(mode), NAMED[format], NAMED[format], False, {}, [], [])
    for number in range(500):
        draws.check_draw(number, chosen=plain)


def test_random_draws_on_threads(always_threads):
    for number in range(300):
        draws.check_draw(number)


@pytest.mark.parametrize("second_view", [False, True])
@pytest.mark.parametrize(("shape", "position"), [((1, 4), (1, 0)), ((4, 1), (0, 1))])
def test_copied_onto_itself(shape, position, second_view):
    screen = surface(np.reshape([1, 2, 3, 4], shape))
    screen.blit(ib.Surface(screen.pixels[:]) if second_view else screen, position, "directdraw.copy")
    assert screen.pixels.ravel().tolist() == [1, 1, 2, 3]


def test_fill_is_clipped():
    screen = ib.Surface.new((4, 1), "argb8888")
    assert screen.fill(WHITE, (-2, 0, 3, 1)) == (0, 0, 1, 1)
    assert screen.pixels.tolist() == [[WHITE, 0, 0, 0]]
    assert screen.fill(BLACK, (3 - 2**70, 0, 2**70, 2**70)) == (0, 0, 3, 1)


@pytest.mark.parametrize(
    ("format", "word"), [("rgb565", 0xFC08), ("argb4444", 0x8F84), ("pargb8888", 0x80804020), ("rgba8888", 0xFF804080)]
)
def test_a_color_is_argb_in_every_format(format, word):
    assert ib.Surface.new((5000, 2), format, 0x80FF8040).pixels.tolist() == [[word] * 5000] * 2


def test_fill_keeps_spare_bits():
    screen = surface([[0xAB000000]], "xrgb8888")
    screen.fill(0xFF123456)
    assert screen.pixels[0, 0] == 0xAB123456


@pytest.mark.parametrize(
    ("format", "mode", "options", "expected"),
    [
        ("xrgb8888", "exact.over", {"opacity": 51}, 0xCCFFCC),
        ("xrgb8888", "kirikiri.fill", {}, 0x00FF00),
        ("xrgb8888", "sphere.apply_color_mask", {}, 0x00FF00),
        ("rgb565", "directdraw.alpha5", {"opacity": 128}, 0x7FEF),
    ],
)
def test_fill_through_a_mode(format, mode, options, expected):
    screen = ib.Surface.new((3, 1), format, WHITE)
    screen.fill(0xFF00FF00, mode=mode, **options)
    assert screen.pixels.tolist() == [[expected] * 3]


def test_white_keyed_on_white_and_added_to_black_leaves_black():
    screen = surface([[BLACK]])
    screen.blit(surface([[WHITE]]), mode="directdraw.additive", key=0xFFFFFF)
    assert screen.pixels[0, 0] == BLACK


@pytest.mark.parametrize(
    ("position", "changed"),
    [
        ((1, 2), (1, 2, 4, 3)),
        ((-1, 6), (0, 6, 3, 2)),
        ((-0.5, 2.9), (0, 2, 3, 3)),
        (np.array([8, 0], np.uint8), (8, 0, 2, 3)),
        (pygame.Rect(1, 2, 9, 9), (1, 2, 4, 3)),
        ((50, -9), (10, 0, 0, 0)),
        ((2**63 - 1, 0), (10, 0, 0, 0)),
        ((-(2**63), 1), (0, 1, 0, 0)),
        ((0, 10**30), (0, 8, 0, 0)),
    ],
)
def test_returns_the_changed_rectangle(position, changed):
    screen, src = ib.Surface.new((10, 8)), ib.Surface.new((4, 3), color=WHITE)
    assert [screen.blit(src, position) for _ in range(2)] == [changed] * 2
    x, y, width, height = changed
    assert (
        np.count_nonzero(screen.pixels)
        == np.count_nonzero(screen.pixels[y : y + height, x : x + width])
        == width * height
    )


def test_a_subsurface_clips_and_shares():
    screen = ib.Surface.new((5, 3))
    screen.subsurface((1, 1, 2, 1)).blit(ib.Surface.new((9, 9), color=7), (-3, -3))
    assert screen.pixels.tolist() == [[0] * 5, [0, 7, 7, 0, 0], [0] * 5]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s)), ib.Surface.copy])
def test_a_duplicate_draws_on_its_own_memory(duplicate):
    original = ib.Surface.new((3, 3), "rgb565")
    other = duplicate(original)
    other.fill(WHITE)
    assert (other.format, other.pixels.min(), original.pixels.max()) == ("rgb565", 0xFFFF, 0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"mode": "kirikiri.alpah"}, "Did you mean kirikiri.alpha"),
        ({"mode": "ps_screen"}, "kirikiri.ps_screen"),
        ({"opacity": 256}, r"opacity must be an integer in 0\.\.255, not 256"),
        ({"opacity": 1.0}, "not 1.0"),
        ({"opacity": True}, "not True"),
        ({"opacity": [1, 2]}, "opacity must be an integer"),
        ({"color": 1}, "no option 'color'. It takes opacity"),
        ({"key": 1 << 32}, "key must be"),
        ({"key": [9, 1]}, r"\[low, high\]"),
        ({"mode": "gba.alpha", "eva": 1}, "needs the option 'evb'"),
        ({"position": (1, 2, 3)}, r"position must be \(x, y\)"),
        ({"position": (float("nan"), 0)}, "not finite"),
        ({"position": "exact.add"}, "a mode comes third"),
        ({"position": ("1", "2")}, "two numbers"),
        ({"area": (2, 2, -1, 1)}, "negative"),
        ({"area": (0, 0, 1.5, 1)}, "whole pixels"),
        ({"flip_x": "yes"}, "flip_x"),
        ({"src": np.zeros((2, 2), np.uint32)}, "must be a Surface"),
        ({"palette_offset": 1}, "needs a source with a palette"),
        ({"mask": np.ones((3, 4), bool)}, r"mask has shape \(3, 4\)"),
        ({"mask": np.ones((4, 4))}, "mask has dtype float64"),
        ({"mask": True}, "mask must be an array"),
        ({"priority": 1}, "go together"),
    ],
)
def test_bad_arguments_name_the_cause_and_change_nothing(arguments, message):
    screen, src = ib.Surface.new((4, 4)), ib.Surface.new((4, 4), color=WHITE)
    screen.blit(src, (9, 9), opacity=1)  # so that the quick way is open
    with pytest.raises((TypeError, ValueError), match=message):
        screen.blit(**{"src": src} | arguments)
    assert not screen.pixels.any()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ib.Surface(np.zeros((2, 2))), "dtype float64"),
        (lambda: ib.Surface(np.zeros(4, np.uint32)), r"shape \(4,\)"),
        (lambda: ib.Surface(np.zeros((2, 2), np.uint16), "argb8888"), "argb8888 pixels are uint32"),
        (lambda: ib.Surface(np.zeros((2, 2), ">u2")), "byte order"),
        (lambda: ib.Surface.new((2, 2), "rgb656"), "Did you mean rgb565"),
        (lambda: ib.Surface.new((-1, 2)), "negative"),
        (lambda: ib.Surface.new((10**6, 10**6)), "past the limit"),
        (lambda: ib.Surface.new((2, 2), color=-1), "color must be"),
    ],
)
def test_bad_surfaces(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


def test_a_destination_that_becomes_read_only():
    pixels, src = np.zeros((2, 2), np.uint32), surface([[WHITE]])
    screen = ib.Surface(pixels)
    screen.blit(src, (5, 5))
    pixels.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        screen.blit(src)
    assert not pixels.any()


@pytest.mark.parametrize("how", [{}, {"flip_x": True, "flip_y": True}, {"key": 5}])
def test_no_temporary_of_the_image_size(how):
    sheet = ib.Surface.new((2000, 1000))
    left, right = sheet.subsurface((0, 0, 1000, 1000)), sheet.subsurface((1000, 0, 1000, 1000))
    for _ in range(4):
        left.blit(right, **how)
    tracemalloc.start()
    left.blit(right, **how)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < left.pixels.nbytes // 20


@pytest.mark.parametrize("mode", ["kirikiri.additive", "directdraw.copy"])
@pytest.mark.parametrize("upside_down", [False, True])
@pytest.mark.parametrize("shift", [(0, 0), (1, 0), (-1, 0), (5000, 0), (-5000, 0), (0, 1), (0, -1), (-3, 2), (3, -2)])
def test_scrolling_needs_no_copy(shift, upside_down, mode, both_ways):
    pixels = reference.noise(np.random.default_rng(0), (12, 11_000), "argb8888")
    screen = ib.Surface(pixels[::-1] if upside_down else pixels)
    screen.blit(screen, shift, mode)  # compiles
    expected = screen.copy()
    reference.blit(expected, reference.Picture.of(screen), mode, shift)
    tracemalloc.start()
    screen.blit(screen, shift, mode)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.array_equal(screen.pixels, expected.pixels)
    assert peak < pixels.nbytes // 20


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.uint32])
def test_a_transposed_source(dtype):
    words = np.random.default_rng(0).integers(np.iinfo(dtype).max, size=(150, 77), dtype=dtype).T
    palette = np.arange(256) if dtype == np.uint8 else None
    screen = ib.Surface(np.zeros(words.shape, np.uint32 if dtype == np.uint8 else dtype))
    screen.blit(ib.Surface(words, palette=palette), mode="directdraw.copy", flip_x=True)
    assert np.array_equal(screen.pixels, words[:, ::-1])
