"""10,000 petals a frame in one call, over a scrolling tilemap."""

import numpy as np
import window
from art import islands

import inkblit as ib

SIZE = WIDTH, HEIGHT = 960, 540
COUNT, ARMS = 10_000, 3


class Storm:
    """A particle system: an array for each property, and no loop over the petals."""

    def __init__(self):
        rng = np.random.default_rng(1)
        self.start, self.flutter = rng.random((2, COUNT))
        self.bearing = 2 * np.pi * rng.integers(ARMS, size=COUNT) / ARMS + rng.laplace(0, 0.26, COUNT)
        self.tint = rng.normal(0, 0.7, COUNT)

    def at(self, seconds):
        """Each petal's position, rectangle in the atlas, and opacity."""
        age = (self.start + seconds / 14) % 1  # 0 in the eye of the storm, and 1 at its edge
        radius, angle = 14 + 560 * age**0.95, self.bearing + 7.5 * np.sqrt(age) - seconds / 2
        positions = np.column_stack([WIDTH / 2 + radius * np.cos(angle), HEIGHT / 2 + 0.66 * radius * np.sin(angle)])

        phase = self.flutter + seconds / 2
        areas = np.full((COUNT, 4), islands.CELL)
        areas[:, 0] *= (phase * islands.TURNS).astype(int) % islands.TURNS
        areas[:, 1] *= (age * len(islands.COLORS) + self.tint).astype(int).clip(0, len(islands.COLORS) - 1)

        opacity = 255 * np.sin(np.pi * age) ** 0.6 * (0.7 + 0.3 * np.sin(6 * np.pi * phase))
        return positions, areas, opacity.astype(np.uint8)


def main():
    screen, atlas, storm = ib.Surface.new(SIZE), islands.petals(), Storm()
    sea = ib.Tilemap(islands.tiles(), (islands.TILE, islands.TILE), islands.chart(), SIZE)

    def draw(seconds):
        sea.scroll = 40 * seconds, 15 * seconds
        screen.blit(sea, mode="exact.copy")
        positions, areas, opacity = storm.at(seconds)
        screen.blits(atlas, positions, area=areas, opacity=opacity)

    window.run(f"{COUNT:,} sprites", screen, draw)


if __name__ == "__main__":
    main()
