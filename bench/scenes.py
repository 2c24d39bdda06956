"""Eight layers at 1920x1080, back to front, as `(source, position)` pairs."""

import numpy as np

from bench.content import FULL_HD, ball, noise, patchy, screen, surface, with_alpha

WIDTH, HEIGHT = FULL_HD


def all_noise():
    """The worst case: no pixel is hidden, and hardly any is clear."""
    return [(surface(noise(FULL_HD, seed)), (0, 0)) for seed in range(8)]


def parallax():
    """A sky, thin clouds, five ranges of hills that are solid below a smooth skyline, and sparse leaves."""
    y, x = np.ogrid[:HEIGHT, :WIDTH]
    discs = (patchy(FULL_HD) >> 24) / 255
    skylines = [HEIGHT * (0.3 + 0.13 * n) + 70 * np.sin(x / (90 + 40 * n) + n) + 15 * np.sin(x / 17) for n in range(5)]
    hills = [np.clip((y - skyline) / 1.5, 0, 1) for skyline in skylines]
    alphas = [discs * 0.6 * (y < HEIGHT * 0.4), *hills, discs[::-1] * (y < 150)]
    layers = [surface(with_alpha(noise(FULL_HD), alpha)) for alpha in alphas]
    return [(layer, (0, 0)) for layer in (screen(FULL_HD, "xrgb8888"), *layers)]


def visual_novel():
    """A background, three figures, a wash of light over all, a translucent text box, its text, and buttons."""
    wash = with_alpha(noise(FULL_HD), np.linspace(0.4, 0.05, HEIGHT)[:, None])
    box, strokes = (1760, 300), np.random.default_rng(0).choice([0, 0, 0, 0.4, 1], (220, 1600))
    text = with_alpha(noise((1600, 220)), strokes * (np.arange(220) % 55 < 36)[:, None])
    return [
        (screen(FULL_HD, "xrgb8888"), (0, 0)),
        *((surface(ball((700, 1000), n)), (110 + 500 * n, 80)) for n in range(3)),
        (surface(wash), (0, 0)),
        (surface(with_alpha(noise(box), np.full(box[::-1], 0.75))), (80, 750)),
        (surface(text), (160, 790)),
        (surface(np.tile(ball((64, 64)), 8)), (1320, 680)),
    ]


SCENES = {"parallax": parallax, "visual novel": visual_novel, "noise": all_noise}
