"""docs/modes.md is what the code says now, and its formulas give the modes' results."""

import math

import numpy as np
import pytest

import inkblit as ib
from inkblit.cli.demo_options import demo_options
from inkblit.formats import ARGB8888
from inkblit.formula.recipe import settle
from inkblit.pixel import BLUE, GREEN, RED, Pixel
from tools import modes_page
from tools.formula_text import formula_lines, shown_formats


def test_the_page_is_fresh():
    written = (modes_page.DOCS / "modes.md").read_text(encoding="utf-8")
    assert written == modes_page.page(), "run: python tools/run.py python -m tools.modes_page"


def fields(name, word, format):
    red, green, blue = (Pixel(word, format, channel, format.depths) for channel in (RED, GREEN, BLUE))
    return {name: red.c, f"{name}_r": red.c, f"{name}_g": green.c, f"{name}_b": blue.c, f"{name}_a": red.a}


@pytest.mark.parametrize("mode", [m for m in ib.modes() if "table" not in "".join(formula_lines(m))], ids=str)
def test_a_printed_formula_gives_the_modes_red(mode):
    format, src_format = shown_formats(mode)
    options = demo_options(mode, format, src_format)
    recipe, numbers = settle(mode, format, src_format, options)
    dsts, srcs = np.random.default_rng(0).integers(1 << format.bits, size=(2, 100))
    *steps, last = formula_lines(mode)
    code = compile("\n".join([*steps, f"result = {last}"]), mode.name, "exec")
    for dst, src, word in zip(
        dsts.tolist(), srcs.tolist(), recipe.reference(dsts, srcs, numbers).tolist(), strict=True
    ):
        names = options | fields("d", dst, format) | fields("s", src, src_format)
        names |= fields("color", options.get("color", 0), ARGB8888) | {"a": names["s_a"], "src": src, "sqrt": math.sqrt}
        exec(code, names)
        assert names["result"] == fields("out", word, format)["out"]
