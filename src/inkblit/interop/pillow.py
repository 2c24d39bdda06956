"""Copy to and from Pillow images."""

import io

import numpy as np
from PIL import Image

from inkblit.drawing.buffers import Pixels
from inkblit.drawing.wrapping import new_pixels
from inkblit.formats import ARGB8888
from inkblit.surface import Surface

_BAND_PIXELS = 1 << 16
"""Pillow hands over pixels only as copies. Copies of this size stay in cache."""


def from_pillow(image: Image.Image, native: bool = False) -> Surface:
    if not isinstance(image, Image.Image):
        raise TypeError(f"from_pillow takes a Pillow image, not {type(image).__name__}")
    if native and image.mode == "P":
        indices = np.array(image)
        return Surface(indices, palette=_palette(image, int(indices.max(initial=0)) + 1))
    image, (width, height) = _eight_bits(image), image.size
    result = Surface(new_pixels(width, height, ARGB8888.dtype, cleared=False))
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
    levels = np.nan_to_num(np.asarray(image))
    float_white = 1 if levels.max(initial=0) <= 1 else 255
    grey = np.rint(levels * (255 / float_white)) if image.mode == "F" else levels >> 8
    result = Image.fromarray(grey.clip(0, 255).astype(np.uint8))
    if "transparency" in image.info:
        result.putalpha(Image.fromarray(levels != image.info["transparency"]))
    return result


def to_pillow(surface: Surface) -> Image.Image:
    if surface.palette is None:
        return Image.fromarray(surface.to_array("RGBA" if surface.format.alpha else "RGB"))
    indices, palette = surface.pixels, surface.palette[:256]
    palette = np.pad(palette, (0, max(int(indices.max(initial=0)) + 1 - len(palette), 0)))  # the rest are clear
    order = "RGB" if palette.min() >> 24 == 255 else "RGBA"
    image = Image.frombytes("P", surface.size, indices.tobytes())
    image.putpalette(Surface(palette[None]).to_array(order).tobytes(), order)
    return image


def png_bytes(surface: Surface) -> bytes:
    file = io.BytesIO()
    to_pillow(surface).save(file, "PNG")
    return file.getvalue()
