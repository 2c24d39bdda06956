"""The same bits on any CPU and any number of threads, from vector code."""

import platform
import re

import pytest

from tests.processes import run_python

pytestmark = pytest.mark.slow

CPUS = {
    "generic": {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": ""},
    "avx2": {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+fma,+bmi,+bmi2"},
}
HARD_CASES = [
    ("exact.over", "xrgb8888"),
    ("exact.multiply", "argb8888"),  # float64 division
    ("exact.hue", "rgb565"),  # doubles
    ("kirikiri.alpha", "argb8888"),  # float32 division
    ("kirikiri.ps_soft_light", "xrgb8888"),  # a table
    ("sphere.image_blend", "rgb565"),
    ("directdraw.additive", "xrgb8888"),
]
on_x86 = pytest.mark.skipif(platform.machine().lower() not in ("x86_64", "amd64"), reason="names x86 CPUs")


@on_x86
@pytest.mark.parametrize("cpu", CPUS)
def test_other_cpus_give_the_reference(cpu, tmp_path):
    from llvmlite.binding import get_host_cpu_features

    if cpu == "avx2" and not get_host_cpu_features()["avx2"]:
        pytest.skip("this CPU cannot run AVX2")
    program = f"""
        import numpy as np, inkblit as ib
        from inkblit.jit.compiling import vector_bytes
        from tests import draws, reference
        from tests.kernels import test_runs

        for mode, format in {HARD_CASES}:
            rng = np.random.default_rng(0)
            dst, src = (reference.noise(rng, 100_003, each) for each in (format, "argb8888"))
            expected = reference.blend(dst, src, mode, format, "argb8888")
            assert np.array_equal(ib.blend(dst, src, mode, format=format), expected)
        for job in test_runs.JOBS:
            test_runs.check_rows(*job)
        for number in range(400):
            draws.check_draw(number, settings=10)
        print(vector_bytes())
    """
    assert int(run_python(program, tmp_path, **CPUS[cpu])) == {"generic": 16, "avx2": 32}[cpu]


@pytest.mark.parametrize("count", [1, 2, 7])
def test_any_number_of_threads_gives_the_reference(count, tmp_path):
    program = """
        from inkblit.kernels.schedule.threads import POOL
        from tests import draws, scenes

        scenes.insist_on_threads()
        for number in range(200):
            draws.check_draw(number)
        scenes.check_scene(0)
        print(bool(POOL.record.draw_in_parallel))
    """
    assert run_python(program, tmp_path, NUMBA_NUM_THREADS=count) == f"{count > 1}\n"


@on_x86
def test_kernels_are_vector_code_on_x86_and_aarch64(tmp_path):
    program = f"""
        from llvmlite import binding
        from inkblit.engines import find_mode
        from inkblit.formats import NAMED
        from inkblit.kernels.blend.rows import kernel_for
        from inkblit.formula.recipe import settle

        binding.initialize_all_targets(), binding.initialize_all_asmprinters()
        arm = binding.Target.from_triple("aarch64-unknown-linux-gnu").create_target_machine()
        for mode, format in {HARD_CASES}:
            recipe, _ = settle(find_mode(mode), NAMED[format], NAMED["argb8888"], {{}})
            library = kernel_for(recipe).routine.load().library
            module = binding.parse_assembly(library.get_llvm_str())
            module.triple, module.data_layout = arm.triple, str(arm.target_data)
            print(library.get_asm_str(), "\\f", arm.emit_assembly(module), "\\f")
    """
    listings = run_python(program, tmp_path, NUMBA_CACHE_DIR=tmp_path, **CPUS["generic"]).split("\f")[:-1]
    assert len(listings) == 2 * len(HARD_CASES)
    for x86, arm in zip(listings[::2], listings[1::2], strict=True):
        assert re.search(r"\b(pmullw|pmuludq|pmaddwd|paddusb)\b", x86)
        assert re.search(r"\b(mul|mla|umull|umlal|uqadd)\s+v\d+\.(16b|8h|4s|2d)", arm)
        assert not re.search(r"\b(i?div[lq]|divs[sd])\b", x86)
        assert not re.search(r"\b([us]div|fdiv\s+[sd])", arm)
