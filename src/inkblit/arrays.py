"""`blend`: one mode over whole arrays of packed pixels."""

import functools
from collections.abc import Iterator
from typing import Any, Unpack

import numpy as np

from inkblit.drawing import shortcuts
from inkblit.drawing.arguments import Integer, ModeOptions
from inkblit.drawing.buffers import Pixels, address, check_writable, format_of, overlap, packed_array, same_view
from inkblit.drawing.columns import split
from inkblit.drawing.converting import layer
from inkblit.drawing.pipelines import shared
from inkblit.drawing.plan import draw_calls
from inkblit.drawing.raster import Raster, kind_of
from inkblit.drawing.settings import Settings, settings_for
from inkblit.drawing.single import are_plain, blit
from inkblit.drawing.source import Source
from inkblit.engines import conversion, find_mode
from inkblit.formats import ARGB8888, Format, find_format
from inkblit.formula.recipe import settle
from inkblit.kernels.blend.rows import kernel_for
from inkblit.kernels.fetch.loading import Words
from inkblit.kernels.schedule.contiguous import Row, blend_bands, blend_large, blend_small
from inkblit.kernels.schedule.teams import SMALL_WORK
from inkblit.kernels.schedule.threads import POOL, schedule_for
from inkblit.lanes.records import packer
from inkblit.mode import Mode
from inkblit.options import whole_number

_ROW = 4096
"""Long runs of pixels are folded into rows of this many, so that threads can share them."""
_pack_row = packer(Row).pack


def blend(
    dst: Pixels | np.unsignedinteger[Any],
    src: Pixels | Integer | None,
    mode: Mode | str = "exact.over",
    *,
    format: Format | str | None = None,
    src_format: Format | str | None = None,
    out: Pixels | None = None,
    **options: Unpack[ModeOptions],
) -> Pixels:
    """Blend `src` onto `dst`, and return the result in a new array or in `out`, which may be `dst`.

    Both are arrays of packed pixels of one shape. `src` may also be one pixel, or `None` for a mode that
    reads none. uint32 means `argb8888` and uint16 `rgb565` (`bgr555` for consoles) unless `format` says.
    """
    given: dict[str, Any] = options  # type: ignore[assignment]
    if shortcuts.enabled and (quick := _blend_contiguous(dst, src, mode, format, src_format, out, given)) is not None:
        return quick
    mode = find_mode(mode)
    dst = packed_array("dst", np.asarray(dst) if isinstance(dst, np.generic) else dst)
    format = format_of("dst", dst, format, mode.format16)
    if src is None and (mode.reads_source or options.get("key") is not None):
        raise TypeError(f"src is None, but {f'{mode}' if mode.reads_source else 'key'} reads a source")
    src, src_format = _source(0 if src is None else src, src_format, format, mode)
    if src.shape != dst.shape and src.size != 1:
        raise ValueError(f"src has shape {src.shape} and dst {dst.shape}: they must match, or src be one pixel")
    given = split(mode, given, None).singles
    _settings(mode, dst.dtype, src.dtype, format, src_format, **given)
    result = np.empty_like(dst) if out is None else _output(out, dst)
    if out is not None and overlap(src, result):
        src = src.copy()
    in_place = out is not None and same_view(result, dst)
    if out is not None and not in_place and overlap(dst, result):
        dst = dst.copy()
    for into, back, front in _pieces(result, dst, dst if src.size == 1 else src):
        target = Source(Raster(into, format))
        source = Source(Raster(np.broadcast_to(src.reshape(()), into.shape) if src.size == 1 else front, src_format))
        if in_place:
            blit(target, source, (0, 0), mode, None, given)
        else:
            draw_calls(target, [layer(Source(Raster(back, format)), conversion.COPY), layer(source, mode, **given)])
    return result if out is None else out


def _blend_contiguous(
    dst: Any, src: Any, mode: Any, format: Any, src_format: Any, out: Any, options: dict[str, Any]
) -> Pixels | None:
    """A shortcut, which gives `None` for all else."""
    plain = type(dst) is type(src) is np.ndarray and dst.shape == src.shape and dst.size > 0
    if not (plain and dst.flags.c_contiguous and src.flags.c_contiguous and (not options or are_plain(options))):
        return None
    if out is None:
        out = np.empty_like(dst)
    elif not _can_take(out, dst, src):
        return None
    kernel, settings = _kernel(mode, dst.dtype, src.dtype, format, src_format, **options)
    size, places = dst.size, (address(out), address(dst), dst.itemsize, address(src), src.itemsize)
    row = _pack_row(kernel, settings.inputs.at, size, *places)
    if size < SMALL_WORK:
        blend_small.call(row)
    else:
        POOL.run(blend_large.call, row, blend_bands.address, schedule_for((kernel, out is dst), False, False))
    result: Pixels = out
    return result


def _can_take(out: Any, dst: Pixels, src: Pixels) -> bool:
    alike = type(out) is np.ndarray and out.flags.carray and (out.shape, out.dtype) == (dst.shape, dst.dtype)
    return alike and not np.may_share_memory(src, out) and (out is dst or not np.may_share_memory(dst, out))


@functools.lru_cache(maxsize=1024, typed=True)
def _settings(mode: Any, dtype: Any, src_dtype: Any, format: Any, src_format: Any, /, **options: Any) -> Settings:
    mode = find_mode(mode)
    format = format_of("dst", packed_array("dst", np.empty(0, dtype)), format, mode.format16)
    _, src_format = _source(np.empty(0, src_dtype), src_format, format, mode)
    own = {name: value for name, value in options.items() if name not in ("key", "dst_key")}
    settle(mode, format, src_format, own)  # which refuses the options that only surfaces have
    target, source = (kind_of(each, Words(each.bits // 8, each.bits // 8)) for each in (format, src_format))
    return settings_for(mode, target, source, options)


@functools.lru_cache(maxsize=1024, typed=True)
def _kernel(*arguments: Any, **options: Any) -> tuple[int, Settings]:
    settings = _settings(*arguments, **options)
    return kernel_for(shared(settings.recipe), True).routine.address, settings


def usual_src_format(format: Format) -> Format:
    """A sprite keeps its alpha on a screen that has none."""
    return ARGB8888 if format == "xrgb8888" else format


def _source(src: Any, src_format: Format | str | None, format: Format, mode: Mode) -> tuple[Pixels, Format]:
    if isinstance(src, int | np.signedinteger):
        src_format = usual_src_format(format) if src_format is None else find_format(src_format)
        limit = (1 << src_format.bits) - 1
        span = f"0..{limit:#x} (one {src_format} pixel; src_format names another)"
        return np.array(whole_number("src", src, 0, limit, span), src_format.dtype), src_format
    src = packed_array("src", np.asarray(src) if isinstance(src, np.generic) else src)
    if src_format is None and src.dtype == format.dtype:
        return src, usual_src_format(format)
    return src, format_of("src", src, src_format, mode.format16)


def _output(out: Any, dst: Pixels) -> Pixels:
    result = packed_array("out", out)
    if (result.shape, result.dtype) != (dst.shape, dst.dtype):
        raise ValueError(f"out is {result.shape} {result.dtype}, but must match dst: {dst.shape} {dst.dtype}")
    check_writable(result)
    return result


def _pieces(*arrays: Pixels) -> Iterator[tuple[Pixels, ...]]:
    """Two-dimensional views that cover arrays of one shape, with rows as long as their strides allow."""
    first = arrays[0]
    if first.ndim == 2 and first.shape[1] >= 64 and first.shape[0] >= 16 and first.strides[1] == first.itemsize:
        yield arrays
    elif all(array.flags.c_contiguous for array in arrays):
        yield from _folded(tuple(array.ravel() for array in arrays))
    elif first.size:
        # nditer orders the axes by stride and merges those that it can.
        flags: Any = [["readwrite"], *[["readonly"]] * (len(arrays) - 1)]
        views = np.nditer([np.atleast_1d(array) for array in arrays], op_flags=flags, order="K").itviews
        if views[0].ndim == 1:
            yield from _folded(views)
            return
        # Of more than two axes, the outer ones are looped over here: keep the longest for the rows.
        longest = int(np.argmax(views[0].shape[:-1]))
        views = tuple(np.moveaxis(view, longest, -2) for view in views)
        for index in np.ndindex(views[0].shape[:-2]):
            yield tuple(view[index] for view in views)


def _folded(runs: tuple[Pixels, ...]) -> Iterator[tuple[Pixels, ...]]:
    length = len(runs[0])
    whole = length - length % _ROW if length > 8 * _ROW else 0
    if whole:
        yield tuple(run[:whole].reshape(-1, _ROW) for run in runs)
    if whole < length:
        yield tuple(run[None, whole:] for run in runs)
