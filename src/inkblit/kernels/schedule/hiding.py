"""Shortcuts that leave out the rows of sprites which later, solid pixels hide. They go through a band front to back.

Each is a `Routine(job, band, chosen, rows)`. `chosen` has a bit for each sprite of the band, and `rows` gets two
uint16 for each that keeps its bit: the first and the end of those that may show, from the band's top.
"""

from typing import NamedTuple

import numpy as np
from llvmlite import ir
from numba import types

from inkblit.jit.compiling import Routine
from inkblit.jit.inlining import inlined
from inkblit.jit.memory import fill_bytes, prefetch_bytes, read, scratch, view
from inkblit.jit.primitives import I8, I32, I64, primitive
from inkblit.kernels.blocks.runs import Runs
from inkblit.kernels.geometry import address_of
from inkblit.kernels.records import SPRITE_BYTES, Image, Pipeline, Side, Sprite
from inkblit.kernels.schedule.bands import Job
from inkblit.kernels.schedule.reach import GROUP, highest_bit, lowest_bit
from inkblit.lanes.records import Address, Int64, Word, size_of
from inkblit.lanes.vectors import Value, call_llvm, load_at, splat, store_at

STRIP, STEP = 32, 8
"""A bitmap is cut into strips of this many columns, with a uint32 for each row. A step takes that many rows."""
MAX_ROWS = 0xFFFF
_COVERED_BYTES = 48 << 10
_WORDS = ir.VectorType(I32, STEP)


class Hiding(NamedTuple):
    hide: Address
    measure: Address = 0
    """If there is one, it runs first, and says whether `hide` will pay."""
    shapes: Address = 0
    length: Int64 = 0


class Shape(NamedTuple):
    """Two bitmaps of a source. Each has an empty strip on either side, and a step to spare below."""

    source: Address
    showing: Address
    solid: Address
    strip_bytes: Side
    alpha: Word
    depth: Word
    """How many hundredths of the screen its sprites would cover if they were solid all over."""


SHAPE_BYTES = size_of(Shape)
WORTH_HIDING = 320
"""The depth of solid pixels from which it pays. Pixel art is quicker to draw, and counts for three quarters."""


@inlined
def _pixel(image: Image, x: int, y: int) -> int:
    address, word = address_of(image, x, y), 0
    for byte in range(image.size):  # it may not be aligned
        word |= view(address, np.uint8)[byte] << 8 * byte
    return word


@primitive(types.int64)
def _alphas_equal(builder: ir.IRBuilder, pixels: Value, alpha: Value, wanted: Value) -> Value:
    """A bit for each of a strip's pixels, which have four bytes."""
    masks = [splat(builder, builder.trunc(each, I32), STRIP) for each in (alpha, wanted)]
    alphas = builder.and_(load_at(builder, pixels, masks[0].type), masks[0])
    return builder.zext(builder.bitcast(builder.icmp_unsigned("==", alphas, masks[1]), I32), I64)


@inlined
def _strip_row(image: Image, x: int, y: int, alpha: int, wanted: int) -> int:
    """A bit for each pixel from `x` on whose alpha is `wanted`."""
    if image.size == 4 and image.width >= STRIP:
        start = min(x, image.width - STRIP)
        return int(_alphas_equal(address_of(image, start, y), alpha, wanted) >> x - start)
    bits = 0
    for i in range(min(STRIP, image.width - x)):
        bits |= (_pixel(image, x + i, y) & alpha == wanted) << i
    return bits


@primitive(types.int64)
def _count_bits(builder: ir.IRBuilder, bits: Value) -> Value:
    return builder.ctpop(bits)


@Routine
def measure_shapes(hiding_at: int, width: int, band_rows: int) -> int:
    hiding, depth = read(Hiding, hiding_at), 0
    if (width // STRIP + 1) * 4 * (band_rows + STEP) > _COVERED_BYTES:
        return 0
    for i in range(hiding.length):
        shape, solid_pixels, clear_pixels = read(Shape, hiding.shapes + i * SHAPE_BYTES), 0, 0
        image = read(Image, shape.source)
        for y in range(image.height):
            for x in range(0, image.width, STRIP):
                solid = _strip_row(image, x, y, shape.alpha, shape.alpha)
                clear = _strip_row(image, x, y, shape.alpha, 0) if shape.alpha else 0
                place = (x // STRIP + 1) * shape.strip_bytes + 4 * y
                view(shape.showing + place, np.uint32)[0], view(shape.solid + place, np.uint32)[0] = ~clear, solid
                solid_pixels, clear_pixels = solid_pixels + _count_bits(solid), clear_pixels + _count_bits(clear)
        pixels = image.width * image.height
        depth += shape.depth * solid_pixels * (3 if solid_pixels + clear_pixels == pixels else 4) // (4 * pixels)
    return int(depth >= WORTH_HIDING)


@primitive(types.int64)
def _cover_step(
    builder: ir.IRBuilder,
    covered: Value,
    bitmaps: list[Value],
    strip_bytes: Value,
    shift: Value,
    columns: Value,
    rows: Value,
) -> Value:
    """Lay a shape under what is `covered`. Returns a bit for each row in which it shows."""
    shift, columns, rows = (splat(builder, builder.trunc(each, I32), STEP) for each in (shift, columns, rows))
    inside = builder.select(builder.icmp_signed("<", _WORDS(list(range(STEP))), rows), columns, _WORDS(0))

    def moved(bitmap: Value) -> Value:
        left, right = (load_at(builder, at, _WORDS) for at in (bitmap, builder.add(bitmap, strip_bytes)))
        return builder.and_(call_llvm(builder, f"llvm.fshr.v{STEP}i32", _WORDS, right, left, shift), inside)

    before, (showing, solid) = load_at(builder, covered, _WORDS), map(moved, bitmaps)
    store_at(builder, covered, builder.or_(before, solid))
    shows = builder.icmp_unsigned("!=", builder.and_(showing, builder.not_(before)), _WORDS(0))
    return builder.zext(builder.bitcast(shows, I8), I64)


@inlined
def _lay_under(covered: int, strip_bytes: int, sprite: Sprite, top: int, bottom: int) -> tuple[int, int]:
    """The span of those rows in which it shows. `covered` is the address that row 0 would have."""
    shape, first, end = read(Shape, sprite.turn), bottom, top
    for y in range(top, bottom, 8 * STEP):
        shows = 0
        for x in range(sprite.left & -STRIP, sprite.right, STRIP):
            columns = (1 << min(sprite.right - x, STRIP)) - (1 << max(sprite.left - x, 0))
            u = sprite.u + x + STRIP
            place, under = (u >> 5) * shape.strip_bytes + 4 * (sprite.v + y), covered + (x >> 5) * strip_bytes + 4 * y
            row = 0
            while row < min(bottom - y, 8 * STEP):
                bitmaps = shape.showing + place + 4 * row, shape.solid + place + 4 * row
                shows |= (
                    _cover_step(under + 4 * row, bitmaps, shape.strip_bytes, u & 31, columns, bottom - y - row) << row
                )
                row += STEP
        if shows:
            first, end = min(first, y + lowest_bit(shows)), y + highest_bit(shows) + 1
    return first, end


@Routine
def hide_in_crowd(job_at: int, band: int, chosen_at: int, rows_at: int) -> None:
    """For many sprites from few sources, pixel by pixel."""
    job, chosen, rows = read(Job, job_at), view(chosen_at, np.int64), view(rows_at, np.uint16)
    top, covered, strip_bytes = job.top + band * job.band_rows, scratch(_COVERED_BYTES), 4 * (job.band_rows + STEP)
    fill_bytes(covered, (read(Image, job.target).width // STRIP + 1) * strip_bytes, 0)
    for group in range((job.length - 1) // GROUP, -1, -1):
        waiting = chosen[group]
        while waiting:
            bit = highest_bit(waiting)
            index, waiting = group * GROUP + bit, waiting ^ 1 << bit
            sprite = read(Sprite, job.sprites + index * SPRITE_BYTES)
            first, end = max(sprite.top, top), min(sprite.bottom, top + job.band_rows)
            if sprite.turn and sprite.dv > 0 and read(Pipeline, sprite.pipeline).hides:
                first, end = _lay_under(covered - 4 * top, strip_bytes, sprite, first, end)
            chosen[group] ^= np.int64(first >= end) << bit
            rows[2 * index], rows[2 * index + 1] = first - top, end - top


@inlined
def _is_solid(sprite: Sprite, alpha: int, y: int, next_y: int) -> bool:
    image, v = read(Image, sprite.source), sprite.v + sprite.dv * y
    if not alpha or (image.runs and view(read(Runs, image.runs).solid_rows, np.uint8)[v]):
        return True
    for x in range(sprite.left, sprite.right, STRIP):
        prefetch_bytes(address_of(image, sprite.u + x, sprite.v + sprite.dv * next_y), 4 * STRIP)
        wanted = (1 << min(sprite.right - x, STRIP)) - 1
        if _strip_row(image, sprite.u + x, v, alpha, alpha) & wanted != wanted:
            return False
    return True


@Routine
def hide_layers(job_at: int, band: int, chosen_at: int, rows_at: int) -> None:
    """For one group of sprites. One that spans the screen hides the band's top and bottom rows while it is solid."""
    job, chosen, rows = read(Job, job_at), view(chosen_at, np.int64), view(rows_at, np.uint16)
    target, top, waiting = read(Image, job.target), job.top + band * job.band_rows, chosen[0]
    open_top, open_end = top, min(top + job.band_rows, target.clip_bottom)
    while waiting:
        index = highest_bit(waiting)
        sprite, waiting = read(Sprite, job.sprites + index * SPRITE_BYTES), waiting ^ 1 << index
        pipeline, first, end = (
            read(Pipeline, sprite.pipeline),
            max(sprite.top, top),
            min(sprite.bottom, top + job.band_rows),
        )
        if pipeline.hideable:
            first, end = max(first, open_top), min(end, open_end)
        chosen[0] ^= np.int64(first >= end) << index
        rows[2 * index], rows[2 * index + 1] = first - top, end - top
        if waiting and pipeline.hides and sprite.right - sprite.left == target.clip_right - target.clip_left:
            while first < open_end <= end and _is_solid(sprite, pipeline.alpha, open_end - 1, open_end - 2):
                open_end -= 1
            while first <= open_top < min(end, open_end) and _is_solid(sprite, pipeline.alpha, open_top, open_top + 1):
                open_top += 1
