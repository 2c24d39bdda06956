"""The general route: any calls become one table of sprites, which the band loop draws."""

from array import array
from collections.abc import Hashable, Sequence
from functools import partial

import numpy as np

from inkblit.drawing.binding import BoundPlanes
from inkblit.drawing.buffers import Pixels, address
from inkblit.drawing.geometry import Rect
from inkblit.drawing.hiding import layer_hiding, shapes_of
from inkblit.drawing.indexed import check_fill
from inkblit.drawing.raster import Kind, Raster
from inkblit.drawing.settings import MIRRORED, OVERLAPS, TURNED, Settings, settings_for
from inkblit.drawing.source import Source, source_of
from inkblit.drawing.sprites import Sprites
from inkblit.kernels.entries import DECLINED, NO_MEMORY, draw_table
from inkblit.kernels.place.table import Call, Drawable, place_sprites
from inkblit.kernels.place.turning import turn_sprites
from inkblit.kernels.records import SPRITE_BYTES, TURN_BYTES, Sprite
from inkblit.kernels.schedule import threads
from inkblit.kernels.schedule.reach import CHUNK
from inkblit.lanes.records import Packed, unpack


class Plan:
    """Calls on one destination, ready to draw any number of times. It keeps alive all that its table points to."""

    def __init__(self, target: Raster, calls: Sequence[Sprites]) -> None:
        self.target, self._target_at, self._count = target, target.as_target.at, sum(map(len, calls))
        self._table = np.empty(self._count * SPRITE_BYTES, np.uint8)
        self._rasters: dict[Source, Raster] = {}
        self._planes = BoundPlanes(target)
        self._kept: list[object] = [calls]
        self._pace: Hashable = None
        self._hiding: Packed | None = None
        self._work, self._overlaps, first = 0, False, 0
        for call in calls:
            self._add(call, first)
            first += len(call)
        rasters = self._rasters.values()
        self._hiding = None if self._overlaps else self._hiding or layer_hiding(self._count, self._work, target)
        self._planes.check_against(rasters)
        self._checked = array("q", [raster.at for raster in rasters if raster.image.source_checks] + [0])
        self._seen = [(source, source._last) for source in self._rasters]
        self._volatile = target.volatile or any(raster.volatile for raster in rasters)

    def _add(self, call: Sprites, first: int) -> None:
        by_kind: dict[Kind, Settings] = {}
        drawables, each, rasters = [], [], []
        for picture in call.pictures:
            source = source_of(picture)
            if (raster := self._rasters.get(source)) is None:
                raster = self._rasters[source] = source._raster_on(self.target.format)
            if raster.kind not in by_kind:
                by_kind[raster.kind] = settings_for(call.mode, self.target.kind, raster.kind, call.options.singles)
            rasters.append(raster)
            each.append(settings := by_kind[raster.kind])
            drawables.append(self._drawable(raster, settings, call.poses is not None))
        if not each:
            return
        inputs = self._inputs(call, each) if call.options.columns or call.options.planes else None
        if self._hiding is None and (shapes := shapes_of(call, rasters, self.target)):
            drawables = [Drawable(*drawable[:-1], at) for drawable, at in zip(drawables, shapes.places, strict=True)]
            self._hiding = shapes.hiding
            self._kept.append(shapes)
        table = Packed(*drawables)
        record = Packed(
            Call(
                self._target_at,
                address(self._table) + SPRITE_BYTES * first * (call.order is None),
                len(call),
                table.at,
                address(call.positions),
                _column(call.which)[0],
                _column(call.order)[0],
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

    def _drawable(self, raster: Raster, settings: Settings, turns: bool) -> Drawable:
        way = OVERLAPS * raster.reads(self.target)
        self._overlaps |= bool(way)
        if turns:
            raster.check_gather()
        mirrored = settings.pipeline(way | MIRRORED) if settings.flips else 0
        turned = settings.pipeline(way | TURNED) if turns else 0
        return Drawable(raster.at, settings.inputs.at, settings.pipeline(way), mirrored, turned)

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
    while not (plan := Plan(target._target(), calls)).draw():
        pass
    return plan


def draw_in_parts(target: Source, call: Sprites) -> None:
    """A long list makes several tables, which stay in cache. Every option is checked by the first."""
    if len(call) <= 2 * CHUNK:
        draw_calls(target, [call])
        return
    for start in range(0, len(call), CHUNK):
        draw_calls(target, [call[start : start + CHUNK]])
