"""Kirikiri Z's layer modes, as its SIMD routines (`kirikiri`) and its portable ones (`kirikiri_c`) draw them.

`dst_alpha` says what the destination's alpha is: a by-product (`ignore`), held (`keep`), or combined with
the source's (`straight`, `premultiplied`).
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from inkblit.engines import ideals
from inkblit.engines.kirikiri_math import Call, burn, lift, mix, mul, over_c, soft, u255, u256, union, weight
from inkblit.formats import Format
from inkblit.mode import Engine, Formula, Ideal
from inkblit.ops import Int, maximum, minimum, where, within
from inkblit.options import OPACITY, Choice, Color, Option
from inkblit.pixel import Float, Paint, Pixel, Real, choose

SIMD = Engine(
    "kirikiri",
    "Recorded from the engine's SSE2 routines, inside a run of like pixels. A real frame can differ at "
    "the ends of rows, in mixed groups of pixels and with AVX2.",
)
PORTABLE = Engine("kirikiri_c", "Recorded from the engine's portable C routines.")

ANY_ALPHA = ("ignore", "keep", "straight", "premultiplied")
COLOR_ONLY = ("ignore", "keep")

Channel = Callable[[Int, Int], Int]


def _usual_dst_alpha(format: Format, choices: tuple[str, ...]) -> str:
    """The choice that keeps an opaque picture opaque."""
    if not format.alpha:
        return choices[0]
    wanted = "premultiplied" if format.premultiplied else "straight"
    return wanted if wanted in choices else "keep" if choices == COLOR_ONLY else "ignore"


def _add(
    name: str,
    text: str,
    rule: Formula,
    choices: tuple[str, ...],
    *more: Option,
    ideal: Ideal,
    straight: Ideal | None = None,
    **traits: Any,
) -> None:
    """Add `rule(d, s, call)` to both profiles. `straight` is the ideal for that `dst_alpha`, if it differs."""

    def chosen_ideal(d: Real, s: Real, dst_alpha: str | None, **options: Any) -> Float:
        is_straight = (dst_alpha or _usual_dst_alpha(d.format, choices)) == "straight"
        return (straight if straight and is_straight else ideal)(d, s, **options)

    def in_profile(simd: bool) -> Formula:
        def formula(d: Pixel, s: Pixel, opacity: Int, dst_alpha: str | None, **options: Any) -> Paint:
            call = Call(simd, opacity, dst_alpha or _usual_dst_alpha(d.format, choices))
            paint = rule(d, s, call, **options)
            return paint._replace(where=paint.where & (opacity != 0))

        return formula

    for engine in (SIMD, PORTABLE):
        options = (OPACITY, *more, Choice("dst_alpha", choices))
        engine.add(name, text, in_profile(engine is SIMD), *options, ideal=chosen_ideal, **traits)


def _mode(choices: tuple[str, ...], *more: Option, **traits: Any) -> Callable[[Formula], Formula]:
    def add(rule: Formula) -> Formula:
        _add(rule.__name__, rule.__doc__ or "", rule, choices, *more, **traits)
        return rule

    return add


def _plain(d: Pixel, s: Pixel, call: Call, color: Channel, as_color: Int = True, otherwise: Int = 0) -> Paint:
    """For `keep` and `ignore`, whose alpha is the colour formula where `as_color`, and else `otherwise`."""
    if call.dst_alpha == "keep":
        return Paint(color(d.c, s.c))
    return Paint(color(d.c, s.c), where(as_color, color(d.a, s.a), otherwise))


def _towards_source(d: Pixel, s: Pixel, call: Call) -> Paint:
    w = where(call.full, 256, call.opacity)
    return _plain(d, s, call, lambda d, s: mix(d, s, w), call.simd or call.full)


def _faded(blend: ideals.Blend, neutral: int) -> Ideal:
    """The ideal in which `opacity` moves the source towards the neutral colour."""
    return lambda d, s, opacity: blend(d.c, ideals.mix(neutral, s.c, opacity / 255))


def _scaled_first(blend: ideals.Blend) -> Ideal:
    return lambda d, s, opacity: blend(d.c, s.c * (s.a * (opacity / 255)))


def _inked(coverage: Callable[[Real], Float]) -> Ideal:
    return lambda d, s, opacity, color: ideals.mix(d.c, color.c, coverage(s) * (opacity / 255))


# Opaque, alpha and additive alpha


@_mode(ANY_ALPHA, ideal=ideals.by_opacity(ideals.normal))
def opaque(d: Pixel, s: Pixel, call: Call) -> Paint:
    """Copy the colour, whatever the source's alpha (ltOpaque)."""
    o = call.opacity
    if call.dst_alpha == "straight":
        faded = Paint(mix(d.c, s.c, weight(o, d.a)), call.unite(d.a, o))
    elif call.dst_alpha == "premultiplied":
        faded = Paint(call.over(d.c, s.c, o), union(d.a, o))
    else:
        return _towards_source(d, s, call)
    return choose(call.full, Paint(s.c, 255), faded)


@_mode(ANY_ALPHA, ideal=ideals.by_alpha(ideals.normal))
def alpha(d: Pixel, s: Pixel, call: Call) -> Paint:
    """Alpha blending (ltAlpha)."""
    a = call.fade(s.a)
    if call.dst_alpha == "premultiplied":
        return Paint(over_c(d.c, mul(s.c, a), a), union(d.a, a))
    if call.dst_alpha == "straight":
        return _on_straight(d, s.c, call, weight(a, d.a), a)
    w = a + (a == 255) if call.simd and call.dst_alpha == "ignore" else a
    return _plain(d, s, call, lambda d, s: mix(d, s, w), call.simd)


def _on_straight(d: Pixel, c: Int, call: Call, w: Int, a: Int) -> Paint:
    """At full opacity the SIMD routines skip empty pixels, copy solid ones, and divide by 256."""
    quick = call.simd & call.full
    color = mix(d.c, c, where(quick & (a == 255), 256, w))
    return Paint(color, where(quick, u256(d.a, a), u255(d.a, a)), where=where(quick, a != 0, True))


@_mode(("ignore", "keep", "premultiplied"), ideal=ideals.premultiplied_over)
def additive_alpha(d: Pixel, s: Pixel, call: Call) -> Paint:
    """Alpha blending of a premultiplied source (ltAddAlpha)."""
    a, c = call.fade(s.a), call.fade(s.c)
    if call.dst_alpha == "ignore":
        return Paint(call.over(d.c, c, a), union(d.a, a) if call.simd else a)
    color = where(call.full, call.over(d.c, c, a), over_c(d.c, c, a))
    return Paint(color, where(call.full, d.a, a) if call.dst_alpha == "keep" else union(d.a, a))


# Modes whose colour ignores the source's alpha


@_mode(COLOR_ONLY, ideal=_faded(ideals.add, 0))
def additive(d: Pixel, s: Pixel, call: Call) -> Paint:
    """Add, ignoring alpha (ltAdditive)."""
    return _plain(d, s, call, lambda d, s: minimum(255, d + call.fade(s)), call.full, d.a)


@_mode(COLOR_ONLY, ideal=_faded(ideals.linear_burn, 1))
def subtractive(d: Pixel, s: Pixel, call: Call) -> Paint:
    """Subtract the source's inverse, ignoring alpha (ltSubtractive)."""
    return _plain(d, s, call, lambda d, s: maximum(0, d - call.fade(255 - s)), call.full, d.a)


@_mode(COLOR_ONLY, ideal=_faded(ideals.multiply, 1))
def multiply(d: Pixel, s: Pixel, call: Call) -> Paint:
    """Multiply, ignoring alpha (ltMultiplicative)."""
    return _plain(d, s, call, lambda d, s: mul(d, 255 - call.fade(255 - s)), call.simd)


@_mode(COLOR_ONLY, ideal=_faded(ideals.dodge, 0))
def dodge(d: Pixel, s: Pixel, call: Call) -> Paint:
    """Colour dodge, ignoring alpha (ltDodge)."""
    return _plain(d, s, call, lambda d, s: minimum(255, mul(d, 65536 // maximum(1, 255 - call.fade(s)))), False)


@_mode(COLOR_ONLY, ideal=ideals.by_opacity(ideals.lighten))
def lighten(d: Pixel, s: Pixel, call: Call) -> Paint:
    """The lighter of each channel, ignoring alpha (ltLighten)."""
    w = where(call.full, 256, call.opacity)
    return _plain(d, s, call, lambda d, s: mix(d, maximum(d, s), w), call.full)


@_mode(COLOR_ONLY, ideal=ideals.by_opacity(ideals.darken))
def darken(d: Pixel, s: Pixel, call: Call) -> Paint:
    """The darker of each channel, ignoring alpha (ltDarken)."""
    w = where(call.full, 256, call.opacity)
    return _plain(d, s, call, lambda d, s: mix(d, minimum(d, s), w), call.full)


@_mode(COLOR_ONLY, ideal=_faded(ideals.screen, 0))
def screen(d: Pixel, s: Pixel, call: Call) -> Paint:
    """Multiply the inverses, ignoring alpha (ltScreen)."""
    # The portable routine forgets the last inversion when it fades, and draws a negative.
    inverts = call.simd or call.dst_alpha == "keep" or call.full

    def color(d: Int, s: Int) -> Int:
        return mul(255 - d, 255 - call.fade(s)) ^ where(inverts, 255, 0)

    return _plain(d, s, call, color, call.simd, where(call.full, 255, 0))


# Photoshop-compatible modes. The SIMD routines weigh in 7 bits, so no pixel gets the full effect.


def _ps_weight(s: Pixel, call: Call) -> tuple[Int, int]:
    """The source's weight, and its number of bits."""
    return (call.fade(s.a >> 1), 7) if call.simd else (call.fade(s.a), 8)


def _photoshop(
    name: str, text: str, f: Callable[[Int, Int, Call], Int], real: ideals.Blend, blends_alpha: bool = True
) -> None:
    def rule(d: Pixel, s: Pixel, call: Call) -> Paint:
        w, bits = _ps_weight(s, call)

        def towards(x: Int, y: Int) -> Int:
            return minimum(255, x + ((y - x) * w >> bits)) if call.simd else mix(x, y, w)

        paint = _plain(d, s, call, lambda d, s: towards(d, within(f(d, s, call), 0, 257)), call.simd)
        by_product = call.simd and call.dst_alpha == "ignore" and not blends_alpha
        return paint._replace(a=towards(d.a, 0)) if by_product else paint

    _add(f"ps_{name}", text, rule, COLOR_ONLY, ideal=ideals.by_alpha(real))


def _light(d: Int, s: Int, dark: Int, call: Call) -> Int:
    darker = (d * s >> 7 if call.simd else 2 * d * s // 255) - d
    return d + where(dark, darker, 2 * s - 255 - darker)


def _gamma(d: Float, s: Float) -> Float:
    return d ** np.where(s < 0.5, 2 * (1 - s), 0.5 / s)


_photoshop("normal", "Photoshop's normal (ltPsNormal).", lambda d, s, _: s, ideals.normal)
_photoshop("additive", "Photoshop's linear dodge (ltPsAdditive).", lambda d, s, _: minimum(255, d + s), ideals.add)
_photoshop(
    "subtractive",
    "Photoshop's linear burn (ltPsSubtractive).",
    lambda d, s, _: maximum(0, d + s - 255),
    ideals.linear_burn,
)
_photoshop("multiply", "Photoshop's multiply (ltPsMultiplicative).", lambda d, s, _: mul(d, s), ideals.multiply)
_photoshop("screen", "Photoshop's screen (ltPsScreen).", lambda d, s, _: d + s - mul(s, d), ideals.screen)
_photoshop(
    "overlay", "Photoshop's overlay (ltPsOverlay).", lambda d, s, call: _light(d, s, d < 128, call), ideals.overlay
)
_photoshop(
    "hard_light",
    "Photoshop's hard light (ltPsHardLight).",
    lambda d, s, call: _light(d, s, s < 128, call),
    ideals.hard_light,
)
_photoshop("soft_light", "A gamma curve like soft light (ltPsSoftLight).", lambda d, s, _: soft(d, s), _gamma, False)
_photoshop("color_dodge", "Photoshop's colour dodge (ltPsColorDodge).", lambda d, s, _: lift(d, s), ideals.dodge, False)
_photoshop("color_burn", "Photoshop's colour burn (ltPsColorBurn).", lambda d, s, _: burn(d, s), ideals.burn, False)
_photoshop("lighten", "Photoshop's lighten (ltPsLighten).", lambda d, s, _: maximum(d, s), ideals.lighten)
_photoshop("darken", "Photoshop's darken (ltPsDarken).", lambda d, s, _: minimum(d, s), ideals.darken)
_photoshop("difference", "Photoshop's difference (ltPsDifference).", lambda d, s, _: abs(d - s), ideals.difference)
_photoshop(
    "exclusion", "Photoshop's exclusion (ltPsExclusion).", lambda d, s, _: d + s - (d * s >> 7), ideals.exclusion
)


@_mode(COLOR_ONLY, ideal=_scaled_first(ideals.dodge))
def ps_color_dodge5(d: Pixel, s: Pixel, call: Call) -> Paint:
    """Photoshop 5's colour dodge, which scales the source first (ltPsColorDodge5)."""
    w, bits = _ps_weight(s, call)
    return _plain(d, s, call, lambda d, s: lift(d, s * w >> bits), False)


@_mode(COLOR_ONLY, ideal=_scaled_first(ideals.difference))
def ps_difference5(d: Pixel, s: Pixel, call: Call) -> Paint:
    """Photoshop 5's difference, which scales the source first (ltPsDifference5)."""
    w, bits = _ps_weight(s, call)
    return _plain(d, s, call, lambda d, s: abs(d - (s * w >> bits)), call.simd, d.a)


# Companion operations


@_mode(("keep", "straight", "premultiplied"), Color(), reads_source=False, ideal=_inked(lambda s: 1))
def fill(d: Pixel, s: Pixel, call: Call, color: Pixel) -> Paint:
    """Paint `color`, whose alpha is not read (colorRect)."""
    o, c = call.opacity, color.c
    if call.dst_alpha == "keep":
        return Paint(where(call.full, c, within(d.c * (255 - o) + c * o, 0, 0xFFFF) >> 8))
    if call.dst_alpha == "straight":
        faded = Paint(mix(d.c, c, weight(o, d.a)), u256(d.a, o))
    else:
        q = o + (o >> 7) if call.simd else o
        faded = Paint(call.over(d.c, mul(c, q), q), union(d.a, q))
    return choose(call.full, Paint(c, 255), faded)


def _each_by_its_alpha(d: Real, s: Real, opacity: int) -> Float:
    share = opacity / 255
    return ideals.mix(d.c, s.c, np.divide(share * s.a, ideals.mix(1, s.a, share)))


@_mode(("ignore", "straight", "premultiplied"), ideal=ideals.by_opacity(ideals.normal), straight=_each_by_its_alpha)
def cross_fade(d: Pixel, s: Pixel, call: Call) -> Paint:
    """From the destination at opacity 0 to the source at 255 (the crossfade transition)."""
    o = call.opacity
    q = o + (o >> 7)
    if call.dst_alpha == "ignore":
        return _towards_source(d, s, call)
    if call.dst_alpha == "straight":
        between = Paint(mix(d.c, s.c, weight(mul(s.a, q), mul(d.a, 256 - q))), mix(d.a, s.a, q))
    else:
        between = Paint(mix(d.c, s.c, o), mix(d.a, s.a, o))
    return choose(call.full, Paint(s.c, s.a), between)


def _ink_on_opaque(d: Pixel, c: Int, call: Call, w: Int) -> Paint:
    by_product = mix(d.a, 0, w) if call.simd else 0
    return Paint(mix(d.c, c, w), by_product if call.dst_alpha == "ignore" else None)


@_mode(ANY_ALPHA, Color(), ideal=_inked(lambda s: s.a))
def color_map(d: Pixel, s: Pixel, call: Call, color: Pixel) -> Paint:
    """Paint `color` through the source's alpha, as 256 levels of coverage (FreeType text)."""
    k, c = call.fade(s.a), color.c
    solid = call.simd & (k == 255)
    if call.dst_alpha == "straight":
        return Paint(mix(d.c, c, weight(k, d.a)), u255(d.a, k))
    if call.dst_alpha == "premultiplied":
        return choose(solid, Paint(c, 255), Paint(call.over(d.c, mul(c, k), k), union(d.a, k)))
    return _ink_on_opaque(d, c, call, k + solid if call.dst_alpha == "ignore" else k)


@_mode(ANY_ALPHA, Color(), ideal=_inked(lambda s: np.minimum(s.a * 255 / 64, 1)))
def color_map65(d: Pixel, s: Pixel, call: Call, color: Pixel) -> Paint:
    """Paint `color` through the source's alpha, as coverage from 0 to 64 (GDI text)."""
    k, c = call.fade(minimum(s.a, 64)), color.c
    j = minimum(255, 4 * k)
    if call.dst_alpha == "straight":
        return _on_straight(d, c, call, weight(k, d.a, 64), j)
    if call.dst_alpha == "premultiplied":
        return Paint(call.over(d.c, mul(c, 4 * k), 4 * k if call.simd else j), union(d.a, 4 * k))
    return _ink_on_opaque(d, c, call, 4 * k)


@SIMD.mode(ideal=ideals.premultiply)
@PORTABLE.mode(ideal=ideals.premultiply)
def premultiply(d: Pixel, s: Pixel) -> Paint:
    """Convert the source from straight to additive alpha."""
    return Paint(mul(s.c, s.a), s.a)


@SIMD.mode(ideal=ideals.unpremultiply)
@PORTABLE.mode(ideal=ideals.unpremultiply)
def unpremultiply(d: Pixel, s: Pixel) -> Paint:
    """Convert the source from additive to straight alpha."""
    return Paint(where(s.a == 0, 0, minimum(255, 255 * s.c // maximum(1, s.a))), s.a)


_GREY = {"mixes_colors": True, "ideal": ideals.grey(54, 183, 19)}


@SIMD.mode(**_GREY)
@PORTABLE.mode(**_GREY)
def grayscale(d: Pixel, s: Pixel) -> Paint:
    """The source in grey (doGrayScale)."""
    red, green, blue = s.channels
    return Paint((54 * red.c + 183 * green.c + 19 * blue.c) >> 8, s.a)
