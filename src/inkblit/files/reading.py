"""Take bytes from a file that may be shorter than its header says."""

import io
import os
import stat
import struct
from contextlib import suppress
from typing import IO, Any

from PIL import Image

MAX_PIPED_BYTES = 1 << 30


def seekable(file: IO[bytes]) -> IO[bytes]:
    """`file`, or if it is a pipe, all that comes out of it."""
    if _can_seek(file):
        return file
    copy = io.BytesIO()
    while chunk := file.read(1 << 20):
        if copy.tell() + copy.write(chunk) > MAX_PIPED_BYTES:
            raise ValueError(f"it is past the limit of {MAX_PIPED_BYTES:,} bytes for a pipe")
    return copy


def _can_seek(file: IO[bytes]) -> bool:
    with suppress(AttributeError, OSError):  # a file in memory has no descriptor
        if stat.S_ISFIFO(os.fstat(file.fileno()).st_mode):  # on Windows, a pipe claims that it can
            return False
    return file.seekable() if hasattr(file, "seekable") else hasattr(file, "seek")


def length_of(file: IO[bytes]) -> int:
    file.seek(0, io.SEEK_END)
    return file.tell()


def read_up_to(file: IO[bytes], offset: int, length: int = -1) -> bytes:
    file.seek(offset)
    return file.read(length)


def read_bytes(file: IO[bytes], offset: int, length: int) -> bytes:
    available = length_of(file)
    if offset + length > available:
        raise ValueError(f"it is truncated: it has {available:,} bytes, and needs {offset + length:,}")
    return read_up_to(file, offset, length)


def unpack(file: IO[bytes], offset: int, layout: str) -> tuple[Any, ...]:
    """Little-endian fields of a header."""
    return struct.unpack(f"<{layout}", read_bytes(file, offset, struct.calcsize(f"<{layout}")))


def check_size(width: int, height: int) -> None:
    if min(width, height) < 1:
        raise ValueError(f"its size is {width}x{height}")
    # Pillow's limit for the files that it reads, so that there is one for all.
    if Image.MAX_IMAGE_PIXELS is not None and width * height > 2 * Image.MAX_IMAGE_PIXELS:
        raise ValueError(f"{width}x{height} is past the limit of {2 * Image.MAX_IMAGE_PIXELS:,} pixels")
