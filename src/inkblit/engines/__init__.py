"""The built-in modes. Each engine's module holds formulas and their ideals, and nothing else."""

import copyreg
import inspect
from collections.abc import Callable, Collection
from fnmatch import fnmatchcase
from typing import Any

from inkblit.engines import consoles, directdraw, exact, kirikiri, mmf2, pillow, pixman, pygame, sphere
from inkblit.formats import ARGB8888
from inkblit.mode import Ideal, IdealLike, Mode
from inkblit.options import REQUIRED, Color
from inkblit.pixel import Float, Real
from inkblit.support.messages import unknown

ENGINES = (
    exact.ENGINE,
    kirikiri.SIMD,
    kirikiri.PORTABLE,
    mmf2.ENGINE,
    sphere.ENGINE,
    directdraw.ENGINE,
    consoles.SNES,
    consoles.GBA,
    consoles.PSX,
    pillow.ENGINE,
    pygame.ENGINE,
    pixman.ENGINE,
)
_BY_NAME = {mode.name: mode for engine in ENGINES for mode in engine.modes}


def modes() -> list[Mode]:
    """Every built-in mode, each with its `name`, `options`, `description` and `evidence`."""
    return list(_BY_NAME.values())


def find_mode(mode: Mode | str) -> Mode:
    if isinstance(mode, Mode):
        return mode
    if not isinstance(mode, str):
        raise TypeError(f"a mode is a name such as 'exact.over', or one of modes(), not {mode!r}")
    if mode not in _BY_NAME:
        raise ValueError(unknown("mode", mode, _BY_NAME))
    return _BY_NAME[mode]


def modes_like(pattern: Mode | str) -> list[Mode]:
    """A mode, or the built-in ones whose names fit a pattern such as `"kirikiri.ps_*"`."""
    fitting = [mode for name, mode in _BY_NAME.items() if isinstance(pattern, str) and fnmatchcase(name, pattern)]
    return fitting or [find_mode(pattern)]


def find_ideal(ideal: IdealLike, offered: Collection[str]) -> Ideal:
    """A user's choice of ideal, for a mode whose options are `offered`. `opacity` scales alpha unless it is taken."""
    if not isinstance(ideal, Mode | str):
        if not callable(ideal):
            raise TypeError(f"an ideal is a mode or a function f(d, s, a) on real numbers, not {ideal!r}")
        return _of_function(ideal, offered)
    owner = find_mode(ideal)
    stated = owner.ideal
    if stated is None:
        raise ValueError(f"{owner} states no ideal: give one, such as ideal='exact.over' or ideal=f(d, s, a)")
    defaults = {name: option.default for name, option in owner.options.items() if name not in offered}
    if missing := [name for name, default in defaults.items() if default is REQUIRED]:
        raise ValueError(f"the ideal of {owner} needs {missing[0]!r}, which the mode being measured lacks")

    def borrowed(d: Real, s: Real, **options: Any) -> Float:
        if "opacity" not in owner.options:
            s = s._replace(a=s.a * (options.get("opacity", 255) / 255))
        given = defaults | {name: value for name, value in options.items() if name in owner.options}
        return stated(d, s, **real_options(given, d.channel))

    return borrowed


def _of_function(function: Callable[..., Float], offered: Collection[str]) -> Ideal:
    """After `d`, `s` and `a`, it gets the options that it has parameters for."""
    taken = [name for name in list(inspect.signature(function).parameters)[3:] if name in offered]

    def ideal(d: Real, s: Real, **options: Any) -> Float:
        opacity = 255 if "opacity" in taken else options.get("opacity", 255)
        given = {name: options[name] for name in taken}
        return function(d.c * 255, s.c * 255, s.a * opacity, **given) / 255

    return ideal


def real_options(options: dict[str, Any], channel: int) -> dict[str, Any]:
    """An ideal gets a colour as a `Real`."""

    def real(color: Any) -> Real:
        alpha, *colors = (byte / 255 for byte in Color().check(color)[0].to_bytes(4))
        return Real(tuple(colors), alpha, channel, ARGB8888)

    colors = [name for name in ("color", "tint") if not isinstance(options.get(name), Real | None)]
    return options | {name: real(options[name]) for name in colors}


def _pickled(mode: Mode) -> tuple[Any, ...]:
    """A built-in mode's formula is a closure, so it goes by name."""
    return (find_mode, (mode.name,)) if _BY_NAME.get(mode.name) is mode else (Mode, tuple(vars(mode).values()))


copyreg.pickle(Mode, _pickled)
