"""pygame's example game, as it is and as ported, in turns. Prints the seconds of a whole frame of each as JSON."""

import json
from statistics import median
from time import perf_counter

import numpy as np

from tests.docs.test_aliens import GAME, play, ported


def frame_times(source):
    return [seconds for seed in range(6) for seconds in np.diff(play(source, seed, perf_counter)[0])]


if __name__ == "__main__":
    original = GAME.read_text(encoding="utf-8")
    rounds = [[median(frame_times(source)) for source in (original, ported(original))] for _ in range(7)]
    print(json.dumps(np.median(rounds, 0).tolist()))
