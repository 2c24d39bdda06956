"""A source at another size."""

import functools

import numpy as np

from inkblit.drawing.buffers import Pixels, address
from inkblit.drawing.converting import convert_into
from inkblit.drawing.filling import TRANSLUCENT
from inkblit.drawing.geometry import Rect
from inkblit.drawing.raster import Raster, lies_in_rows
from inkblit.drawing.single import blit
from inkblit.drawing.source import Source
from inkblit.drawing.views import FILTER, MAX_VIEW_SIDE, View, ViewRaster
from inkblit.drawing.wrapping import new_pixels
from inkblit.engines import conversion
from inkblit.formats import ARGB8888, NAMED
from inkblit.formula.bytewise import byte_order
from inkblit.kernels.fetch.picking import Picked, Picks
from inkblit.kernels.fetch.smoothing import MAX_COARSE_PAIRS, WHOLE_WEIGHT, Smoothed, Taps
from inkblit.kernels.fetch.stage import LANES
from inkblit.kernels.records import Image
from inkblit.options import Choice

_FIT = Choice("fit", ("stretch", "contain", "whole"))


@functools.lru_cache(maxsize=16)
def _nearest(old: int, new: int) -> Pixels:
    """For each new pixel along one axis, the old one that its centre lies in."""
    return ((2 * np.arange(new, dtype=np.int64) + 1) * old // max(2 * new, 1)).astype(np.uint32)


@functools.lru_cache(maxsize=16)
def _linear(old: int, new: int) -> tuple[Taps, Pixels, Pixels]:
    """And the arrays that it points to. An old pixel weighs less with its distance from the new one's centre, and
    nothing from one pixel on: an old one, or a new one if that is larger. Lengths are in `1 / (2 * new)` old pixels.
    """
    reach, centres = 2 * max(old, new), (2 * np.minimum(np.arange(new + LANES, dtype=np.int64), new - 1) + 1) * old
    pairs = min(-(-old // new), (old + 1) // 2)
    wanted = np.maximum((centres - reach + new) // (2 * new), 0) + 2 * np.arange(pairs)[:, None]
    starts = np.minimum(wanted, old - 2)
    places = starts[:, None] + [[0], [1]]
    nearness = np.maximum(reach - abs((2 * places + 1) * new - centres), 0) * (places >= wanted[:, None])
    running = nearness.reshape(2 * pairs, -1).cumsum(0)
    weights = np.diff((running * WHOLE_WEIGHT + running[-1] // 2) // running[-1], axis=0, prepend=0)
    starts, weights = starts.astype(np.uint32), weights.reshape(pairs, 2, -1).swapaxes(1, 2).astype(np.uint16, "C")
    return Taps(address(starts), address(weights), pairs, len(centres)), starts, weights


class Stretched(View):
    def __init__(self, source: Source, size: tuple[int, int]) -> None:
        self._picture, self._size, self._built = source, size, None

    def _build(self, inner: Raster) -> ViewRaster:
        columns, rows = _nearest(inner.width, self._size[0]), _nearest(inner.height, self._size[1])
        stage = Picked(inner.kind.stage, LANES <= inner.width <= self._size[0])
        picks = Picks(address(columns), address(rows), max(inner.width - LANES, 0))
        return ViewRaster(inner, inner.kind, stage, Image(*self._size), (columns, rows), picks)


class _Smooth(Stretched):
    def _build(self, inner: Raster) -> ViewRaster:
        (across, *columns), (down, *rows) = _linear(inner.width, self._size[0]), _linear(inner.height, self._size[1])
        is_straight = bool(inner.format.alpha) and not inner.format.premultiplied
        by_alpha = is_straight and bool(inner.pixels.min() < ARGB8888.alpha)  # a photo need not pay for it
        stage = Smoothed(by_alpha, not by_alpha and max(across.pairs, down.pairs) <= MAX_COARSE_PAIRS)
        return ViewRaster(inner, inner.kind, stage, Image(*self._size), (*columns, *rows), across, down)


def _smooth(source: Source, size: tuple[int, int]) -> Source:
    if max(*source.size, *size) > MAX_VIEW_SIDE:
        raise ValueError(f"{source.size} to {size} is past the linear filter's limit of {MAX_VIEW_SIDE} a side")
    raster, least = source._raster, (max(source.width, 2), max(source.height, 2))
    format, keyed = raster.format, "key" in dict(raster.kind.defaults)
    in_bytes = byte_order(format) and format.alpha in (0, ARGB8888.alpha) and lies_in_rows(raster.kind.stage)
    if keyed or not in_bytes or least != source.size:
        format = format if in_bytes and not keyed else ARGB8888 if format.alpha or keyed else NAMED["xrgb8888"]
        plain = Source(Raster(new_pixels(*least, format.dtype, cleared=False), format))
        convert_into(plain, source if least == source.size else Stretched(source, least))
        source = plain
    return _Smooth(source, size)


def _fitted(old: tuple[int, int], new: tuple[int, int], fit: str) -> Rect:
    """Where a picture of size `old` goes in one of size `new`."""
    (width, height), times = new, min(new[0] // old[0], new[1] // old[1])
    if fit == "whole" and times:
        width, height = old[0] * times, old[1] * times
    elif fit != "stretch":
        width = min(max((2 * new[1] * old[0] + old[1]) // (2 * old[1]), 1), new[0])
        height = min(max((2 * new[0] * old[1] + old[0]) // (2 * old[0]), 1), new[1])
    return (new[0] - width) // 2, (new[1] - height) // 2, width, height


def resize_into(target: Source, source: Source, filter: str, fit: str) -> None:
    """Bars are black, and clear if the source has alpha. On an indexed target they are index 0."""
    is_smooth, fit = FILTER.check(filter) == "linear", _FIT.check(fit)
    if 0 in target.size:
        return
    if 0 in source.size:
        raise ValueError(f"{source} is empty, so it cannot be resized")
    area = _fitted(source.size, target.size, fit)
    size, bar_color = area[2:], 0 if source.format.alpha else ARGB8888.alpha
    resized = source if size == source.size else (_smooth if is_smooth else Stretched)(source, size)
    if size == target.size:
        convert_into(target, resized)
    else:
        convert_into(Source(target._pixels_in(area)), resized)
        _fill_around(target, area, bar_color)


def _fill_around(target: Source, area: Rect, color: int) -> None:
    """As a conversion, which ignores the clip and also writes spare bits."""
    target = Source(target._pygame.unclipped()) if target._pygame and target._last.is_clipped else target
    (left, top, width, height), mode, far = area, conversion.ROUNDINGS["truncate"], max(target.size)
    if target._last.palette is not None:
        mode, color = conversion.COPY, 0
    for x, y, *size in ((0, 0, far, top), (0, top + height, far, far), (0, 0, left, far), (left + width, 0, far, far)):
        blit(target, TRANSLUCENT, (x, y), mode, (0, 0, *size), {"fill_color": color})
