"""A caller's array of a map's entries, described for compiled code."""

from typing import Any

import numpy as np

from inkblit.drawing.buffers import Pixels
from inkblit.kernels.fetch.maps import Cells, Storage
from inkblit.layouts import Entries


def is_shared(map: Any, entries: Entries) -> bool:
    """Whether it can be read as it lies. Lists, and arrays of wider integers, are copied instead."""
    if not (isinstance(map, np.ndarray) and map.dtype.kind in "iu") or 8 * map.itemsize > entries.bits:
        return False
    if _is_two_banks(map, entries):
        return True
    if 8 * map.itemsize < entries.bits == 16:
        raise TypeError(
            f"entries of 16 bits are uint16, or uint8 of shape (2, rows, columns), not {map.dtype} of shape {map.shape}"
        )
    return 8 * map.itemsize == entries.bits and (map.dtype.isnative or entries.bits == 16)


def _is_two_banks(map: Pixels, entries: Entries | None) -> bool:
    return entries is not None and entries.bits == 16 and map.itemsize == 1 and map.ndim in (3, 5) and len(map) == 2


def shape_in_cells(map: Pixels, entries: Entries | None) -> tuple[int, int]:
    """Its rows and columns, whatever its banks and blocks."""
    shape = map.shape[_is_two_banks(map, entries) :]
    if len(shape) not in (2, 4) or 0 in shape:
        raise ValueError(f"map has shape {map.shape}, but must be (rows, columns) with at least one cell")
    *blocks, rows, columns = shape
    if blocks and not rows.bit_count() == columns.bit_count() == 1:
        raise ValueError(f"a map's blocks must have sides that are powers of two, not {(rows, columns)}")
    down, across = blocks or (1, 1)
    return down * rows, across * columns


def described(map: Pixels, entries: Entries | None, bits: int) -> tuple[Cells, int, Storage]:
    """For indices of `bits`: how to read it, the offset of its first entry's low byte, and how it lies."""
    two_banks, is_swapped = _is_two_banks(map, entries), not map.dtype.isnative
    storage, in_blocks = Storage(map.strides[0] if two_banks else -is_swapped), map.ndim >= 4
    if in_blocks:
        height_bits, width_bits = (side.bit_length() - 1 for side in map.shape[-2:])
        storage = Storage(storage.high_byte, map.strides[-4], map.strides[-3], height_bits, width_bits)
    step = map.itemsize if map.strides[-1] == map.itemsize else None
    colors = 0 if entries is None else entries._colors_for(bits)
    return Cells(entries, colors, two_banks or is_swapped, in_blocks, step), int(is_swapped), storage
