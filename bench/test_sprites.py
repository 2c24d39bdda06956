"""Many sprites in one call, beside pygame-ce's `fblits` with a ready-made list. Our time includes validation."""

import itertools
import tracemalloc
from functools import partial

import numpy as np
import pytest

import inkblit as ib
from bench import peers
from bench.content import FULL_HD, SNES, VGA, ball, noise, scattered, screen, sprites, surface
from bench.peers import pygame
from bench.race import Heat, burst

SIDES = (8, 16, 27, 32, 64)


def crowds(format, src_format, mode, flags=0, contents=(noise, ball), **options):
    for size, side, content in itertools.product((VGA, FULL_HD), SIDES, contents):
        dst, src = screen(size, format), surface(content((side, side)), src_format)
        positions = scattered(10_000, size, side)
        rival = peers.pygame_fblits(dst, src, positions, flags, **options)
        ours = partial(dst.blits, src, positions, mode, **options)
        yield Heat(f"{side} px {content.__name__} at {size[0]}x{size[1]}", ours, {"pygame-ce": rival})


def test_alpha_sprites(contest):
    contest("10,000 alpha sprites", crowds("xrgb8888", "argb8888", "exact.over"), 6, each=3)


def test_additive_sprites(contest):
    heats = crowds("rgb565", "rgb565", "directdraw.additive", pygame.BLEND_RGB_ADD, contents=[ball])
    contest("10,000 additive sprites on rgb565", heats, 4)


def test_keyed_sprites(contest):
    heats = crowds("rgb565", "rgb565", "directdraw.copy", contents=[ball], key=0)
    contest("10,000 keyed sprites on rgb565", heats, 4)


def test_frozen(contest):
    def heats():
        for size, share in itertools.product((VGA, FULL_HD), (0.05, 0.2)):
            dst, src = screen(size, "xrgb8888"), surface(sprites(size, share=share))
            rival = {"pygame-ce RLE": peers.pygame_blit(dst, src, rle=True)}
            yield Heat(f"{share:.0%} of a {size[0]}x{size[1]} layer", partial(dst.blit, src.freeze()), rival)
        for side in (64, 200):
            dst, src = screen(FULL_HD, "xrgb8888"), surface(sprites((side, side), share=0.15))
            positions = scattered(1000, FULL_HD, side)
            rival = {"pygame-ce RLE": peers.pygame_fblits(dst, src, positions, rle=True)}
            yield Heat(f"1,000 sparse {side} px sprites", partial(dst.blits, src.freeze(), positions), rival)

    contest("Frozen, mostly clear layers and sprites", heats(), 1.5)


def test_eight_layers(contest):
    def heats():
        for content in (noise, sprites):
            dst, batch = screen(FULL_HD, "xrgb8888"), ib.Batch()
            layers = [surface(content(FULL_HD, seed)) for seed in range(8)]
            for layer in layers:
                batch.blit(layer)
            blits = [(peers.pygame_surface(layer), (0, 0)) for layer in layers]
            rival = {"pygame-ce": partial(peers.pygame_surface(dst).fblits, blits)}
            yield Heat(content.__name__, partial(dst.draw, batch), rival)

    contest("Eight alpha layers at 1920x1080", heats(), 3)


def scrolling_tiles(size, format):
    """pygame-ce's list is made beforehand, so it does not pay for scrolling."""
    dst, tiles = screen(size, "xrgb8888"), surface(sprites((128, 128), share=0.7), format)
    cells, frames = np.random.default_rng(0).integers(256, size=(256, 256)), itertools.count()
    layer, sheet = ib.Tilemap(tiles, (8, 8), cells, size), peers.pygame_surface(tiles)
    cut = [sheet.subsurface(8 * (n % 16), 8 * (n // 16), 8, 8).copy() for n in range(256)]
    visible = itertools.product(range(size[1] // 8 + 1), range(size[0] // 8 + 1))
    blits = [(cut[cells[row, column]], (8 * column - 3, 8 * row - 5)) for row, column in visible]

    def frame():
        layer.scroll = (next(frames), 5)
        dst.blit(layer)

    return Heat(
        f"{format} tiles at {size[0]}x{size[1]}", frame, {"pygame-ce": partial(peers.pygame_surface(dst).fblits, blits)}
    )


@pytest.mark.parametrize("size", [SNES, FULL_HD])
def test_tilemap(contest, size):
    heats = (scrolling_tiles(size, format) for format in ("argb8888", "xrgb8888"))
    contest(f"A scrolling 8x8 tilemap at {size[0]}x{size[1]}", heats, 8)


def test_one_small_blit(contest):
    dst, src = screen(VGA, "xrgb8888"), surface(ball((16, 16)))
    window, image = peers.pygame_surface(dst), peers.pygame_surface(src)
    heat = Heat("16x16", lambda: dst.blit(src, (33, 41)), {"pygame-ce": lambda: window.blit(image, (33, 41))})
    contest("One 16x16 `blit` from Python", [heat], 0.25)


@pytest.mark.parametrize("side", [8, 32])
def test_a_million_sprites(benchmark, report, side):
    dst, src = screen(FULL_HD, "xrgb8888"), surface(ball((side, side)))
    calls = [partial(dst.blits, src, scattered(count, FULL_HD, side)) for count in (100_000, 1_000_000)]
    seconds = benchmark.pedantic(lambda: np.median([[burst(call) for call in calls] for _ in range(7)], 0), rounds=1)
    peaks = []
    for call in calls:
        tracemalloc.start()
        call()
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    time, memory = seconds[1] / seconds[0], peaks[1] / peaks[0]
    measured = f"{time:.1f} times the time, {memory:.1f} times the memory"
    report(f"A million {side} px sprites against 100,000", measured, "at most 12", max(time, memory) <= 12)
