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
    """What a mode and its options come to, between one kind of source and one kind of destination."""

    kernel: int
    style: int
    """The address of the `Style` of a sprite that has none of its own."""
    draw_bands: int
    threads: int
    painter: int = 0
    """A routine that takes over where the kernel cannot run straight from source to destination."""
    fetch: int = 0
    """A routine that fills a scratch block with source pixels."""
    fetched_size: int = 0


class Brush(NamedTuple):
    """What the sprites of one call share."""

    tools: int
    source: int
    """The address of an `Image`, or of a longer record that starts with one."""
    styles: int
    style_size: int


class Style(NamedTuple):
    """What may differ from sprite to sprite besides position. The kernel's numbers follow it."""

    flip_x: int = 0
    flip_y: int = 0


class Sprite(NamedTuple):
    brush: int
    style: int
    """Like `brush`, an index and not an address, so that a table of sprites suits any destination."""
    x: int
    y: int
    u: int
    v: int
    width: int
    height: int


class Job(NamedTuple):
    target: int
    brushes: int
    sprites: int
    length: int
    top: int
    bottom: int
    rows: int
    """In a band."""
    order: int
    """Where each band's sprites start, then their indices. If it is 0, each band tries them all."""


NARROW: tuple[type, ...] = (Style, Sprite)
"""The records of 32-bit fields. The others have 64."""

STYLE_BYTES = 4 * len(Style._fields)
SPRITE_BYTES = 4 * len(Sprite._fields)
BRUSH_BYTES = 8 * len(Brush._fields)
IMAGE_BYTES = 8 * len(Image._fields)

MAX_SIDE = 1 << 29
FAR = 1 << 30
"""Positions are clamped to this, from where no sprite reaches any surface."""


class Packed:
    """Integers at a fixed address, for as long as this object lives."""

    __slots__ = ("_numbers", "at")

    def __init__(self, numbers: Iterable[int], typecode: str = "q") -> None:
        self._numbers = array(typecode, numbers)
        self.at = self._numbers.buffer_info()[0]
