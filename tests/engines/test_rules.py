"""The rules that hold for every mode, and each engine's rules that have no recorded case.

Wide sweeps run on the NumPy reference, and a seeded sample ties the compiled kernels to it.
"""

import random
from dataclasses import replace

import numpy as np
import pytest

import inkblit as ib
from inkblit.formats import NAMED, find_format
from inkblit.options import REQUIRED, Choice, Color, Pair
from tests import reference
from tests.conformance.inputs import probe
from tests.engines.test_exact import ERASERS

MODES = {mode.name: mode for mode in ib.modes()}
ARGB8888 = find_format("argb8888")
FORMATS = [
    *NAMED.values(),
    ib.Format(16, 0x0007, 0x03F8, 0x0C00, 0x7000),  # 3, 7 and 2 bits, 3 of alpha and a spare one
    ib.Format(16, 0xFF00, 0x0080, 0x003E),  # the widest field and the narrowest
    ib.Format(32, 0x7F000000, 0x000FF000, 0x000001F8, 0x00E00000),  # green crosses the word's middle
    ib.Format(32, 0x0000FF00, 0x00FF0000, 0xFF000000),  # whole bytes, and the spare one lowest
]
SCREENS16 = [format for format in FORMATS if format.bits == 16]


def named(*prefixes):
    return [name for name in MODES if name.startswith(prefixes)]


def erases(mode):
    """Under these operators a clear source changes the destination, so an opacity of 0 does too."""
    return mode.replace("pixman.", "exact.") in ERASERS


def pixels(format, src_format):
    dst, src = probe(256)
    return dst.astype(find_format(format).dtype), src.astype(find_format(src_format).dtype)


def blend(dst, src, mode, format="argb8888", src_format=None, **options):
    return reference.blend(dst, src, mode, format, src_format or format, **options).astype(np.int64)


def some_value(rng, option):
    if isinstance(option, Choice):
        return rng.choice(option.values)
    if isinstance(option, Color):
        return rng.choice([0, 0xFFFFFFFF, 0xFF000000 | rng.getrandbits(24), rng.getrandbits(32)])

    def number():
        return rng.choice([option.lo, option.hi, *(rng.randint(option.lo, option.hi) for _ in range(3))])

    return (number(), number()) if isinstance(option, Pair) else number()


def some_options(rng, mode, format=ARGB8888, src_format=ARGB8888):
    """Every required option and most of the others, at their ends or between."""
    if mode == "directdraw.alpha5" and format.bits < src_format.bits and src_format.alpha:
        return {}
    return {
        name: some_value(rng, option)
        for name, option in MODES[mode].options.items()
        if option.default is REQUIRED or rng.random() < 0.7
    }


def some_calls(mode, formats=FORMATS, src_formats=FORMATS):
    """Formats and options: each destination format, under a source of its own format and of another."""
    rng = random.Random(mode)
    for format in formats:
        for src_format in (format if format in src_formats else src_formats[0], rng.choice(src_formats)):
            yield format, src_format, some_options(rng, mode, format, src_format)


def masks(format):
    return format.red, format.green, format.blue


def field(words, mask):
    return (words.astype(np.int64) & mask) // (mask & -mask)


def byte(words, mask):
    """A field as 8 bits, by repeating its pattern. A missing alpha is opaque."""
    if not mask:
        return np.full(words.shape, 255)
    bits = mask.bit_count()
    return np.array([int((f"{value:0{bits}b}" * 8)[:8], 2) for value in range(1 << bits)])[field(words, mask)]


def widen(words, format):
    fields = zip((*masks(format), format.alpha), (16, 8, 0, 24), strict=True)
    return sum(byte(words, mask) << shift for mask, shift in fields)


def narrow(argb, format):
    fields = zip((*masks(format), format.alpha), (24, 16, 8, 32), strict=True)
    return sum((argb >> top - mask.bit_count() & (1 << mask.bit_count()) - 1) * (mask & -mask) for mask, top in fields)


def assert_fields(mode, formats, expected):
    """`expected(d, s, sa, bits, shift, **options)` gives one field, from the raw `d` and the bytes `s`, `sa`.

    `shift` finds the same channel in an `0xAARRGGBB` colour. The other bits must stay.
    """
    for format, src_format, options in some_calls(mode, formats):
        dst, src = pixels(format, src_format)
        wide, word = widen(src, src_format), dst.astype(np.int64) & ~format.color_mask
        for mask, shift in zip(masks(format), (16, 8, 0), strict=True):
            new = expected(field(dst, mask), wide >> shift & 255, wide >> 24, mask.bit_count(), shift, **options)
            word |= new * (mask & -mask)
        result = blend(dst, src, mode, format, src_format, **options)
        assert np.array_equal(result, word), (format, src_format, options)


# Every mode


@pytest.mark.parametrize("mode", MODES)
def test_compiled_equals_the_reference(mode):
    rng = random.Random(mode)
    format, src_format = rng.choice(FORMATS), rng.choice([*FORMATS, *[ARGB8888] * 5])
    dst = reference.noise(np.random.default_rng(1), 1500, format)
    src = reference.noise(np.random.default_rng(2), 1500, src_format)
    options = some_options(rng, mode, format, src_format)
    if rng.random() < 0.25:
        options |= {"key": [0, src_format.color_mask // 4], "dst_key": [0, format.color_mask // 4 * 3]}
    for width in (1, 2, 3, 7, 15, 31, 33, 63, 65, 127, 1500):
        numbers = [option for option in MODES[mode].options.values() if not isinstance(option, Choice)]
        for option in numbers:  # new values, but not the default, which would be another kernel
            value = some_value(rng, option)
            if option.default not in (value, options.get(option.name, option.default)):
                options[option.name] = value
        back, front = dst[-width:], src[-width:]
        result = ib.blend(back, front, mode, format=format, src_format=src_format, **options)
        expected = blend(back, front, mode, format, src_format, **options)
        assert np.array_equal(result, expected), (format, src_format, options, width)


@pytest.mark.parametrize("mode", MODES)
def test_spare_bits_are_kept_and_never_read(mode):
    """This also runs every mode on every format, where the reference checks each promised range."""
    for format, src_format, options in some_calls(mode):
        if mode == "directdraw.copy" and format == src_format:
            continue  # it copies whole words
        if mode in named("snes", "gba", "psx") and "bgr555" in (format, src_format):
            continue  # bit 15 has a meaning there
        dst, src = pixels(format, src_format)
        result = blend(dst, src, mode, format, src_format, **options)
        flipped = blend(dst ^ format.spare_mask, src ^ src_format.spare_mask, mode, format, src_format, **options)
        assert np.all((result ^ dst) & format.spare_mask == 0), (format, src_format, options)
        assert np.all(result ^ flipped == format.spare_mask), (format, src_format, options)


@pytest.mark.parametrize("mode", MODES)
def test_keys_choose_which_pixels_are_drawn(mode):
    for format, src_format, options in random.Random(mode).sample(list(some_calls(mode)), 3):
        dst, src = pixels(format, src_format)
        d, s = dst & format.color_mask, src & src_format.color_mask
        key, dst_key = (words[np.argsort(colors)[[64, 192]]].tolist() for words, colors in [(src, s), (dst, d)])
        keyed = (s >= key[0] & src_format.color_mask) & (s <= key[1] & src_format.color_mask)
        allowed = (d >= dst_key[0] & format.color_mask) & (d <= dst_key[1] & format.color_mask)
        for keys, drawn in [
            ({"key": int(src[0])}, s != s[0]),
            ({"dst_key": int(dst[0])}, d == d[0]),
            ({"key": key, "dst_key": dst_key}, allowed & ~keyed),
        ]:
            formula = "key" in keys and MODES[mode].keyed_formula
            unkeyed = replace(MODES[mode], formula=formula) if formula else mode
            plain = blend(dst, src, unkeyed, format, src_format, **options)
            result = blend(dst, src, mode, format, src_format, **options, **keys)
            assert np.array_equal(result, np.where(drawn, plain, dst)), (format, src_format, keys)


@pytest.mark.parametrize("mode", [name for name in MODES if "opacity" in MODES[name].options and not erases(name)])
def test_opacity_0_changes_no_bit(mode):
    for format, src_format, options in some_calls(mode, FORMATS[::3], SCREENS16 + FORMATS[1:2]):
        dst, src = pixels(format, src_format)
        if mode in named("pygame") and format.bits == 32 and format.colors == src_format.colors:
            dst |= 0 if src_format.alpha else format.alpha  # SDL makes the destination opaque at any opacity
        if mode == "pygame.blit":
            dst |= format.alpha & -format.alpha  # pygame gives a clear pixel the source's colour at any opacity
        assert np.array_equal(blend(dst, src, mode, format, src_format, **options | {"opacity": 0}), dst)


@pytest.mark.parametrize("mode", named("kirikiri", "mmf2", "sphere", "directdraw", "snes", "gba", "psx"))
def test_engines_take_premultiplied_bytes_as_they_are(mode):
    rng = random.Random(mode)
    options = some_options(rng, mode)
    if "dst_alpha" in MODES[mode].options:
        options["dst_alpha"] = some_value(rng, MODES[mode].options["dst_alpha"])
    dst, src = probe()
    assert np.array_equal(blend(dst, src, mode, "pargb8888", **options), blend(dst, src, mode, **options))


def usual_dst_alpha(mode, format):
    name = mode.split(".")[1]
    if not format.alpha:
        return "keep" if name == "fill" else "ignore"
    if name not in ("opaque", "alpha", "additive_alpha", "fill", "cross_fade", "color_map", "color_map65"):
        return "keep"
    return "premultiplied" if format.premultiplied else "ignore" if name == "additive_alpha" else "straight"


@pytest.mark.parametrize("mode", named("kirikiri", "sphere"))
def test_without_a_rule_fields_widen_and_narrow(mode):
    """This also checks Kirikiri's default `dst_alpha`, and that a format without alpha reads as opaque."""
    has_16_bit_rules = mode in named("sphere.image", "sphere.surface_to", "sphere.apply")
    formats = [format for format in FORMATS if format.bits == 32 or not has_16_bit_rules]
    for format, src_format, options in some_calls(mode, formats):
        dst, src = pixels(format, src_format)
        usual = {"dst_alpha": usual_dst_alpha(mode, format)} if "dst_alpha" in MODES[mode].options else {}
        wide = blend(widen(dst, format), widen(src, src_format), mode, **usual | options)
        result = blend(dst, src, mode, format, src_format, **options)
        assert np.array_equal(result & ~format.spare_mask, narrow(wide, format)), (
            format,
            src_format,
            options,
        )


# Options


def assert_refused(mode, error, message, **options):
    dst = np.arange(8, dtype=np.uint32)
    with pytest.raises(error, match=message):
        ib.blend(dst, 0xFFFFFFFF, mode, out=dst, **options)
    assert dst.tolist() == list(range(8))


def test_which_options_are_required():
    required = {
        name: needs
        for name, mode in MODES.items()
        if (needs := [option.name for option in mode.options.values() if option.default is REQUIRED])
    }
    assert required == {
        **{name: ["color"] for name in MODES if name.endswith((".fill", ".color_map", ".color_map65"))},
        "sphere.apply_color_mask": ["color"],
        "sphere.blend_colors_weighted": ["weights"],
        **{name: ["level"] for name in named("snes.brightness")},
        **{name: ["eva", "evb"] for name in named("gba.alpha")},
        **{name: ["evy"] for name in named("gba.brighten", "gba.darken")},
    }
    for mode, needs in required.items():
        assert_refused(mode, ValueError, f"needs the option '{needs[0]}'")


@pytest.mark.parametrize("mode", MODES)
def test_a_bad_option_is_refused_with_a_list_of_the_good_ones(mode):
    good, takes = some_options(random.Random(mode), mode), ".*".join([*MODES[mode].options, "key", "dst_key"])
    assert_refused(mode, ValueError, f"no option 'gamma'.*{takes}", **good, gamma=1)
    for name, option in MODES[mode].options.items():
        for value in ["neither"] if isinstance(option, Choice) else [option.lo - 1, option.hi + 1]:
            bad = {name: (1, value) if isinstance(option, Pair) else value}
            assert_refused(mode, ValueError, f"{name} must be.*{takes}", **good | bad)


@pytest.mark.parametrize(
    ("mode", "options", "error", "message"),
    [
        ("exact.over", {"opacity": 256}, ValueError, r"0\.\.255"),
        ("exact.over", {"opacity": 0.5}, TypeError, "integer"),
        ("exact.over", {"opacity": 255.0}, TypeError, "integer"),
        ("exact.over", {"opacity": True}, TypeError, "integer"),
        ("exact.over", {"opacity": None}, TypeError, "integer"),
        ("exact.over", {"key": 1 << 32}, ValueError, "key"),
        ("exact.over", {"key": [9, 1]}, ValueError, "low, high"),
        ("exact.over", {"key": (1, 2, 3, 4, 5)}, TypeError, "pair"),
        ("exact.over", {"dst_key": 1 << 32}, ValueError, "dst_key"),
        ("exact.ovre", {}, ValueError, r"exact\.over"),
        ("kirikiri.ps_screen", {"dst_alpha": "straight"}, ValueError, r"ignore \| keep"),
        ("kirikiri.additive_alpha", {"dst_alpha": "straight"}, ValueError, "premultiplied"),
        ("kirikiri.fill", {"color": 0, "dst_alpha": "ignore"}, ValueError, "keep"),
        ("kirikiri.cross_fade", {"dst_alpha": "keep"}, ValueError, "ignore"),
        ("kirikiri.grayscale", {"opacity": 255}, ValueError, "no option"),
        ("mmf2.semi_transparent", {"transparency": 129}, ValueError, r"0\.\.128"),
        ("mmf2.add", {"transparency": 0}, ValueError, "no option"),
        ("sphere.image_blend", {"mask_mode": "average"}, ValueError, r"multiply \| add \| subtract"),
        ("sphere.surface_to_screen", {"color": 0}, ValueError, "no option"),
        ("sphere.blend_colors_weighted", {"weights": [0.25, 0.75]}, ValueError, "scale both"),
        ("sphere.blend_colors_weighted", {"weights": [1, (1 << 22) + 1]}, ValueError, "4194304"),
        ("sphere.blend_colors_weighted", {"weights": 3}, TypeError, "pair"),
        ("snes.brightness", {"level": 16}, ValueError, r"0\.\.15"),
        ("gba.darken", {"evy": 32}, ValueError, r"0\.\.31"),
    ],
)
def test_what_a_bad_option_says(mode, options, error, message):
    assert_refused(mode, error, message, **options)


@pytest.mark.parametrize(
    ("mode", "good", "bad"),
    [
        ("exact.over", {"opacity": 1}, {"opacity": 1.0}),
        ("exact.over", {"key": 1}, {"key": 1.0}),
        ("sphere.blend_colors_weighted", {"weights": (1, 2)}, {"weights": (1.5, 2.0)}),
    ],
)
def test_a_float_is_refused_even_after_an_equal_integer(mode, good, bad):
    ib.blend(np.zeros(8, np.uint32), 0xFFFFFFFF, mode, **good)
    assert_refused(mode, (TypeError, ValueError), "integer", **bad)


def test_whole_floats_in_a_pair_count_as_integers():
    assert ib.blend(np.uint32(0), 90, "sphere.blend_colors_weighted", weights=(14.0, 7.0), key=(3.0, 4.0)) == 30


# Kirikiri


def profiles_differ(name, dst_alpha, opacity):
    """The bits in which the portable routines may differ from the SIMD ones."""
    color, alpha, full = 0x00FFFFFF, 0xFF000000, opacity == 255
    if name.startswith("ps_"):  # an 8-bit weight; Photoshop 5's dodge clears alpha in both
        return color | alpha * (dst_alpha == "ignore" and name != "ps_color_dodge5")
    if not full:
        differences = {
            "ignore": dict.fromkeys(["opaque", "cross_fade", "alpha", "multiply", "color_map", "color_map65"], alpha)
            | dict.fromkeys(["additive_alpha", "screen"], color | alpha),
            "straight": {"opaque": alpha},
            "premultiplied": dict.fromkeys(["opaque", "color_map", "color_map65"], color)
            | {"fill": color | alpha * (opacity > 127)},
        }
    else:
        differences = {
            "ignore": dict.fromkeys(["multiply", "screen", "color_map65"], alpha)
            | dict.fromkeys(["alpha", "additive_alpha", "color_map"], color | alpha),
            "keep": {"additive_alpha": color},
            "straight": dict.fromkeys(["alpha", "color_map65"], color | alpha),
            "premultiplied": dict.fromkeys(["additive_alpha", "color_map", "color_map65"], color),
        }
    return differences.get(dst_alpha, {}).get(name, 0)


@pytest.mark.parametrize("name", [mode.split(".")[1] for mode in named("kirikiri.")])
def test_kirikiris_profiles_differ_just_where_listed(name):
    options = MODES[f"kirikiri.{name}"].options
    assert MODES[f"kirikiri_c.{name}"].options == options
    color = {"color": 0x12E07F01} if "color" in options else {}
    choices = options["dst_alpha"].values if options else ()
    calls = [{"dst_alpha": choice, "opacity": o, **color} for choice in choices for o in (100, 200, 255)]
    for call in calls or [{}]:
        simd, portable = (blend(*probe(4096), f"{p}.{name}", **call) for p in ("kirikiri", "kirikiri_c"))
        differing = sum(part for part in (0x00FFFFFF, 0xFF000000) if np.any((simd ^ portable) & part))
        assert differing == profiles_differ(name, call.get("dst_alpha"), call.get("opacity", 255)), call


@pytest.mark.parametrize("mode", [name for name in named("kirikiri") if "color" in MODES[name].options])
def test_kirikiri_never_reads_the_colours_top_byte(mode):
    for dst_alpha in MODES[mode].options["dst_alpha"].values:
        clear, solid = (
            blend(*probe(), mode, color=top | 0x3080F0, opacity=200, dst_alpha=dst_alpha) for top in (0, 0xFF000000)
        )
        assert np.array_equal(clear, solid)


@pytest.mark.parametrize("format", ["argb8888", "pargb8888", "argb1555"])
def test_kirikiris_default_leaves_an_opaque_picture_opaque(format):
    dst, src = pixels(format, "argb8888")
    alpha = find_format(format).alpha
    for mode in named("kirikiri."):
        if "dst_alpha" in MODES[mode].options and mode != "kirikiri.cross_fade":
            options = {"color": 0} if "color" in MODES[mode].options else {}
            for opacity in (1, 128, 255):
                result = blend(dst | alpha, src, mode, format, "argb8888", opacity=opacity, **options)
                assert np.all(result & alpha == alpha), (mode, opacity)


def test_the_portable_screen_fades_to_a_negative():
    simd, portable = (
        blend(*probe(), f"{profile}.screen", opacity=254, dst_alpha="ignore") for profile in ("kirikiri", "kirikiri_c")
    )
    assert np.array_equal(portable, ~simd & 0xFFFFFF)


# Raw fields: Sphere on every 16-bit format, and MMF2 and DirectDraw on every format

INKS = {
    "none": lambda d, s, top, t: s,
    "semi_transparent": lambda d, s, top, t: (d * t + s * (128 - t)) >> 7,
    "inverted": lambda d, s, top, t: top - s,
    "xor": lambda d, s, top, t: d ^ s,
    "and": lambda d, s, top, t: d & s,
    "or": lambda d, s, top, t: d | s,
    "add": lambda d, s, top, t: np.minimum(d + s, top),
    "subtract": lambda d, s, top, t: np.maximum(d - s, 0),
}
GREYS = {
    "monochrome": lambda r, g, b: (5 * r + 9 * g + 2 * b) >> 4,
    "monochrome_average": lambda r, g, b: (r + g + b) // 3,
}


def mmf2_colors(name, dst, src, format, src_format, opacity=255, color=0xFFFFFF, transparent=True, transparency=0):
    """Red, green and blue, at the depths that MMF2 works in on that frame."""
    depths = format.depths if format.bits <= 16 else (8, 8, 8)
    back = [byte(dst, mask) >> 8 - bits for mask, bits in zip(masks(format), depths, strict=True)]
    front = [field(src, m) << bits >> m.bit_count() for m, bits in zip(masks(src_format), depths, strict=True)]
    front[2] += (sum(front) == 0) & (src & src_format.color_mask != 0)
    front = [s * tint // 255 for s, tint in zip(front, color.to_bytes(4)[1:], strict=True)]
    a = byte(src, src_format.alpha) if transparent else 255
    if name == "none":
        name, transparency = "semi_transparent", (255 - opacity) // 2 if opacity else 128
    else:
        a = a * opacity // 255
    for d, s, bits in zip(back, front, depths, strict=True):
        if name in GREYS:
            e = GREYS[name](*(c << 8 - n for c, n in zip(front, depths, strict=True))) >> 8 - bits
        else:
            e = INKS[name](d, s, (1 << bits) - 1, transparency)
        yield np.where(a == 255, e, (e * a + d * (256 - a)) >> 8) << 8 - bits


@pytest.mark.parametrize("name", [*INKS, *GREYS])
def test_mmf2_on_every_format(name):
    for format, src_format, options in some_calls(f"mmf2.{name}"):
        dst, src = pixels(format, src_format)
        src[::4] &= sum(mask & -mask for mask in masks(src_format)) | src_format.alpha  # nearly black
        r, g, b = mmf2_colors(name, dst, src, format, src_format, **options)
        result = blend(dst, src, f"mmf2.{name}", format, src_format, **options)
        expected = narrow(r << 16 | g << 8 | b, format)
        assert np.array_equal(result & format.color_mask, expected), (format, src_format, options)


@pytest.mark.parametrize(
    ("src", "src_format", "format", "expected"),
    [
        (0x010101, "xrgb8888", "rgb565", 0x0001),
        (0x0020, "rgb565", "rgb555", 0x0001),
        (0x7FFF, "rgb555", "rgb565", 0xFFDF),
        (0xFFFF, "rgb565", "xrgb8888", 0xF8FCF8),
    ],
)
def test_mmf2_changes_depth_as_recorded(src, src_format, format, expected):
    black = find_format(format).dtype.type(0)
    assert ib.blend(black, src, "mmf2.none", format=format, src_format=src_format) == expected


@pytest.mark.parametrize("mode", named("mmf2", "sphere.image", "sphere.surface_to", "sphere.apply"))
def test_drawing_to_a_screen_keeps_its_alpha(mode):
    dst, src = probe()
    assert np.array_equal(blend(dst, src, mode, **some_options(random.Random(mode), mode)) >> 24, dst >> 24)


SPHERE = {
    "blend": lambda d, s, sa=None: (d * (256 - sa) + s * (sa + 1)) >> 8,
    "add": lambda d, s, sa=None: np.minimum(d + s, 255),
    "subtract": lambda d, s, sa=None: np.maximum(d - s, 0),
    "multiply": lambda d, s, sa=None: d * (s + 1) >> 8,
}


@pytest.mark.parametrize("name", SPHERE)
def test_sphere_images_on_16_bit_fields(name):
    def expected(d, s, sa, bits, shift, color=None, mask_mode="multiply"):
        low = 8 - bits
        if color is None and name == "multiply":
            return d * ((s >> low) + 1) >> bits
        s = s >> low << low
        if color is not None:
            s, sa = SPHERE[mask_mode](s, color >> shift & 255), SPHERE[mask_mode](sa, color >> 24)
        return SPHERE[name](d << low, s, sa) >> low

    assert_fields(f"sphere.image_{name}", SCREENS16, expected)


def test_sphere_surfaces_on_16_bit_fields():
    def expected(d, s, sa, bits, shift):
        return (d * (256 - sa) >> 8) + (s * (sa + 1) >> 8 >> 8 - bits)

    assert_fields("sphere.surface_to_screen", SCREENS16, expected)


def test_sphere_colour_mask_on_16_bit_fields():
    def expected(d, s, sa, bits, shift, color):
        m, ma, low = color >> shift & 255, color >> 24, 8 - bits
        return (m if ma == 255 else (m * ma + (d << low) * (256 - ma)) >> 8) >> low

    assert_fields("sphere.apply_color_mask", SCREENS16, expected)


@pytest.mark.parametrize("mode", [name for name in named("sphere.surface") if MODES[name].options])
def test_a_white_mask_on_a_surface_is_no_mask(mode):
    for mask_mode in MODES[mode].options["mask_mode"].values:
        assert np.array_equal(blend(*probe(), mode, color=0xFFFFFFFF, mask_mode=mask_mode), blend(*probe(), mode))


@pytest.mark.parametrize("weights", [(1 << 22, 1 << 22), ((1 << 22) - 1, 1), (3, 1 << 22), (5, -(1 << 22))])
def test_sphere_weights_at_their_limits(weights):
    (dst, src), (wd, ws) = probe(), np.maximum(weights, 0)
    expected = (dst.view(np.uint8) * wd + src.view(np.uint8) * ws) // (wd + ws)
    result = ib.blend(dst, src, "sphere.blend_colors_weighted", weights=weights)
    assert np.array_equal(result.view(np.uint8), expected)


def test_sphere_gives_opaque_black_for_no_weight():
    assert np.all(ib.blend(*probe(), "sphere.blend_colors_weighted", weights=(-1, 0)) == 0xFF000000)


DIRECTDRAW = {
    "additive": lambda d, s, top, o: np.minimum(d + s, top),
    "subtractive": lambda d, s, top, o: np.maximum(d - s, 0),
    "maximum": lambda d, s, top, o: np.maximum(d, s),
    "minimum": lambda d, s, top, o: np.minimum(d, s),
    "multiplicative": lambda d, s, top, o: d * s // top,
    "divisive": lambda d, s, top, o: np.where(s, np.minimum(d * top // (s + (s == 0)), top), top * (d > 0)),
    "alpha": lambda d, s, top, o: (s * o + d * (255 - o)) // 255,
    "alpha_half": lambda d, s, top, o: (d >> 1) + (s >> 1),
}


@pytest.mark.parametrize("name", DIRECTDRAW)
def test_directdraw_on_any_masks(name):
    def expected(d, s, sa, bits, shift, opacity=255):
        return DIRECTDRAW[name](d, s >> 8 - bits, (1 << bits) - 1, opacity)

    assert_fields(f"directdraw.{name}", FORMATS, expected)


@pytest.mark.parametrize("format", FORMATS, ids=str)
def test_alpha5_on_any_masks(format):
    dst, src = pixels(format, format)
    for opacity, w in [(7, 0), (8, 1), (128, 16), (254, 31), (255, 32)]:
        result = blend(dst, src, "directdraw.alpha5", format, opacity=opacity)
        for mask in masks(format):
            assert np.array_equal(field(result, mask), (field(src, mask) * w + field(dst, mask) * (32 - w)) >> 5)


@pytest.mark.parametrize("format", SCREENS16, ids=str)
def test_alpha5_blends_a_32_bit_source_by_its_alpha(format):
    dst, src = pixels(format, ARGB8888)
    result, cut, w = blend(dst, src, "directdraw.alpha5", format, ARGB8888), narrow(src, format), src >> 27
    for mask in masks(format):
        d, s = field(dst, mask), field(cut, mask)
        assert np.array_equal(field(result, mask), np.where(w == 31, s, (s * w + d * (32 - w)) >> 5))
    with pytest.raises(ValueError, match="takes no opacity"):
        ib.blend(dst, src, "directdraw.alpha5", format=format, opacity=255)


@pytest.mark.parametrize("format", FORMATS, ids=str)
def test_only_a_copy_between_equal_formats_takes_the_other_bits(format):
    for src_format in FORMATS:
        dst, src = pixels(format, src_format)
        colors = narrow(widen(src, src_format), format) & format.color_mask
        expected = src if src_format == format else colors | dst.astype(np.int64) & ~format.color_mask
        assert np.array_equal(blend(dst, src, "directdraw.copy", format, src_format), expected), src_format


# Consoles


@pytest.mark.parametrize("mode", named("snes", "gba", "psx"))
def test_consoles_narrow_other_formats_to_5_bits(mode):
    bgr555 = find_format("bgr555")
    for format, src_format, options in some_calls(mode, [other for other in FORMATS if other != bgr555]):
        dst, src = pixels(format, src_format)
        front = src if src_format == bgr555 else narrow(widen(src, src_format), bgr555)
        native = blend(narrow(widen(dst, format), bgr555), front, mode, bgr555, **options)
        expected = narrow(widen(native, bgr555), format) & format.color_mask
        expected |= dst.astype(np.int64) & ~format.color_mask
        if mode.startswith("psx") and options.get("textured", 1):
            expected = np.where(front == 0, dst, expected)
        result = blend(dst, src, mode, format, src_format, **options)
        assert np.array_equal(result, expected), (format, src_format, options)


@pytest.mark.parametrize("mode", named("snes", "gba", "psx"))
def test_consoles_read_bit_15_of_other_sources_as_0(mode):
    for format, src_format, options in some_calls(mode, [find_format("bgr555")], FORMATS[:8]):
        dst, src = pixels(format, src_format)
        expected = blend(dst, narrow(widen(src, src_format), format), mode, format, **options)
        assert np.array_equal(blend(dst, src, mode, format, src_format, **options), expected)


@pytest.mark.parametrize(("mode", "expected"), [("gba.darken", 0x3DEF), ("gba.darken_rounded", 0x41F0)])
def test_16_bit_arrays_are_bgr555_for_consoles(mode, expected):
    assert ib.blend(np.array([0xFFFF], np.uint16), 0x7FFF, mode, evy=8)[0] == expected
