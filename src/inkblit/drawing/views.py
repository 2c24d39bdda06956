"""Rasters whose pixels are worked out from another raster's as they are drawn."""

from collections.abc import Callable, Sequence

from inkblit.drawing.buffers import Pixels
from inkblit.drawing.raster import Layout, Raster, Rect, kind_of
from inkblit.kernels.records import Packed, Scale

Detail = Callable[[Raster], tuple[Sequence[int], Sequence[object]]]
"""From the raster underneath: the record that the fetcher reads, and the objects that it points into."""


class View(Raster):
    def __init__(self, inner: Raster, size: tuple[int, int], layout: Layout, detail: Detail) -> None:
        self.inner, self._detail = inner, detail
        self.pixels: Pixels = inner.pixels
        self.format, self.palette = inner.format, inner.palette
        record, self._kept = detail(inner)
        self._detail_record = Packed(record)
        image = inner.image._replace(width=size[0], height=size[1], detail=self._detail_record.at)
        self._publish(image, kind_of(inner.format, inner.image.size, layout))

    def over(self, inner: Raster) -> "View":
        return View(inner, (self.width, self.height), self.kind.layout, self._detail)

    def detached(self, area: Rect) -> tuple[Raster, Rect]:
        return self.over(self.inner.detached(self.inner.area)[0]), area


def upscaled(inner: Raster, across: int, down: int) -> View:
    size = inner.width * across, inner.height * down
    return View(inner, size, ("scaled", across), lambda inner: (Scale(inner.at, down), ()))
