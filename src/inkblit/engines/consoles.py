"""The colour maths of the SNES, the Game Boy Advance and the PlayStation, on 5-bit fields.

`d` is the layer behind and `s` the one in front. Bit 15 exists only in `bgr555`: on other formats it
reads as 0 and is not written.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from inkblit.engines import ideals
from inkblit.mode import Engine, Formula
from inkblit.ops import Int, maximum, minimum, where
from inkblit.options import Number
from inkblit.pixel import GREEN, Float, Paint, Pixel, Real

_NO_CONSOLE = "Nothing was measured on a console."
SNES = Engine("snes", f"Recorded from bsnes's code; a second emulator agrees. {_NO_CONSOLE}")
GBA = Engine("gba", f"Recorded from ares's code; Mesen2's agrees. {_NO_CONSOLE}")
PSX = Engine("psx", f"Recorded from Beetle PSX's code; DuckStation's, a close relative, agrees. {_NO_CONSOLE}")

LEVEL = Number("level", 0, 15)
EVA, EVB, EVY = (Number(name, 0, 31) for name in ("eva", "evb", "evy"))


def _add(engine: Engine, name: str, text: str, formula: Formula, *options: Number, **traits: Any) -> None:
    engine.add(name, text, formula, *options, depths=lambda format: (5, 5, 5), format16="bgr555", **traits)


def _bit15(pixel: Pixel) -> Int:
    return pixel.word >> 15 if pixel.format == "bgr555" else 0


def _paint(d: Pixel, c: Int, bit15: Int = 0) -> Paint:
    return Paint(c, spare=bit15 << 15 if d.format == "bgr555" else None)


def _snes(
    name: str, text: str, f: Callable[..., Int], real: Callable[..., Float], *options: Number, **traits: Any
) -> None:
    traits["ideal"] = lambda d, s, **level: real(d.c, s.c, **level)
    _add(SNES, name, text, lambda d, s, **level: _paint(d, f(d.c, s.c, **level)), *options, **traits)


def _dimmed(d: Float, s: Float, level: int) -> Float:
    return s * level / 15


_snes("add", "Main screen plus sub screen.", lambda d, s: minimum(s + d, 31), ideals.add)
_snes("add_half", "Half of main plus sub.", lambda d, s: (s + d) >> 1, ideals.average)
_snes("sub", "Main screen minus sub screen.", lambda d, s: maximum(s - d, 0), lambda d, s: ideals.subtract(s, d))
_snes(
    "sub_half", "Half of main minus sub.", lambda d, s: maximum(s - d, 0) >> 1, lambda d, s: ideals.subtract(s, d) / 2
)
_snes("brightness", "The source at brightness `level`.", lambda d, s, level: (s * level + 7) // 15, _dimmed, LEVEL)
_snes(
    "brightness_floor",
    "The source at brightness `level`, rounded down.",
    lambda d, s, level: s * level // 15,
    _dimmed,
    LEVEL,
    evidence=f"Recorded from Mesen2's code alone. {_NO_CONSOLE}",
)


def _gba(
    name: str,
    text: str,
    plain: Callable[..., Int],
    rounded: Callable[..., Int],
    real: Callable[..., Float],
    *weights: Number,
) -> None:
    """Add both families. Each function takes the two fields, white, and the weights in sixteenths."""

    def sixteenths(given: dict[str, Int]) -> list[Int]:
        return [minimum(given[weight.name], 16) for weight in weights]

    def truncating(d: Pixel, s: Pixel, **given: Int) -> Paint:
        return _paint(d, plain(d.c, s.c, 31, *sixteenths(given)))

    def rounding(d: Pixel, s: Pixel, **given: Int) -> Paint:
        if d.channel != GREEN:
            return _paint(d, rounded(d.c, s.c, 31, *sixteenths(given)))
        return _paint(d, rounded(2 * d.c + _bit15(d), 2 * s.c + _bit15(s), 63, *sixteenths(given)) >> 1)

    def ideal(d: Real, s: Real, **given: int) -> Float:
        return real(d.c, s.c, *(weight / 16 for weight in sixteenths(given)))

    _add(GBA, name, f"{text}.", truncating, *weights, ideal=ideal)
    evidence = f"Recorded from NanoBoyAdvance's code alone. {_NO_CONSOLE}"
    text = f"{text}, rounded to nearest with a 6-bit green."
    _add(GBA, f"{name}_rounded", text, rounding, *weights, evidence=evidence, ideal=ideal)


_gba(
    "alpha",
    "`eva` sixteenths of the first target plus `evb` of the second",
    lambda d, s, white, a, b: minimum((s * a + d * b) >> 4, white),
    lambda d, s, white, a, b: minimum((s * a + d * b + 8) >> 4, white),
    lambda d, s, a, b: ideals.add(s * a, d * b),
    EVA,
    EVB,
)
_gba(
    "brighten",
    "The source, `evy` sixteenths of the way to white",
    lambda d, s, white, y: s + ((white - s) * y >> 4),
    lambda d, s, white, y: s + (((white - s) * y + 8) >> 4),
    lambda d, s, y: ideals.mix(s, 1, y),
    EVY,
)
_gba(
    "darken",
    "The source, `evy` sixteenths of the way to black",
    lambda d, s, white, y: s * (16 - y) >> 4,
    lambda d, s, white, y: s - ((s * y + 7) >> 4),
    lambda d, s, y: ideals.mix(s, 0, y),
    EVY,
)

_PSX_OPTIONS = (
    Number("textured", 0, 1, 1),
    Number("check_mask", 0, 1, 0),
    Number("set_mask", 0, 1, 0),
    *(Number(name, 0, 255, 128) for name in ("red", "green", "blue")),
)


def _psx(name: str, text: str, f: Callable[[Int, Int], Int], real: ideals.Blend) -> None:
    def formula(
        d: Pixel, s: Pixel, textured: Int, check_mask: Int, set_mask: Int, red: Int, green: Int, blue: Int
    ) -> Paint:
        c = where(textured, minimum(s.c * (red, green, blue)[s.channel] >> 7, 31), s.c)
        semi_transparent = _bit15(s) | (1 - textured)
        visible = s.word != 0 if s.format == "bgr555" else sum(field.c for field in s.channels) != 0
        paint = _paint(d, where(semi_transparent, f(d.c, c), c), set_mask | textured & _bit15(s))
        return paint._replace(where=(check_mask & _bit15(d) == 0) & (visible | (textured == 0)))

    def ideal(d: Real, s: Real, textured: int, red: int, green: int, blue: int, **masks: int) -> Float:
        if not textured:
            return real(d.c, s.c)
        c = np.minimum(s.c * (red, green, blue)[s.channel] / 128, 1)
        return real(d.c, c) if s.format == "bgr555" else np.where(sum(s.colors) == 0, d.c, c)

    _add(PSX, name, text, formula, *_PSX_OPTIONS, ideal=ideal, blend_flag=0x8000, fill_options={"textured": 0})


_psx("opaque", "Semi-transparency off.", lambda d, s: s, ideals.normal)
_psx("average", "Mode 0: half back plus half front.", lambda d, s: (d + s) >> 1, ideals.average)
_psx("add", "Mode 1: back plus front.", lambda d, s: minimum(d + s, 31), ideals.add)
_psx("sub", "Mode 2: back minus front.", lambda d, s: maximum(d - s, 0), ideals.subtract)
_psx(
    "add_quarter",
    "Mode 3: back plus a quarter of front.",
    lambda d, s: minimum(d + (s >> 2), 31),
    lambda d, s: ideals.add(d, s / 4),
)
