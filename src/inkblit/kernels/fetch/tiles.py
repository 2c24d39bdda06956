"""The stage that lays tiles out by a map."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from inkblit.kernels.fetch.stage import LANES, Point, Sample, Stage, Traits
from inkblit.kernels.records import FAR, IMAGE_BYTES, MAX_COLORS, MAX_SIDE, Image, Side
from inkblit.lanes.expr import Int
from inkblit.lanes.loads import either, fields, load, modulo, times
from inkblit.lanes.records import Address, Flag, Int64, Word, size_of
from inkblit.ops import clamp, maximum, minimum, where, within

MAX_TILE_SIDE, MAX_MAP_SIDE = 1 << 16, 1 << 28
Count = Annotated[int, 1, MAX_SIDE]


Shift = Annotated[int, 0, 31]
Offset = Annotated[int, 0, 255]


class Entries(NamedTuple):
    """How a map's entry is laid out. The tile's number is at the bottom of its first word."""

    tile_mask: Word
    first_tile: Side = 0
    """The number that means the first tile. Those below it, like those past the last, draw nothing."""
    flips_offset: Offset = 0
    """In bytes, of the word that these three masks apply to."""
    flip_x: Word = 0
    flip_y: Word = 0
    flip_diagonal: Word = 0
    palette_offset: Offset = 0
    palette_shift: Shift = 0
    palette_mask: Word = 0


class Grid(NamedTuple):
    """Follows an `Image` whose rows are the map's entries, and whose `inner` is the tile set. `Entries` follow."""

    origins: Address
    """For each tile, the `u` and then the `v` of its corner in the tile set, as uint32."""
    scroll_x: Address
    scroll_y: Address
    """An int64 for each line."""
    tiles: Side
    columns: Count
    rows: Count
    tile_width: Annotated[int, 1, MAX_TILE_SIDE]
    tile_height: Annotated[int, 1, MAX_TILE_SIDE]
    width_bits: Annotated[int, 0, 16]
    height_bits: Annotated[int, 0, 16]
    """The logarithms of those, where they are whole."""
    wrap: Flag


class _Scroll(NamedTuple):
    pixels: Int64


@dataclass(frozen=True)
class Tiled(Stage):
    tiles: Stage
    entry_size: int
    """Bytes in each word of an entry."""
    by_shifts: bool
    """Whether a tile's sides are powers of two."""
    wide: bool
    """Whether a tile is at least a vector wide."""
    per_line: bool = True
    """Whether lines may differ in their scroll."""

    @property
    def traits(self) -> Traits:
        return self.tiles.traits._replace(holes=True, overruns=True, effort=self.tiles.traits.effort + 2, columns=256)

    def sample(self, image: Int, point: Point) -> Sample:
        view, grid, entries = (
            fields(Image, image),
            fields(Grid, image + IMAGE_BYTES),
            fields(Entries, image + IMAGE_BYTES + size_of(Grid)),
        )
        width, height = grid.tile_width, grid.tile_height
        if not (self.wide and point.lanes == LANES):
            point = point.at(point.u + point.across, point.v + point.row)
        line = 8 * point.v if self.per_line else 0
        scroll_x, scroll_y = (fields(_Scroll, table + line).pixels for table in (grid.scroll_x, grid.scroll_y))
        column, x, in_x = self._locate(point.u, scroll_x, grid.columns, width, grid.width_bits, grid.wrap)
        row, y, in_y = self._locate(point.v, scroll_y, grid.rows, height, grid.height_bits, grid.wrap)
        strip = (scroll_x, scroll_y, point.v - y) if point.lanes > 1 else ()

        entry = view.address + times(row, view.pitch) + times(column, view.step)
        word, flips, palette = (
            load(entry + at, self.entry_size) for at in (0, entries.flips_offset, entries.palette_offset)
        )
        number = minimum(word & entries.tile_mask, FAR) - entries.first_tile
        present = in_x & in_y & (number >= 0) & (number < grid.tiles)
        origin = grid.origins + 8 * within(where(present, number, 0), 0, MAX_SIDE)
        u, v = (load(origin + offset, 4, (0, MAX_SIDE)) for offset in (0, 4))

        back = maximum(point.lanes - where(point.mirrored, x + 1, width - x), 0) if point.lanes > 1 else 0
        x = x + where(point.mirrored, back, -back)
        flip_x, flip_y = flips & entries.flip_x != 0, flips & entries.flip_y != 0
        x, y = where(flip_x, width - 1 - x, x), where(flip_y, height - 1 - y - point.row, y + point.row)
        bank = point.bank + minimum(palette >> entries.palette_shift & entries.palette_mask, MAX_COLORS)
        point = point._replace(mirrored=point.mirrored ^ flip_x, row=0, bank=bank)
        diagonal = (flips & entries.flip_diagonal != 0) & (width == height)
        found = self._in_tile(view.inner, point, (u, v), (x, y), diagonal)
        return found.only_where(present)._replace(back=back, strip=strip)

    def _locate(self, place: Int, scroll: Int, cells: Int, side: Int, bits: Int, wrap: Int) -> tuple[Int, Int, Int]:
        """Along one axis: a cell that is safe to read, the pixel in its tile, and whether that is on the map."""
        # Dividing is quicker above 0, so a map that does not wrap is moved on by a whole number of tiles.
        length, margin = within(cells * side, 1, MAX_MAP_SIDE), MAX_SIDE // side
        start = where(wrap, modulo(scroll, length), clamp(scroll, -MAX_MAP_SIDE, MAX_MAP_SIDE) + margin * side)
        place = within(start + maximum(place, 0), 0, FAR)
        cell = place >> bits if self.by_shifts else place // side
        pixel = within(place & side - 1 if self.by_shifts else place - cell * side, 0, MAX_TILE_SIDE - 1)
        cell = where(wrap, modulo(cell, cells), cell - margin)
        safe = within(clamp(cell, 0, cells - 1), 0, MAX_SIDE)
        return safe, pixel, safe == cell

    def _in_tile(self, tiles: Int, point: Point, corner: tuple[Int, Int], at: tuple[Int, Int], diagonal: Int) -> Sample:
        (u, v), (x, y) = corner, at
        if point.lanes == 1:
            return self.tiles.sample(tiles, point.at(u + where(diagonal, y, x), v + where(diagonal, x, y)))
        along = self.tiles.sample(tiles, point._replace(u=u + x, v=v + y))
        down = self.tiles.sample(tiles, point.at(u + y, v + x + point.across))
        return Sample(either(diagonal, down.word, along.word), either(diagonal, down.drawn, along.drawn))
