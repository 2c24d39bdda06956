"""`compare`: whether a user's function gives a mode's bits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Unpack

import numpy as np

from inkblit.accuracy.inputs import sample, sweep
from inkblit.accuracy.subject import Function, Subject, name_of, run, subject, tracked
from inkblit.accuracy.words import gaps, meaningful_bits, named_fields, value
from inkblit.arrays import blend
from inkblit.drawing.arguments import ModeOptions, Progress
from inkblit.drawing.buffers import Pixels
from inkblit.engines import find_mode
from inkblit.formats import Field, Format
from inkblit.mode import Mode

_SAMPLE = 1 << 20
_LENGTHS = (*range(1, 68), 127, 128, 129, 255, 256, 257, 1023)
_LINE = 64
"""Rows start at every pixel's offset from a boundary of this many bytes."""


class Counterexample(NamedTuple):
    dst: int
    src: int
    expected: int
    got: int
    where: str
    channels: dict[str, tuple[int | None, ...]]
    """The four values above, for each channel."""

    def __str__(self) -> str:
        def row(label: str, cells: Any) -> str:
            return f"  {label:6}" + "".join(f"{'-' if cell is None else cell:>12}" for cell in cells)

        lines = [row("", self._fields[:4]), row("pixel", (f"{word:#x}" for word in self[:4]))]
        lines += [row(name, cells) + " <" * (cells[2] != cells[3]) for name, cells in self.channels.items()]
        return "\n".join([f"First counterexample, {self.where}:", *lines])


@dataclass(frozen=True)
class Comparison:
    """True if `equal`. The counts are of pixels, and the difference is in steps of one field."""

    function: str
    subject: str
    covers: str
    """What was tried, in words."""
    pixels: int
    mismatches: int
    max_difference: int
    counterexample: Counterexample | None
    """The first pixel that differed, with its `dst`, `src`, `expected` and `got`."""
    depends_on_layout: bool
    """Whether some pixel's result changed with the length or alignment of its row."""
    hint: str
    """A likely cause of the difference, or nothing."""

    @property
    def equal(self) -> bool:
        """Whether no pixel differed."""
        return not self.mismatches

    def __bool__(self) -> bool:
        return self.equal

    def __str__(self) -> str:
        lines = [f"{self.function} {'equals' if self.equal else 'differs from'} {self.subject}."]
        if not self.equal:
            lines += [f"{self.mismatches:,} of {self.pixels:,} pixels differ, by at most {self.max_difference}."]
            lines += [self.hint, str(self.counterexample)]
        return "\n".join([*filter(None, lines), f"Tried: {self.covers}."])


class _Score:
    def __init__(self, of: Subject, mask: int) -> None:
        self.of, self.mask = of, mask
        self.pixels = self.mismatches = self.max_difference = 0
        self.differing_bits = 0
        self.first: Counterexample | None = None
        self.fields = {name: field for name, field in named_fields(of.format).items() if field.mask & mask}
        if spare := of.format.spare_mask & mask:
            self.fields["spare"] = Field.of(spare)

    def add(self, dst: Pixels, src: Pixels, expected: Pixels, got: Pixels, where: str) -> None:
        wrong = np.flatnonzero((expected ^ got) & self.mask)
        self.pixels, self.mismatches = self.pixels + dst.size, self.mismatches + wrong.size
        if wrong.size:
            self.differing_bits |= int(np.bitwise_or.reduce(expected ^ got)) & self.mask
            steps = gaps(expected[wrong] & self.mask, got[wrong] & self.mask, list(self.fields.values()))
            self.max_difference = max(self.max_difference, int(steps.max()))
            words = [int(row[wrong[0]]) for row in (dst, src, expected, got)]
            self.first = self.first or self._example(words, where.format(wrong[0]))

    def _example(self, words: list[int], where: str) -> Counterexample:
        dst, src, expected, got = words
        source = {name: value(src, field) for name, field in named_fields(self.of.src_format).items()}
        channels: dict[str, tuple[int | None, ...]] = {
            name: (value(dst, field), source.get(name), value(expected, field), value(got, field))
            for name, field in self.fields.items()
        }
        if "alpha" in source:
            channels.setdefault("alpha", (None, source["alpha"], None, None))
        return Counterexample(dst, src, expected, got, where, channels)


def compare(
    function: Function | Mode | str,
    mode: Mode | str,
    *,
    format: Format | str | None = None,
    src_format: Format | str | None = None,
    alpha: bool = True,
    progress: Progress | None = None,
    **options: Unpack[ModeOptions],
) -> Comparison:
    """Run `function(dst, src)` against a mode: on every input of a channel, a sample, and rows of many layouts.

    It gets one-dimensional arrays of packed pixels, and returns the result, or nothing if it changed `dst`.
    It may also be another mode. Spare bits are not compared, and with `alpha=False` nor is alpha.
    """
    mode = find_mode(mode)
    of = subject(mode, format, src_format, dict(options))
    name, function = _as_function(function, of)
    mask = meaningful_bits(mode, of.format) & ~(0 if alpha else of.format.alpha)
    score, theirs, inputs = _Score(of, mask), replace(of, function=function), sweep(of)
    for step in tracked(inputs.steps, progress):
        dst, src = (words.ravel() for words in inputs.slab(step).words)
        score.add(dst, src, of(dst, src), theirs(dst, src), "on an opaque destination")
    agrees_on_sweep = not score.mismatches

    dst, src = sample(of, _SAMPLE)
    expected, in_one_row = of(dst, src), theirs(dst, src)
    score.add(dst, src, expected, in_one_row, "in the sample")
    only_translucent = agrees_on_sweep and score.mismatches and of.format.alpha
    if only_translucent:
        solid = dst & of.format.alpha == of.format.alpha
        only_translucent = not np.any((expected ^ in_one_row)[solid] & mask)

    depends_on_layout = False
    for part, offsets in _rows(dst.itemsize):
        got = run(function, _placed(dst[part], offsets[0]), _placed(src[part], offsets[1]))
        depends_on_layout |= bool(np.any((got ^ in_one_row[part]) & mask))
        where = f"at pixel {{}} of a row of {got.size}, which starts {offsets[0]} pixels past a {_LINE}-byte boundary"
        score.add(dst[part], src[part], expected[part], got, where)

    hint = ""
    if depends_on_layout:
        hint = "Its results change with the length or alignment of the row."
    elif score.mismatches and not score.differing_bits & ~of.format.alpha:
        hint = "Only alpha differs. To leave it out, give alpha=False or --no-alpha."
    elif only_translucent:
        hint = "It agrees on opaque destinations. If it is meant for those alone, use a format without alpha."
    covers = (
        f"{inputs.description}; a sample of {_SAMPLE:,} whole pixels; "
        f"rows of {len(_LENGTHS)} lengths at each alignment within {_LINE} bytes"
    )
    counts = score.pixels, score.mismatches, score.max_difference
    return Comparison(name, str(of), covers, *counts, score.first, depends_on_layout, hint)


def _as_function(function: Function | Mode | str, of: Subject) -> tuple[str, Function]:
    if not isinstance(function, Mode | str):
        if not callable(function):
            raise TypeError(f"compare takes a function(dst, src) or a mode, not {function!r}")
        return name_of(function), function
    other = find_mode(function)
    shared = {name: given for name, given in of.options.items() if name in (*other.options, "key", "dst_key")}
    return other.name, lambda dst, src: blend(dst, src, other, format=of.format, src_format=of.src_format, **shared)


def _rows(itemsize: int) -> Iterator[tuple[slice, tuple[int, int]]]:
    """Parts of the sample, and where to put the destination and the source."""
    start, offsets = 0, _LINE // itemsize
    for length in _LENGTHS:
        for offset in range(offsets):
            yield slice(start, start + length), (offset, (offset + length // 2) % offsets)
            start += length


def _placed(row: Pixels, offset: int) -> Pixels:
    """A copy that starts `offset` pixels past a boundary, with room around it for a function that overruns."""
    room = np.zeros(row.size + 4 * _LINE, row.dtype)
    start = _LINE + -room.ctypes.data % _LINE // row.itemsize + offset
    room[start : start + row.size] = row
    return room[start : start + row.size]
