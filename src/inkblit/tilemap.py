"""`Tilemap`: a scrolling layer of tiles, drawn like any other source."""

import numpy as np
from numpy.typing import ArrayLike

from inkblit.drawing import geometry, maps
from inkblit.drawing.arguments import Picture, PointLike
from inkblit.drawing.buffers import Pixels, address
from inkblit.drawing.raster import Raster
from inkblit.drawing.source import source_of
from inkblit.drawing.views import View, ViewRaster, filled_size
from inkblit.kernels.fetch.maps import MAX_LIFT
from inkblit.kernels.fetch.stage import LANES
from inkblit.kernels.fetch.tiles import MAX_MAP_SIDE, MAX_TILE_SIDE, Cuts, Grid, Numbered, Sheet, Tiled
from inkblit.kernels.records import FAR, MAX_COLORS, MAX_SIDE, Image
from inkblit.layouts import TILE_SIDE, Entries, find_entries
from inkblit.options import whole_number
from inkblit.tiles import Tiles

CELL = np.dtype(
    [("map", "i4"), ("flip_x", "u1"), ("flip_y", "u1"), ("flip_diagonal", "u1"), ("palette_offset", "i4")], align=True
)


class _CellField:
    """One number for each cell. Edit the array in place, or assign one value or a whole array."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, tilemap: "Tilemap", owner: type) -> Pixels:
        if tilemap._entries is not None and self.name != "map":
            raise AttributeError(f"with entries, {self.name} is in the bits of map")
        return tilemap._cells[self.name] if tilemap._entries is None else tilemap._cells

    def __set__(self, tilemap: "Tilemap", value: ArrayLike) -> None:
        values, cells, (lo, hi) = np.asarray(value), self.__get__(tilemap, Tilemap), tilemap._ranges[self.name]
        if values.dtype.kind not in "biu" or values.shape not in ((), cells.shape):
            raise ValueError(
                f"{self.name} must be one integer or {cells.shape} of them, not {values.dtype} of shape {values.shape}"
            )
        values = np.broadcast_to(values, cells.shape)
        if not lo <= int(values.min()) <= int(values.max()) <= hi:
            row, column = np.argwhere((values < lo) | (values > hi))[0]
            raise ValueError(f"{self.name}[{row}, {column}] is {values[row, column]}, but must be in {lo}..{hi}")
        np.copyto(cells, values, "unsafe")


class Tilemap(View):
    """A window of `size` pixels onto a map of tiles. Draw it with `Surface.blit` or put it in a `Batch`.

    `tiles` is cut into tiles of `tile_size`, numbered row by row, inside a `margin` and with `spacing` between
    them; or it is `Tiles`. `map` holds a tile's number for each cell, or -1 for none, and is copied. Past its edges
    it repeats if `wrap`, and is otherwise empty.

    With `entries`, `map` holds packed entries, and an array of them is shared. They are `gbc`, `gbc_signed`, `snes`,
    `sms`, `megadrive`, `gba`, `byte` (a tile's number alone), `tiled` (the Tiled editor's) or your own `Entries`. A map
    in screen blocks has the shape `(blocks down, blocks across, rows, columns)`. Entries of 16 bits may also be uint8
    with a first axis of 2: the low bytes, then the high. Each step of an entry's priority adds `priority_step` to the
    draw's.
    """

    map, flip_x, flip_y, flip_diagonal, palette_offset = (_CellField() for _ in CELL.names or ())
    _OWN_ARRAYS = ("_cells", "_scroll", "_column_scroll")

    def __init__(
        self,
        tiles: Picture,
        tile_size: PointLike,
        map: ArrayLike,
        size: PointLike | None = None,
        *,
        scroll: PointLike | ArrayLike = (0, 0),
        column_scroll: ArrayLike | None = None,
        wrap: bool = True,
        flip_x: ArrayLike = False,
        flip_y: ArrayLike = False,
        flip_diagonal: ArrayLike = False,
        palette_offset: ArrayLike = 0,
        margin: int = 0,
        spacing: int = 0,
        entries: Entries | str | None = None,
        priority_step: int = 1,
    ) -> None:
        self._sheet_size, self._tile_size = filled_size("tiles", tiles), geometry.size(tile_size, "tile_size")
        self._origins = _origins(tiles, self._tile_size, margin, spacing)
        self._entries = None if entries is None else find_entries(entries)
        self._priority_step = whole_number("priority_step", priority_step, 0, MAX_LIFT)
        is_shared = self._entries is not None and maps.is_shared(map, self._entries)
        dtype = CELL if self._entries is None else np.dtype(f"u{self._entries.bits // 8}")
        self._cells = np.asarray(map) if is_shared else np.zeros(np.shape(map), dtype)
        (width, height), (rows, columns) = self._tile_size, maps.shape_in_cells(self._cells, self._entries)
        whole_map = (columns * width, rows * height)
        if max(whole_map) > MAX_MAP_SIDE:
            raise ValueError(f"a map of {whole_map} pixels is past the limit of {MAX_MAP_SIDE} a side")
        super().__init__(tiles, whole_map if size is None else size, wrap)
        indexed, bits = source_of(tiles)._raster.kind.is_indexed, 8 * self._cells.itemsize
        last_tile = FAR if isinstance(tiles, Tiles) else len(self._origins) - 1
        self._ranges = {
            "map": (-1, last_tile) if entries is None else (-(1 << bits - 1), (1 << bits) - 1),
            "flip_x": (0, 1),
            "flip_y": (0, 1),
            "flip_diagonal": (0, int(width == height)),
            "palette_offset": (0, MAX_COLORS - 1 if indexed else 0),
        }
        self._scroll, self.scroll = np.zeros((2, self._size[1]), np.int64), scroll
        self._column_scroll, self.column_scroll = np.zeros(0, np.int32), column_scroll
        if not is_shared:
            self.map = map
        if entries is None:
            self.flip_x, self.flip_y, self.flip_diagonal = flip_x, flip_y, flip_diagonal
            self.palette_offset = palette_offset
        elif np.any(flip_x) or np.any(flip_y) or np.any(flip_diagonal) or np.any(palette_offset):
            raise TypeError(f"with entries={entries!r}, flips and palettes are in the bits of map")
        self._unscrolled: ViewRaster | None = None

    @property
    def scroll(self) -> Pixels:
        """For each line, the `(x, y)` that is added to a position in the window to find it on the map.

        Assign one pair for the whole layer, or `(height, 2)` of them. Fractions round up, which keeps tiles in
        step with sprites at `position - scroll`.
        """
        return self._scroll.T

    @scroll.setter
    def scroll(self, scroll: PointLike | ArrayLike) -> None:
        x, y = scroll if isinstance(scroll, tuple) and len(scroll) == 2 else (None, None)
        if type(x) is int and type(y) is int and abs(x) | abs(y) < 1 << 62:  # the usual case, every frame
            self._scroll[0].fill(x)
            self._scroll[1].fill(y)
            return
        values = np.asarray(scroll)
        if values.dtype.kind not in "iuf" or values.shape not in ((2,), self.scroll.shape):
            raise ValueError(
                f"scroll must be (x, y) or {self.scroll.shape} numbers, not {values.dtype} of shape {values.shape}"
            )
        if not np.all(np.abs(values, dtype=np.float64) < 2.0**62):
            raise ValueError("scroll must be finite, and below 2**62 either way")
        self.scroll[...] = np.ceil(values) if values.dtype.kind == "f" else values

    @property
    def column_scroll(self) -> Pixels | None:
        """`None`, or for each of the window's columns of pixels, an integer that is added to its lines' `y` scroll."""
        return self._column_scroll if len(self._column_scroll) else None

    @column_scroll.setter
    def column_scroll(self, scroll: ArrayLike | None) -> None:
        values, shape = np.asarray(np.zeros(0, int) if scroll is None else scroll), self._size[:1]
        if scroll is not None and (values.dtype.kind not in "iu" or values.shape != shape):
            raise ValueError(f"column_scroll must be {shape} integers, not {values.dtype} of shape {values.shape}")
        if np.any(np.abs(values, dtype=np.float64) > MAX_MAP_SIDE):
            raise ValueError(f"column_scroll must be at most {MAX_MAP_SIDE} either way")
        if len(values) != len(self._column_scroll):
            self._column_scroll, self._built, self._unscrolled = np.empty(len(values), np.int32), None, None
        self._column_scroll[:] = values

    def _build(self, inner: Raster, crossed: bool = False) -> ViewRaster:
        if (inner.width, inner.height) != self._sheet_size:
            raise ValueError(f"the tile set was {self._sheet_size} when this Tilemap was made")
        (width, height), map, (rows, columns) = (
            self._tile_size,
            self._cells,
            maps.shape_in_cells(self._cells, self._entries),
        )
        cut: Numbered | Sheet
        if isinstance(self._picture, Tiles):
            cut, bits = Numbered(width, height), self._picture.layout.bits
        else:
            wide = width >= LANES and not (crossed or inner.kind.stage.traits.overruns)
            by_shifts = (wide or crossed) and width.bit_count() == height.bit_count() == 1
            cut, bits = Sheet(by_shifts, wide, wide and width == height == LANES), 8
        cells, offset, storage = maps.described(map, self._entries, bits)
        stage = Tiled(inner.kind.stage, cut, cells, not crossed, self.column_scroll is not None)
        scrolls = self._scroll[0], self._scroll[1], self._column_scroll
        grid = Grid(columns, rows, self._wrap, self._priority_step, *(address(each) for each in scrolls))
        sides = width, height, width.bit_length() - 1, height.bit_length() - 1
        cuts = Cuts(address(self._origins), len(self._origins), *sides)
        image = Image(*self._size, address(map) + offset, *map.strides[-2:])
        return ViewRaster(inner, inner.kind, stage, image, (map, *scrolls, self._origins), grid, storage, cuts)

    def _for_affine(self) -> Raster:
        """A view that crosses lines would read the scroll for every pixel, which is needless while it is even."""
        if (self._scroll != self._scroll[:, :1]).any():
            return self._raster
        built, inner = self._unscrolled, self._inner()
        if built is None or built.inner is not inner:
            built = self._build(inner, crossed=True)
            self._unscrolled = built if built.lasting else None
        return built

    def __getstate__(self) -> dict[str, object]:
        return super().__getstate__() | {"_unscrolled": None}


def _origins(tiles: Picture, tile: tuple[int, int], margin: int, spacing: int) -> Pixels:
    """The corner of each whole tile. Pixels to spare at the right and the bottom are left out."""
    margin, spacing = whole_number("margin", margin, 0, MAX_SIDE), whole_number("spacing", spacing, 0, MAX_SIDE)
    if not 0 < min(tile) <= max(tile) <= MAX_TILE_SIDE:
        raise ValueError(f"tile_size must be 1 to {MAX_TILE_SIDE} pixels a side, not {tile}")
    if isinstance(tiles, Tiles):  # which go by their numbers
        if margin or spacing or tile[0] % TILE_SIDE or tile[1] % TILE_SIDE:
            raise ValueError(f"with Tiles, tile_size is a multiple of {TILE_SIDE}, and there is no margin or spacing")
        return np.zeros((0, 2), np.uint32)
    sheet = source_of(tiles).size
    columns, rows = (np.arange(margin, room - side + 1, side + spacing) for room, side in zip(sheet, tile, strict=True))
    if not (len(columns) and len(rows)):
        raise ValueError(
            f"a {sheet[0]}x{sheet[1]} tile set with a margin of {margin} holds no {tile[0]}x{tile[1]} tile"
        )
    return np.stack(np.meshgrid(columns, rows), axis=-1).reshape(-1, 2).astype(np.uint32)
