"""What a blend does at the inputs that matter most: the ends of alpha, the neutral colour, and repeats."""

from dataclasses import replace

import numpy as np

from inkblit.accuracy.inputs import Slab, alphas, cube, greys, opaque, solid, source
from inkblit.accuracy.tally import tally
from inkblit.accuracy.words import value
from inkblit.accuracy.yardstick import Yardstick

_NEUTRALS = {"black": 0, "white": 1, "grey": 0.5}
_REPEATS, _GREYS = 32, 6
DRIFT_COVERS = f"after {_REPEATS} blends of one source (sampled: {_GREYS} greys on {_GREYS} greys, at every alpha)"


def _is_nearest(stick: Yardstick, slab: Slab) -> bool | None:
    results, fields = stick.of(*slab.words), stick.of.format.colors
    sums = [tally(results, stick.ideals(slab, channel), fields[channel]) for channel in stick.channels]
    return not any(part.wrong for part in sums) if any(part.inputs for part in sums) else None


def exact_at_ends(stick: Yardstick) -> tuple[bool | None, bool | None]:
    """Whether a clear source, and then a solid one, always give the nearest value."""
    format, slab = stick.of.src_format, cube(stick.of).slab(0)
    clear, full = (Slab(slab.dst, replace(slab.src, alpha=alpha)) for alpha in (0, solid(format)))
    return _is_nearest(stick, clear) if format.alpha else None, _is_nearest(stick, full)


def neutral(stick: Yardstick) -> tuple[str | None, bool | None]:
    """The solid colour that ideally changes nothing, and whether it changes nothing at any alpha where it should."""
    of, dst = stick.of, cube(stick.of).dst
    alpha = alphas(of.src_format)
    for name, share in _NEUTRALS.items():
        # A premultiplied colour fades with its alpha, and keeps its meaning only where that is whole.
        slab = Slab(dst, source(of, greys(of.src_format, share), alpha[-1:] if of.src_format.premultiplied else alpha))
        before, src = slab.words
        moves = np.zeros(before.shape)
        for channel in stick.channels:
            d, s = dst.real(channel), slab.src.real(channel)._replace(colors=(np.float64(share),) * 3)
            moves += abs(stick.at(d, s) - d.c)
        should_stay = moves < 1e-9
        if should_stay[-1].any() and np.nanmax(moves[-1]) < 1e-9:
            return name, not np.any((of(before, src) ^ before)[should_stay] & of.format.color_mask)
    return None, None


def drift(stick: Yardstick) -> float:
    """The largest error in levels, when the blend and its ideal each go on from their own last result."""
    of, shares = stick.of, np.linspace(0, 1, _GREYS)
    front = source(of, greys(of.src_format, shares[None, :, None]), alphas(of.src_format).T)
    slab = Slab(opaque(of.format, greys(of.format, shares[:, None, None])), front)
    results, src = slab.words
    for _ in range(_REPEATS):
        results = of(results, src) | of.format.alpha
    largest = 0.0
    for channel in stick.channels:
        d, s = slab.dst.real(channel), front.real(channel)
        for _ in range(_REPEATS):
            d = d._replace(colors=(stick.at(d, s),) * 3)
        errors = abs(value(results, of.format.colors[channel]) / d.max - d.c)
        largest = max(largest, 255 * float(np.nanmax(errors, initial=0)))
    return largest
