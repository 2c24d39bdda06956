"""Sources whose pixels are worked out from another's as they are drawn."""

from collections.abc import Sequence
from typing import Any

from inkblit.drawing import geometry
from inkblit.drawing.buffers import Pixels
from inkblit.drawing.raster import Kind, Raster, kind_of, lies_in_rows
from inkblit.drawing.source import Source, source_of
from inkblit.formats import ARGB8888, NAMED
from inkblit.kernels.fetch.filters import Filter, Linear, Nearest
from inkblit.kernels.fetch.loading import Keyed
from inkblit.kernels.fetch.stage import Stage
from inkblit.kernels.records import Image
from inkblit.options import Choice, whole_number

MAX_VIEW_SIDE = 1 << 16
FILTER = Choice("filter", ("nearest", "linear"), "nearest")


def filtered(kind: Kind, name: str, keyed: bool = True) -> tuple[Kind, Filter]:
    """The filter for a source, and that source's stage ready for it, with the format that the filter gives.

    Only plain pixels get code of their own for a draw that is not `keyed`.
    """
    if name == "nearest":
        return kind, Nearest()
    is_ready = kind.stage.traits.keyed or (not keyed and lies_in_rows(kind.stage))
    stage = kind.stage if is_ready else Keyed(kind.stage, kind.format.color_mask)
    format = NAMED["pargb8888"] if kind.format.premultiplied else ARGB8888
    return kind_of(format, stage, kind.defaults, None, kind.key_format), Linear(kind.format)


class ViewRaster(Raster):
    """`stage` wraps that of `inner`, and gives what `gives` says. `image` and `details` point into `arrays`."""

    def __init__(
        self, inner: Raster, gives: Kind, stage: Stage, image: Image, arrays: Sequence[Pixels], *details: Any
    ) -> None:
        self.inner, self._arrays, self.lasting, self.volatile = inner, arrays, inner.lasting, inner.volatile
        self.pixels, self.format, self.palette = inner.pixels, gives.format, inner.palette
        self.check_gather()
        image = image._replace(inner=inner.at, source_checks=inner.image.source_checks)
        self._publish(kind_of(gives.format, stage, gives.defaults, None, gives.key_format), image, *details)

    @property
    def arrays(self) -> list[Pixels]:
        return [*self.inner.arrays, *self._arrays]


class View(Source):
    """A window of some size onto a picture that is read when it is drawn."""

    _OWN_ARRAYS: tuple[str, ...]
    """The attributes that a copy does not share."""

    def __init__(self, picture: Any, size: Any, wrap: bool) -> None:
        self._picture, self._size, self._wrap = picture, view_size(size), whole_number("wrap", wrap, 0, 1)
        self._built: ViewRaster | None = None

    @property
    def wrap(self) -> bool:
        """Whether it repeats past its edges."""
        return bool(self._wrap)

    @property
    def _last(self) -> Raster:  # type: ignore[override]
        built, inner = self._built, self._inner()
        if built is None or built.inner is not inner:  # it has been given another palette, or other memory
            built = self._build(inner)
            self._built = built if built.lasting else None
        return built

    def _inner(self) -> Raster:
        return source_of(self._picture)._raster

    def _build(self, inner: Raster) -> ViewRaster:
        raise NotImplementedError

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_built": None}  # whose records hold addresses

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Out-of-band pickling may also hand back read-only memory.
        vars(self).update(state | {name: state[name].copy() for name in self._OWN_ARRAYS})


def view_size(size: Any) -> tuple[int, int]:
    sides = geometry.size(size)
    if max(sides) > MAX_VIEW_SIDE:
        raise ValueError(f"size {sides} is past the limit of {MAX_VIEW_SIDE} a side")
    return sides


def filled_size(role: str, picture: Any) -> tuple[int, int]:
    try:
        source = source_of(picture)
    except TypeError:
        raise TypeError(f"{role} must be a Surface, not {type(picture).__name__}") from None
    if 0 in source.size:
        raise ValueError(f"{role} is empty: {source}")
    return source.size
