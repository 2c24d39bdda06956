"""Loops that only move memory. No job that touches the same bytes can be much faster."""

from functools import partial

import numba
import numpy as np

from bench.race import Peer
from inkblit.kernels.schedule.threads import POOL


def _limit(operation):
    @numba.njit
    def alone(to, source):
        for i in range(len(to)):
            to[i] = operation(to[i], source[i])

    @numba.njit(parallel=True)
    def together(to, source, threads):
        for thread in numba.prange(threads):
            start, end = len(to) * np.int64(thread) // threads, len(to) * (np.int64(thread) + 1) // threads
            alone(to[start:end], source[start:end])

    def on_pixels_like(surface):
        POOL.start()
        both = [surface.copy().pixels.reshape(-1).view(np.uint32) for _ in range(2)]
        threaded = partial(together, *both, numba.config.NUMBA_NUM_THREADS)
        threaded()
        return Peer(partial(alone, *both), threaded=threaded)

    return on_pixels_like


read_both_and_write = _limit(numba.njit(lambda d, s: d ^ s))
plain_copy = _limit(numba.njit(lambda d, s: s))
plain_fill = _limit(numba.njit(lambda d, s: 0x10203040))
