"""Fetchers, which fill a scratch block with a source's pixels, so that no kernel has to know its layout.

Each is a `Routine(source, style, u, v, width, height, block, cover)`, made for one size of pixel. It writes
packed rows, starting from the source's `u, v`. Where there is no pixel it makes a hole, and zeroes that
byte of `cover` unless its address is 0.
"""

import functools

import numpy as np

from inkblit.kernels.jit import Routine, inlined, named
from inkblit.kernels.memory import read, view
from inkblit.kernels.moves import copier, fetched_size, hole_maker, mover, repeater, transposer
from inkblit.kernels.paint import address_of
from inkblit.kernels.records import Cell, Image, Scale, Style, Tiles


@functools.cache
def strided(size: int) -> Routine:
    """For flips, indices, and pixels that are not side by side."""
    copy, transpose, out = copier(size), transposer(size), fetched_size(size)

    @named(f"fetch_strided_{size}")
    def fetch(source_at: int, style_at: int, u: int, v: int, width: int, height: int, block: int, _: int) -> None:
        source, style = read(Image, source_at), read(Style, style_at)
        pitch = -source.pitch if style.flip_y else source.pitch
        step = -source.step if style.flip_x else source.step
        first = address_of(source, u, v)
        if pitch != size or min(width, height) < 8:
            copy(block, width * out, first, pitch, step, width, height, 0)
            return
        for left in range(0, width, 8):
            for top in range(0, height, 8):
                x, y = min(left, width - 8), min(top, height - 8)
                transpose(block + (y * width + x) * out, width * out, first + x * step + y * size, step)

    return Routine(fetch)


@inlined
def _scrolled(position: int, scroll: int, length: int, wrap: int) -> int:
    if wrap:
        return (scroll % length + position) % length
    return max(-(1 << 62), min(scroll, 1 << 62)) + position


@functools.cache
def tiled(size: int, tile_width: int) -> Routine:
    copy, make_holes, out = copier(size), hole_maker(size), fetched_size(size)
    lanes = min(tile_width, 32)
    forwards, backwards = mover(size, lanes), mover(size, lanes, True)

    @inlined
    @named(f"copy_tile_{size}_{tile_width}")
    def copy_tile(
        tiles: Tiles, image: Image, cell: Cell, x: int, y: int, width: int, rows: int, to: int, to_pitch: int
    ) -> None:
        x, step = (tile_width - 1 - x, -image.step) if cell.flip_x else (x, image.step)
        y, pitch = (tiles.tile_height - 1 - y, -image.pitch) if cell.flip_y else (y, image.pitch)
        source = view(tiles.origins, np.int64)[cell.tile] + y * image.pitch + x * image.step
        tag = min(cell.palette_offset & 0xFFFFFFFF, 0x7F0000) << 8
        if width == lanes and step == size:
            for row in range(rows):
                forwards(to + row * to_pitch, source + row * pitch, tag)
        elif width == lanes and step == -size:
            for row in range(rows):
                backwards(to + row * to_pitch, source + row * pitch - (lanes - 1) * size, tag)
        else:
            copy(to, to_pitch, source, pitch, step, width, rows, tag)

    @named(f"fetch_tiles_{size}_{tile_width}")
    def fetch(source_at: int, _: int, u: int, v: int, width: int, height: int, block: int, cover: int) -> None:
        tiles = read(Tiles, read(Image, source_at).detail)
        image, cells = read(Image, tiles.image), read(Image, tiles.cells)
        xs, ys, y = view(tiles.scroll_x + 8 * v, np.int64), view(tiles.scroll_y + 8 * v, np.int64), 0
        while y < height:
            column, in_x = divmod(_scrolled(u, xs[y], cells.width * tile_width, tiles.wrap), tile_width)
            map_y = _scrolled(v + y, ys[y], cells.height * tiles.tile_height, tiles.wrap)
            row, in_y = divmod(map_y, tiles.tile_height)
            x, rows = 0, 1  # as many rows as share a row of tiles and a scroll
            while rows < min(tiles.tile_height - in_y, height - y) and (xs[y + rows], ys[y + rows]) == (xs[y], ys[y]):
                rows += 1
            while x < width:
                count, start = min(tile_width - in_x, width - x), y * width + x
                on_map = 0 <= column < cells.width and 0 <= row < cells.height
                cell = read(Cell, address_of(cells, column, row) if on_map else cells.address)
                if on_map and 0 <= cell.tile < tiles.tile_count:
                    copy_tile(tiles, image, cell, in_x, in_y, count, rows, block + start * out, width * out)
                else:
                    for i in range(rows):
                        make_holes(block, cover, start + i * width, count)
                x, in_x, column = x + count, 0, column + 1
                if tiles.wrap and column == cells.width:
                    column = 0
            y += rows

    return Routine(fetch)


@functools.cache
def scaled(size: int, across: int) -> Routine:
    count, out = max(1, 16 // across), fetched_size(size)
    many, one = repeater(size, count, min(across, 64)), mover(size, 1)
    copy_row = copier(out)

    @named(f"fetch_scaled_{size}_{across}")
    def fetch(source_at: int, _: int, u: int, v: int, width: int, height: int, block: int, cover: int) -> None:
        scale = read(Scale, read(Image, source_at).detail)
        image, in_vectors = read(Image, scale.image), across <= 64
        for row in range(height):
            to, line, x = block + row * width * out, address_of(image, 0, (v + row) // scale.down), 0
            if row and (v + row) % scale.down:
                copy_row(to, 0, to - width * out, 0, out, width, 1, 0)
                continue
            while x < width:
                column, phase = divmod(u + x, across)
                vectors = (width - x) // (count * across) if in_vectors and phase == 0 and image.step == size else 0
                for i in range(vectors):
                    many(to + (x + i * count * across) * out, line + (column + i * count) * size, 0)
                if not vectors:
                    one(to + x * out, line + column * image.step, 0)
                x += max(1, vectors * count * across)

    return Routine(fetch)
