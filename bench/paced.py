"""Frames in three rhythms, with default settings and on one thread, in turns. Prints the shares of time as JSON."""

import json
from functools import partial
from statistics import fmean
from time import perf_counter, sleep

from bench.content import FULL_HD, VGA, ball, noise, scattered, screen, surface
from bench.race import one_thread


def layers(size, count):
    dst, src = screen(size, "xrgb8888"), surface(noise(size))
    return lambda: [dst.blit(src, mode="kirikiri.alpha") for _ in range(count)]


def crowd(size):
    return partial(screen(size, "xrgb8888").blits, surface(ball((32, 32))), scattered(10_000, size, 32))


def other_work(start):
    """A game's own logic, which keeps this thread busy and lets the others fall asleep."""
    end = perf_counter() + 0.003
    while perf_counter() < end:
        pass


RHYTHMS = {
    "back to back": lambda start: None,
    "between other work": other_work,
    "at 60 a second": lambda start: sleep(max(0, start + 1 / 60 - perf_counter())),
}


def frame_times(frame, wait, seconds):
    times, end = [], perf_counter() + seconds
    while (start := perf_counter()) < end:
        frame()
        times.append(perf_counter() - start)
        wait(start)
    return times


def share_of_one_thread(frame, rhythm):
    """By the mean, since a stall is what a player sees."""
    for _ in range(5):  # compiles
        frame()
    default, alone, seconds = [], [], 0.25 if rhythm == "at 60 a second" else 0.08
    for _ in range(4):
        default += frame_times(frame, RHYTHMS[rhythm], seconds)
        with one_thread():
            alone += frame_times(frame, RHYTHMS[rhythm], seconds)
    return fmean(default) / fmean(alone)


if __name__ == "__main__":
    frames = {
        "one 640x480 blit": layers(VGA, 1),
        "eight 640x480 blits": layers(VGA, 8),
        "one 1920x1080 blit": layers(FULL_HD, 1),
        "10,000 sprites": crowd(FULL_HD),
    }
    shares = {rhythm: {name: share_of_one_thread(frames[name], rhythm) for name in frames} for rhythm in RHYTHMS}
    print(json.dumps(shares))
