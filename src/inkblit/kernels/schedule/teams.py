"""Around a job, in compiled code: choose its threads, let go of the GIL, and time it."""

from typing import NamedTuple

import numpy as np

from inkblit.jit.inlining import inlined
from inkblit.jit.memory import call, claim, read, view, write
from inkblit.jit.objects import other_threads_exist, release_gil, take_gil, whole_answer
from inkblit.kernels.schedule import ledger
from inkblit.kernels.schedule.ledger import Ledger
from inkblit.kernels.schedule.reach import highest_bit
from inkblit.lanes.records import Address, Flag, Int64, layout, size_of

SMALL_WORK = 100_000
"""Below this many pixels, neither threads nor letting go of the GIL are worth a thought."""
NEVER, WHILE_WINNING, ALWAYS = range(3)
"""When to use threads."""
SIZES = 16
"""Jobs of one kind have a `Ledger` for each doubling of their work, with the pool awake and with it asleep."""
_IDLE_GAP = 1_000_000
"""After this many nanoseconds without a large draw, the pool is taken to be asleep."""


class Pool(NamedTuple):
    """Python fills each routine in when it is first needed."""

    policy: Int64
    threads: Int64
    clock: Address
    """The `id` of a function."""
    run_jobs: Address = 0
    draw_bands: Address = 0
    is_workqueue: Int64 = 0
    draw_in_parallel: Address = 0
    last_used: Int64 = 0
    lock: Int64 = 0
    """Compiled code writes these two."""


class Schedule(NamedTuple):
    """How one kind of job is to be run. Its `Ledger`s follow."""

    pool: Address
    is_volatile: Flag
    """Whether another Python thread could free its memory."""
    in_one_band: Flag
    """For sprites that read what others have drawn."""


class Team(NamedTuple):
    """The threads of one job."""

    threads: int
    """0 if it must wait for Python to start the pool."""
    ledger: int
    start: int
    released: int


_LAST_USED, _LOCK = (slot.offset for slot in layout(Pool)[-2:])
_SCHEDULE_BYTES, _LEDGER_BYTES = size_of(Schedule), size_of(Ledger)
_wants_threads, _after_threads, _after_one_thread = (
    inlined(each) for each in (ledger.wants_threads, ledger.after_threads, ledger.after_one_thread)
)


@inlined
def form_team(schedule_at: int, work: int) -> Team:
    schedule = read(Schedule, schedule_at)
    pool = read(Pool, schedule.pool)
    # Numba lets go of the GIL around a parallel loop, so a job that must keep it has one thread.
    if (work < SMALL_WORK and pool.policy != ALWAYS) or (schedule.is_volatile and other_threads_exist()):
        return Team(1, 0, 0, 0)
    threads, ledger_at, start = 1, 0, 0
    if pool.policy != NEVER and not schedule.in_one_band:
        start = whole_answer(pool.clock)
        asleep = start - pool.last_used > _IDLE_GAP
        size = min(highest_bit(work // SMALL_WORK | 1), SIZES - 1)
        ledger_at = schedule_at + _SCHEDULE_BYTES + (2 * size + asleep) * _LEDGER_BYTES
        if pool.policy == ALWAYS or _wants_threads(read(Ledger, ledger_at), work, asleep):
            if not pool.draw_in_parallel:
                return Team(0, 0, 0, 0)
            # The workqueue layer aborts the process if two threads enter it at once, and any other thread might.
            if not (pool.is_workqueue and other_threads_exist()) and claim(schedule.pool + _LOCK):
                threads = pool.threads
    return Team(threads, ledger_at, start, release_gil())


@inlined
def share(pool: Pool, team: Team, routine: int, job_at: int) -> int:
    """Call `routine(job_at, thread, threads)` on each of the team's threads. On one, returns what that does."""
    if team.threads > 1:
        call(pool.draw_in_parallel, routine, job_at, team.threads)
        return 0
    return int(call(routine, job_at, 0, 1))


@inlined
def dismiss(pool_at: int, team: Team, work: int, spent: int) -> None:
    """The nanoseconds `spent` on writing its table count too, as that is slower if other threads read the last one."""
    if team.threads > 1:
        view(pool_at + _LOCK, np.uint8)[0] = 0
    if team.released:
        take_gil(team.released)
    if team.ledger:
        view(pool_at + _LAST_USED, np.int64)[0] = end = whole_answer(read(Pool, pool_at).clock)
        before, time = read(Ledger, team.ledger), spent + end - team.start
        after = _after_threads(before, work, time) if team.threads > 1 else _after_one_thread(before, work, time)
        write(team.ledger, after)
