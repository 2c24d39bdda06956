"""Draw in blocks, through scratch memory, so that no kernel has to know how its pixels lie."""

from typing import NamedTuple

import numpy as np

from inkblit.jit.compiling import Routine
from inkblit.jit.inlining import inlined
from inkblit.jit.memory import call, fill_bytes, read, scratch, stacked, view, write
from inkblit.kernels.blocks.direct import piece_of
from inkblit.kernels.fetch.stage import LANES
from inkblit.kernels.geometry import address_of
from inkblit.kernels.records import (
    BLOCK,
    PIECE_BYTES,
    ROWS_BYTES,
    SPAN_BYTES,
    Box,
    Image,
    Inputs,
    Piece,
    Pipeline,
    Rows,
    Sprite,
)
from inkblit.lanes.records import Address, Int64

MAX_PLANE_BYTES = 8
"""For one pixel, in all of a draw's `Plane`s."""
MARGIN = 64
"""Bytes before and after a block's rows, for a fetcher's slack."""
_LONG_ROW = 512
"""Blocks this wide stream well, so those that need no scratch memory can be of any height."""
_WORDS_BYTES, _COVER_BYTES = 4 * BLOCK + 2 * MARGIN, BLOCK + 2 * MARGIN
_SPANS_BYTES = SPAN_BYTES * (BLOCK // LANES)
_PLANES_BYTES, _PIECE_BYTES = MAX_PLANE_BYTES * BLOCK, PIECE_BYTES + MAX_PLANE_BYTES * ROWS_BYTES


class Fetched(NamedTuple):
    """Where the pixels of a box are, once they have been fetched."""

    words: Address
    cover: Address
    stride: Int64
    """Pixels from a row to the next."""
    spans: Address


@inlined
def fetch_box(pipeline: Pipeline, sprite_at: int, box: Box, words: int, cover: int, spans: int) -> Fetched:
    stride, cover = box[2] - box[0] + pipeline.slack, cover if pipeline.holes else 0
    bottom = box[1] + 1 if pipeline.flat else box[3]
    call(pipeline.fetch, sprite_at, box[0], box[1], box[2], bottom, words, stride * pipeline.size, cover, spans)
    return Fetched(words, cover, 0 if pipeline.flat else stride, spans)


@inlined
def _fetch_block(pipeline: Pipeline, sprite_at: int, box: Box, words: int, cover: int, spans: int) -> Fetched:
    width, height = box[2] - box[0], box[3] - box[1]
    if pipeline.find_spans:
        call(pipeline.find_spans, sprite_at, box[0], box[1], width, height, pipeline.lanes, spans)
        if pipeline.gate:  # it reads whole rows
            fill_bytes(words, (width + pipeline.slack) * height * pipeline.size, 0)
            fill_bytes(cover, (width + pipeline.slack) * height, 0)
    return fetch_box(pipeline, sprite_at, box, words, cover, spans if pipeline.find_spans else 0)


@inlined
def rows_of(image_at: int, box: Box, spare: int) -> Rows:
    """A box of a destination or a plane: where it lies, or else a copy in `spare`."""
    image = read(Image, image_at)
    if not image.fetch:
        return Rows(address_of(image, box[0], box[1]), image.pitch)
    unmoved, pitch = stacked(Sprite(0, image_at, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1)), (box[2] - box[0]) * image.size
    call(image.fetch, unmoved, box[0], box[1], box[2], box[3], spare, pitch, 0, 0)
    return Rows(spare, pitch)


@inlined
def _blend_block(pipeline: Pipeline, target_at: int, sprite_at: int, box: Box, fetched: Fetched) -> None:
    target, sprite, piece_at = read(Image, target_at), read(Sprite, sprite_at), scratch(_PIECE_BYTES)
    width, height, _, _, _, _, _, src, src_pitch, _, _ = piece_of(target, sprite, box, 0)
    if pipeline.fetch:
        src, src_pitch = fetched.words, fetched.stride * pipeline.size
    dst, dst_pitch = rows_of(target_at, box, scratch(_WORDS_BYTES))
    _, cover, stride, spans = fetched
    write(piece_at, Piece(width, height, sprite.inputs, 0, spans, dst, dst_pitch, src, src_pitch, cover, stride))
    planes, spare = view(read(Inputs, sprite.inputs).planes, np.int64), scratch(_PLANES_BYTES)
    if pipeline.gate:
        call(pipeline.gate, piece_at, box[0], box[1], scratch(_COVER_BYTES))
    for i in range(pipeline.planes):
        write(piece_at + PIECE_BYTES + i * ROWS_BYTES, rows_of(planes[2 + i], box, spare))
        spare += BLOCK * read(Image, planes[2 + i]).size
    call(pipeline.kernel, piece_at, 1)
    if target.store:
        call(target.store, address_of(target, box[0], box[1]), target.pitch, target.step, dst, width, height)


@inlined
def _needs_blocks(pipeline: Pipeline, target: Image, sprite_at: int) -> bool:
    """It does not if the kernel can read its source, its destination and its planes as they lie."""
    routines, planes = (
        pipeline.fetch | pipeline.gate | target.fetch,
        read(Inputs, read(Sprite, sprite_at).inputs).planes,
    )
    for i in range(pipeline.planes):
        routines |= read(Image, view(planes, np.int64)[2 + i]).fetch
    return routines != 0


@Routine
def draw_in_blocks(
    pipeline_at: int, target_at: int, sprite_at: int, left: int, top: int, right: int, bottom: int, fetched_at: int
) -> None:
    """With `fetched_at`, the whole box has been `Fetched` already."""
    pipeline, target = read(Pipeline, pipeline_at), read(Image, target_at)
    words, cover = scratch(_WORDS_BYTES) + MARGIN, scratch(_COVER_BYTES) + MARGIN
    columns, rows = right - left, bottom - top
    if (columns + pipeline.slack) * rows > BLOCK and _needs_blocks(pipeline, target, sprite_at):
        columns = min(columns, pipeline.columns, BLOCK - pipeline.slack)
        if not (pipeline.flat or (pipeline.copies and pipeline.columns >= _LONG_ROW)):
            rows = BLOCK // (columns + pipeline.slack)
    y = top
    while y < bottom:
        x = left
        while x < right:
            box, block = (x, y, min(x + columns, right), min(y + rows, bottom)), Fetched(0, 0, 0, 0)
            if pipeline.copies:
                call(pipeline.fetch, sprite_at, x, y, box[2], box[3], address_of(target, x, y), target.pitch, 0, 0)
            else:
                if fetched_at:
                    whole = read(Fetched, fetched_at)
                    skipped = (y - top) * whole.stride + x - left
                    block = Fetched(
                        whole.words + skipped * pipeline.size, whole.cover + skipped * pipeline.holes, whole.stride, 0
                    )
                elif pipeline.fetch:
                    block = _fetch_block(pipeline, sprite_at, box, words, cover, scratch(_SPANS_BYTES))
                _blend_block(pipeline, target_at, sprite_at, box, block)
            x += columns
        y += rows
