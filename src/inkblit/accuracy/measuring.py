"""`measure`: how far a blend is from its real-number ideal."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Unpack

import numpy as np

from inkblit.accuracy import traits
from inkblit.accuracy.inputs import Slab, sweep
from inkblit.accuracy.subject import Function, tracked
from inkblit.accuracy.tally import HALF, tally
from inkblit.accuracy.words import COLORS, value
from inkblit.accuracy.yardstick import Yardstick, yardstick
from inkblit.drawing.arguments import ModeOptions, Progress
from inkblit.formats import Format
from inkblit.mode import IdealLike, Mode


class Worst(NamedTuple):
    """An input with the largest error. Each value is in its own field's range."""

    channel: str
    dst: int
    src: int
    alpha: int | None
    result: int
    ideal: float
    dst_pixel: int
    src_pixel: int

    def __str__(self) -> str:
        alpha = "" if self.alpha is None else f", a={self.alpha}"
        return f"{self.channel} d={self.dst}, s={self.src}{alpha} gives {self.result} for {self.ideal:.3f}"


@dataclass(frozen=True)
class Report:
    """From `measure`. A level is 1/255 of white in every format. A step is one value of the destination's field."""

    subject: str
    covers: str
    exhaustive: bool
    inputs: int
    """How many inputs of one channel were tried, without those whose ideal is undefined."""
    max_error: float
    """In levels."""
    bias: float
    """The mean error in levels, with its sign."""
    wrong_share: float
    """The share of results that are not the nearest value."""
    max_steps: int
    """The furthest that a result is from the nearest value."""
    worst: Worst
    """An input with the largest error."""
    exact_at_alpha_0: bool | None
    """Whether a clear source always gives the nearest value."""
    exact_at_alpha_255: bool | None
    """Whether a solid source does."""
    neutral: str | None
    """The colour that ideally changes nothing."""
    neutral_exact: bool | None
    """Whether it does change nothing."""
    drift: float
    """The largest error in levels when one source is blended again and again."""

    def __str__(self) -> str:
        def verdict(exact: bool | None) -> str:
            return "does not apply" if exact is None else "exact" if exact else "not exact"

        rows = {
            "inputs": f"{self.inputs:,}: {self.covers}",
            "max error": f"{self.max_error:.3f} levels",
            "bias": f"{round(self.bias, 3) + 0:+.3f} levels",
            "not nearest": f"{percent(self.wrong_share)}, by at most {self.max_steps}" if self.max_steps else "never",
            "worst input": self.worst,
            "alpha 0": verdict(self.exact_at_alpha_0),
            "alpha 255": verdict(self.exact_at_alpha_255),
            "neutral": f"{self.neutral}, {verdict(self.neutral_exact)}" if self.neutral else "none",
            "drift": f"{self.drift:.2f} levels {traits.DRIFT_COVERS}",
        }
        return "\n".join([self.subject, *(f"  {label:12} {text}" for label, text in rows.items())])


def percent(share: float) -> str:
    """It is 0% or 100% only if that is exactly so."""
    if 0 < share < 0.0005:
        return f"{np.format_float_positional(100 * share, 1, fractional=False)}%"
    return "over 99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def measure(
    mode: Mode | str | Function,
    *,
    ideal: IdealLike | None = None,
    format: Format | str | None = None,
    src_format: Format | str | None = None,
    progress: Progress | None = None,
    **options: Unpack[ModeOptions],
) -> Report:
    """Compare a mode with its ideal on every destination, source and source alpha of a channel.

    `mode` may be a `function(dst, src)` as for `compare`. That needs an `ideal`: the mode whose ideal it aims
    for, or `f(d, s, a)` on NumPy arrays of real numbers from 0 to 255. A mode's source is `argb8888` on any
    screen but a console's, unless `src_format` says, so that `format` shows what a 16-bit screen loses.
    """
    stick = yardstick(mode, ideal, format, src_format, dict(options))
    inputs = sweep(stick.of)
    count, wrong, total, max_steps, max_error, worst_at = 0, 0, 0.0, 0, -1.0, (0, 0)
    for step in tracked(inputs.steps, progress):
        slab = inputs.slab(step)
        results = stick.of(*slab.words)
        for channel in stick.channels:
            field = stick.of.format.colors[channel]
            sums, levels = tally(results, stick.ideals(slab, channel), field), 255 / ((1 << field.bits) - 1)
            if math.isinf(sums.largest):
                raise ValueError(f"the ideal must be finite, or NaN if undefined: {_worst(stick, slab, channel)}")
            count, wrong, total = count + sums.inputs, wrong + sums.wrong, total + sums.total * levels
            max_steps = max(max_steps, math.ceil(sums.largest - HALF))
            if sums.inputs and sums.largest * levels > max_error:
                max_error, worst_at = sums.largest * levels, (step, channel)
    if not count:
        raise ValueError("the ideal is NaN for every input")
    return Report(
        str(stick.of),
        inputs.description,
        inputs.exhaustive,
        count // len(stick.channels),
        round(max_error, 9) + 0,  # the digits beyond are float error
        round(total / count, 9) + 0,
        wrong / count,
        max_steps,
        _worst(stick, inputs.slab(worst_at[0]), worst_at[1]),
        *traits.exact_at_ends(stick),
        *traits.neutral(stick),
        round(traits.drift(stick), 9),
    )


def _worst(stick: Yardstick, slab: Slab, channel: int) -> Worst:
    of, (dst, src) = stick.of, slab.words
    field = of.format.colors[channel]
    results = value(of(dst, src), field)
    ideals = np.broadcast_to(stick.ideals(slab, channel) * ((1 << field.bits) - 1), dst.shape)
    at = np.unravel_index(np.nanargmax(abs(results - ideals)), dst.shape)
    d, s = int(dst[at]), int(src[at])
    alpha = int(np.broadcast_to(slab.src.alpha, dst.shape)[at]) if of.src_format.alpha else None
    inputs = value(d, field), value(s, of.src_format.colors[channel]), alpha
    return Worst(COLORS[channel], *inputs, int(results[at]), float(ideals[at]), d, s)
