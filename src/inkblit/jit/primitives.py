"""Functions for compiled code that write their own LLVM instructions."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from inkblit.lanes.emit import Value

I1, I8, I32, I64 = (ir.IntType(bits) for bits in (1, 8, 32, 64))
POINTER = I8.as_pointer()

Primitive = Callable[..., Any]


def generic(define: Callable[..., Any]) -> Primitive:
    """A primitive that works out its own signature, as Numba's `intrinsic` does."""
    return cast(Primitive, intrinsic(prefer_literal=True)(define))


def primitive(returns: Any = types.void) -> Callable[[Callable[..., Value]], Primitive]:
    """Make a primitive of `write(builder, *arguments)`. It gets integers as int64, and a tuple as a list."""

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


def on_stack(builder: ir.IRBuilder, kind: ir.Type) -> Value:
    """A place that is made once, even if the code that asks for it is in a loop."""
    with builder.goto_entry_block():
        return builder.alloca(kind)


def repeat(builder: ir.IRBuilder, count: int | Value) -> AbstractContextManager[Any]:
    """Opens a loop, whose value has an `index`."""
    return cast(
        AbstractContextManager[Any], cgutils.for_range(builder, I64(count) if isinstance(count, int) else count)
    )


def pack(builder: ir.IRBuilder, values: list[Value]) -> Value:
    """A tuple of int64."""
    return cgutils.pack_array(builder, values, I64)
