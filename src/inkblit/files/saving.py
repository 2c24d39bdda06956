"""`save`: choose a writer by the file's name, and name the file in every complaint."""

import os
import struct
from dataclasses import replace
from pathlib import Path

import numpy as np

from inkblit.drawing.converting import converted, with_argb_palette
from inkblit.drawing.raster import Raster
from inkblit.files import bmp, dds, encoding, raw
from inkblit.formats import ARGB8888
from inkblit.support.outputs import RAW, file_type, replacing


def save(raster: Raster, path: str | os.PathLike[str], pitch: int | None = None, byteorder: str = "little") -> None:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"save takes a path, not {type(path).__name__}: for an open file, use to_pillow().save")
    path = Path(path)
    with replacing(path) as partial:
        try:
            _write(raster, partial, file_type(path), pitch, byteorder)
        except (ValueError, OverflowError, struct.error) as error:  # the last two for a size too large for a header
            raise ValueError(f"cannot write {path}: {error}") from None


def _write(raster: Raster, path: Path, kind: str, pitch: int | None, byteorder: str) -> None:
    if not raster.pixels.size:
        raise ValueError(f"the picture is empty: its size is {raster.width}x{raster.height}")
    if kind == "BMP" and raster.format.bits == 8:  # it has no masks for a byte
        raster = _as_indices(raster)
    indexed = raster.palette is not None
    if kind == RAW:
        path.write_bytes(raw.encode(converted(raster, raster.format) if indexed else raster, pitch, byteorder))
    elif (pitch, byteorder) != (None, "little"):
        raise ValueError("pitch and byteorder are for raw dumps, whose names end in .raw or .bin")
    elif kind == "DDS" or (kind == "BMP" and not (indexed and encoding.alphas(with_argb_palette(raster)).min() == 255)):
        straight = converted(raster, replace(raster.format, premultiplied=False))
        path.write_bytes((dds if kind == "DDS" else bmp).encode(straight))
    else:
        encoding.write(with_argb_palette(raster), path, kind)


def _as_indices(raster: Raster) -> Raster:
    """One-byte pixels, with a palette of all their colours."""
    every_byte = Raster(np.arange(256, dtype=np.uint8)[None], raster.format)
    return Raster(converted(raster, raster.format).pixels, ARGB8888, converted(every_byte, ARGB8888).pixels[0])
