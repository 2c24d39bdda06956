"""Sphere 1.6. Its screen, its surfaces and its shapes each have their own arithmetic."""

from collections.abc import Callable

from inkblit.engines import ideals
from inkblit.mode import Engine, Ideal, fields_of_16_bit_screens
from inkblit.ops import Int, maximum, minimum, where, within
from inkblit.options import Choice, Color, Pair
from inkblit.pixel import Float, Paint, Pixel, Real

ENGINE = Engine("sphere", "Recorded from Sphere 1.6's own surface, colour and Windows driver routines.")

MASK = Color(default=None)
Channel = Callable[[Int, Int], Int]


def _add(x: Int, y: Int) -> Int:
    return minimum(x + y, 255)


def _subtract(x: Int, y: Int) -> Int:
    return maximum(x - y, 0)


def _scale(x: Int, y: Int) -> Int:
    return x * y // 255


def _shape(x: Int, y: Int) -> Int:
    return x * (y + 1) >> 8


def _mix(x: Int, y: Int, a: Int) -> Int:
    return within(y * a + x * (255 - a), 0, 255 * 255) // 255


def _average(x: Int, y: Int) -> Int:
    return (x + y) // 2


def _invert(x: Int, y: Int) -> Int:
    return _scale(x, 255 - y)


# The ideals. A mask's gives the source a new colour and a coverage.

_BLEND = ideals.by_alpha(ideals.normal)
_IDEAL_MASKS: dict[str, Callable[[Real, Real], tuple[Float, Float]]] = {
    "multiply": lambda s, m: (s.c * m.c, s.a * m.a),
    "blend": lambda s, m: (ideals.mix(s.c, m.c, m.a), ideals.mix(s.a, m.a, m.a)),
    "replace": lambda s, m: (m.c, m.a),
    "rgb_only": lambda s, m: (m.c, s.a),
    "alpha_only": lambda s, m: (s.c, m.a),
    "add": lambda s, m: (ideals.add(s.c, m.c), ideals.add(s.a, m.a)),
    "subtract": lambda s, m: (ideals.subtract(s.c, m.c), ideals.subtract(s.a, m.a)),
    "average": lambda s, m: (ideals.average(s.c, m.c), s.a),
    "invert": lambda s, m: (s.c * (1 - m.c), s.a * (1 - m.a)),
}


def _masked(real: Ideal, skips_white: bool) -> Ideal:
    def ideal(d: Real, s: Real, color: Real | None, mask_mode: str) -> Float:
        if color is None or (skips_white and min(color.a, *color.colors) == 1):
            return real(d, s)
        c, k = _IDEAL_MASKS[mask_mode](s, color)
        return real(d, s._replace(colors=(c, c, c), a=k))

    return ideal


def _covered(blend: ideals.Blend) -> Ideal:
    return lambda d, s: blend(d.c, s.c * s.a)


def _ideal_invert(d: Float, s: Float) -> Float:
    return d * (1 - s)


# Drawing to the screen. A 16-bit one shifts zeros in below each field, and drops them again.

_SCREEN_MASKS: dict[str, Channel] = {"multiply": _shape, "add": _add, "subtract": _subtract}


def _screen_blend(d: Int, s: Int, a: Int) -> Int:
    return within(d * (256 - a) + s * (a + 1), 0, 0xFFFF) >> 8


def _image(name: str, text: str, f: Callable[[Int, Int, Int], Int], real: Ideal) -> None:
    def formula(d: Pixel, s: Pixel, color: Pixel | None, mask_mode: str) -> Paint:
        zeros = 8 - d.bits
        c, a = s.c << zeros, s.a
        if color is not None:
            c, a = _SCREEN_MASKS[mask_mode](c, color.c), _SCREEN_MASKS[mask_mode](a, color.a)
        elif name == "multiply":
            return Paint(d.c * (s.c + 1) >> d.bits)
        return Paint(f(d.c << zeros, c, a) >> zeros)

    mask_mode = Choice("mask_mode", tuple(_SCREEN_MASKS), "multiply")
    ideal = _masked(real, skips_white=False)
    ENGINE.add(f"image_{name}", text, formula, MASK, mask_mode, depths=fields_of_16_bit_screens, ideal=ideal)


_image("blend", "Image.blit, or blitMask and SetPersonMask with `color`.", _screen_blend, _BLEND)
_image("add", "Image.blit with ADD, which ignores alpha.", lambda d, s, a: _add(d, s), ideals.plain(ideals.add))
_image(
    "subtract",
    "Image.blit with SUBTRACT, which ignores alpha.",
    lambda d, s, a: _subtract(d, s),
    ideals.plain(ideals.subtract),
)
_image(
    "multiply",
    "Image.blit with MULTIPLY, which ignores alpha.",
    lambda d, s, a: _shape(d, s),
    ideals.plain(ideals.multiply),
)


@ENGINE.mode(depths=fields_of_16_bit_screens, ideal=_BLEND)
def surface_to_screen(d: Pixel, s: Pixel) -> Paint:
    """Surface.blit."""
    if d.format.bits == 32:
        return Paint(_screen_blend(d.c, s.c, s.a))
    return Paint((d.c * (256 - s.a) >> 8) + (_shape(s.at(8), s.a) >> 8 - d.bits))


@ENGINE.mode(Color(), depths=fields_of_16_bit_screens, reads_source=False, ideal=lambda d, s, color: _BLEND(d, color))
def apply_color_mask(d: Pixel, s: Pixel, color: Pixel) -> Paint:
    """ApplyColorMask: average the screen with `color`, by its alpha."""
    if d.format.bits == 32:
        return Paint(_mix(d.c, color.c, color.a))
    zeros, w = 8 - d.bits, color.a + (color.a == 255)
    return Paint(within(color.c * w + (d.c << zeros) * (256 - w), 0, 0xFFFF) >> 8 + zeros)


# Surface onto surface. A mask gives a new colour and a coverage; the source's alpha stays as it was.

_SURFACE_MASKS: dict[str, Callable[[Pixel, Pixel], tuple[Int, Int]]] = {
    "multiply": lambda s, m: (_scale(s.c, m.c), _scale(s.a, m.a)),
    "blend": lambda s, m: (_mix(s.c, m.c, m.a), _mix(s.a, m.a, m.a)),
    "replace": lambda s, m: (m.c, m.a),
    "rgb_only": lambda s, m: (m.c, s.a),
    "alpha_only": lambda s, m: (s.c, m.a),
    "add": lambda s, m: (_add(s.c, m.c), _add(s.a, m.a)),
    "subtract": lambda s, m: (_subtract(s.c, m.c), _subtract(s.a, m.a)),
    "average": lambda s, m: (_average(s.c, m.c), s.a),
    "invert": lambda s, m: (_invert(s.c, m.c), _invert(s.a, m.a)),
}


def _surface(name: str, f: Callable[[Pixel, Int, Int, Int], Paint], real: Ideal) -> None:
    def formula(d: Pixel, s: Pixel, color: Pixel | None, mask_mode: str) -> Paint:
        c, k = s.c, s.a
        if color is not None:
            masked_c, masked_k = _SURFACE_MASKS[mask_mode](s, color)
            white = color.word == 0xFFFFFFFF
            c, k = where(white, c, masked_c), where(white, k, masked_k)
        return f(d, c, s.a, k)

    text = f"blitSurface, or blitMaskSurface with `color`, in blend mode {name.upper()}."
    mask_mode = Choice("mask_mode", tuple(_SURFACE_MASKS), "multiply")
    ENGINE.add(f"surface_{name}", text, formula, MASK, mask_mode, ideal=_masked(real, skips_white=True))


_surface("blend", lambda d, c, sa, k: Paint(_mix(d.c, c, k), _mix(d.a, sa, k)), _BLEND)
_surface("replace", lambda d, c, sa, k: Paint(c, sa), lambda d, s: s.c)
_surface("rgb_only", lambda d, c, sa, k: Paint(c), lambda d, s: s.c)
_surface("alpha_only", lambda d, c, sa, k: Paint(d.c, sa), lambda d, s: d.c)
_surface("add", lambda d, c, sa, k: Paint(_add(d.c, _scale(c, k))), _covered(ideals.add))
_surface("subtract", lambda d, c, sa, k: Paint(_subtract(d.c, _scale(c, k))), _covered(ideals.subtract))
_surface("multiply", lambda d, c, sa, k: Paint(_scale(d.c, _scale(c, k))), _covered(ideals.multiply))
_surface("average", lambda d, c, sa, k: Paint(_average(d.c, _scale(c, k))), _covered(ideals.average))
_surface("invert", lambda d, c, sa, k: Paint(_invert(d.c, _scale(c, k))), _covered(_ideal_invert))


# Shapes on a surface. The source is the drawing colour.


def _draw(name: str, formula: Callable[[Pixel, Pixel], Paint], ideal: Ideal) -> None:
    ENGINE.add(f"draw_{name}", f"setPixel and shapes on a surface, in blend mode {name.upper()}.", formula, ideal=ideal)


_draw("blend", lambda d, s: Paint(_mix(d.c, s.c, s.a), 255), _BLEND)
_draw("replace", lambda d, s: Paint(s.c, s.a), lambda d, s: s.c)
_draw("rgb_only", lambda d, s: Paint(s.c), lambda d, s: s.c)
_draw("alpha_only", lambda d, s: Paint(d.c, s.a), lambda d, s: d.c)
_draw("add", lambda d, s: Paint(_add(d.c, s.c), _add(d.a, s.a)), ideals.plain(ideals.add))
_draw("subtract", lambda d, s: Paint(_subtract(d.c, s.c), _subtract(d.a, s.a)), ideals.plain(ideals.subtract))
_draw("multiply", lambda d, s: Paint(_scale(d.c, s.c)), ideals.plain(ideals.multiply))
_draw("average", lambda d, s: Paint(_average(d.c, s.c)), ideals.plain(ideals.average))
_draw("invert", lambda d, s: Paint(_invert(d.c, s.c)), ideals.plain(_ideal_invert))


# Colour functions, which mix alpha like the other channels.


@ENGINE.mode(ideal=ideals.plain(ideals.average))
def blend_colors(d: Pixel, s: Pixel) -> Paint:
    """BlendColors: the average."""
    return Paint(_average(d.c, s.c), _average(d.a, s.a))


def _ideal_weighted(d: Real, s: Real, weights: tuple[int, int]) -> Float:
    wd, ws = (max(weight, 0) for weight in weights)
    return (d.c * wd + s.c * ws) / max(wd + ws, 1)


@ENGINE.mode(Pair("weights", -(1 << 22), 1 << 22), ideal=_ideal_weighted)
def blend_colors_weighted(d: Pixel, s: Pixel, weights: tuple[Int, Int]) -> Paint:
    """BlendColorsWeighted: `weights` are the destination's and the source's; a negative one counts as 0."""
    wd, ws = (maximum(weight, 0) for weight in weights)

    def weighted(x: Int, y: Int) -> Int:
        return within(within(x * wd + y * ws, 0, 255 << 23) // maximum(wd + ws, 1), 0, 255)

    return Paint(weighted(d.c, s.c), where(wd + ws == 0, 255, weighted(d.a, s.a)))
