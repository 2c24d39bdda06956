"""What needs a process of its own: start-up, and frames paced as a game paces them."""

import json
import os
import subprocess
import sys
from time import perf_counter

import pytest

FIRST_BLIT = """
import inkblit as ib
ib.Surface.new((640, 480)).blit(ib.Surface.new((640, 480), "argb8888"), mode="kirikiri.alpha")
"""


def python(*arguments, **environment):
    command, variables = [sys.executable, *arguments], os.environ | environment
    return subprocess.run(command, env=variables, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_start_up(benchmark, report, tmp_path):
    def seconds():
        start = perf_counter()
        python("-c", FIRST_BLIT, NUMBA_CACHE_DIR=str(tmp_path))
        return perf_counter() - start

    cold, warm = benchmark.pedantic(lambda: (seconds(), sorted(seconds() for _ in range(3))[1]), rounds=1)
    measured = f"{cold:.2f} s with an empty cache, {warm:.2f} s with a warm one"
    report("Start Python, import and blit", measured, "3 s and 1.2 s", cold < 3 and warm < 1.2)


@pytest.mark.parametrize("layer", ["omp", "workqueue"])
@pytest.mark.parametrize(("machine", "limit"), [("idle", 1.1), ("one core busy", 1.3)])
def test_paced_frames(benchmark, report, layer, machine, limit):
    hog = subprocess.Popen([sys.executable, "-c", "pass" if machine == "idle" else "while True: pass"])
    try:
        output = benchmark.pedantic(python, ("-m", "bench.paced"), {"NUMBA_THREADING_LAYER": layer}, rounds=1)
    finally:
        hog.kill()
        hog.wait()
    shares = {name: default / alone for name, (default, alone) in json.loads(output).items()}
    measured = ", ".join(f"{share:.2f} ({name})" for name, share in shares.items())
    job = f"Paced frames as a share of their one-thread time: {layer}, {machine}"
    report(job, measured, f"at most {limit}", max(shares.values()) <= limit)
