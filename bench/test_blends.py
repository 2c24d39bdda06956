"""Whole frames through `Surface.blit`."""

import itertools
from functools import partial

import numpy as np
import pytest

from bench import peers
from bench.content import CONTENT, FULL_HD, SNES, VGA, noise, screen, surface
from bench.peers import pygame
from bench.race import PLAIN_COPY, Heat, one_thread, plain_copy


def frames(format, src_format="argb8888"):
    for size, (kind, content) in itertools.product((VGA, FULL_HD), CONTENT.items()):
        yield f"{size[0]}x{size[1]} {kind}", screen(size, format), surface(content(size), src_format)


def blit(dst, src, mode, **options):
    return partial(dst.blit, src, (0, 0), mode, **options)


@pytest.mark.parametrize(
    ("mode", "format", "nearest", "target"),
    [
        ("kirikiri.alpha", "xrgb8888", "over", 2.5),
        ("exact.over", "xrgb8888", "over", 2),
        *(
            (f"kirikiri.ps_{name}", "xrgb8888", name, 4)
            for name in ("overlay", "hard_light", "screen", "multiply", "color_dodge")
        ),
        ("sphere.image_blend", "rgb565", "over", 5),
    ],
)
def test_alpha_source(contest, mode, format, nearest, target):
    heats = (Heat(name, blit(d, s, mode), peers.blending(d, s, nearest)) for name, d, s in frames(format))
    contest(f"`{mode}`, ARGB on {format}", heats, target)


@pytest.mark.parametrize(("destination", "target"), [("opaque", 8), ("translucent", 2)])
def test_against_alpha_composite(contest, destination, target):
    def heats():
        for name, dst, src in frames("argb8888"):
            original, reset = noise(dst.size, 1), None
            if destination == "translucent":  # repeated blends would make it opaque
                reset = partial(np.copyto, dst.pixels, original)
                reset()
            yield Heat(name, blit(dst, src, "exact.over"), {"Pillow": peers.pillow_composite(dst, src)}, reset)

    contest(f"`exact.over` on {destination} argb8888", heats(), target)


def test_constant_alpha_in_16_bits(contest):
    def rivals(d, s):
        return {
            "pygame-ce": peers.pygame_blit(d, s, opacity=100),
            "pixman": peers.pixman(d, s, "over", 100),
            "Skia": peers.skia_draw(d, s, "over", 100),
        }

    heats = (
        Heat(name, blit(d, s, "directdraw.alpha5", opacity=100), rivals(d, s))
        for name, d, s in frames("rgb565", "rgb565")
    )
    contest("`directdraw.alpha5` at opacity 100 on rgb565", heats, 5)


@pytest.mark.parametrize("format", ["xrgb8888", "rgb565"])
@pytest.mark.parametrize(
    ("mode", "flags"),
    [
        ("directdraw.additive", pygame.BLEND_RGB_ADD),
        ("directdraw.subtractive", pygame.BLEND_RGB_SUB),
        ("directdraw.minimum", pygame.BLEND_RGB_MIN),
        ("directdraw.maximum", pygame.BLEND_RGB_MAX),
        ("mmf2.xor", pygame.BLEND_RGB_ADD),  # pygame has no bitwise blit, and this is its nearest
        ("directdraw.copy", 0),
    ],
)
def test_bound_by_memory(contest, mode, flags, format):
    keyed = {} if flags else {"key": 0}
    heats = (
        Heat(
            name,
            blit(d, s, mode, **keyed),
            {"pygame-ce": peers.pygame_blit(d, s, flags, **keyed), PLAIN_COPY: plain_copy(d)},
        )
        for name, d, s in frames(format, format)
    )
    contest(f"`{mode}`{' with a key' if keyed else ''} on {format}", heats, 2, of_copy=0.85)


def test_small_frame_on_one_thread(contest):
    dst, src = screen(SNES, "xrgb8888"), surface(noise(SNES))
    with one_thread():
        heat = Heat("256x224 noise", blit(dst, src, "kirikiri.alpha"), peers.blending(dst, src))
        contest("`kirikiri.alpha` at 256x224, on one thread", [heat], 1.5)
