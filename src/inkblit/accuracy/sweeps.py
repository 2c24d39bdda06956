"""The inputs that a blend is tried on at each of its settings, on an opaque destination, in slabs that fit a cache."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from inkblit.accuracy.layers import Slab, alphas, every_value, opaque, solid, source
from inkblit.accuracy.samples import edgy_alphas, edgy_colors, sample
from inkblit.accuracy.subject import Subject, tracked
from inkblit.drawing.arguments import Progress

_PLANES = 2
"""How many planes of up to 256 x 256 inputs make a slab."""
_LARGEST = 1 << 25
"""Over all settings. A sweep that would have more inputs is thinned."""
_SAMPLED_SLAB, _SAMPLED = 1 << 14, 1 << 19


@dataclass(frozen=True)
class Sweep:
    of: Subject
    parts: int
    slab: Callable[[int, int], Slab]
    """Makes one part of the inputs, from the number of the setting and that of the part."""
    description: str
    exhaustive: bool

    def slabs(self, progress: Progress | None = None) -> Iterator[tuple[int, Slab]]:
        """Each with the number of its setting."""
        steps = list(itertools.product(range(len(self.of.settings)), range(self.parts)))
        for setting, part in tracked(steps, progress):
            yield setting, self.slab(setting, part)

    @property
    def size(self) -> int:
        return self.slab(0, 0).words[0].size * self.parts * len(self.of.settings)

    @property
    def covers(self) -> str:
        return self.description + f", at each {' and '.join(self.of.swept)}" * bool(self.of.swept)


def _slabs(planes: Any) -> list[Any]:
    return [planes[start : start + _PLANES] for start in range(0, len(planes), _PLANES)]


def cube(of: Subject) -> Sweep:
    """Every destination, source and source alpha of each channel."""
    dst = opaque(of.format, every_value(of.format, (1, 1, -1), 5))
    colors, planes = every_value(of.src_format, (1, -1, 1), 11), _slabs(alphas(of.src_format))
    inputs = "destination, source and source alpha" if of.src_format.alpha else "destination and source"
    description = f"every {inputs} of a channel" + ", on an opaque destination" * bool(of.format.alpha)
    return Sweep(of, len(planes), lambda _, part: Slab(dst, source(of, colors, planes[part])), description, True)


def thinned(whole: Sweep) -> Sweep:
    """A cube with two source alphas for each pair of colours: solid, and one that changes with the setting."""
    first, top = whole.slab(0, 0), solid(whole.of.src_format)
    noise = np.random.default_rng(0).integers(top + 1, size=(1, *first.words[0].shape[1:]))

    def slab(setting: int, part: int) -> Slab:
        return Slab(first.dst, replace(first.src, alpha=noise + setting & top if part else top))

    description = "every destination and source of a channel, with a solid source and a sample of other source alphas"
    return Sweep(whole.of, 2, slab, description + ", on an opaque destination" * bool(whole.of.format.alpha), False)


def source_colors(of: Subject) -> Sweep:
    """For a mode that mixes colours. All its inputs would be too many, unless it reads the source's colour alone."""
    red, green, blue = np.ix_(*(np.arange(1 << bits) for bits in of.src_format.depths))
    rng, plane, reds = np.random.default_rng(0), (1, green.size, blue.size), _slabs(red)
    dst = opaque(of.format, tuple(rng.integers(1 << bits, size=plane) for bits in of.format.depths))
    alpha = rng.choice(alphas(of.src_format).ravel(), plane)
    exhaustive = _reads_color_alone(of)
    description = "every source colour" + ", with a sample of opaque destinations and source alphas" * (not exhaustive)

    def slab(setting: int, part: int) -> Slab:
        return Slab(dst, source(of, (reds[part], green, blue), alpha))

    return Sweep(of, len(reds), slab, description, exhaustive)


def whole_pixels(of: Subject) -> Sweep:
    """For a mode in which each colour of the result draws on all six."""

    def slab(setting: int, part: int) -> Slab:
        rng = np.random.default_rng([setting, part])
        back, front = (edgy_colors(rng, format, _SAMPLED_SLAB) for format in (of.format, of.src_format))
        return Slab(opaque(of.format, back), source(of, front, edgy_alphas(rng, of.src_format, _SAMPLED_SLAB)))

    parts = max(1, _SAMPLED // _SAMPLED_SLAB // len(of.settings))
    return Sweep(of, parts, slab, f"a sample of {parts * _SAMPLED_SLAB:,} pixels, on an opaque destination", False)


def _reads_color_alone(of: Subject) -> bool:
    dst, src = sample(of, 1024)
    results = of.reference(dst, src), of.reference(dst[::-1], src | of.src_format.alpha)
    return not of.src_format.premultiplied and not np.any((results[0] ^ results[1]) & of.format.color_mask)


def sweep(of: Subject) -> Sweep:
    if of.mode and of.mode.mixes_colors:
        return whole_pixels(of) if of.swept else source_colors(of)
    whole = cube(of)
    return thinned(whole) if whole.size > _LARGEST and whole.parts > 1 else whole
