"""`@pixel_mode`: a user's formula has options, both alphas, native fields and all three colours."""

import pickle

import numba
import numpy as np
import pytest

import inkblit as ib
from inkblit import ops
from tests import reference


@ib.pixel_mode(options={"weight": range(33)}, ideal=lambda d, s, a, weight: d + (s - d) * weight / 32)
def mix(d, s, weight=16):
    """Mix by 32nds."""
    return d.c + ((s.c - d.c) * weight >> 5)


def noise(seed, format, shape=600):
    return reference.noise(np.random.default_rng(seed), shape, format)


def packed_mix(dst, src, weight):
    """The usual trick, with green moved to the upper half."""
    d, s = ((words.astype(np.int64) * 0x10001) & 0x07E0F81F for words in (dst, src))
    mixed = (d * (32 - weight) + s * weight >> 5) & 0x07E0F81F
    return (mixed | mixed >> 16) & 0xFFFF


def test_a_565_mixer_in_every_interface():
    dst, src = noise(1, "rgb565", (20, 30)), noise(2, "rgb565", (20, 30))
    for weight in range(33):
        assert np.array_equal(ib.blend(dst, src, mix, weight=weight), packed_mix(dst, src, weight))
    sprite, screens, batch = ib.Surface(src), [ib.Surface(dst.copy()) for _ in range(4)], ib.Batch()
    screens[0].blits(sprite, [(0, 0)], mix, weight=[7])
    screens[1].blit(sprite, (0, 0), mix, weight=ib.Plane(np.full((20, 30), 7, np.uint8)))
    batch.blit(sprite, (0, 0), mix, weight=7)
    screens[2].draw(batch)
    span = ib.span_function(mix, "rgb565", src_format="rgb565")
    numba.njit(lambda dst, src: span(dst, src, 7))(screens[3].pixels.ravel(), src.ravel())
    assert all(np.array_equal(screen.pixels, packed_mix(dst, src, 7)) for screen in screens)


def test_its_options_are_checked_and_reach_its_ideal():
    assert (mix.name, mix.description, str(mix.options["weight"])) == (
        "mix",
        "Mix by 32nds.",
        "weight (0..32; default 16)",
    )
    with pytest.raises(ValueError, match=r"weight must be an integer in 0\.\.32"):
        ib.blend(np.uint16(0), 0, mix, weight=33)
    report = ib.accuracy.measure(mix, format="rgb565", src_format="rgb565", weight=5)
    assert report.max_error == pytest.approx(31 / 32 * 255 / 31)


def test_both_alphas_all_colours_and_each_kind_of_option():
    @ib.pixel_mode(options={"pick": ("least", "most"), "paper": "color", "lift": range(-9, 10)}, formats="argb8888")
    def stamp(d, s, pick, paper="navy", lift=0):
        red, green, blue = (channel.c for channel in s.channels)
        choose = ops.minimum if pick == "least" else ops.maximum
        grey = ops.clamp(choose(choose(red, green), blue) + lift, 0, 255)
        return ib.Paint(grey * paper.c // 255, ops.maximum(d.a, s.a), where=red > d.a)

    def expected(d, s):
        (d_alpha, *_), (alpha, *colors) = d.to_bytes(4), s.to_bytes(4)
        grey = max(0, max(colors) - 4)
        return int.from_bytes([max(d_alpha, alpha), grey, grey * 165 // 255, 0]) if colors[0] > d_alpha else d

    dst, src = noise(1, "argb8888"), noise(2, "argb8888")
    result = ib.blend(dst, src, stamp, pick="most", paper="orange", lift=-4)
    assert result.tolist() == list(map(expected, dst.tolist(), src.tolist()))
    with pytest.raises(ValueError, match="needs the option 'pick'"):
        ib.blend(dst, src, stamp)


@pytest.mark.parametrize(("fields", "expected"), [("screen", 5 << 11 | 6 << 5 | 5), ("own", 0x2084), ("bytes", 0x0841)])
def test_the_widths_that_it_sees(fields, expected):
    mode = ib.pixel_mode(lambda d, s: s.bits, fields=fields)
    assert reference.blend(0, 0, mode, "rgb565", "argb4444") == expected


def test_it_pickles():
    assert pickle.loads(pickle.dumps(mix)) is mix
    again = pickle.loads(pickle.dumps(ib.pixel_mode(halved, fields="bytes")))
    assert reference.blend(0, 0xFFFF, again, "rgb565", "rgb565") == 0x7BEF


def halved(d, s):
    return s.c >> 1


def test_other_formats_are_checked_at_their_first_use():
    mode = ib.pixel_mode(lambda d, s: ops.minimum(d.c + s.c, 255), formats="xrgb8888")
    screen = ib.Surface.new((4, 4), "rgb565", "white")
    with pytest.raises(ValueError, match="gives red 32 at dst red=1, src red=31, rgb565 onto rgb565"):
        screen.blit(screen.copy(), (0, 0), mode)
    assert np.all(screen.pixels == 0xFFFF)


def test_a_result_that_the_sample_misses_is_clamped():
    mode = ib.pixel_mode(lambda d, s: 300 * ((d.c == 9) & (s.c == 99) & (d.a == 77) & (s.a == 66)))
    assert ib.blend(np.uint32(0x4D000900), 0x42006300, mode) == 0x4D00FF00


@pytest.mark.parametrize(
    ("function", "options", "error", "message"),
    [
        (lambda d, s: d.c + s.c, {}, ValueError, r"gives red 256 at dst red=1, src red=255, argb8888.*ops\.clamp"),
        (lambda d, s: ops.minimum(d.c + s.c, 255), {}, ValueError, r"rgb565 onto rgb565.*0\.\.31"),
        (lambda d, s: -((d.c == 9) & (s.c == 8) & (s.a == 254)), {}, ValueError, "gives red -1 at dst red=9"),
        (lambda d, s: d.c + (d.channel == 2), {}, ValueError, "gives blue 256"),
        (lambda d, s: (d.c, d.a + s.a), {}, ValueError, "gives alpha 256"),
        (lambda d, s: (d.c, s.c), {}, ValueError, "each colour another `a`"),
        (lambda d, s: d.c + s.c + d.a - s.a, {}, ValueError, "gives red"),
        (lambda d, s: s.word >> 23, {}, ValueError, "gives red .* at src="),
        (lambda d, s: 256, {}, ValueError, "gives red 256"),
        (lambda d, s: d.c // 0, {}, ValueError, "divides by zero"),
        (lambda d, s, n: d.c // n, {"n": range(4)}, ValueError, "divides by zero at dst red=0, n=0"),
        (lambda d, s, n: d.c >> n, {"n": range(-1, 4)}, ValueError, "n=-1.*negative shift"),
        (lambda d, s, way: d.c + (way == "up"), {"way": ("flat", "up")}, ValueError, "way=up"),
        (lambda d, s, color: color.c, {}, ValueError, "gives red 32 at color red=32"),
        (lambda d, s: ops.within(d.c + s.c, 0, 255) >> 1, {}, ValueError, "promised"),
        (lambda d, s: d.c**9 & 31, {}, ValueError, "64 bits"),
        (lambda d, s: d.c**7 // (s.c + 1) & 31, {}, ValueError, r"2\*\*52"),
        (lambda d, s: d.c if s.a else s.c, {}, TypeError, r"ops\.where"),
        (lambda d, s: 0.5, {}, TypeError, "not 0.5"),
        (lambda d, s: None, {}, TypeError, "not None"),
        (lambda d: d.c, {}, TypeError, r"must take \(d, s\)"),
        (lambda d, s, n: d.c, {}, TypeError, "the values of 'n'"),
        (lambda d, s, n: d.c, {"n": range(0, 9, 2)}, TypeError, "the values of 'n'"),
        (lambda d, s: d.c, {"n": range(4)}, TypeError, "no parameter for the option 'n'"),
        (lambda d, s, n=4: d.c, {"n": range(4)}, ValueError, r"n must be an integer in 0\.\.3"),
        (lambda d, s, scale: d.c, {"scale": range(4)}, ValueError, "cannot be called 'scale'"),
    ],
)
def test_what_a_bad_formula_is_told(function, options, error, message):
    with pytest.raises(error, match=message):
        ib.pixel_mode(function, options=options)
