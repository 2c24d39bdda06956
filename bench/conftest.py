"""Every benchmark gives one row, and fails if it misses its target.

To add a row, call `contest` or `report` from a test. Each file is one table of docs/speed.md, under the first
line of its docstring. Targets are printed in the terminal only.
"""

from dataclasses import asdict
from statistics import geometric_mean

import pytest

from bench import IS_HELD_TO_AVX2
from bench.race import LIMIT, race
from inkblit.jit.compiling import vector_bytes

if IS_HELD_TO_AVX2 and vector_bytes() != 32:
    raise pytest.UsageError("Numba was imported too early to be held to AVX2, as the peers are: run `python -m bench`")

LINES = []


@pytest.fixture
def report(benchmark, request):
    """`report(job, measured, target, met)` adds a row, and fails unless `met`. `inputs` are lines to print."""

    def add(job, measured, target, met, **details):
        title = request.module.__doc__.splitlines()[0]
        benchmark.extra_info.update(job=job, measured=measured, target=target, met=bool(met), table=title, **details)
        LINES.extend(f"       {line}" for line in details.get("inputs", ()))
        LINES.append(f"{'ok  ' if met else 'MISS'} {job}: {measured}; target {target}")
        assert met, LINES[-1]

    return add


def _mean(results, among="", alone=False):
    return geometric_mean(result.speed(among, alone) for result in results)


def _line(result, against):
    def speeds(among):
        return f"{result.speed(among, True):5.2f}x {result.speed(among):5.2f}x {result.fastest(among)}"

    rivals = [speeds(among) for among in ("", against, LIMIT * (LIMIT in result.peers))]
    times = f"{result.alone * 1e6:9.1f} {result.ours * 1e6:9.1f} us"
    return f"       {result.name:40} {times}  {' | '.join(dict.fromkeys(rivals))}"


@pytest.fixture
def contest(benchmark, report):
    """`contest(job, heats, target)` races each heat, and judges the geometric mean of the ratios.

    - `target` is for default threads, and `alone` for one thread. Either may be left out.
    - `each` is a floor for every heat, on the threads that have a target.
    - `against` starts the names of the peers that the targets mean. The row always shows the fastest of all.
    - `of_limit` is a share of the speed of the peer `LIMIT`. It passes in place of a target, or else is the target.
    - `headline` puts the row first in the manual and in the README, under that name.
    """

    def run(job, heats, target=None, *, alone=None, each=0, against="", of_limit=None, headline=None):
        results = benchmark.pedantic(lambda: [race(heat, keep=against) for heat in heats], rounds=1)
        LINES.extend(_line(result, against) for result in results)
        measured, wanted, met = [], [], True
        for threads, is_alone, goal in (("one thread", True, alone), ("threads", False, target)):
            mean, worst = _mean(results, against, is_alone), min(r.speed(against, is_alone) for r in results)
            share = _mean(results, LIMIT, is_alone) if of_limit else None
            measured.append(
                f"{threads} {mean:.2f}x (worst {worst:.2f}x{f', {share:.0%} of the limit' if share else ''})"
            )
            ways = (
                {f"{goal:.3g}x{f' and {each}x in each' * bool(each)}": mean >= goal and worst >= each} if goal else {}
            )
            if of_limit and (goal or not (target or alone)):
                ways[f"{of_limit:.0%} of the limit"] = share >= of_limit
            if ways:
                wanted.append(f"{threads} {' or '.join(ways)}")
                met &= any(ways.values())
        report(
            job,
            ", ".join(measured) + f" against {against}" * bool(against),
            ", ".join(wanted) or "none",
            met,
            alone=_mean(results, alone=True),
            ratio=_mean(results),
            of_limit=share,
            peers=sorted({result.fastest(alone=is_alone) for result in results for is_alone in (False, True)}),
            headline=headline,
            heats=list(map(asdict, results)),
        )

    return run


def pytest_sessionfinish(session):
    """A benchmark that breaks has no row, and the tables must not be published without it."""
    if broken := session.testsfailed - sum(line.startswith("MISS") for line in LINES):
        LINES.append(f"{broken} broke before they had a figure, so nothing is published")
        session.exitstatus = pytest.ExitCode.INTERNAL_ERROR


def pytest_terminal_summary(terminalreporter):
    terminalreporter.section("times and ratios: on one thread, then with default threads")
    for line in LINES:
        terminalreporter.line(line)
