"""Alpha blends and sprite batches against pygame-ce, for whichever CPU Numba is told. Prints the ratios as JSON."""

import json
from statistics import geometric_mean

from bench import peers
from bench.race import Heat, race
from bench.test_blends import blit, frames
from bench.test_sprites import crowds


def means(heats):
    results = [race(heat) for heat in heats]
    return geometric_mean(r.ratio for r in results), geometric_mean(r.alone_ratio for r in results)


if __name__ == "__main__":
    blends = (
        Heat(name, blit(dst, src, mode), peers.pygame_over(dst, src))
        for mode in ("exact.over", "kirikiri.alpha")
        for name, dst, src in frames("xrgb8888")
    )
    print(json.dumps({"frames": means(blends), "sprites": means(crowds("xrgb8888", "argb8888", "exact.over"))}))
