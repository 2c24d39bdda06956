"""What a file says that its alpha bits mean, which it often says apart from its pixel format."""

from dataclasses import replace

from inkblit.drawing.converting import converted
from inkblit.drawing.raster import Raster
from inkblit.formats import ARGB8888, NAMED


def ignored(raster: Raster) -> Raster:
    """Opaque. The bits stay, as spare ones."""
    return Raster(raster.pixels, replace(raster.format, alpha=0))


def premultiplied(raster: Raster) -> Raster:
    format = raster.format
    if format.alpha.bit_count() <= 1:  # a pixel is clear or solid, and so the same either way
        return raster
    if format.color_mask | format.alpha == 0xFFFFFFFF:
        return Raster(raster.pixels, replace(format, premultiplied=True))
    return Raster(converted(raster, ARGB8888).pixels, NAMED["pargb8888"])


def looks_unused(raster: Raster) -> bool:
    """Some programs write an alpha byte and leave it at 0 under a whole picture."""
    format = raster.format
    if format.bits != 32 or not format.alpha:
        return False
    return not (raster.pixels & format.alpha).any() and bool(raster.pixels.any())


def if_used(raster: Raster) -> Raster:
    return ignored(raster) if looks_unused(raster) else raster
