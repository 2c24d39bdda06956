"""The memory behind surfaces: callers' arrays and buffers, and new ones."""

import sys
from typing import Any

import numpy as np

from inkblit.drawing.buffers import Pixels, address, format_of, packed_array
from inkblit.drawing.columns import in_row
from inkblit.drawing.raster import Raster
from inkblit.formats import ARGB8888, Format, find_format, format_of_order
from inkblit.kernels.records import MAX_COLORS
from inkblit.options import Color, whole_number

MAX_PIXELS = 1 << 30


def wrap(
    pixels: Any,
    format: Format | str | None,
    palette: Any,
    order: str | None = None,
    palette_format: Format | str | None = None,
) -> Raster:
    if palette_format is not None and palette is None:
        raise TypeError("palette_format needs a palette")
    if not isinstance(pixels, np.ndarray):
        raise TypeError(
            f"pixels must be a NumPy array or a pygame Surface, not {type(pixels).__name__}: "
            "for others there are Surface.from_buffer, Surface.from_pillow and load"
        )
    if palette is None and pixels.ndim == 3 and pixels.dtype == np.uint8:
        if pixels.shape[2] == 3:
            if order is None or format is not None:
                raise ValueError(
                    "three bytes a pixel need an order and no format: order='RGB' (Pillow, scikit-image) or "
                    "order='BGR' (OpenCV). Surface.from_array makes a copy"
                )
            return Raster(_adjacent(pixels, 3), format_of_order(order, (3,)))
        pixels, format = _adjacent(pixels, 4).view("<u4")[..., 0], _stated_format(format, order)
    elif order is not None:
        raise TypeError(
            f"order is for uint8 of shape (height, width, 3 or 4), not {pixels.dtype} of shape {pixels.shape}"
        )
    if palette is None:
        pixels = packed_array("pixels", pixels)
        format = format_of("pixels", pixels, format)
    elif pixels.dtype != np.uint8:
        raise TypeError(f"with a palette, pixels must be a uint8 array of indices, not {pixels.dtype}")
    else:
        colors = find_format(palette_format or ARGB8888)
        if format is not None and find_format(format) != colors:
            raise ValueError(f"this palette holds {colors} colours, not {format}: name theirs as palette_format")
        pixels, format, palette = np.asarray(pixels), colors, palette_array(palette, colors)
    if pixels.ndim != 2:
        raise ValueError(f"pixels has shape {pixels.shape}, but a surface is (height, width)")
    return Raster(pixels, format, palette)


def _adjacent(channels: Pixels, count: int) -> Pixels:
    if channels.shape[2] != count or (channels.size and channels.strides[2] != 1):
        raise ValueError(
            f"pixels has shape {channels.shape} and strides {channels.strides}, but only three or four adjacent bytes "
            "a pixel, with their order, can be shared: Surface.from_array makes a copy"
        )
    return np.asarray(channels)


def _stated_format(format: Format | str | None, order: str | None) -> Format | str:
    if order is not None and format is None:
        return format_of_order(order)
    if order is not None or format is None:
        raise TypeError(
            "state the order of the four bytes, once: order='RGBA' (Pillow, scikit-image) or order='BGRA' "
            "(OpenCV), or the format of the little-endian word, which for those is 'abgr8888' or 'argb8888'"
        )
    return format_of_order(format) if isinstance(format, str) and format.isalpha() else format


def buffer_pixels(buffer: Any, width: int, height: int, dtype: np.dtype[Any], pitch: int | None, offset: int) -> Pixels:
    """Rows in a caller's buffer, which cannot be resized or closed while they live."""
    view = memoryview(buffer)
    _check_byte_order(view, sys.byteorder)
    if not view.c_contiguous:
        raise ValueError("the buffer must be contiguous: pass all of it, with a pitch and an offset")
    row = width * dtype.itemsize
    pitch, offset = checked_pitch(pitch, row), whole_number("offset", offset, 0, sys.maxsize)
    needed = offset + ((height - 1) * abs(pitch) + row if height else 0)
    if view.nbytes < needed:
        raise ValueError(f"the buffer has {view.nbytes:,} bytes, but {width}x{height} pixels need {needed:,}")
    # `ndarray` alone would let go of the buffer, where `frombuffer` holds it.
    pixels = np.ndarray((height, width), dtype, np.frombuffer(view, np.uint8), offset, (abs(pitch), dtype.itemsize))
    return pixels[::-1] if pitch < 0 else pixels


def _check_byte_order(view: memoryview, byteorder: str) -> None:
    if view.itemsize > 1 and view.format[0] in ">!" and byteorder != "big":
        raise TypeError("the buffer holds big-endian words, which suit only tobytes(byteorder='big')")


def checked_pitch(pitch: int | None, row: int) -> int:
    """The bytes from one row to the next, for rows of `row` bytes. It is negative if they run bottom up."""
    pitch = row if pitch is None else whole_number("pitch", pitch, -(1 << 31), (1 << 31) - 1)
    if abs(pitch) < row:
        raise ValueError(f"pitch is {pitch} bytes, but a row has {row}")
    return pitch


def palette_array(colors: Any, format: Format = ARGB8888) -> Pixels:
    """A contiguous array of the format's words, in either byte order, is shared. Anything else is copied."""
    if (
        format == ARGB8888
        and isinstance(colors, list | tuple)
        and not all(isinstance(c, int | np.integer) for c in colors)
    ):
        colors = [in_row(row, Color("palette").check, color)[0] for row, color in enumerate(colors)]
    palette, words = np.asarray(colors), "0xAARRGGBB" if format == ARGB8888 else f"a word of {format}"
    if palette.ndim != 1 or not 0 < len(palette) <= MAX_COLORS or palette.dtype.kind not in "iu":
        raise ValueError(
            f"a palette is 1 to {MAX_COLORS} integers, each {words}, not {palette.dtype} of shape {palette.shape}"
        )
    if palette.itemsize < format.dtype.itemsize:
        advice = "name their palette_format" if format == ARGB8888 else f"use .view(np.{format.dtype})"
        raise TypeError(f"each of a palette's colours is {words}, not {palette.dtype}: {advice}")
    if palette.dtype.newbyteorder("=") == format.dtype:
        if format != ARGB8888 and not palette.flags.c_contiguous:  # a console's, so a copy would go stale unnoticed
            raise ValueError("a palette's words must lie next to each other, so that they can be shared")
        return np.ascontiguousarray(palette)
    if not 0 <= palette.min() <= palette.max() < 1 << format.bits:
        raise ValueError(f"a palette's colours must be in 0..0x{(1 << format.bits) - 1:X}")
    return palette.astype(format.dtype)


def new_pixels(width: int, height: int, dtype: np.dtype[Any], cleared: bool = True) -> Pixels:
    """They start on a cache line, so that a full-screen draw's vectors do not straddle two."""
    if width * height > MAX_PIXELS:
        raise ValueError(f"{width}x{height} is past the limit of {MAX_PIXELS:,} pixels")
    size = width * height * dtype.itemsize
    memory = (np.zeros if cleared else np.empty)(size + 64, np.uint8)
    return np.ndarray((height, width), dtype, memory, -address(memory) % 64)


def output_pixels(out: Any, width: int, height: int, dtype: np.dtype[Any], byteorder: str) -> Pixels:
    """A caller's buffer, or new memory, as unpadded rows."""
    if out is None:
        return new_pixels(width, height, dtype, cleared=False)
    memory, size = memoryview(out), width * height * dtype.itemsize
    _check_byte_order(memory, byteorder)
    if memory.readonly or not memory.c_contiguous or memory.nbytes != size:
        raise ValueError(f"out must be a writable, contiguous buffer of {size} bytes; it has {memory.nbytes}")
    return np.frombuffer(memory, dtype).reshape(height, width)
