"""A shortcut for contiguous arrays. They are one long row, and need no images or sprites."""

from typing import NamedTuple

from inkblit.jit.compiling import Entry, Routine
from inkblit.jit.inlining import inlined
from inkblit.jit.memory import call, claim, copy_bytes, fill_bytes, read, scratch, stacked
from inkblit.jit.objects import bytes_of
from inkblit.kernels.records import DONE, UNREADY, Piece
from inkblit.kernels.schedule.bands import band_in_turn
from inkblit.kernels.schedule.jobs import BANDS_A_THREAD, BEYOND_CACHE
from inkblit.kernels.schedule.reach import MAX_BANDS
from inkblit.kernels.schedule.teams import Pool, Schedule, dismiss, form_team, share
from inkblit.lanes.records import Address, Int64

_BLOCK = 4096
"""This many pixels are still in the first-level cache after they have been copied."""


class Row(NamedTuple):
    kernel: Address
    inputs: Address
    length: Int64
    to: Address
    """It is `dst` or is apart from it, and is apart from `src`."""
    dst: Address
    size: Int64
    src: Address
    src_size: Int64


class _Job(NamedTuple):
    row: Address
    bands: Int64
    taken: Address


@inlined
def _blend(row: Row, start: int, end: int) -> None:
    step, prefetches = end - start if row.to == row.dst else _BLOCK, int(row.length > BEYOND_CACHE)
    while start < end:
        length, to, src = min(step, end - start), row.to + start * row.size, row.src + start * row.src_size
        if row.to != row.dst:
            copy_bytes(to, row.dst + start * row.size, length * row.size)
        call(row.kernel, stacked(Piece(length, 1, row.inputs, prefetches, 0, to, 0, src, 0, 0, 0)), 1)
        start += length


@Routine
def blend_bands(job_at: int, thread: int, threads: int) -> int:
    job = read(_Job, job_at)
    row = read(Row, job.row)
    each = (row.length // job.bands | 63) + 1  # whole cache lines
    for turn in range(job.bands):
        band = band_in_turn(turn, job.bands, thread, threads)
        if claim(job.taken + band):
            _blend(row, band * each, min((band + 1) * each, row.length))
    return 0


@Entry
def blend_small(record: object) -> None:
    """Takes the bytes of a `Row`."""
    row = read(Row, bytes_of(record))
    _blend(row, 0, row.length)


@Entry
def blend_large(record: object, blend_bands: int, schedule_at: int) -> tuple[int]:
    pool_at, row_at, taken = read(Schedule, schedule_at).pool, bytes_of(record), scratch(MAX_BANDS)
    work = read(Row, row_at).length
    team = form_team(schedule_at, work)
    if not team.threads:
        return (UNREADY,)
    bands = min(BANDS_A_THREAD * team.threads, MAX_BANDS)
    fill_bytes(taken, bands, 0)
    share(read(Pool, pool_at), team, blend_bands, stacked(_Job(row_at, bands, taken)))
    dismiss(pool_at, team, work, 0)
    return (DONE,)
