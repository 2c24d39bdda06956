"""A blend paired with the ideal that it is measured against."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from inkblit.accuracy.copies import refuse_a_copy
from inkblit.accuracy.layers import Slab
from inkblit.accuracy.routines import Function, find_blend, parameters
from inkblit.accuracy.samples import sample
from inkblit.accuracy.subject import KEYS, Subject, spelled, subject
from inkblit.accuracy.sweeps import Sweep, sweep, whole_pixels
from inkblit.accuracy.words import value
from inkblit.custom.common import UserMode
from inkblit.engines import find_ideal, find_mode, real_options
from inkblit.formats import Format
from inkblit.formula.channels import is_channelwise
from inkblit.formula.program import inputs
from inkblit.formula.recipe import settle
from inkblit.mode import Ideal, IdealLike, Mode
from inkblit.options import Color
from inkblit.pixel import BLUE, GREEN, RED, Float, Real
from inkblit.support.lazy import cached_property


@dataclass(frozen=True)
class Yardstick:
    of: Subject
    function: Ideal
    owner: Mode | None
    """The mode whose ideal it is."""
    channels: tuple[int, ...]
    """One channel stands for all three where they are certain to be treated alike."""

    @cached_property
    def settings(self) -> list[Self]:
        return [replace(self, of=one) for one in self.of.settings]

    @cached_property
    def options(self) -> dict[str, Any]:
        """The subject's, with the defaults of the others."""
        return _with_defaults(self.of)

    def __str__(self) -> str:
        ideals_own = {name: given for name, given in self.of.options.items() if name not in self.of.keywords}
        return f"{self.of}" + f", against an ideal with{spelled(self.of.mode, ideals_own)}" * bool(ideals_own)

    def sweep(self) -> Sweep:
        mixes = any(mode and mode.mixes_colors for mode in (self.of.mode, self.owner))
        return whole_pixels(self.of) if mixes and len(self.channels) > 1 else sweep(self.of)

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
    for key in options.keys() & KEYS:
        raise ValueError(f"an ideal has no colour keys: leave out {key}")
    found = find_blend(blend)
    if ideal is None and not isinstance(found, Mode):
        raise ValueError(f"{found.name} needs an ideal, such as ideal='exact.over' or ideal=f(d, s, a)")
    ideal = found if ideal is None and isinstance(found, Mode) else ideal
    assert ideal is not None
    owner = find_mode(ideal) if isinstance(ideal, Mode | str) else None
    wanted = [each.name for each in parameters(ideal, after=3)] if callable(ideal) and not owner else []
    of = subject(found, format, src_format, options, owner, wanted)
    function = find_ideal(ideal, _with_defaults(of))
    if of.mode:
        refuse_a_copy(replace(of, blend=of.mode), src_format is not None, states_options=found is of.mode)
    elif not (of.src_format.alpha or src_format or options) and _is_the_source(function, of):
        raise ValueError(f"the ideal is a plain copy, as {of.src_format} has no alpha: give src_format or an opacity")
    owner = _first_owner(owner)
    return Yardstick(of, function, owner, (GREEN,) if _treats_alike(of.settings[0], owner) else (RED, GREEN, BLUE))


def _first_owner(mode: Mode | None) -> Mode | None:
    """A user's mode has borrowed its ideal from another mode, or made it of a function."""
    if not isinstance(mode, UserMode):
        return mode
    borrowed = mode.decorator.keywords["ideal"]
    return _first_owner(find_mode(borrowed)) if isinstance(borrowed, Mode | str) else None


def _with_defaults(of: Subject) -> dict[str, Any]:
    return {name: option.default for name, option in of.mode.options.items()} | of.options if of.mode else of.options


def _is_the_source(ideal: Ideal, of: Subject) -> bool:
    d, s = np.random.default_rng(0).random((2, 64))
    return bool(np.allclose(ideal(Real((d,) * 3, 1, RED, of.format), Real((s,) * 3, 1, RED, of.src_format)), s))


def _treats_alike(of: Subject, owner: Mode | None) -> bool:
    mode = of.blend
    if not isinstance(mode, Mode) or any(isinstance(mode.options.get(name), Color) for name in of.options):
        return False
    if any(len(set(format.depths)) > 1 for format in (of.format, of.src_format)):
        return False
    if mode.mixes_colors:
        return _draws_grey(of)
    recipe, _ = settle(mode, of.format, of.src_format, of.keywords)
    return is_channelwise(recipe, inputs(recipe)) and not (owner and owner.mixes_colors)


def _draws_grey(of: Subject) -> bool:
    """A monochrome leaves a grey destination grey, and takes no colour from any other."""
    dst, src = sample(of, 256)
    fields = of.format.colors
    grey = value(dst, fields[GREEN]) * sum(1 << field.shift for field in fields) | of.format.alpha
    on_grey, on_colors = of.reference(grey, src), of.reference(dst | of.format.alpha, src)
    return all(np.array_equal(value(on_grey, field), value(on_colors, fields[GREEN])) for field in fields)
