"""A few jobs against the fastest peer, for whichever CPU Numba is told. Prints the ratios as JSON."""

import json
from statistics import geometric_mean

from bench.race import race
from bench.test_blends import blends
from bench.test_sprites import alpha_crowds


def means(heats):
    results = [race(heat) for heat in heats]
    return geometric_mean(r.alone_ratio for r in results), geometric_mean(r.ratio for r in results)


if __name__ == "__main__":
    jobs = {
        "`exact.over` on noise": blends("exact.over", "over", ["noise"]),
        "`kirikiri.ps_overlay` on noise": blends("kirikiri.ps_overlay", "overlay", ["noise"]),
        "10,000 discs of 16 and 32 px": alpha_crowds("discs", (16, 32)),
    }
    print(json.dumps({name: means(heats) for name, heats in jobs.items()}))
