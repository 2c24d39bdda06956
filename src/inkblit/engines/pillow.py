"""Pillow's compositing and `ImageChops`, on RGBA images. `d` is the first image and `s` the second."""

from inkblit.engines import ideals
from inkblit.engines.rounding import Channel, add, all_four, nearest, subtract
from inkblit.mode import Engine
from inkblit.ops import Int, maximum, minimum, where, within
from inkblit.pixel import Paint, Pixel

ENGINE = Engine("pillow", "Matches Pillow 13.0 on x86-64, on 32-bit pixels.")


def _mix(d: Int, s: Int, a: Int) -> Int:
    return nearest(s * a + d * (255 - a))


@ENGINE.mode(ideal=ideals.by_alpha(ideals.normal))
def alpha_composite(d: Pixel, s: Pixel) -> Paint:
    """Image.alpha_composite."""
    if d.opaque:
        return Paint(_mix(d.c, s.c, s.a))
    total, whole = within(255 * s.a + d.a * (255 - s.a), 0, 255 * 255), 255 << 7
    share = within(255 * whole * s.a // maximum(total, 1), 0, whole)
    v = within(s.c * share + d.c * (whole - share), 0, 255 * whole) + (128 << 7)
    return Paint((v + (v >> 8)) >> 15, nearest(total), where=s.a != 0)


@ENGINE.mode(ideal=ideals.by_alpha(ideals.normal))
def paste(d: Pixel, s: Pixel) -> Paint:
    """Image.paste with the source as its own mask, which makes an opaque picture translucent."""
    return Paint(_mix(d.c, s.c, s.a), _mix(d.a, s.a, s.a))


@ENGINE.mode(ideal=ideals.premultiplied(ideals.normal))
def paste_premultiplied(d: Pixel, s: Pixel) -> Paint:
    """The same paste of an RGBa image. Colour beyond its alpha wraps around."""
    return all_four(lambda x, y: (y + nearest(x * (255 - s.a))) & 255)(d, s)


@ENGINE.mode(ideal=ideals.premultiply)
def premultiply(d: Pixel, s: Pixel) -> Paint:
    """Image.convert of the source from RGBA to RGBa."""
    return Paint(nearest(s.c * s.a), s.a)


@ENGINE.mode(ideal=ideals.unpremultiply)
def unpremultiply(d: Pixel, s: Pixel) -> Paint:
    """Image.convert of the source from RGBa to RGBA."""
    return Paint(where(s.a == 0, s.c, minimum(255 * s.c // maximum(s.a, 1), 255)), s.a)


def _chop(name: str, f: Channel, ideal: ideals.Blend) -> None:
    ENGINE.add(name, f"ImageChops.{name}, on alpha too.", all_four(f), ideal=ideals.plain(ideal))


def _screen(d: Int, s: Int) -> Int:
    return 255 - (255 - d) * (255 - s) // 255


def _hard_light(d: Int, s: Int) -> Int:
    flip = where(s < 128, 0, 255)  # the light half is the dark half on inverses
    return within((d ^ flip) * (s ^ flip), 0, 255 * 127) // 127 ^ flip


def _soft_light(d: Int, s: Int) -> Int:
    return ((255 - d) * d * s >> 16) + d * _screen(d, s) // 255


_chop("multiply", lambda d, s: d * s // 255, ideals.multiply)
_chop("screen", _screen, ideals.screen)
_chop("add", add, ideals.add)
_chop("subtract", subtract, ideals.subtract)
_chop("darker", minimum, ideals.darken)
_chop("lighter", maximum, ideals.lighten)
_chop("difference", lambda d, s: abs(d - s), ideals.difference)
_chop("overlay", lambda d, s: _hard_light(s, d), ideals.overlay)
_chop("hard_light", _hard_light, ideals.hard_light)
_chop("soft_light", _soft_light, lambda d, s: ideals.mix(d * s, ideals.screen(d, s), d))
