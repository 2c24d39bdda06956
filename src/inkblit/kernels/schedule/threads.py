"""When to use threads, and how to survive them.

Waking a pool costs more than a small blit, and one busy core can stall it for milliseconds. So each kind
of job is timed, and runs on threads only while they are winning.
"""

import functools
import multiprocessing
import os
import threading
from collections.abc import Callable, Hashable
from pathlib import Path
from time import perf_counter
from typing import TypeVar

import numba

from inkblit.jit.interrupts import uninterrupted
from inkblit.jit.objects import other_threads_exist
from inkblit.kernels.schedule.bands import draw_bands, draw_in_parallel
from inkblit.kernels.schedule.jobs import SMALL_WORK, Schedule, run_jobs
from inkblit.lanes.records import lasting

T = TypeVar("T")

THREADS: int = numba.config.NUMBA_NUM_THREADS
_IDLE_GAP = 1e-3
"""After this many seconds without a large draw, the pool is taken to be asleep."""
_WORTH_TRYING = {False: 12e-6, True: 300e-6}
"""The one-thread seconds from which threads might pay, by whether the pool is asleep."""
_STAKE, _MAX_CREDIT, _MAX_DEBT, _ALLOWANCE = 500e-6, 10e-3, 50e-3, 0.03
_RECHECKS, _RECHECK_EVERY = 3, 128
"""That many runs in a row are on one thread, as the first is slowed by fetching what the others had in their caches."""


class Ledger:
    """What threads have saved on one kind of job, in seconds.

    They run until that is spent. Each run on one thread then adds a small allowance, until there is a stake
    for another try. So where threads keep losing, they cost about that allowance.
    """

    def __init__(self) -> None:
        self.pace = 0.0
        """Seconds for a unit of work on one thread."""
        self.credit, self.trying, self.runs = _STAKE, True, 0
        self.max_debt = 0.0
        """The first loss is forgiven, as it may be one hiccup. It grows while tries keep failing."""

    def wants_threads(self, work: int, asleep: bool) -> bool:
        recheck = self.runs % _RECHECK_EVERY < _RECHECKS
        self.runs += 1
        return self.trying and not recheck and self.pace * work >= _WORTH_TRYING[asleep]

    def ran_alone(self, work: int, seconds: float) -> None:
        pace = seconds / work
        # One stalled run must not make threads look good.
        self.pace = min(pace, self.pace * 1.25) if self.pace else pace
        if not self.trying:
            self.credit += seconds * _ALLOWANCE
            self.trying = self.credit >= _STAKE

    def ran_together(self, work: int, seconds: float) -> None:
        self.credit = min(self.credit + self.pace * work - seconds, _MAX_CREDIT)
        self.trying = self.credit > 0
        if not self.trying:
            self.credit = max(self.credit, -self.max_debt)
            self.max_debt = min(4 * (self.max_debt + _STAKE), _MAX_DEBT)
        elif self.credit > 4 * _STAKE:
            self.max_debt = 0.0


def _numba_has_threads() -> bool:
    try:
        return bool(numba.threading_layer())
    except ValueError:
        return False


def _was_forked() -> bool:
    """Whether Linux marks this process as forked with no `exec` since."""
    status = Path("/proc/self/stat")
    return status.exists() and bool(int(status.read_bytes().rpartition(b")")[2].split()[6]) & 0x40)


class _Pool:
    """GNU OpenMP kills a child that uses its parent's threads, so such a child draws on one."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.usable = THREADS > 1 and not (_numba_has_threads() and _was_forked())
        self.schedule = 0
        self.is_workqueue = False
        self.last_used = 0.0
        self.ledgers: dict[Hashable, Ledger] = {}

    def after_fork(self) -> None:
        self.lock = threading.Lock()
        self.usable = self.usable and not _numba_has_threads()

    def start(self) -> int:
        """Returns the `Schedule` that uses its threads."""
        if self.schedule or not self.usable:
            return self.schedule
        # By default GNU OpenMP spins for milliseconds, which starves a game on a busy machine. It reads
        # this setting once, as it loads.
        unset = not {"GOMP_SPINCOUNT", "OMP_WAIT_POLICY"} & os.environ.keys()
        start_method = multiprocessing.get_start_method(allow_none=True)
        if unset:
            os.environ["GOMP_SPINCOUNT"] = "3000"
        try:
            with uninterrupted():
                numba.get_num_threads()
        finally:
            if unset:
                del os.environ["GOMP_SPINCOUNT"]
            multiprocessing.set_start_method(start_method, force=True)  # Numba fixes it as a side effect
        self.is_workqueue = numba.threading_layer() == "workqueue"
        self.schedule = lasting(Schedule(run_jobs.address, draw_bands.address, draw_in_parallel.address, THREADS))
        return self.schedule


POOL = _Pool()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=POOL.after_fork)


@functools.cache
def _alone(holds_gil: bool, in_one_band: bool) -> int:
    return lasting(Schedule(run_jobs.address, draw_bands.address, holds_gil=holds_gil, in_one_band=in_one_band))


def run(
    draw: Callable[..., T],
    given: tuple[object, ...],
    work: int,
    kind: Hashable,
    volatile: bool,
    in_order: bool,
    spent: float = 0,
) -> T:
    """Call `draw` with those `given`, and the address of whichever `Schedule` has been faster for this `kind` of job.

    Memory is `volatile` if another Python thread could free it. Sprites go `in_order` if they read the destination.
    The seconds `spent` on writing their table count too, as that is slower if other threads read the last one.
    """
    # Numba lets go of the GIL around a parallel loop, so then there can be none.
    holds_gil = work < SMALL_WORK or (volatile and other_threads_exist.call())
    pool, alone = POOL, _alone(holds_gil, in_order)
    if holds_gil or in_order or not pool.usable:
        return draw(*given, alone)
    lock, start = pool.lock, perf_counter()
    asleep = start - pool.last_used > _IDLE_GAP
    key = (kind, work.bit_length(), asleep)
    ledger = pool.ledgers.get(key) or pool.ledgers.setdefault(key, Ledger())
    if ledger.wants_threads(work, asleep) and lock.acquire(False):
        try:
            together, start = pool.start(), perf_counter()
            # The workqueue layer aborts the process if two threads enter it at once, and any other thread might.
            if not (pool.is_workqueue and other_threads_exist.call()):
                result = draw(*given, together)
                pool.last_used = perf_counter()
                ledger.ran_together(work, spent + pool.last_used - start)
                return result
        finally:
            lock.release()
    result = draw(*given, alone)
    pool.last_used = perf_counter()
    ledger.ran_alone(work, spent + pool.last_used - start)
    return result
