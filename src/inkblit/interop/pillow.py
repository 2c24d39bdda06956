"""Copy to and from Pillow images."""

import io

import numpy as np
from PIL import Image

from inkblit.drawing.buffers import Pixels
from inkblit.drawing.converting import with_argb_palette
from inkblit.drawing.raster import Raster
from inkblit.drawing.wrapping import new_pixels
from inkblit.formats import ARGB8888
from inkblit.interop import greys
from inkblit.interop.channels import to_array

_BAND_PIXELS = 1 << 16
"""Pillow hands over pixels only as copies. Copies of this size stay in cache."""
_STATE_THEIR_SCALE = ("PNG", "PPM")


def from_pillow(image: Image.Image, native: bool = False) -> Raster:
    if not isinstance(image, Image.Image):
        raise TypeError(f"from_pillow takes a Pillow image, not {type(image).__name__}")
    if native and image.mode == "P":
        indices = np.array(image)
        return Raster(indices, ARGB8888, _palette(image, int(indices.max(initial=0)) + 1))
    image, (width, height) = _eight_bits(image), image.size
    result = Raster(new_pixels(width, height, ARGB8888.dtype, cleared=False), ARGB8888)
    rows = _BAND_PIXELS // max(width, 1) + 1
    for top in range(0, height if width else 0, rows):
        band = image.crop((0, top, width, min(top + rows, height)))
        if band.mode == "RGB" and not band.has_transparency_data:
            band.putalpha(255)  # in place, and so quicker than converting
        data = (band if band.mode == "RGBA" else band.convert("RGBA")).tobytes("raw", "BGRA")
        result.pixels[top : top + rows] = np.frombuffer(data, "<u4").reshape(-1, width)
    return result


def _palette(image: Image.Image, at_least: int) -> Pixels:
    """Pillow keeps a palette's alpha in one of three places, so ask it to draw each index."""
    count = max(len(image.getpalette() or ()) // 3, at_least)
    swatches = image.crop((0, 0, count, 1))
    swatches.frombytes(bytes(range(count)))
    return from_pillow(swatches).pixels.reshape(count)


def _eight_bits(image: Image.Image) -> Image.Image:
    """An image that Pillow's `convert` gets right. It would clip deep greys, where they need scaling."""
    if image.mode == "La":
        return image.convert("LA")
    if image.mode[0] not in "IF":
        return image
    levels = np.asarray(image)
    is_stated = image.mode != "F" and image.format in _STATE_THEIR_SCALE
    result = Image.fromarray(greys.to_bytes(levels, 0xFFFF if is_stated else greys.white_of(levels)))
    if "transparency" in image.info:
        result.putalpha(Image.fromarray(levels != image.info["transparency"]))
    return result


def to_pillow(raster: Raster) -> Image.Image:
    raster = with_argb_palette(raster)
    if raster.palette is None:
        return Image.fromarray(to_array(raster, "RGBA" if raster.format.alpha else "RGB"))
    indices, palette = raster.pixels, raster.palette[:256]
    palette = np.pad(palette, (0, max(int(indices.max(initial=0)) + 1 - len(palette), 0)))  # the rest are clear
    order = "RGB" if palette.min() >> 24 == 255 else "RGBA"
    image = Image.frombytes("P", (raster.width, raster.height), indices.tobytes())
    image.putpalette(to_array(Raster(palette[None], ARGB8888), order).tobytes(), order)
    return image


def png_bytes(raster: Raster) -> bytes:
    file = io.BytesIO()
    to_pillow(raster).save(file, "PNG")
    return file.getvalue()
