"""Functions for compiled code that write their own LLVM instructions."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import NativeValue, intrinsic, models, register_model, unbox

from inkblit.lanes.emit import Value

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


def call_apart(builder: ir.IRBuilder, name: str, write: Callable[..., None], *arguments: Value) -> None:
    """Call the module's one copy of what `write(builder, *arguments)` writes. It has all the registers to itself."""
    module = builder.module
    if name not in module.globals:
        function = ir.Function(module, ir.FunctionType(ir.VoidType(), [each.type for each in arguments]), name)
        function.linkage = "internal"
        function.attributes.add("noinline")
        inner = ir.IRBuilder(function.append_basic_block())
        write(inner, *function.args)
        inner.ret_void()
    builder.call(module.globals[name], arguments)


def on_stack(builder: ir.IRBuilder, kind: ir.Type) -> Value:
    """A place that is made once, even if the code that asks for it is in a loop."""
    with builder.goto_entry_block():
        return builder.alloca(kind)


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


def _never_unroll(jump_back: ir.Instruction) -> None:
    module = jump_back.module
    hints = ir.MDValue(module, [], name=str(len(module.metadata)))
    hints.operands = hints, module.add_metadata(["llvm.loop.unroll.disable"])  # a loop's node must list itself first
    jump_back.set_metadata("llvm.loop", hints)


def pack(builder: ir.IRBuilder, values: list[Value]) -> Value:
    """A tuple of int64."""
    return cgutils.pack_array(builder, values, I64)
