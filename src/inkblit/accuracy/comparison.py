"""What `compare` returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Counterexample(NamedTuple):
    dst: int
    src: int
    expected: int
    got: int
    where: str
    channels: dict[str, tuple[int | None, ...]]
    """The four values above, for each channel."""
    options: dict[str, int]
    """The values of the options that were swept."""

    def __str__(self) -> str:
        def row(label: str, cells: Iterable[object]) -> str:
            return f"  {label:6}" + "".join(f"{'-' if cell is None else cell:>12}" for cell in cells)

        setting = "".join(f", with {name}={value}" for name, value in self.options.items())
        lines = [row("", self._fields[:4]), row("pixel", (f"{word:#x}" for word in self[:4]))]
        lines += [row(name, cells) + " <" * (cells[2] != cells[3]) for name, cells in self.channels.items()]
        return "\n".join([f"First counterexample, {self.where}{setting}:", *lines])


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
    trespass: str
    """How it wrote outside its row or changed its source, if it did."""

    @property
    def equal(self) -> bool:
        """Whether no pixel differed, and nothing else was written."""
        return not (self.mismatches or self.trespass)

    def __bool__(self) -> bool:
        return self.equal

    def __str__(self) -> str:
        lines = [f"{self.function} {'equals' if self.equal else 'differs from'} {self.subject}."]
        if self.trespass:
            lines += [f"It {self.trespass}."]
        if self.mismatches:
            lines += [f"{self.mismatches:,} of {self.pixels:,} pixels differ, by at most {self.max_difference}."]
        lines += [self.hint, str(self.counterexample or "")]
        return "\n".join([*filter(None, lines), f"Tried: {self.covers}."])
