"""`Tiles` and `Texture`: pictures that are read from a console's memory at every draw."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from inkblit.drawing import geometry
from inkblit.drawing.arguments import Buffer, PointLike
from inkblit.drawing.buffers import Pixels, address, packed_array
from inkblit.drawing.raster import Raster, colors_in, kind_of
from inkblit.drawing.source import Source
from inkblit.drawing.views import view_size
from inkblit.drawing.wrapping import palette_array
from inkblit.formats import Format, find_format
from inkblit.kernels.fetch.patterns import MAX_COLUMNS, MAX_TILE_MEMORY, PAGE_SIDE, Page, PageIndices, Patterns, TileSet
from inkblit.kernels.fetch.stage import Stage
from inkblit.kernels.records import MAX_SIDE, Image
from inkblit.layouts import TILE_SIDE, TileLayout, find_layout
from inkblit.options import Choice, whole_number


class _Decoded(Raster):
    """`indices` reads `memory`, as `image` and `details` describe it."""

    def __init__(
        self, memory: Pixels, palette: Pixels, format: Format, indices: Stage, image: Image, details: Any
    ) -> None:
        self.pixels, self.format, self.palette = memory, format, palette
        stage, colors = colors_in(palette, indices)
        self._publish(kind_of(format, stage), image, colors, details)


class _InMemory(Source):
    """Its records hold addresses, so a copy makes its own."""

    _memory: Pixels

    def __init__(self, palette: ArrayLike, palette_format: Format | str, size: tuple[int, int]) -> None:
        self._format, self._size = find_format(palette_format), size
        self.palette = palette

    @property
    def palette(self) -> Pixels:
        """Words of `format`. Edit them in place, or assign others."""
        return self._palette

    @palette.setter
    def palette(self, colors: ArrayLike) -> None:
        self._palette = palette_array(colors, self._format)
        self._last = _Decoded(self._memory, self._palette, self._format, *self._described())

    def _described(self) -> tuple[Stage, Image, Any]:
        raise NotImplementedError

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_last": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.palette = self._palette


class Tiles(_InMemory):
    """The 8x8 tiles in `memory`, any contiguous array or buffer, which is shared. Give it to a `Tilemap`.

    `layout` is `nes`, `gb`, `snes2`, `snes4`, `snes8`, `mode7`, `sms`, `megadrive`, `gba4`, `gba8` or a `TileLayout`.
    As a picture, it has `columns` tiles to a row; a map's cells of more than one tile are cut from that. A tile past
    the end of the memory draws nothing.
    """

    def __init__(
        self,
        memory: Buffer,
        layout: TileLayout | str,
        *,
        palette: ArrayLike,
        palette_format: Format | str = "argb8888",
        columns: int = 16,
    ) -> None:
        self._memory, self._layout = _bytes_of(memory), find_layout(layout)
        count, columns = self._layout._count(len(self._memory)), whole_number("columns", columns, 1, MAX_COLUMNS)
        if count < 1:
            raise ValueError(f"memory has {len(self._memory)} bytes, but one tile needs {self._layout._reach}")
        self._set = TileSet(count, 0, columns)
        super().__init__(palette, palette_format, (TILE_SIDE * columns, TILE_SIDE * -(-count // columns)))

    @property
    def layout(self) -> TileLayout:
        """How its tiles lie in memory."""
        return self._layout

    def sprite(self, first: int, size: PointLike, columns: int | None = None) -> "Tiles":
        """A picture of `size` pixels from tile `first` on, which shares this memory and palette.

        Each row of tiles starts `columns` tiles after the one above. By default they follow each other.
        """
        sprite = object.__new__(Tiles)
        width, _ = size = view_size(size)
        columns = -(-width // TILE_SIDE) if columns is None else whole_number("columns", columns, 0, MAX_COLUMNS)
        tile_set = self._set._replace(first=whole_number("first", first, 0, MAX_SIDE), columns=columns)
        sprite.__setstate__(vars(self) | {"_set": tile_set, "_size": size})
        return sprite

    def _described(self) -> tuple[Stage, Image, TileSet]:
        return Patterns(self._layout), Image(*self._size, address(self._memory)), self._set


def _bytes_of(memory: Buffer) -> Pixels:
    view = memoryview(memory)  # type: ignore[arg-type]
    if not view.c_contiguous:
        raise ValueError("memory must be contiguous, so that it can be shared")
    if view.nbytes > MAX_TILE_MEMORY:
        raise ValueError(f"memory has {view.nbytes:,} bytes, which is past the limit of {MAX_TILE_MEMORY:,}")
    return np.frombuffer(view, np.uint8)


class Texture(_InMemory):
    """A PlayStation's page of 256x256 indices of 4 or 8 `bits`, in `memory`, a shared uint16 array of rows.

    `page` is the column and the row of its first word, and it wraps at the edges of the memory. It repeats across a
    picture of `size`, so with `(512, 512)` a sprite's `area` wraps as its coordinates do.
    """

    def __init__(
        self,
        memory: Pixels,
        bits: int,
        page: PointLike = (0, 0),
        *,
        palette: ArrayLike,
        palette_format: Format | str = "bgr555",
        size: PointLike = (PAGE_SIDE, PAGE_SIDE),
    ) -> None:
        self._memory, self._bits = packed_array("memory", memory), Choice("bits", (4, 8)).check(bits)
        if memory.itemsize != 2 or memory.ndim != 2 or memory.strides[1] != 2:
            raise ValueError(f"memory must be rows of adjacent uint16, not {memory.dtype} of shape {memory.shape}")
        (rows, columns), words = memory.shape, PAGE_SIDE * self._bits // 16
        if not (PAGE_SIDE <= rows <= MAX_SIDE and words <= columns <= MAX_SIDE):
            raise ValueError(f"memory has shape {memory.shape}, but a page needs {(PAGE_SIDE, words)}")
        x, y = geometry.size(page, "page")
        self._page = Page(x % columns, y % rows, columns, rows)
        super().__init__(palette, palette_format, view_size(size))
        self._last.check_gather()

    def _described(self) -> tuple[Stage, Image, Page]:
        return PageIndices(self._bits), Image(*self._size, address(self._memory), self._memory.strides[0]), self._page
