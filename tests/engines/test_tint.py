"""`tint` on the `exact` modes is a draw of a source that was multiplied first."""

import numpy as np
import pytest

import inkblit as ib
from inkblit.drawing.pipelines import shared
from inkblit.engines import find_mode
from inkblit.formats import NAMED, Field
from inkblit.formula.recipe import settle
from tests import reference
from tests.engines.test_exact import FORMATS, MODES

ARGB8888 = NAMED["argb8888"]


def multiplied(src, format, tint):
    """The words and their format, which has the same depths of colour and 8 bits of alpha, or an odd number."""

    def scaled(field, top, bottom):
        return (2 * (src.astype(np.int64) >> field.shift & (1 << field.bits) - 1) * top + bottom) // (2 * bottom)

    alpha, *shares = tint.to_bytes(4)
    bits = format.alpha.bit_count()
    if 255 % ((1 << bits) - 1 or 1):
        words = scaled(Field.of(format.alpha), alpha, 255) << 24
    else:
        words, bits = (scaled(Field.of(format.alpha), alpha, (1 << bits) - 1) if bits else alpha) << 24, 8
    for field, share, shift in zip(format.colors, shares, (16, 8, 0), strict=True):
        words |= scaled(field, share * (alpha if format.premultiplied else 255), 255 * 255) << shift
    masks = [(1 << depth) - 1 << shift for depth, shift in zip((*format.depths, bits), (16, 8, 0, 24), strict=True)]
    return words.astype(np.uint32), ib.Format(32, *masks, premultiplied=format.premultiplied)


def assert_tints(blend, mode, format, src_format, tint, **options):
    rng = np.random.default_rng(tint)
    dst, src = reference.noise(rng, 700, format), reference.noise(rng, 700, src_format)
    words, wide = multiplied(src, src_format, tint)
    result = blend(dst, src, mode, format=format, src_format=src_format, tint=tint, **options)
    assert np.array_equal(result, reference.blend(dst, words, mode, format, wide, **options)), (format, src_format)


@pytest.mark.parametrize("mode", MODES)
def test_every_mode_and_format(mode):
    options = {} if mode == "exact.copy" else {"opacity": 200}
    for i, src_format in enumerate(FORMATS):
        for format, tint in zip((src_format, FORMATS[i - 3]), (0xC0FF8033, 0xFF01FE7F), strict=True):
            assert_tints(reference.blend, mode, format, src_format, tint, **options)


@pytest.mark.parametrize(
    ("mode", "format", "src_format"),
    [
        ("exact.over", "pargb8888", "pargb8888"),
        ("exact.add", "xrgb8888", "xrgb8888"),
        ("exact.copy", "rgb565", "argb1555"),
    ],
)
def test_compiled(mode, format, src_format):
    for tint in (0, 0x00FFFFFF, 0xFF000000, 0xFEFFFFFF, 0x80FF8001, 0x37C9A15B):
        assert_tints(ib.blend, mode, NAMED[format], NAMED[src_format], tint)


def test_each_way_to_draw_and_to_write_a_colour():
    rng, places = np.random.default_rng(0), [(0, 0), (9, 3), (20, 1)]
    back, front = reference.noise(rng, (12, 60), "xrgb8888"), reference.noise(rng, (8, 37), "argb8888")
    tints, words = ["orange", (10, 200, 30, 128), 0xFFFFFFFF], [0xFFFFA500, 0x800AC81E, 0xFFFFFFFF]
    expected, *screens = (ib.Surface(back.copy(), "xrgb8888") for _ in range(5))
    sprite, batch = ib.Surface(front), ib.Batch()
    for place, tint, word in zip(places, tints, words, strict=True):
        expected.blit(ib.Surface(multiplied(front, ARGB8888, word)[0]), place)
        screens[0].blit(sprite, place, tint=tint)
        batch.blit(sprite, place, tint=tint)
    screens[1].draw(batch)
    screens[2].blits(sprite, places, tint=tints)
    screens[3].blits(sprite.freeze(), places, tint=np.array(words, np.uint32))
    for screen in screens:
        assert np.array_equal(screen.pixels, expected.pixels)


@pytest.mark.parametrize("options", [{}, {"tint": (255, 255, 255)}, {"opacity": 9, "key": 0, "dst_key": 0}])
def test_a_draw_without_a_tint_has_none_in_its_kernel(options):
    recipe, _ = settle(find_mode("exact.over"), ARGB8888, ARGB8888, options)
    assert "tint" not in shared(recipe).slots
