"""Clipping and addresses, for compiled code."""

from inkblit.jit.inlining import inlined
from inkblit.kernels.records import Box, Image


@inlined
def address_of(image: Image, x: int, y: int) -> int:
    return image.address + y * image.pitch + x * image.step


@inlined
def clipped(box: Box, room: Box) -> Box:
    """The part of `box` that is in `room`. If none is, an empty box at the nearest point."""
    left, top = min(max(box[0], room[0]), room[2]), min(max(box[1], room[1]), room[3])
    right, bottom = min(box[2], room[2]), min(box[3], room[3])
    return (left, top, right, bottom) if left < right and top < bottom else (left, top, left, top)
