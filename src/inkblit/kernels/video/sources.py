"""The two things that such a call can draw: a tile map, and a sprite."""

from dataclasses import dataclass

from inkblit.kernels.fetch.edges import Edge
from inkblit.kernels.fetch.maps import MAX_LIFT, Cells, Storage
from inkblit.kernels.fetch.patterns import MAX_COLUMNS
from inkblit.kernels.fetch.tiles import Grid, Numbered, Scroll, Tiled
from inkblit.kernels.records import MAX_SIDE as MAX_TILE
from inkblit.kernels.records import Image
from inkblit.kernels.video.call import MAX_SIDE, Call
from inkblit.kernels.video.drawing import SHARED_PARAMETERS, Drawing, View
from inkblit.lanes.expr import Int
from inkblit.layouts import TILE_SIDE, Entries
from inkblit.ops import minimum

MAX_CELLS, MAX_CELL_SIDE, _MAX_STEP = 1 << 12, 256, 64
"""Along a side of a map, and of a cell, and from an entry to the next. Offsets then fit in 31 bits."""
_FAR = 1 << 29


@dataclass(frozen=True)
class TilemapCall:
    entries: Entries
    tile_size: tuple[int, int]
    columns: int
    blocks: tuple[int, int] | None

    required = ("dst", "memory", "palette", "map", "map_size")
    optional = ("scroll", "wrap", "column_scroll", "priority_step", *SHARED_PARAMETERS)

    def write(self, drawing: Drawing) -> None:
        call, (width, height) = drawing.call, self.tile_size
        columns, rows = call.integers("map_size", [(1, MAX_CELLS)] * 2)
        cells, map, storage = self._map(call, drawing.choices.layout.bits, columns, rows)
        wrap, is_affine = call.integer("wrap", 0, 1, default=1), call.has("matrix")
        if is_affine and (call.has("scroll") or call.has("column_scroll")):
            raise TypeError("with a matrix there is no scroll: add it to the matrix's offsets")
        x, y = (call.stacked(Scroll(each)) for each in call.integers("scroll", [(-(1 << 60), 1 << 60)] * 2, (0, 0)))
        step = call.integer("priority_step", 0, MAX_LIFT, default=1)
        grid = Grid(columns, rows, wrap, step, x, y, self._column_scroll(call, drawing.size[0]))

        tiles, size = (
            drawing.tiles((0, 0), 0, self.columns),
            (columns * width, rows * height) if is_affine else drawing.size,
        )
        stage = Tiled(tiles.stage, Numbered(width, height), cells, False, call.has("column_scroll"), not is_affine)
        views = [
            View(stage, call.stacked(map._replace(width=size[0], height=size[1], inner=tiles.image), grid, storage))
        ]
        if is_affine:
            are_powers = (size[0] & size[0] - 1 | size[1] & size[1] - 1) == 0
            call.require(are_powers | (wrap == 0), "with a matrix, a map that wraps has sides that are powers of two")
            views = drawing.through_matrix(
                views[0], drawing.size, [(Edge.CLEAR, 1 - wrap), (Edge.REPEAT_BY_MASK, wrap)]
            )
        drawing.draw([view._replace(when=view.when & (storage.end > 0)) for view in views], drawing.size)

    def _map(self, call: Call, bits: int, columns: Int, rows: Int) -> tuple[Cells, Image, Storage]:
        size = self.entries.bits // 8
        map = call.array("map", (1, size), *[(2, 1)] * (size == 2), gaps=True)
        step, is_split = map.strides[-1], len(map.shape) == 2
        call.require((step > 0) & (step <= _MAX_STEP), f"the entries of map must be 1 to {_MAX_STEP} bytes apart")
        call.require(map.shape[0] == 2 if is_split else 1, "a map of bytes has two rows: the low ones, then the high")
        step = call.traced(call.value(step), 1, _MAX_STEP)
        storage = Storage(map.strides[0] if is_split else 0, end=minimum(map.shape[-1], MAX_CELLS**2) * step)
        width, height = self.blocks or (columns, rows)
        if self.blocks:
            call.require((columns % width | rows % height) == 0, f"map_size must be whole blocks of {self.blocks}")
            storage = storage._replace(
                block_pitch=columns * height * step,
                block_step=width * height * step,
                block_height_bits=height.bit_length() - 1,
                block_width_bits=width.bit_length() - 1,
            )
        colors, known_step = self.entries._colors_for(bits), map.size if map.is_contiguous else None
        cells = Cells(self.entries, colors, is_split, bool(self.blocks), known_step, bounded=True)
        return cells, Image(0, 0, map.start, width * step, step), storage

    def _column_scroll(self, call: Call, width: Int) -> Int:
        if not call.has("column_scroll"):
            return 0
        scroll = call.array("column_scroll", (1, 4))
        if not scroll.dtype.signed:
            raise TypeError(f"column_scroll must be int32, not {scroll.dtype}")
        call.require(scroll.shape[0] == width, "column_scroll must have an int32 for each column of dst")
        return scroll.start


@dataclass(frozen=True)
class SpriteCall:
    required = ("dst", "memory", "palette", "position", "size")
    optional = ("columns", *SHARED_PARAMETERS, "first", "flip_x", "flip_y", "box")

    def write(self, drawing: Drawing) -> None:
        call = drawing.call
        x, y = call.integers("position", [(-_FAR, _FAR)] * 2)
        width, height = call.integers("size", [(1, MAX_SIDE)] * 2)
        columns = call.integer("columns", 0, MAX_COLUMNS, default=(width + TILE_SIDE - 1) // TILE_SIDE)
        views, box = [drawing.tiles((width, height), call.integer("first", 0, MAX_TILE), columns)], (width, height)
        if call.has("matrix"):
            box_width, box_height = call.integers("box", [(1, MAX_SIDE)] * 2, default=box)
            box = box_width, box_height
            views = drawing.through_matrix(views[0], box, [(Edge.CLEAR, 1)])
        elif call.has("box"):
            raise TypeError("box is the size of a matrix's window, so it needs a matrix")
        drawing.draw(views, box, (x, y), (call.integer("flip_x", 0, 1), call.integer("flip_y", 0, 1)))
