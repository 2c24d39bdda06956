"""`load`: choose a reader by what the file holds, and name the file in every complaint."""

import os
import struct
from contextlib import nullcontext
from pathlib import Path
from typing import IO

from PIL import Image, UnidentifiedImageError

from inkblit.drawing.converting import converted
from inkblit.drawing.raster import Raster
from inkblit.files import bmp, dds, raw
from inkblit.files.decoding import decode
from inkblit.files.packed import read_rows
from inkblit.formats import ARGB8888, Format
from inkblit.interop.pillow import from_pillow

# Pillow's decoders have no one class for a damaged or unsupported file.
_DAMAGE = (
    ArithmeticError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
    struct.error,
)


def load(
    path: str | os.PathLike[str] | IO[bytes],
    native: bool = False,
    size: tuple[int, int] | None = None,
    format: Format | str | None = None,
    pitch: int | None = None,
    offset: int = 0,
    byteorder: str = "little",
) -> Raster:
    if not (isinstance(path, str | os.PathLike) or hasattr(path, "seek")):
        raise TypeError(f"load takes a path or a binary file, not {type(path).__name__}")
    is_raw = size is not None or (format, pitch, offset, byteorder) != (None, None, 0, "little")
    rows = raw.stated_rows(size, format, pitch, offset, byteorder) if is_raw else None
    with Path(path).open("rb") if isinstance(path, str | os.PathLike) else nullcontext(path) as file:
        name = getattr(file, "name", "the file")
        try:
            raster = read_rows(file, rows) if rows else _read_masked(file) or from_pillow(decode(file), native)
        except UnidentifiedImageError:
            hint = "If it is a raw dump, state its size and format"
            raise ValueError(f"{name} is not an image file of a known type. {hint}") from None
        except (*_DAMAGE, Image.DecompressionBombError) as error:
            raise ValueError(f"{name} cannot be read: {error}") from None
    return raster if native or raster.format == ARGB8888 else converted(raster, ARGB8888)


def _read_masked(file: IO[bytes]) -> Raster | None:
    file.seek(0)
    start = file.read(4)
    return bmp.read(file) if start.startswith(bmp.SIGNATURE) else dds.read(file) if start == dds.SIGNATURE else None
