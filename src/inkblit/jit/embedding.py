"""A function whose code is written straight into its compiled caller, and that plain Python can call too.

An `@njit` function would be simpler. But when one may raise, Numba keeps the reference counts of the row
slices that it is given, and they take longer than blending a line.
"""

from collections.abc import Callable, Sequence
from inspect import Parameter, Signature
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import make_intrinsic_template
from numba.extending import NativeValue, models, register_model, unbox

from inkblit.jit.cache import cache_for
from inkblit.jit.callers import Tracked
from inkblit.jit.compiling import named
from inkblit.jit.interrupts import uninterrupted
from inkblit.jit.primitives import I64
from inkblit.jit.workers import report_if_on_worker
from inkblit.lanes.emit import Value


class Argument(NamedTuple):
    kind: Any
    value: Value


class Site(NamedTuple):
    """The place in the caller. Faults are raised when the call runs, even those that show in its types,
    because Numba would bury a typing error's message. Checks that cannot fail compile to nothing.
    """

    context: Any
    builder: ir.IRBuilder

    def refuse(self, error: Exception, when: Value = cgutils.true_bit) -> None:
        with self.builder.if_then(when, likely=False):
            report_if_on_worker(self.context, self.builder, error)
            self.context.call_conv.return_user_exc(self.builder, type(error), error.args)

    def integer(self, name: str, argument: Argument, lo: int, hi: int) -> Value:
        message, builder = f"{name} must be an integer in {lo}..{hi}", self.builder
        if not isinstance(argument.kind, types.Integer | types.Boolean):
            self.refuse(TypeError(f"{message}, not {argument.kind}"))
            return I64(lo)
        wide = self.context.cast(builder, argument.value, argument.kind, types.int64)
        self.refuse(ValueError(message), builder.icmp_unsigned(">", builder.sub(wide, I64(lo)), I64(hi - lo)))
        return wide

    def row(self, name: str, argument: Argument, *dtypes: Any, written: bool = False) -> list[Value]:
        """Its address, the bytes between its items, and its length."""
        row = argument.kind
        if not (isinstance(row, types.Array) and row.ndim == 1 and row.dtype in dtypes):
            wanted = " or ".join(map(str, dtypes))
            self.refuse(TypeError(f"{name} must be a one-dimensional array of {wanted}, not {row}"))
            return [I64(0)] * 3
        if written and not row.mutable:
            self.refuse(ValueError(f"{name} is read-only"))
        array = self.context.make_array(row)(self.context, self.builder, argument.value)
        step = array.itemsize if row.is_contig else self.builder.extract_value(array.strides, 0)
        return [self.builder.ptrtoint(array.data, I64), step, array.nitems]


class _EmbeddedType(types.Function):  # type: ignore[misc]
    """It goes by its name, so that a cached function that takes one as an argument finds its code again."""

    @property
    def key(self) -> Any:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return _type_named, (self.name,)


_TYPES: WeakValueDictionary[str, _EmbeddedType] = WeakValueDictionary()


def _type_named(name: str) -> Any:
    """A cache's index may also name functions that this process has not made."""
    return _TYPES.get(name) or types.Opaque(name)


register_model(_EmbeddedType)(models.OpaqueModel)
unbox(_EmbeddedType)(lambda kind, python_object, unboxer: NativeValue(unboxer.context.get_dummy_value()))


class Embedded(Tracked):
    """`write(site, arguments)` writes the code, and `name` must differ wherever that does."""

    numbers: tuple[str, ...]
    """The names of the numbers that a call takes after its pixels."""
    recreate: Callable[[], object]

    @uninterrupted()
    def __init__(
        self,
        name: str,
        returns: Any,
        write: Callable[[Site, Sequence[Argument]], Value],
        required: Sequence[str] = (),
        optional: Sequence[str] = (),
    ) -> None:
        """If its parameters have names, `write` gets an argument for each: `None` for one that is left out."""

        def define(typing: Any, *given: Any, **by_name: Any) -> Any:
            kinds = self._in_order(given, by_name, types.none)

            @uninterrupted()
            def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
                self._leave_mark(builder.module)
                values = args if required else cgutils.unpack_tuple(builder, args[0], len(kinds))
                return write(Site(context, builder), list(map(Argument, kinds, values)))

            return returns(*kinds) if required else returns(types.StarArgTuple.from_types(kinds)), codegen

        either = Parameter.POSITIONAL_OR_KEYWORD
        parameters = [Parameter(each, either) for each in required]
        parameters += [Parameter(each, either, default=None) for each in optional]
        self._parameters = Signature(parameters) if required else None
        own = parameters or [Parameter("kinds", Parameter.VAR_POSITIONAL)]
        define.__signature__ = Signature([Parameter("typing", either), *own])  # type: ignore[attr-defined]
        super().__init__(name)
        self._numba_type_ = _EmbeddedType(make_intrinsic_template(self, define, name, kwargs={}))
        _TYPES[self._numba_type_.name] = self._numba_type_
        from_python = named(name)(lambda *arguments: self(*arguments))
        self._dispatcher = numba.njit(from_python, nogil=True)
        self._dispatcher._cache = cache_for(from_python)
        self._dispatcher._compile_for_args = uninterrupted()(self._dispatcher._compile_for_args)

    def _in_order(self, given: tuple[Any, ...], by_name: dict[str, Any], absent: Any) -> tuple[Any, ...]:
        if self._parameters is None:
            if by_name:
                raise TypeError(f"this function takes its arguments by position, not as {', '.join(by_name)}")
            return given
        bound = self._parameters.bind(*given, **by_name).arguments
        return tuple(bound.get(name, absent) for name in self._parameters.parameters)

    def __call__(self, *given: Any, **by_name: Any) -> Any:
        arguments = self._in_order(given, by_name, None)
        parts = (part for each in arguments for part in (each if isinstance(each, tuple) else (each,)))
        for argument in parts:  # once it has compiled for uint16, Numba takes `>u2` for that too
            if isinstance(argument, np.ndarray) and not argument.dtype.isnative:
                raise TypeError(f"a row has dtype {argument.dtype.str}, which is not this machine's byte order")
        return self._dispatcher(*arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.recreate, ()
