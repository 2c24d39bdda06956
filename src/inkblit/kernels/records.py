"""The records that Python and compiled code hand to each other, by address."""

from typing import Annotated, NamedTuple

from inkblit.lanes.records import Address, Flag, Int32, Int64, Word, size_of

MAX_SIDE = 1 << 29
FAR = 1 << 30
"""Positions are clamped to this, from where no sprite reaches any surface."""
MAX_COLORS = 1 << 16
FRACTION_BITS = 24
BLOCK = 4096
"""Pixels in a scratch block, which has to stay in the first-level cache."""
DONE, NO_MEMORY, DECLINED, UNREADY = 0, -1, -2, -3
"""How a draw ended. After the last two, nothing has been drawn. `UNREADY` asks Python to prepare the `Pool`."""

Side = Annotated[int, 0, MAX_SIDE]
Stride = Annotated[int, -(1 << 48), 1 << 48]
Box = tuple[int, int, int, int]
"""Left, top, right and bottom."""


class Image(NamedTuple):
    """A source, a destination or a plane. The record of its outermost stage, if that has one, follows it."""

    width: Side
    height: Side
    address: Address = 0
    pitch: Stride = 0
    """Bytes from a row to the next; like `step`, it may be negative or zero."""
    step: Stride = 0
    size: Word = 0
    """Bytes in a pixel as a kernel has it."""
    clip_left: Side = 0
    clip_top: Side = 0
    clip_right: Side = 0
    clip_bottom: Side = 0
    inner: Address = 0
    """The `Image` that its pixels are worked out from."""
    runs: Address = 0
    source_checks: Address = 0
    target_checks: Address = 0
    """The `Check`s to pass before it is read, or written."""
    fetch: Address = 0
    store: Address = 0
    """For a destination or a plane that a kernel cannot use as it lies: routines to and from a scratch block."""


class Check(NamedTuple):
    """Python objects, for which `question(owner) == answer` must still hold. A list of them ends with zeros."""

    question: Address = 0
    owner: Address = 0
    answer: Address = 0


class Inputs(NamedTuple):
    """The numbers of one draw, or of one sprite. The mode's own follow, four bytes each."""

    planes: Address = 0
    """The addresses of the `Image`s of the mask, the priority plane, and each number that is given as a plane."""
    flip_x: Flag = 0
    flip_y: Flag = 0
    key_low: Word = 1
    key_high: Word = 0
    dst_key_low: Word = 0
    dst_key_high: Word = 0xFFFFFFFF
    palette_offset: Annotated[int, 0, MAX_COLORS - 1] = 0
    priority: Annotated[int, 0, 255] = 0
    fill_color: Word = 0


class Sprite(NamedTuple):
    pipeline: Address
    source: Address
    inputs: Address
    turn: Address
    """Its `Turn`, if it is turned or scaled. Otherwise its source's `Shape`, if that has one."""
    left: Side
    top: Side
    right: Side
    bottom: Side
    """Its box on the destination, clipped."""
    u: Int32
    v: Int32
    du: Annotated[int, -1, 1]
    dv: Annotated[int, -1, 1]
    """Without a `Turn`, the destination's `x, y` shows the source's `u + du * x, v + dv * y`."""


class Matrix(NamedTuple):
    """From `x, y` to a source's `u, v`, with `FRACTION_BITS`."""

    ux: Stride
    uy: Stride
    u: Annotated[int, -(1 << 61), 1 << 61]
    vx: Stride
    vy: Stride
    v: Annotated[int, -(1 << 61), 1 << 61]


class Area(NamedTuple):
    """A part of a source. A `Turn` is an `Area`, then a `Matrix` to it from the corner of the sprite's box."""

    u: Side
    v: Side
    width: Side
    height: Side
    fringe: Flag
    """How many pixels before it a position may be, for the filter to reach it."""


class Pipeline(NamedTuple):
    """The routines that draw a sprite."""

    kernel: Address
    effort: Word
    """Roughly what a pixel costs, beside one that is blended straight from its source."""
    draw: Address = 0
    """Takes over where the kernel cannot run straight from source to destination."""
    inner: Address = 0
    """The `Pipeline` that `draw` hands parts of the sprite to."""
    fetch: Address = 0
    """Fills a scratch block with source pixels."""
    find_spans: Address = 0
    """Finds the span of each row of a block, outside which it has only holes."""
    lanes: Word = 0
    """Pixels in one of the kernel's vectors."""
    gate: Address = 0
    """Applies the mask and the priority plane to a block's cover."""
    size: Word = 0
    """Bytes in a fetched pixel."""
    slack: Word = 0
    """Pixels that `fetch` may write beyond either end of a row."""
    columns: Word = BLOCK
    """In a block, at most."""
    flat: Flag = 0
    """Whether one fetched row serves for all."""
    holes: Flag = 0
    """Whether `fetch` also writes a cover."""
    copies: Flag = 0
    """Whether the kernel would only copy, so that `fetch` or `memmove` can write straight to the destination."""
    planes: Word = 0
    """How many of the kernel's numbers are planes."""
    hideable: Flag = 0
    """Whether a pixel leaves no trace once a later one hides it: no spare bit and no priority."""
    hides: Flag = 0
    """Whether it also reads its source as that lies, ignores clear pixels, and hides all under solid ones."""
    alpha: Word = 0
    """The source's mask."""


class Rows(NamedTuple):
    address: Address = 0
    pitch: Stride = 0


class Span(NamedTuple):
    """Some columns of a row."""

    start: Annotated[int, 0, 1 << 60]
    end: Annotated[int, 0, 1 << 60]


class Piece(NamedTuple):
    """A rectangle for a kernel. The `Rows` of each of its planes follow."""

    width: Int64
    height: Int64
    inputs: Address
    prefetches: Int64
    spans: Address
    """If there is a `Span` for each row, the rest need not be blended. Each is a vector or more, or the whole row."""
    dst: Address
    dst_pitch: Stride
    src: Address
    src_pitch: Stride
    cover: Address = 0
    """A byte for each pixel. Zero leaves it alone."""
    cover_pitch: Stride = 0


IMAGE_BYTES, CHECK_BYTES, INPUTS_BYTES, SPRITE_BYTES = map(size_of, (Image, Check, Inputs, Sprite))
MATRIX_BYTES, AREA_BYTES, ROWS_BYTES, PIECE_BYTES = map(size_of, (Matrix, Area, Rows, Piece))
SPAN_BYTES = size_of(Span)
TURN_BYTES = AREA_BYTES + MATRIX_BYTES
