"""Masks and priority planes: a byte for each pixel of the destination."""

import functools

import numpy as np

from inkblit.jit.compiling import Routine, inlined, named
from inkblit.jit.memory import read, view
from inkblit.kernels.records import Tools


@inlined
def restrict(cover: int, plane: int, pitch: int, width: int, height: int, low: int, high: int) -> None:
    """Keep the cover only where the plane's byte is in `low..high`."""
    lowest, highest = np.uint8(low), np.uint8(high)
    for row in range(height):
        drawn, levels = view(cover + row * width, np.uint8), view(plane + row * pitch, np.uint8)
        for i in range(width):
            drawn[i] &= (levels[i] >= lowest) & (levels[i] <= highest)


@functools.cache
def marker(size: int) -> Routine:
    """Writes a priority wherever a fetched block is covered, not clear and not keyed."""
    word = np.uint16 if size == 2 else np.uint32

    @named(f"mark_{size}")
    def mark(
        tools_at: int, block: int, cover: int, plane: int, pitch: int, width: int, height: int, level: int
    ) -> None:
        tools = read(Tools, tools_at)
        alpha, colors, low, high = (
            word(tools.alpha_mask),
            word(tools.color_mask),
            word(tools.key_low),
            word(tools.key_high),
        )
        if tools.expand:  # an index's key is in the cover already
            low, high = word(1), word(0)
        for row in range(height):
            pixels, drawn = view(block + row * width * size, word), view(cover + row * width, np.uint8)
            levels = view(plane + row * pitch, np.uint8)
            for i in range(width):
                color = pixels[i] & colors
                visible = ((pixels[i] & alpha != 0) | (alpha == 0)) & ((color < low) | (color > high))
                levels[i] = np.uint8(level) if visible & (drawn[i] != 0) else levels[i]

    return Routine(mark)
