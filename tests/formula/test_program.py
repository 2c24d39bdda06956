"""What a program knows about its recipe: its shortcuts, and whether it hides what is behind."""

import numpy as np
import pytest

import inkblit as ib
from inkblit.engines import find_mode
from inkblit.formats import NAMED
from inkblit.formula.program import CLEAR_OR_SOLID, Program
from inkblit.formula.recipe import settle
from tests import reference
from tests.formula.test_listing import each_mode


def program_for(mode, format, src_format="argb8888", **options):
    return Program(settle(find_mode(mode), NAMED[format], NAMED[src_format], options)[0])


@pytest.mark.parametrize(("format", "src_format"), [("xrgb8888", "argb8888"), ("rgb565", "argb4444")])
def test_pixel_art_takes_a_select_and_other_alphas_do_not(format, src_format):
    assert {"src": CLEAR_OR_SOLID} in [case.known_alpha for case in program_for("exact.over", format, src_format).cases]
    rng, alpha = np.random.default_rng(0), NAMED[src_format].alpha
    dst, src = reference.noise(rng, 4096, format), reference.noise(rng, 4096, src_format)
    src = np.where(rng.random(4096) < 0.5, src | alpha, (src | alpha) ^ alpha)
    src[::301] ^= alpha & -alpha  # one level from clear or solid
    result = ib.blend(dst, src, "exact.over", format=format, src_format=src_format)
    assert np.array_equal(result, reference.blend(dst, src, "exact.over", format, src_format))


@pytest.mark.parametrize("width", [8, 16, 27, 70, 139])
def test_one_soft_pixel_anywhere_in_pixel_art(width):
    """Adding shows a pixel that is blended twice."""
    rng = np.random.default_rng(width)
    back = reference.noise(rng, (3, width + 1), "xrgb8888") & 0x3F3F3F3F
    art = reference.noise(rng, (3, width), "argb8888") & 0x3F3F3F | rng.choice(np.uint32([0, 0xFF000000]), (3, width))
    for place in np.ndindex(art.shape):
        screen, src = ib.Surface(back.copy()[:, :width], "xrgb8888"), art.copy()
        src[place] ^= 0x80000000
        screen.blit(ib.Surface(src), mode="exact.add")
        assert np.array_equal(screen.pixels, reference.blend(back[:, :width], src, "exact.add", "xrgb8888", "argb8888"))


def test_one_bit_of_alpha_is_always_a_select():
    assert program_for("exact.over", "rgb565", "argb1555").cases[-1].result.op == "select"


@pytest.mark.parametrize(
    ("mode", "format", "options", "hides"),
    [
        ("exact.over", "xrgb8888", {}, True),
        ("exact.over", "argb8888", {}, True),
        ("exact.over", "pargb8888", {}, True),
        ("exact.over", "rgb555", {}, True),
        ("kirikiri.alpha", "xrgb8888", {}, True),
        ("exact.over", "xrgb8888", {"opacity": 160}, False),
        ("exact.over", "xrgb8888", {"key": 0}, False),
        ("exact.multiply", "xrgb8888", {}, False),
        ("kirikiri.ps_normal", "xrgb8888", {}, False),  # its weight stops at 127 of 128
        ("kirikiri.opaque", "argb8888", {"dst_alpha": "keep"}, False),
    ],
)
def test_which_modes_hide(mode, format, options, hides):
    assert program_for(mode, format, **options).hides == hides


def test_what_is_hidden_has_no_effect():
    rng, hiders = np.random.default_rng(0), [each for each in each_mode() if Program(each[0]).hides]
    for recipe, numbers in hiders:
        first, second = reference.noise(rng, (2, 500), recipe.format)
        src = reference.noise(rng, 500, recipe.src_format) | recipe.src_format.alpha
        differences = recipe.reference(first, src, numbers) ^ recipe.reference(second, src, numbers)
        assert np.all((differences == 0) | (differences == (first ^ second) & recipe.format.spare_mask))
    assert len(hiders) > 20
