"""Whole GBA frames, and one layer of tiles, straight from video memory."""

from functools import partial
from pathlib import Path

import numba
import numpy as np
import pytest

import inkblit as ib
from bench import peers, plain_gba
from bench.content import SNES, noise, screen, surface
from bench.peers import pygame
from bench.race import Heat, race
from examples import gba

SCENES = sorted((Path(__file__).parents[2] / "shared" / "frames" / "gba").glob("*.npz"))
MGBA = (0.32, 0.75, 2.8, 1.3, 3.1, 4.1, 4.9, 6.2)
"""The time of mGBA's C renderer (afd6f14eaf8b, 16-bit colour, -O2, on a Zen 3) for each scene, as a multiple of one
1000x700 premultiplied blit by pygame-ce on the same machine. It is not run here."""
needs_scenes = pytest.mark.skipif(not SCENES, reason="needs the recorded frames")


def renders():
    for path in SCENES:
        scene = np.load(path)
        arrays = [scene[name] for name in ("vram", "palette", "oam", "registers")]
        ours, theirs = (partial(module.render, *arrays) for module in (gba, plain_gba))
        assert np.array_equal(ours(), scene["frame"]) and np.array_equal(theirs(), scene["frame"])
        yield Heat(path.stem, ours, {"by hand": theirs})


@needs_scenes
def test_gba_against_a_plain_loop(contest):
    contest(
        "A GBA frame, against a plain `@njit` renderer", renders(), 3, headline="A GBA frame, against plain `@njit`"
    )


@needs_scenes
def test_gba_against_mgba(benchmark, report):
    dst, src = (peers.pygame_surface(each) for each in (screen((1000, 700), "xrgb8888"), surface(noise((1000, 700)))))
    yardstick = {"pygame-ce": partial(dst.blit, src.premul_alpha(), (0, 0), None, pygame.BLEND_PREMULTIPLIED)}
    results = benchmark.pedantic(lambda: [race(Heat(heat.name, heat.ours, yardstick)) for heat in renders()], rounds=1)
    ratios = np.multiply([result.ratio for result in results], MGBA)
    mean = np.exp(np.log(ratios).mean())
    measured, met = f"{mean:.2f}x, worst {ratios.min():.2f}x", mean >= 2 and ratios.min() >= 1
    report("A GBA frame, against mGBA's recorded times", measured, "2x, and 1x in each", met, ratios=ratios.tolist())


@numba.njit
def layer_by_hand(frame, levels, window, vram, palette, entries):
    for y in range(frame.shape[0]):
        v = (y + 5) & 255
        for x in range(frame.shape[1]):
            u = (x + 3) & 255
            entry = np.int64(entries[32 * (v >> 3) + (u >> 3)])
            across, down = u & 7 ^ 7 * (entry >> 10 & 1), v & 7 ^ 7 * (entry >> 11 & 1)
            index = vram[32 * (entry & 1023) + 4 * down + (across >> 1)] >> 4 * (across & 1) & 15
            if index and window[y, x] and levels[y, x] <= 2:
                frame[y, x], levels[y, x] = palette[16 * (entry >> 12) + index], 2


draw_layer = ib.tilemap_function("gba4", "gba", "bgr555", key=0, write_priority=True)


@numba.njit
def layer_in_one_run(frame, levels, window, vram, palette, entries):
    draw_layer(frame, vram, palette, entries, (32, 32), (3, 5), mask=window, priority_plane=levels, priority=2)


@numba.njit
def layer_by_lines(frame, levels, window, vram, palette, entries):
    for y in range(len(frame)):
        scroll = 3, 5 + y
        draw_layer(
            frame[y], vram, palette, entries, (32, 32), scroll, mask=window[y], priority_plane=levels[y], priority=2
        )


def layer_by_blit(frame, levels, window, vram, palette, entries):
    tiles = ib.Tiles(vram, "gba4", palette=palette, palette_format="bgr555")
    layer = ib.Tilemap(tiles, (8, 8), entries.reshape(32, 32), SNES, scroll=(3, 5), entries="gba")
    planes = {"mask": window, "priority_plane": levels, "priority": 2, "write_priority": True}
    return partial(ib.Surface(frame, "bgr555").blit, layer, key=0, **planes)


def test_a_layer_with_key_window_and_priority(contest):
    rng, (y, x) = np.random.default_rng(0), np.indices(SNES[::-1])
    vram, window = rng.integers(256, size=1 << 15, dtype=np.uint8), np.hypot(x - 128, y - 112) < 120
    memory = (
        window,
        vram,
        rng.integers(1 << 15, size=256, dtype=np.uint16),
        rng.integers(1 << 16, size=1024, dtype="u2"),
    )
    ways = {
        "`blit`": layer_by_blit,
        "a run of lines": partial(partial, layer_in_one_run),
        "a line at a time": partial(partial, layer_by_lines),
    }

    def heats():
        for name, way in ways.items():
            mine, same = ((np.zeros(x.shape, np.uint16), ((x // 16 + y // 16) % 4).astype(np.uint8)) for _ in range(2))
            ours, theirs = way(*mine, *memory), partial(layer_by_hand, *same, *memory)
            ours(), theirs()
            assert all(map(np.array_equal, mine, same))
            yield Heat(name, ours, {"by hand": theirs})

    contest("A layer of 4-bit tiles with key, window and priority", heats(), 3)
