"""Arrays, surfaces, Pillow images and picture files as packed pixels."""

import os
from typing import NamedTuple, TypeAlias

import numpy as np
from PIL import Image

from inkblit.drawing.buffers import Pixels, format_of, packed_array
from inkblit.formats import ARGB8888, Format
from inkblit.surface import Surface, load

Picture: TypeAlias = Pixels | Surface | Image.Image | str | os.PathLike[str]


class Frame(NamedTuple):
    pixels: Pixels
    format: Format
    from_file: bool
    """Or from a Pillow image. Either may have lost what the engine wrote besides colour."""

    @property
    def opaque(self) -> bool:
        return bool((self.pixels & self.format.alpha == self.format.alpha).all())


def frame(role: str, picture: Picture, format: Format | str | None) -> Frame:
    """An array is taken to be in `format`, and anything else is converted to it."""
    from_file = isinstance(picture, str | os.PathLike | Image.Image)
    if isinstance(picture, str | os.PathLike):
        picture = load(picture)
    elif isinstance(picture, Image.Image):
        picture = Surface.from_pillow(picture)
    if isinstance(picture, Surface):
        surface = picture.convert(picture.format if format is None else format)
        return Frame(surface.pixels, surface.format, from_file)
    if not isinstance(picture, np.ndarray) or picture.dtype == np.uint8:
        raise TypeError(
            f"{role} must be an array of packed pixels, an inkblit Surface, a Pillow image or a path: "
            "Surface wraps a pygame Surface, and Surface.from_array reads an array of channels"
        )
    pixels = packed_array(role, picture)
    return Frame(pixels, format_of(role, pixels, format), False)


def widened(narrow: Frame) -> Frame:
    words = Surface(narrow.pixels.reshape(1, -1), narrow.format).convert(ARGB8888).pixels
    return narrow._replace(pixels=words.reshape(narrow.pixels.shape), format=ARGB8888)


def check_shapes(**frames: Frame) -> None:
    shapes = {role: each.pixels.shape for role, each in frames.items()}
    if len(set(shapes.values())) > 1:
        listed = ", ".join(f"{role} {shape}" for role, shape in shapes.items())
        raise ValueError(f"the shapes must match, but they are {listed}")
    if not all(each.pixels.size for each in frames.values()):
        raise ValueError("there are no pixels")
