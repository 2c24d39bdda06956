"""Draw through scratch blocks, so that flips, palettes, tiles, masks and strides need no kernels of their own.

A fetcher is a `Routine(tools, style, u, v, width, height, to, cover)`. It writes packed rows of the source's
pixels from `u, v` on, in the style's directions, and if the tools say so a byte of cover for each.
"""

import numpy as np

from inkblit.kernels.jit import Routine, inlined
from inkblit.kernels.memory import call, read, scratch, view
from inkblit.kernels.moves import copy_block, scatter_block
from inkblit.kernels.paint import address_of, source_point
from inkblit.kernels.records import STYLE_BYTES, Image, Sprite, Style, Tools

BLOCK = 4096
"""Pixels in a scratch block, which has to stay in the first-level cache."""
_BLOCK_BYTES = 4 * BLOCK + 256  # a fetcher may overrun its block by a few vectors


@Routine
def fetch_pixels(
    tools_at: int, style_at: int, u: int, v: int, width: int, height: int, to: int, cover: int
) -> None:
    source, style = read(Image, read(Tools, tools_at).source), read(Style, style_at)
    pitch = -source.pitch if style.flip_y else source.pitch
    step = -source.step if style.flip_x else source.step
    copy_block(source.size, to, width * source.size, address_of(source, u, v), pitch, step, width, height)


@inlined
def _restrict(
    cover: int, fresh: bool, plane_at: int, x: int, y: int, width: int, height: int, low: int, high: int
) -> None:
    """Keep the cover only where the plane's byte is in `low..high`."""
    plane, lowest, highest = read(Image, plane_at), np.uint8(low), np.uint8(high)
    for row in range(height):
        drawn, levels = view(cover + row * width, np.uint8), view(address_of(plane, x, y + row), np.uint8)
        for i in range(width):
            drawn[i] = (fresh | (drawn[i] != 0)) & (levels[i] >= lowest) & (levels[i] <= highest)


@inlined
def _blend_block(
    target: Image, tools_at: int, sprite: Sprite, x: int, y: int, width: int, height: int
) -> None:
    tools = read(Tools, tools_at)
    style_at = tools.styles + sprite.style * tools.style_size
    style, source, cover = read(Style, style_at), read(Image, tools.source), scratch(_BLOCK_BYTES)
    u, v = source_point(sprite, style, x, y)
    if tools.fetch:
        src, src_pitch = scratch(_BLOCK_BYTES), width * tools.fetched_size
        call(tools.fetch, (tools_at, style_at, u, v, width, height, src, cover))
    else:
        src, src_pitch = address_of(source, u, v), -source.pitch if style.flip_y else source.pitch
    fresh = tools.fetch_covers == 0
    for plane, low, high in ((tools.mask, 1, 255), (tools.priorities, 0, style.priority)):
        if plane:
            _restrict(cover, fresh, plane, x, y, width, height, low, high)
            fresh = False
    home = address_of(target, x, y)
    dst, dst_pitch = home, target.pitch
    if target.step != target.size:
        dst, dst_pitch = scratch(_BLOCK_BYTES), width * target.size
        copy_block(target.size, dst, dst_pitch, home, target.pitch, target.step, width, height)
    call(tools.kernel, (width, height, dst, src, dst_pitch, src_pitch, style_at + STYLE_BYTES, cover, width))
    if dst != home:
        scatter_block(target.size, home, target.pitch, target.step, dst, width, height)


@Routine
def paint_staged(
    target_at: int, tools_at: int, sprite_at: int, left: int, top: int, right: int, bottom: int
) -> None:
    target, sprite = read(Image, target_at), read(Sprite, sprite_at)
    source = read(Image, read(Tools, tools_at).source)
    columns, rows = right - left, bottom - top
    if columns * rows > BLOCK:
        transposed = abs(target.step) > abs(target.pitch) or abs(source.step) > abs(source.pitch) > 0
        columns = min(columns, 64 if transposed else 512)
        rows = BLOCK // columns
    y = top
    while y < bottom:
        x = left
        while x < right:
            _blend_block(target, tools_at, sprite, x, y, min(columns, right - x), min(rows, bottom - y))
            x += columns
        y += rows
