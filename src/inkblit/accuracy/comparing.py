"""`compare`: whether a user's function gives the bits of a mode, or of another function."""

from collections.abc import Iterator
from typing import Unpack

import numpy as np

from inkblit.accuracy.arguments import SweptOptions
from inkblit.accuracy.comparison import Comparison
from inkblit.accuracy.copies import is_copy, refuse_a_copy
from inkblit.accuracy.guards import LINE
from inkblit.accuracy.routines import Function, Routine, find_blend
from inkblit.accuracy.samples import alpha_pairs, patterns, sample
from inkblit.accuracy.score import Score
from inkblit.accuracy.subject import Subject, spelled, subject, tracked
from inkblit.accuracy.sweeps import sweep
from inkblit.accuracy.words import meaningful_bits
from inkblit.drawing.arguments import Progress
from inkblit.drawing.buffers import Pixels
from inkblit.formats import Format
from inkblit.mode import Mode

_NOISE, _PATTERNS, _PAIRS = 1 << 20, 1 << 18, 1 << 18
_SHARE = 1 << 13
"""How much of the noise, and of the patterns, most settings of a sweep get."""
_LENGTHS = (*range(1, 68), 127, 128, 129, 255, 256, 257, 1023)


def compare(
    function: Function | Mode | str,
    mode: Function | Mode | str,
    *,
    format: Format | str | None = None,
    src_format: Format | str | None = None,
    alpha: bool = True,
    progress: Progress | None = None,
    **options: Unpack[SweptOptions],
) -> Comparison:
    """Run `function(dst, src)` against `mode`: on every input of a channel, samples, and rows of many layouts.

    Each may be a mode or a function. A function gets one-dimensional arrays of packed pixels, and the options
    that it has parameters for. It returns the result, or nothing if it changed `dst`. It fails if it writes outside
    its row or changes `src`. An option that is `"all"` or a `range` is swept. Spare bits are not compared, and with
    `alpha=False` nor is alpha.
    """
    tested, reference = find_blend(function), find_blend(mode)
    if isinstance(tested, Routine):
        of = subject(reference, format, src_format, dict(options), wanted=tested.names)
    else:
        of = subject(reference, format, src_format, dict(options), mode=tested)
    theirs = of.instead(tested)
    refuse_a_copy(of, states_source=src_format is not None)
    score = Score(theirs, meaningful_bits(of.mode, of.format) & ~(0 if alpha else of.format.alpha))
    tried = [*_try_sweep(score, of, theirs, progress), *_try_samples(score, of, theirs, progress)]
    tried += ["alpha was not compared"] * bool(of.format.alpha and not alpha)
    tried += ["a plain copy would pass too"] * is_copy(of)
    return Comparison(
        tested.name + spelled(of.mode, {name: of.options[name] for name in of.options if name in theirs.keywords}),
        str(of),
        "; ".join(tried),
        score.pixels,
        score.mismatches,
        score.max_difference,
        score.counterexample,
        score.depends_on_layout,
        score.hint,
        str(score.trespass[0]) if score.trespass else "",
    )


def _try_sweep(score: Score, of: Subject, theirs: Subject, progress: Progress | None) -> Iterator[str]:
    """Yields what it has tried."""
    inputs = sweep(of)
    for setting, slab in inputs.slabs(progress):
        dst, src = (words.ravel() for words in slab.words)
        where = "on an opaque destination" if of.format.alpha else "in the sweep"
        score.add(theirs.settings[setting], dst, src, of.settings[setting](dst, src), where)
    yield inputs.covers
    if of.swept and not inputs.exhaustive:  # full strength often has code of its own
        last = of.settings[-1]
        for tried in _try_sweep(score, last, theirs.settings[-1], progress):
            yield f"{tried}, at{spelled(of.mode, last.setting)}"


def _try_samples(score: Score, of: Subject, theirs: Subject, progress: Progress | None) -> Iterator[str]:
    """Yields what it has tried. The first, middle and last settings get all of it, and the others a share."""
    samples, last = [sample(of, _NOISE), patterns(of, _PATTERNS)], len(of.settings) - 1
    for index in tracked(range(last + 1), progress):
        ours, one, thorough = of.settings[index], theirs.settings[index], index in (0, (last + 1) // 2, last)
        if thorough and of.format.alpha:
            dst, src = alpha_pairs(of, _PAIRS, index).words
            score.add(one, dst, src, ours(dst, src), "among the pairs of alphas")
        parts = samples if thorough else [_share(words, index) for words in samples]
        dst, src = (np.concatenate(side) for side in zip(*parts, strict=True))
        expected = ours(dst, src)
        in_one_row = score.add(one, dst, src, expected, "in the sample")
        alignments = range(LINE // dst.itemsize)
        for part, offsets in _rows(alignments if thorough else [index % len(alignments)], len(alignments)):
            row = f"a row of {part.stop - part.start}, which starts {offsets[0]} pixels past a {LINE}-byte boundary"
            got = score.add(one, dst[part], src[part], expected[part], f"at pixel {{}} of {row}", offsets)
            score.depends_on_layout |= bool(((got ^ in_one_row[part]) & score.mask).any())
    if of.format.alpha:
        yield "every pair of alphas" if of.src_format.alpha else "every destination alpha"
    yield f"a sample of {_NOISE + _PATTERNS:,} whole pixels"
    yield f"rows of {len(_LENGTHS)} lengths at each alignment within {LINE} bytes"
    if last > 2:
        yield f"but all except three settings got a sample of {2 * _SHARE:,} and one alignment"


def _share(words: tuple[Pixels, Pixels], setting: int) -> tuple[Pixels, Pixels]:
    start = setting * _SHARE % words[0].size
    return words[0][start : start + _SHARE], words[1][start : start + _SHARE]


def _rows(alignments: range | list[int], per_line: int) -> Iterator[tuple[slice, tuple[int, int]]]:
    """Parts of the sample, and where to put the destination and the source."""
    start = 0
    for length in _LENGTHS:
        for offset in alignments:
            yield slice(start, start + length), (offset, (offset + length // 2) % per_line)
            start += length
