"""Give a file's words their meaning: through masks, through a palette, or as separate channels."""

from collections.abc import Sequence

import numpy as np

from inkblit.drawing.buffers import Pixels
from inkblit.drawing.raster import Raster
from inkblit.formats import ARGB8888, Field, Format

BLACK = 0xFF000000
GREYS = np.arange(256, dtype=np.uint32) * 0x10101 | BLACK
RGB555, RGB888 = (0x7C00, 0x03E0, 0x001F), (0xFF0000, 0xFF00, 0xFF)


def masked(words: Pixels, bits: int, masks: Sequence[int]) -> Raster:
    """`masks` are red, green, blue and perhaps alpha. Of a field wider than 8 bits, only the top 8 count.

    The words are kept if a `Format` can describe them. It cannot if they are grey or lack a colour: then bytes
    become indices, and larger words `argb8888`.
    """
    _check_masks(bits, masks)
    fields = [Field(shift + max(width - 8, 0), min(width, 8)) for shift, width in map(Field.of, masks)]
    if len(set(masks[:3]) - {0}) == 3:
        format = Format(8 * words.itemsize, *(field.mask for field in fields))
        return Raster(words, format)
    if bits == 8:
        return indexed(words, _widened(np.arange(256), fields))
    return Raster(_widened(words, fields), ARGB8888)


def _check_masks(bits: int, masks: Sequence[int]) -> None:
    taken, is_grey = 0, len(set(masks[:3])) == 1
    for mask in masks[2:] if is_grey else masks:
        if Field.of(mask).mask != mask or mask & taken or mask >> bits:
            listed = ", ".join(map(hex, masks))
            raise ValueError(f"its masks {listed} are not separate runs of bits in a {bits}-bit pixel")
        taken |= mask
    if not taken:
        raise ValueError("its masks are all 0")


def _widened(words: Pixels, fields: Sequence[Field]) -> Pixels:
    has_alpha = len(fields) == 4 and fields[3].bits
    result = np.full(words.shape, 0 if has_alpha else BLACK, np.uint32)
    for (shift, bits), place in zip(fields, (16, 8, 0, 24), strict=False):
        if bits:
            repeated = [int((f"{level:0{bits}b}" * 8)[:8], 2) << place for level in range(1 << bits)]
            result |= np.array(repeated, np.uint32)[words >> shift & (1 << bits) - 1]
    return result


def indexed(indices: Pixels, palette: Pixels) -> Raster:
    """An index that the palette lacks is black. If one needs more than a byte, the colours take their place."""
    needed = int(indices.max()) + 1
    palette = np.pad(palette, (0, max(needed - len(palette), 0)), constant_values=BLACK)
    if needed > 256:
        return Raster(palette[indices], ARGB8888)
    return Raster(indices.astype(np.uint8, copy=False), ARGB8888, palette[:256])


def palette_of(table: bytes, order: str) -> Pixels:
    """The colours in `table`, whose entries have their bytes in an `order` such as `"BGRX"`."""
    entries = np.frombuffer(table, np.uint8, len(table) - len(table) % len(order)).reshape(-1, len(order))
    palette = np.full(len(entries), 0 if "A" in order else BLACK, np.uint32)
    for channel, place in zip("ARGB", (24, 16, 8, 0), strict=True):
        if channel in order:
            palette |= entries[:, order.index(channel)].astype(np.uint32) << place
    return palette


def from_fractions(channels: Pixels) -> Raster:
    """`(height, width, channels)` that run from 0 to 1."""
    levels = np.rint(np.nan_to_num(channels.clip(0, 1)) * np.float32(255)).astype(np.uint8)
    return from_planes(list(np.moveaxis(levels, 2, 0)))


def from_planes(planes: Sequence[Pixels]) -> Raster:
    """Bytes of grey, of red and green, of RGB or of RGBA."""
    words = np.full(planes[0].shape, BLACK, np.uint32)
    for plane, byte in zip([planes[0]] * 3 if len(planes) == 1 else planes, (2, 1, 0, 3), strict=False):
        words.view(np.uint8)[:, byte::4] = plane
    return Raster(words, ARGB8888)
