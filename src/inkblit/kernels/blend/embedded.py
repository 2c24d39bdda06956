"""Recipes as functions that the user's own compiled code calls, a pixel or a row at a time."""

import functools
import hashlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba import types

from inkblit.formula.program import Program, inputs
from inkblit.formula.recipe import Recipe
from inkblit.jit.compiling import named
from inkblit.jit.embedding import Argument, Embedded, Site
from inkblit.jit.inlining import inlined, write_call
from inkblit.jit.memory import allocate, free, stack_bytes, view
from inkblit.jit.primitives import I32, I64, call_apart
from inkblit.jit.stamp import STAMP
from inkblit.kernels.blend.rows import code_name, row_loop
from inkblit.kernels.blend.streams import number_offsets
from inkblit.kernels.records import Piece
from inkblit.lanes.emit import Emitter, Value
from inkblit.lanes.vectors import store_at

_LONG_SPAN = 1024
"""A span this long is taken to be a row of a large frame, whose next rows are worth prefetching."""


class Form(NamedTuple):
    """One way to call a function."""

    recipe: Recipe
    numbers: tuple[int, ...]
    """A value for each of the recipe's slots."""
    given: tuple[str, ...]
    """The slots that the call gives instead."""


def _embed(kind: str, forms: list[Form], leading: list[str], returns: Any, write: Callable[..., Value]) -> Embedded:
    """`write(site, recipe, numbers, *arguments)` gets the form that fits the call, and its checked numbers."""

    def write_site(site: Site, arguments: Sequence[Argument]) -> Value:
        given = arguments[len(leading) :]
        form = next((form for form in forms if len(leading) + len(form.given) == len(arguments)), None)
        if form is None:
            ways = " or ".join(f"({', '.join([*leading, *form.given])})" for form in forms)
            site.refuse(TypeError(f"this function for {forms[0].recipe.mode} takes {ways}"))
            return site.context.get_constant_null(returns)
        numbers = {slot: I64(number) for slot, number in zip(form.recipe.slots, form.numbers, strict=True)}
        for slot, argument in zip(form.given, given, strict=True):
            numbers[slot] = site.integer(slot, argument, form.recipe.slots[slot].lo, form.recipe.slots[slot].hi)
        return write(site, form.recipe, numbers, *arguments[: len(leading)])

    facts = [(str(recipe.mode), Program(recipe).digest, *rest) for recipe, *rest in forms]
    function = Embedded(f"{kind}_{hashlib.sha256(repr(facts).encode()).hexdigest()[:24]}", returns, write_site)
    function.numbers = forms[-1].given
    return function


def _is_absent(recipe: Recipe, src: Argument) -> bool:
    return src.kind == types.none and not recipe.reads_source


def _write_pixel(site: Site, recipe: Recipe, numbers: dict[str, Value], dst: Argument, src: Argument) -> Value:
    """Scalar code, which LLVM can vectorise along with the caller's loop."""
    words, values = inputs(recipe), dict(numbers)
    for name, argument in (("dst", dst), ("src", src)):
        absent = name == "src" and _is_absent(recipe, src)
        word = I64(0) if absent else site.integer(name, argument, 0, words[name].hi)
        values[name] = site.builder.trunc(word, ir.IntType(words[name].hi.bit_length()))
    result, bits = recipe.guard(words, recipe.by_planes(words, {})), recipe.format.bits
    return Emitter(site.builder, values, 0, bits).value(result, bits)


def pixel_blender(forms: list[Form]) -> Embedded:
    return _embed("pixel", forms, ["dst", "src"], numba.from_dtype(forms[0].recipe.format.dtype), _write_pixel)


@inlined
def _copy_items(to: int, to_step: int, source: int, step: int, size: int, length: int) -> None:
    for i in range(length):
        for byte in range(size):
            view(to + i * to_step, np.uint8)[byte] = view(source + i * step, np.uint8)[byte]


@inlined
def _is_ready(start: int, step: int, size: int, dst: int, dst_size: int, length: int) -> bool:
    """Whether a kernel can read a row as it is while it writes `dst`."""
    apart = start + length * size <= dst or dst + length * dst_size <= start
    return start == 0 or (step == size and (apart or (start == dst and size == dst_size)))


@functools.cache
def _span_loop(recipe: Recipe) -> Callable[..., bool]:
    program, dst_size, src_size = Program(recipe), recipe.format.bits // 8, recipe.src_format.bits // 8
    blend_piece = row_loop(program)

    # Users' caches may hold this symbol from another version, so its name has the version's stamp.
    @named(f"span_{code_name(program)}_{STAMP.hex()[:8]}")
    def blend_span(
        length: int, dst: int, dst_step: int, src: int, src_step: int, mask: int, mask_step: int, numbers: int
    ) -> bool:
        """A row that is absent has address 0. Returns whether there was memory for it."""
        to, source, cover = dst, src, mask
        ready = _is_ready(src, src_step, src_size, dst, dst_size, length) and _is_ready(
            mask, mask_step, 1, dst, dst_size, length
        )
        if not (ready and dst_step == dst_size):
            to = allocate(length * 9 + 1)
            if not to:
                return False
            source, cover = to + length * 4, to + length * 8
            _copy_items(to, dst_size, dst, dst_step, dst_size, length)
            _copy_items(source, src_size, src, src_step, src_size, length if src else 0)
            _copy_items(cover, 1, mask, mask_step, 1, length if mask else 0)
        rows = to, length * dst_size, source, length * src_size, cover, length
        blend_piece(Piece(length, 1, numbers, int(length >= _LONG_SPAN), 0, to, 0, source, 0, cover, 0), rows)
        if to != dst:
            _copy_items(dst, dst_step, to, dst_size, dst_size, length)
            free(to)
        return True

    return blend_span


def _write_span(
    site: Site, recipe: Recipe, numbers: dict[str, Value], dst: Argument, src: Argument, mask: Argument | None = None
) -> Value:
    context, builder = site
    *target, length = site.row("dst_row", dst, numba.from_dtype(recipe.format.dtype), written=True)
    values, absent = [length, *target], [I64(0), I64(0), length]
    for *row, other_length in (
        absent if _is_absent(recipe, src) else site.row("src_row", src, numba.from_dtype(recipe.src_format.dtype)),
        absent if mask is None else site.row("mask_row", mask, types.uint8, types.boolean),
    ):
        site.refuse(ValueError("the rows have unequal lengths"), builder.icmp_signed("!=", other_length, length))
        values += row
    places = number_offsets(recipe)
    values.append(stack_bytes(builder, max(places.values(), default=0) + 4))
    for slot, offset in places.items():
        store_at(builder, values[-1], builder.trunc(numbers[slot], I32), offset)
    loop = _span_loop(recipe)

    def blend(builder: ir.IRBuilder, *values: Value) -> Value:
        return builder.zext(write_call(context, builder, loop, [types.int64] * len(values), values), I64)

    # With all its branches in the caller, Numba would no longer see that the rows need no reference counts.
    done = call_apart(builder, f"call_{loop.__qualname__}", blend, *values)
    site.refuse(MemoryError("no memory to copy a row into"), builder.icmp_unsigned("==", done, I64(0)))
    return context.get_dummy_value()


def span_blender(forms: list[Form]) -> Embedded:
    rows = ["dst_row", "src_row", "mask_row"][: 3 if forms[0].recipe.covered else 2]
    return _embed("span", forms, rows, types.none, _write_span)
