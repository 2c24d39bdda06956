"""One sprite or a few: by an inline call where that can draw them, and else by the general route."""

from array import array
from collections.abc import Mapping
from typing import Any

from inkblit.drawing import shortcuts
from inkblit.drawing.binding import inputs_with_planes
from inkblit.drawing.buffers import Pixels
from inkblit.drawing.columns import SINGLE_TYPES, split
from inkblit.drawing.filling import fill_of
from inkblit.drawing.geometry import Rect
from inkblit.drawing.plan import check_memory, draw_calls
from inkblit.drawing.poses import POSE_OPTIONS, take_pose
from inkblit.drawing.raster import Raster
from inkblit.drawing.settings import TURNED, remembered, settings_for
from inkblit.drawing.source import FOLLOWED, Source, source_of
from inkblit.drawing.sprites import one_sprite
from inkblit.engines import find_mode
from inkblit.kernels.entries import FEW, LARGE, Blit, draw_few, draw_one, draw_one_turned
from inkblit.kernels.schedule import threads
from inkblit.lanes.records import packer
from inkblit.mode import Mode

_pack_blit = packer(Blit).pack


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
        serial, last_mode, record, settings = source.last_blit
        if options or serial != target.serial or last_mode is not mode:
            drawn = _draw_inline(onto, target, source, position, mode, area, options)
        elif (drawn := draw_one.call(record, position, area, 0))[0] == LARGE:
            volatile = target.volatile | source.volatile
            drawn = threads.run(draw_one.call, (record, position, area), drawn[1], settings.pace, volatile, False)
        if drawn[0] >= 0:
            return drawn
        check_memory(drawn[0])
    return draw_calls(onto, [one_sprite(picture, position, mode, area, options)]).first_rect


def _draw_inline(
    onto: Source, target: Raster, source: Raster, position: Any, mode: Mode | str, area: Any, options: dict[str, Any]
) -> Rect:
    """As `draw_one`."""
    singles, planes, pose = (options, None, None) if not options or are_plain(options) else _sorted(mode, options)
    try:
        settings = remembered(mode, target.kind, source.kind, True, **singles)
    except TypeError:
        find_mode(mode)  # pygame's blit has a Rect here, and "unhashable" would not say what is wrong
        raise
    overlaps, draw, inputs, pace = source.reads(target), draw_one.call, settings.inputs, settings.pace
    pipeline = settings.pipelines[settings.flips | overlaps] or settings.pipeline(settings.flips | overlaps)
    if planes:
        inputs, _kept = inputs_with_planes(planes, settings, onto._target(), source)
    given: tuple[object, ...] = _pack_blit(target.as_target.at, source.at, pipeline, inputs.at), position, area
    if pose:
        source.check_gather()
        turning, draw, pace = settings.pipeline(TURNED | overlaps), draw_one_turned.call, ~pace
        given = pose.buffer_info()[0], settings.filter == "linear", turning, *given
    elif not (options or overlaps):
        source.last_blit = target.serial, mode, given[0], settings
    drawn: Rect = draw(*given, 0)
    if drawn[0] == LARGE:
        drawn = threads.run(draw, given, drawn[1], pace, target.volatile | source.volatile, overlaps)
    return drawn


def blit_few(onto: Source, pairs: list[Any], mode: Mode | str) -> bool:
    """Returns whether it drew them. It draws only small, plain `(image, position)` pairs, all or none."""
    target = onto._last
    if len(pairs) > FEW or not (shortcuts.enabled and (target.stays_writable or target.pixels.flags.writeable)):
        return False
    rows, records = tuple(pairs[:FEW]), []
    kept: list[object] = []  # what the records point to, which another thread might let go of
    for row in rows:
        picture = row[0] if type(row) is tuple and row else None
        followed = FOLLOWED.get(id(picture)) or picture
        if not isinstance(followed, Source):  # the general route follows it, or says what is wrong
            return False
        source = followed._last
        last = source.last_blit
        if last[0] != target.serial or last[1] is not mode:
            if source.reads(target):
                return False
            settings = settings_for(find_mode(mode), target.kind, source.kind, {})
            record = _pack_blit(target.as_target.at, source.at, settings.pipeline(0), settings.inputs.at)
            last = source.last_blit = target.serial, mode, record, settings
        records.append(last[2])
        kept += source, last
    return bool(draw_few.call(target.as_target.at, rows, records))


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
