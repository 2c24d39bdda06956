"""The `exact` family against the W3C Compositing and Blending formulas, worked in fractions."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest

import inkblit as ib
from inkblit.formats import find_format
from tests import reference

HALF = Fraction(1, 2)


def screen(d, s):
    return d + s - d * s


def hard_light(d, s):
    return d * 2 * s if s <= HALF else screen(d, 2 * s - 1)


BLEND_FUNCTIONS = {
    "exact.over": lambda d, s: s,
    "exact.add": lambda d, s: min(1, d + s),
    "exact.subtract": lambda d, s: max(0, d - s),
    "exact.multiply": lambda d, s: d * s,
    "exact.screen": screen,
    "exact.overlay": lambda d, s: hard_light(s, d),
    "exact.hard_light": hard_light,
    "exact.darken": min,
    "exact.lighten": max,
    "exact.difference": lambda d, s: abs(d - s),
    "exact.exclusion": lambda d, s: d + s - 2 * d * s,
}
MODES = [*BLEND_FUNCTIONS, "exact.copy"]

ODD16 = ib.Format(16, 0x0007, 0x03F8, 0x0C00, 0x7000)  # 3, 7 and 2 bits, 3 of alpha and a spare one
ODD32 = ib.Format(32, 0x7F000000, 0x000FF000, 0x000001F8, 0x00E00000)  # green crosses the word's middle
NAMES = ["argb8888", "xrgb8888", "pargb8888", "rgb565", "argb1555", "argb4444"]
FORMATS = [*map(find_format, NAMES), ODD16, ODD32]


def lowest_bit(mask):
    return mask & -mask


def nearest(x):
    return math.floor(x + HALF)


def read(word, format):
    """The three colours as stored, and alpha, from 0 to 1."""
    colors = [Fraction(word & mask, mask) for mask in (format.red, format.green, format.blue)]
    return colors, Fraction(word & format.alpha, format.alpha) if format.alpha else Fraction(1)


def straight(colors, alpha, format):
    return [c / alpha if alpha else 0 for c in colors] if format.premultiplied else colors


def write(old, colors, alpha, format):
    """The nearest word to straight `colors` and `alpha`, with the spare bits of `old`."""
    colors = [c * alpha for c in colors] if format.premultiplied else colors
    fields = zip((format.red, format.green, format.blue, format.alpha), (*colors, alpha), strict=True)
    word = sum(nearest(x * (mask // lowest_bit(mask))) * lowest_bit(mask) for mask, x in fields if mask)
    return word | old & format.spare_mask


def ideal(dst, src, mode, format, src_format, opacity=255):
    front, sa = read(src, src_format)
    if mode == "exact.copy":
        return write(dst, straight(front, sa, src_format), sa, format)
    sa = Fraction(nearest(sa * opacity), 255)
    if sa == 0:
        return dst
    if src_format.premultiplied:
        front = [Fraction(nearest(c * opacity), 255) / sa for c in front]
    back, da = read(dst, format)
    alpha = sa + da * (1 - sa)
    colors = [
        (sa * ((1 - da) * s + da * BLEND_FUNCTIONS[mode](d, s)) + (1 - sa) * da * d) / alpha
        for d, s in zip(straight(back, da, format), front, strict=True)
    ]
    return write(dst, colors, alpha, format)


def pixel(rng, format, alpha=None):
    """A word whose fields are often at an end or the middle. `alpha` is 0 for clear and 1 for solid."""

    def level(top):
        edges = [0, 1, top // 2, top // 2 + 1, top - 1, top]
        return max(0, min(top, rng.choice(edges))) if rng.random() < 0.4 else rng.randint(0, top)

    word, a = rng.getrandbits(format.bits) & format.spare_mask, 0
    if format.alpha:
        top = format.alpha // lowest_bit(format.alpha)
        a = level(top) if alpha is None else alpha * top
        word |= a * lowest_bit(format.alpha)
    for mask in (format.red, format.green, format.blue):
        word |= level(a if format.premultiplied else mask // lowest_bit(mask)) * lowest_bit(mask)
    return word


def assert_ideal(blend, mode, format, src_format, opacity, count):
    """Try `count` pairs of each kind, repeated into runs that are long enough for a vector's shortcuts."""
    rng = random.Random(f"{mode} {format} {src_format} {opacity}")
    options = {} if mode == "exact.copy" else {"opacity": opacity}
    rows = []
    for da, sa in [(None, None), (None, 0), (None, 1), (1, None), (0, None)]:
        pairs = [(pixel(rng, format, da), pixel(rng, src_format, sa)) for _ in range(count)]
        rows += [(*pair, ideal(*pair, mode, format, src_format, **options)) for pair in pairs] * (160 // count)
    dst, src, expected = np.array(rows).T
    dst, src = dst.astype(format.dtype), src.astype(src_format.dtype)
    result = blend(dst, src, mode, format=format, src_format=src_format, **options)
    wrong = [
        f"{src[i]:#x} on {dst[i]:#x} gives {result[i]:#x}, not {expected[i]:#x}"
        for i in np.flatnonzero(result != expected)[:3]
    ]
    assert not wrong, f"{src_format} on {format} at opacity {opacity}"


def test_every_exact_mode_has_a_formula_here():
    assert {mode.name for mode in ib.modes() if mode.name.startswith("exact.")} == set(MODES)


@pytest.mark.parametrize("format", FORMATS, ids=str)
@pytest.mark.parametrize("mode", MODES)
def test_formula_on_every_format_pair(mode, format):
    rng = random.Random(f"{mode} {format}")
    for src_format in FORMATS:
        for opacity in (255, rng.choice([1, 127, 128, 254, rng.randrange(255)])):
            assert_ideal(reference.blend, mode, format, src_format, opacity, count=4)


@pytest.mark.parametrize("mode", MODES)
def test_compiled_on_straight_alpha(mode):
    argb8888 = find_format("argb8888")
    assert_ideal(ib.blend, mode, argb8888, argb8888, 255, count=160)


def sample_of_calls():
    rng = random.Random(1)
    for mode in MODES:
        for format in rng.sample(FORMATS, 3):
            yield mode, format, rng.choice(FORMATS), rng.choice([255, rng.randrange(1, 255)])
    for format in FORMATS:
        yield "exact.over", format, FORMATS[0], 200


@pytest.mark.parametrize(("mode", "format", "src_format", "opacity"), list(sample_of_calls()), ids=str)
def test_compiled_on_other_formats(mode, format, src_format, opacity):
    assert_ideal(ib.blend, mode, format, src_format, opacity, count=40)


@pytest.mark.parametrize("opacity", [0, 1, 2, 127, 128, 254])
def test_compiled_over_at_edge_opacities(opacity):
    argb8888 = find_format("argb8888")
    assert_ideal(ib.blend, "exact.over", argb8888, argb8888, opacity, count=40)


@pytest.mark.parametrize("mode", BLEND_FUNCTIONS)
def test_colour_brighter_than_its_alpha_gives_the_same_bits_compiled(mode):
    """Such a premultiplied pixel has no ideal result, but the bits must still depend on the pixels alone."""
    dst, src = reference.noise(np.random.default_rng(1), (2, 4000), "pargb8888")
    expected = reference.blend(dst, src, mode, "pargb8888", "pargb8888")
    assert np.array_equal(ib.blend(dst, src, mode, format="pargb8888"), expected)


@pytest.mark.parametrize(
    ("dst", "src", "expected"), [(0xFFFFFFFF, 0x80FFFF00, 0xFFFFFF7F), (0x40000000, 0x80FFFFFF, 0xA0CCCCCC)]
)
def test_worked_examples_of_over(dst, src, expected):
    assert ib.blend(np.array([dst], np.uint32), src)[0] == expected


def test_a_tie_rounds_up():
    # Alpha 102 on alpha 170 shows both colours equally, so the result is halfway from 0 to 1.
    assert ib.blend(np.array([0xAA000100], np.uint32), 0x66010000)[0] == 0xCC010100


@pytest.mark.parametrize(("format", "top"), [("argb8888", 0xFF000000), ("xrgb8888", 0x5A000000)])
def test_over_on_every_opaque_pixel(format, top):
    d, s = np.indices((256, 256), np.uint32)
    for a in range(256):
        expected = (2 * (s * a + d * (255 - a)) + 255) // 510
        result = ib.blend(d * 0x010101 | top, s * 0x010101 | a << 24, format=format)
        assert np.array_equal(result, expected * 0x010101 | top), f"alpha {a}"


@pytest.mark.parametrize("mode", BLEND_FUNCTIONS)
def test_an_opaque_pixel_stays_opaque(mode):
    dst, src = reference.noise(np.random.default_rng(2), (2, 10_000), "argb8888")
    assert np.all(ib.blend(dst | 0xFF000000, src, mode) >> 24 == 255)


def test_multiplying_by_white_changes_nothing():
    dst = reference.noise(np.random.default_rng(3), 10_000, "argb8888") | 0xFF000000
    white = np.arange(10_000, dtype=np.uint32) << 24 | 0xFFFFFF
    assert np.array_equal(ib.blend(dst, white, "exact.multiply"), dst)


@pytest.mark.parametrize("mode", ["exact.copy", "exact.over"])
def test_rgb565_survives_a_round_trip_through_argb8888(mode):
    every = np.arange(1 << 16, dtype=np.uint16)
    wide = ib.blend(np.zeros(every.shape, np.uint32), every, mode)
    assert (wide[0], wide[-1]) == (0xFF000000, 0xFFFFFFFF)
    assert np.array_equal(ib.blend(np.zeros_like(every), wide, mode), every)
