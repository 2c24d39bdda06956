"""Resize with the linear filter: mix each row's pixels, and then mix those rows.

A pixel is four numbers of 16 bits. Each pass adds them up by weights that come to 65535, two neighbours at a time.
"""

import functools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from llvmlite import ir

from inkblit.jit.compiling import Routine, named, vector_bytes
from inkblit.jit.inlining import inlined
from inkblit.jit.memory import copy_bytes, fill_bytes, read, scratch, view
from inkblit.jit.primitives import I8, I32, I64, primitive
from inkblit.kernels.fetch.stage import LANES, Point, Sample, Stage, Traits
from inkblit.kernels.records import IMAGE_BYTES, Image, Side, Sprite
from inkblit.lanes.emit import Emitter
from inkblit.lanes.expr import Int, variable
from inkblit.lanes.instructions import Instructions
from inkblit.lanes.records import Address, size_of
from inkblit.lanes.vectors import Value, from_memory, load_at, move_bytes, shuffle, splat, store_at
from inkblit.ops import maximum, minimum

WHOLE_WEIGHT = 0xFFFF
MAX_COARSE_PAIRS = 16
"""Up to this many, products may be cut to 16 bits: both passes together lose a quarter of a level."""
_COLUMNS, _KEPT_ROWS, _COUNT = 512, 8, 4 * LANES
_ROW_BYTES, _SUMS_BYTES = 8 * _COLUMNS, 16 * _COLUMNS
_KEPT_BYTES, _TAGS_BYTES, _VECTOR_BYTES = _KEPT_ROWS * _ROW_BYTES, 8 * _KEPT_ROWS, 4 * LANES
_I16 = ir.IntType(16)


class Taps(NamedTuple):
    """Along one axis, the pairs of neighbours that make each new pixel. Two of these follow the `Image`."""

    starts: Address
    """The first of the two, as uint32."""
    weights: Address
    """Two uint16."""
    pairs: Side
    stride: Side
    """Entries from one pair's table to the next. A vector may be read from any new pixel on."""


_TAPS_BYTES = size_of(Taps)


@dataclass(frozen=True)
class Smoothed(Stage):
    """Its `inner` image has rows of four-byte pixels, and is at least 2 by 2."""

    by_alpha: bool
    """Whether the last byte is a straight alpha, which the others weigh by."""
    coarse: bool

    traits = Traits(4, effort=4, columns=_COLUMNS)

    def sample(self, image: Int, point: Point) -> Sample:
        raise TypeError("it shares work between rows, so only `smoother` can fetch it")


class _Mixer:
    """Writes the code for a vector of pixels."""

    def __init__(self, builder: ir.IRBuilder, stage: Smoothed) -> None:
        self.builder, self.stage = builder, stage
        self.sums = ir.VectorType(_I16 if stage.coarse else I32, _COUNT)

    def along_row(self, row: Value, starts: Value, weights: Value) -> Value:
        """The sum of one pair for each pixel."""
        builder = self.builder
        columns = [builder.zext(load_at(builder, starts, I32, 4 * lane), I64) for lane in range(LANES)]
        loaded = [load_at(builder, builder.add(row, builder.mul(column, I64(4))), I64) for column in columns]
        pairs = self._joined(
            [from_memory(builder, loaded[i : i + LANES // 2], vector_bytes()) for i in (0, LANES // 2)]
        )
        shares, terms = load_at(builder, weights, ir.VectorType(_I16, 2 * LANES)), []
        for half in (0, 1):
            order = [i // 4 * 8 + 4 * half + i % 4 for i in range(_COUNT)]
            share = shuffle(builder, shares, shares, [i // 4 * 2 + half for i in range(_COUNT)])
            terms.append(self._weighed(self._widened(pairs, order), share))
        return builder.add(*terms)

    def between_rows(self, rows: list[Value], weights: list[Value]) -> Value:
        builder, kind = self.builder, ir.VectorType(_I16, _COUNT)
        shares = [splat(builder, builder.trunc(weight, _I16), _COUNT) for weight in weights]
        return builder.add(*map(self._weighed, [load_at(builder, row, kind) for row in rows], shares))

    def add_up(self, total: Value, sums: Value, pair: list[Value], to: Value, as_pixels: bool) -> None:
        """`pair` is its number and that of the last. Until the last, the total waits in `sums`."""
        builder = self.builder
        with builder.if_else(builder.icmp_signed("==", pair[1], I64(0))) as (only, several):
            with only:
                self._finish(total, to, as_pixels)
            with several:
                before = builder.select(
                    builder.icmp_signed(">", pair[0], I64(0)), load_at(builder, sums, self.sums), self.sums(None)
                )
                total = builder.add(total, before)
                store_at(builder, sums, total)
                with builder.if_then(builder.icmp_signed("==", *pair)):
                    self._finish(total, to, as_pixels)

    def _finish(self, total: Value, to: Value, as_pixels: bool) -> None:
        builder = self.builder
        if not self.stage.coarse:
            rounded = builder.lshr(builder.add(total, self.sums(1 << 15)), self.sums(16))
            total = builder.trunc(rounded, ir.VectorType(_I16, _COUNT))
        store_at(builder, to, self._narrowed(total) if as_pixels else total)

    def _widened(self, pixels: Value, order: list[int]) -> Value:
        """Those bytes, times 256 or times their alpha."""
        low, high = (order, [None] * _COUNT) if self.stage.by_alpha else ([None] * _COUNT, order)
        values = move_bytes(self.builder, pixels, [byte for pair in zip(low, high, strict=True) for byte in pair], 16)
        return self.builder.mul(values, self._alphas(values, 255)) if self.stage.by_alpha else values

    def _narrowed(self, values: Value) -> Value:
        value, alpha = variable("value", 0, 255 << 8), variable("alpha", 0, 255 << 8)
        level = (
            minimum((255 * value + alpha // 2) // maximum(alpha, 1), 255) if self.stage.by_alpha else value + 128 >> 8
        )
        inputs = {"value": values, "alpha": self._alphas(values, 255 * 255)}
        return Emitter(self.builder, inputs, _COUNT, 16, vector_bytes()).value(level, I8.width)

    def _alphas(self, values: Value, for_alpha: int) -> Value:
        """Each pixel's alpha in the place of its colours, and `for_alpha` in its own."""
        return shuffle(
            self.builder, values, values.type(for_alpha), [i | 3 if i % 4 < 3 else _COUNT for i in range(_COUNT)]
        )

    def _weighed(self, values: Value, shares: Value) -> Value:
        builder, high = self.builder, Instructions(self.builder, vector_bytes()).high
        if not self.stage.coarse:
            return builder.mul(builder.zext(values, self.sums), builder.zext(shares, self.sums))
        halves = [list(range(first, first + _COUNT // 2)) for first in (0, _COUNT // 2)]
        return self._joined([high(*(shuffle(builder, x, x, half) for x in (values, shares))) for half in halves])

    def _joined(self, halves: list[Value]) -> Value:
        return shuffle(self.builder, halves[0], halves[1], list(range(2 * halves[0].type.count)))


@functools.cache
def smoother(stage: Smoothed) -> Routine:
    """The fetcher, for a sprite that is not flipped."""

    @primitive()
    def along_row(builder: ir.IRBuilder, reads: list[Value], sums: Value, pair: list[Value], to: Value) -> None:
        mixer = _Mixer(builder, stage)
        mixer.add_up(mixer.along_row(*reads), sums, pair, to, as_pixels=False)

    @primitive()
    def between_rows(builder: ir.IRBuilder, reads: list[Value], sums: Value, pair: list[Value], to: Value) -> None:
        mixer = _Mixer(builder, stage)
        mixer.add_up(mixer.between_rows(*reads), sums, pair, to, as_pixels=True)

    @inlined
    def mix_row(row: int, taps: Taps, first: int, width: int, to: int) -> None:
        sums = scratch(_SUMS_BYTES)
        for pair in range(taps.pairs):
            entry, x = 4 * (pair * taps.stride + first), 0
            while x < width:
                reads = row, taps.starts + entry + 4 * x, taps.weights + entry + 4 * x
                along_row(reads, sums + 16 * x, (pair, taps.pairs - 1), to + 8 * x)
                x += LANES

    @inlined
    def mix_rows(rows: tuple[int, int], weights: int, pair: tuple[int, int], width: int, sums: int, to: int) -> None:
        x, rest, shares = 0, scratch(_VECTOR_BYTES), (view(weights, np.uint16)[0], view(weights, np.uint16)[1])
        while x < width:
            reads = (rows[0] + 8 * x, rows[1] + 8 * x), shares
            between_rows(reads, sums + 16 * x, pair, to + 4 * x if x + LANES <= width else rest)
            x += LANES
        if x > width and pair[0] == pair[1]:
            copy_bytes(to + 4 * (x - LANES), rest, 4 * (width % LANES))

    @named(f"smooth_{stage.by_alpha:d}_{stage.coarse:d}")
    def fetch(
        sprite_at: int, left: int, top: int, right: int, bottom: int, to: int, pitch: int, cover: int, spans: int
    ) -> None:
        sprite, sums, kept, tags = (
            read(Sprite, sprite_at),
            scratch(_SUMS_BYTES),
            scratch(_KEPT_BYTES),
            scratch(_TAGS_BYTES),
        )
        source, across = read(Image, read(Image, sprite.source).inner), read(Taps, sprite.source + IMAGE_BYTES)
        down = read(Taps, sprite.source + IMAGE_BYTES + _TAPS_BYTES)
        for x in range(left, right, _COLUMNS):
            width = min(right - x, _COLUMNS)
            fill_bytes(tags, _TAGS_BYTES, 0xFF)
            for y in range(top, bottom):
                for pair in range(down.pairs):
                    entry = pair * down.stride + sprite.v + y
                    start = np.int64(view(down.starts, np.uint32)[entry])
                    for v in range(start, start + 2):
                        if view(tags, np.int64)[v % _KEPT_ROWS] != v:
                            view(tags, np.int64)[v % _KEPT_ROWS] = v
                            mixed = kept + v % _KEPT_ROWS * _ROW_BYTES
                            mix_row(source.address + v * source.pitch, across, sprite.u + x, width, mixed)
                    rows = kept + start % _KEPT_ROWS * _ROW_BYTES, kept + (start + 1) % _KEPT_ROWS * _ROW_BYTES
                    out = to + (y - top) * pitch + 4 * (x - left)
                    mix_rows(rows, down.weights + 4 * entry, (pair, down.pairs - 1), width, sums, out)

    return Routine(fetch)
