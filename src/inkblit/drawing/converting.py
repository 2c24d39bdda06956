"""Write one raster into another of the same size, in the other's format."""

import numpy as np

from inkblit.drawing.ink import Ink, ink_for
from inkblit.drawing.raster import Raster, solid
from inkblit.drawing.strokes import draw_apart, draw_layers
from inkblit.drawing.wrapping import new_pixels
from inkblit.engines import conversion
from inkblit.formats import Format
from inkblit.mode import Mode
from inkblit.options import Choice

_ROUNDING = Choice("rounding", tuple(conversion.ROUNDINGS))
_DITHER = Choice("dither", tuple(conversion.DITHERS))


def layer(target: Raster, source: Raster, mode: Mode) -> tuple[Raster, Ink]:
    return source, ink_for(mode, target.kind, source.kind, {})


def convert_into(
    target: Raster, source: Raster, rounding: str = "truncate", dither: str | None = None, swap_bytes: bool = False
) -> None:
    mode = conversion.ROUNDINGS[_ROUNDING.check(rounding)]
    if dither is not None and _DITHER.check(dither) and rounding != "truncate":
        raise ValueError("dither does its own rounding: give either it or rounding")
    if not (target.width and target.height):
        return
    if source.reads(target):
        source, _ = source.detached(source.area)
    if source.format.name == target.format.name:
        layers = [layer(target, source, conversion.COPY)]
    elif dither is None:
        layers = [layer(target, source, mode)]
    else:
        matrix, mode = conversion.DITHERS[dither]
        _lay_pattern(target, matrix)
        layers = [layer(target, source, mode)]
    if swap_bytes:
        draw_layers(target, [*layers, layer(target, solid(0, target.format), conversion.SWAP_BYTES)])
    else:
        draw_apart(target, *layers[0], 0, 0, source.area)


def converted(raster: Raster, format: Format) -> Raster:
    """A copy in `format`."""
    result = Raster(new_pixels(raster.width, raster.height, format.dtype, cleared=False), format)
    convert_into(result, raster)
    return result


def _lay_pattern(target: Raster, matrix: conversion.Matrix) -> None:
    """A dither formula reads its threshold from the pixel that it is about to overwrite."""
    rows = np.tile(np.array(matrix, target.pixels.dtype), -(-target.width // 4))
    for y, row in enumerate(rows):
        target.pixels[y::4] = row[: target.width]
