"""Multimedia Fusion 2's ink effects, following Clickteam's published arithmetic."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from inkblit.engines import ideals
from inkblit.mode import Engine, Ideal, fields_of_16_bit_screens
from inkblit.ops import Int, maximum, minimum, within
from inkblit.options import OPACITY, Choice, Color, Number, Option
from inkblit.pixel import Float, Paint, Pixel, Real, resize

ENGINE = Engine(
    "mmf2",
    "Not recorded from MMF2. The rounding of `opacity` and `color`, and the 16-bit rules, are this project's choice.",
)
SDK = "Clickteam's SDK header and runtime ports."
WIKI = "the FusionWiki page; Clickteam's shaders agree on solid pixels."

Effect = Callable[..., Int]
"""`effect(d, s, color)`: the colour before it is mixed by coverage."""


def _ink(name: str, text: str, basis: str, effect: Effect, real: Ideal, *more: Option, **traits: Any) -> None:
    def formula(d: Pixel, s: Pixel, opacity: Int, color: Pixel, transparent: bool, **options: Int) -> Paint:
        a = (s.a if transparent else 255) * opacity // 255
        w = a + (a == 255)
        e = effect(d, s, color, **options)
        return Paint(within(e * w + d.c * (256 - w), 0, d.max << 8) >> 8)

    def ideal(d: Real, s: Real, opacity: int, color: Real, transparent: bool, **options: int) -> Float:
        tinted = s._replace(colors=tuple(map(operator.mul, s.colors, color.colors)))
        return ideals.mix(d.c, real(d, tinted, **options), (s.a if transparent else 1) * opacity / 255)

    options = (*more, OPACITY, Color(default=0xFFFFFFFF), Choice("transparent", (True, False), True))
    evidence = f"{ENGINE.evidence} The effect follows {basis}"
    ENGINE.add(name, text, formula, *options, evidence=evidence, ideal=ideal, depths=fields_of_16_bit_screens, **traits)


def _tinted(s: Pixel, color: Pixel) -> Int:
    return s.c * color.c // 255


def _each_channel(f: Callable[[Int, Int, int], Int]) -> Effect:
    return lambda d, s, color: f(d.c, _tinted(s, color), d.max)


def _grey(f: Callable[[Int, Int, Int], Int]) -> Effect:
    def effect(d: Pixel, s: Pixel, color: Pixel) -> Int:
        pairs = zip(s.channels, color.channels, strict=True)
        return resize(f(*(resize(_tinted(c, tint), c.bits, 8) for c, tint in pairs)), 8, d.bits)

    return effect


def _semi_transparent(d: Pixel, s: Pixel, color: Pixel, transparency: Int) -> Int:
    return within(d.c * transparency + _tinted(s, color) * (128 - transparency), 0, d.max << 7) >> 7


def _bitwise(name: str, f: Callable[[Int, Int], Int]) -> None:
    def real(d: Real, s: Real) -> Float:
        white = max(d.max, s.max)  # bits have no real-number form, so these are the finer side's
        return f(*(np.rint(pixel.c * white).astype(int) for pixel in (d, s))) / white

    _ink(name, f"Bitwise {name.upper()} with the background.", SDK, _each_channel(lambda d, s, white: f(d, s)), real)


_ink("none", "No effect: the object as it is.", SDK, _each_channel(lambda d, s, white: s), ideals.plain(ideals.normal))
_ink(
    "semi_transparent",
    "Semi-transparent, from `transparency` 0 (solid) to 128 (invisible).",
    SDK,
    _semi_transparent,
    lambda d, s, transparency: ideals.mix(s.c, d.c, transparency / 128),
    Number("transparency", 0, 128, 0),
)
_ink(
    "inverted",
    "Inverted: the object's negative.",
    SDK,
    _each_channel(lambda d, s, white: white - s),
    lambda d, s: 1 - s.c,
)
_bitwise("xor", operator.xor)
_bitwise("and", operator.and_)
_bitwise("or", operator.or_)
_ink(
    "add",
    "Add to the background.",
    WIKI,
    _each_channel(lambda d, s, white: minimum(d + s, white)),
    ideals.plain(ideals.add),
)
_ink(
    "subtract",
    "Subtract from the background.",
    WIKI,
    _each_channel(lambda d, s, white: maximum(d - s, 0)),
    ideals.plain(ideals.subtract),
)
_ink(
    "monochrome",
    "Monochrome: the average of red, green and blue.",
    "the FusionWiki page, with our rounding; Clickteam's ports disagree (see monochrome_luma).",
    _grey(lambda r, g, b: (r + g + b) // 3),
    ideals.grey(1, 1, 1),
    mixes_colors=True,
)
_ink(
    "monochrome_luma",
    "Monochrome, weighted 5:9:2.",
    "Clickteam's runtime ports; the FusionWiki page disagrees (see monochrome).",
    _grey(lambda r, g, b: (5 * r + 9 * g + 2 * b) >> 4),
    ideals.grey(5, 9, 2),
    mixes_colors=True,
)
