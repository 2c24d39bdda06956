"""`measure`: how far a blend is from its real-number ideal."""

from typing import Unpack

import numpy as np

from inkblit.accuracy import traits
from inkblit.accuracy.arguments import SweptOptions
from inkblit.accuracy.compositing import Rule, rule_for, translucent
from inkblit.accuracy.errors import Errors, largest, tidy
from inkblit.accuracy.report import Bias, Report
from inkblit.accuracy.routines import Function
from inkblit.accuracy.sweeps import Sweep
from inkblit.accuracy.words import COLORS
from inkblit.accuracy.yardstick import Yardstick, yardstick
from inkblit.drawing.arguments import Progress
from inkblit.formats import Field, Format
from inkblit.mode import IdealLike, Mode

_PAIRS, _PLANES, _PAIRS_IN_A_SWEEP = 1 << 16, 2, 1 << 12


def measure(
    mode: Mode | str | Function,
    *,
    ideal: IdealLike | None = None,
    format: Format | str | None = None,
    src_format: Format | str | None = None,
    progress: Progress | None = None,
    **options: Unpack[SweptOptions],
) -> Report:
    """Compare a mode with its ideal: on every destination, source and source alpha of a channel, and pair of alphas.

    `mode` may be a `function(dst, src)` as for `compare`. That needs an `ideal`: the mode whose ideal it aims
    for, or `f(d, s, a)` on NumPy arrays of real numbers from 0 to 255. An option that is `"all"` or a `range` is swept.
    """
    stick = yardstick(mode, ideal, format, src_format, dict(options))
    inputs, rule = stick.sweep(), rule_for(stick)
    colors, keeps_opaque = _on_opaque(stick, inputs, progress)
    max_error, worst = largest(colors)
    if max_error is None or worst is None:
        raise ValueError("the ideal is NaN for every input")
    alpha, translucent_colors = _on_translucent(stick, rule) if rule else ([], [])
    count, biases = sum(each.inputs for each in colors), [tidy(each.total / max(each.inputs, 1)) for each in colors]
    pairs = "a sample of alphas and colours" if stick.of.swept else "every pair of alphas, with a sample of colours"
    return Report(
        str(stick),
        inputs.covers,
        inputs.exhaustive,
        count // len(colors),
        max_error,
        tidy(sum(each.total for each in colors) / count),
        Bias(*biases * (3 // len(biases))),
        sum(each.wrong for each in colors) / count,
        max(each.max_steps for each in colors),
        worst,
        *traits.exact_at_ends(stick),
        *traits.neutral(stick),
        traits.keeps_same_color(stick),
        *traits.drift(stick),
        keeps_opaque if stick.of.format.alpha else None,
        rule.name if rule else None,
        pairs if rule else None,
        *largest(alpha),
        *largest(translucent_colors),
    )


def _color_errors(stick: Yardstick) -> list[Errors]:
    return [Errors(COLORS[channel], stick.of.format.colors[channel]) for channel in stick.channels]


def _on_opaque(stick: Yardstick, inputs: Sweep, progress: Progress | None) -> tuple[list[Errors], bool]:
    """The errors of the colours, and whether every result was opaque."""
    colors, always_set = _color_errors(stick), stick.of.format.alpha
    for setting, slab in inputs.slabs(progress):
        one = stick.settings[setting]
        results = one.of(*slab.words)
        if always_set:
            always_set &= int(np.bitwise_and.reduce(results, axis=None))
        for channel, errors in zip(stick.channels, colors, strict=True):
            errors.add(one.of, slab, results, one.ideals(slab, channel))
    return colors, always_set == stick.of.format.alpha


def _on_translucent(stick: Yardstick, rule: Rule) -> tuple[list[Errors], list[Errors]]:
    """The errors of alpha on any destination, and of the colours on those that are not opaque."""
    alpha, colors = Errors("alpha", Field.of(stick.of.format.alpha)), _color_errors(stick)
    count, planes = (_PAIRS_IN_A_SWEEP, 1) if stick.of.swept else (_PAIRS, _PLANES)
    for seed, one in enumerate(stick.settings * planes):
        slab = translucent(one, count, seed)
        results = one.of(*slab.words)
        for channel, errors in zip(stick.channels, colors, strict=True):
            ideal_color, ideal_alpha = rule.ideals(one, slab, channel)
            errors.add(one.of, slab, results, np.where(slab.dst.real(channel).a < 1, ideal_color, np.nan))
        alpha.add(one.of, slab, results, ideal_alpha)
    return [alpha], colors
