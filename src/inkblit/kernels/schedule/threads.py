"""Numba's threads: starting them, and surviving forks."""

import functools
import multiprocessing
import os
import threading
from array import array
from collections.abc import Callable, Hashable
from pathlib import Path
from time import perf_counter_ns
from typing import Any

import numba

from inkblit.jit.interrupts import uninterrupted
from inkblit.kernels.records import UNREADY
from inkblit.kernels.schedule.bands import draw_bands, draw_in_parallel
from inkblit.kernels.schedule.jobs import run_jobs
from inkblit.kernels.schedule.ledger import Ledger
from inkblit.kernels.schedule.teams import NEVER, SIZES, WHILE_WINNING, Pool, Schedule
from inkblit.lanes.records import lasting

THREADS: int = numba.config.NUMBA_NUM_THREADS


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
    """Python's side of the one `Pool`. GNU OpenMP kills a child that uses its parent's threads, so that draws alone."""

    def __init__(self) -> None:
        is_usable = THREADS > 1 and not (_numba_has_threads() and _was_forked())
        self._starting = threading.RLock()
        self._memory = array("q", Pool(WHILE_WINNING if is_usable else NEVER, THREADS, id(perf_counter_ns)))
        self.at = self._memory.buffer_info()[0]

    @property
    def record(self) -> Pool:
        return Pool(*self._memory)

    def update(self, **fields: int) -> None:
        """In order, as other threads may be reading them."""
        for name, value in fields.items():
            self._memory[Pool._fields.index(name)] = value

    def after_fork(self) -> None:
        self._starting = threading.RLock()
        self.update(lock=0)
        if _numba_has_threads():
            self.update(policy=NEVER)

    def run(self, draw: Callable[..., Any], *given: object) -> Any:
        """Call `draw`. While its result begins with `UNREADY`, prepare a little more, and call it again."""
        if (result := draw(*given))[0] == UNREADY:
            self._load()
            if (result := draw(*given))[0] == UNREADY:
                self.start()
                result = draw(*given)
        return result

    def _load(self) -> None:
        self.update(draw_bands=draw_bands.address, run_jobs=run_jobs.address)

    def start(self) -> None:
        self._load()
        with self._starting:
            if self.record.policy != NEVER and not self.record.draw_in_parallel:
                _start_threads()
                is_workqueue = numba.threading_layer() == "workqueue"
                self.update(is_workqueue=is_workqueue, draw_in_parallel=draw_in_parallel.address)


def _start_threads() -> None:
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


POOL = _Pool()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=POOL.after_fork)


@functools.cache
def schedule_for(pace: Hashable, is_volatile: bool, in_one_band: bool) -> int:
    """The address of a `Schedule`, for jobs that have a `pace` in common."""
    return lasting(Schedule(POOL.at, is_volatile, in_one_band), *[Ledger()] * 2 * SIZES)
