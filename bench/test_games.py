"""A pygame game's frame, on pygame's own Surfaces. Both sides build their lists in the timed call."""

import cmath
import itertools
import json
import math
from dataclasses import dataclass
from functools import cache, partial

import cv2
import numpy as np
import pytest

import inkblit as ib
from bench import blend2d_peer, peers, recorded
from bench.content import FULL_HD, VGA, ball, noise, scattered, screen, surface
from bench.limits import plain_fill
from bench.peers import pygame
from bench.race import LIMIT, Heat, Peer
from bench.test_processes import python

IMAGES, TURNED = 28, 5000


@dataclass
class Thing:
    image: pygame.Surface
    rect: pygame.Rect
    angle: float
    scale: float
    tint: tuple[int, int, int]


def things(count, images, size, shift=0):
    """Their scales average 1, so that they cover as many pixels as sprites that are only turned."""
    rng, side = np.random.default_rng(0), images[0].width
    columns = (
        [images[n] for n in rng.integers(len(images), size=count)],
        [pygame.Rect(at, (side, side)) for at in (scattered(count, size, side) + shift).tolist()],
        rng.uniform(0, 360, count).tolist(),
        rng.uniform(0.75, 1.25, count).tolist(),
        map(tuple, rng.integers(256, size=(count, 3)).tolist()),
    )
    return list(map(Thing, *columns))


def discs(side):
    return [peers.pygame_by_alpha(surface(ball((side, side), seed))) for seed in range(IMAGES)]


def window(size):
    return peers.pygame_surface(screen(size, "xrgb8888"))


def moving(draw, images, size):
    """Each frame finds the objects elsewhere. Moving them is the game's own work, and is not timed."""
    frames = itertools.cycle([things(2000, images, size, shift) for shift in range(3)])
    return lambda: draw([(thing.image, thing.rect) for thing in next(frames)])


def test_moving_objects(contest):
    def heats():
        for size, side in itertools.product((VGA, FULL_HD), (16, 32, 96)):
            prepared, ours, rivals = discs(side), ib.Surface(window(size)), {}
            for name, (_, flags) in prepared[0].items():
                theirs, images = window(size), [ways[name][0] for ways in prepared]
                frame = moving(lambda pairs, on=theirs, flags=flags: on.fblits(pairs, flags), images, size)
                rivals[name] = Peer(frame, partial(ib.Surface, theirs))
            frame = moving(ours.blits, [ways["pygame-ce"][0] for ways in discs(side)], size)
            yield Heat(f"{side} px at {size[0]}x{size[1]}", frame, rivals, drawn=ours)

    contest("2,000 moving objects from 28 images", heats(), 2, each=1, headline="2,000 pygame sprite objects")


def test_a_whole_game(benchmark, report):
    """It has half a dozen sprites, and copies its background in every frame."""
    runs = [partial(python, "-m", "bench.aliens", **threads) for threads in ({"NUMBA_NUM_THREADS": "1"}, {})]
    times = benchmark.pedantic(lambda: [json.loads(run().splitlines()[-1]) for run in runs], rounds=1)
    alone, ratio = (theirs / ours for theirs, ours in times)
    job, measured = (
        "A whole frame of pygame's `aliens`, logic included",
        f"one thread {alone:.2f}x, threads {ratio:.2f}x",
    )
    row = {"alone": alone, "ratio": ratio, "of_limit": None, "peers": ["pygame-ce"], "headline": job}
    report(job, measured, "threads 1x", ratio >= 1, **row)


def small_draw():
    return peers.pygame_surface(surface(ball((16, 16)))), pygame.Rect(33, 41, 16, 16)


def test_small_blit(contest):
    ours, theirs, (image, rect) = ib.Surface(window(VGA)), window(VGA), small_draw()
    heat = Heat("16x16", lambda: ours.blit(image, rect), {"pygame-ce": lambda: theirs.blit(image, rect)})
    contest("One 16x16 `blit` with a Rect", [heat], 1 / 4, headline="One 16x16 `blit` from Python")


def test_adding_to_a_batch(contest):
    ours, batch, (image, rect) = ib.Surface(window(VGA)), ib.Batch(), small_draw()

    def thousand(onto):
        batch.clear()
        for _ in range(1000):
            onto.blit(image, rect)

    heat = Heat("1,000 draws", partial(thousand, batch), {"inkblit's `blit`": partial(thousand, ours)})
    contest("Adding that draw to a `Batch`", [heat], 1)


def draw_turned(onto, group, filter, tinted=False):
    tints = {"tint": [thing.tint for thing in group]} if tinted else {}
    onto.blits(
        [(thing.image, thing.rect.center) for thing in group],
        angle=[thing.angle for thing in group],
        scale=[thing.scale for thing in group],
        origin="center",
        filter=filter,
        **tints,
    )


def pygame_turned(onto, group, filter, tinted=False):
    pairs, transform = [], pygame.transform
    for thing in group:
        if filter == "linear":
            image = transform.rotozoom(thing.image, thing.angle, thing.scale)
        else:
            image = transform.rotate(transform.scale_by(thing.image, thing.scale), thing.angle)
        if tinted:
            image.fill(thing.tint, special_flags=pygame.BLEND_RGB_MULT)
        pairs.append((image, image.get_rect(center=thing.rect.center)))
    onto.fblits(pairs)


def turned_groups():
    for side in (16, 32, 64):
        yield side, things(TURNED, [ways["pygame-ce"][0] for ways in discs(side)], FULL_HD)


@pytest.mark.parametrize(
    ("filter", "tinted", "target"),
    [("nearest", False, 6), ("linear", False, 5), pytest.param("nearest", True, 6, id="tinted")],
)
def test_turned_sprites(contest, filter, tinted, target):
    def heats():
        for side, group in turned_groups():
            ours = partial(draw_turned, ib.Surface(window(FULL_HD)), group, filter, tinted)
            yield Heat(
                f"{side} px", ours, {"pygame-ce": partial(pygame_turned, window(FULL_HD), group, filter, tinted)}
            )

    contest(f"5,000 turned and scaled sprites, {filter}{', tinted' * tinted}", heats(), target)


def blend2d_turned(dst, group, filter):
    """Its matrices are ready-made."""

    def matrix(thing):
        turn = cmath.rect(thing.scale, math.radians(-thing.angle))
        corner = complex(*thing.rect.center) - turn * complex(*thing.rect.size) / 2
        return turn.real, turn.imag, -turn.imag, turn.real, corner.real, corner.imag

    wrapped = cache(ib.Surface)
    pairs = [(wrapped(thing.image), (0, 0)) for thing in group]
    return blend2d_peer.draws(dst, pairs, matrices=list(map(matrix, group)), linear=filter == "linear")


@pytest.mark.parametrize("filter", ["nearest", "linear"])
def test_turned_sprites_against_blend2d(contest, filter):
    """The target is against the record."""

    def heats():
        for side, group in turned_groups():
            dst, record = ib.Surface(window(FULL_HD)), TURNED * recorded.BLEND2D_TURNED[filter][side] / 1e9
            rivals = {"Blend2D": blend2d_turned(dst, group, filter), "Blend2D, recorded": recorded.taking(record)}
            yield Heat(f"{side} px", partial(draw_turned, dst, group, filter), rivals)

    job, headline = f"5,000 turned and scaled sprites, {filter}, against C", "5,000 turned and scaled sprites"
    contest(job, heats(), alone=2, against="Blend2D, recorded", headline=headline if filter == "nearest" else None)


@pytest.mark.parametrize(
    ("filter", "scale", "interpolation"),
    [
        ("nearest", pygame.transform.scale, cv2.INTER_NEAREST),
        ("linear", pygame.transform.smoothscale, cv2.INTER_LINEAR),
    ],
)
def test_resize(contest, filter, scale, interpolation):
    size = (1440, 1080)
    src, dst = screen(VGA, "xrgb8888"), screen(size, "xrgb8888")
    rivals = {
        "pygame-ce": partial(scale, window(VGA), size, window(size)),
        "OpenCV": peers.opencv(cv2.resize, peers.as_bytes(src), size, peers.as_bytes(dst), interpolation=interpolation),
        LIMIT: plain_fill(dst),
    }
    heat = Heat(filter, partial(src.resize, out=dst, filter=filter), rivals)
    contest(f"`resize` of 640x480 to 1440x1080, {filter}", [heat], 1.5, of_limit=0.85)


def test_opacity_plane(contest):
    def heats():
        for size, mode in itertools.product((VGA, FULL_HD), ("exact.over", "kirikiri.alpha")):
            blit = partial(screen(size, "xrgb8888").blit, surface(noise(size)), mode=mode)
            plane, plain = ib.Plane(noise(size, 3).astype(np.uint8)), partial(blit, opacity=160)
            rival = {"inkblit with one opacity": Peer(plain, threaded=plain)}
            yield Heat(f"{mode} at {size[0]}x{size[1]}", partial(blit, opacity=plane), rival)

    contest("A blend with an opacity `Plane`", heats(), 1 / 1.4)
