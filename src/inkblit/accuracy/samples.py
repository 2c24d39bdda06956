"""Seeded samples of whole pixels, for the faults that a sweep of one channel cannot show."""

import itertools
from typing import Any

import numpy as np

from inkblit.accuracy.layers import Layer, Slab, alphas, solid, source
from inkblit.accuracy.subject import Subject
from inkblit.accuracy.words import meaningful_bits, padding, value
from inkblit.drawing.buffers import Pixels
from inkblit.formats import Field, Format

_STRETCH = 64
"""How many pixels of `patterns` have runs of about one length."""


def sample(of: Subject, count: int, seed: int = 1) -> tuple[Pixels, Pixels]:
    """Whole words, with any alpha on both sides: the extremes first, then seeded random ones."""
    rng, formats = np.random.default_rng(seed), (of.format, of.src_format)
    corners = np.array(list(itertools.product(*map(_extremes, formats)))).T
    sides = []
    for format, extremes in zip(formats, corners, strict=True):
        words = rng.integers(1 << format.bits, size=count, dtype=format.dtype)
        # Runs of solid and of clear pixels reach the shortcuts that vector code takes.
        runs = np.repeat(rng.integers(8, size=count // 48 + 1), 48)[:count]
        words[runs == 0] |= format.alpha
        words[runs == 1] &= ~format.dtype.type(format.alpha)
        words[: len(extremes)] = extremes[:count]
        sides.append(_valid(words & meaningful_bits(of.mode, format) | padding(format), format))
    return sides[0], sides[1]


def _extremes(format: Format) -> list[int]:
    """Black, mid grey and white, each clear and solid."""
    middle = sum(1 << field.shift + field.bits - 1 for field in format.colors)
    return [color | alpha for color in (0, middle, format.color_mask) for alpha in sorted({0, format.alpha})]


def _valid(words: Pixels, format: Format) -> Pixels:
    if not format.premultiplied:
        return words
    alpha = value(words, Field.of(format.alpha))
    return Layer(format, tuple(value(words, field) % (alpha + 1) for field in format.colors), alpha).words


def edgy(rng: np.random.Generator, top: int, count: int) -> Any:
    """Values from 0 to `top`, half of them at the ends or in the middle."""
    edges = np.resize([0, top, 0, top, 1, top - 1, top // 2, (top + 1) // 2], top + 1)
    choices = np.concatenate([np.arange(top + 1), edges])
    return choices[rng.integers(len(choices), size=count, dtype=np.uint16)]


def edgy_colors(rng: np.random.Generator, format: Format, count: int) -> tuple[Any, ...]:
    return tuple(edgy(rng, (1 << bits) - 1, count) for bits in format.depths)


def edgy_alphas(rng: np.random.Generator, format: Format, count: int) -> Any:
    return edgy(rng, solid(format), count) if format.alpha else np.ones(count, int)


def same_colors(colors: tuple[Any, ...], format: Format, to: Format) -> tuple[Any, ...]:
    """The nearest colours that another format has."""
    depths = zip(colors, format.depths, to.depths, strict=True)
    return tuple(np.rint(color * (((1 << new) - 1) / ((1 << old) - 1))).astype(int) for color, old, new in depths)


def patterns(of: Subject, count: int) -> tuple[Pixels, Pixels]:
    """What pictures have and noise lacks: pure colours, runs, and a source of its destination's colour."""
    rng = np.random.default_rng(2)

    def runs() -> Any:
        """For each pixel, the one that it repeats."""
        chance = np.repeat(rng.choice([1, 0.5, 0.1, 0.02], count // _STRETCH), _STRETCH)
        return np.maximum.accumulate(np.where(rng.random(count) < chance, np.arange(count), 0))

    def in_runs(format: Format) -> tuple[tuple[Any, ...], Any]:
        repeated = runs()
        colors = tuple(color[repeated] for color in edgy_colors(rng, format, count))
        return colors, edgy_alphas(rng, format, count)[runs()]

    back, (colors, alpha) = Layer(of.format, *in_runs(of.format)), in_runs(of.src_format)
    alike = (rng.random(count) < 1 / 8)[runs()]
    colors = tuple(np.where(alike, same_colors(back.colors, of.format, of.src_format), colors))
    return Slab(back, source(of, colors, alpha)).words


def alpha_pairs(of: Subject, count: int, seed: int) -> Slab:
    """Sampled colours with every pair of alphas, or with a sample of the pairs if they are more than `count`."""
    rng, formats = np.random.default_rng([3, seed]), (of.format, of.src_format)
    grid = np.meshgrid(*(alphas(format).ravel() for format in formats))
    if grid[0].size <= count:
        back, front = (np.tile(side.ravel(), count // side.size) for side in grid)
    else:
        back, front = (edgy_alphas(rng, format, count) for format in formats)
    colors = [edgy_colors(rng, format, back.size) for format in formats]
    return Slab(Layer(of.format, colors[0], back), source(of, colors[1], front))
