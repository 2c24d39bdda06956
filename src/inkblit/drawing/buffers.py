"""Callers' arrays: whether they hold packed pixels, where they are, and whether they share memory."""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inkblit.formats import NAMED, Format, find_format
from inkblit.jit.objects import HEADER_BYTES

Pixels = NDArray[Any]
_word_at = ctypes.c_size_t.from_address


def packed_array(role: str, pixels: Any) -> Pixels:
    if not isinstance(pixels, np.ndarray):
        raise TypeError(f"{role} must be a NumPy array of packed pixels, not {type(pixels).__name__}")
    if pixels.dtype.kind != "u" or pixels.itemsize not in (1, 2, 4):
        raise TypeError(
            f"{role} has dtype {pixels.dtype}, but packed pixels are uint16 or uint32, or uint8 with a format"
        )
    if not pixels.dtype.isnative:
        raise TypeError(
            f"{role} has dtype {pixels.dtype.str}, which is not this machine's byte order: "
            f"use .astype(np.uint{8 * pixels.itemsize})"
        )
    return np.asarray(pixels)


def format_of(role: str, pixels: Pixels, format: Format | str | None, format16: str = "rgb565") -> Format:
    if format is None and pixels.itemsize == 1:
        raise TypeError(
            f"{role} has dtype uint8, but packed pixels are uint16 or uint32 unless a format such as 'rgb332' "
            "is stated. Indices need a Surface with a palette"
        )
    if format is None:
        return NAMED["argb8888" if pixels.itemsize == 4 else format16]
    format = find_format(format)
    if format.dtype != pixels.dtype:
        raise TypeError(f"{role} has dtype {pixels.dtype}, but {format} pixels are {format.dtype}")
    return format


def check_writable(pixels: Pixels, role: str = "the destination") -> None:
    if not pixels.flags.writeable:
        raise ValueError(f"{role} is read-only: draw on a copy")
    if not pixels.flags.forc and pixels.size:
        reach = pixels.itemsize
        for stride, length in sorted(zip(map(abs, pixels.strides), pixels.shape, strict=True)):
            if length > 1 and stride < reach:
                raise ValueError(f"{role} has strides {pixels.strides}, so its pixels overlap")
            reach += stride * (length - 1)


def overlap(first: Pixels, second: Pixels) -> bool:
    """Whether two arrays may share a byte. Views that only lie side by side do not."""
    if first is second:
        return first.size > 0
    return bool(np.may_share_memory(first, second) and np.may_share_memory(first, second, max_work=1000))  # type: ignore[arg-type]


def address(array: Pixels) -> int:
    """`array.ctypes.data`, in a quarter of the time: in NumPy's C interface it follows the object's header."""
    return _word_at(id(array) + HEADER_BYTES).value


def halves(at: int) -> tuple[int, int]:
    """An address as two of a draw's 32-bit numbers."""
    return at & 0xFFFFFFFF, at >> 32


def same_view(first: Pixels, second: Pixels) -> bool:
    return first is second or (first.strides == second.strides and address(first) == address(second))
