"""Check the positions, sizes and rectangles that callers give."""

import math
import operator
from typing import Any

import numpy as np

from inkblit.kernels.records import FAR
from inkblit.mode import Mode
from inkblit.options import if_whole

Rect = tuple[int, int, int, int]
"""`(x, y, width, height)`"""


def _parts(value: Any) -> tuple[Any, ...]:
    is_sequence = type(value) is tuple or (np.iterable(value) and not isinstance(value, (str, bytes)))
    return tuple(value) if is_sequence else ()


def _integers(name: str, value: Any, shape: str) -> tuple[int, ...]:
    whole = int if hasattr(value, "topleft") else operator.index  # pygame cuts an FRect's fractions off
    try:
        parts = tuple(map(whole, _parts(value)))
    except (TypeError, ValueError, OverflowError):
        parts = ()
    if len(parts) != shape.count(",") + 1:
        raise TypeError(f"{name} must be {shape} in whole pixels, not {value!r}")
    if parts[-1] < 0 or parts[-2] < 0:
        raise ValueError(f"{name} {value!r} has a negative width or height")
    return parts


def size(value: Any, name: str = "size") -> tuple[int, int]:
    width, height = _integers(name, value, "(width, height)")
    return width, height


def rectangle(value: Any, nearest: int = -FAR) -> Rect:
    """With its edges brought within reach of compiled code, and no nearer the origin than `nearest`."""
    parts = _parts(value)
    if len(parts) != 4 or {*map(type, parts)} != {int} or parts[2] < 0 or parts[3] < 0:
        if len(parts) == 2 and all(len(_parts(part)) == 2 for part in parts):  # as pygame allows
            parts = (*parts[0], *parts[1])
        given = value if hasattr(value, "topleft") or not parts else tuple(map(if_whole, parts))
        parts = _integers("area", given, "(x, y, width, height)")
    x, y, width, height = parts
    if nearest <= x and nearest <= y and x + width <= FAR and y + height <= FAR:
        return x, y, width, height
    left, top, right, bottom = (min(max(edge, nearest), FAR) for edge in (x, y, x + width, y + height))
    return left, top, right - left, bottom - top


def part_of(room: tuple[int, int], area: Any) -> Rect:
    x, y, width, height = rect = rectangle(area)
    if x < 0 or y < 0 or x + width > room[0] or y + height > room[1]:
        raise ValueError(f"area {rect} reaches outside the {room[0]}x{room[1]} surface")
    return rect


def point(value: Any, name: str = "position") -> tuple[float, float]:
    """Of a pair, or of a rectangle's corner."""
    if isinstance(value, str | Mode) and name == "position":
        raise TypeError(f"position must be (x, y), not {value!r}: a mode comes third, or as mode=")
    parts = _parts(getattr(value, "topleft", value))
    if len(parts) not in (2, 4):
        raise TypeError(f"{name} must be (x, y), not {value!r}")
    if not all(isinstance(part, int | float | np.integer | np.floating) for part in parts):
        raise TypeError(f"{name} must be two numbers, not {value!r}")
    if not all(isinstance(part, int) or math.isfinite(part) for part in parts[:2]):
        raise ValueError(f"{name} {value!r} is not finite")
    x, y = (float(min(max(part, -FAR), FAR)) if isinstance(part, int) else float(part) for part in parts[:2])
    return x, y
