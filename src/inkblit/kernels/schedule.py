"""Cut a table of sprites into bands, and run them."""

from collections.abc import Hashable

import numpy as np

from inkblit.kernels import threads
from inkblit.kernels.bands import MAX_BANDS, Job, draw_alone, draw_band
from inkblit.kernels.paint import QUICK_PIXELS
from inkblit.kernels.records import SPRITE_BYTES, Image, Packed
from inkblit.kernels.sorting import count_sprites, sort_sprites

BAND_BYTES = 256 << 10
CHUNK = 1 << 16
"""Sprites sorted at a time, which bounds the memory that it takes."""


def _cut(rows: int, bands: int) -> tuple[int, int]:
    """The rows in a band and the number of bands, for about `bands` of them."""
    in_band = -(-rows // min(bands, MAX_BANDS))
    return in_band, -(-rows // in_band)


def _run(job: Job, kind: Hashable, work: int) -> None:
    packed = Packed(job)
    if work < QUICK_PIXELS:
        draw_alone.call(draw_band.address, packed.at)
    else:
        threads.run(packed.at, kind, work)


def draw_stack(
    target_at: int, toolbox: int, sprites: int, count: int, top: int, bottom: int, work: int, kind: Hashable
) -> None:
    """A few sprites that all lie in the rows from `top` to `bottom`."""
    bands = 1 if work < QUICK_PIXELS else max(8 * threads.THREADS, work * 4 // BAND_BYTES if count > 1 else 0)
    _run(Job(target_at, toolbox, sprites, count, top, bottom, *_cut(bottom - top, bands)), kind, work)


def draw_crowd(target: Image, target_at: int, toolbox: int, sprites: int, count: int, kind: Hashable) -> None:
    """Any number of sprites, anywhere."""
    if not (target.width and target.height):
        return
    in_cache = -(-target.width * target.height * target.size // BAND_BYTES)
    rows, bands = _cut(target.height, -(-in_cache // threads.THREADS) * threads.THREADS)
    for start in range(0, count, CHUNK):
        first, length = sprites + start * SPRITE_BYTES, min(CHUNK, count - start)
        job = Job(target_at, toolbox, first, length, 0, target.height, rows, bands)
        packed, ends = Packed(job), np.zeros(bands + 1, np.int32)
        size, work = count_sprites.call(packed.at, ends.ctypes.data)
        order = np.empty(size, np.int32)
        order[: bands + 1] = ends
        job = job._replace(order=order.ctypes.data)
        packed = Packed(job)
        sort_sprites.call(packed.at)
        _run(job, (kind, length.bit_length()), work)
