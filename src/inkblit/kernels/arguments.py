"""Check the arguments of a function that is called from the user's compiled code.

Faults are raised when the call runs, even those that show in its types, because Numba would bury a typing
error's message. Checks that cannot fail compile to nothing.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.np.numpy_support import as_dtype

from inkblit.kernels.memory import I64, primitive
from inkblit.lanes.emit import Value


def refuse(context: Any, builder: ir.IRBuilder, error: Exception, when: Value = cgutils.true_bit) -> None:
    with builder.if_then(when, likely=False):
        context.call_conv.return_user_exc(builder, type(error), error.args)


def integer(context: Any, builder: ir.IRBuilder, name: str, kind: Any, value: Value, lo: int, hi: int) -> Value:
    message = f"{name} must be an integer in {lo}..{hi}"
    if not isinstance(kind, types.Integer | types.Boolean):
        refuse(context, builder, TypeError(f"{message}, not {kind}"))
        return I64(lo)
    wide = context.cast(builder, value, kind, types.int64)
    refuse(context, builder, ValueError(message), builder.icmp_unsigned(">", builder.sub(wide, I64(lo)), I64(hi - lo)))
    return wide


def row_reader(
    name: str, dtypes: list[np.dtype[Any]], *, written: bool = False, optional: bool = False
) -> Callable[..., Any]:
    """A function from a row to its address, the bytes between its items, and its length (-1 for `None`)."""

    def fault(row: Any) -> Exception | None:
        if not (isinstance(row, types.Array) and row.ndim == 1 and as_dtype(row.dtype) in dtypes):
            return TypeError(f"{name} must be a one-dimensional array of {' or '.join(map(str, dtypes))}, not {row}")
        return ValueError(f"{name} is read-only") if written and not row.mutable else None

    @primitive
    def read_row(typing: Any, row: Any) -> Any:
        def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> Value:
            if error := fault(row):
                if not (optional and row == types.none):
                    refuse(context, builder, error)
                return cgutils.pack_array(builder, [I64(0), I64(dtypes[0].itemsize), I64(-1)])
            array = context.make_array(row)(context, builder, args[0])
            step = I64(dtypes[0].itemsize) if row.is_contig else builder.extract_value(array.strides, 0)
            return cgutils.pack_array(builder, [builder.ptrtoint(array.data, I64), step, array.nitems])

        return types.UniTuple(types.int64, 3)(row), codegen

    return read_row
