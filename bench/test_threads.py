"""Frame times with default threads, as a share of those on one thread. Lower is better."""

import json
import subprocess
import sys

import pytest

from bench.test_processes import python


@pytest.mark.parametrize("layer", ["omp", "workqueue"])
@pytest.mark.parametrize(("machine", "limit"), [("idle", 1.1), ("one core busy", 1.3)])
def test_rhythms(benchmark, report, layer, machine, limit):
    hog = subprocess.Popen([sys.executable, "-c", "pass" if machine == "idle" else "while True: pass"])
    try:
        output = benchmark.pedantic(python, ("-m", "bench.paced"), {"NUMBA_THREADING_LAYER": layer}, rounds=1)
    finally:
        hog.kill()
        hog.wait()
    shares = json.loads(output)
    ranges = {rhythm: (min(frames.values()), max(frames.values())) for rhythm, frames in shares.items()}
    measured = "; ".join(f"{low:.2f} to {high:.2f} {rhythm}" for rhythm, (low, high) in ranges.items())
    met = all(high <= limit for _, high in ranges.values())
    inputs = [f"{name}, {rhythm}: {share:.2f}" for rhythm in shares for name, share in shares[rhythm].items()]
    report(f"Numba's `{layer}` threads, {machine}", measured, f"at most {limit}", met, inputs=inputs)
