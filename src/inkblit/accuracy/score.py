"""What `compare` has found so far."""

import numpy as np

from inkblit.accuracy.comparison import Counterexample
from inkblit.accuracy.guards import Trespass
from inkblit.accuracy.subject import Subject
from inkblit.accuracy.words import gaps, named_fields, value
from inkblit.drawing.buffers import Pixels
from inkblit.formats import Field


class Score:
    """Of the function `theirs`, on the bits in `mask`."""

    def __init__(self, theirs: Subject, mask: int) -> None:
        self.format, self.src_format, self.mask = theirs.format, theirs.src_format, mask
        self.pixels = self.mismatches = self.max_difference = self.differing_bits = 0
        self.wrong_on_opaque = self.wrong_alone = self.depends_on_layout = False
        self.mismatch: Counterexample | None = None
        self.trespass: tuple[Trespass, Counterexample] | None = None
        self.fields = {name: field for name, field in named_fields(self.format).items() if field.mask & mask}
        if spare := self.format.spare_mask & mask:
            self.fields["spare"] = Field.of(spare)

    def add(
        self, theirs: Subject, dst: Pixels, src: Pixels, expected: Pixels, where: str, offsets: tuple[int, int] = (0, 0)
    ) -> Pixels:
        """Run one row, and return its result. In `where`, `{}` stands for the number of the pixel."""
        got, trespass = theirs.attempt(dst, src, offsets)
        if trespass and (not self.trespass or trespass.length < self.trespass[0].length):
            self.trespass = trespass, _trespassing(trespass, dst, src, theirs.setting)
        differing = (expected ^ got) & self.mask
        self.pixels += dst.size
        if differing.any():
            wrong = np.flatnonzero(differing)
            self._count(dst[wrong], expected[wrong], got[wrong])
            if not self.mismatch:
                at = slice(wrong[0], wrong[0] + 1)
                words = [row[at].item() for row in (dst, src, expected, got)]
                self.mismatch = self._example(words, where.format(at.start), theirs.setting)
                self.wrong_alone = bool((theirs.attempt(dst[at], src[at])[0] ^ expected[at]) & self.mask)
        return got

    def _count(self, dst: Pixels, expected: Pixels, got: Pixels) -> None:
        self.mismatches += dst.size
        self.differing_bits |= int(np.bitwise_or.reduce(expected ^ got)) & self.mask
        self.wrong_on_opaque |= bool(np.any(dst & self.format.alpha == self.format.alpha))
        self.max_difference = max(self.max_difference, int(gaps(expected, got, list(self.fields.values())).max()))

    def _example(self, words: list[int], where: str, setting: dict[str, int]) -> Counterexample:
        dst, src, expected, got = words
        source = {name: value(src, field) for name, field in named_fields(self.src_format).items()}
        channels: dict[str, tuple[int | None, ...]] = {
            name: (value(dst, field), source.get(name), value(expected, field), value(got, field))
            for name, field in self.fields.items()
        }
        if "alpha" in source:
            channels.setdefault("alpha", (None, source["alpha"], None, None))
        return Counterexample(dst, src, expected, got, where, channels, setting)

    @property
    def counterexample(self) -> Counterexample | None:
        return self.mismatch or (self.trespass[1] if self.trespass else None)

    @property
    def hint(self) -> str:
        if self.depends_on_layout:
            return "Its results change with the length or alignment of the row."
        if not self.mismatches:
            return ""
        if not self.wrong_alone:
            return "It gets this pixel right by itself, so its neighbours or its place in the row matter."
        if not self.differing_bits & ~self.format.alpha:
            return "Only alpha differs. To leave it out, give alpha=False or --no-alpha."
        if not self.wrong_on_opaque:
            return "It agrees on opaque destinations. If it is meant for those alone, use a format without alpha."
        return ""


def _trespassing(trespass: Trespass, dst: Pixels, src: Pixels, setting: dict[str, int]) -> Counterexample:
    """The row's nearest pixels are the inputs, and the word that changed is the result."""
    nearest = min(max(trespass.pixel, 0), dst.size - 1)
    where = f"at {trespass.side}[{trespass.pixel}] of a row of {trespass.length}, which must stay as it was"
    return Counterexample(int(dst[nearest]), int(src[nearest]), trespass.old, trespass.new, where, {}, setting)
