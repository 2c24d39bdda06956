"""`pixel_function` and `span_function`: any mode, inside the caller's own `@njit` loop."""

from functools import partial
from typing import Any, Protocol, Unpack

from inkblit.arrays import usual_src_format
from inkblit.drawing.arguments import Array, Integer, ModeOptions
from inkblit.engines import find_mode
from inkblit.formats import Format, find_format
from inkblit.formula.recipe import VARYING, settle
from inkblit.kernels.blend.embedded import Form, pixel_blender, span_blender
from inkblit.mode import Mode
from inkblit.options import REQUIRED, Number, whole_number


class PixelFunction(Protocol):
    numbers: tuple[str, ...]

    def __call__(self, dst: Integer, src: Integer, /, *numbers: Integer) -> int: ...


class SpanFunction(Protocol):
    numbers: tuple[str, ...]

    def __call__(self, dst_row: Array, src_row: Array | None, /, *mask_and_numbers: Array | Integer) -> None: ...


def pixel_function(
    mode: Mode | str, format: Format | str, *, src_format: Format | str | None = None, **fixed: Unpack[ModeOptions]
) -> PixelFunction:
    """`f(dst, src, *numbers) -> pixel`, for compiled code or plain Python.

    `numbers` are the mode's numeric options that are not `fixed`, in the order of `mode.options`, and may
    change on every call. `f.numbers` names them. Those with defaults may be left off the end.
    """
    function = pixel_blender(_forms(mode, format, src_format, dict(fixed), False))
    function.recreate = partial(pixel_function, mode, format, src_format=src_format, **fixed)
    return function


def span_function(
    mode: Mode | str,
    format: Format | str,
    *,
    src_format: Format | str | None = None,
    masked: bool = False,
    **fixed: Unpack[ModeOptions],
) -> SpanFunction:
    """`f(dst_row, src_row, *numbers)`, in place and in vectors, with `numbers` as for `pixel_function`.

    Rows are one-dimensional arrays of equal length; `src_row` may be `None` if the mode reads no source.
    If `masked`, it is `f(dst_row, src_row, mask_row, *numbers)`, and a zero byte leaves its pixel alone.
    """
    function = span_blender(_forms(mode, format, src_format, dict(fixed), bool(whole_number("masked", masked, 0, 1))))
    function.recreate = partial(span_function, mode, format, src_format=src_format, masked=masked, **fixed)
    return function


def _forms(
    mode: Mode | str, format: Format | str, src_format: Format | str | None, fixed: dict[str, Any], masked: bool
) -> list[Form]:
    """A form for each count of numbers that a call may have, fewest first."""
    mode, format = find_mode(mode), find_format(format)
    src_format = usual_src_format(format) if src_format is None else find_format(src_format)
    free = [option for name, option in mode.options.items() if isinstance(option, Number) and name not in fixed]
    fewest = max((i + 1 for i, option in enumerate(free) if option.default is REQUIRED), default=0)
    forms: list[Form] = []
    for count in range(fewest, len(free) + 1):
        varying = {option.name: VARYING for option in free[:count]}
        try:
            recipe, numbers = settle(mode, format, src_format, fixed | varying, masked)
        except ValueError:
            if not forms:
                raise
            break  # the mode does not take that option between these formats
        forms.append(Form(recipe, numbers, tuple(slot for option in free[:count] for slot in option.slots)))
    return forms
