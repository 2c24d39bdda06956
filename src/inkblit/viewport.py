"""What `Tilemap` and `Affine` share: a window of some size onto a surface that is read when it is drawn."""

from collections.abc import Sequence
from typing import Any

from inkblit.drawing import geometry
from inkblit.drawing.raster import Layout, Raster
from inkblit.drawing.views import View
from inkblit.options import whole_number
from inkblit.source import Source
from inkblit.surface import Surface

MAX_VIEW_SIDE = 1 << 16


class Viewport(Source):
    def __init__(self, surface: Surface, size: tuple[int, int], wrap: bool, layout: Layout) -> None:
        self._surface, self._size, self._layout = surface, geometry.size(size), layout
        self._wrap = whole_number("wrap", wrap, 0, 1)
        if max(self._size) > MAX_VIEW_SIDE:
            raise ValueError(f"size {self._size} is past the limit of {MAX_VIEW_SIDE} a side")
        self._view: View | None = None

    @property
    def wrap(self) -> bool:
        return bool(self._wrap)

    @property
    def _raster(self) -> Raster:  # type: ignore[override]
        view, inner = self._view, self._surface._raster
        if view is None or view.inner is not inner:  # it has been given another palette, or other memory
            view = self._view = View(inner, self._size, self._layout, self._detail)
        return view

    def _detail(self, inner: Raster) -> tuple[Sequence[int], Sequence[object]]:
        raise NotImplementedError

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_view": None}  # whose records hold addresses


def checked_surface(role: str, surface: Surface) -> Surface:
    if not isinstance(surface, Surface):
        raise TypeError(f"{role} must be a Surface, not {type(surface).__name__}")
    if 0 in surface.size:
        raise ValueError(f"{role} is empty: {surface}")
    return surface
