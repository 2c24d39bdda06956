"""Recipes as functions that the user's own compiled code calls, a pixel or a row at a time."""

import hashlib
from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from inkblit.kernels.arguments import integer, refuse, row_reader
from inkblit.kernels.cache import cache_for
from inkblit.kernels.jit import LEAF, inlined, named
from inkblit.kernels.memory import I32, I64, allocate, free, primitive, view
from inkblit.kernels.program import Program, inputs
from inkblit.kernels.rows import row_loop
from inkblit.lanes.emit import Emitter, Value
from inkblit.recipe import Recipe

Row = tuple[int, int, int]
"""Its address, the bytes between its items, and its length."""


class Form(NamedTuple):
    """One way to call a function."""

    recipe: Recipe
    numbers: tuple[int, ...]
    """A value for each of the recipe's slots."""
    given: tuple[str, ...]
    """The slots that the call gives instead."""


def _settle_call(
    context: Any, builder: ir.IRBuilder, forms: list[Form], kinds: Any, values: Value
) -> tuple[Recipe, dict[str, Value]]:
    """The recipe for this many numbers, and all its slots' values."""
    recipe, numbers, given = next((form for form in forms if len(form.given) == len(kinds)), forms[0])
    slots = {slot: I64(number) for slot, number in zip(recipe.slots, numbers, strict=True)}
    if len(given) != len(kinds):
        ways = " or ".join(f"({', '.join(form.given)})" for form in forms)
        refuse(context, builder, TypeError(f"after its pixels, this {recipe.mode} takes the numbers {ways}"))
        return recipe, slots
    for i, slot in enumerate(given):
        option, value = recipe.slots[slot], builder.extract_value(values, i)
        slots[slot] = integer(context, builder, slot, kinds[i], value, option.lo, option.hi)
    return recipe, slots


def _identity(forms: list[Form]) -> str:
    facts = [(form.recipe.mode.name, Program(form.recipe).digest, form.numbers, form.given) for form in forms]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:24]


def _publish(function: Callable[..., Any], forms: list[Form]) -> Callable[..., Any]:
    function = named(f"{function.__name__}_{_identity(forms)}")(function)
    dispatcher = numba.njit(function, nogil=True, forceinline=True, **LEAF)
    dispatcher._cache, dispatcher.numbers = cache_for(function), forms[-1].given
    return cast(Callable[..., Any], dispatcher)


def pixel_blender(forms: list[Form]) -> Callable[..., int]:
    """It writes scalar code, which LLVM can vectorise along with the caller's loop."""
    sizes = {"dst": forms[0].recipe.format.bits, "src": forms[0].recipe.src_format.bits}

    @primitive
    def blend(typing: Any, dst: Any, src: Any, numbers: Any) -> Any:
        def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
            recipe, values = _settle_call(context, builder, forms, numbers, args[2])
            for (name, bits), kind, value in zip(sizes.items(), (dst, src), args, strict=False):
                unread = name == "src" and kind == types.none and not recipe.reads_source
                word = I64(0) if unread else integer(context, builder, name, kind, value, 0, (1 << bits) - 1)
                values[name] = builder.trunc(word, ir.IntType(bits))
            words = inputs(recipe)
            result = recipe.guard(words, recipe.by_planes(words, {}))
            return Emitter(builder, values, 0, sizes["dst"]).value(result, sizes["dst"])

        return numba.from_dtype(forms[0].recipe.format.dtype)(dst, src, numbers), codegen

    def blend_pixel(dst: int, src: int, *numbers: int) -> Any:
        return blend(dst, src, numbers)

    return _publish(blend_pixel, forms)


@inlined
def _copy_items(to: int, to_step: int, source: int, step: int, size: int, length: int) -> None:
    for i in range(length):
        for byte in range(size):
            view(to + i * to_step, np.uint8)[byte] = view(source + i * step, np.uint8)[byte]


@inlined
def _is_ready(row: Row, size: int, dst: Row, dst_size: int) -> bool:
    """Whether a kernel can read `row` as it is while it writes `dst`."""
    (start, step, length), (dst_start, _, _) = row, dst
    apart = start + length * size <= dst_start or dst_start + length * dst_size <= start
    return step == size and (apart or (start == dst_start and size == dst_size))


def span_blender(forms: list[Form]) -> Callable[..., None]:
    recipe = forms[0].recipe
    dst_size, src_size = recipe.format.bits // 8, recipe.src_format.bits // 8
    dst_row = row_reader("dst_row", [recipe.format.dtype], written=True)
    src_row = row_reader("src_row", [recipe.src_format.dtype], optional=not recipe.reads_source)
    mask_row = row_reader("mask_row", [np.dtype(np.uint8), np.dtype(np.bool)], optional=not recipe.covered)

    @primitive
    def check(typing: Any, numbers: Any) -> Any:
        def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
            _settle_call(context, builder, forms, numbers, args[0])
            return context.get_dummy_value()

        return types.void(numbers), codegen

    @primitive
    def run(typing: Any, length: Any, dst: Any, src: Any, mask: Any, numbers: Any) -> Any:
        def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
            recipe, slots = _settle_call(context, builder, forms, numbers, args[4])
            packed = cgutils.pack_array(builder, [builder.trunc(value, I32) for value in slots.values()], I32)
            numbers_at = builder.ptrtoint(cgutils.alloca_once_value(builder, packed), I64)
            values = [args[0], I64(1), args[1], args[2], I64(0), I64(0), numbers_at, args[3], I64(0)]
            loop = named(f"span_{_identity(forms)}_{len(numbers)}")(row_loop(Program(recipe)))
            return context.compile_internal(builder, loop, types.void(*[types.int64] * 9), values)

        return types.void(*[types.int64] * 4, numbers), codegen

    @inlined
    @named(f"rows_{_identity(forms)}")
    def blend_rows(dst: Row, src: Row, mask: Row, numbers: tuple[int, ...]) -> None:
        home, dst_step, length = dst
        if (src[2] != length and src[2] >= 0) or (mask[2] != length and mask[2] >= 0):
            raise ValueError("the rows have unequal lengths")
        check(numbers)  # before there is memory to lose
        src, mask = src if src[2] >= 0 else (home, src_size, 0), mask if mask[2] >= 0 else (home, 1, 0)
        to, source, cover = home, src[0], mask[0]
        if not (dst_step == dst_size and _is_ready(src, src_size, dst, dst_size) and _is_ready(mask, 1, dst, dst_size)):
            to = allocate(length * 9 + 1)
            if not to:
                raise MemoryError("no memory to copy a row into")
            source, cover = to + length * 4, to + length * 8
            _copy_items(to, dst_size, home, dst_step, dst_size, length)
            _copy_items(source, src_size, src[0], src[1], src_size, src[2])
            _copy_items(cover, 1, mask[0], mask[1], 1, mask[2])
        run(length, to, source, cover, numbers)
        if to != home:
            _copy_items(home, dst_step, to, dst_size, dst_size, length)
            free(to)

    def blend_span(dst: Any, src: Any, *numbers: int) -> None:
        blend_rows(dst_row(dst), src_row(src), mask_row(None), numbers)

    def blend_masked_span(dst: Any, src: Any, mask: Any, *numbers: int) -> None:
        blend_rows(dst_row(dst), src_row(src), mask_row(mask), numbers)

    return _publish(blend_masked_span if recipe.covered else blend_span, forms)
