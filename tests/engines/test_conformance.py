"""Every case in tests/conformance, bit for bit."""

import pytest

import inkblit as ib
from tests import reference
from tests.conformance import check

CASES = [case for cases in check.CASES.values() for case in cases]
PROBES = [case for case in CASES if case["inputs"].startswith("probe")]


def test_no_case_has_gone_missing():
    counts = {engine: len(cases) for engine, cases in check.CASES.items()}
    assert counts == {"consoles": 107, "directdraw": 94, "kirikiri": 357, "mmf2": 103, "sphere": 108}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_compiled(case):
    assert check.digest(case, ib.blend) == case["sha256"]


@pytest.mark.parametrize("case", PROBES, ids=lambda case: case["id"])
def test_numpy_reference(case):
    """The reference also checks each range that a formula promises with `within`."""

    def blend(dst, src, mode, format, src_format=None, **options):
        return reference.blend(dst, src, mode, format, src_format or format, **options)

    assert check.digest(case, blend) == case["sha256"]
