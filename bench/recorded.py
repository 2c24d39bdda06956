"""Speeds of code that cannot run here, recorded once on an AMD Zen 3 (AVX2), on one thread.

There, pygame-ce's premultiplied blit of 1000x700 noise did 3.6 Gpixel/s. A race times that blit in the recorded
code's place, and scales the record by it. That is an estimate: the two need not scale alike between CPUs.
"""

from functools import cache

from bench import peers
from bench.content import noise, screen, surface
from bench.race import Peer

_SIZE = (1000, 700)
_BLIT_SECONDS = 1000 * 700 / 3.6e9

_QUICK_PS_MODES = "normal additive subtractive multiply screen lighten darken difference exclusion difference5"
KIRIKIRI = {
    "alpha": (3.5, 3.7),
    "additive_alpha": (4.7, 2.8),
    **dict.fromkeys(["additive", "subtractive"], (5.8, 3.2)),
    **dict.fromkeys(["lighten", "darken"], (5.7, 0.3)),
    "multiply": (3.6, 2.6),
    "screen": (3.3, 2.4),
    "dodge": (0.33, 0.21),
    **dict.fromkeys(["ps_overlay", "ps_hard_light"], (1.0, 1.0)),
    "ps_soft_light": (0.35, 0.36),
    **dict.fromkeys(["ps_color_dodge", "ps_color_burn"], (0.36, 0.36)),
    "ps_color_dodge5": (0.35, 0.35),
    # The record is a range for these ten, 1.7 to 2.0 and 1.6 to 1.9, so each has the top of it.
    **{f"ps_{name}": (2.0, 1.9) for name in _QUICK_PS_MODES.split()},
}
"""Gpixel/s of Kirikiri Z's own SSE2 and AVX2 routines on 640x480 noise, at opacity 255 and 160."""
KIRIKIRI_ALPHA_ON_STRAIGHT = (1.4, 0.30)

EARLIER = {"exact.screen": 1.2, "exact.multiply": 1.5}
"""Gpixel/s of inkblit at commit 347ba00, on 1000x700."""

BLEND2D_TURNED = {"nearest": {16: 2300, 32: 4900, 64: 12700}, "linear": {16: 4600, 32: 12500, 64: 40100}}
"""Nanoseconds for each turned disc, by filter and side. Blend2D (6dbc2ce), called from C."""


@cache
def _blit():
    source = surface(noise(_SIZE), "pargb8888")
    return peers.pygame_blit(screen(_SIZE, "xrgb8888"), source, peers.pygame.BLEND_PREMULTIPLIED).call


def taking(seconds):
    """A peer that took that long on the recording machine."""
    return Peer(_blit(), scale=seconds / _BLIT_SECONDS)


def at_speed(gigapixels, size):
    return taking(size[0] * size[1] / (gigapixels * 1e9))
