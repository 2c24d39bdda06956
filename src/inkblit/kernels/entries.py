"""The ways in from Python: a table of sprites, and the inline calls for one and for a few.

Each first asks whether its images are as Python last saw them. It holds the GIL while it does, so that no other
thread can resize a window between that and the draw.
"""

import math
from typing import NamedTuple

import numpy as np

from inkblit.jit.compiling import Entry
from inkblit.jit.inlining import inlined
from inkblit.jit.memory import call, read, scratch, stacked, view, write
from inkblit.jit.objects import ask, bytes_of, equal, id_of, list_item, release, tuple_item, tuple_size
from inkblit.kernels.blocks.direct import draw_box
from inkblit.kernels.place.lists import is_tuple, place_of, read_point
from inkblit.kernels.place.table import Drawable, area_box, placed, whole, work_of
from inkblit.kernels.place.turning import turned
from inkblit.kernels.records import (
    CHECK_BYTES,
    DECLINED,
    DONE,
    FAR,
    NO_MEMORY,
    SPRITE_BYTES,
    TURN_BYTES,
    UNREADY,
    Box,
    Check,
    Image,
    Sprite,
)
from inkblit.kernels.schedule.teams import SMALL_WORK, Pool, Schedule
from inkblit.lanes.records import Address

Rect = tuple[int, int, int, int]
FEW = 48
_FEW_BYTES = FEW * SPRITE_BYTES


class Blit(NamedTuple):
    """All of a draw but its place."""

    target: Address
    source: Address
    pipeline: Address
    inputs: Address
    schedule: Address


@inlined
def _passes(checks: int) -> bool:
    while checks and read(Check, checks).question:
        check = read(Check, checks)
        answer = ask(check.question, check.owner)
        same = answer != 0 and equal(answer, check.answer)
        release(answer)
        if not same:
            return False
        checks += CHECK_BYTES
    return True


@inlined
def _run(schedule: int, target: int, sprites: int, count: int, work: int, hiding: int, spent: int) -> int:
    run_jobs = read(Pool, read(Schedule, schedule).pool).run_jobs
    return int(call(run_jobs, schedule, target, sprites, count, work, hiding, spent)) if run_jobs else UNREADY


@Entry
def draw_table(
    target: int, sources: int, sprites: int, count: int, work: int, hiding: int, schedule: int, spent: int
) -> tuple[int]:
    """`sources` is the addresses of their `Image`s, and then 0."""
    images, i = view(sources, np.int64), 0
    while images[i]:
        if not _passes(read(Image, images[i]).source_checks):
            return (DECLINED,)
        i += 1
    if not _passes(read(Image, target).target_checks):
        return (DECLINED,)
    return (_run(schedule, target, sprites, count, work, hiding, spent) if work else DONE,)


@inlined
def _placed(blit: Blit, x: float, y: float, area: Box) -> Sprite:
    return placed(read(Image, blit.target), blit.pipeline, blit.source, blit.inputs, whole(x), whole(y), area, 0)


@inlined
def _draw_now(target: int, sprite: Sprite, schedule: int) -> Rect:
    sprite_at, work, status = stacked(sprite), work_of(sprite), DONE
    if not (_passes(read(Image, sprite.source).source_checks) and _passes(read(Image, target).target_checks)):
        return DECLINED, 0, 0, 0
    box = sprite.left, sprite.top, sprite.right, sprite.bottom
    if work >= SMALL_WORK:
        status = _run(schedule, target, sprite_at, 1, work, 0, 0)
    elif work and draw_box(sprite.pipeline, target, sprite_at, box, 0):
        status = NO_MEMORY
    return status or sprite.left, sprite.top, sprite.right - sprite.left, sprite.bottom - sprite.top


@Entry
def draw_one(record: object, position: object, area: object) -> Rect:
    """Takes the bytes of a `Blit`. Returns the rectangle that it drew, or a status first."""
    plain, x, y, u, v, width, height = place_of(id_of(position), id_of(area))
    if not plain:
        return DECLINED, 0, 0, 0
    blit = read(Blit, bytes_of(record))
    return _draw_now(blit.target, _placed(blit, x, y, area_box(u, v, width, height)), blit.schedule)


@Entry
def draw_one_turned(pose: int, smooth: int, turning: int, record: object, position: object, area: object) -> Rect:
    """As `draw_one`, with the pipeline for `turning`."""
    plain, x, y, u, v, width, height = place_of(id_of(position), id_of(area))
    if not plain:
        return DECLINED, 0, 0, 0
    target, source, pipeline, inputs, schedule = read(Blit, bytes_of(record))
    drawable, part = Drawable(source, inputs, pipeline, pipeline, turning, 0), area_box(u, v, width, height)
    sprite = turned(read(Image, target), drawable, inputs, (x, y), part, pose, scratch(TURN_BYTES), smooth)
    return _draw_now(target, sprite, schedule)


@Entry
def draw_few(target: int, pairs: object, records: object) -> int:
    """Returns a status. `pairs` is a tuple of up to `FEW`, and `records` a list of the bytes of each one's `Blit`."""
    sprites, end, work, checked = scratch(_FEW_BYTES), tuple_size(pairs) * SPRITE_BYTES, 0, 0
    for i in range(tuple_size(pairs)):
        pair = tuple_item(pairs, i)
        x, y = read_point(tuple_item(pair, 1)) if is_tuple(pair) and tuple_size(pair) == 2 else (math.nan, 0.0)
        if not (math.isfinite(x) and math.isfinite(y)):
            return DECLINED
        sprite = _placed(read(Blit, bytes_of(list_item(records, i))), x, y, (0, 0, FAR, FAR))
        write(sprites + i * SPRITE_BYTES, sprite)
        work += work_of(sprite)
    if end == SPRITE_BYTES:  # alone, it may be large
        schedule = read(Blit, bytes_of(list_item(records, 0))).schedule
        left_or_status = _draw_now(target, read(Sprite, sprites), schedule)[0]
        return min(left_or_status, DONE)
    if work >= SMALL_WORK or not _passes(read(Image, target).target_checks):
        return DECLINED
    for sprite_at in range(sprites, sprites + end, SPRITE_BYTES):
        source = read(Sprite, sprite_at).source
        if source != checked and not _passes(read(Image, source).source_checks):
            return DECLINED
        checked = source
    for sprite_at in range(sprites, sprites + end, SPRITE_BYTES):
        sprite = read(Sprite, sprite_at)
        box = sprite.left, sprite.top, sprite.right, sprite.bottom
        if sprite.left < sprite.right and draw_box(sprite.pipeline, target, sprite_at, box, 0):
            return NO_MEMORY
    return DONE
