"""Have Pillow decode a file, and put right what it gets wrong."""

from typing import IO

import numpy as np
from PIL import Image, ImageFile, ImageOps

from inkblit.drawing.buffers import Pixels
from inkblit.files.packed import unpack

_GREY_MAXIMA = {"L;2": 3, "L;4": 15}


def decode(file: IO[bytes]) -> Image.Image:
    """The first frame, upright."""
    opened = Image.open(file)
    image: Image.Image = opened
    stored = _stored_mode(opened)
    key = image.info.get("transparency") if image.format == "PNG" else None
    if key is not None and stored in _GREY_MAXIMA:  # Pillow widens the pixels, but not their key
        image.info["transparency"] = (key & _GREY_MAXIMA[stored]) * 255 // _GREY_MAXIMA[stored]
    elif key is not None and stored == "RGB;16B":
        visible = (_all_16_bits(image, file) != image.info.pop("transparency")).any(axis=2)
        image.putalpha(Image.fromarray(visible))
    elif image.format == "TGA" and stored == "BGRA;15Z":  # writers disagree on what the top bit means
        image = image.convert("RGB")
    elif image.format == "BMP" and image.mode == "1":
        image = _black_and_white_indices(opened, file)
    elif image.format in ("BMP", "GIF") and image.mode == "L":  # indices, whose palette happens to be grey
        image = image.convert("P")
    ImageOps.exif_transpose(image, in_place=True)
    return image


def _stored_mode(image: ImageFile.ImageFile) -> str:
    """Pillow's name for the pixels as the file has them. It forgets this when it decodes them."""
    arguments = image.tile[0].args if image.tile else None
    return str(arguments[0] if isinstance(arguments, tuple) and arguments else arguments)


def _black_and_white_indices(image: ImageFile.ImageFile, file: IO[bytes]) -> Image.Image:
    """Pillow takes a BMP whose palette is just black and white to have 1 bit a pixel, even if it has 8."""
    header, bits = unpack(file, 14, "I10xH")
    (tile,) = image.tile
    if header >= 40 and bits == 8 and isinstance(tile.args, tuple):
        image.tile = [tile._replace(args=("1;8", *tile.args[1:]))]
    indices = Image.fromarray(np.asarray(image).astype(np.uint8))
    indices.putpalette([0, 0, 0, 255, 255, 255])
    return indices


def _all_16_bits(image: Image.Image, file: IO[bytes]) -> Pixels:
    """Pillow keeps only the high bytes. Told the wrong byte order, it keeps the low ones."""
    high, swapped = np.asarray(image, np.uint16), Image.open(file)
    swapped.tile = [tile._replace(args="RGB;16L") for tile in swapped.tile]
    return np.asarray(high << 8 | np.asarray(swapped))
