"""Threads and processes, under each of Numba's threading layers, and the choice of when to use them."""

import ctypes
import sys
import threading

import numpy as np
import pytest

import inkblit as ib
from inkblit.kernels.schedule.ledger import Ledger, after_one_thread, after_threads, wants_threads
from tests.processes import run_python

PROGRAM = """
import concurrent.futures, multiprocessing, os
import numba
from tests.scenes import check_scene, insist_on_threads

insist_on_threads()

def busy(seed):
    return check_scene(seed, repeats=30)

def python_threads():
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        return list(pool.map(busy, range(8)))

def in_processes(method):
    check_scene(0)
    multiprocessing.set_start_method(method)  # which starting Numba's threads must leave possible
    drawing = concurrent.futures.ThreadPoolExecutor().submit(check_scene, 0, "kirikiri.ps_screen", 100)
    with concurrent.futures.ProcessPoolExecutor(2) as pool:
        results = list(pool.map(busy, range(8)))
    drawing.result()
    return results

if __name__ == "__main__":
    results = python_threads() if os.environ["HOW"] == "threads" else in_processes(os.environ["HOW"])
    assert results == [check_scene(seed) for seed in range(8)]
    print(numba.threading_layer(), "GOMP_SPINCOUNT" in os.environ)
"""


def need(layer):
    if layer != "workqueue" and sys.platform != "linux":
        pytest.skip("only Linux is sure to have other layers")
    if layer == "tbb":
        try:
            ctypes.CDLL("libtbb.so.12")
        except OSError:
            pytest.skip("tbb is not installed")


each_layer = pytest.mark.parametrize("layer", ["omp", "tbb", "workqueue"])


@pytest.mark.slow
@each_layer
@pytest.mark.parametrize("how", ["threads", "fork", "spawn"])
def test_everyone_finishes_with_right_pixels(layer, how, tmp_path, monkeypatch):
    need(layer)
    if how == "fork" and sys.platform != "linux":
        pytest.skip("forks")
    monkeypatch.delenv("GOMP_SPINCOUNT", raising=False)
    output = run_python(PROGRAM, tmp_path, HOW=how, NUMBA_THREADING_LAYER=layer, NUMBA_NUM_THREADS=3)
    assert output == f"{layer} False\n"


@pytest.mark.slow
@each_layer
def test_six_threads_prepare_kernels_and_draw_at_once(layer, tmp_path):
    """They also share one Batch, and so its plan."""
    need(layer)
    program = """
        import concurrent.futures, faulthandler, numpy as np, inkblit as ib
        from tests import draws, scenes

        faulthandler.dump_traceback_later(300, exit=True)
        scenes.insist_on_threads()
        batch = ib.Batch()
        batch.blits(ib.Surface.new((9, 9), color=1), [(0, 0)] * 200, "directdraw.additive")

        def work(number):
            draws.check_draw(number, settings=10)
            screen = ib.Surface.new((9, 9))
            screen.draw(batch)
            return bool(np.all(screen.pixels == 200))

        with concurrent.futures.ThreadPoolExecutor(6) as pool:
            print(sum(pool.map(work, range(300))))
    """
    assert run_python(program, tmp_path, NUMBA_THREADING_LAYER=layer, NUMBA_NUM_THREADS=3) == "300\n"


@pytest.mark.slow
def test_the_users_own_prange_on_another_thread(tmp_path):
    """The workqueue layer, which is all that pip gives macOS, aborts if two threads enter it."""
    program = """
        import threading, numba, numpy as np
        from tests import scenes

        @numba.njit(parallel=True, nogil=True)
        def step(state):
            for i in numba.prange(len(state)):
                state[i] = state[i] * 0.5 + 1

        def simulate():
            while not done.is_set():
                step(state)

        state, done = np.zeros(2_000_000), threading.Event()
        step(state)
        scenes.insist_on_threads()
        scenes.check_scene(0)
        threading.Thread(target=simulate).start()
        try:
            scenes.check_scene(0, repeats=50)
        finally:
            done.set()
    """
    run_python(program, tmp_path, NUMBA_THREADING_LAYER="workqueue", NUMBA_NUM_THREADS=2)


@pytest.mark.slow
def test_a_failure_on_a_programs_thread_fails_its_test(tmp_path):
    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        run_python("import threading; threading.Thread(target=lambda: 1 / 0).start()", tmp_path)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_child_that_is_the_first_to_import_inkblit(tmp_path):
    program = """
        import os, numba

        @numba.njit(parallel=True)
        def total(n):
            result = 0
            for i in numba.prange(n):
                result += i
            return result

        total(10)
        if not os.fork():
            from tests import scenes
            scenes.insist_on_threads()
            scenes.check_scene(0)
            os._exit(0)
        print(os.wait()[1])
    """
    assert run_python(program, tmp_path, NUMBA_THREADING_LAYER="omp", NUMBA_NUM_THREADS=2) == "0\n"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_fork_while_another_thread_prepares_a_kernel(tmp_path):
    program = """
        import dataclasses, os, signal, threading
        import inkblit as ib
        from tests import scenes

        def stalling(d, s, **options):
            started.set(), forked.wait()
            return ib.modes()[0].formula(d, s, **options)

        started, forked, surface = threading.Event(), threading.Event(), ib.Surface.new((4, 4))
        mode = dataclasses.replace(ib.modes()[0], formula=stalling)
        threading.Thread(target=surface.blit, args=(surface, (0, 0), mode)).start()
        started.wait()
        if not os.fork():
            signal.alarm(60)
            scenes.check_scene(0)
            os._exit(0)
        forked.set()
        print(os.wait()[1])
    """
    assert run_python(program, tmp_path) == "0\n"


def test_drawing_releases_the_gil():
    """Another thread sees a draw half done: its first sprite drawn, and its last not yet."""
    screen, batch, seen = ib.Surface.new((256, 256)), ib.Batch(), []
    batch.fill(1)
    batch.blits(ib.Surface.new((256, 256)), np.zeros((20_000, 2)), "directdraw.additive")
    batch.fill(2)
    drawing = threading.Thread(target=screen.draw, args=(batch,))
    drawing.start()
    while drawing.is_alive():
        seen.append(int(screen.pixels[0, 0]))
    assert 1 in seen


@pytest.mark.slow
def test_threads_start_only_for_a_job_that_could_gain(tmp_path):
    program = """
        import inkblit as ib
        from inkblit.kernels.schedule.threads import POOL

        for side in (200, 2000):
            screen, layer = ib.Surface.new((side, side)), ib.Surface.new((side, side), color=0x80102030)
            for _ in range(8):
                screen.blits(layer, iter([(0, 0)]), "exact.hue")
            print(bool(POOL.record.draw_in_parallel))
    """
    assert run_python(program, tmp_path, NUMBA_NUM_THREADS=2).split() == ["False", "True"]


def noted(ledger, together, seconds):
    return (after_threads if together else after_one_thread)(ledger, 100_000, round(seconds * 1e9))


def share_of_one_thread_time(seconds_on_threads, alone=500e-6, frames=2000):
    ledger, total = Ledger(), 0
    for frame in range(frames):
        together = wants_threads(ledger, 100_000, asleep=True)
        seconds = seconds_on_threads(frame) if together else alone
        ledger, total = noted(ledger, together, seconds), total + seconds
    return total / frames / alone


def test_threads_are_kept_while_they_win():
    assert share_of_one_thread_time(lambda frame: 250e-6) < 0.52


def test_one_hiccup_does_not_end_them():
    assert share_of_one_thread_time(lambda frame: 5e-3 if frame == 2 else 250e-6) < 0.54


@pytest.mark.parametrize("losing", [lambda frame: 600e-6, lambda frame: 8e-3, lambda frame: 4e-3 * (frame % 3 == 0)])
def test_losing_threads_cost_little(losing):
    assert share_of_one_thread_time(losing) < 1.07


def test_what_threads_once_saved_is_not_spent_on_a_steady_loss():
    """As when two virtual CPUs become the halves of one core."""
    share = share_of_one_thread_time(lambda frame: 250e-6 if frame < 100 else 520e-6, frames=600)
    assert share < (100 * 250 + 500 * 512) / 600 / 500 + 0.003


def test_threads_that_lose_do_not_look_good_by_slowing_the_next_run():
    """As on cores that share no cache."""
    ledger, times, was_together = Ledger(), [], False
    for _ in range(2000):
        if together := wants_threads(ledger, 100_000, asleep=False):
            seconds = 70e-6 if len(times) < 500 else 130e-6
        else:
            seconds = 200e-6 if was_together else 100e-6
        ledger, was_together = noted(ledger, together, seconds), together
        times.append(seconds)
    assert sum(times[1000:]) < 1000 * 106e-6


def test_threads_come_back_when_the_machine_is_free_again():
    assert share_of_one_thread_time(lambda frame: 4e-3 if frame < 500 else 250e-6, frames=5000) < 0.62
