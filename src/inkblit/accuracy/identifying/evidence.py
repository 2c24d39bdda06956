"""The pixels that `identify` must explain, and how well a mode's formula explains them."""

from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

import numpy as np

from inkblit.accuracy.identifying.matches import Match
from inkblit.accuracy.routines import Routine
from inkblit.accuracy.words import gaps, named_fields
from inkblit.drawing.buffers import Pixels
from inkblit.formats import Format
from inkblit.formula.recipe import VARYING, settle
from inkblit.mode import Mode
from inkblit.options import OPACITY, Choice, Number, Option, Pair

_CHUNK = 1 << 14
"""The NumPy reference is fastest while its arrays stay in cache."""


@dataclass(frozen=True, eq=False)
class Formula:
    """A user's function, with options like a mode's: `opacity`, and those that were given."""

    routine: Routine
    name: str
    options: dict[str, Option]

    @classmethod
    def of(cls, routine: Routine, given: dict[str, Any]) -> Self:
        options: dict[str, Option] = {}
        for name in filter(routine.takes, [*given, OPACITY.name]):
            value = given.get(name)
            if isinstance(value, range):
                options[name] = Number(name, min(value), max(value))
            else:
                options[name] = OPACITY if name == OPACITY.name else Choice(name, ())
        return cls(routine, routine.name, options)

    def drawn(self, dst: Pixels, src: Pixels, options: dict[str, Any]) -> Pixels:
        defaults = {name: option.default for name, option in self.options.items()}
        return self.routine(dst, src, self.routine.keywords(defaults | options, {}))


Candidate: TypeAlias = Mode | Formula


@dataclass(frozen=True)
class Trials:
    """One mode with `fixed` options, and rows of values for the `varied` ones."""

    mode: Candidate
    fixed: dict[str, Any]
    varied: dict[str, Any]
    tints: tuple[str, ...] = ()
    """The varied options that make up a colour, which is fitted to the pixels instead of being searched for."""

    def __len__(self) -> int:
        return max(map(len, self.varied.values()), default=1)

    def rows(self, chosen: Any) -> Self:
        return replace(self, varied={name: values[chosen] for name, values in self.varied.items()})

    def options(self, row: int) -> dict[str, Any]:
        """One row's options, in the mode's order and without those at their defaults."""
        chosen = self.fixed | {name: values[row].tolist() for name, values in self.varied.items()}
        known = {name: chosen.pop(name) for name in self.mode.options if name in chosen}
        changed = {name: value for name, value in known.items() if value != self.mode.options[name].default}
        return {name: tuple(value) if isinstance(value, list) else value for name, value in changed.items()} | chosen


@dataclass(frozen=True)
class Evidence:
    """Each distinct triple of pixels once, with its count. Any first few are a telling sample."""

    dst: Pixels
    src: Pixels
    result: Pixels
    counts: Any
    format: Format
    src_format: Format
    mask: int
    premultiplied: str | None = None
    """How the source became so."""

    def __getitem__(self, part: slice) -> Self:
        return replace(self, dst=self.dst[part], src=self.src[part], result=self.result[part], counts=self.counts[part])

    def drawn(self, trials: Trials) -> Pixels:
        """A row of results for each trial. Nothing is compiled."""
        if isinstance(trials.mode, Formula):
            return np.array([trials.mode.drawn(self.dst, self.src, trials.options(row)) for row in range(len(trials))])
        options = trials.fixed | dict.fromkeys(trials.varied, VARYING)
        recipe, numbers = settle(trials.mode, self.format, self.src_format, options)
        slots = dict(zip(recipe.slots, numbers, strict=True))
        for name, values in trials.varied.items():
            option = trials.mode.options[name]
            assert not isinstance(option, Choice)
            columns = values.T if isinstance(option, Pair) else [values]
            slots |= {slot: column[:, None] for slot, column in zip(option.slots, columns, strict=True)}
        return recipe.reference(self.dst[None], self.src[None], tuple(slots.values()))

    def errors(self, drawn: Pixels) -> Any:
        """For each pixel, the most that a field is off. A spare bit that is compared counts as a step."""
        fields = [field for field in named_fields(self.format).values() if field.mask & self.mask]
        return np.maximum(gaps(drawn, self.result, fields), (drawn ^ self.result) & self.mask != 0)

    def covered(self) -> Any:
        """A clear pixel that changed nothing is no evidence for a mode, as almost all would leave it alone."""
        is_clear = self.src & self.src_format.alpha == 0 if self.src_format.alpha else False
        return ~(is_clear & ((self.dst ^ self.result) & self.mask == 0))

    def change(self) -> float:
        """The mean error of drawing nothing."""
        return float(self.errors(self.dst) @ self.counts / max(self.counts[self.covered()].sum(), 1))

    def match(self, mode: Candidate, options: dict[str, Any]) -> Match:
        """The score on the covered pixels, and on any others that the mode spoils."""
        parts = (self[start : start + _CHUNK] for start in range(0, len(self.dst), _CHUNK))
        errors = np.concatenate([part.errors(part.drawn(Trials(mode, options, {}))[0]) for part in parts])
        scored = max(int(self.counts[self.covered() | (errors > 0)].sum()), 1)
        matching = (scored - int(self.counts[errors > 0].sum())) / scored
        blend = mode.routine.function if isinstance(mode, Formula) else mode
        return Match(
            blend, options, matching, int(errors.max()), int(errors @ self.counts) / scored, self.premultiplied
        )


def distinct(dst: Pixels, src: Pixels, result: Pixels, color_mask: int) -> tuple[Pixels, Pixels, Pixels, Any]:
    """Shuffled so that three changed pixels come with each unchanged one, however rare either kind is."""
    dst, src, result = dst.ravel(), src.ravel(), result.ravel()
    order = np.lexsort((result, dst.astype(np.uint64) << 32 | src))
    new = np.logical_or.reduce([np.diff(words[order]) != 0 for words in (dst, src, result)])
    starts = np.flatnonzero(np.append(True, new))
    shuffle = np.random.default_rng(0).permutation(len(starts))
    kept, counts = order[starts][shuffle], np.diff(starts, append=len(order))[shuffle]
    changed = (dst[kept] ^ result[kept]) & color_mask != 0
    turn = np.argsort(np.where(changed, np.cumsum(changed), 3 * np.cumsum(~changed)), kind="stable")
    return dst[kept[turn]], src[kept[turn]], result[kept[turn]], counts[turn]
