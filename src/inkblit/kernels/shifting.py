"""Draw a source that is its destination's own memory, moved, in an order that needs no copy of it."""

from inkblit.jit.compiling import Routine
from inkblit.jit.memory import call, copy_bytes, read, scratch
from inkblit.kernels.paint import address_of
from inkblit.kernels.records import STYLE_BYTES, Brush, Image, Sprite, Tools
from inkblit.kernels.staging import BLOCK

_PIECE_BYTES = 4 * BLOCK


@Routine
def paint_shifted(target_at: int, brush_at: int, sprite_at: int, left: int, top: int, right: int, bottom: int) -> None:
    """The two have one pitch and one size of pixel. As `memmove` does, it starts at the end that they move towards."""
    target, brush, sprite = read(Image, target_at), read(Brush, brush_at), read(Sprite, sprite_at)
    tools, numbers, spare = read(Tools, brush.tools), brush.styles + STYLE_BYTES, scratch(_PIECE_BYTES)
    first = address_of(read(Image, brush.source), sprite.u + left - sprite.x, sprite.v + top - sprite.y)
    shift, width, height = address_of(target, left, top) - first, right - left, bottom - top
    if target.pitch == width * target.size:
        width, height = width * height, 1
    for i in range(height):
        row, done = address_of(target, left, top + (height - 1 - i if (shift > 0) == (target.pitch > 0) else i)), 0
        if tools.copies:
            copy_bytes(row, row - shift, width * target.size)
            continue
        while done < width:
            count = min(width - done, BLOCK)
            dst = row + (width - done - count if shift > 0 else done) * target.size
            src = dst - shift
            if abs(shift) < count * target.size:
                copy_bytes(spare, src, count * target.size)
                src = spare
            call(tools.kernel, (count, 1, dst, src, 0, 0, numbers, 0, 0, 0))
            done += count
