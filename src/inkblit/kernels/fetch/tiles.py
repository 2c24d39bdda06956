"""The stage that lays tiles out by a map."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from inkblit.kernels.fetch.maps import MAX_LIFT, Cell, Cells, Storage
from inkblit.kernels.fetch.stage import LANES, Point, Sample, Stage, Traits
from inkblit.kernels.records import FAR, IMAGE_BYTES, MAX_SIDE, Image, Side
from inkblit.lanes.expr import Expr, Int, bounds
from inkblit.lanes.loads import either, fields, load, modulo
from inkblit.lanes.records import Address, Flag, Int64, size_of
from inkblit.ops import clamp, maximum, minimum, where, within

MAX_TILE_SIDE, MAX_MAP_SIDE = 1 << 16, 1 << 28
Count = Annotated[int, 1, MAX_MAP_SIDE]
TileSide = Annotated[int, 1, MAX_TILE_SIDE]
TileBits = Annotated[int, 0, 16]


class Grid(NamedTuple):
    """Follows an `Image` whose rows are the map's, and whose `inner` is the tile set. Its `Storage` follows."""

    columns: Count
    rows: Count
    wrap: Flag
    priority_step: Annotated[int, 0, MAX_LIFT]
    scroll_x: Address
    scroll_y: Address
    """An int64 for each line."""
    column_scroll: Address = 0
    """An int32 for each of the window's columns."""


class Cuts(NamedTuple):
    """Follows the `Storage`, for a `Sheet`."""

    origins: Address
    """For each tile, the `u` and then the `v` of its corner, as uint32."""
    tiles: Side
    width: TileSide
    height: TileSide
    width_bits: TileBits
    height_bits: TileBits
    """The logarithms of those, where they are whole."""


class Scroll(NamedTuple):
    pixels: Int64


_STORAGE = IMAGE_BYTES + size_of(Grid)
_CUTS = _STORAGE + size_of(Storage)


@dataclass(frozen=True)
class Sheet:
    """Tiles of any size, cut from a picture."""

    by_shifts: bool
    """Whether a tile's sides are powers of two."""
    wide: bool
    """Whether a tile is at least a vector wide."""
    smallest: bool = False
    """Whether a tile is one vector each way. Such tiles do the least work for each entry that is decoded."""

    def sides(self, image: Int) -> tuple[Int, Int]:
        if self.smallest:
            return LANES, LANES
        cuts = fields(Cuts, image + _CUTS)
        return (1 << cuts.width_bits, 1 << cuts.height_bits) if self.by_shifts else (cuts.width, cuts.height)

    def back(self, x: Int, width: Int, mirrored: Int) -> Int:
        if self.smallest:
            return x ^ where(mirrored, LANES - 1, 0)
        return maximum(LANES - where(mirrored, x + 1, width - x), 0)

    def strip(self, y: Int) -> Int:
        """How far a row is into its strip."""
        return y

    def corner(self, image: Int, point: Point, tile: Int) -> tuple[Point, Int]:
        """`point` at a tile's corner, and whether there is such a tile."""
        cuts = fields(Cuts, image + _CUTS)
        present = (tile >= 0) & (tile < cuts.tiles)
        origin = cuts.origins + 8 * within(where(present, tile, 0), 0, MAX_SIDE)
        return point._replace(u=load(origin, 4, (0, MAX_SIDE)), v=load(origin + 4, 4, (0, MAX_SIDE))), present


@dataclass(frozen=True)
class Numbered:
    """Cells of one or more of the tiles of `Patterns`."""

    width: int
    height: int
    wide = True

    @property
    def by_shifts(self) -> bool:
        return self.width.bit_count() == self.height.bit_count() == 1

    def sides(self, image: Int) -> tuple[Int, Int]:
        return self.width, self.height

    def back(self, x: Int, width: Int, mirrored: Int) -> Int:
        return x & LANES - 1 ^ where(mirrored, LANES - 1, 0)

    def strip(self, y: Int) -> Int:
        return y & 7

    def corner(self, image: Int, point: Point, tile: Int) -> tuple[Point, Int]:
        return point._replace(u=0, v=0, tile=maximum(tile, 0)), tile >= 0


@dataclass(frozen=True)
class Tiled(Stage):
    tiles: Stage
    cut: Sheet | Numbered
    cells: Cells = Cells()  # noqa: RUF009  # it is frozen
    per_line: bool = True
    """Whether lines may differ in their scroll."""
    per_column: bool = False
    scrolls: bool = True
    """If not, it is asked only for pixels of the map itself."""

    @property
    def traits(self) -> Traits:
        traits, lifts = self.tiles.traits, bool(self.cells.entries and self.cells.entries.priority)
        traits = traits._replace(holes=True, overruns=True, lifts=lifts, effort=traits.effort + 2, columns=128)
        return traits._replace(in_tiles=self.cut.wide and not self.per_column)

    def sample(self, image: Int, point: Point) -> Sample:
        view, grid, (width, height) = fields(Image, image), fields(Grid, image + IMAGE_BYTES), self.cut.sides(image)
        if self.per_column or not (self.cut.wide and point.lanes == LANES):
            point = point.at(point.u + point.across, point.line)
        line = 8 * point.v if self.per_line else 0
        scroll_x, scroll_y = (fields(Scroll, table + line).pixels for table in (grid.scroll_x, grid.scroll_y))
        shift = 0
        if self.per_column:
            shift = load(grid.column_scroll + 4 * clamp(point.u, 0, view.width - 1), 4, (-(1 << 31), (1 << 31) - 1))
            shift = clamp(shift, -MAX_MAP_SIDE, MAX_MAP_SIDE)
        column, x, in_x = self._locate(point.u, scroll_x, grid.columns, width, grid.wrap)
        row, y, in_y = self._locate(point.v, scroll_y, grid.rows, height, grid.wrap, shift)
        cell = self.cells.read(view, fields(Storage, image + _STORAGE), column, row)

        back = self.cut.back(x, width, point.mirrored) if point.lanes > 1 else 0
        strip = (scroll_x, scroll_y, point.v - self.cut.strip(y)) if point.lanes > 1 else ()
        x = within(x + where(point.mirrored, back, -back), 0, bounds(width)[1] - 1)
        found = self._in_cell(image, point, cell, x, y)
        lift = minimum(cell.priority * grid.priority_step, MAX_LIFT)
        present = in_x & in_y & cell.present
        return found.only_where(present)._replace(back=back, strip=strip, lift=lift, usual=(*found.usual, (present, 1)))

    def _locate(
        self, place: Int, scroll: Int, cells: Int, side: Int, wrap: Int, shift: Int = 0
    ) -> tuple[Int, Int, Int]:
        """Along one axis: a cell that is safe to read, the pixel in it, and whether that is on the map."""
        on_map, inside, last = place, 1, bounds(side)[1] - 1
        if self.scrolls:
            # A map that does not wrap is the corner of an empty one that does, and is too large to come round.
            length = within(cells * side, 1, MAX_MAP_SIDE)
            period = within(where(wrap, length, FAR // side * side), 1, FAR)
            start = modulo(where(wrap, scroll, clamp(scroll, -2 * MAX_MAP_SIDE, 2 * MAX_MAP_SIDE)), period)
            start = modulo(start + shift, period) if isinstance(shift, Expr) else start
            place = within(maximum(place, 0), 0, MAX_SIDE)
            on_map = modulo(start + place, period)
            place, inside = place + (scroll & last) + shift, on_map < length
        cell = on_map // side
        pixel = place & side - 1 if self.cut.by_shifts else on_map - cell * side
        return where(inside, cell, 0), within(pixel, 0, last), inside

    def _flipped(self, at: Int, side: Int, flip: Int) -> Int:
        flipped = at ^ where(flip, side - 1, 0) if self.cut.by_shifts else where(flip, side - 1 - at, at)
        return within(flipped, 0, bounds(side)[1] - 1)

    def _in_cell(self, image: Int, point: Point, cell: Cell, x: Int, y: Int) -> Sample:
        (width, height), tiles = self.cut.sides(image), fields(Image, image).inner
        x, y = self._flipped(x, width, cell.flip_x), self._flipped(y, height, cell.flip_y)
        mirrored, upwards = point.mirrored ^ cell.flip_x, point.upwards ^ cell.flip_y
        point = point._replace(mirrored=mirrored, upwards=upwards, bank=point.bank + cell.bank)
        corner, present = self.cut.corner(image, point, cell.tile)
        diagonal = cell.flip_diagonal & (width == height)
        if point.lanes == 1:
            at = corner.at(corner.u + where(diagonal, y, x), corner.v + where(diagonal, x, y))
            return self.tiles.sample(tiles, at).only_where(present)
        found = self.tiles.sample(tiles, corner._replace(u=corner.u + x, v=corner.v + y))
        down = self.tiles.sample(tiles, corner.at(corner.u + y + corner.down(1), corner.v + x + corner.across))
        usual = (*found.usual, (present, 1), (diagonal, 0), *[(mirrored, 0)] * isinstance(self.cut, Sheet))
        word, drawn = either(diagonal, down.word, found.word), either(diagonal, down.drawn, found.drawn)
        return Sample(word, drawn, usual=usual).only_where(present)
