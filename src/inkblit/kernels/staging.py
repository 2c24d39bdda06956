"""Draw through scratch blocks, so that flips, palettes, tiles, masks and strides need no kernels of their own.

A fetcher is a `Routine(tools, style, u, v, width, height, to, cover)`. It writes packed rows of the source's
pixels from `u, v` on, in the style's directions, and if the tools say so a byte of cover for each.
"""


from inkblit.kernels.jit import Routine, inlined
from inkblit.kernels.memory import call, read, scratch
from inkblit.kernels.moves import copy_block, scatter_block
from inkblit.kernels.paint import address_of, source_point
from inkblit.kernels.records import STYLE_BYTES, Brush, Image, Sprite, Style, Tools

BLOCK = 4096
"""Pixels in a scratch block, which has to stay in the first-level cache."""
_BLOCK_BYTES = 4 * BLOCK + 256  # a fetcher may overrun its block by a few vectors


@Routine
def fetch_pixels(
    source_at: int, style_at: int, u: int, v: int, width: int, height: int, to: int, cover: int
) -> None:
    source, style = read(Image, source_at), read(Style, style_at)
    pitch = -source.pitch if style.flip_y else source.pitch
    step = -source.step if style.flip_x else source.step
    copy_block(source.size, to, width * source.size, address_of(source, u, v), pitch, step, width, height)


@inlined
def _blend_block(
    target: Image, brush: Brush, sprite: Sprite, x: int, y: int, width: int, height: int
) -> None:
    tools, style_at = read(Tools, brush.tools), brush.styles + sprite.style * brush.style_size
    u, v = source_point(sprite, read(Style, style_at), x, y)
    src, src_pitch = scratch(_BLOCK_BYTES), width * tools.fetched_size
    call(tools.fetch, (brush.source, style_at, u, v, width, height, src, 0))
    home = address_of(target, x, y)
    dst, dst_pitch = home, target.pitch
    if target.step != target.size:
        dst, dst_pitch = scratch(_BLOCK_BYTES), width * target.size
        copy_block(target.size, dst, dst_pitch, home, target.pitch, target.step, width, height)
    call(tools.kernel, (width, height, dst, src, dst_pitch, src_pitch, style_at + STYLE_BYTES, 0, 0))
    if dst != home:
        scatter_block(target.size, home, target.pitch, target.step, dst, width, height)


@Routine
def paint_staged(
    target_at: int, brush_at: int, sprite_at: int, left: int, top: int, right: int, bottom: int
) -> None:
    target, sprite = read(Image, target_at), read(Sprite, sprite_at)
    brush = read(Brush, brush_at)
    source = read(Image, brush.source)
    columns, rows = right - left, bottom - top
    if columns * rows > BLOCK:
        transposed = abs(target.step) > abs(target.pitch) or abs(source.step) > abs(source.pitch) > 0
        columns = min(columns, 64 if transposed else 512)
        rows = BLOCK // columns
    y = top
    while y < bottom:
        x = left
        while x < right:
            _blend_block(target, brush, sprite, x, y, min(columns, right - x), min(rows, bottom - y))
            x += columns
        y += rows
