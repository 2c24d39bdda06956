"""One sprite: by the inline call where that can draw it, and else by the general route."""

from array import array
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from inkblit.drawing import shortcuts
from inkblit.drawing.binding import BoundPlanes
from inkblit.drawing.buffers import Pixels
from inkblit.drawing.columns import SINGLE_TYPES, split
from inkblit.drawing.filling import fill_of
from inkblit.drawing.geometry import Rect
from inkblit.drawing.plan import check_memory, draw_calls
from inkblit.drawing.poses import POSE_OPTIONS, take_pose
from inkblit.drawing.raster import Raster
from inkblit.drawing.settings import TURNED, Settings, remembered, settings_for
from inkblit.drawing.source import FOLLOWED, Source, source_of
from inkblit.drawing.sprites import one_sprite
from inkblit.engines import find_mode
from inkblit.kernels.entries import FEW, LARGE, draw_few, draw_one, draw_one_turned
from inkblit.kernels.place.table import Drawable
from inkblit.kernels.schedule import threads
from inkblit.lanes.records import Packed, packer
from inkblit.mode import Mode

_pack_drawable = packer(Drawable).pack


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
        part = 0 if area is None else id(area)
        if not options and (last := source.last_blit)[0] == target.serial and last[1] is mode:
            drawn: Rect = draw_one.call(last[3], source.at, last[4], last[5].at, id(position), part, 0)
            if drawn[0] >= 0:
                return drawn
        singles, planes, pose = (options, None, None) if not options or are_plain(options) else _sorted(mode, options)
        try:
            settings = remembered(mode, target.kind, source.kind, True, **singles)
        except TypeError:
            find_mode(mode)  # pygame's blit has a Rect here, and "unhashable" would not say what is wrong
            raise
        serial, overlaps = source.last_target
        overlaps = overlaps if serial == target.serial else source.reads(target)
        pipeline = settings.pipelines[settings.flips | overlaps] or settings.pipeline(settings.flips | overlaps)
        draw: Callable[..., Rect] = draw_one.call
        at, inputs = target.as_target.at, settings.inputs
        if planes:
            inputs, _kept = _with_planes(planes, settings, onto._target(), source)
        if pose:
            source.check_gather()
            turning = settings.pipeline(TURNED | overlaps)
            draw = partial(draw_one_turned.call, pose.buffer_info()[0], settings.filter == "linear", turning)
        drawn = draw(at, source.at, pipeline, inputs.at, id(position), part, 0)
        if drawn[0] >= 0:
            if not options:
                _remember(source, target, mode, settings)
            return drawn
        if drawn[0] == LARGE:
            given, volatile = (
                (at, source.at, pipeline, inputs.at, id(position), part),
                target.volatile or source.volatile,
            )
            drawn = threads.run(draw, given, drawn[1], (settings.pace, pose is None), volatile, overlaps)
        check_memory(drawn[0])
        if drawn[0] >= 0:
            return drawn
    return draw_calls(onto, [one_sprite(picture, position, mode, area, options)]).first_rect


def _remember(source: Raster, target: Raster, mode: Mode | str, settings: Settings) -> None:
    if not source.reads(target):
        pipeline, inputs = settings.pipeline(0), settings.inputs
        drawable = _pack_drawable(source.at, inputs.at, pipeline, 0, 0, 0)
        source.last_blit = target.serial, mode, drawable, target.as_target.at, pipeline, inputs


def blit_few(onto: Source, pairs: list[Any], mode: Mode | str) -> bool:
    """Returns whether it drew them. It draws only small, plain `(image, position)` pairs, all or none."""
    target, rows = onto._last, tuple(pairs)
    if not (shortcuts.enabled and len(rows) <= FEW and (target.stays_writable or target.pixels.flags.writeable)):
        return False
    try:
        sources = [(FOLLOWED.get(id(row[0])) or row[0])._last for row in rows]
    except (AttributeError, LookupError, TypeError, ValueError):  # the general route says what is wrong, if anything
        return False
    blits = [source.last_blit for source in sources]
    if draw_few.call(target.as_target.at, id(rows), id(blits), id(target.serial), id(mode)):
        return True
    for source in sources:
        if source.last_blit[0] != target.serial or source.last_blit[1] is not mode:
            _remember(source, target, mode, settings_for(find_mode(mode), target.kind, source.kind, {}))
    return False


def _sorted(mode: Mode | str, given: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Pixels], "array[float] | None"]:
    """The options that can be remembered, the planes, and any pose."""
    options = dict(given)
    pose = None if POSE_OPTIONS.isdisjoint(options) else array("d", take_pose(options))
    singles, _, planes = split(find_mode(mode), options, None) if options else (options, {}, {})
    return singles, planes, pose


def fill(onto: Source, color: Any, area: Any, mode: Mode | str | None, options: Mapping[str, Any]) -> Rect:
    source, position, mode, area, given = fill_of(color, area, mode, options)
    return blit(onto, source.on(onto._last.format), position, mode, area, given)


def _with_planes(
    arrays: dict[str, Pixels], settings: Settings, target: Raster, source: Raster
) -> tuple[Packed, object]:
    """The draw's inputs, and what they point to."""
    planes = BoundPlanes(target)
    inputs = Packed(words=(*planes.add(arrays, settings), *settings.inputs.memory[2:]))
    planes.check_against([source])
    planes.refresh()
    return inputs, planes


def with_flips(options: Any, flip_x: Any, flip_y: Any) -> dict[str, Any]:
    """A call's own dictionary of keywords, with the flips unless those are off."""
    merged: dict[str, Any] = options
    if flip_x is not False:
        merged["flip_x"] = flip_x
    if flip_y is not False:
        merged["flip_y"] = flip_y
    return merged
