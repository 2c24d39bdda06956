"""A mode: a formula, its options, and what is known about it."""

import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Concatenate, TypeVar

import numpy as np
from numpy.typing import NDArray

from inkblit.formats import Format
from inkblit.options import Option
from inkblit.pixel import Float, Paint

Formula = Callable[..., Paint]
F = TypeVar("F", bound=Formula)

Ideal = Callable[..., Float]

Depths = Callable[[Format], tuple[int, ...]]
"""Given the destination's format, the bits of red, green and blue that a formula works in."""


def eight_bits(format: Format) -> tuple[int, ...]:
    return (8, 8, 8)


def screen_fields(format: Format) -> tuple[int, ...]:
    return format.depths


def fields_of_16_bit_screens(format: Format) -> tuple[int, ...]:
    return format.depths if format.bits <= 16 else (8, 8, 8)


@dataclass(frozen=True, eq=False, repr=False)
class Mode:
    """One way to blend. It is accepted wherever its name is, and equals that name."""

    name: str
    """Such as `"kirikiri.alpha"`."""
    formula: Formula
    """`formula(d, s, **options)`, from two `Pixel`s to a `Paint`."""
    options: Mapping[str, Option]
    """Its own options by name, each of which prints its range and default."""
    description: str
    """What it does."""
    evidence: str
    """What its rounding is known from."""
    depths: Depths | None = eight_bits
    """`None` leaves both pixels, alpha too, at the depths of their own formats."""
    reads_source: bool = True
    overwrites: bool = False
    """Whether a hole in the source is drawn as a pixel of 0, where it would leave the destination alone."""
    format16: str = "rgb565"
    """What a uint16 array holds when the caller does not say."""
    refuse: Callable[[Collection[str], Format, Format], None] | None = None
    """Raises for options that make no sense between a destination's and a source's format."""
    ideal: Ideal | None = None
    """`ideal(d, s, **options)`, from two `Real`s to the colour that the engine aims for on an opaque destination."""
    mixes_colors: bool = False
    """Whether each colour of the result draws on all three of the source's."""
    blend_flag: int = 0
    """The spare bit by which a source in `format16` asks to be blended."""
    fill_options: Mapping[str, int] = field(default_factory=dict)
    """Defaults that differ when the source is a fill's colour."""
    keyed_formula: Formula | None = None
    """Replaces `formula` in a draw that has a `key`, for an engine that then rounds differently."""
    surface_state: tuple[str, ...] = ("key", "opacity")
    """Which of a pygame Surface's colour key and `set_alpha` a draw takes as its `key` and `opacity`."""

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, str) and self.name == other)

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<Mode {self.name}>"


_Reals = NDArray[np.float64]
IdealLike = Mode | str | Callable[Concatenate[_Reals, _Reals, _Reals, ...], _Reals | float]
"""How a user gives an ideal: as the mode that has it, or as `f(d, s, a)` on real numbers from 0 to 255.

`f` may have further parameters, named after options.
"""


@dataclass
class Engine:
    """A family of modes that share a prefix."""

    name: str
    evidence: str
    modes: list[Mode] = field(default_factory=list)

    def add(self, name: str, description: str, formula: Formula, *options: Option, **traits: Any) -> None:
        traits.setdefault("evidence", self.evidence)
        by_name = {option.name: option for option in options}
        self.modes.append(Mode(f"{self.name}.{name}", formula, by_name, description, **traits))

    def mode(self, *options: Option, **traits: Any) -> Callable[[F], F]:
        """Add the decorated formula under its own name, described by its docstring."""

        def add(formula: F) -> F:
            self.add(formula.__name__, inspect.getdoc(formula) or "", formula, *options, **traits)
            return formula

        return add
