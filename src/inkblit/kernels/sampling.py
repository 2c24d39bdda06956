"""The fetcher for affine views. It traces some rows' paths, then loads their pixels one by one."""

import functools
from typing import NamedTuple

import numpy as np

from inkblit.jit.compiling import Routine, inlined, named
from inkblit.jit.memory import prefetch, read, scratch, view, write
from inkblit.kernels.moves import fetched_size, hole_maker, mover
from inkblit.kernels.paint import is_beyond_cache
from inkblit.kernels.paths import LANES, row_start, trace_row
from inkblit.kernels.records import FRACTION_BITS, Affine, Image, Matrix
from inkblit.kernels.staging import BLOCK


class _Line(NamedTuple):
    """The part of a row that is in the image."""

    to: int
    offsets: int
    length: int
    ahead: int


_LINES, _LINE_BYTES = 16, 8 * len(_Line._fields)
_LINES_BYTES, _OFFSET_BYTES = _LINES * _LINE_BYTES, 4 * (BLOCK + LANES)
_ROWS_AHEAD = 8


@inlined
def _bytes_ahead(transform: Affine, image: Image, x: int, y: int, last_row: int) -> int:
    """How far on in a large image a later row will read. No CPU foresees a path that slants across memory."""
    if not is_beyond_cache(image):
        return 0
    (_, u, v), (_, next_u, next_v) = row_start(transform, x, y), row_start(transform, x, min(y + _ROWS_AHEAD, last_row))
    return (next_u - u >> FRACTION_BITS) * image.step + (next_v - v >> FRACTION_BITS) * image.pitch


@inlined
def _strip_width(m: Matrix, image: Image, width: int) -> int:
    """A steep path through rows that compete for the same sets of the cache is followed a little at a time."""
    return 16 if image.pitch % 1024 == 0 and abs(m.vx) > abs(m.ux) else width


@functools.cache
def affine(size: int) -> Routine:
    one, make_holes, out = mover(size, 1), hole_maker(size), fetched_size(size)

    @inlined
    @named(f"load_part_{size}")
    def load_part(line: _Line, base: int, start: int, end: int) -> None:
        offsets = view(line.offsets, np.int32)
        while start + 8 <= end:
            if line.ahead:
                prefetch(base + offsets[start] + line.ahead)
                prefetch(base + offsets[start + 4] + line.ahead)
            for i in range(8):
                one(line.to + (start + i) * out, base + offsets[start + i], 0)
            start += 8
        for i in range(start, end):
            one(line.to + i * out, base + offsets[i], 0)

    @named(f"fetch_affine_{size}")
    def fetch(
        source_at: int, _: int, x: int, y: int, width: int, height: int, block: int, to_pitch: int, cover: int
    ) -> None:
        window, all_offsets, lines = read(Image, source_at), scratch(_OFFSET_BYTES), scratch(_LINES_BYTES)
        transform = read(Affine, window.detail)
        image = read(Image, transform.image)
        for top in range(0, height, _LINES):
            count = min(_LINES, height - top)
            for i in range(count):
                row, offsets = top + i, all_offsets + 4 * i * width
                first, end = trace_row(transform, image, x, y + row, width, offsets)
                to = block + row * to_pitch
                if end - first < width:
                    make_holes(to, cover, row * width, first)
                    make_holes(to + end * out, cover, row * width + end, width - end)
                ahead = _bytes_ahead(transform, image, x, y + row, window.height - 1)
                write(lines + i * _LINE_BYTES, _Line(to + first * out, offsets + 4 * first, end - first, ahead))
            strip = _strip_width(row_start(transform, x, y + top)[0], image, width)
            for left in range(0, width, strip):
                for i in range(count):
                    line = read(_Line, lines + i * _LINE_BYTES)
                    load_part(line, image.address, left, min(left + strip, line.length))

    return Routine(fetch)
