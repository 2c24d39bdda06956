"""A frame large enough for threads, for the tests that run in processes of their own."""

import numpy as np

import inkblit as ib
from inkblit.kernels.schedule.teams import ALWAYS, NEVER
from inkblit.kernels.schedule.threads import POOL
from tests import reference


def insist_on_threads(policy=ALWAYS):
    """Every job that reaches the scheduler runs on threads, if there are any, whether or not they pay."""
    if POOL.record.policy != NEVER:
        POOL.update(policy=policy)


def check_scene(seed, mode="kirikiri.alpha", repeats=1):
    rng = np.random.default_rng(seed)
    dst, src = (reference.noise(rng, (333, 517), "argb8888") for _ in range(2))
    expected = reference.blend(dst, src, mode, "xrgb8888", "argb8888")
    for _ in range(repeats):
        whole, in_parts = (ib.Surface(dst.copy(), "xrgb8888") for _ in range(2))
        whole.blit(ib.Surface(src), mode=mode)
        stripes = [(x, 0, 11, 333) for x in range(0, 517, 11)]
        in_parts.blits(ib.Surface(src), [stripe[:2] for stripe in stripes], mode, area=stripes)
        assert np.array_equal(whole.pixels, expected)
        assert np.array_equal(in_parts.pixels, expected)
        assert np.array_equal(ib.blend(dst, src, mode, format="xrgb8888"), expected)
    return int(expected.sum())
