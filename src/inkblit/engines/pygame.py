"""pygame-ce's `Surface.blit` between 32-bit surfaces.

pygame blends only a source that has per-pixel alpha and no colour key. It hands the rest to SDL, whose blitters
each round in their own way.
"""

from inkblit.engines import ideals
from inkblit.engines.rounding import Channel, add, all_four, subtract
from inkblit.lanes.expr import same
from inkblit.mode import Engine, Formula
from inkblit.ops import Int, maximum, minimum, where, within
from inkblit.options import OPACITY
from inkblit.pixel import Paint, Pixel, choose

ENGINE = Engine("pygame", "Matches pygame-ce 2.5.9 on x86-64 with AVX2, between 32-bit surfaces of equal masks.")
WITH_SDL = (
    "Matches pygame-ce 2.5.9 with SDL 2.32.10 on x86-64 with AVX2, between 32-bit surfaces with {}. "
    "What SDL draws may vary with its version and the CPU."
)


def _same_color_masks(d: Pixel, s: Pixel) -> bool:
    return d.format.colors == s.format.colors


def _union(a: Int, b: Int) -> Int:
    return within(a + b - a * b // 255, 0, 255)


def _sdl_two_products(d: Pixel, s: Pixel, opacity: Int) -> Paint:
    """SDL's blitter for per-pixel alpha together with a key or `set_alpha`."""
    a = s.a * opacity // 255
    return Paint(s.c * a // 255 + d.c * (255 - a) // 255, a + d.a * (255 - a) // 255)


def _sdl_toward_source(d: Pixel, s: Pixel, a: Int) -> Paint:
    """SDL's blitter between any two formats, which rounds its step towards zero."""
    if same(a, 255):
        return Paint(s.c, 255)
    step = within(maximum(s.c, d.c) - minimum(s.c, d.c), 0, 255) * a // 255
    return Paint(within(where(s.c > d.c, d.c + step, d.c - step), 0, 255), _union(a, d.a))


def _sdl_without_alpha(d: Pixel, s: Pixel, opacity: Int) -> Paint:
    if d.format.bits != 32 or not _same_color_masks(d, s):
        return _sdl_toward_source(d, s, opacity)
    weight = opacity + (opacity == 255)
    return Paint(within(s.c * weight + d.c * (256 - weight), 0, 0xFFFF) >> 8, 255)


def _sdl_keyed(d: Pixel, s: Pixel, opacity: Int) -> Paint:
    return (_sdl_two_products if s.format.alpha else _sdl_toward_source)(d, s, opacity)


@ENGINE.mode(
    OPACITY, keyed_formula=_sdl_keyed, ideal=ideals.by_alpha(ideals.normal), evidence=WITH_SDL.format("any byte order")
)
def blit(d: Pixel, s: Pixel, opacity: Int) -> Paint:
    """The default blit. `opacity` is the source's set_alpha. A key, or a source without alpha, rounds differently."""
    if not s.format.alpha:
        return _sdl_without_alpha(d, s, opacity)
    a = s.a * opacity // 255
    color = within(d.c * (256 - a) + s.c * (a + 1), 0, 0xFFFF) >> 8
    return Paint(where(d.a == 0, s.c, color), _union(a, d.a) | _stray_bit(d, s, a))


def _stray_bit(d: Pixel, s: Pixel, a: Int) -> Int:
    """Between unequal masks, the sign of the lowest colour's step spills into an alpha in the top byte."""
    if d.format.alpha != 0xFF000000 or _same_color_masks(d, s):
        return 0
    lowest = d.format.colors.index(min(d.format.colors, key=lambda color: color.shift))
    back, front = d.channels[lowest].c, s.channels[lowest].c
    return where((d.a != 0) & (front * (a + 1) < back * a), 1, 0)


@ENGINE.mode(ideal=ideals.premultiplied_over, surface_state=())
def premultiplied(d: Pixel, s: Pixel) -> Paint:
    """BLEND_PREMULTIPLIED."""
    return all_four(lambda x, y: add(y, within(x - ((x + 1) * s.a >> 8), 0, 255)))(d, s)


@ENGINE.mode(ideal=ideals.premultiply, surface_state=())
def premul_alpha(d: Pixel, s: Pixel) -> Paint:
    """Surface.premul_alpha of the source."""
    return Paint((s.c + 1) * s.a >> 8, s.a)


@ENGINE.mode(
    OPACITY, keyed_formula=_sdl_keyed, ideal=ideals.by_alpha(ideals.normal), evidence=WITH_SDL.format("equal masks")
)
def alpha_sdl2(d: Pixel, s: Pixel, opacity: Int) -> Paint:
    """BLEND_ALPHA_SDL2. `opacity` is the source's set_alpha."""
    if not s.format.alpha:
        return _sdl_without_alpha(d, s, opacity)
    between = Paint((s.c * s.a >> 8) + (d.c * (255 - s.a) >> 8), s.a + (d.a * (255 - s.a) >> 8))
    unfaded = choose(s.a == 255, Paint(s.c, s.a), between)._replace(where=s.a != 0)
    return choose(opacity == 255, unfaded, _sdl_two_products(d, s, opacity))


def _flags(name: str, f: Channel, blend: ideals.Blend) -> None:
    def register(name: str, description: str, formula: Formula) -> None:
        ENGINE.add(name, description, formula, ideal=ideals.plain(blend), surface_state=())

    register(f"rgb_{name}", f"BLEND_RGB_{name.upper()}, which ignores alpha.", lambda d, s: Paint(f(d.c, s.c)))
    register(f"rgba_{name}", f"BLEND_RGBA_{name.upper()}, on alpha too.", all_four(f))


_flags("add", add, ideals.add)
_flags("sub", subtract, ideals.subtract)
_flags("mult", lambda d, s: (d * s + 255) >> 8, ideals.multiply)
_flags("min", minimum, ideals.darken)
_flags("max", maximum, ideals.lighten)
