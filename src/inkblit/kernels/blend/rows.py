"""The one row loop, which becomes a kernel for any recipe: a `Routine(pieces, count)`."""

import functools
import hashlib
from collections.abc import Callable
from typing import NamedTuple

from llvmlite import ir
from numba import types

from inkblit.formula.program import CLEAR_OR_SOLID, Case, Program
from inkblit.formula.recipe import Recipe
from inkblit.jit.compiling import Routine, named, vector_bytes
from inkblit.jit.memory import copy_bytes, load_at, read, stacked
from inkblit.jit.primitives import I32, I64, Primitive, call_apart, pack, primitive
from inkblit.kernels.blend.step import RUN, Step
from inkblit.kernels.blend.streams import number_offsets, streams
from inkblit.kernels.records import PIECE_BYTES, ROWS_BYTES, SPAN_BYTES, Piece, Span
from inkblit.lanes.emit import Value

Rows = tuple[int, ...]
Numbers = tuple[int, ...]

_FIRST_ROWS = PIECE_BYTES - 3 * ROWS_BYTES
_WIDE = 128
"""Narrower pictures have too few runs that are all clear or all solid."""
_STRIP = 16
"""The ends of this many rows are done together, while they are still in cache."""
_CHEAP = 60
"""Operations on a vector."""
_LONG_COPY = 1 << 14
"""From this many bytes in a row, the C library's copy is faster than the loop."""
_NEVER = primitive()(lambda *_: None)


def _loader(offsets: list[int], kind: ir.IntType) -> Primitive:
    @primitive(types.UniTuple(types.int64, len(offsets)))
    def load(builder: ir.IRBuilder, address: Value) -> Value:
        return pack(builder, [builder.sext(load_at(builder, address, kind, offset), I64) for offset in offsets])

    return load


def _lanes(program: Program) -> int:
    return max(8, vector_bytes() * 8 // program.cases[-1].lane_bits)


def row_loop(program: Program, prefix: str = "blend") -> Callable[[int, int], None]:
    """A function for Numba that blends `Piece`s in order. A piece's source must not overlap its destination."""
    recipe, copies, size, lanes = program.recipe, program.copies, program.recipe.sizes["dst"], _lanes(program)

    def stepping(cases: list[Case], write: Callable[..., Value], returns: object = types.void) -> Primitive:
        return primitive(returns)(
            lambda builder, rows, numbers, *where: write(Step(builder, recipe, cases, lanes, rows, numbers), *where)
        )

    def stepping_apart(cases: list[Case], write: Callable[..., None]) -> Primitive:
        """For loops that would crowd the constants of small sprites' loops out of the registers."""

        def inside(builder: ir.IRBuilder, *values: Value) -> None:
            rows, numbers, where = (
                values[:fields],
                values[fields : fields + len(places)],
                values[fields + len(places) :],
            )
            write(Step(builder, recipe, cases, lanes, rows, numbers), *where)

        return primitive()(
            lambda builder, rows, numbers, *where: call_apart(builder, write.__name__, inside, *rows, *numbers, *where)
        )

    # On pixel art and text, a test of each vector's alpha is a coin toss that costs more than a cheap blend.
    # So cheap blends test long runs. Outside those, they take a source for pixel art until it proves not to be.
    untested = [case for case in program.cases if not {"src", "cover"} & case.known_alpha.keys()]
    stark_cases = [case for case in program.cases if case.known_alpha == {"src": CLEAR_OR_SOLID}]
    is_cheap = untested[0].cost < _CHEAP
    blend_runs = stepping_apart(program.cases, Step.runs) if is_cheap else _NEVER
    blend_stark = stepping(stark_cases if is_cheap else [], Step.stark_rows, types.UniTuple(types.int64, 2))
    blend_rows = stepping(untested if is_cheap else program.cases, Step.rows)
    blend_parts = stepping_apart(untested, Step.parts)
    is_packed = stepping([], Step.is_packed, types.boolean)

    places = list(number_offsets(recipe).values())
    load_numbers = _loader(places, I32)
    fields = 2 * len(streams(recipe))
    load_rows = _loader([_FIRST_ROWS + 8 * i for i in range(fields)], I64)

    @named(f"{prefix}_{hashlib.sha256(repr((program.digest, places)).encode()).hexdigest()[:24]}")
    def blend_pieces(pieces: int, count: int) -> None:
        for index in range(count):
            piece, rows = read(Piece, pieces + index * PIECE_BYTES), load_rows(pieces + index * PIECE_BYTES)
            width, height, numbers, spans = piece.width, piece.height, load_numbers(piece.inputs), piece.spans
            if not spans and is_packed(rows, numbers, width):  # one long row has only one end
                width, height = width * height, 1
            if copies and width * size >= _LONG_COPY:
                for y in range(height):
                    copy_bytes(piece.dst + y * piece.dst_pitch, piece.src + y * piece.src_pitch, width * size)
                continue
            in_runs, top = width & -RUN * lanes if is_cheap and width >= _WIDE and not spans else 0, 0
            spans, span_step = (spans, SPAN_BYTES) if spans else (stacked(Span(in_runs, width)), 0)
            while top < height:
                bottom = min(top + _STRIP, height) if in_runs else height
                if in_runs:
                    blend_runs(rows, numbers, in_runs, top, bottom, piece.prefetches)
                if width - in_runs >= lanes:
                    done, y = blend_stark(rows, numbers, spans, span_step, top, bottom)
                    if y < bottom:
                        blend_rows(rows, numbers, spans, span_step, y, bottom, done)
                elif width > in_runs:
                    blend_parts(rows, numbers, in_runs, width, top, bottom)
                top = bottom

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
    loop = row_loop(program)
    return Kernel(_ROUTINES.setdefault(loop.__qualname__, Routine(loop)), program, _lanes(program))
