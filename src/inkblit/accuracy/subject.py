"""The blend under study, a mode or a user's function, with its formats and options settled."""

import itertools
import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

import numpy as np

from inkblit.accuracy.guards import Trespass
from inkblit.accuracy.routines import Routine
from inkblit.accuracy.words import is_console
from inkblit.arrays import blend, usual_src_format
from inkblit.drawing.arguments import Progress
from inkblit.drawing.buffers import Pixels
from inkblit.formats import ARGB8888, Format, find_format
from inkblit.formula.recipe import settle
from inkblit.mode import Mode
from inkblit.options import OPACITY, REQUIRED, Color, Number, Pair
from inkblit.support.lazy import cached_property

T = TypeVar("T")

KEYS = ("key", "dst_key")
_MOST_SETTINGS = 1024


def tracked(steps: Sequence[T], progress: Progress | None) -> Iterable[T]:
    # Once it has freed a large block, glibc keeps smaller ones for reuse. Else each step's arrays come fresh
    # from the system, and page faults take most of the time.
    np.empty(16 << 20, np.uint8)
    return steps if progress is None else progress(steps)


@dataclass(frozen=True)
class Subject:
    blend: Mode | Routine
    mode: Mode | None
    """The blend, or the mode that a function is held against. It says what the options mean."""
    format: Format
    src_format: Format
    options: dict[str, Any]
    """A `range` is an option to sweep. Only the subject's `settings` can then be called."""
    setting: dict[str, int] = field(default_factory=dict)
    """The values that swept options have here."""

    @cached_property
    def swept(self) -> dict[str, range]:
        return {name: values for name, values in self.options.items() if isinstance(values, range)}

    @cached_property
    def settings(self) -> list[Self]:
        """One subject for each combination of the swept options."""
        if not self.swept:
            return [self]
        chosen = (dict(zip(self.swept, values, strict=True)) for values in itertools.product(*self.swept.values()))
        return [replace(self, options=self.options | setting, setting=setting) for setting in chosen]

    @cached_property
    def keywords(self) -> dict[str, Any]:
        """The options that reach the blend."""
        if isinstance(self.blend, Mode):
            return options_of(self.blend, self.options)
        declared = self.mode.options.values() if self.mode else ()
        defaults = {option.name: option.default for option in declared if option.default is not REQUIRED}
        return self.blend.keywords(self.options, defaults)

    def __call__(self, dst: Pixels, src: Pixels) -> Pixels:
        if isinstance(self.blend, Routine):
            return self.blend(dst, src, self.keywords)
        return blend(dst, src, self.blend, format=self.format, src_format=self.src_format, **self.keywords)

    def attempt(self, dst: Pixels, src: Pixels, offsets: tuple[int, int] = (0, 0)) -> tuple[Pixels, Trespass | None]:
        """A call on one row, in which a write outside it is a finding and not an error."""
        if isinstance(self.blend, Routine):
            return self.blend.attempt(dst, src, self.keywords, offsets)
        return self(dst, src), None

    def reference(self, dst: Pixels, src: Pixels) -> Pixels:
        """The same as a call, for a few pixels. Nothing is compiled."""
        if isinstance(self.blend, Routine):
            return self(dst, src)
        recipe, numbers = settle(self.blend, self.format, self.src_format, self.keywords)
        return recipe.reference(dst, src, numbers)

    def instead(self, other: Mode | Routine) -> Self:
        """Another blend, on the same formats and options."""
        changed = replace(self, blend=other)
        for name in self.swept.keys() - changed.keywords.keys():
            raise ValueError(f"{name} cannot be swept, as {other.name} does not take it")
        return changed

    def __str__(self) -> str:
        reaching = {name: value for name, value in self.options.items() if name in self.keywords}
        return f"{self.blend.name}{spelled(self.mode, reaching)}, {self.src_format} onto {self.format}"


def options_of(mode: Mode, options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in mode.options or name in KEYS}


def spelled(mode: Mode | None, options: dict[str, Any]) -> str:
    def spell(name: str, value: Any) -> str:
        if isinstance(value, range):
            return f" {name}={value[0]}..{value[-1]}" + f" in steps of {value.step}" * (value.step != 1)
        is_color = mode and isinstance(mode.options.get(name), Color) and isinstance(value, int)
        return f" {name}=0x{value:08X}" if is_color else f" {name}={value}"

    return "".join(spell(name, value) for name, value in options.items())


def subject(
    blend: Mode | Routine,
    format: Format | str | None,
    src_format: Format | str | None,
    options: dict[str, Any],
    mode: Mode | None = None,
    wanted: Collection[str] = (),
) -> Subject:
    """Formats default as in `blend`. A function may be held against a `mode`, and options `wanted` elsewhere."""
    mode = blend if isinstance(blend, Mode) else mode
    format = find_format(format if format is not None else mode.format16 if mode and is_console(mode) else ARGB8888)
    src_format = usual_src_format(format) if src_format is None else find_format(src_format)
    options = {name: _plain(mode, name, value) for name, value in options.items()}
    of = Subject(blend, mode, format, src_format, options)
    if (count := math.prod(map(len, of.swept.values()))) > _MOST_SETTINGS:
        raise ValueError(f"a sweep has at most {_MOST_SETTINGS:,} settings, not {count:,}: give a shorter range")
    wanted = [*wanted, *(blend.names if isinstance(blend, Routine) else ())]
    if mode:
        for end in of.settings[0], of.settings[-1]:
            given = {name: value for name, value in end.options.items() if name in mode.options or name not in wanted}
            settle(mode, format, src_format, given)
    else:
        for name in options.keys() - {*wanted, *of.keywords}:
            raise ValueError(f"{blend.name} has no parameter {name!r}")
    return of.instead(blend)


def _plain(mode: Mode | None, name: str, value: Any) -> Any:
    """An option as a function gets it: a colour is an integer, and `"all"` is a range."""
    option = mode.options.get(name) if mode else None
    if isinstance(value, str) and value == "all":
        option = option or (OPACITY if name == OPACITY.name else None)
        if not isinstance(option, Number) or isinstance(option, Color | Pair):
            raise ValueError(f"{name} has no range of numbers to sweep: give one, as range(33) or 0..32")
        return range(option.lo, option.hi + 1)
    if isinstance(value, range):
        if not value:
            raise ValueError(f"there is no {name} in {value}")
        return value
    if isinstance(option, Color | Pair) and value is not None:
        return option.check(value) if isinstance(option, Pair) else option.check(value)[0]
    return value.item() if isinstance(value, np.generic) else value
