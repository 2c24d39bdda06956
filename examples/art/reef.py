"""The game's pictures: a reef seen from above. What moves points right, and what is white takes a tint."""

import numpy as np

from art.paint import Canvas, blur, gradient, noise, ramp

SIZE = WIDTH, HEIGHT = 960, 540
CORALS = [(0xB8325E, 0xFF9CA8), (0xC8581E, 0xFFD078), (0x5A3CA8, 0xC8A8FF), (0x14786E, 0x8CF0C0)]


def seabed():
    c, rng = Canvas(SIZE), np.random.default_rng(3)
    land = noise(8, SIZE, (420, 380))
    ripples = np.sin((c.y + 0.4 * c.x) / 3.2 + 5 * noise(2, SIZE, (700, 700)))
    c.paint(1, gradient(land, {-2: 0xF0E2B6, 0.5: 0xB4B898})).paint(0.09 * (1 + ripples), 0x5C7478)
    for height, color in [(0.4, 0x5E7A80), (0.9, 0x6F908C), (1.5, 0x86A898)]:
        ledge = ramp(blur(land > height, 3), 0.42, 0.58)
        c.paint(0.6 * blur(np.roll(ledge, (7, 4), (0, 1)), 5), 0x14283C).paint(ledge, color)
        c.paint(0.5 * ledge * (1 - np.roll(ledge, (2, 1), (0, 1))), 0xD0E8D0)
    bed, kinds = c.surface(), [_coral(*colors) for colors in CORALS]

    places = rng.choice(np.argwhere(land > 0.35), 34).repeat(5, 0)[:, ::-1] + rng.normal(0, 15, (170, 2))
    corals = [kinds[number] for number in rng.integers(len(kinds), size=34).repeat(5)]
    poses = {"angle": rng.uniform(0, 360, 170), "scale": rng.uniform(0.3, 0.9, 170), "origin": "center"}
    bed.blits(corals, np.add(places, (3, 5)), tint=(0, 10, 30, 110), filter="linear", **poses)
    bed.blits(corals, places, filter="linear", **poses)
    stars, turns = rng.choice(np.argwhere(land < 0), 22)[:, ::-1], rng.uniform(0, 360, 22)
    bed.blits(_starfish(), stars, angle=turns, origin="center", filter="linear")
    return bed


def _coral(dark, light):
    c = Canvas((56, 56), (28, 28))
    for radius, lobes, shade in [(27, 13, 0), (20, 9, 0.45), (13, 7, 0.8)]:
        outline = radius * (0.6 + 0.4 * abs(np.cos(lobes / 2 * np.arctan2(c.y, c.x) + radius)) ** 0.6)
        c.paint(c.disc(0, 0, outline), gradient(shade + c.distance(0, 0) / radius - 0.6, {-0.2: dark, 1.1: light}))
    return c.paint(c.disc(0, 0, 3), dark).surface()


def _starfish():
    c = Canvas((24, 24), (12, 12))
    arms = c.disc(0, 0, 11 - 7 * abs(np.sin(2.5 * np.arctan2(c.y, c.x))) ** 0.6)
    return c.paint(arms, gradient(c.distance(0, 0), {0: 0xFFB070, 9: 0xD8483C})).surface()


def submarine():
    c = Canvas((80, 48), (40, 24))
    c.paint(c.shape("-37,-14! -28,-14! -16,0! -28,14! -37,14! -33,0!"), 0xD8502C)
    c.paint(c.shape("0,-21! 7,-21! 16,0! 7,21! 0,21!"), 0xD8502C)
    hull = c.shape("-35,0! -18,-13 16,-16 37,-10 37,10 16,16 -18,13")
    c.paint(np.minimum(3 * blur(hull, 0.7), 1), 0x3C2410)
    c.paint(hull, gradient(abs(c.y), {0: 0xFFEE90, 7: 0xFFC830, 15: 0xC07810}))
    c.paint(hull * ((abs(c.x + 17) < 0.8) | (abs(c.x + 7) < 0.8)) * 0.5, 0x8C5410)
    c.paint(hull * ramp(c.x, 30, 32), 0xFFFFF0).paint(c.disc(11, 0, 10), 0x70481C)
    return c.paint(c.disc(11, 0, 8), gradient(c.distance(13, -3), {1: 0xFFFFFF, 4: 0x70DCF4, 11: 0x185C9C})).surface()


def jellyfish(phase):
    """`phase` runs from 0 to 1 in one stroke."""
    c, beat = Canvas((88, 56), (60, 28)), 2 * np.pi * phase
    width = 18 + 3 * np.sin(beat)
    for lane in (-0.7, -0.35, 0, 0.35, 0.7):
        path = width * lane + c.x / 11 * np.sin(c.x / 7 + beat + 5 * lane)
        c.paint(ramp(abs(c.y - path), 1.7, 0.3) * ramp(c.x, -60 + 22 * abs(lane), -12) * (c.x < 2) * 0.9, 0xFFFFFF)
    dome = np.hypot(c.x / (42 - width), c.y / width)
    bell = ramp(dome, 1, 0.93) * np.clip(c.x + 1 + 3 * abs(np.cos(c.y / width * 8)), 0, 1)
    c.paint(bell * (0.6 + 0.4 * ramp(dome, 0.6, 0.95)), gradient(dome, {0.5: 0xB0B0B0, 0.95: 0xFFFFFF}))
    return c.paint(bell * ramp(abs(dome - 0.42), 0.12, 0.02), 0xFFFFFF).surface()


def torpedo():
    c = Canvas((28, 12), (14, 6))
    c.paint(c.shape("-13,-5! -5,0! -13,5!"), 0xFF7040)
    body = c.shape("-11,0! -6,-3.5 13,-4 13,4 -6,3.5")
    return c.paint(body, 0xFFF8E8).paint(body * ramp(c.x, 5, 7), 0xFF5030).surface()


def glow(radius):
    c = Canvas((2 * radius, 2 * radius), (radius, radius))
    return c.paint(ramp(c.distance(0, 0), radius, 0) ** 2, 0xFFFFFF).surface()


def beam():
    """A headlamp's light, which starts at the middle of the left edge."""
    c = Canvas((480, 400), (0, 200))
    spread = ramp(abs(np.arctan2(c.y, c.x)), 0.5, 0.2)
    return c.paint(spread * ramp(c.distance(0, 0), 480, 120), 0xFFF0C8).surface()
