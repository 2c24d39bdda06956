"""A visual novel in Kirikiri's layer modes: scenes drawn as Batches, a zoom, and a rule transition."""

import numpy as np
import window
from art import lake
from art.paint import ramp

import inkblit as ib

NIGHT, GOLD, CREAM, CRIMSON = "#15102e", "#f0c987", "#fff6ec", "#a82444"
SPEAKER = "The Fox"
LINE = (
    "You came after all. The gate only opens while the sun stands inside it,\nso take my sleeve, and do not look back."
)
REPLY = "There. It is always night on this side,\nand the lights have been waiting for you."
LOOP = 14  # seconds
VAGUE = 24  # how many of the rule's levels are changing at once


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


def add_night(batch):
    batch.blit(lake.background(), (0, 0), "kirikiri.opaque")
    batch.blit(lake.blossom().freeze(), (0, 0), "kirikiri.alpha")
    batch.blit(lake.moonlight(), (0, 0), "kirikiri.ps_multiply")

    rng = np.random.default_rng(3)
    places, sizes = rng.uniform((0, 60), lake.SIZE, (220, 2)), 0.5 + 2 * rng.random(220) ** 4
    batch.blits(lake.firefly(), places, "kirikiri.ps_additive", scale=sizes, origin="center", filter="linear")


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


def rule_opacity(rule, progress):
    """As in Kirikiri's universal transition, the rule's dark pixels change first, behind a soft edge."""
    levels = (progress * (255 + VAGUE) - np.arange(256)) * 255 / VAGUE
    return ib.Plane(levels.clip(0, 255).astype(np.uint8)[rule])


class Novel:
    def __init__(self):
        self.dusk, self.night, self.screen = (ib.Surface.new(lake.SIZE) for _ in range(3))
        for scene, add_layers in [(self.dusk, add_scenery), (self.night, add_night)]:
            layers = ib.Batch()
            add_layers(layers)
            scene.draw(layers)
        self.line, self.reply, self.rule = ib.Batch(), ib.Batch(), lake.ink_rule()
        add_message(self.line, SPEAKER, LINE)
        add_message(self.reply, SPEAKER, REPLY)

    def draw(self, seconds):
        """Move in on the gate, let the night spread from it, and come back."""
        screen, seconds = self.screen, seconds % LOOP
        zoom = 1 + 0.4 * (ramp(seconds, 2, 7) - ramp(seconds, 10, LOOP))
        nightfall = ramp(seconds, 3, 8) - ramp(seconds, 11, LOOP)

        camera = {"origin": lake.SUN, "scale": zoom, "filter": "linear"}
        screen.blit(self.dusk, lake.SUN, "kirikiri.opaque", **camera)
        screen.blit(self.night, lake.SUN, "kirikiri.cross_fade", opacity=rule_opacity(self.rule, nightfall), **camera)
        if nightfall in (0, 1):
            screen.draw(self.reply if nightfall else self.line)


if __name__ == "__main__":
    novel = Novel()
    window.run("Visual novel", novel.screen, novel.draw)
