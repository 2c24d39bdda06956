"""Find modes by pattern, and sort them into their engines."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

import inkblit as ib
from inkblit.mode import Mode
from inkblit.support.messages import unknown


def matching(pattern: str) -> list[Mode]:
    """The mode with this full name, or else those whose name or description it fits, in any case."""
    modes, wanted = ib.modes(), pattern.lower()

    def fits(text: str) -> bool:
        return wanted in text.lower() or fnmatchcase(text.lower(), wanted)

    found = [mode for mode in modes if mode.name == wanted]
    found = found or [mode for mode in modes if fits(mode.name) or fits(mode.description)]
    if not found:
        # Either half of a name is a pattern too, and a short typo is nearer to a half than to the whole.
        patterns = {part for mode in modes for part in (mode.name, *mode.name.split("."))}
        raise ValueError(unknown("mode", pattern, sorted(patterns)))
    return found


def engine_of(mode: Mode) -> str:
    return mode.name.partition(".")[0]


def by_engine(modes: Iterable[Mode]) -> dict[str, list[Mode]]:
    engines: dict[str, list[Mode]] = {}
    for mode in modes:
        engines.setdefault(engine_of(mode), []).append(mode)
    return engines
