"""The visual novel's layers: a lake at sunset, and someone in a fox mask."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from art.paint import Canvas, blur, gradient, noise, ramp

SIZE = WIDTH, HEIGHT = 960, 540
SUN, SHORE = (300, 244), 312
INK, RED, GOLD, WHITE = 0x1D1530, 0xCF2F45, 0xF0BE6A, 0xFFF4EA


def background():
    c = Canvas(SIZE)
    from_sun = c.distance(*SUN)
    c.paint(1, gradient(c.y, {0: 0x232A66, 90: 0x5B4A94, 170: 0xC76F9B, 230: 0xFA9F83, 290: 0xFFCF94}))
    c.paint(np.exp(-from_sun / 110), 0xFFE2A8)
    clouds = noise(5, SIZE, (420, 60))
    underside = np.clip((clouds - np.roll(clouds, -4, 0)) * 1.3 + 0.35, 0, 1)
    cover = ramp(clouds, 0.2, 1.1) * ramp(c.y, 240, 150)
    c.paint(cover * 0.8, gradient(from_sun, {60: 0xF7A58C, 260: 0x9A5C98, 600: 0x403677}))
    c.paint(cover * underside, gradient(from_sun, {60: 0xFFF0C4, 260: 0xFFB093, 700: 0xC4719F}))
    c.paint(c.disc(*SUN, 22), 0xFFFBE8)
    for seed, (height, color) in enumerate([(120, 0xA66A9E), (78, 0x704C8C), (36, 0x41336E)]):
        valley = 0.3 + 0.7 * ramp(abs(c.x - SUN[0]), 20, 380)
        ridge = SHORE - height * valley * (1 + 0.25 * noise(seed + 3, (WIDTH, 1), (300 - 90 * seed, 1)))
        hill = np.clip(c.y - ridge, 0, 1)
        c.paint(hill, color).paint(
            hill * (0.7 * np.exp(-from_sun / 130) + 0.3 * ramp(c.y, ridge, SHORE + 40)), 0xFFB592
        )

    ripples = noise(1, SIZE, (70, 4))
    _reflect(c, c.color * (1, 0.95, 0.88), 1, SHORE, ripples)
    c.paint((c.y > SHORE) * (0.15 + 0.6 * ramp(c.y, SHORE, HEIGHT)), 0x2A2C68)
    path_of_light = np.exp(-(((c.x - SUN[0]) / (24 + abs(c.y - SHORE) * 0.3)) ** 2))
    c.paint((c.y > SHORE) * path_of_light * (0.3 + 0.7 * ramp(ripples, 0.1, 1.6)), 0xFFD08C)
    gate = _gate()
    _reflect(c, gate.color * 0.6, gate.alpha * 0.7, 346, ripples)
    return c.paint(gate.alpha, gate.color / np.maximum(gate.alpha, 1e-6)[..., None]).surface()


def _reflect(c, color, alpha, waterline, ripples):
    row = np.int32(2 * waterline - c.y + ripples * 2).clip(0, waterline - 1)
    column = np.int32(c.x + ripples * (c.y - waterline + 20) / 22).clip(0, WIDTH - 1)
    c.paint((c.y > waterline) * np.broadcast_to(alpha, c.y.shape)[row, column], color[row, column])


def _gate():
    c = Canvas(SIZE, (SUN[0], 346))
    posts = c.shape("50,-158! 62,-158! 72,0! 56,0!", mirror=True) + c.shape("-5,-158! 5,-158! 5,-140! -5,-140!")
    beams = c.shape("-88,-142! 88,-142! 88,-132! -88,-132!") + c.shape("-96,-168! 96,-168! 92,-156! -92,-156!")
    c.paint(np.minimum(posts + beams, 1), gradient(c.y, {-170: 0x9C2838, 0: 0x5A1A3C}))
    c.paint(c.shape("-116,-187! -60,-174 60,-174 116,-187! 108,-172! 60,-163 -60,-163 -108,-172!"), 0x3B2144)
    return c.paint(c.shape("53,-16! 73,-16! 75,0! 53,0!", mirror=True), 0x2D1C40)


def blossom():
    """A cherry branch, for the top left corner."""
    c, rng = Canvas((400, 190)), np.random.default_rng(4)
    twigs = [
        "-9,22 70,50 150,34 250,52 340,30",
        "50,42 84,84 140,100 176,132",
        "140,38 190,10 250,4",
        "-9,80 30,96 52,140",
    ]
    wood = np.max([c.shape(twig, width=width) for twig, width in zip(twigs, (6, 3.5, 3, 3), strict=True)], 0)
    c.paint(wood, 0x2D1C40)
    spots = rng.choice(np.argwhere(wood > 0.5), 260) + rng.normal(0, 10, (260, 2))
    for (y, x), light in zip(spots, np.linspace(0, 1, len(spots)), strict=True):
        petals = abs(np.cos(2.5 * np.arctan2(c.y - y, c.x - x) + rng.uniform(0, 6)))
        flower = c.disc(x, y, rng.uniform(4, 7) * (0.65 + 0.35 * petals))
        c.paint(flower, gradient(light, {0: 0x83407F, 0.6: 0xE887B0, 1: 0xFFD6E0})).paint(c.disc(x, y, 0.9), 0xC04A7C)
    return c.surface()


def figure():
    c = Canvas((460, HEIGHT), (180, 0))

    def cel(coverage, color, shadow):
        """A flat colour with an outline, and a shadow on the side away from the sun."""
        c.paint(np.minimum(blur(coverage, 0.8) * 2.5, 1) * 0.8, INK).paint(coverage, color)
        c.paint(coverage * (1 - blur(np.roll(coverage, (-3, -13), (0, 1)), 2)), shadow)
        return coverage

    # The parasol
    reach, turn = c.distance(66, 196), np.arctan2(c.y - 196, c.x - 66)
    rib = abs(np.sin(turn * 16))
    paper = c.disc(66, 196, 172 - 4 * rib)
    c.paint(paper, gradient(c.distance(-40, 130), {30: 0xFF8266, 170: 0xD6344A, 300: 0x7E1D48}))
    c.paint(paper * (c.disc(66, 196, 138) - c.disc(66, 196, 116)) * 0.85, 0xFFDCC8)
    c.paint(paper * (0.5 * ramp(rib * reach / 16, 1.4, 0.3) + 0.14 * (turn * 16 / np.pi % 1)), 0x55123A)

    # Hair behind, neck and kimono
    cel(c.shape("0,106! 30,107 68,132 74,210 78,290 98,372! 70,350! 0,360!", mirror=True), 0x2A2046, INK)
    cel(c.shape("0,220! 15,220! 15,266 30,280! 0,320!", mirror=True), 0xEDBFB2, 0xC9929C)
    sleeves = c.shape("0,310! 24,270! 58,288 92,296 104,360 126,450 132,560! 0,560!", mirror=True)
    cel(sleeves, gradient(c.y, {290: 0xFFF0E6, 520: 0xD9B5DA}), 0xB9A0CC)
    for x, y, radius in [(-76, 334, 13), (-92, 376, 9), (80, 346, 12), (92, 392, 15), (-98, 440, 16), (-44, 372, 8)]:
        petals = abs(np.cos(2.5 * np.arctan2(c.y - y, c.x - x) + x))
        c.paint(sleeves * c.disc(x, y, radius * (0.5 + 0.5 * petals**0.6)), 0xE9728F).paint(c.disc(x, y, 2), GOLD)
    c.paint(c.shape("66,340 58,390 56,430 70,540", width=1.5, mirror=True) * 0.6, 0x6A5490)
    cel(c.shape("-17,262! -12,292 14,326! 2,340! -26,304 -30,272!"), RED, 0xA82444)
    cel(c.shape("17,262! 12,296 -44,384! -26,384! 26,308 30,272!"), RED, 0xA82444)
    cel(c.shape("-57,380! 0,386 57,380! 55,440! -55,440!"), 0x39306E, 0x272050)
    c.paint(c.shape("-56,408 0,416 56,408", width=4), GOLD)

    # The parasol's handle rests on a shoulder
    cel(c.shape("72,270 14,470", width=5), 0x9A6A48, 0x70472F)
    cel(c.shape("14,420 32,410 44,424 36,452 14,456 8,438"), 0xF7D3C2, 0xDCA9A6)
    cel(c.shape("36,424! 80,420 116,410! 134,560! 44,560! 28,480"), 0xEBD2E0, 0xB9A0CC)

    # The mask
    cel(c.shape("14,136! 30,104 54,82! 62,120 54,160!", mirror=True), WHITE, 0xE3CEDA)
    c.paint(c.shape("28,134! 38,112 51,98! 54,120 49,144!", mirror=True), RED)
    cel(c.shape("0,124! 34,124 56,152 56,200 40,228 16,246 8,256 0,256!", mirror=True), WHITE, 0xE3CEDA)
    c.paint(c.shape("11,196! 22,178 49,170! 42,192 24,192", mirror=True), RED)
    c.paint(c.shape("12,196! 25,183 46,179! 28,189", mirror=True), INK)
    for mark in ("14,166 20,156 30,154 25,164", "28,210! 40,202 53,202! 41,208", "26,219! 36,214 46,215! 37,219"):
        c.paint(c.shape(mark, mirror=True), RED)
    c.paint(c.shape("0,132! 9,150 0,164! -9,150"), RED).paint(c.disc(0, 172, 2.5), GOLD)
    c.paint(c.shape("-9,226 9,226 0,238"), INK).paint(c.shape("0,234 2,244 12,243 19,233", width=1.5, mirror=True), RED)

    # Hair in front, tied with bells
    c.paint(c.shape("54,150! 70,190 64,260 66,310 48,362! 46,300 44,240 58,200", mirror=True), 0x2A2046)
    c.paint(c.shape("62,190 56,250 57,300 52,336", width=1.2, mirror=True), 0x6C5696)
    c.paint(c.shape("57,176 70,200 69,246", width=2.5, mirror=True), RED)
    for x in (-69, 69):
        cel(c.disc(x, 250, 6), GOLD, 0xD89A48)
    return c.surface()


def light_shafts():
    c = Canvas(SIZE)
    turn = np.arctan2(c.y - SUN[1], c.x - SUN[0])
    rays = ramp(np.sin(turn * 9 + 1) + np.sin(turn * 14) + 0.6 * np.sin(turn * 31), -0.4, 2.2)
    from_sun = c.distance(*SUN)
    return c.paint(0.7 * rays * ramp(from_sun, 620, 0) + 0.3 * ramp(from_sun, 130, 0), 0xFFCB8E).surface()


def firefly():
    c = Canvas((24, 24), (12, 12))
    return c.paint(ramp(c.distance(0, 0), 12, 0) ** 2 * 0.6, 0xFFB050).paint(c.disc(0, 0, 1.6), 0xFFF0C0).surface()


def grade():
    c = Canvas(SIZE)
    return c.paint(1, gradient(c.distance(*SUN), {0: 0xC8904C, 380: 0x8C7088, 760: 0x3C5CB0})).surface()


def vignette():
    c = Canvas(SIZE, (WIDTH / 2, HEIGHT / 2))
    return c.paint(ramp(np.hypot(c.x / WIDTH, c.y / HEIGHT), 0.36, 0.8), 0x35285E).surface()


def moonlight():
    c = Canvas(SIZE)
    return c.paint(1, gradient(c.distance(*SUN), {20: 0xE8F4FF, 40: 0x78A8F0, 200: 0x2C58B0, 600: 0x203880})).surface()


def ink_rule():
    """When each pixel changes in a transition, from 0 to 255: ink that swirls out from the sun."""
    c = Canvas(SIZE, SUN)
    reach = c.distance(0, 0)
    swirl = np.sin(3 * np.arctan2(c.y, c.x) + reach / 45) * ramp(reach, 0, 260)
    lateness = reach + 55 * swirl + 22 * noise(9, SIZE, (110, 110))
    return np.interp(lateness, (lateness.min(), lateness.max()), (0, 255)).astype(np.uint8)


def panel(size, *, border=None):
    """The coverage of a rounded box, or of its border."""
    c, radius = Canvas(size, (size[0] / 2, size[1] / 2)), 14
    beyond = np.maximum(abs(c.x) - size[0] / 2 + radius, 0), np.maximum(abs(c.y) - size[1] / 2 + radius, 0)
    inside = radius + 0.5 - np.hypot(*beyond)
    return c.paint(inside.clip(0, 1) - (0 if border is None else (inside - border).clip(0, 1)), WHITE).surface()


def text(words, height):
    """The coverage of `words`, in Pillow's own font."""
    style = {"font": ImageFont.load_default(height), "spacing": height // 2}
    image = Image.new("L", ImageDraw.Draw(Image.new("L", (0, 0))).textbbox((0, 0), words, **style)[2:])
    ImageDraw.Draw(image).text((0, 0), words, 255, **style)
    return Canvas(image.size).paint(np.asarray(image) / 255, WHITE).surface()
