"""What `measure` returns."""

from dataclasses import dataclass
from typing import NamedTuple

from inkblit.accuracy.errors import Worst
from inkblit.accuracy.words import percent


class Bias(NamedTuple):
    red: float
    green: float
    blue: float

    def __str__(self) -> str:
        return ", ".join(f"{name} {_signed(bias)}" for name, bias in self._asdict().items())


@dataclass(frozen=True)
class Report:
    """From `measure`. A level is 1/255 of white in every format. A step is one value of the destination's field."""

    subject: str
    covers: str
    """What was tried on an opaque destination, in words."""
    exhaustive: bool
    inputs: int
    """How many inputs of one channel were tried, without those whose ideal is undefined."""
    max_error: float
    """Of colour on an opaque destination, in levels."""
    bias: float
    """The mean error in levels, with its sign."""
    channel_bias: Bias
    """The same for `red`, `green` and `blue`, which shows a tint."""
    wrong_share: float
    """The share of results that are not the nearest value."""
    max_steps: int
    """The furthest that a result is from the nearest value."""
    worst: Worst
    """An input with the largest error."""
    exact_at_alpha_0: bool | None
    """Whether a clear source always gives the nearest value."""
    exact_at_alpha_255: bool | None
    """Whether a solid source does."""
    neutral: str | None
    """The colour that ideally changes nothing."""
    neutral_exact: bool | None
    """Whether it does change nothing."""
    keeps_same_color: bool | None
    """Whether a colour blended with itself stays the same, if ideally it does."""
    drift: float
    """The largest error in levels when one source is blended again and again."""
    drift_covers: str
    keeps_opaque: bool | None
    """Whether an opaque destination stays so."""
    ideal_alpha: str | None
    """What the result's alpha was measured against, in words."""
    translucent_covers: str | None
    alpha_error: float | None
    """The largest error of the result's alpha, in levels."""
    worst_alpha: Worst | None
    translucent_error: float | None
    """The largest error of colour on a translucent destination, where the ideal alpha is not 0."""
    worst_translucent: Worst | None

    def __str__(self) -> str:
        rows = {
            "inputs": f"{self.inputs:,}: {self.covers}",
            "max error": f"{self.max_error:.3f} levels",
            "bias": f"{_signed(self.bias)} levels: {self.channel_bias}",
            "not nearest": f"{percent(self.wrong_share)}, by at most {self.max_steps}" if self.max_steps else "never",
            "worst input": self.worst,
            "alpha 0": _verdict(self.exact_at_alpha_0),
            "alpha 255": _verdict(self.exact_at_alpha_255),
            "neutral": f"{self.neutral}, {_verdict(self.neutral_exact)}" if self.neutral else "none",
            "same colour": _verdict(self.keeps_same_color, "stays the same", "changes"),
            "drift": f"{self.drift:.2f} levels {self.drift_covers}",
            **self._alpha_rows(),
        }
        return "\n".join([self.subject, *(f"  {label:12} {text}" for label, text in rows.items())])

    def _alpha_rows(self) -> dict[str, str]:
        if self.keeps_opaque is None:
            return {}
        rows = {"opaque": "stays opaque" if self.keeps_opaque else "does not stay opaque"}
        if self.alpha_error is None:
            return rows | {"result alpha": "not measured, as the mode's follows no usual rule"}
        rows["result alpha"] = f"{self.alpha_error:.3f} levels from {self.ideal_alpha}: {self.worst_alpha}"
        if self.translucent_error is not None:
            rows["translucent"] = f"{self.translucent_error:.3f} levels: {self.worst_translucent}"
        return rows | {"": f"(on {self.translucent_covers})"}


def _signed(levels: float) -> str:
    return f"{round(levels, 3) + 0:+.3f}"


def _verdict(holds: bool | None, yes: str = "exact", no: str = "not exact") -> str:
    return "does not apply" if holds is None else yes if holds else no
