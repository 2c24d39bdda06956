"""Clip one sprite to a band, and hand it to its kernel."""

from inkblit.kernels.jit import inlined
from inkblit.kernels.memory import call, read
from inkblit.kernels.records import BRUSH_BYTES, STYLE_BYTES, Brush, Image, Sprite, Style, Tools

Box = tuple[int, int, int, int]
"""Left, top, right and bottom."""


@inlined
def address_of(image: Image, x: int, y: int) -> int:
    return image.address + y * image.pitch + x * image.step


@inlined
def source_point(sprite: Sprite, style: Style, x: int, y: int) -> tuple[int, int]:
    """Where in the source the destination's pixel `x, y` comes from."""
    across, down = x - sprite.x, y - sprite.y
    u = sprite.u + (sprite.width - 1 - across if style.flip_x else across)
    return u, sprite.v + (sprite.height - 1 - down if style.flip_y else down)


@inlined
def paint_box(painter: int, target_at: int, brush_at: int, sprite_at: int, box: Box) -> None:
    """Draw the part of a sprite that lies in `box`, which is inside both the sprite and the target."""
    left, top, right, bottom = box
    if left >= right or top >= bottom:
        return
    if painter:
        call(painter, (target_at, brush_at, sprite_at, left, top, right, bottom))
        return
    target, brush, sprite = read(Image, target_at), read(Brush, brush_at), read(Sprite, sprite_at)
    style_at = brush.styles + sprite.style * brush.style_size
    style, source = read(Style, style_at), read(Image, brush.source)
    u, v = source_point(sprite, style, left, top)
    dst, src = address_of(target, left, top), address_of(source, u, v)
    pitch, numbers = -source.pitch if style.flip_y else source.pitch, style_at + STYLE_BYTES
    kernel = read(Tools, brush.tools).kernel
    call(kernel, (right - left, bottom - top, dst, src, target.pitch, pitch, numbers, 0, 0))


@inlined
def paint(target_at: int, brushes: int, sprite_at: int, band_top: int, band_bottom: int) -> None:
    sprite = read(Sprite, sprite_at)
    left, right = max(sprite.x, 0), min(sprite.x + sprite.width, read(Image, target_at).width)
    top, bottom = max(sprite.y, band_top), min(sprite.y + sprite.height, band_bottom)
    brush_at = brushes + sprite.brush * BRUSH_BYTES
    painter = read(Tools, read(Brush, brush_at).tools).painter
    paint_box(painter, target_at, brush_at, sprite_at, (left, top, right, bottom))
