"""pygame-ce's `Surface.blit`, between 32-bit surfaces that have the same channel masks."""

from inkblit.engines import ideals
from inkblit.engines.rounding import Channel, add, all_four, subtract
from inkblit.mode import Engine
from inkblit.ops import Int, maximum, minimum, where, within
from inkblit.options import OPACITY
from inkblit.pixel import Paint, Pixel, choose

ENGINE = Engine("pygame", "Matches pygame-ce 2.5.9 on x86-64 with AVX2, between 32-bit surfaces of equal masks.")


@ENGINE.mode(OPACITY, ideal=ideals.by_alpha(ideals.normal))
def blit(d: Pixel, s: Pixel, opacity: Int) -> Paint:
    """The default blit of a source with per-pixel alpha. `opacity` is its set_alpha."""
    a = s.a * opacity // 255
    color = within(d.c * (256 - a) + s.c * (a + 1), 0, 0xFFFF) >> 8
    return Paint(where(d.a == 0, s.c, color), a + d.a - a * d.a // 255)


@ENGINE.mode(ideal=ideals.premultiplied_over)
def premultiplied(d: Pixel, s: Pixel) -> Paint:
    """BLEND_PREMULTIPLIED."""
    return all_four(lambda x, y: add(y, within(x - ((x + 1) * s.a >> 8), 0, 255)))(d, s)


@ENGINE.mode(ideal=ideals.premultiply)
def premul_alpha(d: Pixel, s: Pixel) -> Paint:
    """Surface.premul_alpha of the source."""
    return Paint((s.c + 1) * s.a >> 8, s.a)


@ENGINE.mode(
    ideal=ideals.by_alpha(ideals.normal),
    evidence="Matches pygame-ce 2.5.9 with SDL 2.32.10 on x86-64. SDL draws it, so it may vary with SDL and the CPU.",
)
def alpha_sdl2(d: Pixel, s: Pixel) -> Paint:
    """BLEND_ALPHA_SDL2."""
    between = Paint((s.c * s.a >> 8) + (d.c * (255 - s.a) >> 8), s.a + (d.a * (255 - s.a) >> 8))
    return choose(s.a == 255, Paint(s.c, s.a), between)._replace(where=s.a != 0)


def _flags(name: str, f: Channel, blend: ideals.Blend) -> None:
    flag, ideal = name.upper(), ideals.plain(blend)
    ENGINE.add(f"rgb_{name}", f"BLEND_RGB_{flag}, which ignores alpha.", lambda d, s: Paint(f(d.c, s.c)), ideal=ideal)
    ENGINE.add(f"rgba_{name}", f"BLEND_RGBA_{flag}, on alpha too.", all_four(f), ideal=ideal)


_flags("add", add, ideals.add)
_flags("sub", subtract, ideals.subtract)
_flags("mult", lambda d, s: (d * s + 255) >> 8, ideals.multiply)
_flags("min", minimum, ideals.darken)
_flags("max", maximum, ideals.lighten)
