"""Draw in blocks, through scratch memory, so that flips, palettes, tiles and planes need no kernels of their own."""

from inkblit.jit.compiling import Routine, inlined
from inkblit.jit.memory import call, fill_bytes, read, scratch
from inkblit.kernels.moves import IN_PLACE, mover
from inkblit.kernels.paint import address_of, source_point
from inkblit.kernels.planes import restrict
from inkblit.kernels.records import STYLE_BYTES, Brush, Image, Sprite, Style, Tools

BLOCK = 4096
"""Pixels in a scratch block, which has to stay in the first-level cache."""
_PIXEL_BYTES, _COVER_BYTES = 4 * BLOCK + 64, BLOCK + 64  # with room for a last, whole vector

_move_16, _move_32 = mover(2, 1), mover(4, 1)


@inlined
def _exchange(target: Image, home: int, block: int, width: int, height: int, back: bool) -> None:
    """Copy between a packed block and a destination whose pixels are not side by side."""
    for y in range(height):
        for x in range(width):
            there, here = home + y * target.pitch + x * target.step, block + (y * width + x) * target.size
            to, source = (there, here) if back else (here, there)
            if target.size == 4:
                _move_32(to, source, 0)
            else:
                _move_16(to, source, 0)


@inlined
def _blend_block(target: Image, brush: Brush, sprite: Sprite, x: int, y: int, width: int, height: int) -> None:
    tools, style_at = read(Tools, brush.tools), brush.styles + sprite.style * brush.style_size
    style, source = read(Style, style_at), read(Image, brush.source)
    cover, cover_pitch = scratch(_COVER_BYTES), width
    if tools.holes or brush.priority_plane:
        fill_bytes(cover, width * height, 1)

    u, v = source_point(sprite, style, x, y)
    src, src_pitch = address_of(source, u, v), -source.pitch if style.flip_y else source.pitch
    if tools.fetch:
        src, src_pitch, holes = scratch(_PIXEL_BYTES), width * tools.fetched_size, cover if tools.holes else 0
        if tools.fetch_by_table and width * height >= 1024:
            call(tools.fetch_by_table, (brush.source, brush.tools, style_at, u, v, width, height, src, holes))
        else:
            call(tools.fetch, (brush.source, style_at, u, v, width, height, src, src_pitch, holes))
            if tools.expand:
                call(tools.expand, (brush.source, brush.tools, style.palette_offset, width * height, src, cover))

    if brush.mask:
        mask = brush.mask + y * brush.mask_pitch + x
        if tools.holes or brush.priority_plane:
            restrict(cover, mask, brush.mask_pitch, width, height, 1, 255)
        else:
            cover, cover_pitch = mask, brush.mask_pitch
    if brush.priority_plane:
        levels = brush.priority_plane + y * brush.priority_pitch + x
        restrict(cover, levels, brush.priority_pitch, width, height, 0, style.priority)
        if tools.mark:
            call(tools.mark, (brush.tools, src, cover, levels, brush.priority_pitch, width, height, style.priority))

    home = address_of(target, x, y)
    dst, dst_pitch = home, target.pitch
    if target.step != target.size:
        dst, dst_pitch = scratch(_PIXEL_BYTES), width * target.size
        _exchange(target, home, dst, width, height, False)
    call(tools.kernel, (width, height, dst, src, dst_pitch, src_pitch, style_at + STYLE_BYTES, cover, cover_pitch, 0))
    if dst != home:
        _exchange(target, home, dst, width, height, True)


@inlined
def _copy_block(target: Image, brush: Brush, sprite: Sprite, x: int, y: int, width: int, height: int) -> None:
    style_at, to = brush.styles + sprite.style * brush.style_size, address_of(target, x, y)
    u, v = source_point(sprite, read(Style, style_at), x, y)
    call(read(Tools, brush.tools).fetch, (brush.source, style_at, u, v, width, height, to, target.pitch, IN_PLACE))


@Routine
def paint_staged(target_at: int, brush_at: int, sprite_at: int, left: int, top: int, right: int, bottom: int) -> None:
    target, brush, sprite = read(Image, target_at), read(Brush, brush_at), read(Sprite, sprite_at)
    tools, columns, rows = read(Tools, brush.tools), right - left, bottom - top
    if columns * rows > BLOCK:
        columns = min(columns, tools.block_columns)
        rows = BLOCK // columns
    y = top
    while y < bottom:
        x = left
        while x < right:
            width, height = min(columns, right - x), min(rows, bottom - y)
            if tools.copies:
                _copy_block(target, brush, sprite, x, y, width, height)
            else:
                _blend_block(target, brush, sprite, x, y, width, height)
            x += columns
        y += rows
