"""`load`: choose a reader by what the file holds, and name the file in every complaint."""

import io
import os
import struct
from contextlib import nullcontext
from pathlib import Path
from types import ModuleType
from typing import IO

from PIL import Image, UnidentifiedImageError

from inkblit.drawing.converting import converted
from inkblit.drawing.raster import Raster
from inkblit.files import bmp, dds, pcx, raw, tga
from inkblit.files.decoding import decode
from inkblit.files.reading import read_up_to, seekable
from inkblit.formats import ARGB8888, Format
from inkblit.interop.pillow import from_pillow

# Pillow's decoders have no one class for a damaged or unsupported file.
DAMAGE = (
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
    if isinstance(path, io.TextIOBase) or not (isinstance(path, str | os.PathLike) or hasattr(path, "read")):
        raise TypeError(f"load takes a path or a binary file, not {type(path).__name__}")
    is_raw = size is not None or (format, pitch, offset, byteorder) != (None, None, 0, "little")
    dump = raw.stated(size, format, pitch, offset, byteorder) if is_raw else None
    with Path(path).open("rb") if isinstance(path, str | os.PathLike) else nullcontext(path) as opened:
        name = getattr(opened, "name", "the file")
        try:
            file = seekable(opened)
            reader = dump or reader_of(file)
            raster = reader.read(file) if reader else from_pillow(decode(file), native)
        except UnidentifiedImageError:
            hint = "If it is a raw dump, state its size and format"
            raise ValueError(f"{name} is not an image file of a known type. {hint}") from None
        except (*DAMAGE, Image.DecompressionBombError) as error:
            raise ValueError(f"{name} cannot be read: {error}") from None
    is_argb = raster.format == ARGB8888 and raster.palette is None
    return raster if native or is_argb else converted(raster, ARGB8888)


def reader_of(file: IO[bytes]) -> ModuleType | None:
    """The module that reads this type of file, or `None` if it is left to Pillow."""
    start = read_up_to(file, 0, 32)
    return next((reader for reader in (bmp, dds, pcx, tga) if reader.recognises(start)), None)
