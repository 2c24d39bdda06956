"""No byte outside the clipped rectangle is touched."""

import subprocess
import sys
import threading

import numpy as np
import pytest

import inkblit as ib
from tests.processes import ROOT, run_python

needs_mprotect = pytest.mark.skipif(sys.platform == "win32", reason="uses mprotect")


@pytest.mark.slow
@needs_mprotect
@pytest.mark.parametrize(
    "setting",
    [
        ("exact.over", "xrgb8888", "argb8888"),
        ("kirikiri.ps_soft_light", "rgb565", "argb8888"),
        ("directdraw.alpha5", "rgb565", "rgb565"),
        ("exact.over", "rgb565", "rgb565"),  # a plain copy, which is fetched in place
    ],
)
def test_between_unreadable_pages(setting, tmp_path):
    assert run_python(f"from tests.guarded import *; print(check_bounds(*{setting}))", tmp_path) == "7860\n"


@pytest.mark.slow
@needs_mprotect
def test_the_pages_do_catch_one_pixel_too_many():
    program = """if True:
        from tests.guarded import *
        row = Pages(1, True, 0).hold(np.zeros((1, 5), np.uint32))
        ib.Surface(np.lib.stride_tricks.as_strided(row, (1, 6))).fill(1)
    """
    assert subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True).returncode < 0


def test_two_threads_draw_side_by_side():
    """Writing a neighbour's pixel back unchanged would lose some of its increments."""
    screen, one = ib.Surface.new((40, 2000)), ib.Surface.new((40, 2000), color=1)

    def count_up(x, width):
        for _ in range(255):
            screen.blit(one, (x, 0), "directdraw.additive", area=(0, 0, width, 2000))

    workers = [threading.Thread(target=count_up, args=columns) for columns in ((0, 19), (19, 21))]
    for action in (threading.Thread.start, threading.Thread.join):
        list(map(action, workers))
    assert np.all(screen.pixels == 255)
