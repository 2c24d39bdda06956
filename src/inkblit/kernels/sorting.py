"""Sort many sprites into bands, so that no band has to look at them all."""

import numpy as np

from inkblit.kernels.bands import band_count
from inkblit.kernels.jit import Entry, inlined
from inkblit.kernels.memory import read, view
from inkblit.kernels.records import SPRITE_BYTES, Image, Job, Sprite

SPRITE_OVERHEAD = 128
"""What starting a sprite costs, in pixels."""


@inlined
def _reach(job: Job, width: int, per_row: float, index: int) -> tuple[int, int, int]:
    """A sprite's first band, the band after its last, and its visible pixels."""
    sprite = read(Sprite, job.sprites + SPRITE_BYTES * index)
    columns = min(sprite.x + sprite.width, width) - max(sprite.x, 0)
    top, bottom = max(sprite.y, 0), min(sprite.y + sprite.height, job.bottom)
    if columns <= 0 or bottom <= top:
        return 0, 0, 0
    return int((top + 0.5) * per_row), int((bottom - 0.5) * per_row) + 1, columns * (bottom - top)


@Entry
def count_sprites(job_at: int, ends_at: int) -> tuple[int, int]:
    """Write where each band's list will end in `Job.order`. Returns that array's length, and the work."""
    job, ends = read(Job, job_at), view(ends_at, np.int32)
    width, per_row, work = read(Image, job.target).width, 1 / job.rows, 0
    for index in range(job.length):
        first, end, pixels = _reach(job, width, per_row, index)
        ends[first] += 1
        ends[end] -= 1
        work += pixels + SPRITE_OVERHEAD
    in_band, length = 0, band_count(job) + 1
    for band in range(band_count(job) + 1):
        in_band += ends[band]
        length += in_band
        ends[band] = length
    return length, work


@Entry
def sort_sprites(job_at: int) -> None:
    """Fill `Job.order` from the back, which turns the ends at its head into starts."""
    job = read(Job, job_at)
    order, width, per_row = view(job.order, np.int32), read(Image, job.target).width, 1 / job.rows
    for index in range(job.length - 1, -1, -1):
        band, end, _ = _reach(job, width, per_row, index)
        while band < end:
            order[band] -= 1
            order[order[band]] = index
            band += 1
