"""The fetcher for tilemaps. It works in strips: rows that share a row of tiles and a scroll."""

import functools

import numpy as np

from inkblit.jit.compiling import Routine, inlined, named
from inkblit.jit.memory import read, view
from inkblit.kernels.moves import copier, fetched_size, hole_maker, mover
from inkblit.kernels.paint import address_of
from inkblit.kernels.records import CELL_BYTES, Cell, Image, Tiles


@inlined
def _scrolled(position: int, scroll: int, length: int, wrap: int) -> int:
    if wrap:
        return (scroll % length + position) % length
    return max(-(1 << 62), min(scroll, 1 << 62)) + position


@inlined
def _tag(cell: Cell) -> int:
    return min(cell.palette_offset & 0xFFFFFFFF, 0x7F0000) << 8


@functools.cache
def tiled(size: int, tile_width: int, tile_height: int) -> Routine:
    copy, make_holes, out = copier(size), hole_maker(size), fetched_size(size)
    lanes = min(tile_width, 32)
    forwards, backwards = mover(size, lanes), mover(size, lanes, True)
    name = f"{size}_{tile_width}x{tile_height}"

    @inlined
    @named(f"first_row_{name}")
    def first_row(tiles: Tiles, image: Image, cell: Cell, y: int) -> tuple[int, int]:
        """Where a tile's row `y` starts, and the bytes to its next."""
        y, pitch = (tile_height - 1 - y, -image.pitch) if cell.flip_y else (y, image.pitch)
        return view(tiles.origins, np.int64)[cell.tile] + y * image.pitch, pitch

    @inlined
    @named(f"copy_whole_{name}")
    def copy_whole(
        tiles: Tiles, image: Image, cells: int, count: int, y: int, rows: int, to: int, to_pitch: int
    ) -> int:
        """Up to `count` tiles, a vector to a row. Returns how many there were before an empty cell."""
        for i in range(count):
            cell = read(Cell, cells + i * CELL_BYTES)
            if not 0 <= cell.tile < tiles.tile_count:
                return i
            (source, pitch), at = first_row(tiles, image, cell, y), to + i * lanes * out
            for row in range(tile_height):  # a known bound, so that it unrolls
                if cell.flip_x:
                    backwards(at, source, _tag(cell))
                else:
                    forwards(at, source, _tag(cell))
                if row + 1 == rows:
                    break
                at, source = at + to_pitch, source + pitch
        return count

    @named(f"fetch_tiles_{name}")
    def fetch(
        source_at: int, _: int, u: int, v: int, width: int, height: int, block: int, to_pitch: int, cover: int
    ) -> None:
        tiles = read(Tiles, read(Image, source_at).detail)
        image, cells = read(Image, tiles.image), read(Image, tiles.cells)
        xs, ys, y = view(tiles.scroll_x + 8 * v, np.int64), view(tiles.scroll_y + 8 * v, np.int64), 0
        in_vectors = tile_width == lanes and image.step == size
        while y < height:
            column, in_x = divmod(_scrolled(u, xs[y], cells.width * tile_width, tiles.wrap), tile_width)
            row, in_y = divmod(_scrolled(v + y, ys[y], cells.height * tile_height, tiles.wrap), tile_height)
            x, rows = 0, 1
            while rows < min(tile_height - in_y, height - y) and (xs[y + rows], ys[y + rows]) == (xs[y], ys[y]):
                rows += 1
            while x < width:
                if tiles.wrap and column == cells.width:
                    column = 0
                on_map = 0 <= column < cells.width and 0 <= row < cells.height
                cell_at = address_of(cells, column, row) if on_map else cells.address
                to = block + y * to_pitch + x * out
                cell, count = read(Cell, cell_at), min(tile_width - in_x, width - x)
                if not (on_map and 0 <= cell.tile < tiles.tile_count):
                    for i in range(rows):
                        make_holes(to + i * to_pitch, cover, (y + i) * width + x, count)
                elif in_vectors and count == tile_width:
                    room = min((width - x) // tile_width, cells.width - column)
                    copied = copy_whole(tiles, image, cell_at, room, in_y, rows, to, to_pitch)
                    x, column = x + copied * tile_width, column + copied
                    continue
                else:
                    source, pitch = first_row(tiles, image, cell, in_y)
                    first, step = (tile_width - 1 - in_x, -image.step) if cell.flip_x else (in_x, image.step)
                    copy(to, to_pitch, source + first * image.step, pitch, step, count, rows, _tag(cell))
                x, in_x, column = x + count, 0, column + 1
            y += rows

    return Routine(fetch)
