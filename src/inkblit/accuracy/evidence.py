"""The pixels that `identify` must explain, and how well a mode's formula explains them."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from inkblit.drawing.buffers import Pixels
from inkblit.formats import Format
from inkblit.formula.recipe import VARYING, settle
from inkblit.mode import Mode
from inkblit.options import Choice, Pair

_CHUNK = 1 << 14
"""The NumPy reference is fastest while its arrays stay in cache."""


@dataclass(frozen=True)
class Trials:
    """One mode with `fixed` options, and rows of values for the `varied` ones."""

    mode: Mode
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

    def __getitem__(self, part: slice) -> Self:
        return replace(self, dst=self.dst[part], src=self.src[part], result=self.result[part], counts=self.counts[part])

    def drawn(self, trials: Trials) -> Pixels:
        """A row of results for each trial. Nothing is compiled."""
        options = trials.fixed | dict.fromkeys(trials.varied, VARYING)
        recipe, numbers = settle(trials.mode, self.format, self.src_format, options)
        slots = dict(zip(recipe.slots, numbers, strict=True))
        for name, values in trials.varied.items():
            option = trials.mode.options[name]
            assert not isinstance(option, Choice)
            columns = values.T if isinstance(option, Pair) else [values]
            slots |= {slot: column[:, None] for slot, column in zip(option.slots, columns, strict=True)}
        return recipe.reference(self.dst[None], self.src[None], tuple(slots.values()))

    def agrees(self, trials: Trials) -> Any:
        return (self.drawn(trials) ^ self.result) & self.mask == 0

    def matching(self, mode: Mode, options: dict[str, Any]) -> float:
        """The share of all pixels."""
        parts = (self[start : start + _CHUNK] for start in range(0, len(self.dst), _CHUNK))
        right = sum(int(part.counts[part.agrees(Trials(mode, options, {}))[0]].sum()) for part in parts)
        return right / int(self.counts.sum())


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
