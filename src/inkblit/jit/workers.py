"""An exception on one of `prange`'s worker threads never reaches the caller, so it is also reported where it happens.

Numba sets it on the worker's own Python state and then drops that. The caller's code after the loop is Numba's, and
checks nothing.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

from inkblit.lanes.emit import call_llvm

_POINTER = cgutils.voidptr_t
_REPORTER = ir.FunctionType(ir.VoidType(), [_POINTER, _POINTER])


def report_if_on_worker(context: Any, builder: ir.IRBuilder, error: Exception) -> None:
    """Write code that hands a built-in `error` to `sys.unraisablehook`, on a thread that Python did not start."""
    kind = context.get_python_api(builder).get_c_object(f"PyExc_{type(error).__name__}")
    message = context.insert_const_string(builder.module, f"{error}. This thread skips the rest of its prange loop")
    builder.call(_reporter(context, builder.module), [kind, message])


def _reporter(context: Any, module: ir.Module) -> ir.Function:
    """One function out of line, so that the callers' loops stay small."""
    function = cgutils.get_or_insert_function(module, _REPORTER, "inkblit_report")
    if function.is_declaration:
        function.linkage = "internal"
        function.attributes.add("cold")
        function.attributes.add("noinline")
        builder = ir.IRBuilder(function.append_basic_block())
        with builder.if_then(cgutils.is_null(builder, call_llvm(builder, "PyGILState_GetThisThreadState", _POINTER))):
            python = context.get_python_api(builder)
            gil = python.gil_ensure()
            python.err_set_string(*function.args)
            python.err_write_unraisable(python.get_null_object())
            python.gil_release(gil)
        builder.ret_void()
    return function
