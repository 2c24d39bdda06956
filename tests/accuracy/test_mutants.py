"""Each planted fault fails `compare`, with a counterexample that shows it, and the routines without one pass."""

import numpy as np
import pytest

from inkblit import accuracy
from inkblit.accuracy.routines import Routine
from inkblit.formats import find_format
from tests import reference
from tests.accuracy import routines

OPACITIES = {"opacity": range(0, 256, 17)}
FAMILIES = {
    "over": (routines.C32, routines.C32_FAULTS, "pixman.over", "pargb8888", "pargb8888", {}),
    "mix": (routines.C16, routines.C16_FAULTS, "directdraw.alpha5", "rgb565", "rgb565", OPACITIES),
    "blit": (routines.NUMPY32, routines.NUMPY32_FAULTS, "exact.over", "xrgb8888", "argb8888", {}),
    "fade": (routines.NUMPY16, routines.NUMPY16_FAULTS, "directdraw.alpha", "rgb565", "rgb565", OPACITIES),
}
TRESPASSES = {
    "rounds_the_row_up": "writes past the end of its row: dst[",
    "writes_before_the_row": "writes before the start of its row: dst[-1]",
    "clears_its_source": "changes its source: src[0]",
    "counts_bytes": "writes past the end of its row: dst[1]",
    "writes_past_the_row": "writes past the end of its row: dst[1]",
    "shifts_its_source_in_place": "changes its source: src[0]",
}
IN_A_ROW = ("assumes_alignment", "counts_in_16_bits", "reuses_a_stale_result", "judges_a_row_by_its_first_pixel")


def compared(request, family, name):
    text, faults, mode, format, _, options = FAMILIES[family]
    if "void" in text:
        function = getattr(request.getfixturevalue("library"), name)
    else:
        exec(routines.variants(family, text, faults)[name], found := {"np": np})
        function = found[name]
    return function, accuracy.compare(function, mode, format=format, **options)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_right_routine_passes(request, family):
    _, comparison = compared(request, family, family)
    assert comparison.equal, str(comparison)


@pytest.mark.slow
@pytest.mark.parametrize(("family", "fault"), [(family, fault) for family in FAMILIES for fault in FAMILIES[family][1]])
def test_a_fault_fails_and_is_shown(request, family, fault):
    function, comparison = compared(request, family, fault)
    example, (_, _, mode, *formats, _) = comparison.counterexample, FAMILIES[family]
    assert not comparison.equal
    assert example.expected != example.got
    if fault in TRESPASSES:
        assert (comparison.mismatches, comparison.trespass[: len(TRESPASSES[fault])]) == (0, TRESPASSES[fault])
        return
    dst, src = (np.array([word], find_format(name).dtype) for word, name in zip(example, formats, strict=False))
    assert reference.blend(dst, src, mode, *formats, **example.options) == example.expected
    if fault in IN_A_ROW:
        assert "row" in comparison.hint
    else:
        assert Routine(function)(dst, src, example.options) == example.got
