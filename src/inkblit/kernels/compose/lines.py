"""A compositor's call: check the arguments, and walk over the lines a vector at a time."""

import functools
import hashlib
from collections.abc import Iterator, Sequence

import numba
from llvmlite import ir
from numba import types

from inkblit.jit.embedding import Argument, Site
from inkblit.jit.memory import stack_bytes
from inkblit.jit.primitives import I1, I64, POINTER, repeat
from inkblit.kernels.compose.operands import Operand, check, for_each_layer, operand
from inkblit.kernels.compose.step import RANK, LayerPixels, Rule, composed
from inkblit.lanes.vectors import Value, call_llvm, load_at, splat, store_at

WIDEST = 0xFFFF


def name_of(rule: Rule) -> str:
    values = [getattr(x, "key", x) for search in rule.searches for x in search]
    facts = (rule.format, rule.layers, rule.key, rule.parameters, values, getattr(rule.result, "key", rule.result))
    return f"compose_{hashlib.sha256(repr(facts).encode()).hexdigest()[:24]}"


def write_composing(rule: Rule, site: Site, arguments: Sequence[Argument]) -> Value:
    try:
        out, colors, priorities, values = _checked(rule, site, arguments)
    except TypeError as error:
        site.refuse(error)
        return site.context.get_dummy_value()
    builder, is_run = site.builder, len(out.shape) == 2
    with repeat(builder, out.shape[0] if is_run else 1) as line:
        operands = [out], colors, priorities, values
        (row,), *rows = ([each.at(builder, line.index) if is_run else each for each in group] for group in operands)
        _write_line(builder, rule, row, *rows)
    return site.context.get_dummy_value()


def _checked(
    rule: Rule, site: Site, arguments: Sequence[Argument]
) -> tuple[Operand, list[Operand], list[Operand], list[Operand]]:
    if len(arguments) != 3 + len(rule.parameters):
        raise TypeError(f"this compositor takes ({', '.join(['out', 'colors', 'priorities', *rule.parameters])})")
    kind, words = arguments[0].kind, numba.from_dtype(rule.format.dtype)
    if not (isinstance(kind, types.Array) and kind.ndim in (1, 2) and kind.dtype == words):
        raise TypeError(f"out must be a line or a run of lines of {words}, not {kind}")
    out = operand(site, "out", arguments[0])
    if not kind.mutable:
        site.refuse(ValueError("out is read-only"))
    is_too_wide = site.builder.icmp_signed(">", out.shape[-1], I64(WIDEST))
    site.refuse(ValueError(f"a line has at most {WIDEST} pixels"), is_too_wide)
    colors = for_each_layer(site, "colors", arguments[1], rule.layers)
    priorities = for_each_layer(site, "priorities", arguments[2], rule.layers)
    values = [operand(site, *each) for each in zip(rule.parameters, arguments[3:], strict=True)]
    for group, bits in (([out, *colors], rule.format.bits), (priorities, 8), (values, rule.value_bits)):
        for each in group:
            check(site, each, out, bits)
    return out, colors, priorities, values


def _write_line(
    builder: ir.IRBuilder,
    rule: Rule,
    out: Operand,
    colors: list[Operand],
    priorities: list[Operand],
    values: list[Operand],
) -> None:
    lanes, rows = rule.lanes, [each for each in (*colors, *priorities, *values) if each.shape]
    for x, addresses in _vectors(builder, lanes, out, rows):

        def load(given: Operand, bits: int, addresses: dict[Operand, Value] = addresses) -> Value:
            if not given.shape:
                return splat(builder, builder.trunc(given.start, ir.IntType(bits)), lanes)
            loaded = load_at(builder, addresses[given], ir.VectorType(given.element, lanes))
            return (
                loaded if given.element.width == bits else builder.zext(loaded, ir.VectorType(ir.IntType(bits), lanes))
            )

        layers = [
            LayerPixels(
                functools.partial(load, color, rule.format.bits),
                functools.partial(load, priority, RANK.width),
                None if priority.shape else builder.trunc(priority.start, RANK),
            )
            for color, priority in zip(colors, priorities, strict=True)
        ]
        first = splat(builder, builder.trunc(x, RANK), lanes)
        inputs = {f"parameter {each.name}": load(each, rule.value_bits) for each in values}
        inputs["x"] = builder.add(first, first.type(list(range(lanes))))
        store_at(builder, addresses[out], composed(builder, rule, layers, inputs))


def _vectors(
    builder: ir.IRBuilder, lanes: int, out: Operand, rows: list[Operand]
) -> Iterator[tuple[Value, dict[Operand, Value]]]:
    """Opens a loop over a line's whole vectors, and then a branch for the rest, which is copied to the stack."""

    def in_bytes(row: Operand, pixels: Value) -> Value:
        return builder.mul(pixels, I64(row.element.width // 8))

    def address(row: Operand, x: Value) -> Value:
        return builder.add(row.start, in_bytes(row, x))

    def copy(to: Value, source: Value, size: Value) -> None:
        pointers = (builder.inttoptr(each, POINTER) for each in (to, source))
        call_llvm(builder, "llvm.memcpy.p0.p0.i64", ir.VoidType(), *pointers, size, I1(0))

    (width,) = out.shape
    with repeat(builder, builder.udiv(width, I64(lanes))) as loop:
        x = builder.mul(loop.index, I64(lanes))
        yield x, {row: address(row, x) for row in (out, *rows)}
    rest = builder.urem(width, I64(lanes))
    with builder.if_then(builder.icmp_unsigned("!=", rest, I64(0)), likely=False):
        x, copies = builder.sub(width, rest), {row: stack_bytes(builder, 4 * lanes) for row in (out, *rows)}
        for row in rows:
            store_at(builder, copies[row], ir.VectorType(row.element, lanes)(0))
            copy(copies[row], address(row, x), in_bytes(row, rest))
        yield x, copies
        copy(address(out, x), copies[out], in_bytes(out, rest))
