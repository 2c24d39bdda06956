"""A blend paired with the ideal that it is measured against."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from inkblit.accuracy.inputs import Slab
from inkblit.accuracy.subject import Function, Subject, name_of, subject
from inkblit.engines import find_ideal, find_mode, real_options
from inkblit.formats import Format
from inkblit.formula.channels import is_channelwise
from inkblit.formula.program import inputs
from inkblit.formula.recipe import settle
from inkblit.mode import Ideal, IdealLike, Mode
from inkblit.options import Pair
from inkblit.pixel import GREEN, Float, Real


@dataclass(frozen=True)
class Yardstick:
    of: Subject
    function: Ideal
    options: dict[str, Any]

    @property
    def channels(self) -> tuple[int, ...]:
        """One channel stands for all three where they are certain to be treated alike."""
        of, mode = self.of, self.of.mode
        if not mode or of.function or of.options.keys() & {"color", "tint"}:
            return (0, 1, 2)
        recipe, _ = settle(mode, of.format, of.src_format, of.options)
        alike = mode.mixes_colors or is_channelwise(recipe, inputs(recipe))
        equal_depths = all(len(set(format.depths)) == 1 for format in (of.format, of.src_format))
        return (GREEN,) if alike and equal_depths else (0, 1, 2)

    def at(self, d: Real, s: Real) -> Float:
        with np.errstate(divide="ignore", invalid="ignore"):
            ideal = self.function(d, s, **real_options(self.options, d.channel))
        return np.where(s.c > s.a, np.nan, ideal) if s.format.premultiplied else ideal

    def ideals(self, slab: Slab, channel: int) -> Float:
        return self.at(slab.dst.real(channel), slab.src.real(channel))


def yardstick(
    blend: Mode | str | Function,
    ideal: IdealLike | None,
    format: Format | str | None,
    src_format: Format | str | None,
    options: dict[str, Any],
) -> Yardstick:
    for key in options.keys() & {"key", "dst_key"}:
        raise ValueError(f"an ideal has no colour keys: leave out {key}")
    mode: Mode | None
    if isinstance(blend, Mode) or not callable(blend):
        mode, function = find_mode(blend), None
        ideal = mode if ideal is None else ideal
    elif ideal is None:
        raise ValueError(f"{name_of(blend)} needs an ideal, such as ideal='exact.over' or ideal=f(d, s, a)")
    else:
        mode, function = find_mode(ideal) if isinstance(ideal, Mode | str) else None, blend
    of = subject(mode, format, src_format, options, function, full_source=function is None)
    settled = _with_defaults(mode, options) if mode else {}
    return Yardstick(of, find_ideal(ideal, settled), settled)


def _with_defaults(mode: Mode, given: dict[str, Any]) -> dict[str, Any]:
    """Every option, as plain Python values."""
    settled = {}
    for name, option in mode.options.items():
        value = given.get(name, option.default)
        plain = value.item() if isinstance(value, np.generic) else value
        settled[name] = option.check(value) if isinstance(option, Pair) else plain
    return settled
