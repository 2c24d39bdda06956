"""The options that `identify` tries for a mode."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from inkblit.accuracy.identifying.evidence import Candidate, Evidence, Trials
from inkblit.accuracy.words import COLORS, value
from inkblit.mode import Mode
from inkblit.options import REQUIRED, Choice, Color, Number, Pair

_LARGEST_GRID = 1024
_RATIOS = [
    *itertools.product(range(17), range(1, 17)),
    *((total - part, part) for total in (100, 255, 256) for part in range(total)),
]
_WEIGHTS = np.array(list(dict.fromkeys((x // math.gcd(x, y), y // math.gcd(x, y)) for x, y in _RATIOS)))


def _values(option: Number) -> Any:
    """The default comes first, so that it wins a tie."""
    if isinstance(option, Pair):
        return _WEIGHTS
    return np.array(sorted(range(option.lo, option.hi + 1), key=lambda number: number != option.default))


def _grids(numbers: list[Number]) -> Iterator[dict[str, Any]]:
    """Every combination if there are few, and else each option by itself."""
    values = {option.name: _values(option) for option in numbers}
    if len(values) > 1 and np.prod([len(column) for column in values.values()]) > _LARGEST_GRID:
        yield from ({name: column} for name, column in values.items())
    else:
        rows = np.indices([len(column) for column in values.values()])
        yield {name: column[row.ravel()] for (name, column), row in zip(values.items(), rows, strict=True)}


def _tints(mode: Candidate, known: dict[str, Any]) -> tuple[str, ...]:
    """The options that make up an unknown colour."""
    return tuple(name for name, option in mode.options.items() if _is_tint(option) and name not in known)


def _is_tint(option: Number | Choice) -> bool:
    return isinstance(option, Color) or option.name in COLORS


def _trials(mode: Candidate, known: dict[str, Any], evidence: Evidence) -> Iterator[Trials]:
    unknown = [option for name, option in mode.options.items() if name not in known and not _is_tint(option)]
    unknown = [option for option in unknown if _allows(mode, option.name, evidence)]
    choices = {o.name: dict.fromkeys((o.default, *o.values)) for o in unknown if isinstance(o, Choice)}
    grids = list(_grids([option for option in unknown if isinstance(option, Number)]))
    for chosen in itertools.product(*choices.values()):
        for grid in grids:
            yield Trials(mode, known | dict(zip(choices, chosen, strict=True)), grid)


def _allows(mode: Candidate, name: str, evidence: Evidence) -> bool:
    try:
        if isinstance(mode, Mode) and mode.refuse:
            mode.refuse([name], evidence.format, evidence.src_format)
    except ValueError:
        return False
    return True


def untinted(mode: Candidate, known: dict[str, Any], evidence: Evidence) -> Iterator[Trials]:
    """Every choice and every small number, with any colour at its default."""
    if not any(mode.options[name].default is REQUIRED for name in _tints(mode, known)):
        yield from _trials(mode, known, evidence)


def tinted(mode: Candidate, known: dict[str, Any], evidence: Evidence) -> Iterator[Trials]:
    """The same, each with a colour still to be fitted."""
    if tints := _tints(mode, known):
        for trials in _trials(mode, known, evidence):
            # Without an opacity, it is the colour's alpha that sets the strength.
            by_alpha = "color" in tints and "opacity" not in mode.options
            alpha = np.arange(255, -1, -1) if by_alpha else np.full(len(trials), 255)
            yield replace(trials, varied=trials.varied | dict.fromkeys(tints, alpha << 24), tints=tints)


def with_fitted_color(trials: Trials, evidence: Evidence) -> Trials:
    """A channel's result rises or falls with its own byte of the colour, so all three are bisected at once."""
    if not trials.tints:
        return trials
    alpha = trials.varied[trials.tints[0]] >> 24

    def colored(rgb: Any) -> Trials:
        bytes_, word = dict(zip(COLORS, rgb, strict=True)), alpha << 24 | rgb[0] << 16 | rgb[1] << 8 | rgb[2]
        return replace(trials, varied=trials.varied | {name: bytes_.get(name, word) for name in trials.tints})

    def excess(rgb: Any) -> Any:
        """How many more results are too high than too low, which a few stray pixels cannot sway."""
        drawn, seen = evidence.drawn(colored(rgb)).astype(np.int64), evidence.result
        return np.array([np.sign(value(drawn, f) - value(seen, f)).sum(axis=1) for f in evidence.format.colors])

    rgb = np.zeros((3, len(alpha)), np.int64)
    direction = np.where(excess(rgb + 254) >= excess(rgb), 1, -1)  # 255 would make white, which may be special
    for bit in (128, 64, 32, 16, 8, 4, 2, 1):
        rgb += bit * (excess(rgb + bit) * direction <= 0)
    return colored(rgb)
