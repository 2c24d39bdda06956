"""Multimedia Fusion 2's ink effects, as its software renderer draws them."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from inkblit.engines import ideals
from inkblit.mode import Engine, Ideal, fields_of_16_bit_screens
from inkblit.ops import Int, maximum, minimum, where, within
from inkblit.options import OPACITY, Choice, Color, Number, Option
from inkblit.pixel import BLUE, Float, Paint, Pixel, Real

RECORDED = "Recorded from the software renderers of MMF2 and Fusion 2.5, on 32-bit, 565 and 555 frames."
ENGINE = Engine("mmf2", f"{RECORDED} The rounding of `opacity` and `color` is this project's choice.")

Effect = Callable[..., Int]
"""`effect(d, s, color, **options)`: the colour before it is mixed by coverage."""


def _shifted(field: Int, bits: int, to: int) -> Int:
    """MMF2 widens a field with zeros, where others repeat its bits."""
    return field << to - bits if to > bits else field >> bits - to


def _at_frame_depth(s: Pixel) -> Int:
    """A colour that would narrow to black gets a blue of 1, which keeps it apart from a black key."""
    own_bits = min(s.format.depths[s.channel], s.bits)
    field = _shifted(s.at(own_bits), own_bits, s.bits)
    colors = zip(s.format.colors, s.depths, strict=True)
    lost = sum(((1 << max(color.bits - bits, 0)) - 1) << color.shift for color, bits in colors)
    if not lost or s.channel != BLUE:
        return field
    turns_black = (s.word & (s.format.color_mask & ~lost) == 0) & (s.word & lost != 0)
    return where(turns_black, 1, field)


def _tinted(s: Pixel, color: Pixel) -> Int:
    return _at_frame_depth(s) * color.c // 255


def _mixed(d: Pixel, effect: Int, coverage: Int) -> Paint:
    weight = coverage + (coverage == 255)
    return Paint(within(effect * weight + d.c * (256 - weight), 0, d.max << 8) >> 8)


def _add(name: str, text: str, formula: Callable[..., Paint], real: Ideal, *more: Option, **traits: Any) -> None:
    def ideal(d: Real, s: Real, opacity: int, color: Real, transparent: bool, **options: int) -> Float:
        tinted = s._replace(colors=tuple(map(operator.mul, s.colors, color.colors)))
        return ideals.mix(d.c, real(d, tinted, **options), (s.a if transparent else 1) * opacity / 255)

    options = (*more, OPACITY, Color(default=0xFFFFFFFF), Choice("transparent", (True, False), True))
    ENGINE.add(name, text, formula, *options, ideal=ideal, depths=fields_of_16_bit_screens, **traits)


def _ink(effect: Effect) -> Callable[..., Paint]:
    def formula(d: Pixel, s: Pixel, opacity: Int, color: Pixel, transparent: bool, **options: Int) -> Paint:
        return _mixed(d, effect(d, s, color, **options), (s.a if transparent else 255) * opacity // 255)

    return formula


def _each_channel(f: Callable[[Int, Int, int], Int]) -> Callable[..., Paint]:
    return _ink(lambda d, s, color: f(d.c, _tinted(s, color), d.max))


def _grey(f: Callable[[Int, Int, Int], Int]) -> Callable[..., Paint]:
    def effect(d: Pixel, s: Pixel, color: Pixel) -> Int:
        pairs = zip(s.channels, color.channels, strict=True)
        return _shifted(f(*(_shifted(_tinted(c, tint), c.bits, 8) for c, tint in pairs)), 8, d.bits)

    return _ink(effect)


def _semi_transparent(d: Pixel, s: Pixel, color: Pixel, transparency: Int) -> Int:
    return within(d.c * transparency + _tinted(s, color) * (128 - transparency), 0, d.max << 7) >> 7


def _none(d: Pixel, s: Pixel, opacity: Int, color: Pixel, transparent: bool) -> Paint:
    transparency = where(opacity == 0, 128, (255 - opacity) >> 1)
    return _mixed(d, _semi_transparent(d, s, color, transparency), s.a if transparent else 255)


def _bitwise(name: str, f: Callable[[Int, Int], Int]) -> None:
    def real(d: Real, s: Real) -> Float:
        white = max(d.max, s.max)  # bits have no real-number form, so these are the finer side's
        return f(*(np.rint(pixel.c * white).astype(int) for pixel in (d, s))) / white

    _add(name, f"Bitwise {name.upper()} with the background.", _each_channel(lambda d, s, white: f(d, s)), real)


_add(
    "none",
    "No effect: the object as it is.",
    _none,
    ideals.plain(ideals.normal),
    evidence=f"{RECORDED} `opacity` is recorded from Fusion 2.5 alone, and the rounding of `color` is this project's.",
)
_add(
    "semi_transparent",
    "Semi-transparent, from `transparency` 0 (solid) to 128 (invisible).",
    _ink(_semi_transparent),
    lambda d, s, transparency: ideals.mix(s.c, d.c, transparency / 128),
    Number("transparency", 0, 128, 0),
)
_add("inverted", "Inverted: the object's negative.", _each_channel(lambda d, s, white: white - s), lambda d, s: 1 - s.c)
_bitwise("xor", operator.xor)
_bitwise("and", operator.and_)
_bitwise("or", operator.or_)
_add(
    "add",
    "Add to the background.",
    _each_channel(lambda d, s, white: minimum(d + s, white)),
    ideals.plain(ideals.add),
)
_add(
    "subtract",
    "Subtract from the background.",
    _each_channel(lambda d, s, white: maximum(d - s, 0)),
    ideals.plain(ideals.subtract),
)
_add(
    "monochrome",
    "Monochrome: red, green and blue weighted 5:9:2.",
    _grey(lambda r, g, b: (5 * r + 9 * g + 2 * b) >> 4),
    ideals.grey(5, 9, 2),
    mixes_colors=True,
)
_add(
    "monochrome_average",
    "Monochrome as the FusionWiki describes it: the average of red, green and blue.",
    _grey(lambda r, g, b: (r + g + b) // 3),
    ideals.grey(1, 1, 1),
    evidence="Not recorded: neither MMF2 nor Fusion 2.5 draws it. The FusionWiki's formula, with our rounding.",
    mixes_colors=True,
)
