"""Pictures to time on: noise, soft-edged discs with clear and solid runs, and pixel art."""

import functools

import numpy as np

import inkblit as ib

VGA, FULL_HD, SNES = (640, 480), (1920, 1080), (256, 224)


@functools.lru_cache(maxsize=4)
def noise(size, seed=0):
    return np.random.default_rng(seed).integers(1 << 32, size=size[::-1], dtype=np.uint32)


@functools.lru_cache(maxsize=8)
def sprites(size, seed=0, share=0.5):
    """Soft-edged discs of many sizes that cover about `share` of a clear picture."""
    rng, alpha = np.random.default_rng(seed), np.zeros(size[::-1])
    y, x = np.ogrid[: size[1], : size[0]]
    while (alpha > 0).mean() < share:
        radius = rng.uniform(0.03, 0.14) * np.sqrt(size[0] * size[1]) + 1
        distance = np.hypot(x - rng.uniform(0, size[0]), y - rng.uniform(0, size[1]))
        alpha = np.maximum(alpha, np.clip((radius - distance) / rng.choice([1.5, 1.5, 6]), 0, 1))
    return with_alpha(noise(size, seed), alpha)


@functools.cache
def small_shapes(size):
    """Soft-edged discs of up to 62 px, as in foliage or smoke. At 1080p no branch predictor can learn them all."""
    rng, alpha = np.random.default_rng(0), np.zeros((size[1] + 128, size[0] + 128))
    distance = np.hypot(*np.ogrid[-32:32, -32:32])
    for y, x in rng.integers(np.subtract(alpha.shape, 64), size=(alpha.size // 2000, 2)):
        disc = np.clip((rng.uniform(7, 31) - distance) / rng.choice([1.5, 1.5, 6]), 0, 1)
        alpha[y : y + 64, x : x + 64] = np.maximum(alpha[y : y + 64, x : x + 64], disc)
    return with_alpha(noise(size), alpha[64:-64, 64:-64])


def ball(size, seed=0):
    """One round sprite with a smooth edge."""
    y, x = (
        np.abs(axis + 0.5 - side / 2) / side
        for axis, side in zip(np.ogrid[: size[1], : size[0]], size[::-1], strict=True)
    )
    return with_alpha(noise(size, seed), np.clip((0.5 - np.hypot(x, y)) * min(size) / 1.5, 0, 1))


def with_alpha(colors, alpha):
    levels = (alpha * 255).round().astype(np.uint32)
    return np.where(levels > 0, colors & 0xFFFFFF | levels << 24, 0).astype(np.uint32)


def pixel_art(size, seed=0):
    """Alpha is 0 or 255, in ragged shapes a few pixels across, so that few vectors are all clear or all solid."""
    rng = np.random.default_rng(seed)
    blocks = rng.random((size[1] // 4 + 1, size[0] // 4 + 1)).repeat(4, 0).repeat(4, 1)[: size[1], : size[0]]
    return with_alpha(noise(size, seed), blocks + rng.uniform(-0.15, 0.15, blocks.shape) < 0.6)


CONTENT = {"noise": noise, "discs": sprites, "pixel art": pixel_art}
SPRITE_CONTENT = CONTENT | {"discs": ball}


def surface(argb, format="argb8888"):
    return ib.Surface(argb).convert(format)


def screen(size, format):
    return surface(noise(size, 1) | 0xFF000000, format)


def scattered(count, size, side):
    """Positions for sprites of `side` pixels, some of them partly off screen."""
    return np.random.default_rng(2).integers(-side // 2, np.subtract(size, side // 2), (count, 2))


@functools.cache
def patchy(size):
    """Quick to make at any size: a tile of `sprites`, repeated."""
    return np.pad(sprites((251, 199)), [(0, side) for side in size[::-1]], "wrap")[: size[1], : size[0]].copy()
