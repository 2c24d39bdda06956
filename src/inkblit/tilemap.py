"""`Tilemap`: a scrolling layer of tiles, drawn like any other source."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from inkblit.drawing import geometry
from inkblit.drawing.buffers import Pixels
from inkblit.drawing.raster import Raster, describe
from inkblit.kernels.records import MAX_COLORS, Cell, Packed, Tiles
from inkblit.surface import Surface
from inkblit.viewport import Viewport, checked_surface

_CELL = np.dtype([(name, np.int32) for name in Cell._fields])


class _CellField:
    """One number for each cell. Edit the array in place, or assign one value or a whole array."""

    def __init__(self, field: str) -> None:
        self.field = field

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, tilemap: "Tilemap", owner: type) -> Pixels:
        return tilemap._cells[self.field]

    def __set__(self, tilemap: "Tilemap", value: Any) -> None:
        values, cells, (lo, hi) = np.asarray(value), tilemap._cells, tilemap._ranges[self.field]
        if values.dtype.kind not in "biu" or values.shape not in ((), cells.shape):
            raise ValueError(
                f"{self.name} must be one integer or {cells.shape} of them, not {values.dtype} of shape {values.shape}"
            )
        values = np.broadcast_to(values, cells.shape)
        if not lo <= int(values.min()) <= int(values.max()) <= hi:
            row, column = np.argwhere((values < lo) | (values > hi))[0]
            raise ValueError(f"{self.name}[{row}, {column}] is {values[row, column]}, but must be in {lo}..{hi}")
        cells[self.field] = values


class Tilemap(Viewport):
    """A window of `size` pixels onto a map of tiles. Draw it with `Surface.blit` or put it in a `Batch`.

    `tiles` is cut into tiles of `tile_size`, numbered row by row. `map` holds a tile's number for each
    cell, or -1 for none, and is copied. Past its edges it repeats if `wrap`, and is otherwise empty.
    """

    map = _CellField("tile")
    flip_x = _CellField("flip_x")
    flip_y = _CellField("flip_y")
    palette_offset = _CellField("palette_offset")

    def __init__(
        self,
        tiles: Surface,
        tile_size: tuple[int, int],
        map: Any,
        size: tuple[int, int] | None = None,
        *,
        scroll: Any = (0, 0),
        wrap: bool = True,
        flip_x: Any = False,
        flip_y: Any = False,
        palette_offset: Any = 0,
    ) -> None:
        self._sheet_size = sheet_width, sheet_height = checked_surface("tiles", tiles).size
        self._tile_size = width, height = geometry.size(tile_size, "tile_size")
        if not (width and height) or sheet_width % width or sheet_height % height:
            raise ValueError(f"{tiles} is not a whole number of {width}x{height} tiles")
        shape = np.shape(map)
        if len(shape) != 2 or 0 in shape:
            raise ValueError(f"map has shape {shape}, but must be (rows, columns) with at least one cell")
        whole_map = (shape[1] * width, shape[0] * height)
        super().__init__(tiles, whole_map if size is None else size, wrap, ("tiled", width, height))
        self._ranges = {
            "tile": (-1, (sheet_width // width) * (sheet_height // height) - 1),
            "flip_x": (0, 1),
            "flip_y": (0, 1),
            "palette_offset": (0, 0 if tiles.palette is None else MAX_COLORS - 1),
        }
        self._cells, self._scroll = np.zeros(shape, _CELL), np.zeros((2, self._size[1]), np.int64)
        self.map, self.flip_x, self.flip_y, self.palette_offset = map, flip_x, flip_y, palette_offset
        self.scroll = scroll

    @property
    def scroll(self) -> Pixels:
        """For each line, the `(x, y)` that is added to a position in the window to find it on the map.

        Assign one pair for the whole layer, or `(height, 2)` of them.
        """
        return self._scroll.T

    @scroll.setter
    def scroll(self, scroll: Any) -> None:
        if type(scroll) is tuple and len(scroll) == 2 and all(type(n) is int and abs(n) < 1 << 62 for n in scroll):
            self._scroll[0], self._scroll[1] = scroll  # the usual case, every frame
            return
        values = np.asarray(scroll)
        if values.dtype.kind not in "iuf" or values.shape not in ((2,), self.scroll.shape):
            raise ValueError(
                f"scroll must be (x, y) or {self.scroll.shape} numbers, not {values.dtype} of shape {values.shape}"
            )
        if not np.all(np.abs(values, dtype=np.float64) < 2.0**62):
            raise ValueError("scroll must be finite, and below 2**62 either way")
        self.scroll[...] = np.floor(values) if values.dtype.kind == "f" else values

    def _detail(self, inner: Raster) -> tuple[Sequence[int], Sequence[object]]:
        if (inner.width, inner.height) != self._sheet_size:
            raise ValueError(f"the tile set was {self._sheet_size} when this Tilemap was made")
        (width, height), image = self._tile_size, inner.image
        y, x = np.ogrid[: inner.height : height, : inner.width : width]
        origins, cells = image.address + y * image.pitch + x * image.step, Packed(describe(self._cells))
        scroll = [row.ctypes.data for row in self._scroll]
        record = Tiles(inner.at, origins.ctypes.data, origins.size, cells.at, scroll[0], scroll[1], self._wrap)
        return record, (origins, cells)
