"""What makes a pass worth trusting, and what lets a real routine be checked."""

import subprocess

import numpy as np
import pytest

import inkblit as ib
from inkblit import accuracy
from tests import reference


def memcpy(dst, src):
    dst[:] = src


def mix(dst, src, opacity):
    return ib.blend(dst, src, "directdraw.alpha5", opacity=opacity)


def test_every_tool_refuses_a_mode_that_is_a_copy_by_default(tmp_path):
    for check in (
        lambda: accuracy.compare(memcpy, "exact.over", format="rgb565"),
        lambda: accuracy.measure(memcpy, ideal="exact.over", format="rgb565"),
        lambda: accuracy.measure(memcpy, ideal=lambda d, s, a: d + (s - d) * a / 255, format="rgb565"),
        lambda: accuracy.measure("exact.over", format="rgb565"),
        lambda: accuracy.export(tmp_path / "over.h", "exact.over", format="rgb565"),
    ):
        with pytest.raises(ValueError, match=r"plain copy, as rgb565 has no alpha.*src_format"):
            check()
    with pytest.raises(ValueError, match="Give opacity='all'"):
        accuracy.compare(memcpy, "directdraw.alpha", format="rgb565")
    assert "a plain copy would pass" in str(accuracy.compare(memcpy, "directdraw.copy", format="rgb565"))


def test_a_c_routine_as_the_reference(library):
    with pytest.raises(ValueError, match="Give its options"):
        accuracy.compare(library.rounds_the_weight, library.mix, format="rgb565")
    assert accuracy.compare(mix, library.mix, format="rgb565", opacity=77)
    comparison = accuracy.compare(library.halves_at_one_opacity, library.mix, format="rgb565", opacity="all")
    assert comparison.counterexample.options == {"opacity": 136}


def test_an_option_that_does_not_reach_the_function_is_not_claimed():
    def fixed(dst, src):
        return mix(dst, src, 77)

    assert str(accuracy.compare(fixed, "directdraw.alpha5", format="rgb565", opacity=77)).startswith("fixed equals")
    report = accuracy.measure(fixed, ideal="exact.over", format="rgb565", opacity=77)
    assert report.subject == "fixed, rgb565 onto rgb565, against an ideal with opacity=77"
    with pytest.raises(ValueError, match="fixed does not take it"):
        accuracy.compare(fixed, "directdraw.alpha5", format="rgb565", opacity="all")


def test_a_sweep_sums_its_settings_with_a_bias_for_each_channel(library):
    report = accuracy.measure(library.mix, ideal="exact.over", format="rgb565", opacity="all")
    opacity = np.arange(256)[:, None, None]
    weight = np.where(opacity == 255, 32, opacity >> 3)
    for top, bias in zip((31, 63, 31), report.channel_bias, strict=True):
        d, s = np.ogrid[: top + 1, : top + 1]
        errors = (s * weight + d * (32 - weight) >> 5) - (d + (s - d) * opacity / 255)
        assert bias == pytest.approx(errors.mean() * 255 / top)
    assert (report.exhaustive, report.exact_at_alpha_0, report.exact_at_alpha_255) == (True, True, True)
    assert (report.keeps_same_color, report.alpha_error) == (True, None)
    lossy = accuracy.measure(library.loses_a_bit_of_green, ideal="exact.over", format="rgb565", opacity=77)
    assert (lossy.keeps_same_color, lossy.exact_at_alpha_255) == (False, None)


@pytest.mark.slow
@pytest.mark.parametrize("ideal", ["exact.over", lambda d, s, a: d + (s - d) * a / 255])
def test_a_routine_that_writes_alpha_0(ideal):
    report = accuracy.measure(lambda dst, src: ib.blend(dst, src) & 0xFFFFFF, ideal=ideal)
    assert (report.wrong_share, report.alpha_error, report.keeps_opaque) == (0, 255, False)


@pytest.mark.slow
def test_the_faults_of_real_libraries():
    blit, sdl = accuracy.measure("pygame.blit"), accuracy.measure("pygame.alpha_sdl2")
    assert blit.max_error < 1 < 200 < blit.translucent_error
    assert (blit.keeps_opaque, sdl.keeps_opaque, sdl.keeps_same_color) == (True, False, False)


@pytest.mark.parametrize("name", ["over", "multiply", "hue", "xor", "dst_over", "src_atop", "plus", "copy"])
def test_an_exact_mode_is_nearest_on_a_translucent_destination(name):
    report = accuracy.measure(f"exact.{name}", format="argb4444")
    assert report.wrong_share == 0
    assert max(report.alpha_error, report.translucent_error) <= 8.5


@pytest.mark.slow
@pytest.mark.parametrize(("mode", "options"), [("pillow.screen", {}), ("kirikiri.color_map", {"color": 0xFF20E0D0})])
def test_a_mode_with_source_overs_alpha_but_another_colour(mode, options):
    assert accuracy.measure(mode, **options).translucent_error < 3


def test_a_users_mode_is_held_to_the_alpha_of_its_ideal():
    @ib.pixel_mode(ideal="exact.over", formats=["argb4444"])
    def clears(d, s):
        return ib.Paint(s.c, 0)

    report = accuracy.measure(clears, format="argb4444")
    assert (report.ideal_alpha, report.alpha_error) == ("source-over's", 255)


def test_measure_stops_at_a_write_outside_the_row(library):
    with pytest.raises(ValueError, match="writes past the end"):
        accuracy.measure(library.writes_past_the_row, ideal="exact.over", format="rgb565", opacity=77)


def test_a_functions_vectors_as_a_c_header(library, tmp_path):
    def export(seed):
        path = tmp_path / "mix-565.h"
        assert accuracy.export(path, library.mix, format="rgb565", opacity="all", count=20, seed=seed) == 5120
        return path.read_text()

    assert export(2) == export(2) != export(3)
    program = """#include "mix-565.h"
    int main(void) {
        for (int i = 0; i < MIX_565_COUNT; i++) {
            int w = mix_565_opacity[i] == 255 ? 32 : mix_565_opacity[i] >> 3;
            int blue = ((mix_565_src[i] & 31) * w + (mix_565_dst[i] & 31) * (32 - w)) >> 5;
            if (blue != (mix_565_result[i] & 31)) return 1;
        }
    }"""
    subprocess.run(["cc", "-std=c99", "-Werror", "-I.", "-xc", "-"], input=program, text=True, cwd=tmp_path, check=True)
    assert subprocess.run([tmp_path / "a.out"]).returncode == 0


# identify

NOISE = np.random.default_rng(0).integers(1 << 32, size=(2, 120, 160), dtype=np.uint32)


def drawn(back, sprite, position, mode, **options):
    x, y = np.add(position, 50)
    screen = np.pad(back, 50)
    box = np.s_[y : y + sprite.shape[0], x : x + sprite.shape[1]]
    screen[box] = reference.blend(screen[box], sprite, mode, "argb8888", "argb8888", **options)
    return screen[50:-50, 50:-50]


def sprites():
    y, x = np.ogrid[:30, :40]
    disc = np.clip(255 * (12 - np.hypot(x - 22, y - 14)) / 4, 0, 255).astype(np.uint32) << 24
    return {"flat": np.full((30, 40), 0x80C04020, np.uint32), "disc": disc | 0xC04020, "noise": NOISE[1, :30, :40]}


@pytest.mark.parametrize("position", [(57, 31), (-9, 100)])
@pytest.mark.parametrize("mode", ["exact.over", "exact.multiply", "pygame.rgb_add"])
@pytest.mark.parametrize("back", [NOISE[0] | 0xFF000000, np.full_like(NOISE[0], 0xFF306090)], ids=["noise", "flat"])
@pytest.mark.parametrize("sprite", sprites())
def test_a_sprite_is_found_while_other_things_change(sprite, back, mode, position):
    after = drawn(back, sprites()[sprite], position, mode)
    after[2:12, 100:150] = 0xFFFFFFFF
    matches = accuracy.identify(back, sprites()[sprite], after, modes=mode)
    assert matches.fits
    assert matches.position == position or (sprite != "noise" and position[0] < 0)  # a plain edge can slide off


def test_a_straight_source_that_the_program_premultiplied():
    back, sprite = NOISE[0] | 0xFF000000, sprites()["noise"]
    premultiplied = reference.blend(sprite, sprite, "pillow.premultiply", "argb8888", "argb8888")
    best = accuracy.identify(back, sprite, drawn(back, premultiplied, (5, 6), "pixman.over"), position=(5, 6)).best
    assert ("pixman.over", "pillow.premultiply", 1) in [(m.mode, m.premultiplied, m.matching) for m in best]


def test_near_misses_are_ranked_by_error_and_draw_something():
    back, sprite = NOISE[0] | 0xFF000000, sprites()["disc"]
    after = drawn(back, sprite, (5, 6), "exact.screen")
    after ^= (after != back).astype(np.uint32) << 8
    matches = accuracy.identify(back, sprite, after, position=(5, 6), modes="exact.*")
    assert (matches[0].mode, matches[0].matching < 0.05, matches[0].max_difference <= 2) == ("exact.screen", True, True)
    assert all(match.options.get("opacity") != 0 for match in matches)


def test_a_function_as_a_candidate(library):
    dst, src = NOISE.astype(np.uint16)
    best = accuracy.identify(dst, src, mix(dst, src, 100), modes=[library.mix, "exact.over"]).best
    assert {(match.name, match.options["opacity"]) for match in best} == {("mix", x) for x in range(96, 104)}
