"""The one row loop, which becomes a kernel for any recipe: a `Routine(pieces, count)`."""

import functools
import hashlib
from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types

from inkblit.formula.program import CLEAR_OR_SOLID, Case, Program
from inkblit.formula.recipe import Recipe
from inkblit.jit.compiling import Routine, named, vector_bytes
from inkblit.jit.inlining import inlined
from inkblit.jit.memory import copy_bytes, read, stacked
from inkblit.jit.primitives import I32, I64, Primitive, pack, primitive
from inkblit.kernels.blend.loops import Loops
from inkblit.kernels.blend.runs import WideRows
from inkblit.kernels.blend.step import RUN, Step
from inkblit.kernels.blend.streams import number_offsets, streams
from inkblit.kernels.records import PIECE_BYTES, ROWS_BYTES, SPAN_BYTES, Piece, Span
from inkblit.lanes.emit import Value
from inkblit.lanes.vectors import load_at

Rows = tuple[int, ...]
Numbers = tuple[int, ...]

_FIRST_ROWS = PIECE_BYTES - 3 * ROWS_BYTES
_WIDE, _LONG = 128, 512
"""The widths from which runs pay: for being all clear or all solid, and for being unrolled and prefetched."""
_TALL = 128
"""From this height, a narrow piece is worth a test of whether its rows follow each other in memory."""
_STRIP = 16
"""The ends of this many rows are done together, while they are still in cache."""
_CHEAP = 60
"""Operations on a vector."""
_LONG_COPY = 1 << 14
"""From this many bytes in a row, the C library's copy is faster than the loop."""
_AHEAD = 2048
"""How many pixels are asked for before they are read. In narrower rows, it is a few rows."""
_NEVER = primitive()(lambda *_: None)


def _loader(offsets: list[int], kind: ir.IntType) -> Primitive:
    @primitive(types.UniTuple(types.int64, len(offsets)))
    def load(builder: ir.IRBuilder, address: Value) -> Value:
        return pack(builder, [builder.sext(load_at(builder, address, kind, offset), I64) for offset in offsets])

    return load


def _lanes(program: Program) -> int:
    return max(8, vector_bytes() * 8 // program.cases[-1].lane_bits)


def _stepping(
    program: Program, cases: list[Case], kind: type[Step], write: Callable[..., Value], returns: Any = types.void
) -> Primitive:
    """A method of a `Step`, as a primitive that takes `Rows` and `Numbers` first."""

    def step(builder: ir.IRBuilder, rows: list[Value], numbers: list[Value], *where: Value) -> Value:
        return write(kind(builder, program.recipe, cases, _lanes(program), rows, numbers), *where)

    return primitive(returns)(step)


def code_name(program: Program) -> str:
    return hashlib.sha256(repr((program.digest, number_offsets(program.recipe))).encode()).hexdigest()[:24]


def row_loop(program: Program) -> Callable[[Piece, Rows], None]:
    """A helper that blends a `Piece`, given its streams' `Rows`. Its source must not overlap its destination."""
    copies, size, lanes = program.copies, program.recipe.sizes["dst"], _lanes(program)
    load_numbers = _loader(list(number_offsets(program.recipe).values()), I32)

    # On pixel art and text, a test of each vector's alpha is a coin toss that costs more than a cheap blend.
    # So cheap blends test runs of them. Outside those, they test only for "clear or solid", while that mostly holds.
    untested = [case for case in program.cases if not case.is_shortcut]
    is_cheap, has_tests = untested[0].cost < _CHEAP, len(untested) < len(program.cases)
    stark = [case for case in program.cases if is_cheap and case.known_alpha == {"src": CLEAR_OR_SOLID}]
    blend_runs = _stepping(program, program.cases, WideRows, WideRows.runs) if is_cheap else _NEVER
    blend_stark = _stepping(program, stark and stark + untested, Loops, Loops.rows_while_stark, types.int64)
    blend_rows = _stepping(program, untested if is_cheap else program.cases, Loops, Loops.rows)
    blend_parts = _stepping(program, untested, Loops, Loops.parts)
    is_packed = _stepping(program, [], Loops, Loops.is_packed, types.boolean)

    @inlined
    @named(f"rows_{code_name(program)}")
    def blend_piece(piece: Piece, rows: Rows) -> None:
        width, height, numbers = piece.width, piece.height, load_numbers(piece.inputs)
        in_runs = across = down = top = 0
        if not (piece.spans or (lanes <= width < _WIDE and height < _TALL)):  # a sprite is spared all this
            if is_packed(rows, numbers, width):  # one long row has only one end
                width, height = width * height, 1
            if copies and width * size >= _LONG_COPY:
                for y in range(height):
                    copy_bytes(piece.dst + y * piece.dst_pitch, piece.src + y * piece.src_pitch, width * size)
                return
            if is_cheap and width >= (_WIDE if has_tests else _LONG):
                in_runs = width & -RUN * lanes
            if piece.prefetches:
                across, down = (_AHEAD, 0) if width > _AHEAD else (0, 1 if 2 * width > _AHEAD else 3)
        spans, span_step = (piece.spans, SPAN_BYTES) if piece.spans else (stacked(Span(in_runs, width)), 0)
        while top < height:
            bottom = min(top + _STRIP, height) if in_runs else height
            if in_runs:
                blend_runs(rows, numbers, in_runs, top, bottom, across, down)
            if width - in_runs >= lanes:
                y = blend_stark(rows, numbers, spans, span_step, top, bottom, 2 * width)
                if y < bottom:
                    blend_rows(rows, numbers, spans, span_step, y, bottom)
            elif width > in_runs:
                blend_parts(rows, numbers, in_runs, width, top, bottom)
            top = bottom

    return blend_piece


def _piece_loop(program: Program) -> Callable[[int, int], None]:
    blend_piece = row_loop(program)
    load_rows = _loader([_FIRST_ROWS + 8 * i for i in range(2 * len(streams(program.recipe)))], I64)

    @named(f"blend_{code_name(program)}")
    def blend_pieces(pieces: int, count: int) -> None:
        for piece in range(pieces, pieces + count * PIECE_BYTES, PIECE_BYTES):
            blend_piece(read(Piece, piece), load_rows(piece))

    return blend_pieces


class Kernel(NamedTuple):
    routine: Routine
    program: Program
    lanes: int


_ROUTINES: dict[str, Routine] = {}


@functools.cache
def kernel_for(recipe: Recipe, shortcuts: bool = True) -> Kernel:
    """Recipes that trace to the same arithmetic share one routine."""
    program = Program(recipe)
    if not shortcuts:
        program.cases, program.skips_clear, program.copies = program.cases[-1:], False, False
    loop = _piece_loop(program)
    return Kernel(_ROUTINES.setdefault(loop.__qualname__, Routine(loop)), program, _lanes(program))
