"""Draw brushes onto a destination, in order, as if every source were a copy."""

from collections.abc import Sequence

from inkblit.drawing.brush import Brush
from inkblit.drawing.geometry import clip
from inkblit.drawing.raster import Rect
from inkblit.kernels.records import Packed
from inkblit.kernels.schedule import draw_stack


def draw_layers(brushes: Sequence[Brush], x: int, y: int, area: Rect) -> Rect:
    """Draw the same area of each brush's source at one place. None of them may read the destination."""
    target = brushes[0].target
    changed = _, top, width, height = clip(target, x, y, area[2], area[3])
    if width:
        tools: list[int] = []
        sprites: list[int] = []
        for index, brush in enumerate(brushes):
            tools += brush.tools()
            sprites += (index, 0, x, y, *area)
        toolbox, table, count = Packed(tools), Packed(sprites, "i"), len(brushes)
        kind = (brushes[-1].ink.kernel_at, tools[4], count)
        draw_stack(target.at, toolbox.at, table.at, count, top, top + height, width * height * count, kind)
    return changed


def draw_one(brush: Brush, x: int, y: int, area: Rect) -> Rect:
    if brush.source.reads(brush.target):
        source, u, v = brush.source.detached(area)
        brush, area = Brush(brush.target, source, brush.mode, brush.options), (u, v, *area[2:])
    return draw_layers([brush], x, y, area)
