"""One call in the user's code: its arguments by name, checked, and records made of them on the stack."""

from typing import Any

from llvmlite import ir
from numba import types

from inkblit.jit.embedding import Argument, Site
from inkblit.jit.memory import stack_bytes, store_record
from inkblit.jit.primitives import I64
from inkblit.kernels.compose.operands import Operand, operand
from inkblit.lanes.emit import Value
from inkblit.lanes.expr import Expr, Int, bounds, variable
from inkblit.lanes.reader import Reader
from inkblit.lanes.records import size_of
from inkblit.lanes.vectors import store_at

MAX_SIDE = 1 << 16
"""Of a destination, a sprite or its box."""


class Array:
    """An array that a call was given, as traced values."""

    def __init__(self, call: "Call", given: Operand, is_contiguous: bool) -> None:
        self.is_contiguous, self.dtype = is_contiguous, given.dtype
        self.size = given.element.width // 8
        self.start = call.traced(given.start, 0, 1 << 57)
        self.shape = [call.traced(length, 0, 1 << 48) for length in given.shape]
        self.strides = [call.traced(stride, -(1 << 48), 1 << 48) for stride in given.strides]


class Call:
    """Its values are traced, so that what follows from them is written as arithmetic.

    A fault in an argument's type is raised here as a `TypeError`. One in its value is raised when the call runs.
    """

    def __init__(self, site: Site, arguments: dict[str, Argument]) -> None:
        self.site, self.builder, self._arguments = site, site.builder, arguments
        self._inputs: dict[str, Value] = {}

    def has(self, name: str) -> bool:
        return bool(self._arguments[name].kind != types.none)

    def traced(self, value: Value, lo: int, hi: int) -> Int:
        name = str(len(self._inputs))
        self._inputs[name] = value
        return variable(name, lo, hi, uniform=True)

    def value(self, x: Int, bits: int = 64) -> Value:
        return Reader(self.builder, self._inputs).value(x, bits)

    def require(self, holds: Int, message: str) -> None:
        if bounds(holds) != (1, 1):
            self.site.refuse(ValueError(message), self.value(holds == 0, 1))

    def integer(self, name: str, lo: int, hi: int, default: Int = 0) -> Int:
        return (
            self.traced(self.site.integer(name, self._arguments[name], lo, hi), lo, hi) if self.has(name) else default
        )

    def integers(self, name: str, limits: list[tuple[int, int]], default: Any = None) -> list[Int]:
        """From a tuple, which may be nested."""
        if default is not None and not self.has(name):
            return list(default)
        items = self._flattened(self._arguments[name])
        if len(items) != len(limits):
            raise TypeError(f"{name} must be a tuple of {len(limits)} integers, not {self._arguments[name].kind}")
        checked = [self.site.integer(f"{name}[{i}]", item, *limits[i]) for i, item in enumerate(items)]
        return [self.traced(value, *limit) for value, limit in zip(checked, limits, strict=True)]

    def _flattened(self, argument: Argument) -> list[Argument]:
        if not isinstance(argument.kind, types.BaseTuple):
            return [argument]
        parts = (Argument(kind, self.builder.extract_value(argument.value, i)) for i, kind in enumerate(argument.kind))
        return [item for part in parts for item in self._flattened(part)]

    def array(self, name: str, *forms: tuple[int, int], written: bool = False, gaps: bool = False) -> Array:
        """Each of `forms` is a number of dimensions and the bytes of an item. Unless `gaps`, a row has none."""
        kind = self._arguments[name].kind
        is_array = isinstance(kind, types.Array) and isinstance(kind.dtype, types.Integer | types.Boolean)
        if not (is_array and (kind.ndim, getattr(kind.dtype, "bitwidth", 8) // 8) in forms):
            wanted = " or ".join(f"a {ndim}-D array of {8 * size}-bit integers" for ndim, size in forms)
            raise TypeError(f"{name} must be {wanted}, not {kind}")
        self.require(int(kind.mutable or not written), f"{name} is read-only")
        array = Array(self, operand(self.site, name, self._arguments[name]), kind.layout == "C")
        if not gaps:
            is_packed = (array.strides[-1] == array.size) | (array.shape[-1] <= 1)
            self.require(is_packed, f"the items in a row of {name} must lie next to each other")
        return array

    def stacked(self, *records: Any, words: dict[int, Int] | None = None) -> Int:
        """The address of records one after another, and of `words` at those offsets from there."""
        sizes, words = [size_of(type(record)) for record in records], words or {}
        start = stack_bytes(self.builder, max([sum(sizes), *(offset + 4 for offset in words)]))
        for i, record in enumerate(records):
            values = type(record)(*(self.value(x if isinstance(x, Expr) else int(x)) for x in record))
            store_record(self.builder, values, self.builder.add(start, I64(sum(sizes[:i]))))
        for offset, word in words.items():
            store_at(self.builder, start, self.builder.trunc(self.value(word), ir.IntType(32)), offset)
        return self.traced(start, 0, 1 << 57)
