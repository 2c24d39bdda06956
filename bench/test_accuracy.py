"""The accuracy tools: time, warm and cold, and memory."""

import json
import statistics
from time import perf_counter

import numpy as np
import pytest

import inkblit as ib
from bench.test_processes import python
from inkblit.accuracy.yardstick import yardstick
from inkblit.cli.demo_options import required_options
from inkblit.engines import find_mode
from inkblit.formats import ARGB8888
from inkblit.formula.recipe import settle

RIVALS = {
    "pygame.blit": (lambda d, s, a: d + (((s - d) * a + s) >> 8), lambda d, s, a: d + (s - d) * (a / 255)),
    "kirikiri.ps_screen": (
        lambda d, s, a: d + ((s - (d * s >> 8)) * (a >> 1) >> 7),
        lambda d, s, a: d + (s - d * s / 255) * (a / 255),
    ),
}
"""A formula and its ideal, as someone would write them for NumPy."""

RUN = """
import json, resource, sys, time
start = time.perf_counter()
import inkblit as ib
{}
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
if sys.platform == "linux":  # there, ru_maxrss starts from the parent's
    peak = next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM")) / 1e3
print(json.dumps([time.perf_counter() - start, peak]))
"""


def seconds(call, *arguments, **options):
    """The median of three calls, after one that warms it."""
    times = []
    for _ in range(4):
        start = perf_counter()
        call(*arguments, **options)
        times.append(perf_counter() - start)
    return statistics.median(times[1:])


def summed(formula, ideal, d, s, a):
    errors = formula(d, s, a) - ideal(d, s, a)
    sizes = abs(errors)
    return sizes.max(), errors.sum(), np.count_nonzero(sizes > 0.5)


def whole_sweep(formula, ideal):
    return summed(formula, ideal, *np.indices((256, 256, 256), np.int32, sparse=True))


def sweep_by_planes(formula, ideal):
    return [summed(formula, ideal, *np.indices((256, 256), np.int32, sparse=True), a) for a in range(256)]


def reference_sweep(mode):
    """What `measure` would do without kernels: the mode's NumPy reference on packed pixels, and NumPy's sums."""
    recipe, numbers = settle(find_mode(mode), ARGB8888, ARGB8888, {})
    stick = yardstick(mode, None, None, None, {})
    for _, slab in stick.sweep().slabs():
        errors = (recipe.reference(*slab.words, numbers) >> 8 & 255) - 255 * stick.ideals(slab, 1)
        abs(errors).max(), errors.sum(), np.count_nonzero(abs(errors) > 0.5)


def test_measure_every_mode(benchmark, report):
    def each():
        return {mode.name: seconds(ib.accuracy.measure, mode, **required_options(mode)) for mode in ib.modes()}

    times = benchmark.pedantic(each, rounds=1)
    slowest = max(times, key=times.get)
    measured = f"median {statistics.median(times.values()):.2f} s, at most {times[slowest]:.2f} s ({slowest})"
    report("accuracy.measure, each mode", measured, "0.5 s", times[slowest] < 0.5)


@pytest.mark.parametrize("mode", RIVALS)
def test_measure_against_numpy(benchmark, report, mode):
    ours = benchmark.pedantic(seconds, (ib.accuracy.measure, mode), rounds=1)
    same = seconds(reference_sweep, mode) / ours
    whole, planes = (seconds(rival, *RIVALS[mode]) / ours for rival in (whole_sweep, sweep_by_planes))
    measured = f"{same:.1f}x (one channel written by hand: {whole:.1f}x at once, {planes:.1f}x a plane at a time)"
    report(f"accuracy.measure of {mode} against the same sweep in NumPy", measured, "5x", same >= 5)


@pytest.mark.parametrize("case", ["an opacity", "a colour", "many ties", "nothing fits"])
def test_identify(benchmark, report, tmp_path, case):
    dst, src = np.random.default_rng(0).integers(1 << 32, size=(2, 480, 640), dtype=np.uint32)
    dst |= 0xFF000000
    src |= 0xFF000000 * (case == "many ties")
    result = {
        "an opacity": ib.blend(dst, src, "kirikiri.ps_screen", opacity=200),
        "a colour": ib.blend(dst, src, "sphere.image_blend", color=0xC0FF8040),
        "many ties": src,
        "nothing fits": dst[::-1],
    }[case]
    paths = [str(tmp_path / f"{name}.png") for name in ("dst", "src", "result")]
    for pixels, path in zip((dst, src, result), paths, strict=True):
        ib.Surface(pixels).save(path)
    program = RUN.format(f"assert ib.accuracy.identify(*{paths}).fits == {case != 'nothing fits'}")

    def twice():
        return [json.loads(python("-c", program, NUMBA_CACHE_DIR=str(tmp_path / "cache"))) for _ in range(2)]

    (cold, peak), (warm, _) = benchmark.pedantic(twice, rounds=1)
    measured = f"{warm:.1f} s warm, {cold:.1f} s with an empty cache, {peak:.0f} MB"
    job = f"Import and accuracy.identify 640x480 screenshots of noise: {case}"
    report(job, measured, "5 s, 30 s and 500 MB", warm < 5 and cold < 30 and peak < 500)


SWEEPS = {
    "measure on rgb565": 'measure(mix, ideal="exact.over", format="rgb565", opacity="all")',
    "compare on rgb565": 'compare(mix, "directdraw.alpha5", format="rgb565", opacity="all")',
    "measure on argb8888": 'measure("pygame.blit", opacity="all")',
    "compare on argb8888": 'compare("pygame.blit", "pygame.blit", opacity="all")',
}
MIX = """
def mix(dst, src, opacity):
    w = 32 if opacity == 255 else opacity >> 3
    fields = ((0, 31), (5, 63), (11, 31))
    return sum(((src >> at & top) * w + (dst >> at & top) * (32 - w) >> 5) << at for at, top in fields)
"""


def warm_process(benchmark, program):
    """The seconds and megabytes of a second run."""
    return benchmark.pedantic(lambda: [json.loads(python("-c", RUN.format(program))) for _ in range(2)][1], rounds=1)


@pytest.mark.parametrize("case", SWEEPS)
def test_sweep_of_opacity(benchmark, report, case):
    warm, peak = warm_process(benchmark, f"{MIX}assert ib.accuracy.{SWEEPS[case]}")
    measured = f"{warm:.1f} s, {peak:.0f} MB"
    report(f"Import and accuracy.{case}, at every opacity", measured, "5 s and 500 MB", warm < 5 and peak < 500)


@pytest.mark.parametrize("size", [(64, 64), (1000, 800)], ids=["small", "large"])
def test_find_a_sprite(benchmark, report, tmp_path, size):
    back, sprite = np.random.default_rng(0).integers(1 << 32, size=(2, 1080, 1920), dtype=np.uint32)
    back, sprite = ib.Surface(back | 0xFF000000), ib.Surface(sprite[: size[1], : size[0]].copy())
    screen = back.copy()
    screen.blit(sprite, (801, 233), "kirikiri.ps_screen", opacity=200)
    screen.pixels[:9, :9] = screen.pixels[-9:, -9:] = 0xFFFFFFFF  # so that the whole screen must be searched
    paths = [str(tmp_path / f"{name}.png") for name in ("dst", "src", "result")]
    for picture, path in zip((back, sprite, screen), paths, strict=True):
        picture.save(path)
    program = f"found = ib.accuracy.identify(*{paths})\nassert found.fits and found.position == (801, 233)"
    warm, peak = warm_process(benchmark, program)
    job = f"Import and accuracy.identify a {size[0]}x{size[1]} sprite in 1080p screenshots"
    report(job, f"{warm:.1f} s, {peak:.0f} MB", "5 s and 500 MB", warm < 5 and peak < 500)


def test_memory(benchmark, report, tmp_path):
    calls = f"""
ib.accuracy.measure("kirikiri.ps_overlay")
ib.accuracy.compare("exact.over", "pygame.blit")
ib.accuracy.heat_map("pygame.blit"), ib.accuracy.histogram("pygame.blit")
ib.accuracy.export({str(tmp_path / "all.npz")!r}, "pygame.blit", count="all")
"""
    _, peak = json.loads(benchmark.pedantic(python, ("-c", RUN.format(calls)), rounds=1))
    report("Peak memory to measure, compare, plot and export 2^24 inputs", f"{peak:.0f} MB", "500 MB", peak < 500)
