"""Frames at 60 a second, with default settings and on one thread, in turns. Prints their mean times as JSON."""

import contextlib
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


def frame_times(frame, count):
    times, due = [], perf_counter()
    for _ in range(count):
        start = perf_counter()
        frame()
        times.append(perf_counter() - start)
        due += 1 / 60
        sleep(max(0, due - perf_counter()))
    return times


def compare(frame):
    for _ in range(5):  # compiles
        frame()
    times = {contextlib.nullcontext: [], one_thread: []}
    for _ in range(6):
        for setting, so_far in times.items():
            with setting():
                so_far += frame_times(frame, 20)
    return [fmean(each) for each in times.values()]


if __name__ == "__main__":
    frames = {
        "one 640x480 blit": layers(VGA, 1),
        "eight 640x480 blits": layers(VGA, 8),
        "one 1920x1080 blit": layers(FULL_HD, 1),
        "10,000 sprites": crowd(FULL_HD),
    }
    print(json.dumps({name: compare(frame) for name, frame in frames.items()}))
