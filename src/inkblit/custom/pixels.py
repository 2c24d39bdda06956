"""`pixel_mode`: a formula with all that a built-in one has."""

import functools
import inspect
import itertools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal, TypeAlias, overload

from inkblit.custom.common import EVIDENCE, UserMode, plain
from inkblit.custom.parameters import Values, options_of
from inkblit.engines import find_ideal
from inkblit.formats import Format, find_format
from inkblit.formula.checking import check
from inkblit.formula.recipe import Recipe
from inkblit.lanes.expr import Int
from inkblit.lanes.ops import operand
from inkblit.mode import Formula, IdealLike, Mode, eight_bits, screen_fields
from inkblit.ops import clamp
from inkblit.options import Choice, Number
from inkblit.pixel import Paint, Pixel

Function: TypeAlias = Callable[..., Int | Paint]
Fields: TypeAlias = Literal["screen", "bytes", "own"]

_DEPTHS = {"screen": screen_fields, "bytes": eight_bits, "own": None}
_USUAL_FORMATS = ("argb8888", "rgb565")


@overload
def pixel_mode(
    function: Function,
    *,
    options: Mapping[str, Values] | None = None,
    fields: Fields = "screen",
    formats: Format | str | Iterable[Format | str] = _USUAL_FORMATS,
    ideal: IdealLike | None = None,
) -> Mode: ...
@overload
def pixel_mode(
    *,
    options: Mapping[str, Values] | None = None,
    fields: Fields = "screen",
    formats: Format | str | Iterable[Format | str] = _USUAL_FORMATS,
    ideal: IdealLike | None = None,
) -> Callable[[Function], Mode]: ...
def pixel_mode(
    function: Function | None = None,
    *,
    options: Mapping[str, Values] | None = None,
    fields: Fields = "screen",
    formats: Format | str | Iterable[Format | str] = _USUAL_FORMATS,
    ideal: IdealLike | None = None,
) -> Any:
    """Make a mode of `function(d, s, **options)`, which gets two `Pixel`s and gives one colour, or a `Paint`.

    `options` gives each further parameter's values: a `range`, a tuple of choices, or `"color"`. `opacity`, `color`
    and `tint` need no entry. Colours have the destination's widths, unless `fields` is `"bytes"` or `"own"`.
    It is checked now on each of `formats`, and on any other pair of formats when that is first used.
    """
    screens = [find_format(each) for each in ([formats] if isinstance(formats, Format | str) else formats)]
    decorator = functools.partial(pixel_mode, options=options, fields=fields, formats=screens, ideal=ideal)
    if function is None:
        return decorator
    if not callable(function):
        raise TypeError(f"pixel_mode takes a function f(d, s, **options), not {function!r}")
    name = getattr(function, "__name__", "formula")
    settings = options_of(name, plain(function), options or {})
    mode = UserMode(
        name,
        _painting(plain(function)),
        settings,
        inspect.getdoc(function) or "",
        EVIDENCE,
        depths=_DEPTHS[Choice("fields", tuple(_DEPTHS)).check(fields)],
        ideal=None if ideal is None else find_ideal(ideal, settings),
        function=function,
        decorator=decorator,
    )
    return replace(mode, formula=_checked(mode, screens))


def _painting(function: Function) -> Formula:
    def formula(d: Pixel, s: Pixel, **options: Any) -> Paint:
        result = function(d, s, **options)
        c, a, spare, where = Paint(*result) if isinstance(result, tuple) else Paint(result)
        a, spare = (None if part is None else operand(part) for part in (a, spare))
        return Paint(operand(c), a, spare, operand(where))

    return formula


def _checked(mode: Mode, screens: list[Format]) -> Formula:
    """The formula of `mode`, which runs only on formats that it has passed on."""
    numbers = tuple(option for option in mode.options.values() if isinstance(option, Number))
    choices = {name: option.values for name, option in mode.options.items() if isinstance(option, Choice)}

    @functools.cache
    def is_proven(format: Format, src_format: Format, *chosen: Any) -> bool:
        return check(Recipe(mode, format, src_format, tuple(zip(choices, chosen, strict=True)), numbers))

    def formula(d: Pixel, s: Pixel, **options: Any) -> Paint:
        is_in_range = is_proven(d.format, s.format, *(options[name] for name in choices))
        paint = mode.formula(d, s, **options)
        if is_in_range:
            return paint
        # A result that the sample missed must not spill into the next field.
        return paint._replace(c=clamp(paint.c, 0, d.max), a=None if paint.a is None else clamp(paint.a, 0, d.a_max))

    for screen, *chosen in itertools.product(screens, *choices.values()):
        is_proven(screen, screen, *chosen)
    return formula
