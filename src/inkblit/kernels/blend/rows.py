"""The one row loop, which becomes a kernel for any recipe."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils

from inkblit.formula.program import Case, Program
from inkblit.formula.recipe import Recipe
from inkblit.jit.compiling import Routine, named, vector_bytes
from inkblit.jit.memory import I32, copy_bytes, load_at, prefetch_bytes, primitive
from inkblit.kernels.blend.step import Step
from inkblit.lanes.emit import Value

_ROWS = types.UniTuple(types.int64, 3)
_RUN, _AHEAD = 64, 2048
"""In pixels."""
_CHEAP = 60
"""Operations on a vector."""
_LONG_COPY = 1 << 14
"""From this many bytes in a row, the C library's copy is faster than the loop."""


def _number_loader(count: int) -> Callable[..., Any]:
    @primitive
    def load_numbers(typing: Any, address: Any) -> Any:
        def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
            return cgutils.pack_array(builder, [load_at(builder, args[0], I32, 4 * i) for i in range(count)], I32)

        return types.UniTuple(types.int32, count)(types.int64), codegen

    return load_numbers


def _stepper(recipe: Recipe, cases: list[Case], count: int, vectors: int) -> Callable[..., Any]:
    @primitive
    def blend(typing: Any, rows: Any, x: Any, numbers: Any) -> Any:
        def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
            Step(builder, recipe, cases, count, args[2]).whole(cgutils.unpack_tuple(builder, args[0]), args[1], vectors)
            return context.get_dummy_value()

        return types.void(_ROWS, types.int64, numbers), codegen

    return blend


def _finisher(recipe: Recipe, cases: list[Case], count: int) -> Callable[..., Any]:
    @primitive
    def blend(typing: Any, rows: Any, last_rows: Any, x: Any, length: Any, numbers: Any) -> Any:
        def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
            rows, last_rows = (cgutils.unpack_tuple(builder, addresses) for addresses in args[:2])
            Step(builder, recipe, cases, count, args[4]).part(rows, last_rows, args[2], args[3])
            return context.get_dummy_value()

        return types.void(_ROWS, _ROWS, types.int64, types.int64, numbers), codegen

    return blend


def row_loop(program: Program) -> Callable[..., None]:
    """A function for Numba that blends a rectangle. The source must not overlap the destination.

    If it `prefetches`, a cheap blend asks for pixels early, which pays only when they are not in any cache.
    """
    recipe = program.recipe
    dst_size, src_size = recipe.format.bits // 8, recipe.src_format.bits // 8
    reads_source, covered, copies = recipe.reads_source, recipe.covered, program.copies
    step = max(8, vector_bytes() * 8 // program.cases[-1].lane_bits)
    # On pixel art and text, a test of each vector's alpha is a coin toss that costs more than a cheap blend.
    # So cheap blends test long runs only.
    untested = [case for case in program.cases if not {"src", "cover"} & case.known_alpha.keys()]
    is_cheap = untested[0].cost < _CHEAP
    short_cases = untested if is_cheap else program.cases
    blend_run = _stepper(recipe, program.cases, step, _RUN // step)
    blend_vector, blend_rest = _stepper(recipe, short_cases, step, 1), _finisher(recipe, short_cases, step)
    load_numbers = _number_loader(len(recipe.slots))

    @named(f"blend_{program.digest}")
    def blend_rows(
        width: int,
        height: int,
        dst: int,
        src: int,
        dst_pitch: int,
        src_pitch: int,
        numbers_at: int,
        cover: int,
        cover_pitch: int,
        prefetches: int,
    ) -> None:
        numbers = load_numbers(numbers_at)
        packed = dst_pitch == width * dst_size and (src_pitch == width * src_size or not reads_source)
        if packed and (cover_pitch == width or not covered):  # one long row has only one end
            width, height = width * height, 1
        if copies and width * dst_size >= _LONG_COPY:
            for y in range(height):
                copy_bytes(dst + y * dst_pitch, src + y * src_pitch, width * dst_size)
            return
        whole, rest = width & -step, width & (step - 1)
        y = 0 if whole else height
        while y < height:
            rows, x = (dst + y * dst_pitch, src + y * src_pitch, cover + y * cover_pitch), 0
            while is_cheap and x + _RUN <= whole:
                if prefetches:
                    prefetch_bytes(rows[0] + (x + _AHEAD) * dst_size, _RUN * dst_size)
                    prefetch_bytes(rows[1] + (x + _AHEAD) * src_size, _RUN * src_size)
                blend_run(rows, x, numbers)
                x += _RUN
            while x < whole:
                blend_vector(rows, x, numbers)
                x += step
            y += 1
        y = 0 if rest else height
        while y < height:
            # The first and last pixels of a power of two would be the same ones, so take the next row's.
            last = min(y + 1, height - 1) if rest & (rest - 1) == 0 else y
            rows = dst + y * dst_pitch, src + y * src_pitch, cover + y * cover_pitch
            last_rows = dst + last * dst_pitch, src + last * src_pitch, cover + last * cover_pitch
            blend_rest(rows, last_rows, whole, rest, numbers)
            y = last + 1

    return blend_rows


class Kernel(NamedTuple):
    routine: Routine
    skips_clear: bool
    """Whether a source pixel of alpha 0 leaves the destination alone."""
    copies: bool
    """Whether it only copies the source's words."""


_ROUTINES: dict[str, Routine] = {}


@functools.cache
def kernel_for(recipe: Recipe) -> Kernel:
    """Recipes that trace to the same arithmetic share one routine."""
    program = Program(recipe)
    routine = _ROUTINES.setdefault(program.digest, Routine(row_loop(program)))
    return Kernel(routine, program.skips_clear, program.copies)
