"""The general route: any calls become one table of sprites, which the band loop draws."""

from array import array
from collections.abc import Hashable, Sequence
from functools import partial
from itertools import repeat

import numpy as np

from inkblit.drawing.binding import BoundPlanes
from inkblit.drawing.buffers import Pixels, address
from inkblit.drawing.geometry import Rect
from inkblit.drawing.hiding import layer_hiding, shapes_of
from inkblit.drawing.indexed import check_fill
from inkblit.drawing.raster import Raster
from inkblit.drawing.settings import MIRRORED, OVERLAPS, TURNED, Settings, settings_for
from inkblit.drawing.source import FOLLOWED, Source, source_of
from inkblit.drawing.sprites import Sprites
from inkblit.kernels.entries import DECLINED, NO_MEMORY, draw_table
from inkblit.kernels.place.table import Call, place_sprites
from inkblit.kernels.place.turning import turn_sprites
from inkblit.kernels.records import SPRITE_BYTES, TURN_BYTES, Sprite
from inkblit.kernels.schedule import threads
from inkblit.kernels.schedule.reach import CHUNK
from inkblit.lanes.records import Packed, unpack


class Plan:
    """Calls on one destination, ready to draw any number of times. It keeps alive all that its table points to.

    Unless it is to `ask_pygame`, it takes each source as it was last seen, which `draw` checks in less time.
    """

    def __init__(self, target: Raster, calls: Sequence[Sprites], ask_pygame: bool) -> None:
        self.target, self._target_at, self._count = target, target.as_target.at, sum(map(len, calls))
        self._table = np.empty(self._count * SPRITE_BYTES, np.uint8)
        self._rasters: dict[Source, Raster] = {}
        self._planes = BoundPlanes(target)
        self._kept: list[object] = [calls]
        self._pace: Hashable = None
        self._hiding: Packed | None = None
        self._work, self._overlaps, first = 0, False, 0
        for call in calls:
            if call.pictures:
                self._add(call, self._rasters_of(call, ask_pygame), first)
            first += len(call)
        rasters = self._rasters.values()
        self._hiding = None if self._overlaps else self._hiding or layer_hiding(self._count, self._work, target)
        self._planes.check_against(rasters)
        self._checked = array("q", [raster.at for raster in rasters if raster.image.source_checks] + [0])
        self._seen = [(source, source._last) for source in self._rasters]
        self._volatile = target.volatile or True in [raster.volatile for raster in rasters]

    def _rasters_of(self, call: Sprites, ask_pygame: bool) -> list[Raster]:
        sources, known = [FOLLOWED.get(id(picture)) or source_of(picture) for picture in call.pictures], self._rasters
        for source in sources:
            if source not in known:
                known[source] = source._raster_on(self.target.format, ask_pygame)
        return [known[source] for source in sources]

    def _add(self, call: Sprites, rasters: list[Raster], first: int) -> None:
        kinds = {raster.kind for raster in rasters}
        by_kind = {kind: settings_for(call.mode, self.target.kind, kind, call.options.singles) for kind in kinds}
        each = [by_kind[raster.kind] for raster in rasters]
        inputs = self._inputs(call, each) if call.options.columns or call.options.planes else None
        drawables = self._drawables(call, rasters, each)
        record = Packed(
            Call(
                self._target_at,
                address(self._table) + SPRITE_BYTES * first * (call.order is None),
                len(call),
                drawables.buffer_info()[0],
                address(call.positions),
                0 if call.which is None else address(call.which),
                0 if call.order is None else address(call.order),
                *_column(call.areas),
                *_column(inputs),
            )
        )
        self._kept += by_kind, inputs
        self._pace = self._pace or (each[0].pace, call.poses is None, len(call).bit_length())
        if call.poses is None:
            self._work += place_sprites.call(record.at)
        else:
            self._kept.append(turns := np.empty(len(call) * TURN_BYTES, np.uint8))
            self._work += turn_sprites.call(record.at, *_column(call.poses), address(turns), each[0].filter == "linear")

    def _drawables(self, call: Sprites, rasters: list[Raster], each: list[Settings]) -> "array[int]":
        """A `Drawable` for each source. Its fields are all addresses."""
        shapes, fields = None if self._hiding else shapes_of(call, rasters, self.target), array("q")
        if shapes:
            self._hiding = shapes.hiding
            self._kept.append(shapes)
        for raster, settings, shape in zip(rasters, each, shapes.places if shapes else repeat(0), strict=False):
            way, turned = OVERLAPS * raster.reads(self.target), 0
            self._overlaps |= way != 0
            if call.poses is not None:
                raster.check_gather()
                turned = settings.pipeline(way | TURNED)
            plain = settings.pipelines[way] or settings.pipeline(way)
            mirrored = settings.flips and settings.pipeline(way | MIRRORED)
            fields.fromlist([raster.at, settings.inputs.at, plain, mirrored, turned, shape])
        return fields

    def _inputs(self, call: Sprites, each: list[Settings]) -> Pixels:
        """A row of `Inputs` for each sprite, or one for all."""
        _, columns, planes = call.options
        rows = np.array([settings.inputs.memory for settings in each], np.uint32)
        if planes:
            rows[:, :2] = self._planes.add(planes, each[0])
        if call.which is not None:
            rows = rows.take(call.which, 0)
        elif columns:
            rows = rows.repeat(len(call), 0)
        if "fill_color" in columns and self.target.palette is not None:
            check_fill(int(columns["fill_color"].max()))
        for name, column in columns.items():
            rows[:, each[0].offsets[name] // 4] = column
        return rows

    @property
    def lasting(self) -> bool:
        return self.target.lasting and all(raster.lasting for raster in self._rasters.values())

    def is_current(self, target: Raster) -> bool:
        """As far as Python has seen. `draw` asks pygame."""
        return target is self.target and all(source._last is last for source, last in self._seen)

    def draw(self) -> bool:
        """Returns False, having drawn nothing, if pygame has changed a Surface since the plan was made."""
        self._planes.refresh()
        checked, table = self._checked.buffer_info()[0], address(self._table)
        hiding = self._hiding.at if self._hiding else 0
        draw = partial(draw_table.loaded(), self._target_at, checked, table, self._count, self._work, hiding)
        (status,) = threads.run(draw, self._work, self._pace, volatile=self._volatile, in_order=self._overlaps)
        check_memory(status)
        return bool(status != DECLINED)

    @property
    def first_rect(self) -> Rect:
        sprite = unpack(Sprite, self._table)
        return sprite.left, sprite.top, sprite.right - sprite.left, sprite.bottom - sprite.top


def _column(values: Pixels | None) -> tuple[int, int]:
    """Its address and stride."""
    return (0, 0) if values is None else (address(values), values.strides[0] * (len(values) > 1))


def check_memory(status: int) -> None:
    if status == NO_MEMORY:
        raise MemoryError("no memory to copy a source that overlaps its destination")


def draw_calls(target: Source, calls: Sequence[Sprites]) -> Plan:
    plan = Plan(target._target(), calls, ask_pygame=False)
    while not plan.draw():
        plan = Plan(target._target(), calls, ask_pygame=True)
    return plan


def draw_in_parts(target: Source, call: Sprites) -> None:
    """A long list makes several tables, which stay in cache. Every option is checked by the first."""
    if len(call) <= 2 * CHUNK:
        draw_calls(target, [call])
        return
    for start in range(0, len(call), CHUNK):
        draw_calls(target, [call[start : start + CHUNK]])
