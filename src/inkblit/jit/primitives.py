"""Functions for compiled code that write their own LLVM instructions."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import NativeValue, intrinsic, models, register_model, unbox

from inkblit.lanes.emit import Emitter, Value
from inkblit.lanes.expr import Int, variable

I1, I8, I32, I64 = (ir.IntType(bits) for bits in (1, 8, 32, 64))
POINTER = I8.as_pointer()

Primitive = Callable[..., Any]


class _Object(types.Type):  # type: ignore[misc]
    """Any Python object, as its `id`."""


OBJECT = _Object("inkblit.object")
register_model(_Object)(lambda manager, kind: models.PrimitiveModel(manager, kind, I64))
unbox(_Object)(lambda kind, given, unboxing: NativeValue(unboxing.builder.ptrtoint(given, I64)))


def generic(define: Callable[..., Any]) -> Primitive:
    """A primitive that works out its own signature, as Numba's `intrinsic` does."""
    return cast(Primitive, intrinsic(prefer_literal=True)(define))


def primitive(returns: Any = types.void) -> Callable[[Callable[..., Value]], Primitive]:
    """Of `write(builder, *arguments)`. It gets an integer or an object's `id` as int64, and a tuple as a list."""

    def decorate(write: Callable[..., Value]) -> Primitive:
        def define(typing: Any, *kinds: Any) -> Any:
            def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
                result = write(builder, *_plain(context, builder, types.Tuple(kinds), args[0]))
                return context.get_dummy_value() if returns == types.void else result

            return returns(types.StarArgTuple.from_types(kinds)), codegen

        return cast(Primitive, intrinsic(define))

    return decorate


def _plain(context: Any, builder: ir.IRBuilder, kind: Any, value: Value) -> Value:
    if isinstance(kind, types.BaseTuple):
        return [_plain(context, builder, part, builder.extract_value(value, i)) for i, part in enumerate(kind)]
    is_integer = isinstance(kind, types.Integer | types.Boolean)
    return context.cast(builder, value, kind, types.int64) if is_integer else value


def call_apart(builder: ir.IRBuilder, name: str, write: Callable[..., Value], *arguments: Value) -> Value:
    """Call the module's one copy of what `write(builder, *arguments)` writes. That may return an int64."""
    module = builder.module
    if name not in module.globals:
        function = ir.Function(module, ir.FunctionType(I64, [each.type for each in arguments]), name)
        function.linkage = "internal"
        function.attributes.add("noinline")
        inner = ir.IRBuilder(function.append_basic_block())
        inner.ret(write(inner, *function.args) or I64(0))
    return builder.call(module.globals[name], arguments)


def on_stack(builder: ir.IRBuilder, kind: ir.Type) -> Value:
    """A place that is made once, even if the code that asks for it is in a loop."""
    with builder.goto_entry_block():
        return builder.alloca(kind)


class Variable:
    """An int64 that branches and loops may change. It starts as 0."""

    def __init__(self, builder: ir.IRBuilder) -> None:
        self._builder, self._place = builder, on_stack(builder, I64)
        self.value = I64(0)

    @property
    def value(self) -> Value:
        return self._builder.load(self._place)

    @value.setter
    def value(self, new: Value) -> None:
        self._builder.store(new, self._place)


def computed(builder: ir.IRBuilder, formula: Callable[..., Iterable[Int]], *values: Value) -> list[Value]:
    """The results of a traced `formula`, as int64, for `values` that are counts."""
    inputs = {f"count{i}": value for i, value in enumerate(values)}
    emitter = Emitter(builder, inputs, 0, 64)
    return [emitter.value(result, 64) for result in formula(*(variable(name, 0, 1 << 48) for name in inputs))]


def lesser(builder: ir.IRBuilder, x: Value, y: Value) -> Value:
    return builder.select(builder.icmp_signed("<", x, y), x, y)


def repeat(builder: ir.IRBuilder, count: int | Value) -> AbstractContextManager[Any]:
    """Opens a loop, whose value has an `index`."""
    return cast(
        AbstractContextManager[Any], cgutils.for_range(builder, I64(count) if isinstance(count, int) else count)
    )


@dataclass
class Count:
    """A loop's body may set the last two."""

    index: Value
    step: Value = I64(1)  # noqa: RUF009  # a constant
    goes_on: Value = I1(1)  # noqa: RUF009


@contextmanager
def looping(builder: ir.IRBuilder, start: Value, stop: Value) -> Iterator[Count]:
    """Opens a loop that runs at least once. Its trips are few, so it is not unrolled."""
    before, body, after = builder.block, builder.append_basic_block(), builder.append_basic_block()
    builder.branch(body)
    builder.position_at_end(body)
    count = Count(builder.phi(I64))
    yield count
    following = builder.add(count.index, count.step, flags=["nsw"])
    count.index.add_incoming(start, before)
    count.index.add_incoming(following, builder.block)
    _never_unroll(builder.cbranch(builder.and_(builder.icmp_signed("<", following, stop), count.goes_on), body, after))
    builder.position_at_end(after)


@contextmanager
def counting(builder: ir.IRBuilder, start: Value, stop: Value, step: int | Value) -> Iterator[Value]:
    """The same over a `range`, which may be empty."""
    with builder.if_then(builder.icmp_signed("<", start, stop)), looping(builder, start, stop) as count:
        count.step = I64(step) if isinstance(step, int) else step
        yield count.index


@contextmanager
def set_bits(builder: ir.IRBuilder, mask: Value) -> Iterator[Value]:
    """Opens a loop over the numbers of the bits that are set, lowest first."""
    waiting = Variable(builder)
    waiting.value = mask
    with builder.if_then(builder.icmp_unsigned("!=", mask, I64(0))), looping(builder, I64(0), I64(1)) as count:
        bits = waiting.value
        yield builder.cttz(bits, I1(1))
        waiting.value = builder.and_(bits, builder.sub(bits, I64(1)))
        count.step, count.goes_on = I64(0), builder.icmp_unsigned("!=", waiting.value, I64(0))


def _never_unroll(jump_back: ir.Instruction) -> None:
    module = jump_back.module
    hints = ir.MDValue(module, [], name=str(len(module.metadata)))
    hints.operands = hints, module.add_metadata(["llvm.loop.unroll.disable"])  # a loop's node must list itself first
    jump_back.set_metadata("llvm.loop", hints)


def pack(builder: ir.IRBuilder, values: list[Value]) -> Value:
    """A tuple of int64."""
    return cgutils.pack_array(builder, values, I64)
