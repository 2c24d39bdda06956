"""Bring a block's holes, its mask and its priority plane together in one cover."""

import functools
from typing import Any

import numpy as np

from inkblit.formats import Format
from inkblit.formula.recipe import is_in_key
from inkblit.jit.compiling import Routine, named
from inkblit.jit.inlining import inlined
from inkblit.jit.memory import copy_bytes, fill_bytes, read, scratch, view, write
from inkblit.kernels.blocks.staging import rows_of
from inkblit.kernels.records import BLOCK, PIECE_BYTES, ROWS_BYTES, Inputs, Piece, Rows

_COVER, _ROW_BYTES = PIECE_BYTES - ROWS_BYTES, 4 * BLOCK
_is_in_key = inlined(is_in_key)


@inlined
def _lifted(priority: int, cover: int) -> Any:
    """The priority of a pixel that is covered: its cover is 1 more than its lift."""
    lift = np.uint8(cover - 1)
    return np.uint8(min(np.uint8(priority), np.uint8(~lift)) + lift)


@inlined
def _restrict(cover: Rows, plane: Rows, piece: Piece, priority: int) -> None:
    """Keep the cover only where the plane's byte is at most the pixel's priority or, with none, is not 0."""
    for y in range(piece.height):
        drawn, levels = view(cover.address + y * cover.pitch, np.uint8), view(plane.address + y * plane.pitch, np.uint8)
        for x in range(piece.width):
            passes = levels[x] != 0 if priority < 0 else levels[x] <= _lifted(priority, drawn[x])
            drawn[x] &= -np.int8(passes)


@inlined
def _apply_planes(piece_at: int, x: int, y: int, spare: int) -> Rows:
    """Returns the rows of the priority plane."""
    piece, levels = read(Piece, piece_at), Rows(0, 0)
    inputs, cover = read(Inputs, piece.inputs), Rows(piece.cover, piece.cover_pitch)
    mask = view(inputs.planes, np.int64)[0] if inputs.planes else 0
    priorities = view(inputs.planes, np.int64)[1] if inputs.planes else 0
    box = x, y, x + piece.width, y + piece.height
    if mask and not (cover.address or priorities):
        write(piece_at + _COVER, rows_of(mask, box, spare))
        return levels
    if not cover.address:
        cover = Rows(spare, piece.width)
        fill_bytes(spare, piece.width * piece.height, 1)
        write(piece_at + _COVER, cover)
    if mask:
        _restrict(cover, rows_of(mask, box, scratch(BLOCK)), piece, -1)
    if priorities:
        levels = rows_of(priorities, box, scratch(BLOCK))
        _restrict(cover, levels, piece, inputs.priority)
    return levels


@Routine
def gate(piece_at: int, x: int, y: int, spare: int) -> None:
    """Change the cover of the `Piece` at `x, y`. If it has none, it gets one, in `spare` if need be."""
    _apply_planes(piece_at, x, y, spare)


@functools.cache
def marking_gate(format: Format, keyed: bool) -> Routine:
    """A `gate` that also writes the priority wherever a pixel of `format` is covered, not clear and not keyed."""
    word, size = format.dtype.type, format.dtype.itemsize
    alpha, colors = word(format.alpha), word(format.color_mask)

    @named(f"mark_{format.bits}_{format.alpha:x}_{format.color_mask:x}_{keyed:d}")
    def mark(piece_at: int, left: int, top: int, spare: int) -> None:
        plane, piece = _apply_planes(piece_at, left, top, spare), read(Piece, piece_at)
        inputs = read(Inputs, piece.inputs)
        low, high, priority = word(inputs.key_low), word(inputs.key_high), inputs.priority
        for y in range(piece.height):
            drawn, levels = view(piece.cover + y * piece.cover_pitch, np.uint8), view(plane[0] + y * plane[1], np.uint8)
            pixels = scratch(_ROW_BYTES)  # the source's own row may not be aligned
            copy_bytes(pixels, piece.src + y * piece.src_pitch, piece.width * size)
            for x in range(piece.width):
                pixel = view(pixels, word)[x]
                visible = ((pixel & alpha != 0) | (alpha == 0)) & ~(keyed & _is_in_key(pixel & colors, low, high))
                levels[x] = _lifted(priority, drawn[x]) if visible & (drawn[x] != 0) else levels[x]

    return Routine(mark)
