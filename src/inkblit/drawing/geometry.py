"""Check the positions, sizes and rectangles that callers give."""

import math
import operator
from typing import Any

import numpy as np

from inkblit.drawing.raster import Raster, Rect
from inkblit.kernels.records import FAR
from inkblit.mode import Mode


def _parts(name: str, value: Any, shape: str) -> tuple[Any, ...]:
    is_sequence = type(value) is tuple or (np.iterable(value) and not isinstance(value, str | bytes))
    parts = tuple(value) if is_sequence else ()
    if len(parts) != shape.count(",") + 1:
        raise TypeError(f"{name} must be {shape}, not {value!r}")
    return parts


def _integers(name: str, value: Any, shape: str) -> tuple[int, ...]:
    try:
        parts = tuple(map(operator.index, _parts(name, value, shape)))
    except TypeError:
        raise TypeError(f"{name} must be {shape} in whole pixels, not {value!r}") from None
    if parts[-1] < 0 or parts[-2] < 0:
        raise ValueError(f"{name} {value!r} has a negative width or height")
    return parts


def size(value: Any, name: str = "size") -> tuple[int, int]:
    width, height = _integers(name, value, "(width, height)")
    return width, height


def rectangle(name: str, value: Any) -> Rect:
    x, y, width, height = _integers(name, value, "(x, y, width, height)")
    return x, y, width, height


def _coordinate(value: Any, position: Any) -> int:
    if type(value) is int and -FAR <= value <= FAR:
        return value
    if isinstance(value, (float, np.floating)):
        if not math.isfinite(value):
            raise ValueError(f"position {position!r} is not finite")
        value = math.floor(value)
    elif not isinstance(value, int | np.integer):
        raise TypeError(f"position must be two numbers, not {position!r}")
    return -FAR if value < -FAR else FAR if value > FAR else int(value)


def point(position: Any) -> tuple[int, int]:
    """Whole coordinates, rounded down."""
    if isinstance(position, (str, Mode)):
        raise TypeError(f"position must be (x, y), not {position!r}: a mode comes third, or as mode=")
    x, y = _parts("position", getattr(position, "topleft", position), "(x, y)")  # as pygame takes a Rect
    return _coordinate(x, position), _coordinate(y, position)


def area_in(raster: Raster, area: Any, role: str = "source") -> Rect:
    if area is None:
        return raster.area
    x, y, width, height = rect = rectangle("area", area)
    if x < 0 or y < 0 or x + width > raster.width or y + height > raster.height:
        raise ValueError(f"area {rect} reaches outside the {raster.width}x{raster.height} {role}")
    return rect


def clip(room_x: int, room_y: int, x: int, y: int, width: int, height: int) -> Rect:
    """The part of a rectangle that is on a surface. If none is, an empty one at the nearest point."""
    left = 0 if x < 0 else x if x < room_x else room_x  # three times as quick as min and max
    top = 0 if y < 0 else y if y < room_y else room_y
    width = (x + width if x + width < room_x else room_x) - left
    height = (y + height if y + height < room_y else room_y) - top
    return (left, top, width, height) if width > 0 and height > 0 else (left, top, 0, 0)
