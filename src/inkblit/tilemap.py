"""`Tilemap`: a scrolling layer of tiles, drawn like any other source."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from inkblit.drawing import geometry
from inkblit.drawing.arguments import Picture, PointLike
from inkblit.drawing.buffers import Pixels, address
from inkblit.drawing.raster import Raster
from inkblit.drawing.source import source_of
from inkblit.drawing.views import View, ViewRaster, filled_size
from inkblit.kernels.fetch.stage import LANES
from inkblit.kernels.fetch.tiles import MAX_MAP_SIDE, MAX_TILE_SIDE, Entries, Grid, Tiled
from inkblit.kernels.records import MAX_COLORS, MAX_SIDE, Image
from inkblit.options import Choice, whole_number

_CELL = np.dtype(
    [("map", "i4"), ("flip_x", "u1"), ("flip_y", "u1"), ("flip_diagonal", "u1"), ("palette_offset", "i4")], align=True
)
ENTRIES = {
    None: Entries(0xFFFFFFFF, 0, 4, 0xFF, 0xFF00, 0xFF0000, palette_offset=8, palette_mask=0xFFFFFFFF),
    "tiled": Entries(0x0FFFFFFF, first_tile=1, flip_x=1 << 31, flip_y=1 << 30, flip_diagonal=1 << 29),
}


class _CellField:
    """One number for each cell. Edit the array in place, or assign one value or a whole array."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, tilemap: "Tilemap", owner: type) -> Pixels:
        if tilemap._entries is not None and self.name != "map":
            raise AttributeError(f"with entries={tilemap._entries!r}, {self.name} is in the bits of map")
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
    them. `map` holds a tile's number for each cell, or -1 for none, and is copied. Past its edges it repeats if
    `wrap`, and is otherwise empty. With `entries="tiled"`, `map` holds the cells that the Tiled editor saves.
    """

    map, flip_x, flip_y, flip_diagonal, palette_offset = (_CellField() for _ in _CELL.names or ())
    _OWN_ARRAYS = ("_cells", "_scroll")

    def __init__(
        self,
        tiles: Picture,
        tile_size: PointLike,
        map: ArrayLike,
        size: PointLike | None = None,
        *,
        scroll: PointLike | ArrayLike = (0, 0),
        wrap: bool = True,
        flip_x: ArrayLike = False,
        flip_y: ArrayLike = False,
        flip_diagonal: ArrayLike = False,
        palette_offset: ArrayLike = 0,
        margin: int = 0,
        spacing: int = 0,
        entries: Literal["tiled"] | None = None,
    ) -> None:
        self._sheet_size, self._tile_size = filled_size("tiles", tiles), geometry.size(tile_size, "tile_size")
        self._origins = _origins(self._sheet_size, self._tile_size, margin, spacing)
        self._entries = entries and Choice("entries", tuple(filter(None, ENTRIES))).check(entries)
        (width, height), shape = self._tile_size, np.shape(map)
        if len(shape) != 2 or 0 in shape:
            raise ValueError(f"map has shape {shape}, but must be (rows, columns) with at least one cell")
        whole_map = (shape[1] * width, shape[0] * height)
        if max(whole_map) > MAX_MAP_SIDE:
            raise ValueError(f"a map of {whole_map} pixels is past the limit of {MAX_MAP_SIDE} a side")
        super().__init__(tiles, whole_map if size is None else size, wrap)
        indexed = source_of(tiles)._raster.kind.stage.traits.indexed
        self._ranges = {
            "map": (-1, len(self._origins) - 1) if entries is None else (-(1 << 31), (1 << 32) - 1),
            "flip_x": (0, 1),
            "flip_y": (0, 1),
            "flip_diagonal": (0, int(width == height)),
            "palette_offset": (0, MAX_COLORS - 1 if indexed else 0),
        }
        self._scroll, self.scroll = np.zeros((2, self._size[1]), np.int64), scroll
        if entries is None:
            self._cells = np.zeros(shape, _CELL)
            self.map, self.flip_x, self.flip_y, self.flip_diagonal = map, flip_x, flip_y, flip_diagonal
            self.palette_offset = palette_offset
        elif np.any(flip_x) or np.any(flip_y) or np.any(flip_diagonal) or np.any(palette_offset):
            raise TypeError(f"with entries={entries!r}, flips and palettes are in the bits of map")
        elif isinstance(map, np.ndarray) and map.dtype in (np.uint32, np.int32):
            self._cells = map
        else:
            self._cells, self.map = np.zeros(shape, np.uint32), map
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
        if isinstance(scroll, tuple) and len(scroll) == 2 and all(type(n) is int and abs(n) < 1 << 62 for n in scroll):
            self._scroll[0], self._scroll[1] = scroll  # the usual case, every frame
            return
        values = np.asarray(scroll)
        if values.dtype.kind not in "iuf" or values.shape not in ((2,), self.scroll.shape):
            raise ValueError(
                f"scroll must be (x, y) or {self.scroll.shape} numbers, not {values.dtype} of shape {values.shape}"
            )
        if not np.all(np.abs(values, dtype=np.float64) < 2.0**62):
            raise ValueError("scroll must be finite, and below 2**62 either way")
        self.scroll[...] = np.ceil(values) if values.dtype.kind == "f" else values

    def _build(self, inner: Raster, crossed: bool = False) -> ViewRaster:
        if (inner.width, inner.height) != self._sheet_size:
            raise ValueError(f"the tile set was {self._sheet_size} when this Tilemap was made")
        (width, height), cells, scroll = self._tile_size, self._cells, self._scroll
        wide = width >= LANES and not crossed
        by_shifts = (wide or crossed) and width.bit_count() == height.bit_count() == 1
        stage = Tiled(inner.kind.stage, 4, by_shifts, wide, per_line=not crossed)
        grid = Grid(
            address(self._origins),
            address(scroll[0]),
            address(scroll[1]),
            len(self._origins),
            *cells.shape[::-1],
            width,
            height,
            width.bit_length() - 1,
            height.bit_length() - 1,
            self._wrap,
        )
        image = Image(*self._size, address(cells), *cells.strides)
        return ViewRaster(inner, inner.kind, stage, image, (cells, scroll, self._origins), grid, ENTRIES[self._entries])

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


def _origins(sheet: tuple[int, int], tile: tuple[int, int], margin: int, spacing: int) -> Pixels:
    """The corner of each whole tile. Pixels to spare at the right and the bottom are left out."""
    margin, spacing = whole_number("margin", margin, 0, MAX_SIDE), whole_number("spacing", spacing, 0, MAX_SIDE)
    if not 0 < min(tile) <= max(tile) <= MAX_TILE_SIDE:
        raise ValueError(f"tile_size must be 1 to {MAX_TILE_SIDE} pixels a side, not {tile}")
    columns, rows = (np.arange(margin, room - side + 1, side + spacing) for room, side in zip(sheet, tile, strict=True))
    if not (len(columns) and len(rows)):
        raise ValueError(
            f"a {sheet[0]}x{sheet[1]} tile set with a margin of {margin} holds no {tile[0]}x{tile[1]} tile"
        )
    return np.stack(np.meshgrid(columns, rows), axis=-1).reshape(-1, 2).astype(np.uint32)
