"""The band loop. Each band of rows takes every sprite in order, so it needs no lock and stays in cache."""

from typing import NamedTuple

import numpy as np
from numba import njit, prange

from inkblit.jit.compiling import Routine
from inkblit.jit.inlining import inlined
from inkblit.jit.memory import call, claim, read, scratch, stacked, view, write
from inkblit.kernels.blocks.direct import piece_of
from inkblit.kernels.records import PIECE_BYTES, SPRITE_BYTES, Image, Pipeline, Sprite
from inkblit.kernels.schedule.reach import CHUNK, GROUP, lowest_bit, sprites_in_band
from inkblit.lanes.records import Address, Int64

_QUEUE = 32
_QUEUE_BYTES, _CHOSEN_BYTES, _SHOWN_BYTES = _QUEUE * PIECE_BYTES, CHUNK // 8, 4 * CHUNK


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
    hide: Address
    """A routine from `hiding.py`, or 0."""


@Routine
@njit(parallel=True)  # type: ignore[untyped-decorator]
def draw_in_parallel(draw_bands: int, job: int, threads: int) -> None:
    for thread in prange(threads):
        call(draw_bands, job, np.int64(thread), threads)


@inlined
def band_in_turn(turn: int, bands: int, thread: int, threads: int) -> int:
    """A thread starts on its own share, which its cache holds from last time. It then helps a slower one, from
    the far end of that one's share.
    """
    start, end = thread * bands // threads, (thread + 1) * bands // threads
    return start + turn if start + turn < end else (end - 1 - turn + bands) % bands


@Routine
def draw_bands(job_at: int, thread: int, threads: int) -> int:
    """Returns 1 if memory ran out."""
    job, failed = read(Job, job_at), 0
    for turn in range(job.bands):
        band = band_in_turn(turn, job.bands, thread, threads)
        if claim(job.taken + band):
            failed |= _draw_band(job, band)
    return failed


@inlined
def _draw_band(job: Job, band: int) -> int:
    """Sprites that go straight through one kernel are queued, so that it is called once for many."""
    target, top = read(Image, job.target), job.top + band * job.band_rows
    groups, chosen_at, shown_at = -(-job.length // GROUP), scratch(_CHOSEN_BYTES), scratch(_SHOWN_BYTES)
    for group in range(groups):
        view(chosen_at, np.int64)[group] = sprites_in_band(job.reach + 2 * GROUP * group, band)
    if job.hide:
        call(job.hide, stacked(job), band, chosen_at, shown_at)
    queue, queued, kernel, failed = scratch(_QUEUE_BYTES), 0, 0, 0
    for group in range(groups):
        chosen = view(chosen_at, np.int64)[group]
        while chosen:
            index, chosen = GROUP * group + lowest_bit(chosen), chosen & chosen - 1
            sprite_at, shown = job.sprites + SPRITE_BYTES * index, view(shown_at + 4 * index, np.uint16)
            first, end = (top + shown[0], top + shown[1]) if job.hide else (top, top + job.band_rows)
            sprite = read(Sprite, sprite_at)
            box = sprite.left, max(sprite.top, first), sprite.right, min(sprite.bottom, end)
            pipeline = read(Pipeline, sprite.pipeline)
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
