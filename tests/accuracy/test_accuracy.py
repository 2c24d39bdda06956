"""`measure`, `compare`, test vectors and pictures."""

import random
from collections import Counter
from fractions import Fraction

import numba
import numpy as np
import pytest

import inkblit as ib
from inkblit import accuracy
from inkblit.accuracy.layers import Slab, opaque, solid, source
from inkblit.accuracy.words import value
from inkblit.accuracy.yardstick import yardstick
from inkblit.cli.demo_options import required_options
from tests import reference
from tests.engines.test_rules import some_options
from tests.processes import ROOT
from tools import error_table


@pytest.mark.slow
def test_known_answers():
    blit, multiply, over = map(accuracy.measure, ["pygame.blit", "pillow.multiply", "exact.over"])
    assert (round(blit.wrong_share, 3), blit.max_steps, blit.inputs, blit.exhaustive) == (0.196, 1, 1 << 24, True)
    assert round(multiply.wrong_share, 3) == 0.485
    assert (over.wrong_share, over.max_steps, over.bias) == (0, 0, 0)
    assert over.max_error == pytest.approx(127 / 255)
    assert "19.6%, by at most 1" in str(blit)


def test_the_figures_equal_those_of_rational_arithmetic():
    errors = [
        min((s * 7 + d * 6) >> 4, 31) - min(Fraction(s * 7 + d * 6, 16), 31) for d in range(32) for s in range(32)
    ]
    report, level = accuracy.measure("gba.alpha", eva=7, evb=6), 255 / 31
    assert report.wrong_share == sum(abs(error) > 0.5 for error in errors) / 1024
    assert report.max_error == pytest.approx(max(map(abs, errors)) * level)
    assert report.bias == pytest.approx(sum(errors) / 1024 * level)
    worst = report.worst
    assert (worst.ideal - worst.result) * level == pytest.approx(report.max_error)
    assert worst.result == (worst.src * 7 + worst.dst * 6) >> 4


@pytest.mark.parametrize(
    ("mode", "formats"),
    [
        ("exact.multiply", {}),
        ("exact.hard_light", {"src_format": "pargb8888"}),
        ("exact.screen", {"format": "rgb565", "src_format": "argb8888"}),
        ("exact.over", {"format": "argb4444", "src_format": "argb4444"}),
        ("sphere.blend_colors", {}),
        ("psx.average", {}),
    ],
)
def test_neither_ties_nor_float_error_count_as_wrong(mode, formats):
    assert accuracy.measure(mode, **formats).wrong_share == 0


def test_a_16_bit_screen_loses_half_a_step():
    assert accuracy.measure("exact.over", format="rgb565", src_format="argb8888").max_error == pytest.approx(
        255 / 31 / 2, abs=0.001
    )


def test_ends_neutral_colour_and_drift():
    keep = accuracy.measure("kirikiri.alpha", dst_alpha="keep")
    assert (keep.exact_at_alpha_0, keep.exact_at_alpha_255, keep.neutral) == (True, False, None)
    shifted, divided = accuracy.measure("kirikiri.multiply"), accuracy.measure("pillow.multiply")
    assert (shifted.neutral, shifted.neutral_exact, divided.neutral_exact) == ("white", False, True)
    assert shifted.drift == 32  # white loses a level each time
    assert accuracy.measure("pillow.add").drift == 0


def test_the_report_says_when_it_sampled():
    assert accuracy.measure("kirikiri.grayscale").exhaustive
    report = accuracy.measure("mmf2.monochrome")
    assert not report.exhaustive
    assert "sample" in report.covers


# The engines' documented faults and coarse weights, and ideals so steep that one lost level becomes many.
FAR_FROM_IDEAL = ("dodge", "xor", "mmf2.and", "mmf2.or", "kirikiri_c.screen", ".opaque", "cross_fade", "alpha5")
FAR_FROM_IDEAL += ("exact.color", "exact.hue", "exact.saturation", "exact.src_in", "exact.dst_")  # under a tint


@pytest.mark.parametrize("mode", ib.modes(), ids=str)
def test_every_mode_is_near_its_ideal_whatever_the_options(mode):
    rng, noise = random.Random(mode.name), np.random.default_rng(0)
    rough = any(part in mode.name for part in FAR_FROM_IDEAL)
    for options in [required_options(mode), *(some_options(rng, mode.name) for _ in range(0 if rough else 6))]:
        stick = yardstick(mode, None, None, None, options)
        of, size = stick.of, (3, 2000)
        d, s = noise.integers(1 << of.format.depths[0], size=(2, *size))
        alpha = noise.integers(256, size=size[1]) if of.src_format.alpha else solid(of.src_format)
        slab = Slab(opaque(of.format, tuple(d)), source(of, tuple(s), alpha))
        results = reference.blend(*slab.words, mode, of.format, of.src_format, **options)
        for channel, field in enumerate(of.format.colors):
            errors = abs(value(results, field) - stick.ideals(slab, channel) * ((1 << field.bits) - 1))
            limit = 5.5 if field.bits == 8 else 2
            assert (np.nanmedian if rough else np.nanmax)(errors) < limit, options


def halves(dst, src):
    return (dst >> 1 & 0x7F7F7F7F) + (src >> 1 & 0x7F7F7F7F)


def test_a_function_against_a_named_or_a_given_ideal():
    named = accuracy.measure(halves, ideal="sphere.blend_colors")
    assert (named.max_error, named.bias, named.wrong_share) == (1, -0.5, 0.25)
    given = accuracy.measure(halves, ideal=lambda d, s, a: (d + s) / 2)
    assert (given.max_error, given.bias, given.wrong_share) == (1, -0.5, 0.25)


@pytest.mark.parametrize(
    ("blend", "options", "message"),
    [
        (halves, {}, "needs an ideal"),
        ("exact.ovre", {}, r"exact\.over"),
        ("gba.alpha", {}, "needs the option 'eva'"),
        ("exact.over", {"key": 0}, "no colour keys"),
        ("exact.over", {"ideal": "gba.darken"}, "needs 'evy'"),
        ("exact.over", {"ideal": lambda d, s, a: d / s}, "must be finite"),
        ("exact.over", {"ideal": lambda d, s, a: np.nan}, "NaN for every input"),
        (lambda dst, src: dst[1:], {"ideal": "exact.over"}, "returned shape"),
        (lambda dst, src: dst / 2, {"ideal": "exact.over"}, "returned float64"),
        (lambda dst, src: dst.astype(int) << 8, {"ideal": "exact.over"}, "does not fit"),
    ],
)
def test_what_measure_refuses(blend, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        accuracy.measure(blend, **options)


@pytest.mark.slow
def test_the_table_of_errors_is_fresh():
    lines = (ROOT / "docs/errors.md").read_text(encoding="utf-8").splitlines()
    assert [line.split("`")[1] for line in lines if line.startswith("| `")] == ib.modes()
    assert [row for row in map(error_table.row, ib.modes()[::9]) if row not in lines] == []


# compare


def blit(dst, src):
    return ib.blend(dst, src, "pygame.blit")


@pytest.mark.parametrize("shift", [0, 8, 16])
def test_one_wrong_result_in_2_to_the_24_is_caught(shift):
    def flawed(dst, src):
        hit = (dst >> shift & 255 == 201) & (src >> shift & 255 == 13) & (src >> 24 == 77)
        return blit(dst, src) ^ hit.astype(np.uint32) << shift

    comparison = accuracy.compare(flawed, "pygame.blit")
    assert (comparison.equal, comparison.mismatches, comparison.max_difference) == (False, 1, 1)
    name = {16: "red", 8: "green", 0: "blue"}[shift]
    assert comparison.counterexample.channels[name][:2] == (201, 13)
    assert [line.split()[0] for line in str(comparison).splitlines() if line.endswith("<")] == [name]


def test_an_in_place_numba_function_on_16_bits():
    @numba.njit
    def half(dst, src):
        for i in range(len(dst)):
            dst[i] = ((dst[i] & 0xF7DE) >> 1) + ((src[i] & 0xF7DE) >> 1)

    assert accuracy.compare(half, "directdraw.alpha_half", format="rgb565").equal
    assert not accuracy.compare(half, "directdraw.alpha_half", format="rgb555")


def forgets_the_tail(dst, src):
    whole = len(dst) // 8 * 8
    dst[:whole] = blit(dst[:whole], src[:whole])


def needs_alignment(dst, src):
    return blit(dst, src) ^ (src.ctypes.data % 16 == 4)


@pytest.mark.parametrize("function", [forgets_the_tail, needs_alignment])
def test_results_that_change_with_the_row_are_caught(function):
    comparison = accuracy.compare(function, "pygame.blit")
    assert (comparison.equal, comparison.depends_on_layout) == (False, True)
    assert "of a row of" in comparison.counterexample.where


def test_a_function_for_opaque_screens_is_told_so():
    comparison = accuracy.compare("sphere.image_blend", "pygame.blit")
    assert (comparison.equal, comparison.depends_on_layout) == (False, False)
    assert "agrees on opaque destinations" in str(comparison)
    assert accuracy.compare("sphere.image_blend", "pygame.blit", format="xrgb8888").equal
    assert accuracy.compare("pygame.rgb_add", "pygame.rgba_add", alpha=False).equal


def test_bit_15_counts_on_a_console():
    comparison = accuracy.compare(lambda dst, src: ib.blend(dst, src, "psx.add") & 0x7FFF, "psx.add")
    assert comparison.counterexample.channels["spare"][2:] == (1, 0)


def test_compare_says_when_only_alpha_differs():
    def without(bits):
        return lambda dst, src: ib.blend(dst, src, format="argb4444") & (0xFFFF ^ bits)

    assert accuracy.compare(without(0xF000), "exact.over", format="argb4444").hint.startswith("Only alpha differs")
    assert accuracy.compare(without(0xF000), "exact.over", format="argb4444", alpha=False).equal
    assert accuracy.compare(without(0xF001), "exact.over", format="argb4444").hint == ""


# Test vectors


def read_vectors(path):
    if path.suffix == ".npz":
        with np.load(path) as archive:
            return [archive[name] for name in ("dst", "src", "result")]
    if path.suffix == ".csv":
        return np.loadtxt(path, np.int64, delimiter=",", skiprows=1).T
    return np.loadtxt(path, np.int64, comments="//", converters=lambda text: int(text, 16)).T


@pytest.mark.parametrize("suffix", [".npz", ".csv", ".hex"])
def test_exported_vectors_hold_the_modes_results(tmp_path, suffix):
    path = tmp_path / f"vectors{suffix}"
    total = accuracy.export(path, "exact.over", count=70_000, format="rgb565", src_format="argb8888", opacity=9)
    dst, src, result = read_vectors(path)
    assert total == len(dst) == 70_000
    assert np.array_equal(result, reference.blend(dst, src, "exact.over", "rgb565", "argb8888", opacity=9))


def test_all_vectors_cover_each_channel(tmp_path):
    accuracy.export(tmp_path / "all.npz", "snes.add", count="all")
    dst, src, _ = read_vectors(tmp_path / "all.npz")
    for shift in (0, 5, 10):
        assert len(Counter(zip(dst >> shift & 31, src >> shift & 31, strict=True))) == len(dst) == 1024


def test_a_failed_export_leaves_the_old_file(tmp_path):
    def interrupted(steps):
        yield steps[0]
        raise KeyboardInterrupt

    path = tmp_path / "old.csv"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        accuracy.export(path, "exact.over", progress=interrupted)
    with pytest.raises(ValueError, match=r"must end in one of \.npz"):
        accuracy.export(tmp_path / "new.txt", "exact.over")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_export_does_not_replace_a_read_only_file(tmp_path):
    path = tmp_path / "old.csv"
    path.write_text("old")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="cannot write"):
        accuracy.export(path, "snes.add")
    assert path.read_text() == "old"


# Pictures


def test_frames_of_two_formats_differ_in_either_order():
    full = ib.Surface.new((2, 1), color=0x070000)
    narrow = full.convert("rgb565")
    for pair in (full, narrow), (narrow, full), (narrow.pixels, full):
        assert accuracy.difference_image(*pair).axes[0].get_title() == "2 pixels differ (100.0%), by at most 7"
    assert accuracy.difference_image(full, narrow, format="rgb565").axes[0].get_title() == "The frames are equal"


def test_the_heat_map_holds_the_errors():
    s, d = np.ogrid[:256, :256]
    shown = accuracy.heat_map("pillow.multiply", alpha=3).axes[0].images[0].get_array()
    assert np.allclose(shown, d * s // 255 - d * s / 255)


def test_the_histogram_holds_the_errors():
    shares, edges, _ = accuracy.histogram("pillow.multiply").axes[0].patches[-1].get_data()
    assert shares @ (edges[1:] + edges[:-1]) / 200 == pytest.approx(-0.485, abs=0.005)


def test_the_difference_image_shows_where():
    first = np.zeros((4, 5), np.uint32)
    second = first.copy()
    second[1, 2] = 0x000301
    shown = accuracy.difference_image(first, second).axes[0].images[0].get_array()
    assert (shown.count(), shown[1, 2]) == (1, 3)
