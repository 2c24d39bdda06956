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
    """Bytes in a pixel, or 1 for a palette index."""
    palette: int = 0
    """The address of an `Image` whose one row is the palette."""
    detail: int = 0
    """The address of its `Tiles`, `Affine`, `Scale` or `Runs`."""


class Tiles(NamedTuple):
    image: int
    origins: int
    """The address of each tile's first pixel, as int64."""
    tile_count: int
    cells: int
    """The address of an `Image` of `Cell`s."""
    scroll_x: int
    scroll_y: int
    """The addresses of an int64 for each line."""
    wrap: int


class Cell(NamedTuple):
    tile: int
    flip_x: int
    flip_y: int
    palette_offset: int


class Affine(NamedTuple):
    image: int
    matrices: int
    """The address of a `Matrix` for each line."""
    wrap: int


class Matrix(NamedTuple):
    """From a view's `x, y` to its source's `u, v`, with `FRACTION_BITS`."""

    ux: int
    uy: int
    u: int
    vx: int
    vy: int
    v: int


class Scale(NamedTuple):
    image: int
    down: int


class Runs(NamedTuple):
    """The visible parts of an image, which is cut into strips of rows."""

    pixels: int
    strip_rows: int
    firsts: int
    """The address of each strip's first run's index, as int32, and then of the number of runs."""
    ends: int
    """The address of each run's left and right, as int32."""


class Tools(NamedTuple):
    """What a mode and its options come to, between one kind of source and one kind of destination."""

    kernel: int
    style: int
    """The address of the `Style` of a sprite that has none of its own."""
    draw_bands: int
    threads: int
    effort: int
    """Roughly what a pixel costs, beside one that is blended straight from its source. 0 keeps threads away."""
    painter: int = 0
    """A routine that takes over where the kernel cannot run straight from source to destination."""
    copies: int = 0
    """Whether the kernel would only copy, so that the painter can put pixels in place without it."""
    uses_runs: int = 0
    run_painter: int = 0
    """The painter that `paint_runs` hands each run to."""
    fetch: int = 0
    """A routine that fills a scratch block with source pixels, or with palette indices."""
    expand: int = 0
    """A routine that turns those indices into colours."""
    fetch_by_table: int = 0
    """A routine that does both, for a large block."""
    fetched_size: int = 0
    block_columns: int = 0
    holes: int = 0
    """Whether fetching also gives a cover, because a pixel of alpha 0 would not leave a hole."""
    alpha_mask: int = 0
    color_mask: int = 0
    key_low: int = 1
    key_high: int = 0
    mark: int = 0
    """A routine that writes the priority plane."""


class Brush(NamedTuple):
    """What the sprites of one call share."""

    tools: int
    source: int
    styles: int
    style_size: int = 0
    mask: int = 0
    mask_pitch: int = 0
    priority_plane: int = 0
    priority_pitch: int = 0


class Style(NamedTuple):
    """What may differ from sprite to sprite besides position. The kernel's numbers follow it."""

    flip_x: int = 0
    flip_y: int = 0
    palette_offset: int = 0
    priority: int = 0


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
    reach: int
    """Which bands each sprite reaches. If it is 0, there is one sprite, and it reaches them all."""
    work: int
    """In pixels."""


NARROW: tuple[type, ...] = (Cell, Style, Sprite)
"""The records of 32-bit fields. The others have 64."""

CELL_BYTES = 4 * len(Cell._fields)
STYLE_BYTES = 4 * len(Style._fields)
SPRITE_BYTES = 4 * len(Sprite._fields)
BRUSH_BYTES = 8 * len(Brush._fields)
JOB_BYTES = 8 * len(Job._fields)
MATRIX_BYTES = 8 * len(Matrix._fields)

FRACTION_BITS = 24
MAX_COLORS = 1 << 16
MAX_SIDE = 1 << 29
FAR = 1 << 30
"""Positions are clamped to this, from where no sprite reaches any surface."""


class Packed:
    """Integers at a fixed address, for as long as this object lives."""

    __slots__ = ("_numbers", "at")

    def __init__(self, numbers: Iterable[int], typecode: str = "q") -> None:
        self._numbers = array(typecode, numbers)
        self.at = self._numbers.buffer_info()[0]
