"""The band loop. Each band of rows takes every sprite in order, so it needs no lock and stays in cache."""

from typing import NamedTuple

import numpy as np
from numba import njit, prange

from inkblit.jit.compiling import Routine
from inkblit.jit.inlining import inlined
from inkblit.jit.memory import call, claim, read, scratch, write
from inkblit.kernels.blocks.direct import piece_of
from inkblit.kernels.geometry import clipped
from inkblit.kernels.records import PIECE_BYTES, SPRITE_BYTES, Image, Pipeline, Sprite
from inkblit.kernels.schedule.reach import GROUP, lowest_bit, sprites_in_band
from inkblit.lanes.records import Address, Int64

_QUEUE = 32
_QUEUE_BYTES = _QUEUE * PIECE_BYTES


class Job(NamedTuple):
    target: Address
    sprites: Address
    length: Int64
    reach: Address
    """Which bands each sprite reaches."""
    top: Int64
    band_rows: Int64
    bands: Int64
    taken: Address
    """A byte for each band, which is 0 until a thread claims it."""
    prefetches: Int64


@Routine
@njit(parallel=True)  # type: ignore[untyped-decorator]
def draw_in_parallel(draw_bands: int, job: int, threads: int) -> None:
    for thread in prange(threads):
        call(draw_bands, job, np.int64(thread), threads)


@Routine
def draw_bands(job_at: int, thread: int, threads: int) -> int:
    """A thread starts on its own share, which its cache holds from last time. It then helps a slower one, from
    the far end of that one's share. Returns 1 if memory ran out.
    """
    job, failed = read(Job, job_at), 0
    start, end = thread * job.bands // threads, (thread + 1) * job.bands // threads
    for turn in range(job.bands):
        band = start + turn if start + turn < end else (end - 1 - turn + job.bands) % job.bands
        if claim(job.taken + band):
            failed |= _draw_band(job, band)
    return failed


@inlined
def _draw_band(job: Job, band: int) -> int:
    """Sprites that go straight through one kernel are queued, so that it is called once for many."""
    target, top = read(Image, job.target), job.top + band * job.band_rows
    rows, queue, queued, kernel, failed = (0, top, target.width, top + job.band_rows), scratch(_QUEUE_BYTES), 0, 0, 0
    for first in range(0, job.length, GROUP):
        chosen = sprites_in_band(job.reach + 2 * first, band)
        while chosen:
            sprite_at = job.sprites + SPRITE_BYTES * (first + lowest_bit(chosen))
            sprite, chosen = read(Sprite, sprite_at), chosen & chosen - 1
            pipeline = read(Pipeline, sprite.pipeline)
            box = clipped((sprite.left, sprite.top, sprite.right, sprite.bottom), rows)
            if queued and (queued == _QUEUE or pipeline.draw or pipeline.kernel != kernel):
                call(kernel, queue, queued)
                queued = 0
            if pipeline.draw:
                failed |= call(pipeline.draw, sprite.pipeline, job.target, sprite_at, box[0], box[1], box[2], box[3], 0)
            else:
                write(queue + queued * PIECE_BYTES, piece_of(target, sprite, box, job.prefetches))
                queued, kernel = queued + 1, pipeline.kernel
    if queued:
        call(kernel, queue, queued)
    return failed
