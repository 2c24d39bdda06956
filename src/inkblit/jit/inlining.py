"""Helpers for compiled functions, which are optimised only as part of their callers.

An ordinary `@njit` helper is first made into machine code of its own. That triples the time to compile. It also
rewrites the helper's addresses in a way that is unsound to optimise again: loads have been seen to go missing.
"""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils, compiler
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from inkblit.jit.pipeline import LeanCompiler, Library

F = TypeVar("F", bound=Callable[..., Any])


class _ForLinking(Library):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def _flags() -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.forceinline = True
    flags.nrt, flags.error_model = False, "numpy"
    return flags


@functools.cache
def _compiled(function: Callable[..., Any], kinds: tuple[Any, ...]) -> Any:
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = _ForLinking(target.codegen(), function.__qualname__)
    return compiler.compile_extra(typing, target, function, kinds, None, _flags(), {}, library, LeanCompiler)


def write_call(context: Any, builder: ir.IRBuilder, function: Callable[..., Any], kinds: Any, values: Any) -> Any:
    """Call a helper from code that is being written. It cannot allocate or raise."""
    result = _compiled(function, tuple(kinds))
    context.add_linking_libs([result.library])
    return context.call_internal_no_propagate(builder, result.fndesc, result.signature, values)[1]


def inlined(function: F) -> F:
    """A helper for compiled functions. Its arguments go by position."""

    def define(typing: Any, *given: Any) -> Any:
        kinds = tuple(map(types.unliteral, given))

        def write(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Any:
            return write_call(context, builder, function, kinds, cgutils.unpack_tuple(builder, args[0], len(kinds)))

        return _compiled(function, kinds).signature.return_type(types.StarArgTuple.from_types(kinds)), write

    define.__name__ = function.__name__
    return cast(F, intrinsic(define))
