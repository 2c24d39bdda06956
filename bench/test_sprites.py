"""Many sprites, layers and tiles in one call. Peers have their lists ready-made."""

import itertools
import tracemalloc
from functools import partial

import numpy as np
import pytest

import inkblit as ib
from bench import blend2d_peer, peers, scenes
from bench.content import FULL_HD, SNES, SPRITE_CONTENT, VGA, ball, scattered, screen, sprites, surface
from bench.peers import pygame
from bench.race import Heat, burst
from inkblit.kernels.schedule.threads import THREADS

SIDES = (8, 16, 27, 32, 64)
CROWD = 10_000


def crowds(format, src_format, content, sides=SIDES):
    for size, side in itertools.product((VGA, FULL_HD), sides):
        dst, src = screen(size, format), surface(content((side, side)), src_format)
        yield f"{side} px at {size[0]}x{size[1]}", dst, src, scattered(CROWD, size, side)


def alpha_crowds(kind, sides=SIDES):
    for name, dst, src, positions in crowds("xrgb8888", "argb8888", SPRITE_CONTENT[kind], sides):
        yield Heat(name, partial(dst.blits, src, positions), peers.crowd(dst, src, positions), drawn=dst)


@pytest.mark.parametrize(("kind", "alone", "target"), [("noise", 2, 3.3), ("discs", 3, 5), ("pixel art", 3.5, 6)])
def test_alpha_sprites(contest, kind, alone, target):
    headline = "10,000 soft-edged sprites" if kind == "discs" else None
    job, against = f"10,000 alpha sprites: {kind}", "pygame-ce premultiplied"
    contest(job, alpha_crowds(kind), target, alone=alone, against=against, headline=headline)


def test_sprites_against_threads(contest):
    def heats():
        for name, dst, src, positions in crowds("xrgb8888", "argb8888", ball):
            rival = blend2d_peer.draws(dst, [(src, at) for at in positions], threads=THREADS)
            yield Heat(name, partial(dst.blits, src, positions), {"Blend2D with threads": rival}, drawn=dst)

    contest("10,000 alpha sprites against Blend2D's own threads: discs", heats())


def test_additive_sprites(contest):
    def heats():
        for name, dst, src, positions in crowds("rgb565", "rgb565", ball, (8, 27)):
            rival = {"pygame-ce": peers.pygame_fblits(dst, src, positions, pygame.BLEND_RGB_ADD)}
            yield Heat(name, partial(dst.blits, src, positions, "directdraw.additive"), rival, drawn=dst)

    contest("10,000 additive sprites on rgb565", heats(), 4)


def test_keyed_sprites(contest):
    def heats():
        for name, dst, src, positions in crowds("rgb565", "rgb565", ball):
            rivals = peers.keyed(peers.pygame_fblits, dst, src, positions, key=0)
            yield Heat(name, partial(dst.blits, src, positions, "directdraw.copy", key=0), rivals, drawn=dst)

    contest("10,000 keyed sprites on rgb565", heats(), 4)


def test_frozen(contest):
    def heats():
        for size, share in itertools.product((VGA, FULL_HD), (0.05, 0.2)):
            dst, src = screen(size, "xrgb8888"), surface(sprites(size, share=share))
            name = f"{share:.0%} of a {size[0]}x{size[1]} layer"
            yield Heat(name, partial(dst.blit, src.freeze()), peers.blending(dst, src), drawn=dst)
        for side in (64, 200):
            dst, src = screen(FULL_HD, "xrgb8888"), surface(sprites((side, side), share=0.15))
            positions = scattered(1000, FULL_HD, side)
            ours = partial(dst.blits, src.freeze(), positions)
            yield Heat(f"1,000 sparse {side} px sprites", ours, peers.crowd(dst, src, positions))

    contest("Frozen, mostly clear layers and sprites", heats(), 1.5)


@pytest.mark.parametrize("scene", scenes.SCENES)
def test_eight_layers(contest, scene):
    dst, batch, layers = screen(FULL_HD, "xrgb8888"), ib.Batch(), scenes.SCENES[scene]()
    for layer, position in layers:
        batch.blit(layer, position)
    heat = Heat(scene, partial(dst.draw, batch), peers.stack(dst, layers))
    headline = "Eight parallax layers at 1920x1080" if scene == "parallax" else None
    contest(f"Eight layers at 1920x1080: {scene}", [heat], 3.5, alone=2, headline=headline)


def test_frozen_layers(contest):
    """`freeze` is to inkblit what RLE is to pygame-ce: made beforehand, and not timed."""
    dst, batch, layers = screen(FULL_HD, "xrgb8888"), ib.Batch(), scenes.parallax()
    for layer, position in layers:
        batch.blit(layer.freeze(), position)
    heat = Heat("parallax", partial(dst.draw, batch), peers.stack(dst, layers))
    contest("Eight layers at 1920x1080: parallax, frozen", [heat], 3.5, alone=2)


def scrolling_tiles(size, format):
    """The peers stand still, so they do not pay for scrolling, and a pre-rendered map stays in their caches."""
    dst, tiles = screen(size, "xrgb8888"), surface(sprites((128, 128), share=0.7), format)
    cells, frames = np.random.default_rng(0).integers(256, size=(256, 256)), itertools.count(3)
    layer, whole = ib.Tilemap(tiles, (8, 8), cells, size, scroll=(3, 5)), ib.Surface.new(size, format)
    whole.blit(layer, mode="directdraw.copy")
    cut = [peers.pygame_by_alpha(tiles.subsurface((8 * (n % 16), 8 * (n // 16), 8, 8))) for n in range(256)]
    visible = itertools.product(range(size[1] // 8 + 1), range(size[0] // 8 + 1))
    places = [(cut[cells[row, column]], (8 * column - 3, 8 * row - 5)) for row, column in visible]
    rivals = {f"{name}, pre-rendered": peer for name, peer in peers.stack(dst, [(whole, (0, 0))]).items()}
    for name, (_, flags) in cut[0].items():
        blits = [(ways[name][0], at) for ways, at in places]
        rivals[f"one blit a tile, {name}"] = peers.on_pygame(dst, "fblits", blits, flags)

    def frame():
        layer.scroll = (next(frames), 5)
        dst.blit(layer)

    return Heat(f"{format} tiles", frame, rivals, drawn=dst)


@pytest.mark.parametrize("size", [SNES, FULL_HD], ids=["small", "large"])
def test_tilemap(contest, size):
    heats = (scrolling_tiles(size, format) for format in ("argb8888", "xrgb8888"))
    job = f"A scrolling tilemap at {size[0]}x{size[1]}"
    contest(
        job,
        heats,
        8,
        alone=8,
        against="one blit a tile",
        headline=f"{job}, against a pre-rendered one" if size == SNES else None,
    )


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
