"""Time our call beside the peers', interleaved, so that the machine's moods cancel out of the ratio."""

import contextlib
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter, sleep

import numba
import numpy as np

from inkblit.kernels.schedule.threads import POOL

BURST_SECONDS = 0.012


@dataclass
class Heat:
    """One job on one input."""

    name: str
    ours: Callable
    peers: dict[str, Callable]
    reset: Callable | None = None
    """Restores our destination before each call, untimed."""


@dataclass
class Result:
    name: str
    ours: float
    alone: float
    """Our seconds on one thread."""
    peers: dict[str, float]

    @property
    def best_peer(self):
        return min(self.peers, key=self.peers.get)

    @property
    def ratio(self):
        return self.peers[self.best_peer] / self.ours

    @property
    def alone_ratio(self):
        return self.peers[self.best_peer] / self.alone


@contextlib.contextmanager
def one_thread():
    usable, ledgers, POOL.usable, POOL.ledgers = POOL.usable, POOL.ledgers, False, {}
    try:
        yield
    finally:
        POOL.usable, POOL.ledgers = usable, ledgers


def _timed(call, repeats=1):
    start = perf_counter()
    for _ in range(repeats):
        call()
    return (perf_counter() - start) / repeats


def burst(call, reset=None, seconds=BURST_SECONDS):
    """The median seconds of a call, back to back."""
    repeats = 1 if reset else max(1, int(20e-6 / _timed(call)))
    times, end = [], perf_counter() + seconds
    while len(times) < 3 or perf_counter() < end:
        if reset:
            reset()
        times.append(_timed(call, repeats))
    return statistics.median(times)


def race(heat, rounds=5, seconds=BURST_SECONDS):
    for call in [heat.ours] * 6 + list(heat.peers.values()):
        call()
    laps, peers = [], heat.peers
    for _ in range(rounds):
        ours = burst(heat.ours, heat.reset, seconds)
        with one_thread():
            alone = burst(heat.ours, heat.reset, seconds)
        theirs = {name: burst(call, None, seconds) for name, call in peers.items()}
        sleep(0.002)  # lets a peer's threads stop spinning
        laps.append((ours, alone, theirs))
        peers = {name: peers[name] for name in peers if name == PLAIN_COPY or theirs[name] < 3 * _best(theirs)}
    ours, alone = (statistics.median(times[i] for times in laps) for i in (0, 1))
    theirs = {name: statistics.median(times[2][name] for times in laps) for name in peers}
    return Result(heat.name, ours, alone, theirs)


def _best(times):
    return min((seconds for name, seconds in times.items() if name != PLAIN_COPY), default=np.inf)


PLAIN_COPY = "plain copy"


@numba.njit(parallel=True)
def _copy_in_parallel(to, source, threads):
    for thread in numba.prange(threads):
        start, end = len(to) * np.int64(thread) // threads, len(to) * (np.int64(thread) + 1) // threads
        part, original = to[start:end], source[start:end]
        for i in range(len(part)):
            part[i] = original[i]


def plain_copy(surface):
    """Copy as many bytes on all threads: the limit that memory sets."""
    POOL.start()
    to, source = (surface.copy().pixels.reshape(-1) for _ in range(2))
    return lambda: _copy_in_parallel(to, source, numba.config.NUMBA_NUM_THREADS)
