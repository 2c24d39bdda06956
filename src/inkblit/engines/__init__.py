"""The built-in modes. Each engine's module holds formulas and nothing else."""

import copyreg
from typing import Any

from inkblit.engines import consoles, directdraw, exact, kirikiri, mmf2, sphere
from inkblit.messages import unknown
from inkblit.mode import Mode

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


def _pickled(mode: Mode) -> tuple[Any, ...]:
    """A built-in mode's formula is a closure, so it goes by name."""
    return (find_mode, (mode.name,)) if _BY_NAME.get(mode.name) is mode else (Mode, tuple(vars(mode).values()))


copyreg.pickle(Mode, _pickled)
