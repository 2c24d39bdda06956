"""Clip one sprite, and hand it to its kernel."""

from inkblit.kernels.jit import Entry, inlined
from inkblit.kernels.memory import call, read
from inkblit.kernels.records import FAR, STYLE_BYTES, TOOLS_BYTES, Image, Sprite, Style, Tools

Box = tuple[int, int, int, int]
"""Left, top, right and bottom."""

QUICK_PIXELS = 40_000
"""Below this many pixels, threads never pay."""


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
def paint_directly(target: Image, tools: Tools, sprite: Sprite, box: Box) -> None:
    left, top, right, bottom = box
    style_at = tools.styles + sprite.style * tools.style_size
    style, source = read(Style, style_at), read(Image, tools.source)
    u, v = source_point(sprite, style, left, top)
    dst, src = address_of(target, left, top), address_of(source, u, v)
    pitch = -source.pitch if style.flip_y else source.pitch
    call(
        tools.kernel,
        (right - left, bottom - top, dst, src, target.pitch, pitch, style_at + STYLE_BYTES, 0, 0),
    )


@inlined
def paint(target_at: int, toolbox: int, sprite_at: int, band_top: int, band_bottom: int) -> None:
    target, sprite = read(Image, target_at), read(Sprite, sprite_at)
    left, right = max(sprite.x, 0), min(sprite.x + sprite.width, target.width)
    top, bottom = max(sprite.y, band_top), min(sprite.y + sprite.height, band_bottom)
    if left < right and top < bottom:
        tools_at = toolbox + sprite.tools * TOOLS_BYTES
        tools = read(Tools, tools_at)
        if tools.painter:
            call(tools.painter, (target_at, tools_at, sprite_at, left, top, right, bottom))
        else:
            paint_directly(target, tools, sprite, (left, top, right, bottom))


@inlined
def _extent(image: Image) -> tuple[int, int]:
    last_row = address_of(image, 0, image.height - 1)
    return min(image.address, last_row), max(image.address, last_row) + image.width * image.size


@Entry
def quick_blit(
    target_at: int, source_at: int, kernel: int, numbers: int, x: int, y: int, u: int, v: int, w: int, h: int
) -> Box | None:
    """A small, plain blit in one call. Returns the changed rectangle, or `None` if it is not that simple."""
    target, source = read(Image, target_at), read(Image, source_at)
    if not (-FAR < x < FAR and -FAR < y < FAR and 0 <= w <= source.width and 0 <= h <= source.height):
        return None
    if not (0 <= u <= source.width - w and 0 <= v <= source.height - h):
        return None
    left, top = max(x, 0), max(y, 0)
    width, height = min(x + w, target.width) - left, min(y + h, target.height) - top
    if width <= 0 or height <= 0:
        return min(left, target.width), min(top, target.height), 0, 0
    (target_start, target_end), (source_start, source_end) = _extent(target), _extent(source)
    if width * height >= QUICK_PIXELS or (source_start < target_end and target_start < source_end):
        return None
    dst, src = address_of(target, left, top), address_of(source, u + left - x, v + top - y)
    call(kernel, (width, height, dst, src, target.pitch, source.pitch, numbers, 0, 0))
    return left, top, width, height
