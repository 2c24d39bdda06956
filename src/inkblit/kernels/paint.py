"""Clip one sprite to a band, and hand it to its kernel."""

from typing import NamedTuple

from inkblit.jit.compiling import inlined
from inkblit.jit.memory import call, read
from inkblit.kernels.records import STYLE_BYTES, Brush, Image, Sprite, Style, Tools

Box = tuple[int, int, int, int]
"""Left, top, right and bottom."""


@inlined
def address_of(image: Image, x: int, y: int) -> int:
    return image.address + y * image.pitch + x * image.step


@inlined
def is_beyond_cache(image: Image) -> bool:
    return image.width * image.height * image.size > 2 << 20


@inlined
def source_point(sprite: Sprite, style: Style, x: int, y: int) -> tuple[int, int]:
    """Where in the source the destination's pixel `x, y` comes from."""
    across, down = x - sprite.x, y - sprite.y
    u = sprite.u + (sprite.width - 1 - across if style.flip_x else across)
    return u, sprite.v + (sprite.height - 1 - down if style.flip_y else down)


class Loaded(NamedTuple):
    """A brush and what it points to, read once for a run of sprites."""

    at: int
    brush: Brush
    source: Image
    kernel: int
    painter: int


@inlined
def load_brush(brush_at: int, within_runs: bool) -> Loaded:
    brush = read(Brush, brush_at)
    tools = read(Tools, brush.tools)
    return Loaded(
        brush_at, brush, read(Image, brush.source), tools.kernel, tools.run_painter if within_runs else tools.painter
    )


@inlined
def paint(target_at: int, target: Image, loaded: Loaded, sprite_at: int, box: Box, prefetches: int) -> None:
    """Draw the part of a sprite that lies in `box`, which is inside the target."""
    sprite, brush, source = read(Sprite, sprite_at), loaded.brush, loaded.source
    left, right = max(sprite.x, box[0]), min(sprite.x + sprite.width, box[2])
    top, bottom = max(sprite.y, box[1]), min(sprite.y + sprite.height, box[3])
    if left >= right or top >= bottom:
        return
    if loaded.painter:
        call(loaded.painter, (target_at, loaded.at, sprite_at, left, top, right, bottom))
        return
    style_at = brush.styles + sprite.style * brush.style_size
    style = read(Style, style_at)
    u, v = source_point(sprite, style, left, top)
    dst, src = address_of(target, left, top), address_of(source, u, v)
    pitch, numbers = -source.pitch if style.flip_y else source.pitch, style_at + STYLE_BYTES
    call(loaded.kernel, (right - left, bottom - top, dst, src, target.pitch, pitch, numbers, 0, 0, prefetches))
