"""What `identify` returns."""

from dataclasses import dataclass
from typing import Any

from inkblit.accuracy.measuring import percent
from inkblit.accuracy.subject import spelled
from inkblit.mode import Mode


@dataclass(frozen=True)
class Match:
    """A `mode` and its `options`, which `blend` takes as they are."""

    mode: Mode
    options: dict[str, Any]
    matching: float
    """The share of the pixels that it reproduces."""

    def __str__(self) -> str:
        return f"{percent(self.matching):>10}  {self.mode}{spelled(self.mode, self.options)}"


class Matches(list[Match]):
    """Best first. After those that fit come the nearest that do not."""

    alpha_compared = True
    """False if the pictures were opaque, so that only colour was compared."""

    @property
    def best(self) -> list[Match]:
        """The matches that tie for first place."""
        return [match for match in self if match.matching == self[0].matching]

    @property
    def fits(self) -> bool:
        """Whether the best reproduce every pixel."""
        return bool(self) and self[0].matching == 1

    def __str__(self) -> str:
        if not self.fits:
            near = [str(match) for match in self if match.matching >= 0.01]
            lines = [f"Nothing fits: no mode reproduces every pixel. {'The nearest:' if near else 'None comes near.'}"]
            lines += [*near, "Formats and colour keys are not searched: state any that the program used."]
        else:
            ties, rest = len(self.best), self[len(self.best) :]
            verdict = "One match reproduces" if ties == 1 else f"{ties} matches tie. Each reproduces"
            lines = [f"{verdict} every pixel:", *map(str, self.best), *["The nearest others:"][: len(rest)]]
            lines += map(str, rest)
        return "\n".join(lines + ["Only colour was compared, as the pictures are opaque."] * (not self.alpha_compared))
