"""Refuse a check that a plain copy would pass, only because a format or an option was left unsaid."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from inkblit.accuracy.samples import sample
from inkblit.accuracy.subject import Subject
from inkblit.engines import find_mode
from inkblit.formats import ARGB8888
from inkblit.mode import Mode
from inkblit.options import Number

_PIXELS = 512
_COPIES = ("exact.copy", "directdraw.copy")
"""Between depths, a copy may round or drop bits."""


def is_copy(of: Subject) -> bool:
    """Whether every setting gives the source's colour."""
    dst, src = sample(of, _PIXELS)
    copies = [replace(of, blend=find_mode(name), options={}).reference(dst, src) for name in _COPIES]
    results = (one.reference(dst, src) for one in of.settings)
    return all(any(_same_colors(of, result, copy) for copy in copies) for result in results)


def refuse_a_copy(of: Subject, states_source: bool, states_options: bool = False) -> None:
    """A mode that is nothing but a copy passes, and so does one that the caller has made a copy outright."""
    if isinstance(of.blend, Mode):
        remedies = list(_remedies(of, of.blend, states_source, states_options)) if is_copy(of) else []
        if remedies:
            lacks = f", as {of.src_format} has no alpha" * (not of.src_format.alpha)
            raise ValueError(f"{of} is a plain copy{lacks}, so this would prove nothing. Give {' or '.join(remedies)}.")
    elif not (states_source or of.options):
        dst, src = sample(of, _PIXELS)
        if is_copy(of) or _same_colors(of, of(dst, src), dst):
            raise ValueError(
                f"{of} only copies one of its rows, so this would prove nothing. "
                "Give its options, such as opacity='all', or state its src_format."
            )


def _remedies(of: Subject, mode: Mode, states_source: bool, states_options: bool) -> Iterator[str]:
    if not states_source and _blends(replace(of, src_format=ARGB8888)):
        yield "src_format='argb8888' (--src-format argb8888)"
    for name, option in mode.options.items():
        unsaid = name not in of.options and not states_options
        if unsaid and type(option) is Number and _blends(replace(of, options=of.options | {name: _middle(option)})):
            yield f"{name}='all' (--option {name}=all)"


def _middle(option: Number) -> int:
    return (option.lo + option.hi) // 2


def _blends(of: Subject) -> bool:
    """Whether the destination shows in the result."""
    dst, src = sample(of, _PIXELS)
    one = of.settings[len(of.settings) // 2]
    with suppress(ValueError):  # a mode may refuse an option between some formats
        return not _same_colors(of, one.reference(dst, src), one.reference(dst ^ of.format.color_mask, src))
    return False


def _same_colors(of: Subject, first: np.ndarray, second: np.ndarray) -> bool:
    return not np.any((first ^ second) & of.format.color_mask)
