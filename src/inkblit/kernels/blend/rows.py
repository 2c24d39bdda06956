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
from inkblit.jit.inlining import inlined
from inkblit.jit.memory import copy_bytes, load_at, read
from inkblit.jit.primitives import I1, I32, I64, Primitive, pack, primitive
from inkblit.kernels.blend.step import Step
from inkblit.kernels.blend.streams import number_offsets, streams
from inkblit.kernels.records import PIECE_BYTES, ROWS_BYTES, Piece
from inkblit.lanes.emit import Value

Rows = tuple[int, ...]
Numbers = tuple[int, ...]

_FIRST_ROWS = PIECE_BYTES - 3 * ROWS_BYTES
_RUN, _AHEAD = 64, 2048
"""In pixels."""
_CHEAP = 60
"""Operations on a vector."""
_LONG_COPY = 1 << 14
"""From this many bytes in a row, the C library's copy is faster than the loop."""


def _loader(offsets: list[int], kind: ir.IntType) -> Primitive:
    @primitive(types.UniTuple(types.int64, len(offsets)))
    def load(builder: ir.IRBuilder, address: Value) -> Value:
        return pack(builder, [builder.sext(load_at(builder, address, kind, offset), I64) for offset in offsets])

    return load


def row_loop(program: Program, prefix: str = "blend") -> Callable[[int, int], None]:
    """A function for Numba that blends `Piece`s in order. A piece's source must not overlap its destination."""
    recipe, copies = program.recipe, program.copies
    size, lanes = recipe.sizes["dst"], max(8, vector_bytes() * 8 // program.cases[-1].lane_bits)

    def stepping(cases: list[Case], write: Callable[..., Value], returns: object = types.void) -> Primitive:
        return primitive(returns)(
            lambda builder, rows, numbers, *where: write(Step(builder, recipe, cases, lanes, rows, numbers), *where)
        )

    # On pixel art and text, a test of each vector's alpha is a coin toss that costs more than a cheap blend.
    # So cheap blends test long runs, and all of a sprite that is too narrow to have those.
    untested = [case for case in program.cases if not {"src", "cover"} & case.known_alpha.keys()]
    stark_cases = [case for case in program.cases if case.known_alpha == {"src": CLEAR_OR_SOLID}]
    is_cheap = untested[0].cost < _CHEAP
    short_cases, scans = stark_cases + untested if is_cheap else program.cases, bool(stark_cases) and is_cheap
    blend_run = stepping(program.cases, functools.partial(Step.whole, vectors=_RUN // lanes))
    blend_vector = stepping(
        short_cases, lambda step, x, y, stark: step.whole(x, y, stark if scans else None, vectors=1)
    )
    blend_rest = stepping(short_cases, Step.part if scans else lambda step, *where: step.part(*where[:-1]))
    vector_is_stark = stepping([], Step.is_stark if scans else lambda *_: I1(0), types.boolean)
    prefetch = stepping([], functools.partial(Step.prefetch, pixels=_RUN))
    is_packed = stepping([], Step.is_packed, types.boolean)

    places = list(number_offsets(recipe).values())
    load_numbers = _loader(places, I32)
    load_rows = _loader([_FIRST_ROWS + 8 * i for i in range(2 * len(streams(recipe)))], I64)

    @inlined
    def is_stark(rows: Rows, numbers: Numbers, width: int, height: int) -> bool:
        for y in range(height):
            x, stark = 0, vector_is_stark(rows, numbers, width - lanes, y)
            while x < width - lanes:
                stark &= vector_is_stark(rows, numbers, x, y)
                x += lanes
            if not stark:
                return False
        return True

    @named(f"{prefix}_{hashlib.sha256(repr((program.digest, places)).encode()).hexdigest()[:24]}")
    def blend_pieces(pieces: int, count: int) -> None:
        scanned, stark = (0, 0, 0, 0), False
        for index in range(count):
            piece, rows = read(Piece, pieces + index * PIECE_BYTES), load_rows(pieces + index * PIECE_BYTES)
            width, height, numbers = piece.width, piece.height, load_numbers(piece.inputs)
            if scans and (piece.src, piece.src_pitch, width, height) != scanned:
                scanned = piece.src, piece.src_pitch, width, height
                stark = lanes <= width <= _RUN and is_stark(rows, numbers, width, height)
            if is_packed(rows, numbers, width):  # one long row has only one end
                width, height = width * height, 1
            if copies and width * size >= _LONG_COPY:
                for y in range(height):
                    copy_bytes(piece.dst + y * piece.dst_pitch, piece.src + y * piece.src_pitch, width * size)
                continue
            whole, rest = width & -lanes, width & (lanes - 1)
            y = 0 if whole else height
            while y < height:
                x = 0
                while is_cheap and not stark and x + _RUN <= whole:
                    if piece.prefetches:
                        prefetch(rows, numbers, x + _AHEAD, y)
                    blend_run(rows, numbers, x, y)
                    x += _RUN
                while x < whole:
                    blend_vector(rows, numbers, x, y, stark)
                    x += lanes
                y += 1
            y = 0 if rest else height
            while y < height:
                # The first and last pixels of a power of two would be the same ones, so take the next row's.
                last = min(y + 1, height - 1) if rest & (rest - 1) == 0 else y
                blend_rest(rows, numbers, whole, y, last, rest, stark)
                y = last + 1

    return blend_pieces


class Kernel(NamedTuple):
    routine: Routine
    program: Program


_ROUTINES: dict[str, Routine] = {}


@functools.cache
def kernel_for(recipe: Recipe, shortcuts: bool = True) -> Kernel:
    """Recipes that trace to the same arithmetic share one routine."""
    program = Program(recipe)
    if not shortcuts:
        program.cases, program.skips_clear, program.copies = program.cases[-1:], False, False
    loop = row_loop(program)
    return Kernel(_ROUTINES.setdefault(loop.__qualname__, Routine(loop)), program)
