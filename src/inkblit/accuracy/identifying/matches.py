"""What `identify` returns."""

from dataclasses import dataclass
from typing import Any

from inkblit.accuracy.routines import Function, name_of
from inkblit.accuracy.subject import spelled
from inkblit.accuracy.words import percent
from inkblit.mode import Mode


@dataclass(frozen=True)
class Match:
    """A `mode` and its `options`, which `blend` takes as they are. It may also be a function that you gave."""

    mode: Mode | Function
    options: dict[str, Any]
    matching: float
    """The share that it reproduces of the pixels that the source covers."""
    max_difference: int
    """The most that it is off in any field, in steps."""
    mean_difference: float
    """The mean over those pixels of the same, by which near misses are ranked."""
    premultiplied: str | None = None
    """If the source had to be premultiplied: the mode that does so, or `"already"`."""

    @property
    def name(self) -> str:
        """Of the mode or function."""
        return name_of(self.mode)

    def __str__(self) -> str:
        notes = [self.name + spelled(self.mode if isinstance(self.mode, Mode) else None, self.options)]
        if self.premultiplied:
            how = "as it is" if self.premultiplied == "already" else f"by {self.premultiplied}"
            notes.append(f"with the source premultiplied {how}")
        if self.max_difference:
            notes.append(f"off by {self.mean_difference:.2f} on average and {self.max_difference} at most")
        return f"{percent(self.matching):>10}  {', '.join(notes)}"


class Matches(list[Match]):
    """Best first. After those that fit come the nearest that do not."""

    alpha_compared = True
    """False if the pictures were opaque, so that only colour was compared."""
    position: tuple[int, int] = (0, 0)
    """Where the source's top left corner lay, as `(x, y)`."""

    @property
    def best(self) -> list[Match]:
        """The matches that tie for first place."""
        return [match for match in self if match.mean_difference == self[0].mean_difference]

    @property
    def fits(self) -> bool:
        """Whether the best reproduce every pixel."""
        return bool(self) and self[0].matching == 1

    def __str__(self) -> str:
        if not self.fits:
            lines = [f"Nothing fits: no mode reproduces every pixel. {'The nearest:' if self else 'None comes near.'}"]
            lines += [*map(str, self), "Formats and colour keys are not searched: state any that the program used."]
        else:
            ties, rest = len(self.best), self[len(self.best) :]
            verdict = "One match reproduces" if ties == 1 else f"{ties} matches tie. Each reproduces"
            lines = [f"{verdict} every pixel:", *map(str, self.best), *["The nearest others:"][: len(rest)]]
            lines += map(str, rest)
        lines += [f"The source lay at {self.position}."] * (self.position != (0, 0))
        return "\n".join(lines + ["Only colour was compared, as the pictures are opaque."] * (not self.alpha_compared))
