"""The general route: any calls become one table of sprites, which the band loop draws."""

from array import array
from collections.abc import Hashable, Sequence
from time import perf_counter_ns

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
from inkblit.kernels.entries import draw_table
from inkblit.kernels.place.table import Call, Drawable, place_sprites
from inkblit.kernels.place.turning import turn_sprites
from inkblit.kernels.records import DONE, NO_MEMORY, SPRITE_BYTES, TURN_BYTES, Sprite
from inkblit.kernels.schedule.reach import CHUNK
from inkblit.kernels.schedule.threads import POOL, schedule_for
from inkblit.lanes.records import Packed, packer, unpack

_pack_call, _SHAPE = packer(Call).pack, Drawable._fields.index("shape")


class Plan:
    """Calls on one destination, ready to draw any number of times. It keeps alive all that its table points to.

    Unless it is to `ask_pygame`, it takes each source as it was last seen, which `draw` checks in less time.
    """

    def __init__(self, target: Raster, calls: Sequence[Sprites], ask_pygame: bool) -> None:
        self.target, self._target_at, self._ask_pygame = target, target.as_target.at, ask_pygame
        self._count = count = sum([len(call.positions) for call in calls])
        self._table = np.empty(count * SPRITE_BYTES, np.uint8)
        self._table_at = address(self._table)
        self._rasters: dict[Source, Raster] = {}
        self._checked = array("q")
        self._kept: list[object] = [calls]
        self._planes: BoundPlanes | None = None
        self._hiding: Packed | None = None
        self._pace: Hashable = None
        self._placing = 0
        self._work, self._overlaps, self._volatile, first = 0, False, target.volatile, 0
        for call in calls:
            if call.pictures:
                self._add(call, first)
            first += len(call.positions)
        self._checked.append(0)
        self._hiding = None if self._overlaps else self._hiding or layer_hiding(count, self._work, target)
        if self._planes:
            self._planes.check_against(self._rasters.values())

    def _add(self, call: Sprites, first: int) -> None:
        count, options = len(call.positions), call.options
        rasters = self._rasters_of(call)
        each, drawables = self._drawables(call, rasters)
        inputs = self._inputs(call, each) if options.columns or options.planes else None
        record = _pack_call(
            self._target_at,
            self._table_at + (SPRITE_BYTES * first if call.order is None else 0),
            count,
            drawables.buffer_info()[0],
            id(call.positions),
            0 if call.which is None else id(call.which),
            0 if call.order is None else id(call.order),
            *_column(call.areas),
            *_column(inputs),
        )
        self._kept += each, inputs
        self._pace = self._pace or (each[0].pace, call.poses is None, count.bit_length())
        start = perf_counter_ns()
        if call.poses is None:
            self._work += place_sprites.call(record)
        else:
            self._kept.append(turns := np.empty(count * TURN_BYTES, np.uint8))
            self._work += turn_sprites.call(record, *_column(call.poses), address(turns), each[0].filter == "linear")
        self._placing += perf_counter_ns() - start

    def _rasters_of(self, call: Sprites) -> list[Raster]:
        rasters, known, target = [], self._rasters, self.target
        for picture in call.pictures:
            source = FOLLOWED.get(id(picture)) or source_of(picture)
            if (raster := known.get(source)) is None:
                raster = known[source] = source._raster_on(target.format, self._ask_pygame)
                self._checked.append(raster.at)
                self._volatile |= raster.volatile
            rasters.append(raster)
        return rasters

    def _drawables(self, call: Sprites, rasters: list[Raster]) -> "tuple[list[Settings], array[int]]":
        """For each source, its settings and a `Drawable`, whose fields are all addresses."""
        target, each, kind = self.target, [], None
        fields: list[int] = []
        for raster in rasters:
            if raster.kind is not kind:
                kind, settings = raster.kind, settings_for(call.mode, target.kind, raster.kind, call.options.singles)
            way, turned = 0, 0
            if raster.reads(target):
                way, self._overlaps = OVERLAPS, True
            if call.poses is not None:
                raster.check_gather()
                turned = settings.pipeline(way | TURNED)
            plain = settings.pipelines[way] or settings.pipeline(way)
            fields += (
                raster.at,
                settings.inputs.at,
                plain,
                settings.flips and settings.pipeline(way | MIRRORED),
                turned,
                0,
            )
            each.append(settings)
        if not self._hiding and (shapes := shapes_of(call, rasters, target)):
            self._hiding, fields[_SHAPE :: len(Drawable._fields)] = shapes.hiding, shapes.places
            self._kept.append(shapes)
        return each, array("q", fields)

    def _inputs(self, call: Sprites, each: list[Settings]) -> Pixels:
        """A row of `Inputs` for each sprite, or one for all."""
        _, columns, planes = call.options
        rows = np.array([settings.inputs.memory for settings in each], np.uint32)
        if planes:
            self._planes = self._planes or BoundPlanes(self.target)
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
        return target is self.target and all(
            source._raster_on(target.format, False) is raster for source, raster in self._rasters.items()
        )

    def draw(self) -> bool:
        """Returns False, having drawn nothing, if pygame has changed a Surface since the plan was made."""
        if self._planes:
            self._planes.refresh()
        checked, hiding = self._checked.buffer_info()[0], self._hiding.at if self._hiding else 0
        spent, self._placing = self._placing, 0
        schedule = schedule_for((self._pace, spent > 0), self._volatile, self._overlaps)
        arguments = self._target_at, checked, self._table_at, self._count, self._work, hiding, schedule, spent
        return is_drawn(POOL.run(draw_table.call, *arguments)[0])

    @property
    def first_rect(self) -> Rect:
        sprite = unpack(Sprite, self._table)
        return sprite.left, sprite.top, sprite.right - sprite.left, sprite.bottom - sprite.top


def _column(values: Pixels | None) -> tuple[int, int]:
    """Its address and stride."""
    return (0, 0) if values is None else (address(values), values.strides[0] * (len(values) > 1))


def is_drawn(status: int) -> bool:
    if status == NO_MEMORY:
        raise MemoryError("no memory to copy a source that overlaps its destination")
    return status >= DONE


def draw_calls(target: Source, calls: Sequence[Sprites]) -> Plan:
    # The draw asks pygame in less time than Python can, but planes have to be checked against the size first.
    can_wait = target._last.stays_writable and not any(call.options.planes for call in calls)
    plan = Plan(target._last if can_wait else target._target(), calls, ask_pygame=False)
    while not plan.draw():
        plan = Plan(target._target(), calls, ask_pygame=True)
    return plan


def draw_in_parts(target: Source, call: Sprites) -> None:
    """A long list makes several tables, which stay in cache. Every option is checked by the first."""
    if len(call.positions) <= 2 * CHUNK:
        draw_calls(target, [call])
        return
    for start in range(0, len(call), CHUNK):
        draw_calls(target, [call[start : start + CHUNK]])
