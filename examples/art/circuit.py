"""The scanline renderer's video memory: palette indices, where 0 is clear, and a bgr555 palette."""

from typing import NamedTuple

import numpy as np

import inkblit as ib
from art.paint import Canvas, gradient, noise

COLORS = {
    "clear": 0x000000,
    "ink": 0x181030,
    "white": 0xFFF8F0,
    "pink": 0xF83878,
    "wine": 0xA01860,
    "cyan": 0x48E0F0,
    "gold": 0xFFD058,
    "road": 0x403868,
    "worn": 0x484078,
    "grass": 0x189880,
    "moss": 0x107070,
    "rock": 0x8058A8,
    "shade": 0x604898,
    "snow": 0xF8D0E0,
    "hill": 0xC078A8,
    "cloud": 0xE890B8,
    "sun": 0xFFF0B0,
}
INDEX = {name: index for index, name in enumerate(COLORS)}
RADIUS = 190
"""Of the track, which is a ring around the middle of the floor."""
SUN, BALLOON, CAR, SHADOW, FLAME = range(5)


class Video(NamedTuple):
    palette: np.ndarray
    floor: np.ndarray  # 512 x 512
    tiles: np.ndarray  # N x 8 x 8
    tile_map: np.ndarray  # 8 x 32
    shapes: np.ndarray  # N x 48 x 48


def video():
    return Video(_bgr555(list(COLORS.values())), _floor(), *_skyline(), np.array(_shapes()))


def sky(lines):
    """The backdrop's colour on each line."""
    colors = gradient(lines // 2 * 2, {0: 0x302878, 24: 0x9050A8, 44: 0xF08098, 62: 0xFFC098})
    return _bgr555(colors.astype(int) @ [1 << 16, 1 << 8, 1])


def _bgr555(colors):
    return ib.Surface(np.array([colors], np.uint32), "xrgb8888").convert("bgr555").pixels[0]


def _indices(*coats):
    """Coats of (coverage, colour's name), from the bottom up."""
    picture = np.uint8(0)
    for coverage, name in coats:
        picture = np.where(coverage > 0.5, np.uint8(INDEX[name]), picture)
    return picture


def _floor():
    c = Canvas((512, 512), (256, 256))
    off_centre, turn = abs(c.distance(0, 0) - RADIUS), np.arctan2(c.y, c.x) / (2 * np.pi)
    return _indices(
        (True, "grass"),
        ((c.x // 32 + c.y // 32) % 2, "moss"),
        (off_centre < 33, "white"),
        ((off_centre < 33) * (turn * 40 % 1), "pink"),
        (off_centre < 27, "road"),
        ((off_centre < 27) * (turn * 20 % 1), "worn"),
        ((off_centre < 1.2) * (turn * 40 % 1), "gold"),
    )


def _skyline():
    """Clouds over mountains, cut into distinct tiles and a map of them."""
    c = Canvas((256, 64))
    peaks = [(20, 30), (62, 38), (110, 27), (140, 41), (200, 46), (236, 39)]
    offsets = np.array([(c.x - x + 128) % 256 - 128 for x, _ in peaks])
    slopes = np.array([y for _, y in peaks])[:, None, None] + 0.75 * abs(offsets)
    rough = noise(2, c.size, (10, 10))
    mountain, offset = c.y > slopes.min(0) + 0.6 * rough[0], np.take_along_axis(offsets, slopes.argmin(0)[None], 0)[0]
    clouds = noise(3, c.size, (110, 16)) - ((c.y - 12) / 8) ** 2
    picture = _indices(
        ((clouds > 0.5) & (c.y < 24), "cloud"),
        ((clouds > 1.0) & (c.y < 24), "snow"),
        (mountain, "shade"),
        (mountain & (offset > 1.5 * rough), "rock"),
        (mountain & (c.y < 37 + 1.5 * rough), "cloud"),
        (mountain & (c.y < 37 + 1.5 * rough) & (offset > 1.5 * rough), "snow"),
        (c.y > 58 + 1.8 * noise(4, (256, 1), (60, 1)), "hill"),
    )
    cells = picture.reshape(8, 8, 32, 8).swapaxes(1, 2).reshape(-1, 8, 8)
    tiles, tile_map = np.unique(cells, axis=0, return_inverse=True)
    return tiles, tile_map.reshape(8, 32)


def _shapes():
    c = Canvas((48, 48), (24, 24))
    envelope = c.shape("0,-14! 12,-14 13,0 3,9! 0,9!", mirror=True)
    sun = _indices((c.disc(0, 0, 19), "gold"), (c.disc(0, 0, 17), "sun"))
    balloon = _indices(
        (c.shape("2,8 2,13", width=1, mirror=True), "ink"),
        (c.shape("-3,12! 3,12! 2,16! -2,16!"), "ink"),
        (envelope, "cyan"),
        (envelope * c.shape("0,-15! 9,-12 9,0 2,9! 0,9!", mirror=True), "white"),
        (envelope * c.shape("0,-15! 4,-12 4,0 1,9! 0,9!", mirror=True), "pink"),
    )
    car = _indices(
        (c.shape("0,-15! 7,-13 12,-3! 17,-1! 21,-12! 24,-12! 23,9! 14,11! 0,12!", mirror=True), "ink"),
        (c.shape("0,-14! 6,-12 11,-2! 18,0! 22,-11! 23,-11! 22,5! 0,5!", mirror=True), "pink"),
        (c.shape("0,4! 22,4! 22,8! 13,10! 0,11!", mirror=True), "wine"),
        (c.shape("12,-1! 15,0! 16,4! 13,4!", mirror=True), "white"),
        (c.shape("0,-12! 5,-11 7,-1! 0,0!", mirror=True), "ink"),
        (c.shape("0,-11! 4,-10 6,-2! 0,-1!", mirror=True), "cyan"),
        (c.shape("-3,-9! -1,-9! -2,-4! -4,-4!"), "white"),
        (c.disc(-7, 6, 4) + c.disc(7, 6, 4), "ink"),
    )
    shadow = _indices((np.hypot(c.x / 23, c.y / 6) < 1, "ink"))
    flame = _indices((c.disc(-7, 7, 5) + c.disc(7, 7, 5), "cyan"), (c.disc(-7, 6, 2.5) + c.disc(7, 6, 2.5), "white"))
    return sun, balloon, car, shadow, flame
