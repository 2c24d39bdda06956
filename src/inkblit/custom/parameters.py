"""A mode's options, from its function's parameters and what the user says of their values."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Literal, TypeAlias

from inkblit.options import OPACITY, REQUIRED, TINT, Choice, Color, Number, Option

Values: TypeAlias = range | tuple[str | int, ...] | Literal["color"]

_USUAL: dict[str, Option] = {option.name: option for option in (OPACITY, TINT, Color())}
_TAKEN = frozenset(
    {"dst", "src", "cover", "out", "mode", "format", "src_format", "position", "positions", "area", "masked"}
    | {"key", "dst_key", "flip_x", "flip_y", "palette_offset", "fill_color", "progress", "ideal"}
    | {"mask", "priority", "priority_plane", "write_priority"}
    | {"angle", "scale", "scale_x", "scale_y", "origin", "filter"}
)
"""The calls that take a mode's options have these of their own."""
_LIMIT = 1 << 31


def options_of(name: str, function: Callable[..., Any], declared: Mapping[str, Values]) -> dict[str, Option]:
    signature = inspect.signature(function)
    parameters = list(signature.parameters.values())[2:]
    try:
        signature.bind(0, 0, **{parameter.name: 0 for parameter in parameters})
    except TypeError:
        raise TypeError(f"{name} must take (d, s), the destination and the source, and then its options") from None
    for unused in declared.keys() - {parameter.name for parameter in parameters}:
        raise TypeError(f"{name} has no parameter for the option {unused!r}")
    try:
        return {each.name: _with_default(_option(each.name, declared), each.default) for each in parameters}
    except (TypeError, ValueError) as error:
        raise type(error)(f"{name}: {error}") from None


def _option(name: str, declared: Mapping[str, Values]) -> Option:
    if name in _TAKEN:
        raise ValueError(f"an option cannot be called {name!r}, which has a meaning in every mode")
    match declared.get(name):
        case None if name in _USUAL:
            return _USUAL[name]
        case range(start=start, stop=stop, step=1) if -_LIMIT <= start < stop <= _LIMIT:
            return Number(name, start, stop - 1)
        case "color":
            return Color(name)
        case tuple() | list() as values if values and all(isinstance(value, str | int) for value in values):
            return Choice(name, tuple(values), REQUIRED)
    raise TypeError(
        f"options must give the values of {name!r}: a range of 32-bit integers such as range(33), "
        'a tuple of choices, or "color"'
    )


def _with_default(option: Option, default: Any) -> Option:
    if default is inspect.Parameter.empty:
        return option
    return replace(option, default=option.check(default) if isinstance(option, Choice) else option.check(default)[0])
