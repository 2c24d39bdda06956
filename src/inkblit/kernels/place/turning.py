"""Give sprites their angle, scale and origin. It uses only sums and products, so every CPU gets the same bits."""

import math
from typing import NamedTuple

import numpy as np

from inkblit.jit.compiling import Entry
from inkblit.jit.inlining import inlined
from inkblit.jit.memory import read, view, write
from inkblit.jit.objects import bytes_of, data_of
from inkblit.kernels.geometry import clipped
from inkblit.kernels.place.table import Call, Drawable, clip_of, cut, placed, row_of, whole, work_of
from inkblit.kernels.records import AREA_BYTES, FRACTION_BITS, TURN_BYTES, Area, Box, Image, Inputs, Matrix, Sprite

NEARLY_RIGHT = 0.005
"""Within this many degrees of a right angle, a turn is that angle."""
MIN_SCALE, MAX_SCALE = 2.0**-20, 2.0**30
_ONE = float(1 << FRACTION_BITS)
_NUDGE = 2.0**-10
"""Pixels are sampled this much up and left of their centres, so that rounding never splits a row of ties."""


Point = tuple[float, float]


class _Pose(NamedTuple):
    left: float
    top: float
    """Where the sprite's corner would be if it were neither turned nor scaled."""
    origin_x: float
    origin_y: float
    scale_x: float
    scale_y: float
    cos: float
    sin: float


@inlined
def _cos_sin(degrees: float, tolerance: float) -> tuple[float, float]:
    degrees = np.fmod(degrees, 360.0)
    quarters = math.floor(degrees / 90 + 0.5)
    rest = degrees - 90 * quarters
    x = 0.0 if abs(rest) <= tolerance else rest * (math.pi / 180)
    cos = sin = 1.0
    for n in range(14, 0, -2):  # Taylor's series, from its last term
        cos, sin = 1 - cos * x * x * (1 / (n * (n - 1))), 1 - sin * x * x * (1 / (n * (n + 1)))
    cos, sin = (-sin * x, cos) if quarters & 1 else (cos, sin * x)
    return (-cos, -sin) if quarters & 2 else (cos, sin)


@inlined
def _pose_of(row: int, position: Point, area: Box, part: Box, smooth: int) -> _Pose:
    """`part` is what the source has of `area`."""
    given, width, height = view(row, np.float64), part[2] - part[0], part[3] - part[1]
    scale_x, scale_y = min(max(given[1], MIN_SCALE), MAX_SCALE), min(max(given[2], MIN_SCALE), MAX_SCALE)
    origin_x = width / 2 if math.isnan(given[3]) else given[3] - (part[0] - area[0])
    origin_y = height / 2 if math.isnan(given[4]) else given[4] - (part[1] - area[1])
    left, top, tolerance = position[0] - origin_x, position[1] - origin_y, NEARLY_RIGHT
    if not smooth:  # the pivot is where the unturned sprite has it, so that it does not wobble
        left, top = np.floor(left), np.floor(top)
        if scale_x == 1 and scale_y == 1:  # a turn that moves no corner by half a pixel could only tear it
            radius = max(abs(origin_x), abs(width - origin_x), abs(origin_y), abs(height - origin_y)) + 1
            tolerance = max(tolerance, 90 / math.pi / radius)
    cos, sin = _cos_sin(given[0], tolerance)
    return _Pose(left, top, origin_x, origin_y, scale_x, scale_y, cos, sin)


@inlined
def _box_of(pose: _Pose, width: int, height: int, fringe: float) -> Box:
    """The pixels whose centres it may cover. A filter spreads it by a `fringe` of source pixels."""
    across, down = (width / 2 - pose.origin_x) * pose.scale_x, (height / 2 - pose.origin_y) * pose.scale_y
    x = pose.left + pose.origin_x + across * pose.cos + down * pose.sin
    y = pose.top + pose.origin_y - across * pose.sin + down * pose.cos
    half_u, half_v = (width / 2 + fringe) * pose.scale_x, (height / 2 + fringe) * pose.scale_y
    half_x, half_y = half_u * abs(pose.cos) + half_v * abs(pose.sin), half_u * abs(pose.sin) + half_v * abs(pose.cos)
    return whole(x - half_x + 0.49), whole(y - half_y + 0.49), whole(x + half_x + 0.51), whole(y + half_y + 0.51)


@inlined
def _fixed(number: float) -> int:
    return math.floor(number * _ONE + 0.5)


@inlined
def _axis(pose: _Pose, per_x: float, per_y: float, origin: float, box: Box, smooth: int) -> tuple[int, int, int]:
    """One row of the matrix. It is rounded at the pivot's pixel, so that clipping cannot change it."""
    x, y, centre = pose.left + pose.origin_x, pose.top + pose.origin_y, 0.5 if smooth else 0.5 - _NUDGE
    at_pivot = origin - 0.5 * smooth + per_x * (whole(x) + centre - x) + per_y * (whole(y) + centre - y)
    step_x, step_y = _fixed(per_x), _fixed(per_y)
    return step_x, step_y, _fixed(at_pivot) + step_x * (box[0] - whole(x)) + step_y * (box[1] - whole(y))


@inlined
def _write_turn(turn: int, pose: _Pose, part: Box, inputs: Inputs, box: Box, smooth: int) -> None:
    width, height = part[2] - part[0], part[3] - part[1]
    scale_x, origin_x = (-pose.scale_x, width - pose.origin_x) if inputs.flip_x else (pose.scale_x, pose.origin_x)
    scale_y, origin_y = (-pose.scale_y, height - pose.origin_y) if inputs.flip_y else (pose.scale_y, pose.origin_y)
    ux, uy, u = _axis(pose, pose.cos / scale_x, -pose.sin / scale_x, origin_x, box, smooth)
    vx, vy, v = _axis(pose, pose.sin / scale_y, pose.cos / scale_y, origin_y, box, smooth)
    write(turn, Area(part[0], part[1], width, height, smooth))
    write(turn + AREA_BYTES, Matrix(ux, uy, u, vx, vy, v))


@inlined
def turned(
    target: Image, drawable: Drawable, inputs_at: int, position: Point, area: Box, pose_at: int, turn: int, smooth: int
) -> Sprite:
    """As `placed`. Unless the sprite is simply moved by whole pixels, it writes a `Turn` at `turn`.

    The pose is the angle, the two scales and the origin, as float64. An origin of NaN is the centre.
    """
    inputs, part = read(Inputs, inputs_at), cut(drawable.source, area)
    pose = _pose_of(pose_at, position, area, part, smooth)
    x, y, upright = whole(pose.left), whole(pose.top), pose.cos == 1 and pose.scale_x == 1 and pose.scale_y == 1
    if part[0] == part[2] or (upright and x == pose.left and y == pose.top):
        pipeline = drawable.mirrored if inputs.flip_x else drawable.plain
        return placed(target, pipeline, drawable.source, inputs_at, x, y, part, 0)
    left, top, right, bottom = box = clipped(
        _box_of(pose, part[2] - part[0], part[3] - part[1], 0.5 * smooth), clip_of(target)
    )
    _write_turn(turn, pose, part, inputs, box, smooth)
    return Sprite(drawable.turned, drawable.source, inputs_at, turn, left, top, right, bottom, 0, 0, 1, 1)


@Entry
def turn_sprites(record: object, poses: int, pose_stride: int, turns: int, smooth: int) -> int:
    """As `place_sprites`."""
    call, work = read(Call, bytes_of(record)), 0
    target, positions = read(Image, call.target), view(data_of(call.positions), np.float64)
    for i in range(call.length):
        sprite_at, drawable, inputs, area = row_of(call, i)
        position, pose, turn = (positions[2 * i], positions[2 * i + 1]), poses + i * pose_stride, turns + i * TURN_BYTES
        sprite = turned(target, drawable, inputs, position, area, pose, turn, smooth)
        work += work_of(sprite)
        write(sprite_at, sprite)
    return work
