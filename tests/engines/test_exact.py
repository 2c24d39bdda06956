"""The `exact` family against the W3C Compositing and Blending formulas, worked in fractions."""

import functools
import itertools
import math
import random
from fractions import Fraction

import numpy as np
import pytest

import inkblit as ib
from inkblit.engines import find_mode
from inkblit.formats import find_format
from inkblit.formula.program import Program
from inkblit.formula.recipe import settle
from inkblit.pixel import Real
from tests import reference

HALF = Fraction(1, 2)


def screen(d, s):
    return d + s - d * s


def hard_light(d, s):
    return d * 2 * s if s <= HALF else screen(d, 2 * s - 1)


def color_dodge(d, s):
    return 0 if d == 0 else 1 if s == 1 else min(1, d / (1 - s))


def color_burn(d, s):
    return 1 if d == 1 else 0 if s == 0 else 1 - min(1, (1 - d) / s)


def root(x):
    """Exact if it is rational, and else to 40 places."""
    return Fraction(math.isqrt(x.numerator * x.denominator * 10**80), x.denominator * 10**40)


def soft_light(d, s):
    if s <= HALF:
        return d - (1 - 2 * s) * d * (1 - d)
    return d + (2 * s - 1) * ((((16 * d - 12) * d + 4) * d if 4 * d <= 1 else root(d)) - d)


def lum(color):
    return (30 * color[0] + 59 * color[1] + 11 * color[2]) / Fraction(100)


def set_lum(color, level):
    color = [c + level - lum(color) for c in color]
    least, most = min(color), max(color)
    if least < 0:
        color = [level + (c - level) * level / (level - least) for c in color]
    if most > 1:
        color = [level + (c - level) * (1 - level) / (most - level) for c in color]
    return color


def sat(color):
    return max(color) - min(color)


def set_sat(color, level):
    return [(c - min(color)) * level / sat(color) if sat(color) else 0 for c in color]


NON_SEPARABLE = {
    "exact.hue": lambda d, s: set_lum(set_sat(s, sat(d)), lum(d)),
    "exact.saturation": lambda d, s: set_lum(set_sat(d, sat(s)), lum(d)),
    "exact.color": lambda d, s: set_lum(s, lum(d)),
    "exact.luminosity": lambda d, s: set_lum(d, lum(s)),
}
SEPARABLE = {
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
    "exact.color_dodge": color_dodge,
    "exact.color_burn": color_burn,
    "exact.soft_light": soft_light,
}
BLEND_FUNCTIONS = {name: functools.partial(map, f) for name, f in SEPARABLE.items()} | NON_SEPARABLE
OPERATORS = {  # Fa and Fb, from the source's and the destination's alpha
    "exact.clear": lambda sa, da: (0, 0),
    "exact.dst_over": lambda sa, da: (1 - da, 1),
    "exact.src_in": lambda sa, da: (da, 0),
    "exact.dst_in": lambda sa, da: (0, sa),
    "exact.src_out": lambda sa, da: (1 - da, 0),
    "exact.dst_out": lambda sa, da: (0, 1 - sa),
    "exact.src_atop": lambda sa, da: (da, 1 - sa),
    "exact.dst_atop": lambda sa, da: (1 - da, sa),
    "exact.xor": lambda sa, da: (1 - da, 1 - sa),
    "exact.plus": lambda sa, da: (1, 1),
}
ERASERS = [name for name, factors in OPERATORS.items() if factors(0, 1)[1] == 0]
"""Those under which a clear source changes the destination."""
MODES = [*BLEND_FUNCTIONS, *OPERATORS, "exact.copy"]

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
    return [c / alpha if alpha else c for c in colors] if format.premultiplied else colors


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
    if sa == 0 and mode not in ERASERS:
        return dst
    if src_format.premultiplied:
        front = straight([Fraction(nearest(c * opacity), 255) for c in front], sa, src_format)
    back, da = read(dst, format)
    back = straight(back, da, format)
    if mode in BLEND_FUNCTIONS:
        front = [(1 - da) * s + da * b for s, b in zip(front, BLEND_FUNCTIONS[mode](back, front), strict=True)]
    fa, fb = OPERATORS[mode](sa, da) if mode in OPERATORS else (1, 1 - sa)
    alpha = min(1, sa * fa + da * fb)
    colors = [min(1, sa * fa * s + da * fb * d) / alpha if alpha else 0 for d, s in zip(back, front, strict=True)]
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
        for format in rng.sample(FORMATS, 2):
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


@pytest.mark.parametrize("mode", [*BLEND_FUNCTIONS, *OPERATORS])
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


@pytest.mark.parametrize("mode", NON_SEPARABLE)
def test_greys_and_true_ties(mode):
    """A grey has no hue, and alphas of 102 on 170 make many ties."""
    format, rng = FORMATS[0], random.Random(mode)
    colors = [sum(rng.choice([0, 1, 100, 101, 200, 255]) << shift for shift in (0, 8, 16)) for _ in range(16)]
    colors += [0, 0x010101, 0x646464, 0xFFFFFF]
    alphas = [(255, 255), (170, 102)]
    pairs = [(da << 24 | d, sa << 24 | s) for d in colors for s in colors for da, sa in alphas]
    dst, src = np.array(pairs, np.uint32).T
    assert ib.blend(dst, src, mode).tolist() == [ideal(*pair, mode, format, format) for pair in pairs]


@pytest.mark.parametrize("mode", ["exact.src_in", "exact.dst_in"])
def test_clear_pixels_erase_but_holes_do_not(mode):
    back = reference.noise(np.random.default_rng(4), (70, 400), "argb8888")
    front = np.zeros_like(back)
    front[:4, :20] = 0x80FF8000

    def drawn(source, **options):
        screen = ib.Surface(back.copy())
        screen.blit(source, (0, 0), mode, **options)
        return screen.pixels

    expected = reference.blend(back, front, mode, "argb8888", "argb8888")
    assert not expected[4:].any()
    for source in (ib.Surface(front), ib.Surface(front).freeze()):
        assert np.array_equal(drawn(source), expected)
    tiles = ib.Tilemap(ib.Surface(front), (400, 35), np.array([[0], [-1]]), (400, 70))
    assert np.array_equal(drawn(tiles), np.concatenate([expected[:35], back[35:]]))
    assert np.array_equal(drawn(ib.Surface(front), key=0), np.where(front, expected, back))


@pytest.mark.parametrize("mode", MODES)
def test_it_is_the_nearest_to_its_own_ideal(mode):
    rng, white = random.Random(mode), Real((1, 1, 1), 1, 0, FORMATS[0])
    options = {"tint": white} | ({} if mode == "exact.copy" else {"opacity": 255})

    def real(words, format, channel):
        fields = [(words & mask) / mask for mask in (format.red, format.green, format.blue, format.alpha)]
        return Real(tuple(fields[:3]), fields[3], channel, format)

    for format, src_format in itertools.product([FORMATS[0], FORMATS[2], ODD16], [FORMATS[0], FORMATS[2], FORMATS[5]]):
        dst, src = np.array([(pixel(rng, format, 1), pixel(rng, src_format)) for _ in range(200)]).T
        result = reference.blend(dst, src, mode, format, src_format)
        for channel in range(3):
            with np.errstate(divide="ignore", invalid="ignore"):
                aim = find_mode(mode).ideal(real(dst, format, channel), real(src, src_format, channel), **options)
            drawn = real(result, format, channel)
            assert np.nanmax(abs(drawn.c - aim)) * drawn.max < 0.5 + 1e-9, (format, src_format)


@pytest.mark.parametrize("mode", [*BLEND_FUNCTIONS, *OPERATORS])
def test_clear_pixels_are_skipped_just_where_they_change_nothing(mode):
    for format in FORMATS[:3]:
        recipe, _ = settle(find_mode(mode), format, format if format.alpha else FORMATS[0], {})
        program = Program(recipe)
        assert (program.skips_clear or program.cases[-1].gives("dst")) == (mode not in ERASERS), format
