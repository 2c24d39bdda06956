"""`identify`: which mode, with which options, made these pixels."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from inkblit import engines
from inkblit.accuracy.candidates import tinted, untinted, with_fitted_color
from inkblit.accuracy.evidence import Evidence, Trials, distinct
from inkblit.accuracy.frames import Frame, Picture, check_shapes, frame
from inkblit.accuracy.matches import Match, Matches
from inkblit.accuracy.subject import tracked
from inkblit.accuracy.words import meaningful_bits
from inkblit.arrays import usual_src_format
from inkblit.drawing.arguments import ModeOptions, Progress
from inkblit.formats import Format, find_format
from inkblit.mode import Mode

_ROUNDS = ((24, 256), (256, 32), (4096, 16))
"""How many pixels each round looks at, and how many of a mode's tying options it passes on."""
_TINTED_ROUNDS = ((12, 64), (128, 16), (1024, 16))
"""Fitting a colour runs a formula ten times."""
_NEAREST = 5
"""How many modes that do not fit are listed."""

Search = Callable[[Mode, dict[str, Any], Evidence], Iterator[Trials]]
Scored = tuple[float, Trials]


def identify(
    dst: Picture,
    src: Picture,
    result: Picture,
    *,
    format: Format | str | None = None,
    src_format: Format | str | None = None,
    modes: Mode | str | Iterable[Mode | str] | None = None,
    progress: Progress | None = None,
    **known: Unpack[ModeOptions],
) -> Matches:
    """Find the modes and options that turn `dst` and `src` into `result`: arrays, surfaces, images or files.

    `modes` limits the search to names, patterns such as `"kirikiri.*"` and modes of your own. Options that
    you give are taken as known, and leave only the modes that have them.
    """
    candidates = _candidates(modes, dict(known))
    back = frame("dst", dst, format)
    after = frame("result", result, back.format)
    if src_format is None and isinstance(src, np.ndarray) and src.dtype == back.format.dtype:
        front = frame("src", src, usual_src_format(back.format))
    else:
        front = frame("src", src, src_format)
    check_shapes(dst=back, src=front, result=after)
    pixels = distinct(back.pixels, front.pixels, after.pixels, back.format.color_mask)

    def format_for(mode: Mode, picture: Picture, seen: Frame, stated: bool) -> Format:
        is_bare = isinstance(picture, np.ndarray) and picture.itemsize == 2 and not stated
        return find_format(mode.format16) if is_bare else seen.format

    def evidence(mode: Mode) -> Evidence:
        stated = src_format is not None or (format is not None and back.format.bits == 16)
        formats = format_for(mode, dst, back, format is not None), format_for(mode, src, front, stated)
        return Evidence(*pixels, *formats, meaningful_bits(None if after.from_file else mode, formats[0]))

    cases = [(mode, evidence(mode)) for mode in candidates]
    found = []
    for search, with_alpha in _attempts(back, after):
        matches = _search(cases, search, dict(known), with_alpha, progress)
        if matches.fits:
            return matches
        found.append(matches)
    return _nearest(found[-2:])


def _candidates(wanted: Mode | str | Iterable[Mode | str] | None, known: dict[str, Any]) -> list[Mode]:
    modes: list[Mode] = []
    for each in ["*"] if wanted is None else [wanted] if isinstance(wanted, Mode | str) else wanted:
        modes += engines.modes_like(each)
    having = [mode for mode in dict.fromkeys(modes) if known.keys() <= {*mode.options, "key", "dst_key"}]
    if not having:
        raise ValueError(f"none of the modes takes {' and '.join(map(repr, known))}" if modes else "modes is empty")
    return having


def _attempts(back: Frame, after: Frame) -> list[tuple[Search, bool]]:
    """Each search in turn, and whether it compares alpha. A screenshot loses whatever alpha the engine wrote."""
    if not (back.format.alpha and back.opaque and after.opaque):
        return [(untinted, True), (tinted, True)]
    return [*[(untinted, True)] * (not after.from_file), (untinted, False), (tinted, False)]


def _search(
    cases: list[tuple[Mode, Evidence]],
    search: Search,
    known: dict[str, Any],
    with_alpha: bool,
    progress: Progress | None,
) -> Matches:
    def judged(evidence: Evidence) -> Evidence:
        return evidence if with_alpha else replace(evidence, mask=evidence.format.color_mask)

    evidence_for, field, refusals = dict(cases), [], []
    for mode, evidence in tracked(cases, progress):
        try:
            field += [_best_of(trials, judged(evidence), 0) for trials in search(mode, known, evidence)]
        except ValueError as refusal:  # a known option may be out of one mode's range only
            refusals.append(refusal)
    if refusals and not field:
        raise refusals[0]
    for stage in range(1, len(_ROUNDS)):
        leaders = _leaders(field, _NEAREST * (len(_ROUNDS) - stage + 1))
        field = [_best_of(trials, judged(evidence_for[trials.mode]), stage) for _, trials in leaders]

    finalists: dict[Mode, list[Scored]] = {}
    for share, trials in _leaders(field, _NEAREST):
        finalists.setdefault(trials.mode, []).append((share, trials))
    matches = Matches()
    for mode in tracked(list(finalists), progress):
        matches += _confirmed(finalists[mode], judged(evidence_for[mode]))

    def rank(match: Match) -> tuple[float, bool, int]:
        """Of equals, first those that get alpha right too, and then the simplest."""
        alpha_differs = evidence_for[match.mode][:256].matching(match.mode, match.options) < 1
        return -match.matching, alpha_differs, len(match.options)

    matches.sort(key=rank)
    del matches[sum(match.matching == 1 for match in matches) + _NEAREST :]
    matches.alpha_compared = with_alpha
    return matches


def _best_of(trials: Trials, evidence: Evidence, stage: int) -> Scored:
    """The rows that explain the most of a sample, and that share."""
    size, kept = (_TINTED_ROUNDS if trials.tints else _ROUNDS)[stage]
    trials = with_fitted_color(trials, evidence[:size])
    shares = evidence[:size].agrees(trials).mean(axis=1)
    best = float(shares.max())
    return best, trials.rows(np.flatnonzero(shares == best)[: kept if best > 0.5 else 1])


def _leaders(field: list[Scored], others: int) -> list[Scored]:
    """All that have explained everything so far, and the best trials of a few `others` modes."""
    best: dict[Mode, float] = {}
    for share, trials in sorted(field, key=lambda entry: -entry[0]):
        best.setdefault(trials.mode, share)
    ahead = set(list(best)[: sum(share == 1 for share in best.values()) + others])
    return [(share, trials) for share, trials in field if trials.mode in ahead and share == best[trials.mode]]


def _confirmed(entries: list[Scored], evidence: Evidence) -> list[Match]:
    """One mode's matches on every pixel: all that fit without a needless option, or else its best."""
    mode, could_fit = entries[0][1].mode, entries[0][0] == 1
    choices = sorted((trials.options(row) for _, trials in entries for row in range(len(trials))), key=len)
    fitting: list[Match] = []
    failing: list[Match] = []
    for options in choices[: 2 * _ROUNDS[-1][1] if could_fit else 1]:
        if not any(match.options.keys() < options.keys() or match.options == options for match in fitting):
            match = Match(mode, options, evidence.matching(mode, options))
            (fitting if match.matching == 1 else failing).append(match)
    return fitting or [max(failing, key=lambda match: match.matching)]


def _nearest(searches: list[Matches]) -> Matches:
    """The best few modes from several searches, none of which fits."""
    best: dict[Mode, Match] = {}
    for match in sorted((match for matches in searches for match in matches), key=lambda match: -match.matching):
        best.setdefault(match.mode, match)
    nearest = Matches(list(best.values())[:_NEAREST])
    nearest.alpha_compared = searches[-1].alpha_compared
    return nearest
