"""What the engines' public documents say, with their errata.

The documents are Kirikiri Z's manual, FusionWiki's "Ink effect", the Sphere wiki's "Color masking" and
Fan Yipe's article on blending under DirectDraw. Most claims are checked on the NumPy reference, which the
recorded cases tie to the compiled code; the worked examples go through `blend`.
"""

import hashlib

import numpy as np
import pytest

import inkblit as ib
from inkblit.engines import kirikiri_math
from inkblit.formats import find_format
from tests import reference
from tests.conformance.inputs import probe

OPAQUE = 0xFF000000
D, S = np.indices((256, 256))
"""Every pair of levels."""
BACK, FRONT = (words | OPAQUE for words in probe(4096))
PROFILES = ["kirikiri", "kirikiri_c"]


def rgb(red, green, blue):
    return OPAQUE | red << 16 | green << 8 | blue


def channels(words):
    return np.stack([np.asarray(words, np.int64) >> shift & 255 for shift in (16, 8, 0)])


def blend(dst, src, mode, **options):
    return reference.blend(dst, src, mode, "argb8888", "argb8888", **options)


def levels(mode, d=D, s=S, alpha=255, **options):
    """One channel of the result on an opaque screen."""
    return reference.blend(d, alpha << 24 | s, mode, "xrgb8888", "argb8888", **options).astype(int) & 255


def one(dst, src, mode, **options):
    return int(ib.blend(np.array([dst], np.uint32), src, mode, **options)[0])


# Kirikiri Z's manual, whose formulas are on real numbers from 0 to 1


def dodge(d, s):
    return np.minimum(1, (d + 1e-9) / (1 - s + 1e-9))  # 0 / 0 is white


def overlay(d, s):
    return np.where(d < 0.5, 2 * d * s, 1 - 2 * (1 - d) * (1 - s))


def by_alpha(f):
    return lambda d, s, a: d + (f(d, s) - d) * a


# Each formula, and how many levels the two profiles may be from it. The manual gives no rounding: a
# division by 256 costs a level, and the SIMD routines' 7-bit weight costs two more.
MANUAL = {
    "opaque": (lambda d, s, a: s, 0, 0),
    "alpha": (by_alpha(lambda d, s: s), 2, 2),
    "additive_alpha": (lambda d, s, a: np.minimum(1, d * (1 - a) + s), 2, 2),
    "additive": (lambda d, s, a: np.minimum(1, d + s), 0, 0),  # the manual repeats the formula above
    "subtractive": (lambda d, s, a: np.maximum(0, d + s - 1), 0, 0),
    "multiply": (lambda d, s, a: d * s, 2, 2),
    "dodge": (lambda d, s, a: np.where(d == 0, 0, dodge(d, s)), 1, 1),
    "lighten": (lambda d, s, a: np.maximum(d, s), 0, 0),
    "darken": (lambda d, s, a: np.minimum(d, s), 0, 0),
    "screen": (lambda d, s, a: 1 - (1 - d) * (1 - s), 2, 2),
    "ps_additive": (by_alpha(lambda d, s: np.minimum(1, d + s)), 3, 2),
    "ps_subtractive": (by_alpha(lambda d, s: np.maximum(0, d + s - 1)), 3, 2),
    "ps_multiply": (by_alpha(lambda d, s: d * s), 3, 3),
    "ps_screen": (by_alpha(lambda d, s: 1 - (1 - d) * (1 - s)), 3, 2),
    "ps_overlay": (by_alpha(overlay), 3, 2),
    "ps_hard_light": (by_alpha(lambda d, s: overlay(s, d)), 3, 2),
    # The manual leaves this formula out. It is a gamma curve, and not the W3C's soft light.
    "ps_soft_light": (by_alpha(lambda d, s: d ** np.where(s < 0.5, 2 * (1 - s), 0.5 / (s + 1e-9))), 3, 3),
    "ps_color_dodge": (by_alpha(dodge), 3, 3),
    "ps_color_burn": (by_alpha(lambda d, s: 1 - dodge(1 - d, 1 - s)), 3, 2),
    "ps_lighten": (by_alpha(np.maximum), 3, 2),
    "ps_darken": (by_alpha(np.minimum), 3, 2),
    "ps_difference": (by_alpha(lambda d, s: abs(d - s)), 3, 2),
    "ps_difference5": (lambda d, s, a: abs(d - s * a), 3, 2),
    "ps_exclusion": (by_alpha(lambda d, s: d + s - 2 * d * s), 4, 3),
}
ALPHAS = [0, 1, 64, 127, 128, 200, 254, 255]


@pytest.mark.parametrize("name", MANUAL)
def test_kirikiri_is_near_the_manuals_formula(name):
    formula, *tolerances = MANUAL[name]
    for profile, tolerance in zip(PROFILES, tolerances, strict=True):
        for a in ALPHAS:
            error = levels(f"{profile}.{name}", alpha=a) - 255 * formula(D / 255, S / 255, a / 255)
            assert abs(error).max() <= tolerance + 1e-6, f"{profile} at alpha {a}"


@pytest.mark.parametrize("profile", PROFILES)
def test_photoshop_5_dodge_scales_the_source_first(profile):
    """Dividing magnifies the scaled source's error, so that is what is bounded: up to 3 levels too low."""
    for a in ALPHAS:
        result, scaled = levels(f"{profile}.ps_color_dodge5", alpha=a), S * a / 255
        assert np.all(result <= 255 * dodge(D / 255, scaled / 255) + 1e-6)
        assert np.all(result >= 255 * dodge(D / 255, np.maximum(0, scaled - 3) / 255) - 1)


NEUTRAL = {
    0: "additive dodge lighten ps_additive ps_screen ps_color_dodge ps_color_dodge5 ps_lighten "
    "ps_difference ps_difference5 ps_exclusion",
    128: "ps_overlay ps_hard_light ps_soft_light",
    255: "subtractive darken ps_subtractive ps_color_burn ps_darken",
}


@pytest.mark.parametrize(("name", "level"), [(name, s) for s in NEUTRAL for name in NEUTRAL[s].split()])
def test_a_neutral_colour_changes_nothing(name, level):
    for a in ALPHAS:
        assert np.array_equal(levels(f"kirikiri.{name}", D[:, 0], level, a), D[:, 0]), f"alpha {a}"


@pytest.mark.parametrize(("name", "level"), [("multiply", 255), ("ps_multiply", 255), ("screen", 0)])
def test_three_neutral_colours_are_a_level_off(name, level):
    assert abs(levels(f"kirikiri.{name}", D[:, 0], level) - D[:, 0]).max() == 1


@pytest.mark.parametrize(
    "name", ["opaque", "additive", "subtractive", "multiply", "dodge", "lighten", "darken", "screen"]
)
def test_the_older_kirikiri_modes_ignore_alpha(name):
    assert np.array_equal(levels(f"kirikiri.{name}", alpha=0), levels(f"kirikiri.{name}", alpha=255))


def test_kirikiri_loses_a_level_of_white():
    assert one(OPAQUE, 0xFFFFFFFF, "kirikiri.alpha", dst_alpha="keep") == rgb(254, 254, 254)


@pytest.mark.parametrize(
    ("table", "sha256"),
    [
        (
            lambda: kirikiri_math.weight(D, S),
            "f70699cb2e54cb8389236a0c6c3971fed0971dade1a70aaf8adb0aca71bd941c",
        ),
        (
            lambda: kirikiri_math.weight(D[:65], S[:65], 64),
            "a9c193282b19d75975f2c5fdb372223f831d4d7ed11f3574252f6683061723b6",
        ),
        (
            lambda: kirikiri_math.soft(S, D),
            "d239a0fe8a362ae871c89011e867cc07c809d2ae4e163ee2ba28517e6132b57b",
        ),
    ],
    ids=["W[a][da]", "W64[k][da]", "soft[s][d]"],
)
def test_the_digests_of_kirikiris_tables(table, sha256):
    assert hashlib.sha256(table().astype(np.uint8).tobytes()).hexdigest() == sha256


# FusionWiki's ink effects


@pytest.mark.parametrize(
    ("first", "second", "results"),
    [
        ((255, 0, 0), (0, 255, 0), [(0, 0, 0), (255, 255, 0), (255, 255, 0)]),
        # The wiki has cyan for this OR.
        ((0, 255, 255), (255, 0, 255), [(0, 0, 255), (255, 255, 255), (255, 255, 0)]),
        ((255, 255, 255), (0, 0, 0), [(0, 0, 0), (255, 255, 255), (255, 255, 255)]),
    ],
)
def test_the_bitwise_table(first, second, results):
    for mode, expected in zip(["mmf2.and", "mmf2.or", "mmf2.xor"], results, strict=True):
        assert one(rgb(*first), rgb(*second), mode) == one(rgb(*second), rgb(*first), mode) == rgb(*expected)


def test_and_never_brightens_and_or_never_darkens():
    assert np.all(levels("mmf2.and") <= np.minimum(D, S))
    assert np.all(levels("mmf2.or") >= np.maximum(D, S))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("none", S),
        ("inverted", 255 - S),
        ("add", np.minimum(D + S, 255)),
        ("subtract", np.maximum(D - S, 0)),
    ],
)
def test_solid_ink_effects_do_not_round(name, expected):
    assert np.array_equal(levels(f"mmf2.{name}"), expected)


@pytest.mark.parametrize(("transparency", "expected"), [(0, S), (64, (D + S) // 2), (128, D)])
def test_semi_transparent_goes_from_solid_to_invisible(transparency, expected):
    assert np.array_equal(levels("mmf2.semi_transparent", transparency=transparency), expected)


def test_the_wikis_monochrome_is_the_average_of_the_channels():
    assert np.all(channels(blend(BACK, FRONT, "mmf2.monochrome_average")) == channels(FRONT).sum(axis=0) // 3)


def test_the_two_monochromes_disagree_on_red():
    assert one(OPAQUE, rgb(255, 0, 0), "mmf2.monochrome_average") == rgb(85, 85, 85)
    assert one(OPAQUE, rgb(255, 0, 0), "mmf2.monochrome") == rgb(79, 79, 79)


@pytest.mark.parametrize(
    "name", ["none", "semi_transparent", "inverted", "xor", "and", "or", "monochrome", "add", "subtract"]
)
def test_which_ink_effects_depend_on_the_background(name):
    def depends(alpha):
        options = {"transparency": 50} if name == "semi_transparent" else {}
        return np.ptp(levels(f"mmf2.{name}", alpha=alpha, **options), axis=0).any()

    assert depends(255) == (name not in ("none", "inverted", "monochrome"))
    assert depends(128)


# The Sphere wiki's colour masks

SHAPERS = ["sphere.image_blend", "sphere.surface_blend"]


@pytest.mark.parametrize("mode", SHAPERS)
def test_a_white_mask_changes_nothing(mode):
    assert np.array_equal(ib.blend(BACK, FRONT, mode, color=0xFFFFFFFF), FRONT)


@pytest.mark.parametrize("mode", SHAPERS)
def test_a_white_pixel_takes_the_masks_colour(mode):
    for level in range(256):
        mask = rgb(level, 255 - level, level * 7 & 255)
        assert one(0xFF123456, 0xFFFFFFFF, mode, color=mask) == mask


@pytest.mark.parametrize("mode", SHAPERS)
def test_shaping_with_red_leaves_no_green_or_blue(mode):
    assert np.array_equal(ib.blend(BACK, FRONT, mode, color=rgb(255, 0, 0)), FRONT & 0xFFFF0000)


@pytest.mark.parametrize(("mode", "excess"), [("sphere.surface_blend", {0}), ("sphere.image_blend", {0, 1})])
def test_shaping_is_the_wikis_product_only_on_surfaces(mode, excess):
    s = np.arange(256)
    assert {x for m in range(256) for x in levels(mode, 0, s, color=OPAQUE | m) - s * m // 255} == excess


def test_the_mask_shapes_alpha_too():
    assert one(OPAQUE, 0xFFFFFFFF, "sphere.image_blend", color=0x80FFFFFF) == rgb(128, 128, 128)


def test_averaging_with_red_keeps_some_green_and_blue():
    assert one(0xFFFFFFFF, None, "sphere.apply_color_mask", color=0x80FF0000) == rgb(255, 127, 127)


@pytest.mark.parametrize("ratio", [0, 51, 128, 255])
def test_apply_color_mask_mixes_by_the_colours_alpha_and_not_by_half(ratio):
    result = levels("sphere.apply_color_mask", color=ratio << 24 | 200)
    assert np.array_equal(result, (200 * ratio + D * (255 - ratio)) // 255)


def test_averaging_in_equal_and_unequal_ratios():
    assert np.array_equal(levels("sphere.blend_colors"), (D + S) // 2)
    assert np.array_equal(levels("sphere.blend_colors_weighted", weights=(2, 5)), (2 * D + 5 * S) // 7)


# The DirectDraw article


@pytest.mark.parametrize("name", ["rgb565", "rgb555", "xrgb8888", "rgba8888"])
def test_the_article_saturates_each_field_under_its_mask(name):
    """Its routine stores only 16 bits and wraps at bit 31; neither slip is kept."""
    format = find_format(name)
    dst, src = (words.astype(format.dtype) for words in probe())
    fields = [(dst.astype(np.int64) & m, src & m, m) for m in (format.red, format.green, format.blue)]
    for mode, expected in [
        ("directdraw.additive", sum(np.minimum(d + s, mask) for d, s, mask in fields)),
        ("directdraw.subtractive", sum(np.maximum(d - s, 0) for d, s, mask in fields)),
    ]:
        assert np.array_equal(ib.blend(dst, src, mode, format=format) & format.color_mask, expected)


@pytest.mark.parametrize("name", ["multiplicative", "divisive", "minimum"])
def test_white_is_neutral_in_directdraw(name):
    every = np.arange(1 << 16)
    assert np.array_equal(reference.blend(every, 0xFFFF, f"directdraw.{name}", "rgb565", "rgb565"), every)


def test_the_half_and_half_trick_loses_a_level_that_alpha5_keeps():
    white = np.array([0xFFFF], np.uint16)
    assert ib.blend(white, white, "directdraw.alpha_half")[0] == 0xF7DE
    assert ib.blend(white, white, "directdraw.alpha5", opacity=128)[0] == 0xFFFF


@pytest.mark.parametrize("extra", [{"dst_key": 0xFFFFFF}, {"mask": np.ones(2, bool), "opacity": ib.Plane([255, 255])}])
def test_a_keyed_index_is_never_taken_for_a_colour(extra):
    screen = ib.Surface.new((2, 1), color="white")
    screen.blit(ib.Surface(np.array([[0, 1]], np.uint8), palette=[0xFFFF0000, 0xFF000000]), key=0, **extra)
    assert (screen.pixels & 0xFFFFFF).tolist() == [[0xFFFFFF, 0]]
