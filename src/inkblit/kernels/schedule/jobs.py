"""Cut a table of sprites into jobs and bands, and run them."""

from typing import NamedTuple

from inkblit.jit.compiling import Routine
from inkblit.jit.inlining import inlined
from inkblit.jit.memory import call, fill_bytes, read, scratch, stacked
from inkblit.jit.objects import release_gil, take_gil
from inkblit.kernels.records import SPRITE_BYTES, Image, Sprite
from inkblit.kernels.schedule.bands import Job
from inkblit.kernels.schedule.hiding import MAX_ROWS, Hiding
from inkblit.kernels.schedule.reach import CHUNK, GROUP, MAX_BANDS, measure_reach
from inkblit.lanes.records import Address, Flag, Word

SMALL_WORK = 100_000
"""Below this many pixels, neither threads nor letting go of the GIL are worth a thought."""
_REACH_BYTES = 2 * CHUNK
_BAND_BYTES = 512 << 10
BANDS_A_THREAD = 8
BEYOND_CACHE = 1_500_000
"""From this much work, a few sprites are taken to come from main memory. A crowd shares its pictures."""


class Schedule(NamedTuple):
    """How a table of sprites is to be run."""

    run_jobs: Address
    draw_bands: Address
    draw_in_parallel: Address = 0
    threads: Word = 1
    holds_gil: Flag = 0
    in_one_band: Flag = 0
    """For sprites that read what others have drawn."""


@inlined
def _band_rows(row_bytes: int, height: int, count: int, threads: int) -> int:
    """Rows that stay in cache, in a number of bands that threads can share evenly."""
    # Bands cut small sprites in two, but a few large ones need enough of them to share.
    to_share = BANDS_A_THREAD * threads if count <= GROUP and threads > 1 else 1
    bands = max(to_share, -(-row_bytes * height // _BAND_BYTES) if count > 1 else 1)
    return -(-height // min(-(-bands // threads) * threads, MAX_BANDS))


@inlined
def _hider(hiding_at: int, width: int, band_rows: int) -> int:
    hiding = read(Hiding, hiding_at)
    pays = band_rows <= MAX_ROWS and (not hiding.measure or call(hiding.measure, hiding_at, width, band_rows) != 0)
    return hiding.hide if pays else 0


@Routine
def run_jobs(schedule_at: int, target_at: int, sprites: int, count: int, work: int, hiding_at: int) -> int:
    """There is some `work`. Returns 1 if memory ran out."""
    schedule, target = read(Schedule, schedule_at), read(Image, target_at)
    top, bottom, failed = target.clip_top, target.clip_bottom, 0
    if count == 1:
        top, bottom = read(Sprite, sprites).top, read(Sprite, sprites).bottom
    rows = bottom - top
    if not schedule.in_one_band:
        rows = _band_rows(target.width * target.size, rows, count, schedule.threads)
    bands, prefetches = -((top - bottom) // rows), int(work > BEYOND_CACHE and count <= GROUP)
    reach, taken = scratch(_REACH_BYTES), scratch(MAX_BANDS)
    released = 0 if schedule.holds_gil else release_gil()
    hide = _hider(hiding_at, target.width, rows) if hiding_at else 0
    for start in range(0, count, CHUNK):
        first, length = sprites + start * SPRITE_BYTES, min(CHUNK, count - start)
        measure_reach(first, length, top, rows, reach)
        fill_bytes(taken, bands, 0)
        job = stacked(Job(target_at, first, length, reach, top, rows, bands, taken, prefetches, hide))
        if schedule.threads > 1:
            call(schedule.draw_in_parallel, schedule.draw_bands, job, schedule.threads)
        else:
            failed |= call(schedule.draw_bands, job, 0, 1)
    if released:
        take_gil(released)
    return failed
