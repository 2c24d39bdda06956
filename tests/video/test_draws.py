import sys

import pytest

from tests.processes import run_python
from tests.video.draws import check_draw

SETTINGS = 40


@pytest.mark.parametrize("setting", range(SETTINGS))
def test_random_draws_equal_plain_numpy(setting):
    changed = [check_draw(number, SETTINGS) for number in range(setting, 30 * SETTINGS, SETTINGS)]
    assert any(changed)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="uses mprotect")
def test_between_unreadable_pages(tmp_path):
    program = f"from tests.guarded import *; print(check_video_bounds(range(1200), {SETTINGS}))"
    assert run_python(program, tmp_path) == "2400\n"
