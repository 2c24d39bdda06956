"""A user's `cache=True` function runs the mode that it names today, and still uses its cache."""

import json
import shutil
import textwrap
from pathlib import Path

import numba
import numpy as np
import pytest
from numba.core import caching
from numba.core.errors import NumbaWarning
from numba.core.registry import cpu_target
from numba.extending import overload

import inkblit as ib
from inkblit.jit import callers
from tests.processes import run_python

pytestmark = pytest.mark.slow

BRIGHT, DARK = 0x5EF7, 0x2108

BLENDS = """
    import types as pytypes, numba, inkblit as ib
    from os import environ
    from numba.experimental import jitclass
    from numba.extending import overload, overload_method, register_jitable

    first, second = (ib.pixel_function(f"gba.{name}", "bgr555") for name in environ["MODES"].split())
    pair, table = (first, second), {"only": pytypes.SimpleNamespace(blend=first)}
    USE_FIRST = environ.get("USE_FIRST", "yes") == "yes"

    @numba.njit(cache=True)
    def jitted(x):
        return first(x, x, 8)

    @register_jitable
    def jitable(x):
        return first(x, x, 8)

    @jitclass([])
    class Chip:
        def __init__(self):
            pass

        def fade(self, x):
            return first(x, x, 8)

    def overloaded(x): ...

    @overload(overloaded)
    def _(x):
        blend = table["only"].blend
        return lambda x: blend(x, x, 8)

    @overload_method(numba.types.Integer, "faded")
    def _(x):
        return lambda x: first(x, x, 8)
"""
PROGRAM = """
    import json, os, numba, numpy as np, inkblit as ib
    import blends
    from blends import Chip, first, jitable, jitted, overloaded, pair

    if "AS_RELEASED" in os.environ:  # 0.1.0 left Numba's cache as it was
        from numba.core.caching import Cache
        from inkblit.jit import callers
        Cache._index_key, Cache.save_overload = callers._numbas_key, callers._numbas_save

    span, cached = ib.span_function("gba." + os.environ["MODES"].split()[0], "bgr555"), numba.njit(cache=True)

    real = os.getpid()  # not the `x.real` below, so it must cause no miss

    def closure(blend):
        return lambda x: blend(x, x, 8)

    @numba.njit(cache=True, parallel=True)
    def in_prange(x):
        rows = np.full((2, 4), x, np.uint16)
        for y in numba.prange(2):
            span(rows[y], rows[y], 8)
        return rows[1, 3]

    ufunc = numba.vectorize(lambda x: first(x, x, 8))

    ROUTES = {
        "global": lambda x: first(x, x.real, 8),
        "closure": closure(first),
        "module": lambda x: blends.first(x, x, 8),
        "tuple": lambda x: pair[0](x, x, 8),
        "jitted": lambda x: jitted(x),
        "jitable": lambda x: jitable(x),
        "jitclass": lambda x: Chip().fade(x),
        "overload": lambda x: overloaded(x),
        "method": lambda x: x.faded(),
        "choice": lambda x: blends.first(x, x, 8) if blends.USE_FIRST else blends.second(x, x, 8),
    }
    calls = {name: (cached(route), 0x4210) for name, route in ROUTES.items()}
    calls["ufunc"] = cached(lambda x: ufunc(x)), 0x4210
    calls["prange"] = in_prange, 0x4210
    calls["argument"] = cached(lambda blend, x: blend(x, x, 8)), first, 0x4210
    names = os.environ.get("ROUTES", " ".join(calls)).split()
    results = {name: calls[name][0](*calls[name][1:]) for name in names}
    print(json.dumps({name: [results[name], bool(calls[name][0].stats.cache_hits)] for name in names}))
"""


@pytest.fixture
def run(tmp_path):
    """Asserts the pixel that every route gives, and whether it came from the cache."""
    (tmp_path / "blends.py").write_text(textwrap.dedent(BLENDS))

    def run(modes, pixel, hit, **environment):
        results = json.loads(run_python(PROGRAM, tmp_path, MODES=modes, NUMBA_CACHE_DIR=tmp_path, **environment))
        assert results
        assert results == {route: [pixel, hit] for route in results}

    return run


def test_every_route_follows_its_mode(run):
    run("brighten darken", BRIGHT, hit=False)
    run("brighten darken", BRIGHT, hit=True)
    run("darken brighten", DARK, hit=False)
    run("darken brighten", DARK, hit=True)
    run("darken brighten", BRIGHT, hit=False, ROUTES="choice", USE_FIRST="no")


def test_an_edit_in_another_file(tmp_path, run):
    run("brighten darken", BRIGHT, hit=False, ROUTES="jitable")
    blends = tmp_path / "blends.py"
    blends.write_text(blends.read_text().replace("return first(", "return second("))
    run("brighten darken", DARK, hit=False, ROUTES="jitable")


def test_entries_that_the_first_release_wrote(run):
    run("brighten darken", BRIGHT, hit=False, ROUTES="global jitted", AS_RELEASED=1)
    run("darken brighten", DARK, hit=False, ROUTES="global jitted")


def test_an_upgrade_of_inkblit(tmp_path, run):
    copy = tmp_path / "inkblit"  # beside the program, which then imports it
    shutil.copytree(Path(ib.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__"))
    run("brighten darken", BRIGHT, hit=False, ROUTES="global")
    with (copy / "lanes" / "emit.py").open("a") as file:
        file.write("# a new version\n")
    run("brighten darken", BRIGHT, hit=False, ROUTES="global")


def test_a_blend_that_cannot_be_found_is_not_cached(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))

    def darken(x): ...

    @overload(darken)
    def _(x):
        blend = ib.pixel_function("gba.darken", "bgr555")
        return lambda x: blend(x, x, 8)

    with pytest.warns(NumbaWarning, match="cannot be found before it compiles"):
        assert numba.njit(cache=True)(lambda x: darken(x))(0x4210) == DARK
    assert not list(tmp_path.glob("**/test_callers*"))


def test_other_functions_keep_their_key(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    ib.pixel_function("gba.darken", "bgr555")
    cache = caching.FunctionCache(lambda x: np.sqrt(x))
    cache.load_overload((numba.int64,), cpu_target.target_context)
    arguments = (numba.int64,), cpu_target.target_context.codegen()
    assert cache._index_key(*arguments) == callers._numbas_key(cache, *arguments)


@pytest.mark.parametrize("layer", ["default", "workqueue"])
def test_a_bad_call_in_prange_is_never_silent(tmp_path, layer):
    program = """
        import sys, numba, numpy as np, inkblit as ib
        darken = ib.pixel_function("gba.darken", "bgr555")
        sys.unraisablehook = lambda report: print(report.exc_value)

        @numba.njit(parallel=True)
        def fade(row, levels):
            for x in numba.prange(len(row)):
                row[x] = darken(0, row[x], levels[x])

        for levels in np.eye(4, dtype=int) * 99:
            try:
                fade(np.ones(4, np.uint16), levels)
            except SystemError as error:
                print(error.__cause__)
    """
    lines = run_python(program, tmp_path, NUMBA_THREADING_LAYER=layer, NUMBA_NUM_THREADS=2).splitlines()
    assert [line[:31] for line in lines] == ["evy must be an integer in 0..31"] * 4
