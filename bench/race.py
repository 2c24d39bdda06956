"""Time our call beside the peers', interleaved, so that the machine's moods cancel out of the ratio."""

import contextlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from time import perf_counter, sleep

import cv2
import numpy as np

import inkblit as ib
from inkblit.kernels.schedule.teams import NEVER
from inkblit.kernels.schedule.threads import POOL

BURST_SECONDS = 0.012
LIMIT = "the limit"
"""The name among a heat's peers for a loop from `bench.limits`. It is timed with them, and is no rival."""
_OUT_OF_THE_RACE = 2.5
"""A peer that takes this many times the best one's time in a trial is not timed again."""
_SPINNING = 0.002
"""After a call, a peer's threads may keep a core busy for this long."""
_LARGEST_CHECKED, _TOLERANCE = 640 * 480, 4


@dataclass
class Peer:
    """Another way to do a job. A plain function will do where the defaults fit."""

    call: Callable
    picture: Callable | None = None
    """Gives what it has drawn, as a `Surface`."""
    threaded: Callable | None = None
    """The call to time with threads allowed, if it can use them."""
    scale: float = 1
    """Multiplies its time: see `bench.recorded`."""


@dataclass
class Heat:
    """One job on one input."""

    name: str
    ours: Callable
    peers: dict[str, Peer | Callable]
    reset: Callable | None = None
    """Restores our destination before each call, untimed."""
    drawn: ib.Surface | None = None
    """Our destination, where the peers should draw nearly the same picture."""


@dataclass
class Result:
    """Seconds with default threads, and `alone` on one thread."""

    name: str
    ours: float
    alone: float
    peers: dict[str, float]
    peers_alone: dict[str, float]

    def fastest(self, among="", alone=False):
        """The best of the peers whose names start with `among`."""
        times = self.peers_alone if alone else self.peers
        return min((name for name in times if name.startswith(among) and (name != LIMIT or among)), key=times.get)

    def speed(self, among="", alone=False):
        name = self.fastest(among, alone)
        return self.peers_alone[name] / self.alone if alone else self.peers[name] / self.ours

    @property
    def ratio(self):
        return self.speed()

    @property
    def alone_ratio(self):
        return self.speed(alone=True)


@contextlib.contextmanager
def one_thread():
    """For us and for OpenCV."""
    policy, threads = POOL.record.policy, cv2.getNumThreads()
    POOL.update(policy=NEVER)
    cv2.setNumThreads(1)
    try:
        yield
    finally:
        POOL.update(policy=policy)
        cv2.setNumThreads(threads)


def _timed(call, repeats=1):
    start = perf_counter()
    for _ in range(repeats):
        call()
    return (perf_counter() - start) / repeats


def burst(call, reset=None, seconds=BURST_SECONDS):
    """The median seconds of a call, back to back. A long call has no caches to warm, and runs once."""
    if reset:
        reset()
    if (first := _timed(call)) > BURST_SECONDS:
        return first
    repeats = 1 if reset else max(1, int(20e-6 / first))
    times, end = [], perf_counter() + seconds
    while len(times) < 3 or perf_counter() < end:
        if reset:
            reset()
        times.append(_timed(call, repeats))
    return median(times)


def contenders(peers, keep="", within=_OUT_OF_THE_RACE):
    """Those near the best in a short trial, the limit, those with threads, and those whose names start with `keep`."""
    rivals = {name: peer for name, peer in peers.items() if name != LIMIT}
    if len(rivals) == 1:
        return peers
    with one_thread():
        trials = {
            name: peer.scale * min(burst(peer.call, seconds=0) for _ in range(2)) for name, peer in rivals.items()
        }
    slowest = within * min(trials.values())
    return {
        name: peer
        for name, peer in peers.items()
        if name == LIMIT or peer.threaded or trials[name] <= slowest or (keep and name.startswith(keep))
    }


def _check_pictures(ours, peers):
    expected = ours.to_array("RGB").astype(int)
    for name, peer in peers.items():
        if peer.picture:
            error = np.abs(peer.picture().to_array("RGB") - expected).mean()
            assert error < _TOLERANCE, f"{name} draws another picture: {error:.1f} levels off on average"


def race(heat, rounds=5, seconds=BURST_SECONDS, keep=""):
    peers = {name: peer if isinstance(peer, Peer) else Peer(peer) for name, peer in heat.peers.items()}
    heat.ours()
    for peer in peers.values():
        peer.call()
    if heat.drawn is not None and heat.drawn.width * heat.drawn.height <= _LARGEST_CHECKED:
        _check_pictures(heat.drawn, peers)
    sleep(_SPINNING)
    for _ in range(5):  # it learns whether threads pay
        heat.ours()
    peers = contenders(peers, keep)
    ours, alone, theirs, theirs_alone = [], [], defaultdict(list), defaultdict(list)
    for _ in range(rounds):
        ours.append(burst(heat.ours, heat.reset, seconds))
        with one_thread():
            alone.append(burst(heat.ours, heat.reset, seconds))
            for name, peer in peers.items():
                theirs_alone[name].append(peer.scale * burst(peer.call, None, seconds))
        for name, peer in peers.items():
            if peer.threaded:
                theirs[name].append(burst(peer.threaded, None, seconds))
                sleep(_SPINNING)
    peers_alone = {name: median(times) for name, times in theirs_alone.items()}
    at_best = peers_alone | {name: min(median(times), peers_alone[name]) for name, times in theirs.items()}
    return Result(heat.name, median(ours), median(alone), at_best, peers_alone)
