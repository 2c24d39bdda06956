"""A shortcut for small contiguous arrays, with no images or bands in between."""

from inkblit.jit.compiling import Entry
from inkblit.jit.memory import call, copy_bytes, stacked
from inkblit.kernels.records import Piece


@Entry
def blend_contiguous(kernel: int, inputs: int, count: int, to: int, dst: int, size: int, src: int) -> None:
    """Blend `count` pixels into `to`, which is `dst` or is apart from it, and is apart from `src`."""
    if to != dst:
        copy_bytes(to, dst, count * size)
    call(kernel, stacked(Piece(count, 1, inputs, 0, 0, to, 0, src, 0, 0, 0)), 1)
