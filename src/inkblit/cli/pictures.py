"""Make loaded pictures ready to draw on."""

from __future__ import annotations  # naming ib.Surface would import Numba

from PIL import Image, ImageOps

import inkblit as ib


def as_screen(back: ib.Surface, format: str | None) -> ib.Surface:
    """A loaded picture as a destination. An opaque one gets no alpha, so no mode can make holes in it."""
    if format is None:
        format = "xrgb8888" if back.pixels.min() >> 24 == 255 else "argb8888"
    return back.convert(format)


def scaled(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    """Scale to cover `size`, and crop the rest. Enlarged pixels stay sharp."""
    enlarging = size[0] >= image.width or size[1] >= image.height
    method = Image.Resampling.NEAREST if enlarging else Image.Resampling.HAMMING
    # Band by band, or Pillow would blacken clear pixels, whose colour the modes that ignore alpha show.
    return Image.merge(image.mode, [ImageOps.fit(band, size, method) for band in image.split()])
