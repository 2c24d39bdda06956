"""Loading a file costs little more than decoding it, and wrapping memory costs the same at any size."""

import mmap

import numpy as np
import pygame
import pytest
from PIL import Image

import inkblit as ib
from bench.race import Heat, race
from inkblit.cli.sheet import demo_art

FRAME, SMALL, LARGE = (1920, 1080), (16, 16), (7680, 4320)


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
@pytest.mark.parametrize("grain", [0, 8], ids=["smooth", "grainy"])
def test_load(benchmark, report, tmp_path, mode, grain):
    """Smooth art decodes fastest, so it shows our share most."""
    path, art = tmp_path / "frame.png", demo_art.back() if mode == "RGB" else demo_art.front()
    pixels = np.array(art.convert(mode).resize(FRAME))
    pixels[..., :3] ^= np.random.default_rng(0).integers(max(grain, 1), size=(*FRAME[::-1], 3), dtype=np.uint8)
    Image.fromarray(pixels).save(path)
    heat = Heat(mode, lambda: ib.load(path), {"Pillow": lambda: Image.open(path).load()})
    cost = 1 / benchmark.pedantic(lambda: race(heat), rounds=1).ratio
    job = f"load a {'grainy' if grain else 'smooth'} 1920x1080 {mode} PNG"
    report(job, f"{cost:.2f}x Pillow's decode", "at most 1.2x", cost <= 1.2, cost=cost)


@pytest.mark.parametrize(("kind", "mode"), [("TGA", "RGB"), ("TGA", "P"), ("PCX", "RGB"), ("PCX", "P")])
@pytest.mark.parametrize("grain", [0, 8], ids=["smooth", "grainy"])
def test_load_run_lengths(benchmark, report, tmp_path, kind, mode, grain):
    """Against Pillow's way to the same 32-bit pixels."""
    path, pixels = tmp_path / "frame", np.array(demo_art.back().convert("RGB").resize(FRAME))
    pixels ^= np.random.default_rng(0).integers(max(grain, 1), size=pixels.shape, dtype=np.uint8)
    Image.fromarray(pixels).convert(mode, dither=Image.Dither.NONE).save(path, kind, rle=True)
    heat = Heat(mode, lambda: ib.load(path), {"Pillow": lambda: Image.open(path).convert("RGBA")})
    cost = 1 / benchmark.pedantic(lambda: race(heat), rounds=1).ratio
    job = f"load a {'grainy' if grain else 'smooth'} 1920x1080 {mode} {kind} of runs"
    report(job, f"{cost:.2f}x Pillow's decode", "at most 2x", cost <= 2, cost=cost)


def wrap_channels(size):
    array = np.zeros((*size[::-1], 4), np.uint8)
    return lambda: ib.Surface(array, order="BGRA")


def wrap_mmap(size):
    memory = mmap.mmap(-1, 4 * size[0] * size[1])
    return lambda: ib.Surface.from_buffer(memory, size, "xrgb8888")


def wrap_pygame(size):
    surface = pygame.Surface(size)
    return lambda: ib.Surface(surface)


@pytest.mark.parametrize("wrapper", [wrap_channels, wrap_mmap, wrap_pygame])
def test_wrap(benchmark, report, wrapper):
    heat = Heat(wrapper.__name__, wrapper(LARGE), {"small": wrapper(SMALL)})
    result = benchmark.pedantic(lambda: race(heat), rounds=1)
    growth = 1 / result.ratio
    measured = f"{result.ours * 1e6:.1f} us, {growth:.2f}x the time at 16x16"
    report(f"{heat.name.replace('_', ' ')} at 7680x4320", measured, "at most 1.5x", growth <= 1.5, growth=growth)
