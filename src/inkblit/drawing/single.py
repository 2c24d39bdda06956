"""One sprite or a few: by an inline call where that can draw them, and else by the general route."""

from array import array
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from inkblit.drawing import shortcuts
from inkblit.drawing.binding import inputs_with_planes
from inkblit.drawing.buffers import Pixels
from inkblit.drawing.columns import SINGLE_TYPES, split
from inkblit.drawing.filling import fill_of
from inkblit.drawing.geometry import Rect
from inkblit.drawing.plan import draw_calls, is_drawn
from inkblit.drawing.poses import POSE_OPTIONS, take_pose
from inkblit.drawing.raster import LastBlit, Raster
from inkblit.drawing.settings import TURNED, remembered
from inkblit.drawing.source import FOLLOWED, Source, source_of
from inkblit.drawing.sprites import one_sprite
from inkblit.engines import find_mode
from inkblit.kernels.entries import FEW, Blit, draw_few, draw_one, draw_one_turned
from inkblit.kernels.records import UNREADY
from inkblit.kernels.schedule.threads import POOL, schedule_for
from inkblit.lanes.records import packer
from inkblit.mode import Mode

_pack_blit = packer(Blit).pack
_FEW_POSITIONS = 20
"""Above this many of one image, a table is quicker to make than pairs."""


def are_plain(options: dict[str, Any]) -> bool:
    """Whether they can be remembered as they are."""
    for name, value in options.items():
        is_plain = type(value) in SINGLE_TYPES or (type(value) is tuple and SINGLE_TYPES.issuperset(map(type, value)))
        if not is_plain or name in POSE_OPTIONS:
            return False
    return True


def blit(onto: Source, picture: Any, position: Any, mode: Mode | str, area: Any, options: dict[str, Any]) -> Rect:
    """Every line before the compiled call shows in a small blit's time."""
    target = onto._last
    if shortcuts.enabled and (target.stays_writable or target.pixels.flags.writeable):
        source = (FOLLOWED.get(id(picture)) or (picture if isinstance(picture, Source) else source_of(picture)))._last
        draw = draw_one.call
        if options:
            draw, record, _kept = _prepared(onto, target, source, mode, options)
        else:
            serial, last_mode, record, _kept = source.last_blit
            if serial != target.serial or last_mode is not mode:
                _, _, record, _kept = _remember(onto, target, source, mode)
        drawn: Rect = draw(record, position, area)
        if drawn[0] >= 0:
            return drawn
        if drawn[0] == UNREADY:
            drawn = POOL.run(draw, record, position, area)
        if is_drawn(drawn[0]):
            return drawn
    return draw_calls(onto, [one_sprite(picture, position, mode, area, options)]).first_rect


def _pairs(src: Any, positions: Any) -> tuple[Any, ...]:
    """The arguments of `blits` as `(image, position)` pairs, where that is quick."""
    if positions is None:
        return src if type(src) is tuple else ()
    if type(positions) is np.ndarray and 0 < positions.size <= 2 * _FEW_POSITIONS and positions.dtype.kind in "iuf":
        positions = positions.tolist()
    is_few = type(positions) in (list, tuple) and len(positions) <= _FEW_POSITIONS
    return tuple([(src, position) for position in positions]) if is_few else ()


def blit_few(onto: Source, src: Any, positions: Any, mode: Mode | str) -> bool:
    """Returns whether it drew them, all or none. It draws only plain rows, which are small unless there is one.

    The general route takes the rest, and prepares the pool if that is what was missing.
    """
    target, rows, records = onto._last, _pairs(src, positions), []
    kept: list[object] = []  # what the records point to, which another thread might let go of
    if not (0 < len(rows) <= FEW and shortcuts.enabled and (target.stays_writable or target.pixels.flags.writeable)):
        return False
    for row in rows:
        picture = row[0] if type(row) is tuple and row else None
        followed = FOLLOWED.get(id(picture)) or picture
        if not isinstance(followed, Source):  # the general route follows it, or says what is wrong
            return False
        source = followed._last
        serial, last_mode, record, pointed_to = source.last_blit
        if serial != target.serial or last_mode is not mode:
            _, _, record, pointed_to = _remember(onto, target, source, mode)
        records.append(record)
        kept += source, pointed_to
    return is_drawn(draw_few.call(target.as_target.at, rows, records))


def _remember(onto: Source, target: Raster, source: Raster, mode: Mode | str) -> LastBlit:
    _, record, kept = _prepared(onto, target, source, mode, {})
    source.last_blit = last = target.serial, mode, record, kept
    return last


def _prepared(
    onto: Source, target: Raster, source: Raster, mode: Mode | str, options: dict[str, Any]
) -> tuple[Callable[..., Rect], bytes, object]:
    """A call like `draw_one`, the bytes of its `Blit`, and what must live until it is done."""
    singles, planes, pose = (options, None, None) if not options or are_plain(options) else _sorted(mode, options)
    try:
        settings = remembered(mode, target.kind, source.kind, True, **singles)
    except TypeError:
        find_mode(mode)  # pygame's blit has a Rect here, and "unhashable" would not say what is wrong
        raise
    overlaps = source.reads(target)
    pipeline = settings.pipelines[settings.flips | overlaps] or settings.pipeline(settings.flips | overlaps)
    inputs, bound = inputs_with_planes(planes, settings, onto._target(), source) if planes else (settings.inputs, None)
    schedule = schedule_for((settings.pace, not pose), target.volatile or source.volatile, overlaps)
    record = _pack_blit(target.as_target.at, source.at, pipeline, inputs.at, schedule)
    if not pose:
        return draw_one.call, record, (settings, inputs, bound)
    source.check_gather()
    turning = pose.buffer_info()[0], settings.filter == "linear", settings.pipeline(TURNED | overlaps)
    return partial(draw_one_turned.call, *turning), record, (settings, inputs, bound, pose)


def _sorted(mode: Mode | str, given: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Pixels], "array[float] | None"]:
    """The options that can be remembered, the planes, and any pose."""
    options = dict(given)
    pose = None if POSE_OPTIONS.isdisjoint(options) else array("d", take_pose(options))
    singles, _, planes = split(find_mode(mode), options, None) if options else (options, {}, {})
    return singles, planes, pose


def fill(onto: Source, color: Any, area: Any, mode: Mode | str | None, options: Mapping[str, Any]) -> Rect:
    source, position, mode, area, given = fill_of(color, area, mode, options)
    return blit(onto, source.on(onto._last.format), position, mode, area, given)


def with_flips(options: Any, flip_x: Any, flip_y: Any) -> dict[str, Any]:
    """A call's own dictionary of keywords, with the flips unless those are off."""
    merged: dict[str, Any] = options
    if flip_x is not False:
        merged["flip_x"] = flip_x
    if flip_y is not False:
        merged["flip_y"] = flip_y
    return merged
