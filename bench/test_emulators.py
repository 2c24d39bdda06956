"""Functions inside the user's own loop, frame conversion and affine drawing."""

import itertools
import math
from functools import partial

import cv2
import numba
import numpy as np
import pytest
from PIL import Image

import inkblit as ib
from bench import peers
from bench.content import FULL_HD, SNES, VGA, noise, screen
from bench.limits import plain_copy
from bench.peers import pygame
from bench.race import LIMIT, Heat


@numba.njit
def gba_alpha(d, s, eva, evb):
    a, b = min(eva, 16), min(evb, 16)
    red = min(((s & 31) * a + (d & 31) * b) >> 4, 31)
    green = min(((s >> 5 & 31) * a + (d >> 5 & 31) * b) >> 4, 31)
    blue = min(((s >> 10 & 31) * a + (d >> 10 & 31) * b) >> 4, 31)
    return red | green << 5 | blue << 10


@numba.njit
def snes_add(d, s):
    red, green = min((s & 31) + (d & 31), 31), min((s >> 5 & 31) + (d >> 5 & 31), 31)
    return red | green << 5 | min((s >> 10 & 31) + (d >> 10 & 31), 31) << 10


@numba.njit
def snes_brightness(d, s, level):
    red, green = ((s & 31) * level + 7) // 15, ((s >> 5 & 31) * level + 7) // 15
    return red | green << 5 | ((s >> 10 & 31) * level + 7) // 15 << 10


@numba.njit
def gba_darken(d, s, evy):
    weight = 16 - min(evy, 16)
    return (s & 31) * weight >> 4 | ((s >> 5 & 31) * weight >> 4) << 5 | ((s >> 10 & 31) * weight >> 4) << 10


@numba.njit
def psx_average(d, s):
    if s == 0 or s < 0x8000:
        return d if s == 0 else s
    red, green = ((s & 31) + (d & 31)) >> 1, ((s >> 5 & 31) + (d >> 5 & 31)) >> 1
    return 0x8000 | red | green << 5 | ((s >> 10 & 31) + (d >> 10 & 31)) >> 1 << 10


BY_HAND = {
    "gba.darken": (gba_darken, numba.njit(lambda y: (y & 15,))),
    "psx.average": (psx_average, numba.njit(lambda y: ())),
    "gba.alpha": (gba_alpha, numba.njit(lambda y: (y & 15, 16 - (y & 15)))),
    "snes.add": (snes_add, numba.njit(lambda y: ())),
    "snes.brightness": (snes_brightness, numba.njit(lambda y: (y & 15,))),
}


def by_pixels(f, registers):
    @numba.njit
    def render(back, front):
        for y in range(len(back)):
            back_row, front_row, numbers = back[y], front[y], registers(y)
            for x in range(len(back_row)):
                back_row[x] = f(back_row[x], front_row[x], *numbers)

    return render


def by_spans(f, registers):
    @numba.njit
    def render(back, front):
        for y in range(len(back)):
            f(back[y], front[y], *registers(y))

    return render


@pytest.mark.parametrize(
    ("loop", "make", "target"), [(by_spans, ib.span_function, 2.5), (by_pixels, ib.pixel_function, 0.9)]
)
def test_in_a_users_loop(contest, loop, make, target):
    def heats():
        for (mode, (formula, registers)), size in itertools.product(BY_HAND.items(), [(240, 160), SNES]):
            ours, theirs = loop(make(mode, "bgr555"), registers), by_pixels(formula, registers)
            back, same, front = (ib.Surface(noise(size, seed).astype(np.uint16)).copy().pixels for seed in (0, 0, 1))
            ours(back, front), theirs(same, front)
            assert np.array_equal(back, same)
            yield Heat(f"{mode}, {size[0]} wide", partial(ours, back, front), {"by hand": partial(theirs, same, front)})

    contest(f"`{make.__name__}` in an `@njit` loop", heats(), target)


@pytest.mark.parametrize("widening", [True, False])
@pytest.mark.parametrize(("narrow", "code"), [("rgb565", "BGR565"), ("bgr555", "BGR555")])
def test_conversion(contest, narrow, code, widening):
    def heats():
        for size in (VGA, FULL_HD):
            src, dst = (screen(size, format) for format in ((narrow, "xrgb8888") if widening else ("xrgb8888", narrow)))
            code_name = f"COLOR_{code}2BGRA" if widening else f"COLOR_BGRA2{code}"
            rivals = {
                "pygame-ce": peers.pygame_blit(dst, src),
                "pixman": peers.pixman(dst, src, "src"),
                "OpenCV": peers.opencv(cv2.cvtColor, peers.as_bytes(src), getattr(cv2, code_name), peers.as_bytes(dst)),
                LIMIT: plain_copy(screen(size, "xrgb8888")),
            }
            yield Heat(f"{size[0]}x{size[1]}", partial(src.convert, out=dst), rivals, drawn=dst)

    contest(f"`convert` {narrow} {'to' if widening else 'from'} 32 bits", heats(), 2, of_limit=0.85)


def rotation(size, degrees, wrap):
    dst, src = screen(size, "xrgb8888"), screen((512, 512) if wrap else size, "xrgb8888")
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    turn = np.array([[cos, -sin], [sin, cos]])
    matrix = np.column_stack([turn, np.divide(src.size, 2) - turn @ np.divide(size, 2)])
    flags, border = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP, cv2.BORDER_WRAP if wrap else cv2.BORDER_CONSTANT
    rivals = {
        "OpenCV": peers.opencv(cv2.warpAffine, peers.as_bytes(src), matrix, size, peers.as_bytes(dst), flags, border)
    }
    if not wrap:  # these two cannot wrap, and make a new picture without drawing it
        rivals["Pillow"] = partial(
            peers.pillow_image(src).transform, size, Image.Transform.AFFINE, matrix.ravel().tolist()
        )
        rivals["pygame-ce"] = partial(pygame.transform.rotate, peers.pygame_surface(src), degrees)
    view = ib.Affine(src, matrix, size, wrap=wrap)

    def frame():
        view.matrix = matrix
        dst.blit(view, mode="directdraw.copy")

    return Heat(f"{size[0]}x{size[1]}, {degrees} degrees{', wrapping' if wrap else ''}", frame, rivals)


def test_affine(contest):
    heats = itertools.starmap(rotation, itertools.product((SNES, VGA, FULL_HD), (10, 70), (False, True)))
    contest("Affine drawing", heats, 2)
