"""The C that `explain` prints has the mode's bits."""

import ctypes
import random
import shutil
import subprocess

import numpy as np
import pytest

import inkblit as ib
from inkblit.cli.demo_options import demo_options
from inkblit.engines import find_mode
from inkblit.formats import NAMED
from inkblit.formula.listing import as_c, as_text
from inkblit.formula.program import Program
from inkblit.formula.recipe import settle
from inkblit.pixel import Paint
from tests import reference
from tests.lanes.test_lanes import IN_FORMULAS, fits, grow, mode_of, run

FLAGS = ["-std=c99", "-pedantic", "-Wall", "-Werror", "-shared", "-fPIC"]


def each_mode():
    """Each on its usual formats, and on two others with every option that it can take set."""
    rng = random.Random(0)
    for mode in map(find_mode, ib.modes()):
        usual = ("bgr555", "bgr555") if mode.format16 == "bgr555" else ("xrgb8888", "argb8888")
        for names in (usual, ("argb8888", "argb8888"), rng.choices(list(NAMED), k=2)):
            formats = [NAMED[name] for name in names]
            options = demo_options(mode, *formats)
            more = {"key": (0, 0x3000)} | ({"opacity": 160} if "opacity" in mode.options else {})
            try:
                yield settle(mode, *formats, options if names is usual else options | more)
            except ValueError:
                assert names is not usual


def random_formulas():
    rng = random.Random(0)
    for tree in filter(fits, (grow(rng, rng.randint(2, 4)) for _ in range(300))):
        mode = mode_of(lambda d, s, tree=tree: Paint(run(tree, {"d": d.c, "s": s.c, "a": s.a}, IN_FORMULAS) & 255))
        yield settle(mode, NAMED["xrgb8888"], NAMED["argb8888"], {})


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
@pytest.mark.parametrize(("source", "flags"), [(each_mode, ["-Wextra"]), (random_formulas, ["-w"])])
def test_the_c_gives_the_reference(source, flags, tmp_path):
    settled, code = list(source()), ""
    for i, (recipe, numbers) in enumerate(settled):  # in one file, as each run of the compiler is slow
        listing = as_c(recipe, numbers, str(recipe.mode))
        code += listing.replace("blend", f"blend{i}").replace("table", f"table{i}_") + "\n"
    (tmp_path / "all.c").write_text(code)
    subprocess.run(["cc", *FLAGS, *flags, "all.c", "-o", "all.so"], cwd=tmp_path, check=True)
    library, rng = ctypes.CDLL(str(tmp_path / "all.so")), np.random.default_rng(0)
    for i, (recipe, numbers) in enumerate(settled):
        dst, src = (reference.noise(rng, 2000, format) for format in (recipe.format, recipe.src_format))
        expected = recipe.reference(dst, src, numbers)
        library[f"blend{i}"](dst.ctypes, src.ctypes, ctypes.c_size_t(dst.size))
        assert np.array_equal(dst, expected), as_c(recipe, numbers, str(recipe.mode))


@pytest.mark.slow
def test_every_mode_has_a_text_that_is_python():
    for recipe, _ in each_mode():
        compile(as_text(Program(recipe)), str(recipe.mode), "exec")
