"""Write one source into a destination of the same size, in the destination's format."""

import numpy as np

from inkblit.drawing.columns import Split
from inkblit.drawing.filling import OPAQUE
from inkblit.drawing.plan import draw_calls
from inkblit.drawing.raster import Defaults, Raster
from inkblit.drawing.settings import source_key
from inkblit.drawing.single import blit
from inkblit.drawing.source import Source
from inkblit.drawing.sprites import Sprites
from inkblit.drawing.wrapping import new_pixels
from inkblit.engines import conversion
from inkblit.formats import ARGB8888, Format
from inkblit.mode import Mode
from inkblit.options import Choice

_ROUNDING = Choice("rounding", tuple(conversion.ROUNDINGS))
_DITHER = Choice("dither", tuple(conversion.DITHERS))
_CORNER = np.zeros((1, 2))


def layer(source: Source, mode: Mode, **options: object) -> Sprites:
    return Sprites([source], _CORNER, mode, Split(options, {}, {}))


def convert_into(
    target: Source, source: Source, rounding: str = "truncate", dither: str | None = None, swap_bytes: bool = False
) -> None:
    """A source's own key becomes clear, where the destination has alpha. A destination's clip is ignored."""
    mode = conversion.ROUNDINGS[_ROUNDING.check(rounding)]
    if dither is not None and _DITHER.check(dither) and rounding != "truncate":
        raise ValueError("dither does its own rounding: give either it or rounding")
    into, raster, before, after = target._target(), source._raster, [], []
    if target._pygame and into.is_clipped:
        target = Source(target._pygame.unclipped())
    if into.palette is not None:
        blit(target, source, (0, 0), conversion.COPY, None, {})
        return
    key = dict(raster.kind.defaults).get("key") if into.format.alpha else None
    if key is not None:
        raster = _words(source, into.format if dither is None else ARGB8888, mode, key=key)
        source = Source(raster)
    if raster.format.name == into.format.name:
        mode = conversion.COPY
    elif dither is not None:
        matrix, mode = conversion.DITHERS[dither]
        before.append(_pattern(into, matrix))
    if swap_bytes:
        after.append(layer(OPAQUE, conversion.SWAP_BYTES))
    if not (before or after):
        blit(target, source, (0, 0), mode, None, {})
        return
    if raster.reads(into):
        source = Source(_words(source, raster.format))
    draw_calls(target, [*before, layer(source, mode), *after])


def converted(raster: Raster, format: Format) -> Raster:
    """A copy in `format`."""
    result = Raster(new_pixels(raster.width, raster.height, format.dtype, cleared=False), format)
    convert_into(Source(result), Source(raster))
    return result


def with_argb_palette(raster: Raster) -> Raster:
    """The same indices, with colours as files and Pillow take them."""
    palette = raster.palette
    if palette is None or (raster.format == ARGB8888 and palette.dtype.isnative):
        return raster
    words = Raster(palette.astype(raster.format.dtype)[None], raster.format)
    return Raster(raster.pixels, ARGB8888, converted(words, ARGB8888).pixels[0])


def copied(source: Source) -> Raster:
    """A surface's copy, with its own palette if it has one, and with its defaults."""
    raster = source._raster
    if raster.palette is None and (raster.volatile or raster.pixels.ndim == 3):
        pixels = _words(source, raster.format).pixels
    else:
        pixels = new_pixels(raster.width, raster.height, raster.pixels.dtype, cleared=False)
        pixels[...] = raster.pixels
    palette = None if raster.palette is None else raster.palette.copy()
    return Raster(pixels, raster.format, palette, raster.kind.defaults)


def defaults_in(format: Format, raster: Raster) -> Defaults:
    """The defaults of `raster`, for a copy of it in `format`. With alpha, that needs no key."""
    if not raster.kind.defaults:
        return ()
    defaults = dict(raster.kind.defaults)
    key = defaults.pop("key", None)
    if key is not None and not format.alpha:
        dtype = raster.format.dtype if raster.palette is None else np.uint8
        pixel = Raster(np.full((1, 1), source_key(raster.kind, key)[0], dtype), raster.format, raster.palette)
        defaults["key"] = int(converted(pixel, format).pixels[0, 0])
    return tuple(defaults.items())


def _words(source: Source, format: Format, mode: Mode = conversion.COPY, **options: object) -> Raster:
    result = Raster(new_pixels(*source.size, format.dtype), format)
    blit(Source(result), source, (0, 0), mode, None, options)
    return result


def _pattern(target: Raster, matrix: conversion.Matrix) -> Sprites:
    """A dither formula reads its threshold from the pixel that it is about to overwrite."""
    strip = Raster(np.tile(np.array(matrix, target.format.dtype), -(-target.width // 4)), target.format)
    tops = np.arange(0.0, target.height, 4)
    return Sprites([Source(strip)], np.column_stack([0 * tops, tops]), conversion.COPY, Split({}, {}, {}))
