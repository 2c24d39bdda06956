"""Cut a table of sprites into bands, and run them."""

from collections.abc import Hashable

import numpy as np

from inkblit.kernels import threads
from inkblit.kernels.bands import MAX_BANDS, THREADS, draw_job
from inkblit.kernels.records import SPRITE_BYTES, Image, Job, Packed
from inkblit.kernels.sorting import count_sprites, sort_sprites

BAND_BYTES = 256 << 10
CHUNK = 1 << 16
"""Sprites sorted at a time, which bounds the memory that it takes."""


def _band_rows(target: Image, at_least: int) -> int:
    """Rows that stay in cache, in a number of bands that threads can share evenly."""
    bands = max(at_least, -(-target.width * target.height * target.size // BAND_BYTES))
    return -(-target.height // min(-(-bands // THREADS) * THREADS, MAX_BANDS))


def draw_stack(
    target: Image, target_at: int, brushes: int, sprites: int, length: int, work: int, kind: Hashable
) -> None:
    """A few sprites, too few to be worth sorting."""
    job = Packed((target_at, brushes, sprites, length, 0, target.height, _band_rows(target, 8 * THREADS), 0))
    threads.run(draw_job, (job.at,), kind, work)


def draw_crowd(target: Image, target_at: int, brushes: int, sprites: int, length: int, kind: Hashable) -> None:
    """Any number of sprites, anywhere."""
    rows = _band_rows(target, 1)
    for start in range(0, length, CHUNK):
        first, count = sprites + start * SPRITE_BYTES, min(CHUNK, length - start)
        job = Job(target_at, brushes, first, count, 0, target.height, rows, 0)
        unsorted, ends = Packed(job), np.zeros(-(-target.height // rows) + 1, np.int32)
        size, work = count_sprites.call(unsorted.at, ends.ctypes.data)
        order = np.empty(size, np.int32)
        order[: len(ends)] = ends
        packed = Packed(job._replace(order=order.ctypes.data))
        sort_sprites.call(packed.at)
        threads.run(draw_job, (packed.at,), (kind, count.bit_length()), work)
