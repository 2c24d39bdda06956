"""The one row loop, which becomes a kernel for any recipe."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils

from inkblit.kernels.jit import Routine, named, vector_bytes
from inkblit.kernels.memory import I32, load_at, primitive
from inkblit.kernels.program import Program
from inkblit.kernels.step import Step
from inkblit.lanes.emit import Value
from inkblit.recipe import Recipe

_ROWS = types.UniTuple(types.int64, 3)


def _number_loader(count: int) -> Callable[..., Any]:
    @primitive
    def load_numbers(typing: Any, address: Any) -> Any:
        def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
            return cgutils.pack_array(builder, [load_at(builder, args[0], I32, 4 * i) for i in range(count)], I32)

        return types.UniTuple(types.int32, count)(types.int64), codegen

    return load_numbers


def _stepper(program: Program, count: int, whole: bool) -> Callable[..., Any]:
    @primitive
    def blend(typing: Any, rows: Any, x: Any, length: Any, numbers: Any) -> Any:
        def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
            step = Step(builder, program, count, cgutils.unpack_tuple(builder, args[0]), args[1], args[3])
            step.whole() if whole else step.part(args[2])
            return context.get_dummy_value()

        return types.void(_ROWS, types.int64, types.int64, numbers), codegen

    return blend


def row_loop(program: Program) -> Callable[..., None]:
    """A function for Numba that blends a rectangle. The source must not overlap the destination."""
    step = max(8, vector_bytes() * 8 // program.cases[-1].lane_bits)
    blend_vector, blend_rest = _stepper(program, step, whole=True), _stepper(program, step, whole=False)
    load_numbers = _number_loader(len(program.recipe.slots))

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
    ) -> None:
        numbers = load_numbers(numbers_at)
        whole = width & -step
        while height > 0:
            x = 0
            while x < whole:
                blend_vector((dst, src, cover), x, step, numbers)
                x += step
            if whole < width:
                blend_rest((dst, src, cover), whole, width - whole, numbers)
            dst, src, cover, height = dst + dst_pitch, src + src_pitch, cover + cover_pitch, height - 1

    return blend_rows


class Kernel(NamedTuple):
    routine: Routine
    skips_clear: bool
    """Whether a source pixel of alpha 0 leaves the destination alone."""


_ROUTINES: dict[str, Routine] = {}


@functools.cache
def kernel_for(recipe: Recipe) -> Kernel:
    """Recipes that trace to the same arithmetic share one routine."""
    program = Program(recipe)
    return Kernel(_ROUTINES.setdefault(program.digest, Routine(row_loop(program))), program.skips_clear)
