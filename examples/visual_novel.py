"""A visual-novel scene in Kirikiri's layer modes, drawn as one Batch."""

import numpy as np
import window
from art import lake

import inkblit as ib

NIGHT, GOLD, CREAM, CRIMSON = 0xFF15102E, 0xFFF0C987, 0xFFFFF6EC, 0xFFA82444
SPEAKER = "The Fox"
LINE = (
    "You came after all. The gate only opens while the sun stands inside it,\nso take my sleeve, and do not look back."
)


def add_scenery(batch):
    # Freezing a layer finds its clear runs once, so that every draw can skip them.
    batch.blit(lake.background(), (0, 0), "kirikiri.opaque")
    batch.blit(lake.light_shafts().freeze(), (0, 0), "kirikiri.ps_screen", opacity=150)
    batch.blit(lake.blossom().freeze(), (0, 0), "kirikiri.alpha")
    batch.blit(lake.figure().freeze(), (500, 0), "kirikiri.alpha")

    rng = np.random.default_rng(2)
    places, glow = rng.uniform((0, 170), lake.SIZE, (60, 2)), rng.integers(70, 256, 60)
    batch.blits(lake.firefly(), places, "kirikiri.ps_additive", opacity=glow)

    batch.blit(lake.grade(), (0, 0), "kirikiri.ps_overlay", opacity=110)
    batch.blit(lake.vignette().freeze(), (0, 0), "kirikiri.ps_multiply", opacity=200)


def add_message(batch, speaker, line):
    """`color_map` paints a colour through its source's alpha, so boxes and letters are only coverage."""

    def box(position, size, color, opacity):
        batch.blit(lake.panel(size).freeze(), position, "kirikiri.color_map", color=color, opacity=opacity)
        batch.blit(lake.panel(size, border=1).freeze(), position, "kirikiri.color_map", color=GOLD, opacity=190)

    def write(x, y, words, height):
        letters = lake.text(words, height).freeze()
        batch.blit(letters, (x + 1, y + 2), "kirikiri.color_map", color=NIGHT, opacity=200)
        batch.blit(letters, (x, y), "kirikiri.color_map", color=CREAM)

    box((40, 410), (880, 112), NIGHT, 200)
    box((64, 392), (128, 36), CRIMSON, 255)
    write(92, 397, speaker, 20)
    write(76, 440, line, 22)


def main():
    screen, scene = ib.Surface.new(lake.SIZE), ib.Batch()
    add_scenery(scene)
    add_message(scene, SPEAKER, LINE)
    window.run("Visual novel", screen, lambda seconds: screen.draw(scene))


if __name__ == "__main__":
    main()
