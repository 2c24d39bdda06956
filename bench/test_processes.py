"""Start-up, and other builds."""

import json
import os
import subprocess
import sys
from functools import partial
from time import perf_counter

import llvmlite.binding as llvm
import pytest

from bench import IS_WIDER_THAN_AVX2
from bench.content import FULL_HD, patchy, surface
from bench.race import burst

EARLIER_COMPILING = 2.88 - 0.73
"""Seconds that an empty cache added to the first blit at commit 347ba00, on an AMD EPYC."""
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
    compiling = EARLIER_COMPILING / 2
    met = cold - warm <= compiling and warm < 1.2
    report("Start Python, import and blit", measured, f"1.2 s warm, and {compiling:.2f} s more to compile", met)


def test_first_uses(benchmark, report, tmp_path):
    """With an empty cache, where whatever `warm` forgets has to be compiled."""
    output = benchmark.pedantic(python, ("-m", "bench.first_uses"), {"NUMBA_CACHE_DIR": str(tmp_path)}, rounds=1)
    seconds = json.loads(output)
    warming, slowest = seconds.pop("warm"), max(seconds, key=seconds.get)
    measured = f"{seconds[slowest] * 1e3:.0f} ms ({slowest}), after {warming:.0f} s in `warm` with an empty cache"
    job = f"The slowest first use of {len(seconds)} features after `ib.warm`"
    report(job, measured, "50 ms", seconds[slowest] <= 0.05, seconds=seconds)


@pytest.mark.skipif(not IS_WIDER_THAN_AVX2, reason="the CPU has no AVX-512")
def test_on_avx512(benchmark, report):
    cpu = {"NUMBA_CPU_NAME": llvm.get_host_cpu_name(), "NUMBA_CPU_FEATURES": llvm.get_host_cpu_features().flatten()}
    ratios = json.loads(benchmark.pedantic(python, ("-m", "bench.widest"), cpu, rounds=1))
    measured = "; ".join(f"{name} {alone:.1f}x and {ratio:.1f}x" for name, (alone, ratio) in ratios.items())
    report("Compiled for AVX-512, against the fastest peer, on one thread and with threads", measured, "none", True)


def test_the_blend_command(benchmark, report, tmp_path):
    """No peer has such a command, so it stands beside the least that Pillow needs for the same files."""
    back, front, out = (str(tmp_path / f"{name}.png") for name in ("back", "front", "out"))
    surface(patchy(FULL_HD), "xrgb8888").save(back)
    surface(patchy(FULL_HD)[::-1]).save(front)
    calls = [
        partial(python, "-m", "inkblit", "blend", back, front, "-o", out),
        partial(python, "-c", BY_PILLOW, back, front, out),
    ]
    ours, pillow = benchmark.pedantic(lambda: [min(burst(call) for _ in range(3)) for call in calls], rounds=1)
    measured = f"{ours:.2f} s; a Pillow script takes {pillow:.2f} s"
    report("`inkblit blend` on 1920x1080 PNGs", measured, "that, and 1.2 s to start", ours < pillow + 1.2)
