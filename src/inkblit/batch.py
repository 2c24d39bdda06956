"""`Batch`: a list of draws that `Surface.draw` runs in one pass."""

import copy
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from inkblit.drawing import geometry
from inkblit.drawing.brush import Brush, Manner
from inkblit.drawing.buffers import Pixels
from inkblit.drawing.raster import ROWS, Raster, Rect, kind_of
from inkblit.drawing.sprites import Sprites
from inkblit.drawing.strokes import Plan
from inkblit.formats import ARGB8888
from inkblit.kernels.records import MAX_SIDE, Sprite
from inkblit.mode import Mode
from inkblit.source import Fill, Source, raster_of

_ANY_TARGET = kind_of(ARGB8888, 4, ROWS)
"""Stands in for the destination, so that most mistakes are refused by the call that makes them."""


class _Call(NamedTuple):
    src: Source | Fill
    size: tuple[int, int] | None
    manner: Manner

    def brush(self, target: Raster) -> Brush:
        if isinstance(self.src, Fill):
            return Brush(target, self.src.source_on(target.format)._raster, self.manner)
        if self.src.size != self.size:
            raise ValueError(f"{self.src} was {self.size} when it was added to this batch")
        return Brush(target, self.src._raster, self.manner)

    def still_fits(self, brush: Brush) -> bool:
        same_source = isinstance(self.src, Fill) or self.src._raster is brush.source
        return same_source and (not self.manner.planes or brush.is_live)


class Batch:
    """Draws of any sources and modes, in order, to be drawn on any surface any number of times.

    Positions and options are copied as they are added. Pixels, palettes and planes are read when it is drawn.
    """

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._calls: list[_Call] = []
        self._known: dict[Hashable, int] = {}
        self._singles: list[int] = []
        self._parts: list[Pixels | list[int]] = [self._singles]
        self._plan: Plan | None = None

    def __len__(self) -> int:
        """The number of sprites."""
        return sum(map(np.size, self._parts)) // len(Sprite._fields)

    def __getstate__(self) -> dict[str, Any]:
        """For copies and pickles. A plan's records hold addresses, so it stays behind."""
        singles: list[int] = []
        parts = [*map(copy.copy, self._parts), singles]
        return {"_calls": self._calls[:], "_known": {}, "_singles": singles, "_parts": parts, "_plan": None}

    def blit(
        self,
        src: Source,
        position: tuple[float, float] = (0, 0),
        mode: Mode | str = "exact.over",
        *,
        area: Rect | None = None,
        flip_x: bool = False,
        flip_y: bool = False,
        **options: Any,
    ) -> None:
        """Add what `Surface.blit` would draw."""
        placement = (*geometry.point(position), *geometry.area_in(raster_of(src), area))
        values = (flip_x, flip_y, *options.values())
        likeness: Hashable = (src, src.size, mode, *options, *values, *map(type, values))
        try:
            index = self._known[likeness]
        except (KeyError, TypeError) as error:
            index = self._add(src, Manner(mode, flip_x, flip_y, options))
            if isinstance(error, KeyError):
                self._known[likeness] = index
        self._add_one(index, 0, *placement)

    def blits(
        self,
        src: Source,
        positions: Any,
        mode: Mode | str = "exact.over",
        *,
        area: Any = None,
        flip_x: Any = False,
        flip_y: Any = False,
        **options: Any,
    ) -> None:
        """Add what `Surface.blits` would draw."""
        sprites = Sprites(raster_of(src), positions, area)
        table = sprites.table(0, sprites.count)
        table[:, 0] = self._add(src, Manner(mode, flip_x, flip_y, options, len(table)))
        self._singles, self._plan = [], None
        self._parts += (table, self._singles)

    def fill(self, color: int, area: Rect | None = None, mode: Mode | str | None = None, **options: Any) -> None:
        """Add what `Surface.fill` would draw."""
        rect = (0, 0, MAX_SIDE, MAX_SIDE) if area is None else geometry.rectangle("area", area)
        x, y, width, height = geometry.clip(MAX_SIDE, MAX_SIDE, *rect)
        fill = Fill(color, mode, options)
        self._add_one(self._add(fill, Manner(fill.mode, False, False, fill.options)), 0, x, y, 0, 0, width, height)

    def _add(self, src: Source | Fill, manner: Manner) -> int:
        raster = (src.source_on(ARGB8888) if isinstance(src, Fill) else src)._raster
        manner.ink(_ANY_TARGET, raster.kind)
        self._calls.append(_Call(src, None if isinstance(src, Fill) else src.size, manner))
        return len(self._calls) - 1

    def _add_one(self, *sprite: int) -> None:
        self._singles += sprite
        self._plan = None

    def _draw_on(self, target: Raster) -> None:
        plan = self._plan
        if plan is None or plan.target is not target or not all(map(_Call.still_fits, self._calls, plan.brushes)):
            table = np.concatenate(
                [np.asarray(part, np.int32).reshape(-1, len(Sprite._fields)) for part in self._parts]
            )
            plan = self._plan = Plan(target, [call.brush(target) for call in self._calls], table)
        plan.draw()
