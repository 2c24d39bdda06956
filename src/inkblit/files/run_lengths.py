"""Expand the run-length codes of BMP, PCX and TGA.

Where a code starts depends on all the codes before it, so these loops are compiled. No count from a file is
trusted: each is checked against the codes that are left, and cut to the room that is left.
"""

import numpy as np

from inkblit.drawing.buffers import Pixels, address
from inkblit.jit.compiling import Entry
from inkblit.jit.inlining import inlined
from inkblit.jit.memory import view

_TRUNCATED = -1
_END_OF_ROW, _END_OF_PICTURE, _SKIP = 0, 1, 2


def expand_pcx(codes: bytes, length: int) -> tuple[Pixels, int]:
    """`length` bytes, and how many of `codes` they took. A run may cross rows."""
    _check_enough(length <= 63 * (len(codes) // 2) + 1)
    return _expand(PCX_LOOP, codes, length)


def expand_tga(codes: bytes, count: int, pixel_bytes: int) -> Pixels:
    """The bytes of `count` pixels. A run may cross rows."""
    _check_enough(count <= 128 * (len(codes) // (1 + pixel_bytes)))
    return _expand(TGA_LOOP, codes, count * pixel_bytes, pixel_bytes)[0]


def expand_bmp(codes: bytes, width: int, height: int, bits: int) -> Pixels:
    """Unpadded rows with a byte a pixel, or three for 24 bits. Pixels that the codes skip are 0."""
    row = width * (3 if bits == 24 else 1)
    return _expand(BMP_LOOP, codes, row * height, row, bits)[0]


def _check_enough(enough: bool) -> None:
    if not enough:
        raise ValueError("it is truncated: its runs end before its pixels do")


def _expand(loop: Entry, codes: bytes, length: int, *settings: int) -> tuple[Pixels, int]:
    source, result = np.frombuffer(codes, np.uint8), np.zeros(length, np.uint8)
    taken = loop.call(address(source), len(source), address(result), length, *settings)
    _check_enough(taken != _TRUNCATED)
    return result, taken


def _pcx(codes_at: int, available: int, out_at: int, length: int) -> int:
    codes = view(codes_at, np.uint8)
    taken = done = 0
    while done < length:
        count = 1
        if taken < available and codes[taken] >= 0xC0:
            count = min(codes[taken] & 0x3F, length - done)
            taken += 1
        if taken >= available:
            return _TRUNCATED
        _repeat(out_at + done, count, codes_at + taken, 1)
        taken, done = taken + 1, done + count
    return taken


def _tga(codes_at: int, available: int, out_at: int, length: int, pixel_bytes: int) -> int:
    codes = view(codes_at, np.uint8)
    taken = done = 0
    while done < length:
        if taken >= available:
            return _TRUNCATED
        size = min(((codes[taken] & 0x7F) + 1) * pixel_bytes, length - done)
        stored = pixel_bytes if codes[taken] & 0x80 else size
        if taken + 1 + stored > available:
            return _TRUNCATED
        _repeat(out_at + done, size, codes_at + taken + 1, stored)
        taken, done = taken + 1 + stored, done + size
    return taken


def _bmp(codes_at: int, available: int, out_at: int, length: int, row: int, bits: int) -> int:
    codes = view(codes_at, np.uint8)
    pixel_bytes = 3 if bits == 24 else 1
    taken = row_start = x = 0
    while row_start + min(x, row) < length:
        if taken + 2 > available:
            return _TRUNCATED
        count, escape = codes[taken], codes[taken + 1]
        if count:
            first, stored, following = taken + 1, pixel_bytes, taken + 1 + pixel_bytes
        elif escape == _END_OF_ROW:
            taken, row_start, x = taken + 2, row_start + row, 0
            continue
        elif escape == _END_OF_PICTURE:
            break
        elif escape == _SKIP:
            if taken + 4 > available:
                return _TRUNCATED
            taken, row_start, x = taken + 4, row_start + codes[taken + 3] * row, x + codes[taken + 2] * pixel_bytes
            continue
        else:  # that many pixels follow as they are, padded to an even number of bytes
            count, first, stored = escape, taken + 2, (escape * bits + 7) // 8
            following = first + stored + stored % 2
        if first + stored > available:
            return _TRUNCATED
        size = min(count * pixel_bytes, row - x)  # some writers encode a row's padding too
        if bits == 4:
            _repeat_nibbles(out_at + row_start + x, size, codes_at + first, stored)
        else:
            _repeat(out_at + row_start + x, size, codes_at + first, stored)
        taken, x = following, x + count * pixel_bytes
    return taken


@inlined
def _repeat(run_at: int, size: int, pattern_at: int, stored: int) -> None:
    """Fill `size` bytes, if that is above 0, with a pattern of `stored` bytes."""
    run, pattern = view(run_at, np.uint8), view(pattern_at, np.uint8)
    if stored >= size:
        for i in range(size):
            run[i] = pattern[i]
    else:
        for phase in range(stored):
            value = pattern[phase]
            for i in range(phase, size, stored):
                run[i] = value


@inlined
def _repeat_nibbles(run_at: int, size: int, pattern_at: int, stored: int) -> None:
    run, pattern = view(run_at, np.uint8), view(pattern_at, np.uint8)
    for i in range(size):
        pair = pattern[min(i // 2, stored - 1)]
        run[i] = pair & 15 if i % 2 else pair >> 4


PCX_LOOP, TGA_LOOP, BMP_LOOP = Entry(_pcx), Entry(_tga), Entry(_bmp)
