"""Pictures of error, as Matplotlib figures. Save one with its `savefig`."""

from __future__ import annotations  # Matplotlib is optional

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from inkblit.accuracy.arguments import SweptOptions
from inkblit.accuracy.frames import Picture, check_shapes, frame, widened
from inkblit.accuracy.layers import solid
from inkblit.accuracy.routines import Function
from inkblit.accuracy.words import gaps, named_fields, percent, value
from inkblit.accuracy.yardstick import Yardstick, yardstick
from inkblit.drawing.arguments import Progress
from inkblit.formats import Format
from inkblit.mode import IdealLike, Mode
from inkblit.options import whole_number
from inkblit.pixel import RED

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_BINS_A_LEVEL = 16
_ERROR = "result minus ideal, in levels"


def _figure() -> tuple[Figure, Axes]:
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise ImportError("pictures need Matplotlib: install inkblit[plot]") from None
    figure = Figure((6.4, 5), layout="constrained")
    return figure, figure.add_subplot()


def _title(stick: Yardstick) -> str:
    return textwrap.fill(str(stick), 56)


def _errors(
    stick: Yardstick, channels: tuple[int, ...], alpha: int | None, progress: Progress | None
) -> Iterator[tuple[Any, Any, Any]]:
    """The destination, the source and the error in levels, wherever the ideal is defined."""
    of, inputs = stick.of, stick.sweep()
    if alpha is not None:
        whole_number("alpha", alpha, 0, solid(of.src_format))
    for setting, slab in inputs.slabs(progress):
        one = stick.settings[setting]
        wanted = True if alpha is None or not of.src_format.alpha else slab.src.alpha == alpha
        if not np.any(wanted):
            continue
        dst, src = slab.words
        results = one.of(dst, src)
        for channel in channels:
            field = of.format.colors[channel]
            errors = 255 * (value(results, field) / ((1 << field.bits) - 1) - one.ideals(slab, channel))
            kept = np.isfinite(errors) & wanted
            yield value(dst[kept], field), value(src[kept], of.src_format.colors[channel]), errors[kept]


def heat_map(
    mode: Mode | str | Function,
    *,
    alpha: int | None = None,
    ideal: IdealLike | None = None,
    format: Format | str | None = None,
    src_format: Format | str | None = None,
    progress: Progress | None = None,
    **options: Unpack[SweptOptions],
) -> Figure:
    """Red's error over destination and source, at one source `alpha` or as the mean over all. Else as `measure`."""
    figure, axes = _figure()
    stick = yardstick(mode, ideal, format, src_format, dict(options))
    shape = 1 << stick.of.src_format.depths[RED], 1 << stick.of.format.depths[RED]
    totals, counts = np.zeros((2, shape[0] * shape[1]))
    for d, s, errors in _errors(stick, (RED,), alpha, progress):
        cell = np.ravel_multi_index((s, d), shape)
        totals += np.bincount(cell, errors, totals.size)
        counts += np.bincount(cell, minlength=totals.size)
    means = (totals / np.where(counts, counts, np.nan)).reshape(shape)
    limit = np.nanmax(abs(means), initial=0.5)
    image = axes.imshow(
        means, "RdBu_r", vmin=-limit, vmax=limit, origin="lower", aspect="auto", interpolation="nearest"
    )
    figure.colorbar(image, label=_ERROR)
    shown = "mean over source alpha" if alpha is None else f"at alpha {alpha}"
    title = _title(stick) + f"\n{shown}" * bool(stick.of.src_format.alpha)
    axes.set(title=title, xlabel="destination", ylabel="source", facecolor="0.6")
    return figure


def histogram(
    mode: Mode | str | Function,
    *,
    ideal: IdealLike | None = None,
    format: Format | str | None = None,
    src_format: Format | str | None = None,
    progress: Progress | None = None,
    **options: Unpack[SweptOptions],
) -> Figure:
    """How the errors that `measure` sums up are spread."""
    figure, axes = _figure()
    stick, middle = yardstick(mode, ideal, format, src_format, dict(options)), 256 * _BINS_A_LEVEL
    counts = np.zeros(2 * middle + 1)
    for _, _, errors in _errors(stick, stick.channels, None, progress):
        bins = np.rint(errors.clip(-256, 256) * _BINS_A_LEVEL).astype(int) + middle
        counts += np.bincount(bins, minlength=counts.size)
    edges = (np.arange(counts.size + 1) - middle - 0.5) / _BINS_A_LEVEL
    reach = max(1, *abs(edges[np.flatnonzero(counts)])) * 1.1
    half_step = 127.5 / ((1 << min(stick.of.format.depths)) - 1)
    axes.axvspan(-half_step, half_step, color="0.9", label="where rounding to nearest stays")
    axes.stairs(100 * counts / counts.sum(), edges, fill=True)
    axes.set(title=_title(stick), xlabel=_ERROR, ylabel="% of inputs", xlim=(-reach, reach))
    axes.margins(y=0.15)
    axes.legend(loc="upper right")
    return figure


def difference_image(first: Picture, second: Picture, *, format: Format | str | None = None) -> Figure:
    """Where two frames differ, and by how many steps of a channel. They are given as for `identify`."""
    figure, axes = _figure()
    one = frame("first", first, format)
    other = frame("second", second, one.format if isinstance(second, np.ndarray) else format)
    if one.format != other.format:  # narrowing either would hide differences
        one, other = widened(one), widened(other)
    check_shapes(first=one, second=other)
    if one.pixels.ndim != 2:
        raise ValueError(f"a frame has a height and a width, not the shape {one.pixels.shape}")
    steps = gaps(one.pixels, other.pixels, list(named_fields(one.format).values()))
    count, largest = np.count_nonzero(steps), int(steps.max())
    image = axes.imshow(np.ma.masked_equal(steps, 0), "autumn", vmin=0.5, vmax=max(largest, 1) + 0.5)
    image.set_cmap(image.get_cmap().resampled(max(largest, 1)))
    ticks = np.unique(np.linspace(1, max(largest, 1), 6).round())
    figure.colorbar(image, label="largest difference in a channel", ticks=ticks, shrink=0.7)
    title = f"{count:,} pixels differ ({percent(count / steps.size)}), by at most {largest}"
    axes.set(title=title if count else "The frames are equal", facecolor="black")
    # At a dot or more for each pixel, a lone difference cannot vanish.
    figure.set_dpi(max(100, max(steps.shape) / 4))
    image.set_interpolation("nearest")
    return figure
