"""The memory behind surfaces: callers' arrays and buffers, and new ones."""

from typing import Any

import numpy as np

from inkblit.drawing.raster import Pixels, Raster, format_of, packed_array
from inkblit.formats import ARGB8888, Format, find_format
from inkblit.kernels.records import MAX_COLORS

MAX_PIXELS = 1 << 30


def wrap(pixels: Any, format: Format | str | None, palette: Any) -> Raster:
    if palette is None:
        pixels = packed_array("pixels", pixels)
        format = format_of("pixels", pixels, format)
    elif not isinstance(pixels, np.ndarray) or pixels.dtype != np.uint8:
        kind = getattr(pixels, "dtype", type(pixels).__name__)
        raise TypeError(f"with a palette, pixels must be a uint8 array of indices, not {kind}")
    elif format is not None and find_format(format) != ARGB8888:
        raise ValueError(f"a palette holds argb8888 colours, not {format}")
    else:
        pixels, format, palette = np.asarray(pixels), ARGB8888, palette_array(palette)
    if pixels.ndim != 2:
        raise ValueError(f"pixels has shape {pixels.shape}, but a surface is (height, width)")
    return Raster(pixels, format, palette)


def palette_array(colors: Any) -> Pixels:
    """A contiguous uint32 array is shared. Anything else is copied."""
    palette = np.asarray(colors)
    if palette.ndim != 1 or not 0 < len(palette) <= MAX_COLORS or palette.dtype.kind not in "iu":
        raise ValueError(
            f"a palette is 1 to {MAX_COLORS} integers, each 0xAARRGGBB, not {palette.dtype} of shape {palette.shape}"
        )
    if palette.itemsize < 4:
        raise TypeError(f"a palette's colours are 0xAARRGGBB, not {palette.dtype}: Surface.convert widens them")
    if palette.dtype != np.uint32 and not 0 <= palette.min() <= palette.max() <= 0xFFFFFFFF:
        raise ValueError("a palette's colours must be in 0..0xFFFFFFFF")
    return np.ascontiguousarray(palette, np.uint32)


def new_pixels(width: int, height: int, dtype: np.dtype[Any], cleared: bool = True) -> Pixels:
    """They start on a cache line, so that a full-screen draw's vectors do not straddle two."""
    if width * height > MAX_PIXELS:
        raise ValueError(f"{width}x{height} is past the limit of {MAX_PIXELS:,} pixels")
    size = width * height * dtype.itemsize
    memory = (np.zeros if cleared else np.empty)(size + 64, np.uint8)
    return np.ndarray((height, width), dtype, memory, -memory.ctypes.data % 64)


def output_pixels(out: Any, width: int, height: int, dtype: np.dtype[Any]) -> Pixels:
    """A caller's buffer, or new memory, as unpadded rows."""
    if out is None:
        return new_pixels(width, height, dtype, cleared=False)
    memory, size = memoryview(out), width * height * dtype.itemsize
    if memory.readonly or not memory.c_contiguous or memory.nbytes != size:
        raise ValueError(f"out must be a writable, contiguous buffer of {size} bytes; it has {memory.nbytes}")
    return np.frombuffer(memory, dtype).reshape(height, width)
