"""Narrow the candidates down, on ever more pixels."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from inkblit.accuracy.identifying.candidates import with_fitted_color
from inkblit.accuracy.identifying.evidence import Candidate, Evidence, Trials
from inkblit.accuracy.identifying.matches import Match, Matches
from inkblit.accuracy.subject import tracked
from inkblit.accuracy.words import meaningful_bits
from inkblit.drawing.arguments import Progress

_ROUNDS = ((24, 256), (256, 32), (4096, 16))
"""How many pixels each round looks at, and how many of a mode's tying options it passes on."""
_TINTED_ROUNDS = ((12, 64), (128, 16), (1024, 16))
"""Fitting a colour runs a formula ten times."""
_NEAREST = 5
"""How many modes that do not fit are listed, and how many of a mode's options that miss are passed on."""
_NEAR = 0.5
"""A near miss has at most this share of the error of drawing nothing."""

Search = Callable[[Candidate, dict[str, Any], Evidence], Iterator[Trials]]
Scored = tuple[float, Trials]
"""The mean error of the best row, and the rows."""


def search(
    cases: list[tuple[Candidate, Evidence]], how: Search, known: dict[str, Any], progress: Progress | None
) -> Matches:
    evidence_for, field, refusals = dict(cases), [], []
    for mode, evidence in tracked(cases, progress):
        try:
            field += [_best_of(trials, evidence, 0) for trials in how(mode, known, evidence)]
        except ValueError as refusal:  # a known option may be out of one mode's range only
            if not mode.name.count("."):  # but the user's own must not drop out unseen
                raise
            refusals.append(refusal)
    if refusals and not field:
        raise refusals[0]
    for stage in range(1, len(_ROUNDS)):
        leaders = _leaders(field, _NEAREST * (len(_ROUNDS) - stage + 1))
        field = [_best_of(trials, evidence_for[trials.mode], stage) for _, trials in leaders]

    finalists: dict[Candidate, list[Scored]] = {}
    for error, trials in _leaders(field, _NEAREST):
        finalists.setdefault(trials.mode, []).append((error, trials))
    ranked = []
    for mode in tracked(list(finalists), progress):
        evidence = evidence_for[mode]
        whole = replace(evidence[:256], mask=meaningful_bits(None, evidence.format))
        for match in _confirmed(finalists[mode], evidence):
            # Of equals, first those that get alpha right too, and then the simplest.
            alpha_differs = whole.match(mode, match.options).matching < 1
            ranked.append(((match.mean_difference, alpha_differs, len(match.options)), match))
    matches = Matches(match for _, match in sorted(ranked, key=lambda entry: entry[0]))
    del matches[sum(match.matching == 1 for match in matches) + _NEAREST :]
    return matches


def _best_of(trials: Trials, evidence: Evidence, stage: int) -> Scored:
    """The rows that come nearest to a sample."""
    size, kept = (_TINTED_ROUNDS if trials.tints else _ROUNDS)[stage]
    trials = with_fitted_color(trials, evidence[:size])
    errors = evidence[:size].errors(evidence[:size].drawn(trials)).mean(axis=1)
    order = np.argsort(errors, kind="stable")
    best = float(errors[order[0]])
    ties = np.count_nonzero(errors == best)
    return best, trials.rows(order[: min(kept, max(ties, _NEAREST if best else 1))])


def _leaders(field: list[Scored], others: int) -> list[Scored]:
    """All that have explained everything so far, and the best trials of a few `others` modes."""
    best: dict[Candidate, float] = {}
    for error, trials in sorted(field, key=lambda entry: entry[0]):
        best.setdefault(trials.mode, error)
    ahead = set(list(best)[: sum(error == 0 for error in best.values()) + others])
    return [(error, trials) for error, trials in field if trials.mode in ahead and error == best[trials.mode]]


def _confirmed(entries: list[Scored], evidence: Evidence) -> list[Match]:
    """One mode's matches on every pixel: all that fit without a needless option, or else its best if that is near."""
    mode, could_fit = entries[0][1].mode, entries[0][0] == 0
    rows = (trials.options(row) for _, trials in entries for row in range(len(trials) if could_fit else 1))
    fitting: list[Match] = []
    failing: list[Match] = []
    for options in sorted(rows, key=len)[: 2 * _ROUNDS[-1][1] if could_fit else 1]:
        if not any(match.options.keys() < options.keys() or match.options == options for match in fitting):
            match = evidence.match(mode, options)
            (fitting if match.matching == 1 else failing).append(match)
    if fitting:
        return fitting
    best = min(failing, key=lambda match: match.mean_difference)
    return [best] if best.mean_difference <= _NEAR * evidence.change() else []


def nearest(misses: list[Match]) -> Matches:
    """The best few modes from several searches, none of which fits."""
    best: dict[str, Match] = {}
    for match in sorted(misses, key=lambda match: match.mean_difference):
        best.setdefault(match.name, match)
    return Matches(list(best.values())[:_NEAREST])
