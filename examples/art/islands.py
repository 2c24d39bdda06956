"""The sprite storm's tiles, map and atlas."""

import numpy as np

from art.paint import Canvas, gradient, noise, ramp

TILE, CELL = 32, 12
TURNS = 16
COLORS = (0xFFFFFF, 0xFFF0B8, 0xFFCF5C, 0xFF9A4D, 0xFF6680, 0xFF8FC7, 0xD98CFF, 0x9CB4FF)
LEVELS = 4
"""A tile's corners are each deep water, shallows, meadow or forest."""


def tiles():
    """A tile for every four corners, numbered by their levels as digits."""
    c = Canvas((TILE * LEVELS**2, TILE * LEVELS**2))
    number = np.int32(c.y // TILE * LEVELS**2 + c.x // TILE)
    u, v = c.x % TILE / TILE, c.y % TILE / TILE
    weights = (1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v
    height = sum(weight * (number // LEVELS**corner % LEVELS) for corner, weight in enumerate(weights))
    height += 0.045 * np.tile(noise(1, (TILE, TILE), (40, 40)), (LEVELS**2, LEVELS**2))
    bands = np.array([0.5, 1.15, 1.38, 1.46, 1.72, 2.5])
    colors = [0x0D1B3E, 0x11294F, 0x17446A, 0x3A7C94, 0x7C7460, 0x24524A, 0x183E3C]
    return c.paint(1, gradient(np.digitize(height, bands), dict(enumerate(colors)))).surface()


def chart(size=(64, 48)):
    """A map of those tiles whose opposite edges meet."""
    level = np.digitize(noise(7, size, (11, 11)), [-0.4, 0.5, 1.1])
    corners = (0, 0), (0, -1), (-1, 0), (-1, -1)
    return sum(np.roll(level, shift, (0, 1)) * LEVELS**corner for corner, shift in enumerate(corners))


def petals():
    """A row for each colour, and a column for each turn."""
    c = Canvas((CELL * TURNS, CELL * len(COLORS)))
    place = (c.x % CELL - CELL / 2 + 1j * (c.y % CELL - CELL / 2)) * np.exp(-2j * np.pi * (c.x // CELL) / TURNS)
    along, across = place.real / 5.5, place.imag
    petal = np.clip(2.4 * (1 - along**2) * (1 + 0.4 * along) - abs(across) + 0.2, 0, 1)
    c.paint(petal, gradient(c.y // CELL, dict(enumerate(COLORS))))
    return c.paint(petal * ramp(across, -0.5, 2) * 0.3, 0x8A2860).surface()
