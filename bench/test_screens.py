"""Indexed screens, three-byte pixels and one memory."""

import itertools
from functools import partial

import cv2
import numba
import numpy as np
import pytest
from PIL import Image

import inkblit as ib
from bench.content import CONTENT, FULL_HD, VGA, noise, scattered, screen, sprites, surface
from bench.race import Heat

KEY, FRAMES, SPRITES = 247, 28, 2000
PALETTE = noise((256, 1))[0] | 0xFF000000


@numba.njit
def draw_by_hand(dst, frames, which, positions, table):
    height, width = frames.shape[1:]
    for i in range(len(which)):
        x, y = positions[i, 0], positions[i, 1]
        left, right = max(x, 0), min(x + width, dst.shape[1])
        for row in range(max(y, 0), min(y + height, dst.shape[0])):
            back, front = dst[row, left:right], frames[which[i], row - y, left - x : right - x]
            for u in range(len(back)):
                if front[u] != KEY:
                    if table.ndim == 1:
                        back[u] = table[front[u]]
                    else:
                        back[u] = table[back[u], front[u]]


def through_table(size, table):
    """Frames of a figure that fills about two thirds of its box."""
    rng = np.random.default_rng(0)
    shapes = np.array([sprites(size, seed, share=0.65) != 0 for seed in range(FRAMES)])
    frames = np.where(shapes, rng.integers(KEY, size=shapes.shape), KEY).astype(np.uint8)
    which, positions = rng.integers(FRAMES, size=SPRITES), scattered(SPRITES, VGA, size[0])
    areas = np.array([(0, n * size[1], *size) for n in which])
    sheet = ib.Surface(frames.reshape(-1, size[0]), palette=PALETTE)
    ours, theirs = (ib.Surface(noise(VGA).astype(np.uint8), palette=PALETTE) for _ in range(2))
    draw = partial(ours.blits, sheet, positions, ib.table_mode(table), area=areas, key=KEY)
    by_hand = partial(draw_by_hand, theirs.pixels, frames, which, positions, table)
    draw(), by_hand()
    assert np.array_equal(ours.pixels, theirs.pixels)
    return Heat(f"{size[0]}x{size[1]}", draw, {"by hand": by_hand})


@pytest.mark.parametrize(("name", "shape"), [("colour map", 256), ("translucency table", (256, 256))])
def test_tables(contest, name, shape):
    table = np.random.default_rng(1).integers(256, size=shape, dtype=np.uint8)
    heats = (through_table(size, table) for size in ((16, 16), (32, 32), (41, 57), (64, 64)))
    contest(f"2,000 indexed sprites through a {name}", heats, alone=1.5)


def test_to_and_from_three_bytes(contest):
    def heats():
        for size in (VGA, FULL_HD):
            words, rgb = screen(size, "argb8888"), screen(size, "xrgb8888").to_array("RGB")
            bgra, shared = words.pixels[..., None].view(np.uint8), ib.Surface(rgb, order="RGB")
            for name, ours, theirs in (
                ("to", partial(words.to_array, "RGB", rgb), partial(cv2.cvtColor, bgra, cv2.COLOR_BGRA2RGB, rgb)),
                ("from", partial(shared.convert, out=words), partial(cv2.cvtColor, rgb, cv2.COLOR_RGB2BGRA, bgra)),
            ):
                yield Heat(f"{name}, {size[0]}x{size[1]}", ours, {"OpenCV": theirs})

    contest("To and from three-byte RGB", heats(), alone=1)


def test_alpha_onto_three_bytes(contest):
    def heats():
        for size, (name, content) in itertools.product((VGA, FULL_HD), CONTENT.items()):
            photo, logo = screen(size, "xrgb8888").to_array("BGR"), surface(content(size))
            back, front = Image.fromarray(photo).copy(), logo.to_pillow().copy()
            ours = partial(ib.Surface(photo, order="BGR").blit, logo)
            yield Heat(f"{name}, {size[0]}x{size[1]}", ours, {"Pillow": partial(back.paste, front, (0, 0), front)})

    contest("Alpha onto a shared BGR frame", heats(), alone=6)


def test_within_one_memory(contest):
    def heats():
        rng, count = np.random.default_rng(0), 5000
        for side, flip_x in itertools.product((8, 16, 32), (False, True)):
            vram = ib.Surface(noise((1024, 512)).astype(np.uint16), "bgr555").copy()
            areas = np.hstack([rng.integers((512, 0), (992, 480), (count, 2)), np.full((count, 2), side)])
            draw = partial(vram.blits, positions=scattered(count, (320, 240), side), area=areas, flip_x=flip_x)
            within, apart = (partial(draw, textures, mode="psx.average") for textures in (vram, vram.copy()))
            yield Heat(f"{side} px{', flipped' * flip_x}", within, {"two memories": apart})

    contest("`blits` within one memory", heats(), alone=0.667, each=0.667)  # 1.5 times the time
