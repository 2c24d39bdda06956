"""What needs a process of its own: start-up, and frames paced as a game paces them."""

import json
import os
import subprocess
import sys
from functools import partial
from time import perf_counter

import pytest

from bench.content import FULL_HD, patchy, surface
from bench.race import burst

BY_PILLOW = """
import sys
from PIL import Image
back, front = map(Image.open, sys.argv[1:3])
back.paste(front, (0, 0), front)
back.save(sys.argv[3])
"""
FIRST_BLIT = """
import os
import inkblit as ib
ib.Surface.new((640, 480)).blit(ib.Surface.new((640, 480), "argb8888"), mode="kirikiri.alpha")
os._exit(0)
"""


def python(*arguments, **environment):
    with_bytecode = {"PYTHONDONTWRITEBYTECODE": ""}  # as an installed package has
    command, variables = [sys.executable, *arguments], os.environ | with_bytecode | environment
    return subprocess.run(command, env=variables, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_start_up(benchmark, report, tmp_path):
    def seconds():
        start = perf_counter()
        python("-c", FIRST_BLIT, NUMBA_CACHE_DIR=str(tmp_path))
        return perf_counter() - start

    cold, warm = benchmark.pedantic(lambda: (seconds(), sorted(seconds() for _ in range(3))[1]), rounds=1)
    measured = f"{cold:.2f} s with an empty cache, {warm:.2f} s with a warm one"
    report("Start Python, import and blit", measured, "3 s and 1.2 s", cold < 3 and warm < 1.2)


def test_on_avx2(benchmark, report):
    cpu = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+fma,+bmi,+bmi2"}
    ratios = json.loads(benchmark.pedantic(python, ("-m", "bench.alpha"), cpu, rounds=1))
    measured = ", ".join(
        f"{ratio:.2f}x ({name}; {alone:.2f}x on one thread)" for name, (ratio, alone) in ratios.items()
    )
    report("Compiled for AVX2 only, against pygame-ce", measured, "2x", all(ratio >= 2 for ratio, _ in ratios.values()))


def test_the_blend_command(benchmark, report, tmp_path):
    """No peer has such a command, so it stands beside the least that Pillow needs for the same files."""
    back, front, out = (str(tmp_path / f"{name}.png") for name in ("back", "front", "out"))
    surface(patchy(FULL_HD), "xrgb8888").save(back)
    surface(patchy(FULL_HD)[::-1]).save(front)
    calls = [
        partial(python, "-m", "inkblit", "blend", back, front, "-o", out),
        partial(python, "-c", BY_PILLOW, back, front, out),
    ]
    ours, pillow = benchmark.pedantic(lambda: [burst(call, seconds=0) for call in calls], rounds=1)
    measured = f"{ours:.2f} s; a Pillow script takes {pillow:.2f} s"
    report("`inkblit blend` on 1920x1080 PNGs", measured, "that, and 1.2 s to start", ours < pillow + 1.2)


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
