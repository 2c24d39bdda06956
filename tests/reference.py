"""Plain NumPy versions of the public calls, which the compiled ones are compared with."""

from typing import NamedTuple

import numpy as np

from inkblit.engines import find_mode
from inkblit.formats import find_format
from inkblit.formula.recipe import settle


def blend(dst, src, mode, format, src_format, **options):
    """The mode's formula on int64 arrays: no vectors, shortcuts or threads."""
    recipe, numbers = settle(find_mode(mode), find_format(format), find_format(src_format), options)
    return recipe.reference(dst, src, numbers)


def noise(rng, shape, format):
    """Random words. Where the format has alpha, some runs are clear and some solid, as in real sprites."""
    format = find_format(format)
    words = rng.integers(1 << format.bits, size=shape, dtype=format.dtype)
    runs = np.repeat(rng.integers(4, size=words.size // 40 + 1), 40)[: words.size].reshape(words.shape)
    words[runs == 0] |= format.alpha
    words[runs == 1] &= ~format.dtype.type(format.alpha)
    return words


class Picture(NamedTuple):
    """What a source holds, pixel by pixel."""

    values: np.ndarray
    format: object
    palette: np.ndarray | None
    offsets: np.ndarray
    present: np.ndarray

    @classmethod
    def of(cls, surface, y=np.s_[:], x=np.s_[:], offsets=0, present=True):
        values = surface.pixels[y, x].astype(np.int64)
        return cls(
            values, surface.format, surface.palette, *(np.broadcast_to(n, values.shape) for n in (offsets, present))
        )


def tilemap(tiles, tile_size, map, size, scroll, wrap, flip_x, flip_y, palette_offset):
    (width, height), (y, x) = tile_size, np.indices(size[::-1])
    scroll = np.broadcast_to(scroll, (size[1], 2))
    (column, u), (row, v) = np.divmod(x + scroll[:, :1], width), np.divmod(y + scroll[:, 1:], height)
    cell = row % map.shape[0], column % map.shape[1]
    present = (map[cell] >= 0) & (wrap | ((cell[0] == row) & (cell[1] == column)))
    sheet_row, sheet_column = np.divmod(np.maximum(map[cell], 0), tiles.size[0] // width)
    u, v = np.where(flip_x[cell], width - 1 - u, u), np.where(flip_y[cell], height - 1 - v, v)
    return Picture.of(tiles, sheet_row * height + v, sheet_column * width + u, palette_offset[cell], present)


def affine(surface, matrix, size, wrap, fraction_bits):
    (y, x), (width, height) = np.indices(size[::-1]), surface.size
    matrix = np.broadcast_to(matrix, (size[1], 2, 3))
    u, v = ((m[:, :1] * x + m[:, 1:2] * y + m[:, 2:]) >> fraction_bits for m in (matrix[:, 0], matrix[:, 1]))
    return Picture.of(surface, v % height, u % width, present=wrap | ((u == u % width) & (v == v % height)))


def _inside(values, key):
    return False if key is None else (values >= np.min(key)) & (values <= np.max(key))


def blit(
    screen,
    picture,
    mode,
    position=(0, 0),
    area=None,
    flip_x=False,
    flip_y=False,
    palette_offset=0,
    mask=None,
    priority_plane=None,
    priority=None,
    write_priority=False,
    **options,
):
    """For each pixel of the screen, find the source's pixel that lands on it, if any."""
    u0, v0, width, height = area or (0, 0, *picture.values.shape[::-1])
    y, x = np.indices(screen.pixels.shape)
    u, v = x - position[0], y - position[1]
    lands = (u >= 0) & (u < width) & (v >= 0) & (v < height)
    here = y[lands], x[lands]
    there = v0 + (height - 1 - v if flip_y else v)[lands], u0 + (width - 1 - u if flip_x else u)[lands]
    values, drawn = picture.values[there], picture.present[there]
    if picture.palette is not None:
        entries = values + picture.offsets[there] + palette_offset
        drawn = drawn & (entries < len(picture.palette)) & np.logical_not(_inside(values, options.pop("key", None)))
        values = picture.palette.take(entries, mode="clip")
    if mask is not None:
        drawn = drawn & (mask[here] != 0)
    if priority_plane is not None:
        drawn = drawn & (priority_plane[here] <= priority)
    if write_priority:
        clear = (values & picture.format.alpha == 0) & (picture.format.alpha != 0)
        hidden = clear | _inside(values & picture.format.color_mask, options.get("key"))
        priority_plane[here] = np.where(drawn & ~hidden, priority, priority_plane[here])
    old = screen.pixels[here]
    screen.pixels[here] = np.where(drawn, blend(old, values, mode, screen.format, picture.format, **options), old)
