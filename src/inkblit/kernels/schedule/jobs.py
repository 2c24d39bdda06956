"""Cut a table of sprites into jobs and bands, and run them."""

from inkblit.jit.compiling import Routine
from inkblit.jit.inlining import inlined
from inkblit.jit.memory import call, fill_bytes, read, scratch, stacked
from inkblit.kernels.records import DONE, NO_MEMORY, SPRITE_BYTES, UNREADY, Image, Sprite
from inkblit.kernels.schedule.bands import Job
from inkblit.kernels.schedule.hiding import MAX_ROWS, Hiding
from inkblit.kernels.schedule.reach import CHUNK, GROUP, MAX_BANDS, measure_reach
from inkblit.kernels.schedule.teams import Pool, Schedule, dismiss, form_team, share

_REACH_BYTES = 2 * CHUNK
_BAND_BYTES = 512 << 10
BANDS_A_THREAD = 8
BEYOND_CACHE = 1_500_000
"""From this much work, a few sprites are taken to come from main memory. A crowd shares its pictures."""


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
def run_jobs(schedule_at: int, target_at: int, sprites: int, count: int, work: int, hiding_at: int, spent: int) -> int:
    """There is some `work`. Returns how it ended."""
    schedule, target, team = read(Schedule, schedule_at), read(Image, target_at), form_team(schedule_at, work)
    if not team.threads:
        return UNREADY
    pool, top, bottom, failed = read(Pool, schedule.pool), target.clip_top, target.clip_bottom, 0
    if count == 1:
        top, bottom = read(Sprite, sprites).top, read(Sprite, sprites).bottom
    rows = bottom - top
    if not schedule.in_one_band:
        rows = _band_rows(target.width * target.size, rows, count, team.threads)
    bands, prefetches = -((top - bottom) // rows), int(work > BEYOND_CACHE and count <= GROUP)
    reach, taken = scratch(_REACH_BYTES), scratch(MAX_BANDS)
    hide = _hider(hiding_at, target.width, rows) if hiding_at else 0
    for start in range(0, count, CHUNK):
        first, length = sprites + start * SPRITE_BYTES, min(CHUNK, count - start)
        measure_reach(first, length, top, rows, reach)
        fill_bytes(taken, bands, 0)
        job = stacked(Job(target_at, first, length, reach, top, rows, bands, taken, prefetches, hide))
        failed |= share(pool, team, pool.draw_bands, job)
    dismiss(schedule.pool, team, work, spent)
    return NO_MEMORY if failed else DONE
