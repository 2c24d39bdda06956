"""Time grows no faster than the job."""

from functools import partial

import numpy as np

import inkblit as ib
from bench.race import burst


def test_a_priority_plane_sliced_for_each_sprite(benchmark, report):
    screen, ship = ib.Surface.new((1920, 1080)), ib.Surface.new((8, 8), "argb8888", "red")
    depth = np.zeros((1096, 1936), np.uint8)

    def draw(count):
        batch = ib.Batch()
        for i in range(count):
            batch.blit(ship, (i, i), priority_plane=depth[8:-8, 8:-8], priority=1, write_priority=True)
        screen.draw(batch)

    draw(2)  # which compiles
    calls = [partial(draw, count) for count in (100, 1000)]
    few, many = benchmark.pedantic(lambda: np.median([[burst(call) for call in calls] for _ in range(5)], 0), rounds=1)
    job = "A Batch that slices its priority plane for each sprite"
    report(job, f"1,000 sprites take {many / few:.1f} times as long as 100", "under 15 times", many < 15 * few)
