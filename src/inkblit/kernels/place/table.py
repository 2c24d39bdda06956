"""Write the `Sprite`s of one call."""

import math
from typing import NamedTuple

import numpy as np

from inkblit.jit.compiling import Entry
from inkblit.jit.inlining import inlined
from inkblit.jit.memory import read, view, write
from inkblit.jit.objects import bytes_of, data_of
from inkblit.kernels.blocks.runs import Runs
from inkblit.kernels.geometry import clipped
from inkblit.kernels.records import FAR, SPRITE_BYTES, Box, Image, Inputs, Pipeline, Sprite
from inkblit.lanes.records import Address, Int64, size_of

SPRITE_OVERHEAD = 128
"""What starting a sprite costs, in pixels."""


class Drawable(NamedTuple):
    """One of a call's sources, and its `Pipeline` for each way that a sprite may lie."""

    source: Address
    inputs: Address
    plain: Address
    mirrored: Address
    turned: Address
    shape: Address = 0


class Call(NamedTuple):
    """Columns with a row for each sprite. One with a stride of 0 has one row for all, and one at 0 is absent.

    `positions`, `which` and `order` are the `id`s of arrays.
    """

    target: Address
    table: Address
    length: Int64
    drawables: Address
    positions: Address
    """`x, y`, as float64."""
    which: Address
    """An int64 index into `drawables`."""
    order: Address
    """An int64 index into `table`."""
    areas: Address
    """`x, y, width, height`, as float64. NaN means all of the source."""
    area_stride: Int64
    inputs: Address
    inputs_stride: Int64


DRAWABLE_BYTES = size_of(Drawable)


@inlined
def whole(number: float) -> int:
    return math.floor(min(max(number, -FAR), FAR))


@inlined
def area_box(x: float, y: float, width: float, height: float) -> Box:
    return (0, 0, FAR, FAR) if math.isnan(x) else (whole(x), whole(y), whole(x + width), whole(y + height))


@inlined
def clip_of(target: Image) -> Box:
    return target.clip_left, target.clip_top, target.clip_right, target.clip_bottom


@inlined
def cut(source_at: int, area: Box) -> Box:
    source = read(Image, source_at)
    return clipped(area, (0, 0, source.width, source.height))


@inlined
def _at_origin(pipeline: int, source: int, inputs_at: int, area: Box, shape: int) -> Sprite:
    """Unclipped. As in pygame, what is left of an area that overhangs its source stays where it would have been."""
    (u, v, end_u, end_v), inputs = cut(source, area), read(Inputs, inputs_at)
    x, y = u - area[0], v - area[1]
    right, bottom = x + end_u - u, y + end_v - v
    u, du = (end_u - 1 + x, -1) if inputs.flip_x else (u - x, 1)
    v, dv = (end_v - 1 + y, -1) if inputs.flip_y else (v - y, 1)
    return Sprite(pipeline, source, inputs_at, shape, x, y, right, bottom, u, v, du, dv)


@inlined
def _moved(sprite: Sprite, x: int, y: int, clip: Box) -> Sprite:
    pipeline, source, inputs, shape, left, top, right, bottom, u, v, du, dv = sprite
    left, top, right, bottom = clipped((left + x, top + y, right + x, bottom + y), clip)
    return Sprite(pipeline, source, inputs, shape, left, top, right, bottom, u - du * x, v - dv * y, du, dv)


@inlined
def placed(target: Image, pipeline: int, source: int, inputs_at: int, x: int, y: int, area: Box, shape: int) -> Sprite:
    return _moved(_at_origin(pipeline, source, inputs_at, area, shape), x, y, clip_of(target))


@inlined
def work_of(sprite: Sprite) -> int:
    """In pixels blended."""
    pixels, runs = (sprite.right - sprite.left) * (sprite.bottom - sprite.top), read(Image, sprite.source).runs
    pipeline = read(Pipeline, sprite.pipeline)
    if not pipeline.effort:
        return int(min(pixels, read(Runs, runs).pixels))
    return int(pixels * pipeline.effort + SPRITE_OVERHEAD * (pixels > 0))


@inlined
def row_of(call: Call, i: int) -> tuple[int, Drawable, int, Box]:
    """The address of a row's `Sprite`, its source, the address of its `Inputs`, and its area."""
    which = view(data_of(call.which), np.int64)[i] if call.which else 0
    drawable, area = read(Drawable, call.drawables + which * DRAWABLE_BYTES), (0, 0, FAR, FAR)
    if call.areas:
        numbers = view(call.areas + i * call.area_stride, np.float64)
        area = area_box(numbers[0], numbers[1], numbers[2], numbers[3])
    inputs = call.inputs + i * call.inputs_stride if call.inputs else drawable.inputs
    return (
        call.table + SPRITE_BYTES * (view(data_of(call.order), np.int64)[i] if call.order else i),
        drawable,
        inputs,
        area,
    )


@Entry
def place_sprites(record: object) -> int:
    """Takes the bytes of a `Call`. Returns their work."""
    call, work = read(Call, bytes_of(record)), 0
    target, positions = read(Image, call.target), view(data_of(call.positions), np.float64)
    clip, i = clip_of(target), 0
    alike = 1 if call.which or call.area_stride or call.inputs_stride or call.order else call.length
    while i < call.length:
        sprite_at, drawable, inputs, area = row_of(call, i)
        pipeline = drawable.mirrored if read(Inputs, inputs).flip_x else drawable.plain
        unmoved = _at_origin(pipeline, drawable.source, inputs, area, drawable.shape)
        for j in range(alike):
            sprite = _moved(unmoved, whole(positions[2 * (i + j)]), whole(positions[2 * (i + j) + 1]), clip)
            work += work_of(sprite)
            write(sprite_at + j * SPRITE_BYTES, sprite)
        i += alike
    return work
