"""The tests' random draws and guarded pages, at length. Run it from the root of the checkout:

python -m tools.long_check                     a million draws over 400 settings, then bounds for 20 modes
python -m tools.long_check --first N --draws 1 replay draw N

Set NUMBA_CPU_NAME and NUMBA_CPU_FEATURES to check another CPU's code.
"""

import argparse
import random
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from rich.progress import track

import inkblit as ib
from inkblit.drawing import shortcuts
from inkblit.kernels.schedule.teams import ALWAYS, WHILE_WINNING
from inkblit.options import REQUIRED
from tests import draws, guarded, posed_draws, scenes

PART, VIDEO_SETTINGS = 2000, 500


def check_draws(settings, numbers):
    for number in numbers:
        scenes.insist_on_threads(ALWAYS if number % 16 == 0 else WHILE_WINNING)
        shortcuts.enabled = number % 7 != 0
        (posed_draws.check_posed_draw if number % 5 == 0 else draws.check_draw)(number, settings)
    return len(numbers)


def check_bounds(number):
    rng, formats = random.Random(number), ["argb8888", "xrgb8888", "rgb565", "argb4444"]
    fades = [mode for mode in ib.modes() if "opacity" in mode.options and not mode.refuse]
    mode = rng.choice([mode for mode in fades if all(o.default is not REQUIRED for o in mode.options.values())])
    return guarded.check_bounds(mode, rng.choice(formats), rng.choice(formats))


def check_video(setting):
    return guarded.check_video_bounds(range(setting, 200 * VIDEO_SETTINGS, VIDEO_SETTINGS), VIDEO_SETTINGS)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name, default in {"first": 0, "draws": 1_000_000, "settings": 400}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    given = parser.parse_args()
    numbers = range(given.first, given.first + given.draws)
    parts = [numbers[start : start + PART] for start in range(0, len(numbers), PART)]
    with ProcessPoolExecutor() as pool:
        done = sum(track(pool.map(partial(check_draws, given.settings), parts), "Draws", len(parts)))
        print(f"{done:,} draws equal the reference")
        modes = range(given.draws // 50_000)
        done = sum(track(pool.map(check_bounds, modes), "Bounds", len(modes)))
        print(f"{done:,} draws stayed between unreadable pages")
        settings = range(min(given.draws // 2000, VIDEO_SETTINGS))
        done = sum(track(pool.map(check_video, settings), "Video memory", len(settings)))
        print(f"{done:,} draws from video memory equal the reference, between unreadable pages")


if __name__ == "__main__":
    main()
