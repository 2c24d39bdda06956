"""`save`: choose a writer by the file's name, and name the file in every complaint."""

import os
import struct
from dataclasses import replace
from pathlib import Path

from inkblit.files import bmp, dds, encoding, raw
from inkblit.outputs import RAW, check_output, file_type, replacing
from inkblit.surface import Surface


def save(surface: Surface, path: str | os.PathLike[str], pitch: int | None = None, byteorder: str = "little") -> None:
    path = Path(path)
    check_output(path)
    try:
        with replacing(path) as partial:
            _write(surface, partial, file_type(path), pitch, byteorder)
    except OSError as error:
        raise OSError(f"cannot write {path}: {error.strerror or error}") from None
    except (
        ValueError,
        OverflowError,
        struct.error,
    ) as error:  # the last two for a size that the type's header cannot hold
        raise ValueError(f"cannot write {path}: {error}") from None


def _write(surface: Surface, path: Path, kind: str, pitch: int | None, byteorder: str) -> None:
    if 0 in surface.size:
        raise ValueError(f"{surface} is empty")
    indexed = surface.palette is not None
    if kind == RAW:
        path.write_bytes(raw.encode(surface.convert(surface.format) if indexed else surface, pitch, byteorder))
    elif (pitch, byteorder) != (None, "little"):
        raise ValueError("pitch and byteorder are for raw dumps, whose names end in .raw or .bin")
    elif kind == "DDS" or (kind == "BMP" and not (indexed and encoding.alphas(surface).min() == 255)):
        straight = surface.convert(replace(surface.format, premultiplied=False))
        path.write_bytes((dds if kind == "DDS" else bmp).encode(straight))
    else:
        encoding.write(surface, path, kind)
