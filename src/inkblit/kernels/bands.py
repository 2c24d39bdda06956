"""The band loop. Each band of rows takes every sprite in order, so it needs no lock and stays in cache.

A crew is `ALONE`, or the address of `draw_together`.
"""

import numba
import numpy as np

from inkblit.jit.compiling import Entry, Routine, inlined
from inkblit.jit.memory import call, claim, fill_bytes, place, read, scratch
from inkblit.kernels.paint import load_brush, paint
from inkblit.kernels.reach import GROUP, MAX_BANDS, lowest_bit, sprites_in_band
from inkblit.kernels.records import BRUSH_BYTES, FAR, SPRITE_BYTES, Brush, Image, Job, Runs, Sprite, Tools

THREADS: int = numba.config.NUMBA_NUM_THREADS
SMALL_WORK = 100_000
"""Below this many pixels, threads are not worth a thought."""
_BEYOND_CACHE = 5_000_000
"""From this many pixels, a few sprites are taken to come from main memory. A crowd shares its pictures."""

ALONE, ONLY_IF_SMALL = 0, -1


@inlined
def band_count(job: Job) -> int:
    return -((job.top - job.bottom) // job.rows)


@Routine
def draw_bands(job_at: int, start: int, end: int, taken: int) -> None:
    """Draw the bands from `start` to `end`. With `taken`, a byte for each band, go on to any that are left.

    So a thread starts on the bands that its cache holds from last time, and then helps a slower one from
    the far end of that one's share.
    """
    job = read(Job, job_at)
    target, loaded = read(Image, job.target), load_brush(job.brushes, False)
    prefetches = int(job.work > _BEYOND_CACHE and job.length <= GROUP)
    bands = band_count(job) if taken else end
    for turn in range(bands):
        band = start + turn if start + turn < end else (end - 1 - turn + bands) % bands
        if taken and not claim(taken + band):
            continue
        top = job.top + band * job.rows
        bottom = min(top + job.rows, job.bottom)
        for first in range(0, job.length, GROUP):
            chosen = sprites_in_band(job.reach + 2 * first, band) if job.reach else 1
            while chosen:
                sprite_at = job.sprites + SPRITE_BYTES * (first + lowest_bit(chosen))
                brush_at = job.brushes + BRUSH_BYTES * read(Sprite, sprite_at).brush
                if brush_at != loaded.at:
                    loaded = load_brush(brush_at, False)
                paint(job.target, target, loaded, sprite_at, (0, top, target.width, bottom), prefetches)
                chosen &= chosen - 1


def _draw_together(draw_bands_at: int, job_at: int, bands: int, threads: int) -> None:
    taken = scratch(MAX_BANDS)
    fill_bytes(taken, bands, 0)
    for index in numba.prange(threads):  # where Numba is set to fewer threads, they take turns
        thread = np.int64(index)
        call(draw_bands_at, (job_at, thread * bands // threads, (thread + 1) * bands // threads, taken))


draw_together = Routine(_draw_together, parallel=True, _nrt=True)


@inlined
def _run(job: Job, crew: int) -> None:
    tools = read(Tools, read(Brush, job.brushes).tools)
    if crew > 0:
        call(crew, (tools.draw_bands, place(job), band_count(job), tools.threads))
    else:
        call(tools.draw_bands, (place(job), 0, band_count(job), 0))


@Entry
def draw_job(job_at: int, crew: int) -> None:
    _run(read(Job, job_at), crew)


@Entry
def draw_sprite(
    target_at: int,
    source_at: int,
    tools_at: int,
    x: int,
    y: int,
    u: int,
    v: int,
    w: int,
    h: int,
    mask: int,
    mask_pitch: int,
    crew: int,
) -> tuple[int, int, int, int] | None:
    """A blit in one call. Returns the changed rectangle, or `None` if it has drawn nothing because the
    numbers need a closer look or, with `ONLY_IF_SMALL`, because it is large.
    """
    target, source, tools = read(Image, target_at), read(Image, source_at), read(Tools, tools_at)
    if min(u, v, w, h) < 0 or w > source.width - u or h > source.height - v:
        return None
    left, top = max(x, 0), max(y, 0)
    width, height = min(min(x, FAR) + w, target.width) - left, min(min(y, FAR) + h, target.height) - top
    if min(x, y) < -FAR or width <= 0 or height <= 0:
        return min(left, target.width), min(top, target.height), 0, 0
    work = min(width * height, read(Runs, source.detail).pixels) if tools.uses_runs else width * height * tools.effort
    if crew == ONLY_IF_SMALL and work >= SMALL_WORK:
        return None
    brush, sprite = (
        place(Brush(tools_at, source_at, tools.style, 0, mask, mask_pitch, 0, 0)),
        place(Sprite(0, 0, x, y, u, v, w, h)),
    )
    rows = height // min(8 * tools.threads, MAX_BANDS) + 1 if crew > 0 else height
    _run(Job(target_at, brush, sprite, 1, top, top + height, rows, 0, work), crew)
    return left, top, width, height
