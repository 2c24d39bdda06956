"""Packed words, taken apart by channel."""

from typing import Any

import numpy as np

from inkblit.formats import Field, Format
from inkblit.mode import Mode

COLORS = ("red", "green", "blue")


def value(words: Any, field: Field) -> Any:
    return words >> field.shift & (1 << field.bits) - 1


def named_fields(format: Format) -> dict[str, Field]:
    alpha = {"alpha": Field.of(format.alpha)} if format.alpha else {}
    return dict(zip(COLORS, format.colors, strict=True)) | alpha


def gaps(first: Any, second: Any, fields: list[Field]) -> Any:
    """The largest difference between two arrays of words, in any one field of each pixel."""
    return np.max([abs(value(first, field).astype(np.int16) - value(second, field)) for field in fields], axis=0)


def is_console(mode: Mode) -> bool:
    return mode.format16 != "rgb565"


def meaningful_bits(mode: Mode | None, format: Format) -> int:
    """Spare bits mean nothing, but for bit 15 on a console."""
    flagged = mode is not None and is_console(mode) and format == mode.format16
    return format.color_mask | format.alpha | (format.spare_mask if flagged else 0)


def padding(format: Format) -> int:
    """The spare bits of an input: a spare byte is 255, so that code which takes it for alpha sees opaque."""
    return format.spare_mask if format.bits == 32 else 0


def percent(share: float) -> str:
    """It is 0% or 100% only if that is exactly so."""
    if 0 < share < 0.0005:
        return f"{np.format_float_positional(100 * share, 1, fractional=False)}%"
    return "over 99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"
