"""Records: named tuples of integers that lie in memory. A field is annotated with its range, which sets its size."""

import functools
import struct
from array import array
from collections.abc import Callable, Iterable
from typing import Annotated, Any, NamedTuple, TypeVar, get_type_hints

R = TypeVar("R")

Address = Annotated[int, 0, 1 << 57]
Int64 = Annotated[int, -(1 << 62), 1 << 62]
Int32 = Annotated[int, -(1 << 31), (1 << 31) - 1]
Word = Annotated[int, 0, (1 << 32) - 1]
Flag = Annotated[int, 0, 1]


class Slot(NamedTuple):
    offset: int
    size: int
    lo: int
    hi: int


@functools.cache
def layout(record: Any) -> list[Slot]:
    """Fields have 4 bytes if they fit, and else 8. Each lies at a multiple of its size."""
    slots, end = [], 0
    for hint in get_type_hints(record, include_extras=True).values():
        lo, hi = hint.__metadata__
        size = 4 if max(hi, ~lo).bit_length() + (lo < 0) <= 32 else 8
        slots.append(Slot(end + -end % size, size, lo, hi))
        end = slots[-1].offset + size
    return slots


def size_of(record: type) -> int:
    end = layout(record)[-1].offset + layout(record)[-1].size
    return end + -end % 8


@functools.cache
def packer(record: type) -> struct.Struct:
    codes = ["q" if slot.size == 8 else "i" if slot.lo < 0 else "I" for slot in layout(record)]
    return struct.Struct("".join(codes) + "0q")


class Packed:
    """Records one after another, then any `words`, at a fixed address for as long as this object lives."""

    __slots__ = ("at", "memory")

    def __init__(self, *records: Any, words: Iterable[int] = ()) -> None:
        self.memory = memory = array("I")
        for record in records:
            memory.frombytes(packer(record.__class__).pack(*record))
        memory.extend(words)
        self.at = memory.buffer_info()[0]


def lasting(*records: Any) -> int:
    """The address of records that are never freed, even if two threads race to fill a cache with it."""
    _LASTING.append(packed := Packed(*records))
    return packed.at


_LASTING: list[Packed] = []


def unpack(record: Callable[..., R], memory: Any) -> R:
    """The record at the start of a buffer."""
    return record(*packer(record).unpack_from(memory))
