"""Blend small contiguous arrays, with no images or bands in between."""

from inkblit.jit.compiling import Entry
from inkblit.jit.memory import call, copy_bytes, read
from inkblit.kernels.records import STYLE_BYTES, Tools


@Entry
def blend_flat(tools_at: int, count: int, to: int, dst: int, size: int, src: int, src_size: int) -> bool:
    """Blend `count` contiguous pixels into `to`, which may be `dst`. Returns False, undone, on any other overlap."""
    end, tools = to + count * size, read(Tools, tools_at)
    if (src < end and to < src + count * src_size) or (to != dst and dst < end and to < dst + count * size):
        return False
    if to != dst:
        copy_bytes(to, dst, count * size)
    call(tools.kernel, (count, 1, to, src, 0, 0, tools.style + STYLE_BYTES, 0, 0, 0))
    return True
