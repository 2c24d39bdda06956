"""The rest of the W3C's modes, on 640x480 noise. A translucent destination is premultiplied for every peer."""

import pytest

from bench import peers
from bench.content import VGA, noise, surface
from bench.race import Heat
from bench.test_blends import blends, blit

BLENDS = ["color_dodge", "color_burn", "soft_light", "hue", "saturation", "color", "luminosity"]
OPERATORS = ["clear", "dst_over", "src_in", "dst_in", "src_out", "dst_out", "src_atop", "dst_atop", "xor", "plus"]


def on_translucent(engine, names, format):
    back, front = surface(noise(VGA, 1)).convert(format), surface(noise(VGA))
    for name in names:
        dst = back.copy()
        ours = blit(dst, front.convert(format), f"{engine}.{name}")
        yield Heat(name, ours, peers.blending(dst, front, name), reset=blit(dst, back, "directdraw.copy"))


@pytest.mark.parametrize("name", BLENDS)
def test_blend_on_a_screen(contest, name):
    contest(f"`exact.{name}`", blends(f"exact.{name}", name, ["noise"], [VGA]), alone=1)


@pytest.mark.parametrize(("format", "alone"), [("pargb8888", 1), ("argb8888", None)])
def test_blends_on_translucent(contest, format, alone):
    contest(f"Those seven on translucent {format}", on_translucent("exact", BLENDS, format), alone=alone, each=1)


@pytest.mark.parametrize(("engine", "format"), [("exact", "pargb8888"), ("exact", "argb8888"), ("pixman", "pargb8888")])
def test_operators(contest, engine, format):
    """docs/engines.md says what these cost."""
    contest(f"`{engine}`'s Porter-Duff operators on translucent {format}", on_translucent(engine, OPERATORS, format))
