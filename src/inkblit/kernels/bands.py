"""The band loop. Each band of rows takes every sprite in order, so it needs no lock and stays in cache."""

from typing import NamedTuple

import numba
import numpy as np

from inkblit.kernels.jit import Entry, Routine
from inkblit.kernels.memory import call, claim, read, view
from inkblit.kernels.paint import paint
from inkblit.kernels.records import SPRITE_BYTES

MAX_BANDS = 1024


class Job(NamedTuple):
    target: int
    toolbox: int
    sprites: int
    count: int  # type: ignore[assignment]
    top: int
    bottom: int
    rows: int
    """In a band."""
    bands: int
    order: int = 0
    """Where each band's sprites start, then their indices. Without it, each band tries them all."""


@Routine
def draw_band(job_at: int, band: int) -> None:
    job = read(Job, job_at)
    top = job.top + band * job.rows
    bottom, order = min(top + job.rows, job.bottom), view(job.order, np.int32)
    first, end = (np.int64(order[band]), np.int64(order[band + 1])) if job.order else (0, job.count)
    for i in range(first, end):
        paint(
            job.target, job.toolbox, job.sprites + SPRITE_BYTES * (order[i] if job.order else i), top, bottom
        )


@Entry
def draw_alone(draw_band_at: int, job_at: int) -> None:
    for band in range(read(Job, job_at).bands):
        call(draw_band_at, (job_at, band))


def _draw_together(draw_band_at: int, job_at: int, taken: int, threads: int) -> None:
    """`taken` is a zero byte for each band. Where Numba is set to fewer threads, they take turns."""
    bands = read(Job, job_at).bands
    for thread in numba.prange(threads):
        # A thread starts on the bands that its cache holds from last time, then helps a slower one
        # from the far end of that one's share.
        start, end = np.int64(thread) * bands // threads, (np.int64(thread) + 1) * bands // threads
        for turn in range(bands):
            band = start + turn if start + turn < end else (end - 1 - turn + bands) % bands
            if claim(taken + band):
                call(draw_band_at, (job_at, band))


draw_together = Entry(_draw_together, parallel=True, _nrt=True)
