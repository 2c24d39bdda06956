"""The records that Python hands to compiled code, by address. Each is a row of integers."""

from array import array
from collections.abc import Iterable
from typing import NamedTuple


class Image(NamedTuple):
    address: int
    width: int
    height: int
    pitch: int
    """Bytes from a row to the next; like `step`, it may be negative or zero."""
    step: int
    size: int
    """Bytes in a pixel."""


class Tools(NamedTuple):
    """Everything that the sprites of one call share."""

    kernel: int
    source: int
    """The address of an `Image`, or of a longer record that starts with one."""
    styles: int
    style_size: int
    painter: int = 0
    """A routine that takes over where the kernel cannot run straight from source to destination."""
    fetch: int = 0
    """A routine that fills a scratch block with source pixels."""
    fetched_size: int = 0
    fetch_covers: int = 0
    """Whether `fetch` also says which of its pixels to draw."""
    key_low: int = 1
    key_high: int = 0
    mask: int = 0
    priorities: int = 0
    runs: int = 0


class Style(NamedTuple):
    """What may differ from sprite to sprite besides position. The kernel's numbers follow it."""

    flip_x: int = 0
    flip_y: int = 0
    palette_offset: int = 0
    priority: int = 0


class Sprite(NamedTuple):
    tools: int
    style: int
    """With `tools`, an index and not an address, so that a table of sprites suits any destination."""
    x: int
    y: int
    u: int
    v: int
    width: int
    height: int


NARROW: tuple[type, ...] = (Style, Sprite)
"""The records of 32-bit fields. The others have 64."""

STYLE_BYTES, SPRITE_BYTES, TOOLS_BYTES = (
    4 * len(Style._fields),
    4 * len(Sprite._fields),
    8 * len(Tools._fields),
)

MAX_SIDE = 1 << 29
FAR = 1 << 30
"""Positions are clamped to this, from where no sprite reaches any surface."""


class Packed:
    """Integers at a fixed address, for as long as this object lives."""

    __slots__ = ("_numbers", "at")

    def __init__(self, numbers: Iterable[int], typecode: str = "q") -> None:
        self._numbers = array(typecode, numbers)
        self.at = self._numbers.buffer_info()[0]
