"""Have Pillow decode a file, and put right what it gets wrong."""

from typing import IO

import numpy as np
from PIL import Image, ImageFile

from inkblit.drawing.buffers import Pixels
from inkblit.files.exif import open_image, upright_turn

_GREY_MAXIMA = {"L;2": 3, "L;4": 15}


def decode(file: IO[bytes], formats: tuple[str, ...] | None = None) -> Image.Image:
    """The first frame, upright."""
    opened = open_image(file, formats)
    stored = stored_mode(opened)
    opened.load()
    image: Image.Image = opened
    key = image.info.get("transparency") if image.format == "PNG" else None
    if key is not None and stored in _GREY_MAXIMA:  # Pillow widens the pixels, but not their key
        image.info["transparency"] = (key & _GREY_MAXIMA[stored]) * 255 // _GREY_MAXIMA[stored]
    elif key is not None and stored == "RGB;16B":
        visible = (_all_16_bits(image, file) != image.info.pop("transparency")).any(axis=2)
        image.putalpha(Image.fromarray(visible))
    elif image.format == "GIF" and image.mode == "L":  # indices, whose palette happens to be grey
        image = image.convert("P")
    elif stored == "I;12":  # Pillow gives these 16 bits without scaling them
        image = Image.fromarray((np.asarray(image) >> 4).astype(np.uint8))
    if (turn := upright_turn(opened)) is not None:
        image = image.transpose(turn)
        image.format = opened.format  # which tells the scale of deep greys
    return image


def stored_mode(image: ImageFile.ImageFile) -> str:
    """Pillow's name for the pixels as the file has them. It forgets this when it decodes them."""
    arguments = image.tile[0].args if image.tile else None
    return str(arguments[0] if isinstance(arguments, tuple) and arguments else arguments)


def _all_16_bits(image: Image.Image, file: IO[bytes]) -> Pixels:
    """Pillow keeps only the high bytes. Told the wrong byte order, it keeps the low ones."""
    high, swapped = np.asarray(image, np.uint16), open_image(file)
    swapped.tile = [tile._replace(args="RGB;16L") for tile in swapped.tile]
    return np.asarray(high << 8 | np.asarray(swapped))
