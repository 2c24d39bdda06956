"""Check sprites' angles, scales and origins."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from inkblit.drawing import geometry
from inkblit.drawing.buffers import Pixels
from inkblit.drawing.columns import check_length, in_row, is_many, numbers_in
from inkblit.kernels.records import MAX_SIDE

POSE_OPTIONS = frozenset(["angle", "scale", "scale_x", "scale_y", "origin", "filter"])
_NUMBERS = (float, int, np.integer, np.floating)
_COLUMNS = ("angle", "scale", "scale_x", "scale_y", "origin")

Pose = tuple[float, float, float, float, float]
"""As `turn_sprites` takes it."""


def _real(name: str, value: Any) -> float:
    if not isinstance(value, _NUMBERS) or isinstance(value, bool):
        advice = ": scale_x and scale_y take one each" if name == "scale" and is_many(value) else ""
        raise TypeError(f"{name} must be a number, not {value!r}{advice}")
    value = value.item() if isinstance(value, np.generic) else value  # the limit would overflow a float32
    if not (-1e300 if name == "angle" else 0) < value < 1e300:
        raise ValueError(f"{name} must be finite{'' if name == 'angle' else ' and above 0'}, not {value}")
    return float(value if name == "angle" else min(value, 1e100))  # so that two scales have a product


def _origin(value: Any) -> tuple[float, float]:
    if isinstance(value, str):
        if value != "center":
            raise ValueError(f"origin must be (x, y) or 'center', not {value!r}")
        return math.nan, math.nan
    x, y = geometry.point(value, "origin")
    if max(abs(x), abs(y)) > MAX_SIDE:
        raise ValueError(f"origin {value!r} is past the limit of {MAX_SIDE} pixels")
    return x, y


def take_pose(options: dict[str, Any]) -> Pose:
    """One sprite's. All but `filter` leave `options`."""
    scale = _real("scale", options.pop("scale")) if "scale" in options else 1.0
    scale_x = _real("scale_x", options.pop("scale_x")) if "scale_x" in options else 1.0
    scale_y = _real("scale_y", options.pop("scale_y")) if "scale_y" in options else 1.0
    origin = _origin(options.pop("origin")) if "origin" in options else (0.0, 0.0)
    return _real("angle", options.pop("angle", 0)), scale * scale_x, scale * scale_y, *origin


def take_poses(options: dict[str, Any], count: int) -> Pixels:
    """A row for each sprite, or one for all."""
    options.update({name: list(value) for name, value in options.items() if isinstance(value, Iterator)})
    many = {name: options.pop(name) for name in _COLUMNS if name in options and _is_column(name, options[name])}
    poses = np.empty((count if many else 1, 5))
    poses[:] = take_pose(options)
    for name, values in many.items():
        check_length(name, len(values), count)
        if name == "origin":
            poses[:, 3:] = _numbers(values, (count, 2), -MAX_SIDE, MAX_SIDE, _origin)
        elif name == "angle":
            poses[:, 0] = _numbers(values, (count,), -1e300, 1e300, partial(_real, name))
        else:
            scales = _numbers(values, (count,), 0, 1e300, partial(_real, name))
            for column in {"scale": (1, 2), "scale_x": (1,), "scale_y": (2,)}[name]:
                poses[:, column] *= np.minimum(scales, 1e100)
    return poses


def _is_column(name: str, value: Any) -> bool:
    if name == "origin" and is_many(value):
        return not all(isinstance(part, int | float | np.number) for part in value) or not len(value)
    return is_many(value)


def _numbers(values: Any, shape: tuple[int, ...], above: float, below: float, check: Callable[[Any], Any]) -> Pixels:
    array, least, greatest, kind = numbers_in(values)
    if array.shape == shape and kind != "b" and above < least and greatest < below:
        return array.astype(np.float64, copy=False)
    return np.array([in_row(row, check, value) for row, value in enumerate(values)], np.float64).reshape(shape)
