"""An option with a value for each pixel, in every layout."""

from dataclasses import replace

import numpy as np
import pytest

import inkblit as ib
from inkblit.engines import find_mode
from inkblit.formats import NAMED
from inkblit.formula.program import Program
from inkblit.formula.recipe import VARYING, settle
from inkblit.lanes.expr import walk
from inkblit.options import Number
from inkblit.pixel import Paint
from tests import reference
from tests.formula.vectors import run_case

GAIN = ib.Mode("gain", lambda d, s, by: Paint((d.c * by + s.c) & 255), {"by": Number("by", -300, 300)}, "", "")
OFFSET = ib.Mode("offset", lambda d, s, by: Paint((d.c + by) & 255), {"by": Number("by", 0, 255)}, "", "")


@pytest.mark.parametrize(
    ("mode", "format", "option"),
    [
        ("exact.over", "xrgb8888", "opacity"),
        ("exact.over", "argb8888", "opacity"),
        ("exact.over", "rgb565", "opacity"),
        ("kirikiri.cross_fade", "xrgb8888", "opacity"),
        ("kirikiri.alpha", "pargb8888", "opacity"),
        ("mmf2.add", "xrgb8888", "color"),
        ("snes.brightness", "bgr555", "level"),
        (GAIN, "xrgb8888", "by"),
        (OFFSET, "xrgb8888", "by"),
    ],
    ids=str,
)
def test_a_plane_gives_the_reference_in_the_layout_of_one_number(mode, format, option):
    uniform, _ = settle(
        find_mode(mode), NAMED[format], NAMED[format if "5" in format else "argb8888"], {option: VARYING}
    )
    recipe, rng, span = replace(uniform, planes=frozenset([option])), np.random.default_rng(0), uniform.slots[option]
    dst, src = (reference.noise(rng, 4096, each) for each in (recipe.format, recipe.src_format))
    values = rng.integers(span.lo, span.hi + 1, 4096)
    plane = values.astype(np.uint8 if span.lo >= 0 and span.hi <= 255 else np.uint32)
    case = Program(recipe).cases[-1]
    result = run_case(case, {"dst": dst, "src": src, option: plane})
    assert np.array_equal(result, recipe.reference(dst, src, (values,)))

    def layout(case):
        return case.lane_bits, {x.detail.part.bits for x in walk(case.result) if x.op == "pick" and not x.uniform}

    assert layout(case) == layout(Program(uniform).cases[-1])
    assert Program(recipe).digest != Program(uniform).digest
