"""Rows of packed words in a file: what BMP, DDS and raw dumps have in common."""

import io
import struct
from typing import IO, Any, NamedTuple

import numpy as np
from PIL import Image

from inkblit.drawing.raster import Raster
from inkblit.drawing.wrapping import new_pixels
from inkblit.formats import Field, Format


class Rows(NamedTuple):
    """Where a file's pixels are, and what they hold."""

    size: tuple[int, int]
    format: Format
    pixel_bytes: int
    offset: int
    pitch: int
    """Negative where the bottom row comes first."""
    byteorder: str = "little"


def unpack(file: IO[bytes], offset: int, layout: str) -> tuple[Any, ...]:
    """Little-endian fields of a header."""
    return struct.unpack(f"<{layout}", _read(file, offset, struct.calcsize(f"<{layout}")))


def _read(file: IO[bytes], offset: int, length: int) -> bytes:
    available = file.seek(0, io.SEEK_END)
    if offset + length > available:
        raise ValueError(f"it is truncated: it has {available:,} bytes, and needs {offset + length:,}")
    file.seek(offset)
    return file.read(length)


def format_from_masks(bits: int, masks: tuple[int, ...], premultiplied: bool = False) -> Format:
    """Of a field wider than 8 bits, only the top 8 count. Pixels of 8 and 24 bits get the next larger word."""
    taken, fields = 0, [Field.of(mask) for mask in masks]
    for mask, field in zip(masks, fields, strict=True):
        if field.mask != mask or mask & taken or mask >> bits:
            listed = ", ".join(map(hex, masks))
            raise ValueError(f"its masks {listed} are not separate runs of bits in a {bits}-bit pixel")
        taken |= mask
    tops = (Field(shift + max(width - 8, 0), min(width, 8)).mask for shift, width in fields)
    return Format(16 if bits <= 16 else 32, *tops, premultiplied=premultiplied)


def read_rows(file: IO[bytes], rows: Rows) -> Raster:
    (width, height), pitch, step = rows.size, abs(rows.pitch), rows.pixel_bytes
    if min(width, height) < 1:
        raise ValueError(f"its size is {width}x{height}")
    # Pillow's limit for the files that it reads, so that there is one for all.
    if Image.MAX_IMAGE_PIXELS is not None and width * height > 2 * Image.MAX_IMAGE_PIXELS:
        raise ValueError(f"{width}x{height} is past the limit of {2 * Image.MAX_IMAGE_PIXELS:,} pixels")
    data = _read(file, rows.offset, (height - 1) * pitch + width * step)  # the last row may lack its padding
    raster = Raster(new_pixels(width, height, rows.format.dtype), rows.format)
    words = raster.pixels[::-1] if rows.pitch < 0 else raster.pixels
    if step == words.itemsize:
        words[...] = np.ndarray(words.shape, _word_type(rows.format, rows.byteorder), data, strides=(pitch, step))
    else:
        words[..., None].view(np.uint8)[..., :step] = np.ndarray(
            (height, width, step), np.uint8, data, strides=(pitch, step, 1)
        )
    return raster


def row_bytes(raster: Raster, pitch: int, byteorder: str = "little") -> bytes:
    """The raster's own words, padded with zeros."""
    pixels = raster.pixels[::-1] if pitch < 0 else raster.pixels
    rows = np.zeros((len(pixels), abs(pitch)), np.uint8)
    rows[:, : pixels[0].nbytes].view(_word_type(raster.format, byteorder))[...] = pixels
    return rows.tobytes()


def _word_type(format: Format, byteorder: str) -> np.dtype[Any]:
    return format.dtype.newbyteorder("<" if byteorder == "little" else ">")
