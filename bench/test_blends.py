"""Whole frames through `Surface.blit`, from argb8888 onto xrgb8888 unless a row says otherwise."""

import itertools
from functools import partial

import cv2
import numpy as np
import pytest

from bench import blend2d_peer, peers, recorded
from bench.content import CONTENT, FULL_HD, SNES, VGA, noise, screen, small_shapes, surface
from bench.limits import read_both_and_write
from bench.peers import pygame
from bench.race import LIMIT, Heat
from inkblit.kernels.schedule.threads import THREADS

LARGE = (VGA, FULL_HD)
HEADLINES = {"noise": "Alpha-blend a frame", "pixel art": "Alpha-blend a frame of pixel art"}


def frames(format="xrgb8888", src_format="argb8888", kinds=CONTENT, sizes=LARGE):
    for size, kind in itertools.product(sizes, kinds):
        yield f"{size[0]}x{size[1]} {kind}", screen(size, format), surface(CONTENT[kind](size), src_format)


def blit(dst, src, mode, **options):
    return partial(dst.blit, src, (0, 0), mode, **options)


def blends(mode, nearest, kinds=CONTENT, sizes=LARGE, format="xrgb8888", src_format="argb8888"):
    """Peers take the source in whichever form is best for them."""
    for name, dst, src in frames(format, "argb8888", kinds, sizes):
        yield Heat(name, blit(dst, src.convert(src_format), mode), peers.blending(dst, src, nearest), drawn=dst)


ALPHA_BLENDS = [("exact.over", "argb8888"), ("exact.over", "pargb8888"), ("kirikiri.alpha", "argb8888")]


def named(mode, src_format):
    return f"`{mode}`" + f" from {src_format}" * (src_format != "argb8888")


@pytest.mark.parametrize(
    ("kind", "alone", "target"), [("noise", 1.5, 2.5), ("pixel art", 1.8, 3), ("discs", None, None)]
)
@pytest.mark.parametrize(("mode", "src_format"), ALPHA_BLENDS)
def test_alpha(contest, mode, src_format, kind, alone, target):
    heats = blends(mode, "over", [kind], src_format=src_format)
    headline = HEADLINES.get(kind) if (mode, src_format) == ALPHA_BLENDS[0] else None
    contest(f"{named(mode, src_format)}: {kind}", heats, target, alone=alone, headline=headline)


@pytest.mark.parametrize("kind", ["noise", "pixel art"])
def test_alpha_against_threads(contest, kind):
    def heats():
        for name, dst, src in frames(kinds=[kind]):
            rival = blend2d_peer.draws(dst, [(src, (0, 0))], threads=THREADS)
            yield Heat(name, blit(dst, src, "exact.over"), {"Blend2D with threads": rival}, drawn=dst)

    contest(f"`exact.over` against Blend2D's own threads: {kind}", heats())


@pytest.mark.parametrize("format", ["xrgb8888", "rgb565"])
def test_small_shapes(contest, format):
    dst, src = screen(FULL_HD, format), surface(small_shapes(FULL_HD))
    heat = Heat("1920x1080", blit(dst, src, "exact.over"), peers.blending(dst, src))
    contest(f"`exact.over` on {format}: small shapes", [heat], alone=1)


@pytest.mark.parametrize(("kind", "alone"), [("noise", 1.5), ("pixel art", 1.8)])
@pytest.mark.parametrize(("mode", "src_format"), ALPHA_BLENDS)
def test_small_alpha(contest, mode, src_format, kind, alone):
    heats = blends(mode, "over", [kind], [SNES], src_format=src_format)
    contest(f"{named(mode, src_format)} at 256x224: {kind}", heats, alone=alone)


@pytest.mark.parametrize(
    ("mode", "alone", "target"),
    [
        ("kirikiri.ps_overlay", 2, 3.3),
        ("kirikiri.ps_hard_light", 2, 3.3),
        ("kirikiri.ps_screen", 1, 1.7),
        ("kirikiri.ps_multiply", 1, 1.7),
        ("kirikiri.ps_color_dodge", None, None),
        ("exact.overlay", 1, 1.7),
        ("exact.hard_light", 1, 1.7),
        ("exact.screen", None, None),
        ("exact.multiply", None, None),
    ],
)
def test_blend_modes(contest, mode, alone, target):
    """On noise, where no pixel can be skipped."""
    heats = blends(mode, mode.partition(".")[2].removeprefix("ps_"), ["noise"])
    contest(f"`{mode}`: noise", heats, target, alone=alone, against="Blend2D")


@pytest.mark.parametrize("mode", recorded.EARLIER)
def test_against_its_earlier_speed(contest, mode):
    ((name, dst, src),) = frames(kinds=["noise"], sizes=[(1000, 700)])
    earlier = {"inkblit 0.1.0, recorded": recorded.at_speed(recorded.EARLIER[mode], dst.size)}
    contest(f"`{mode}` against its first release", [Heat(name, blit(dst, src, mode), earlier)], alone=2)


def translucent(dst):
    """Make it so, and return what makes it so again, as repeated blends would make it opaque."""
    reset = partial(np.copyto, dst.pixels, noise(dst.size, 1))
    reset()
    return reset


def test_every_kirikiri_mode(contest):
    def heats():
        for column, opacity in enumerate((255, 160)):
            jobs = [(name, "xrgb8888", speeds) for name, speeds in recorded.KIRIKIRI.items()]
            for name, format, speeds in [*jobs, ("alpha", "argb8888", recorded.KIRIKIRI_ALPHA_ON_STRAIGHT)]:
                dst = screen(VGA, format)
                ours = blit(dst, surface(noise(VGA)), f"kirikiri.{name}", opacity=opacity)
                engine = {"Kirikiri Z, recorded": recorded.at_speed(speeds[column], VGA)}
                reset = translucent(dst) if dst.format.alpha else None
                yield Heat(f"{name} on {format} at {opacity}", ours, engine, reset)

    job = "Kirikiri's layer modes at opacity 255 and 160: noise"
    contest(job, heats(), alone=2.5, each=1, headline="Kirikiri's layer modes, on average")


def test_alpha_in_16_bits(contest):
    contest("`sphere.image_blend` on rgb565", blends("sphere.image_blend", "over", format="rgb565"), 5)


def test_on_opaque_argb(contest):
    contest("`exact.over` on opaque argb8888", blends("exact.over", "over", format="argb8888"), 2.5, alone=1.5)


def test_on_translucent_argb(contest):
    """Only these two keep straight alpha in the destination. pygame-ce's colour ignores the alpha that is there."""

    def heats():
        for name, dst, src in frames("argb8888"):
            reset = translucent(dst)
            rivals = {"Pillow": peers.pillow_composite(dst, src), "pygame-ce": peers.pygame_blit(dst, src)}
            yield Heat(name, blit(dst, src, "exact.over"), rivals, reset)

    contest("`exact.over` on translucent argb8888", heats(), 2, against="Pillow")


def test_constant_alpha_in_16_bits(contest):
    def heats():
        for name, dst, src in frames("rgb565", "rgb565", ["noise"]):
            rivals = {
                "pygame-ce": peers.pygame_blit(dst, src, opacity=100),
                "pixman": peers.pixman(dst, src, "over", 100),
                "Skia": peers.skia_draw(dst, src, "over", 100),
            }
            yield Heat(name, blit(dst, src, "directdraw.alpha5", opacity=100), rivals)

    contest("`directdraw.alpha5` at opacity 100 on rgb565", heats(), 5)


@pytest.mark.parametrize("format", ["xrgb8888", "rgb565"])
@pytest.mark.parametrize(
    ("mode", "flags", "function"),
    [
        ("directdraw.additive", pygame.BLEND_RGB_ADD, cv2.add),
        ("directdraw.subtractive", pygame.BLEND_RGB_SUB, cv2.subtract),
        ("directdraw.minimum", pygame.BLEND_RGB_MIN, cv2.min),
        ("directdraw.maximum", pygame.BLEND_RGB_MAX, cv2.max),
        ("mmf2.xor", None, cv2.bitwise_xor),
    ],
)
def test_bound_by_memory(contest, mode, flags, function, format):
    def heats():
        for name, dst, src in frames(format, format, ["noise"]):
            rivals = {LIMIT: read_both_and_write(dst)}
            if flags:
                rivals["pygame-ce"] = peers.pygame_blit(dst, src, flags)
            if not flags or dst.format.bits == 32:  # its arithmetic is on whole bytes
                rivals["OpenCV"] = peers.opencv_in_place(function, dst, src)
            yield Heat(name, blit(dst, src, mode), rivals, drawn=dst)

    contest(f"`{mode}`, all {format}", heats(), of_limit=0.9)


@pytest.mark.parametrize("format", ["xrgb8888", "rgb565"])
def test_keyed_copy(contest, format):
    def heats():
        for name, dst, src in frames(format, format):
            rivals = peers.keyed(peers.pygame_blit, dst, src, key=0) | {LIMIT: read_both_and_write(dst)}
            yield Heat(name, blit(dst, src, "directdraw.copy", key=0), rivals, drawn=dst)

    contest(f"`directdraw.copy` with a key, all {format}", heats(), of_limit=0.9)
