"""Python's objects as compiled code sees them: by `id`, through CPython's C interface, with the GIL held.

A failure gives 0, -1 or NaN, and leaves no exception set: Python looks again, and names the cause.
"""

import ctypes

from llvmlite import binding, ir
from numba import types
from numba.core.cgutils import get_or_insert_function

from inkblit.jit.primitives import I32, I64, POINTER, primitive
from inkblit.lanes.emit import Value, call_llvm
from inkblit.lanes.vectors import load_at

_DOUBLE, _VOID, _EQUAL = ir.DoubleType(), ir.VoidType(), I32(2)
_IS_INT = 1 << 24
"""`Py_TPFLAGS_LONG_SUBCLASS`"""
HEADER_BYTES = object.__basicsize__
"""Every object starts with that many, of which the last eight are its type."""


def _api(builder: ir.IRBuilder, name: str, returns: ir.Type, *objects: Value) -> Value:
    return call_llvm(builder, name, returns, *(builder.inttoptr(each, POINTER) for each in objects))


def _unless_failed(builder: ir.IRBuilder, result: Value, failure: int) -> Value:
    result = builder.ptrtoint(result, I64) if result.type == POINTER else builder.sext(result, I64)
    with builder.if_then(builder.icmp_signed("==", result, I64(failure)), likely=False):
        _api(builder, "PyErr_Clear", _VOID)
    return result


id_of = primitive(types.int64)(lambda builder, argument: argument)
"""Of an `Entry`'s argument that is an `object`. Python's own `id` would take a tenth of a small blit's time."""


@primitive(types.int64)
def length(builder: ir.IRBuilder, sequence: Value) -> Value:
    return _unless_failed(builder, _api(builder, "PySequence_Size", I64, sequence), -1)


@primitive(types.int64)
def item(builder: ir.IRBuilder, sequence: Value, index: Value) -> Value:
    """A new reference, to `release`."""
    found = call_llvm(builder, "PySequence_GetItem", POINTER, builder.inttoptr(sequence, POINTER), index)
    return _unless_failed(builder, found, 0)


@primitive()
def release(builder: ir.IRBuilder, reference: Value) -> None:
    with builder.if_then(builder.icmp_unsigned("!=", reference, I64(0))):
        _api(builder, "Py_DecRef", _VOID, reference)


@primitive(types.int64)
def tuple_size(builder: ir.IRBuilder, given: Value) -> Value:
    return load_at(builder, given, I64, HEADER_BYTES)


@primitive(types.int64)
def tuple_item(builder: ir.IRBuilder, given: Value, index: Value) -> Value:
    """Borrowed, and unchecked."""
    return load_at(builder, builder.add(given, builder.mul(index, I64(8))), I64, tuple.__basicsize__)


@primitive(types.int64)
def list_item(builder: ir.IRBuilder, given: Value, index: Value) -> Value:
    """The same, of a list that no other thread has."""
    items = load_at(builder, given, I64, HEADER_BYTES + 8)
    return load_at(builder, builder.add(items, builder.mul(index, I64(8))), I64)


@primitive(types.int64)
def data_of(builder: ir.IRBuilder, array: Value) -> Value:
    """The address of a NumPy array's first item, which follows the header in NumPy's C interface."""
    return load_at(builder, array, I64, HEADER_BYTES)


@primitive(types.int64)
def bytes_of(builder: ir.IRBuilder, given: Value) -> Value:
    """The address of the contents of a `bytes`."""
    return builder.ptrtoint(_api(builder, "PyBytes_AsString", POINTER, given), I64)


def _type_of(builder: ir.IRBuilder, instance: Value) -> Value:
    return load_at(builder, instance, I64, HEADER_BYTES - 8)


class Class:
    """One that compiled code can test for. Its address is behind a symbol, as code is cached and the address moves."""

    def __init__(self, name: str, known: type | None = None) -> None:
        self._symbol, self._address = f"inkblit_class_{name}", ctypes.c_size_t()
        binding.add_symbol(self._symbol, ctypes.addressof(self._address))
        _CLASSES.append(self)
        self.has = primitive(types.boolean)(self._has)
        """Whether an object is of exactly this class."""
        self.set(known)

    def set(self, known: type | None) -> None:
        self._known, self._address.value = known, id(known)

    def _has(self, builder: ir.IRBuilder, instance: Value) -> Value:
        place = builder.module.globals.get(self._symbol) or ir.GlobalVariable(builder.module, I64, self._symbol)
        return builder.icmp_unsigned("==", _type_of(builder, instance), builder.load(place))


_CLASSES: list[Class] = []


@primitive(types.float64)
def real(builder: ir.IRBuilder, number: Value) -> Value:
    is_int = builder.and_(_api(builder, "PyType_GetFlags", I32, _type_of(builder, number)), I32(_IS_INT))
    # An int would make a float object first.
    kind = ir.FunctionType(_DOUBLE, [POINTER])
    as_double = [get_or_insert_function(builder.module, kind, f"Py{name}_AsDouble") for name in ("Long", "Float")]
    convert = builder.select(builder.icmp_unsigned("!=", is_int, I32(0)), *as_double)
    value, before = builder.call(convert, [builder.inttoptr(number, POINTER)]), builder.block
    with builder.if_then(builder.fcmp_ordered("==", value, _DOUBLE(-1)), likely=False):
        failed = builder.icmp_unsigned("!=", _api(builder, "PyErr_Occurred", POINTER), POINTER(None))
        _api(builder, "PyErr_Clear", _VOID)
        checked, inside = builder.select(failed, _DOUBLE(float("nan")), value), builder.block
    result = builder.phi(_DOUBLE)
    result.add_incoming(value, before)
    result.add_incoming(checked, inside)
    return result


@primitive(types.int64)
def append(builder: ir.IRBuilder, to_list: Value, element: Value) -> Value:
    return _unless_failed(builder, _api(builder, "PyList_Append", I32, to_list, element), -1)


@primitive(types.int64)
def ask(builder: ir.IRBuilder, function: Value, argument: Value) -> Value:
    """`function(argument)`: a new reference, to `release`."""
    return _unless_failed(builder, _api(builder, "PyObject_CallOneArg", POINTER, function, argument), 0)


@primitive(types.int64)
def whole_answer(builder: ir.IRBuilder, function: Value) -> Value:
    """`function()`, which gives an int."""
    answer = builder.ptrtoint(_api(builder, "PyObject_CallNoArgs", POINTER, function), I64)
    number = _unless_failed(builder, _api(builder, "PyLong_AsLongLong", I64, answer), -1)
    _api(builder, "Py_DecRef", _VOID, answer)  # both of these take a null
    return number


@primitive(types.boolean)
def equal(builder: ir.IRBuilder, first: Value, second: Value) -> Value:
    pair = (builder.inttoptr(each, POINTER) for each in (first, second))
    answer = _unless_failed(builder, call_llvm(builder, "PyObject_RichCompareBool", I32, *pair, _EQUAL), -1)
    return builder.icmp_signed("==", answer, I64(1))


@primitive(types.int64)
def release_gil(builder: ir.IRBuilder) -> Value:
    return builder.ptrtoint(_api(builder, "PyEval_SaveThread", POINTER), I64)


@primitive()
def take_gil(builder: ir.IRBuilder, released: Value) -> None:
    _api(builder, "PyEval_RestoreThread", _VOID, released)


@primitive(types.boolean)
def other_threads_exist(builder: ir.IRBuilder) -> Value:
    """Whether any other thread runs Python, including those that `threading` did not start."""
    own = _api(builder, "PyThreadState_Get", POINTER)
    newest = call_llvm(
        builder, "PyInterpreterState_ThreadHead", POINTER, _api(builder, "PyInterpreterState_Get", POINTER)
    )
    older = call_llvm(builder, "PyThreadState_Next", POINTER, own)
    return builder.or_(builder.icmp_unsigned("!=", newest, own), builder.icmp_unsigned("!=", older, POINTER(None)))
