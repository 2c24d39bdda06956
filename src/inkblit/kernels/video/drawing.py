"""What every such call shares: the destination and its planes, the mode, the tiles, and the loop."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from inkblit.formats import Format
from inkblit.formula.recipe import VARYING, settle
from inkblit.jit.primitives import call_apart
from inkblit.kernels.blend.streams import number_offsets
from inkblit.kernels.blocks.painting import Painter
from inkblit.kernels.fetch.affine import Affine
from inkblit.kernels.fetch.edges import Edge
from inkblit.kernels.fetch.filters import Nearest
from inkblit.kernels.fetch.loading import Colors, Palette
from inkblit.kernels.fetch.mosaic import MAX_BLOCK, Blocks, Mosaic
from inkblit.kernels.fetch.patterns import MAX_TILE_MEMORY, Patterns, TileSet
from inkblit.kernels.fetch.placing import Placed
from inkblit.kernels.fetch.stage import Stage
from inkblit.kernels.place.matrices import OFFSET_BITS, STEP_BITS
from inkblit.kernels.records import FRACTION_BITS, MAX_COLORS, Image, Inputs, Matrix, Sprite
from inkblit.kernels.video.call import MAX_SIDE, Call
from inkblit.lanes.expr import Int, bounds
from inkblit.lanes.loads import times
from inkblit.layouts import TileLayout
from inkblit.mode import Mode
from inkblit.ops import clamp, maximum, minimum, where, within

SHARED_PARAMETERS = ("priority_plane", "priority", "mask", "palette_offset", "matrix", "mosaic")
Size = tuple[Int, Int]


@dataclass(frozen=True)
class Choices:
    """What is settled when a function is made."""

    layout: TileLayout
    format: Format
    palette_format: Format
    mode: Mode
    fixed: Mapping[str, Any]
    numbers: tuple[str, ...]
    """The mode's options that a call may give."""
    key: tuple[int, int]
    marks: bool
    fraction_bits: int


class View(NamedTuple):
    """A stage, the address of its image, and when it is the one to draw."""

    stage: Stage
    image: Int
    when: Int = 1


class Drawing:
    """Making one checks the arguments that every call has."""

    def __init__(self, call: Call, choices: Choices) -> None:
        self.call, self.choices, size = call, choices, choices.format.bits // 8
        self._dst = call.array("dst", (1, size), (2, size), written=True)
        height, width = [1, *self._dst.shape][-2:]
        call.require((width <= MAX_SIDE) & (height <= MAX_SIDE), f"dst has at most {MAX_SIDE} pixels a side")
        self.size = self._bounded(width), self._bounded(height)
        self._memory = call.array("memory", (1, 1), (1, 2), (1, 4))
        self._palette = call.array("palette", (1, choices.palette_format.bits // 8))
        self._tile_count = choices.layout._count(minimum(self._memory.shape[0] * self._memory.size, MAX_TILE_MEMORY))

    def _bounded(self, side: Int) -> Int:
        return self.call.traced(self.call.value(side), 0, MAX_SIDE)

    def tiles(self, size: Size, first: Int, columns: Int) -> View:
        colors = Colors(self._palette.start, minimum(self._palette.shape[0], MAX_COLORS) - 1)
        image = self.call.stacked(Image(*size, self._memory.start), colors, TileSet(self._tile_count, first, columns))
        return View(Palette(Patterns(self.choices.layout), self._palette.size), image)

    def through_matrix(self, inner: View, size: Size, edges: list[tuple[Edge, Int]]) -> list[View]:
        """A window of `size`, with whichever of the `edges` has a truth that holds."""
        bits = self.choices.fraction_bits
        limits = [(-(1 << limit + bits), 1 << limit + bits) for limit in (STEP_BITS, STEP_BITS, OFFSET_BITS) * 2]
        matrix = Matrix(*(x << FRACTION_BITS - bits for x in self.call.integers("matrix", limits)))
        image = self.call.stacked(Image(*size, self.call.stacked(matrix), inner=inner.image))
        return [View(Affine(inner.stage, edge, Nearest()), image, when) for edge, when in edges]

    def draw(self, views: list[View], size: Size, position: Size = (0, 0), flips: Size = (0, 0)) -> None:
        """The `views` all have that `size`, and one of them is drawn."""
        call, (x, y), (width, height) = self.call, position, size
        left, right = (within(clamp(edge, 0, self.size[0]), 0, MAX_SIDE) for edge in (x, x + width))
        top, bottom = (within(clamp(edge, 0, self.size[1]), 0, MAX_SIDE) for edge in (y, y + height))
        u, v = (where(flip, at + side - 1, -at) for flip, at, side in zip(flips, position, size, strict=True))
        du, dv = (1 - 2 * flip for flip in flips)
        planes = [each for name in ("dst", "mask", "priority_plane") for each in self._plane(name, left, top)]
        painter, inputs = self._painter()
        is_drawn = (left < right) & (top < bottom) & (self._tile_count > 0) & (self._palette.shape[0] > 0)
        for stage, image, when in self._with_mosaic(views, size):
            if bounds(when) == (0, 0):
                continue
            with call.builder.if_then(call.value(is_drawn & when, 1)):
                sprite = call.stacked(Sprite(0, image, inputs, 0, left, top, right, bottom, u, v, du, dv))
                loop = painter(Placed(stage, mirrors=bounds(du) != (1, 1)))
                arguments = map(call.value, (sprite, left, top, right, bottom, *planes))
                call_apart(call.builder, loop.name, loop.write, *arguments)

    def _with_mosaic(self, views: list[View], size: Size) -> list[View]:
        """Games seldom turn it on, so blocks of one pixel keep to the quicker code."""
        call = self.call
        if not call.has("mosaic"):
            return views
        width, height = call.integers("mosaic", [(1, MAX_BLOCK)] * 2)
        blocks, is_on = Blocks(call.stacked(words={0: width, 4: height})), maximum(width, height) > 1
        image = call.stacked(Image(*size, inner=views[0].image), blocks)
        coarse = [View(Mosaic(view.stage), image, view.when & is_on) for view in views]
        return [view._replace(when=view.when & (is_on == 0)) for view in views] + coarse

    def _plane(self, name: str, x: Int, y: Int) -> tuple[Int, Int]:
        """The address of a pixel, and the pitch."""
        call, dst = self.call, self._dst
        if not call.has(name):
            return 0, 0
        plane = dst
        if name != "dst":
            plane = call.array(name, (len(dst.shape), 1), written=name == "priority_plane" and self.choices.marks)
            for length, wanted in zip(plane.shape, dst.shape, strict=True):
                call.require(length == wanted, f"{name} must have the shape of dst")
        pitch = plane.strides[0] if len(plane.shape) == 2 else 0
        return plane.start + times(y, pitch) + x * plane.size, pitch

    def _painter(self) -> tuple[Callable[[Stage], Painter], Int]:
        """What makes the painter for a stage, and the address of its `Inputs`."""
        call, choices = self.call, self.choices
        if call.has("priority") != call.has("priority_plane") or (choices.marks and not call.has("priority")):
            raise TypeError("priority and priority_plane go together, and write_priority needs both")
        given = [name for name in choices.numbers if call.has(name)]
        options = {**choices.fixed, **dict.fromkeys(given, VARYING)}
        recipe, values = settle(choices.mode, choices.format, choices.palette_format, options)
        numbers = dict(zip(recipe.slots, values, strict=True))
        for name in given:
            numbers[name] = call.integer(name, recipe.slots[name].lo, recipe.slots[name].hi)
        offset, priority = call.integer("palette_offset", 0, MAX_COLORS - 1), call.integer("priority", 0, 255)
        words = {at: numbers[slot] for slot, at in number_offsets(recipe).items()}
        known = {"key_low": choices.key[0], "key_high": choices.key[1]}
        known |= {} if call.has("palette_offset") else {"palette_offset": 0}
        painter = functools.partial(
            Painter,
            recipe=recipe,
            masked=call.has("mask"),
            layered=call.has("priority_plane"),
            marks=choices.marks,
            known=tuple(known.items()),
            in_strips=len(self._dst.shape) == 2,
        )
        return painter, call.stacked(Inputs(palette_offset=offset, priority=priority), words=words)
