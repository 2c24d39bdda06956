"""One vector of a composed line: find the layers in front, then run the rule on them."""

import functools
from collections.abc import Callable
from typing import NamedTuple

from llvmlite import ir

from inkblit.formats import Format
from inkblit.jit.compiling import vector_bytes
from inkblit.jit.primitives import on_stack
from inkblit.lanes.emit import Emitter
from inkblit.lanes.expr import Expr, Int
from inkblit.lanes.vectors import Value, call_llvm, splat
from inkblit.lanes.widths import lane_bits

MOST_LAYERS = 7
"""A pixel's *rank* is its priority times 256 plus its layer's bit, and the backdrop needs a bit too."""
FOUND = ("top_rank", "top_color", "under_rank", "under_color")
RANK = ir.IntType(16)


class Search(NamedTuple):
    """It gives the inputs `FOUND`, each followed by the search's number."""

    shown: Int
    backdrop: Int


class Rule(NamedTuple):
    """A traced rule. Its inputs are the `parameters`, `x`, and what the `searches` find."""

    format: Format
    layers: int
    key: int | None
    parameters: tuple[str, ...]
    searches: tuple[Search, ...]
    result: Int
    blends: frozenset[str]
    """The keys of the values that are costly enough to skip where no pixel of a vector takes them."""

    @property
    def value_bits(self) -> int:
        return max(16, self.format.bits)

    @property
    def lane_bits(self) -> int:
        return 32 if lane_bits(self.result) > 16 else self.value_bits

    @property
    def lanes(self) -> int:
        return max(8, min(32, vector_bytes()) * 8 // self.lane_bits)  # consoles' lines are multiples of 16, not 32


class LayerPixels(NamedTuple):
    """Each function loads a vector."""

    colors: Callable[[], Value]
    priorities: Callable[[], Value]
    priority: Value | None
    """The whole line's, if it has just one."""


class _Skipping(Emitter):
    """Computes a blend only for vectors in which some pixel takes it."""

    blends: frozenset[str] = frozenset()

    def _compute(self, x: Expr, wanted: int) -> Value:
        if x.op != "select" or not any(map(self._is_pending, x.args[1:])):
            return super()._compute(x, wanted)
        builder, bits, (condition, blend, other) = self.builder, max(self.floor, wanted), x.args
        taken = self.value(condition, 1)
        if not self._is_pending(blend):
            taken, blend, other = builder.not_(taken), other, blend
        plain, before, written = self.value(other, bits), builder.block, dict(self._written)
        lanes = builder.bitcast(taken, ir.IntType(self.count))
        with builder.if_then(builder.icmp_unsigned("!=", lanes, lanes.type(0))):
            mixed, inside = builder.select(taken, self.value(blend, bits), plain), builder.block
        self._written = written  # what was computed in the branch does not exist after it
        result = builder.phi(plain.type)
        result.add_incoming(plain, before)
        result.add_incoming(mixed, inside)
        return result

    def _is_pending(self, x: Int) -> bool:
        return isinstance(x, Expr) and x.key in self.blends


def composed(builder: ir.IRBuilder, rule: Rule, layers: list[LayerPixels], inputs: dict[str, Value]) -> Value:
    emitter = _Skipping(builder, inputs, rule.lanes, rule.lane_bits, vector_bytes())
    emitter.blends = rule.blends
    for number, search in enumerate(rule.searches):
        shown, backdrop = emitter.value(search.shown, RANK.width), emitter.value(search.backdrop, rule.format.bits)
        found = _top_two(builder, rule, layers, shown, backdrop)
        inputs.update({f"{name} {number}": value for name, value in zip(FOUND, found, strict=True)})
    return emitter.value(rule.result, rule.format.bits)


def _top_two(
    builder: ir.IRBuilder, rule: Rule, layers: list[LayerPixels], shown: Value, backdrop: Value
) -> list[Value]:
    ranks = shown.type
    found = [on_stack(builder, kind) for kind in (ranks, backdrop.type) * 2]
    for slot, first in zip(found, (ranks(1 << rule.layers), backdrop, ranks(0), backdrop), strict=True):
        builder.store(first, slot)
    for number, layer in enumerate(layers):
        is_on = ir.IntType(1)(1) if layer.priority is None else _is_set(builder, layer.priority)
        with builder.if_then(is_on):
            color, bit = layer.colors(), ranks(1 << number)
            priority = layer.priorities() if layer.priority is None else splat(builder, layer.priority, ranks.count)
            tests = [builder.icmp_unsigned("==", builder.and_(shown, bit), bit)]
            if layer.priority is None:
                tests.append(_is_set(builder, priority))
            elif rule.key is not None:
                tests.append(builder.icmp_unsigned("!=", color, color.type(rule.key)))
            rank = builder.or_(builder.shl(priority, ranks(8)), bit)
            rank = builder.select(functools.reduce(builder.and_, tests), rank, ranks(0))
            displaced = _keep_nearer(builder, found[0], found[1], rank, color)
            _keep_nearer(builder, found[2], found[3], *displaced)
    return [builder.load(slot) for slot in found]


def _is_set(builder: ir.IRBuilder, value: Value) -> Value:
    return builder.icmp_unsigned("!=", value, value.type(0))


def _keep_nearer(builder: ir.IRBuilder, rank_slot: Value, color_slot: Value, rank: Value, color: Value) -> list[Value]:
    """Leave the pixel of the higher rank in the slots, and return the other."""
    old_rank, old_color = builder.load(rank_slot), builder.load(color_slot)
    higher, lower = (
        call_llvm(builder, f"llvm.{name}.v{rank.type.count}i16", rank.type, rank, old_rank) for name in ("umax", "umin")
    )
    stays = builder.icmp_unsigned("==", higher, old_rank)
    builder.store(higher, rank_slot)
    builder.store(builder.select(stays, old_color, color), color_slot)
    return [lower, builder.select(stays, color, old_color)]
