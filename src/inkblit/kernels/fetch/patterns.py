"""The stages that read palette indices as they lie in a console's memory."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from inkblit.kernels.fetch.loading import Colors
from inkblit.kernels.fetch.stage import LANES, Point, Sample, Stage, Traits
from inkblit.kernels.records import FAR, IMAGE_BYTES, MAX_SIDE, Image, Side
from inkblit.lanes.expr import Int, bounds
from inkblit.lanes.loads import fields, load, load_run, times
from inkblit.lanes.records import size_of
from inkblit.layouts import TILE_SIDE, TileLayout
from inkblit.ops import clamp, where, within

MAX_TILE_MEMORY, MAX_COLUMNS = 1 << 26, 1 << 16
PAGE_SIDE = 256
_DETAILS = IMAGE_BYTES + size_of(Colors)


class TileSet(NamedTuple):
    """Follows an `Image` and its `Colors`."""

    tiles: Annotated[int, 1, MAX_TILE_MEMORY]
    """How many lie wholly in the memory. Others are holes."""
    first: Side
    columns: Annotated[int, 0, MAX_COLUMNS]
    """What a tile's number gains from one row of tiles to the next."""


@dataclass(frozen=True)
class Patterns(Stage):
    """Tiles side by side, from `Point.tile` on. A vector is one whole row of a tile."""

    layout: TileLayout
    traits = Traits(1, holes=True, overruns=True, in_tiles=True, decodes=True, columns=256)

    def sample(self, image: Int, point: Point) -> Sample:
        layout, tile_set = self.layout, fields(TileSet, image + _DETAILS)
        u, v = (x if bounds(x)[0] >= 0 else clamp(x, 0, MAX_SIDE) for x in (point.u, point.v))
        number = tile_set.first + point.tile + (v >> 3) * tile_set.columns + (u >> 3)
        present = number < tile_set.tiles
        number = within(where(present, number, 0), 0, min(FAR, MAX_TILE_MEMORY // layout.tile_bytes))
        row = fields(Image, image).address + number * layout.tile_bytes + (v & 7) * layout.row_bytes
        row += point.down(layout.row_bytes)
        if point.lanes == 1:
            return Sample(self._index(row, u & 7), present)
        turn = where(point.mirrored, TILE_SIDE - 1, 0)
        return Sample(self._row(row, point, turn), present, back=u & 7 ^ turn, strip=(v >> 3,), usual=((present, 1),))

    def _index(self, row: Int, x: Int) -> Int:
        layout = self.layout
        if layout.planes:
            return sum((load(row + at, 1) >> 7 - x & 1) << bit for bit, at in enumerate(layout.planes))
        byte = load(row + layout.start + (x * layout.bits >> 3) * layout.step, 1)
        return byte if layout.bits == 8 else byte >> (self._lowest_bit(x) & 7) & (1 << layout.bits) - 1

    def _row(self, row: Int, point: Point, turn: Int) -> Int:
        layout, x = self.layout, point.lane ^ turn
        if layout.bits == LANES and not layout.planes:
            return load_run(row + layout.start, 1, layout.step, point.mirrored)
        if not layout.planes:
            return _word(row, layout._offsets) >> self._lowest_bit(x) & (1 << layout.bits) - 1
        index = 0
        for bit in range(0, layout.bits, 4):
            spread = _word(row, layout.planes[bit : bit + 4]) >> 7 - x & 0x01010101
            spread |= spread >> 7
            index |= ((spread | spread >> 14) & (1 << min(4, layout.bits - bit)) - 1) << bit
        return index

    def _lowest_bit(self, x: Int) -> Int:
        """Of a packed index, in the little-endian word of its row."""
        return x * self.layout.bits ^ (8 - self.layout.bits) * self.layout.high_first


def _word(row: Int, offsets: tuple[int, ...]) -> Int:
    """The bytes at `offsets`, lowest first. LLVM joins the loads of neighbours."""
    word = 0
    for i, at in enumerate(offsets):
        word |= load(row + at, 1) << 8 * i
    return word


class Page(NamedTuple):
    """Follows an `Image` of 16-bit words and its `Colors`."""

    x: Side
    y: Side
    columns: Side
    rows: Side
    """Those of the memory, past which a page comes round again."""


@dataclass(frozen=True)
class PageIndices(Stage):
    """A page of indices of `bits` each, lowest first in their words. It repeats every `PAGE_SIDE`."""

    bits: int
    traits = Traits(1, overruns=True, decodes=True)

    def sample(self, image: Int, point: Point) -> Sample:
        memory, page = fields(Image, image), fields(Page, image + _DETAILS)
        u, v = point.u + point.across & PAGE_SIDE - 1, point.line & PAGE_SIDE - 1
        column, row = page.x + (u * self.bits >> 4), page.y + v
        column, row = (where(x >= side, x - side, x) for x, side in ((column, page.columns), (row, page.rows)))
        word = load(memory.address + times(row, memory.pitch) + 2 * column, 2)
        return Sample(word >> (u * self.bits & 15) & (1 << self.bits) - 1)
