"""The inputs that blends are tried on: exhaustive sweeps, in slabs that fit a cache, and seeded samples."""

import functools
import itertools
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from inkblit.accuracy.subject import Subject
from inkblit.accuracy.words import meaningful_bits, named_fields, padding, value
from inkblit.drawing.buffers import Pixels
from inkblit.formats import Field, Format
from inkblit.pixel import Real
from inkblit.support.lazy import cached_property

_PLANES = 2
"""How many planes of up to 256 x 256 inputs make a slab."""


@dataclass(frozen=True, eq=False)
class Layer:
    """One side's pixels, as fields that broadcast, so that an ideal computes little more than it must."""

    format: Format
    colors: tuple[Any, ...]
    alpha: Any
    spare: int = 0

    @cached_property
    def words(self) -> Pixels:
        format = self.format
        colors = self.colors
        if format.premultiplied:  # colour beyond its alpha is not a pixel
            colors = tuple(np.minimum(color, self.alpha) for color in colors)
        parts = zip((*colors, self.alpha), named_fields(format).values(), strict=False)
        shifted = sorted((np.asarray(part << field.shift, format.dtype) for part, field in parts), key=np.size)
        return np.asarray(functools.reduce(operator.or_, shifted, padding(format) | self.spare))

    def real(self, channel: int) -> Real:
        return self._real._replace(channel=channel)

    @cached_property
    def _real(self) -> Real:
        colors = (color / ((1 << bits) - 1) for color, bits in zip(self.colors, self.format.depths, strict=True))
        return Real(tuple(colors), self.alpha / solid(self.format), 0, self.format)


@dataclass(frozen=True)
class Slab:
    dst: Layer
    src: Layer

    @cached_property
    def words(self) -> tuple[Pixels, Pixels]:
        dst, src = map(np.ascontiguousarray, np.broadcast_arrays(self.dst.words, self.src.words))
        return dst, src


@dataclass(frozen=True)
class Sweep:
    """Slabs, each made when it is asked for."""

    of: Subject
    dst: Layer
    sources: list[tuple[tuple[Any, ...], Any]]
    description: str
    exhaustive: bool

    def slab(self, index: int) -> Slab:
        return Slab(self.dst, source(self.of, *self.sources[index]))

    @property
    def steps(self) -> Sequence[int]:
        return range(len(self.sources))


def solid(format: Format) -> int:
    """The alpha of an opaque pixel. A format without alpha has that value alone."""
    return (1 << (format.alpha.bit_count() or 1)) - 1


def alphas(format: Format) -> Any:
    return np.arange(0 if format.alpha else 1, solid(format) + 1).reshape(-1, 1, 1)


def opaque(format: Format, colors: tuple[Any, ...]) -> Layer:
    return Layer(format, colors, solid(format))


def source(of: Subject, colors: tuple[Any, ...], alpha: Any) -> Layer:
    flag = of.mode.blend_flag if of.mode and of.src_format == of.mode.format16 else 0
    return Layer(of.src_format, colors, alpha, flag)


def greys(format: Format, shares: Any) -> tuple[Any, ...]:
    return tuple((np.multiply(shares, (1 << bits) - 1) + 0.5).astype(int) for bits in format.depths)


def every_value(format: Format, shape: tuple[int, ...], stride: int) -> tuple[Any, ...]:
    """Each colour takes all its values, in an order of its own, so that swapped or leaking channels show."""
    index = np.arange(1 << max(format.depths)).reshape(shape)
    return tuple((index * stride**i + 3 * i) % (1 << bits) for i, bits in enumerate(format.depths))


def _slabs(planes: Any) -> list[Any]:
    return [planes[start : start + _PLANES] for start in range(0, len(planes), _PLANES)]


def cube(of: Subject) -> Sweep:
    """Every destination, source and source alpha of each channel, on an opaque destination."""
    colors = every_value(of.src_format, (1, -1, 1), 11)
    sources = [(colors, alpha) for alpha in _slabs(alphas(of.src_format))]
    inputs = "destination, source and source alpha" if of.src_format.alpha else "destination and source"
    dst = opaque(of.format, every_value(of.format, (1, 1, -1), 5))
    return Sweep(of, dst, sources, f"every {inputs} of a channel, on an opaque destination", True)


def source_colors(of: Subject) -> Sweep:
    """For a mode that mixes colours. All its inputs would be too many, unless it reads the source's colour alone."""
    red, green, blue = np.ix_(*(np.arange(1 << bits) for bits in of.src_format.depths))
    rng, plane = np.random.default_rng(0), (1, green.size, blue.size)
    dst = opaque(of.format, tuple(rng.integers(1 << bits, size=plane) for bits in of.format.depths))
    alpha = rng.choice(alphas(of.src_format).ravel(), plane)
    sources = [((reds, green, blue), alpha) for reds in _slabs(red)]
    if of.mode and _reads_color_alone(of):
        return Sweep(of, dst, sources, "every source colour", True)
    return Sweep(of, dst, sources, "every source colour, with a sample of opaque destinations and source alphas", False)


def _reads_color_alone(of: Subject) -> bool:
    dst, src = sample(of, 1024)
    results = of(dst, src), of(dst[::-1], src | of.src_format.alpha)
    return not of.src_format.premultiplied and not np.any((results[0] ^ results[1]) & of.format.color_mask)


def sweep(of: Subject) -> Sweep:
    return source_colors(of) if of.mode and of.mode.mixes_colors else cube(of)


def sample(of: Subject, count: int) -> tuple[Pixels, Pixels]:
    """Whole words, with any alpha on both sides: the extremes first, then seeded random ones."""
    rng, formats = np.random.default_rng(1), (of.format, of.src_format)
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
