"""`inkblit explain`, in its three forms."""

import platform
import re

import numpy as np
import pytest
from typer.testing import CliRunner

import inkblit as ib
from inkblit.cli import app
from tests.processes import ROOT

ADD = "directdraw.additive --format rgb565"


def explain(arguments):
    return CliRunner().invoke(app, ["explain", *arguments.split()], catch_exceptions=False)


def test_the_text_runs_as_python_and_is_what_the_manual_shows():
    def add_of_bytes(x, y):
        return min((x >> 8) + (y >> 8), 255) << 8 | min((x & 255) + (y & 255), 255)

    text, words = explain(ADD).stdout, {"dst": 0x8421, "src": 0x9A5F, "add_of_bytes": add_of_bytes}
    exec(text, words)
    assert words["dst"] == ib.blend(np.uint16(0x8421), 0x9A5F, "directdraw.additive")
    assert "one 16-bit lane a pixel" in text
    lines = "\n".join(line for line in text.splitlines() if line and not line.startswith("#"))
    assert lines in (ROOT / "docs/architecture.md").read_text(encoding="utf-8")


def test_the_text_names_the_shortcuts():
    text = explain("exact.over").stdout
    assert "every source pixel is clear: nothing is written" in text
    assert "every source pixel is solid" in text


def test_the_c_has_its_options_fixed():
    code = explain("kirikiri.alpha --format rgb565 --src-format argb8888 --option opacity=160 --as c").stdout
    assert "void blend(uint16_t *dst, const uint32_t *src, size_t n)" in code
    assert "src_alpha * 160 >> 8" in code


def test_the_assembly_is_one_loop_even_when_the_kernel_is_loaded():
    ib.blend(np.zeros(4, np.uint16), 0, "directdraw.additive")
    code = explain(f"{ADD} --as asm").stdout
    assert re.search(r"(LBB\d+_\d+):.*\1\b", code, re.DOTALL)
    assert ("padd" if platform.machine().lower() in ("x86_64", "amd64") else ".8h") in code
    assert "ret" not in code.split()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("exact.ovr", "exact.over"), ("exact.over --option level=3", "no option 'level'"), ("gba.alpha", "needs")],
)
def test_bad_input_is_one_line(arguments, cause):
    result = explain(arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr
