"""The random draws: with and without shortcuts, between unreadable pages, and compiled for older CPUs."""

import itertools
import platform
import sys

import numpy as np
import pytest

import inkblit as ib
from tests import reference
from tests.kernels.test_targets import CPUS
from tests.processes import run_python
from tests.screens import draws


@pytest.mark.parametrize("check", draws.CHECKS)
def test_random_draws(check, both_ways):
    for seed in range(300):
        check(seed)


def check_between_pages():
    from tests.guarded import PAGE, Pages
    from tests.test_compositor import gba, gba_scene

    for seed in range(200):
        memories = []

        def hold(array, at_end=seed % 2, memories=memories):
            if array[0].nbytes > PAGE:
                return array
            memories.append(Pages(len(array), at_end, 0))
            return memories[-1].hold(array)

        for check in draws.CHECKS:
            check(seed, hold)
        colors, priorities, backdrop, window, *registers = scene = gba_scene(seed, shape := (3, 1 + seed // 2))
        expected, out = np.zeros(shape, np.uint16), hold(np.zeros(shape, np.uint16))
        gba(expected, *scene)
        gba(out, tuple(map(hold, colors)), (*priorities[:4], hold(priorities[4])), backdrop, hold(window), *registers)
        assert np.array_equal(out, expected)
        assert all(memory.untouched() for memory in memories), seed


def check_a_large_table_between_pages():
    import ctypes
    import mmap

    size, page = 1 << 16, mmap.PAGESIZE
    memory = np.frombuffer(mmap.mmap(-1, size + 2 * page), np.uint8)
    for start in (0, page + size):
        assert not ctypes.CDLL(None).mprotect(ctypes.c_void_p(memory.ctypes.data + start), ctypes.c_size_t(page), 0)
    table = memory[page:-page]
    table[[0, -1]] = 1, 2
    screen = ib.Surface(np.tile(np.uint8([0, 255]), (1, 50)), palette=[0])
    screen.blit(screen.copy(), mode=ib.table_mode(table))
    assert screen.pixels.tolist() == [[1, 2] * 50]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="uses mprotect")
@pytest.mark.parametrize("cpu", ["native", *CPUS])
def test_between_unreadable_pages(cpu, tmp_path):
    from llvmlite.binding import get_host_cpu_features

    if cpu != "native" and not (platform.machine() == "x86_64" and get_host_cpu_features()["avx2"]):
        pytest.skip("this CPU cannot run that code")
    program = "from tests.screens.test_draws import *; check_between_pages(); check_a_large_table_between_pages()"
    run_python(program, tmp_path, **CPUS.get(cpu, {}))


@pytest.mark.parametrize("shape", [(90, 120), (90, 120, 3)])
def test_a_deep_crowd_equals_one_blit_at_a_time(shape):
    """It is deep enough for hidden pixels to be left out."""
    rng = np.random.default_rng(0)
    meaning = {"palette": [0]} if len(shape) == 2 else {"order": "BGR"}
    sprites = [ib.Surface(draws.random_bytes(rng, 40, 50, *shape[2:]), **meaning)]
    if len(shape) == 3:
        sprites.append(ib.Surface(reference.noise(rng, (40, 50), "argb8888")))
    for sprite, count in itertools.product(sprites, (60, 300)):
        screen, expected = (ib.Surface(np.zeros(shape, np.uint8), **meaning) for _ in range(2))
        positions = rng.integers(-10, 70, (count, 2))
        screen.blits(sprite, positions)
        for position in positions:
            expected.blit(sprite, position)
        assert np.array_equal(screen.pixels, expected.pixels)
