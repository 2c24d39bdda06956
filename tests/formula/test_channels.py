"""A mode needs no declaration to mix its colours, or to treat them differently."""

import numpy as np
import pytest

import inkblit as ib
from inkblit import ops
from inkblit.formats import ARGB8888
from inkblit.formula.channels import is_channelwise
from inkblit.formula.program import inputs
from inkblit.formula.recipe import settle
from inkblit.pixel import GREEN, Paint
from tests import reference

ALIKE = {
    "average": lambda d, s: Paint((d.c + s.c) >> 1, s.a),
    "own colour by its number": lambda d, s: Paint(s.channels[s.channel].c),
    "spare bits of a solid source": lambda d, s: Paint(s.c, spare=s.word, where=s.a > 127),
}
UNALIKE = {
    "grey": lambda d, s: Paint(sum(each.c for each in s.channels) // 3),
    "red everywhere": lambda d, s: Paint(s.channels[0].c),
    "rotated": lambda d, s: Paint(s.channels[(s.channel + 1) % 3].c),
    "green only": lambda d, s: Paint(s.c if d.channel == GREEN else d.c),
    "alpha from red": lambda d, s: Paint(s.c, s.c),
    "drawn by red": lambda d, s: Paint(s.c, where=s.c > 127),
    "whole word": lambda d, s: Paint(ops.where(s.word & 1, s.c, d.c)),
}


def mode_of(name):
    return ib.Mode(name, (ALIKE | UNALIKE)[name], {}, "", "")


@pytest.mark.parametrize("name", ALIKE | UNALIKE)
def test_the_trace_tells(name):
    recipe, _ = settle(mode_of(name), ARGB8888, ARGB8888, {})
    assert is_channelwise(recipe, inputs(recipe)) == (name in ALIKE)


@pytest.mark.parametrize(
    ("name", "format"),
    [("grey", "xrgb8888"), ("alpha from red", "argb8888"), ("spare bits of a solid source", "xrgb8888")],
)
def test_compiled_code_gives_the_reference(name, format):
    dst, src = reference.noise(np.random.default_rng(0), (2, 999), "argb8888")
    result = ib.blend(dst, src, mode_of(name), format=format, src_format="argb8888")
    assert np.array_equal(result, reference.blend(dst, src, mode_of(name), format, "argb8888"))
