"""Every benchmark states its target, and fails if it misses. The figures go in pytest-benchmark's report."""

from dataclasses import asdict
from statistics import geometric_mean

import pytest

from bench.race import PLAIN_COPY, race

LINES = []


@pytest.fixture
def report(benchmark):
    """`report(job, measured, target, met)` adds a row to the table, and fails if the target is not met."""

    def add(job, measured, target, met, **details):
        benchmark.extra_info.update(job=job, measured=measured, target=target, met=bool(met), **details)
        LINES.append(f"{'ok  ' if met else 'MISS'} {job}: {measured}; target {target}")
        assert met, LINES[-1]

    return add


@pytest.fixture
def contest(benchmark, report):
    """`contest(job, heats, target)` races each heat, and judges the geometric mean of the ratios.

    `each` is a floor for every heat. `of_copy` is a share of a plain copy's speed that also passes.
    """

    def run(job, heats, target, *, each=0, of_copy=None):
        results = benchmark.pedantic(lambda: [race(heat) for heat in heats], rounds=1)
        copies = [result.peers.pop(PLAIN_COPY) / result.ours for result in results if of_copy]
        ratio, worst = geometric_mean(r.ratio for r in results), min(r.ratio for r in results)
        alone = geometric_mean(r.alone_ratio for r in results)
        measured, wanted = f"{ratio:.2f}x", f"{target}x"
        met = ratio >= target and worst >= each
        if each:
            measured, wanted = f"{measured}, worst {worst:.2f}x", f"{wanted}, and {each}x in each"
        if of_copy:
            measured += f", {geometric_mean(copies):.0%} of a copy"
            wanted, met = f"{wanted}, or {of_copy:.0%} of a copy", met or geometric_mean(copies) >= of_copy
        for r in results:
            ratios = f"{r.ratio:6.2f}x {r.alone_ratio:6.2f}x alone"
            LINES.append(f"       {r.name:42} {r.ours * 1e6:9.2f} us {ratios}  {r.best_peer}")
        peers = sorted({result.best_peer for result in results})
        report(job, measured, wanted, met, ratio=ratio, alone=alone, peers=peers, heats=list(map(asdict, results)))

    return run


def pytest_terminal_summary(terminalreporter):
    terminalreporter.section("ratios to the fastest peer")
    for line in LINES:
        terminalreporter.line(line)
