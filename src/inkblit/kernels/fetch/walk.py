"""The one loop that takes any stack of stages across a box.

It goes along a strip of rows a vector at a time, and down the strip's rows at each place. Each value is computed in
the outermost loop that it can be, so a tile's entry is decoded once for all its rows.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from llvmlite import ir

from inkblit.jit.compiling import vector_bytes
from inkblit.jit.primitives import I64, lesser, looping
from inkblit.kernels.fetch.stage import LANES, Sample
from inkblit.kernels.records import MAX_SIDE
from inkblit.lanes.emit import Value
from inkblit.lanes.expr import Expr, Int, bounds, variable, walk
from inkblit.lanes.loads import is_uniform
from inkblit.lanes.reader import Reader
from inkblit.lanes.records import Address
from inkblit.lanes.vectors import load_at, opaque, store_at


def given(name: str, kind: object = Address) -> Int:
    """An argument of the loop, with the range of a record's field."""
    return variable(name, *kind.__metadata__, uniform=True)  # type: ignore[attr-defined]


X, Y, ROW, LEFT, TOP, RIGHT = (
    variable(name, 0, MAX_SIDE, uniform=True) for name in ("x", "y", "row", "left", "top", "right")
)


class Store(NamedTuple):
    address: Int
    size: int
    value: Int
    where: Int = 1
    """A truth. The other lanes are written back as they were."""
    when: Int = 1
    """Unless this holds, which is the same for every lane, the address is not touched."""


class Step(NamedTuple):
    """What is written at `X, Y + ROW`."""

    stores: Sequence[Store]
    inside: Int = 1
    outside: Sequence[Store] = ()
    """What is written instead where no lane is `inside`."""

    @property
    def values(self) -> list[Int]:
        return [self.inside, *(x for store in (*self.stores, *self.outside) for x in store)]


@dataclass(frozen=True)
class Walk:
    sample: Sample
    """At `X, Y + ROW`. It says how far a step goes, and which rows make a strip."""
    step: Step
    overruns: bool
    """Whether a row's last vector starts where it falls. If not, it moves back to end with the row."""
    narrow: Step | None = None
    """For one pixel of a box that is narrower than a vector."""
    usual: Step | None = None
    """Takes the place of `step` where `Sample.usual` holds."""
    columns: tuple[Int, Int] = (LEFT, RIGHT)
    """Where row `Y` starts and ends."""

    def write(self, builder: ir.IRBuilder, arguments: dict[str, Value]) -> None:
        """The box, which is among the `arguments`, must not be empty."""
        if self.narrow is None:
            self._in_vectors(builder, arguments)
            return
        width = builder.sub(arguments["right"], arguments["left"])
        with builder.if_else(builder.icmp_signed("<", width, I64(LANES))) as (narrow, wide):
            with narrow:
                _in_pixels(Reader(builder, arguments), self.narrow)
            with wide:
                self._in_vectors(builder, arguments)

    def _in_vectors(self, builder: ir.IRBuilder, arguments: dict[str, Value]) -> None:
        values = [*self.step.values, *(self.usual.values if self.usual else ()), *self.sample.strip]
        gathers = any(
            x.op in ("load", "pair", "permuted", "either", "look_up") and not x.uniform for x in walk(*values)
        )
        reader = Reader(builder, arguments, LANES, 32 if gathers else 8 * self.step.stores[0].size, vector_bytes())
        reader.prepare(values)
        with looping(builder, arguments["top"], arguments["bottom"]) as y:
            line = reader.branch(y=y.index)
            line.prepare(values)
            left, right = (line.scalars.value(column, 64) for column in self.columns)
            y.step = rows = self._rows_in_strip(reader, line) if self.sample.strip else I64(1)
            with looping(builder, left, right) as x:
                moved_back = lesser(builder, x.index, builder.sub(right, I64(LANES)))
                place = line.branch(x=x.index if self.overruns else moved_back)
                x.step = builder.sub(I64(LANES), place.scalars.value(self.sample.back, 64))
                self._at_place(place, rows)

    def _rows_in_strip(self, reader: Reader, line: Reader) -> Value:
        builder, y = line.builder, line.inputs["y"]
        keys = [line.scalars.value(key, 64) for key in self.sample.strip]
        bottom = line.inputs["bottom"]
        with looping(builder, y, bottom) as other:
            below = builder.add(other.index, I64(1))
            safe = builder.select(builder.icmp_signed("<", below, bottom), below, y)
            next_line = reader.scalars.branch(y=safe)
            same = [
                builder.icmp_signed("==", next_line.value(x, 64), key)
                for x, key in zip(self.sample.strip, keys, strict=True)
            ]
            other.goes_on = functools.reduce(builder.and_, same)
        return builder.sub(below, y)

    def _at_place(self, place: Reader, rows: Value) -> None:
        builder = place.builder
        usually = [(x, value) for x, value in self.sample.usual if isinstance(x, Expr) and x.uniform]
        if self.usual is None or not usually:
            self._down_strip(place, self.step, rows)
            return
        holds = functools.reduce(builder.and_, [place.scalars.value(x == value, 1) for x, value in usually])
        with builder.if_else(holds, likely=True) as (usual, rare):
            with usual:
                self._down_strip(place.assuming(usually), self.usual, rows)
            with rare:
                self._down_strip(place.branch(), self.step, rows)

    def _down_strip(self, place: Reader, step: Step, rows: Value) -> None:
        may_skip = is_uniform(step.inside) and not step.outside  # as at a map's empty cells
        with place.builder.if_then(place.scalars.value(step.inside if may_skip else 1, 1)):
            if not self.sample.strip:
                _write_step(place.branch(row=I64(0)), step)
                return
            place.prepare(step.values)
            with looping(place.builder, I64(0), rows) as row:
                _write_step(place.branch(row=row.index), step)


def _in_pixels(reader: Reader, step: Step) -> None:
    box = reader.inputs
    with (
        looping(reader.builder, box["top"], box["bottom"]) as y,
        looping(reader.builder, box["left"], box["right"]) as x,
    ):
        _write_stores(reader.branch(x=x.index, y=y.index, row=I64(0)), step.stores)


def _write_step(reader: Reader, step: Step) -> None:
    if is_uniform(step.inside):  # a branch would save no gather
        _write_stores(reader, step.stores)
        return
    builder = reader.builder
    inside = builder.bitcast(reader.value(step.inside, 1), ir.IntType(LANES))
    with builder.if_else(builder.icmp_unsigned("!=", inside, inside.type(0))) as (somewhere, nowhere):
        with somewhere:
            _write_stores(reader.branch(), step.stores)
        with nowhere:
            _write_stores(reader.branch(), step.outside)


def _write_stores(reader: Reader, stores: Sequence[Store]) -> None:
    """All that they always need is read before any is written. A branch among those loads would spill them."""
    builder = reader.builder
    for address, value in [_stored(reader, store) for store in stores if not isinstance(store.when, Expr)]:
        store_at(builder, address, value)
    for store in stores:
        if isinstance(store.when, Expr):
            with builder.if_then(reader.scalars.value(store.when != 0, 1)):
                store_at(builder, *_stored(reader.branch(), store))


def _stored(reader: Reader, store: Store) -> tuple[Value, Value]:
    builder, address = reader.builder, reader.scalars.value(store.address, 64)
    value = reader.value(store.value, 8 * store.size)
    if bounds(store.where) == (1, 1):
        return address, value
    chosen = builder.select(reader.value(store.where, 1), value, load_at(builder, address, value.type))
    return address, opaque(builder, chosen) if reader.count else chosen  # masked stores are slow on AMD's CPUs
