"""Pixels in memory, described so that compiled code can read and write them."""

import copy
import functools
import itertools
import operator
from typing import Any, Literal, Self

from inkblit.drawing import shortcuts
from inkblit.drawing.buffers import Pixels, address, check_writable, overlap
from inkblit.formats import Format
from inkblit.jit.compiling import Routine
from inkblit.kernels.blocks.storing import storer
from inkblit.kernels.fetch.loading import Colors, Palette, Words
from inkblit.kernels.fetch.loop import fetcher
from inkblit.kernels.fetch.placing import Placed
from inkblit.kernels.fetch.smoothing import Smoothed, smoother
from inkblit.kernels.fetch.stage import LANES, Stage
from inkblit.kernels.fetch.transposing import transposer
from inkblit.kernels.records import MAX_SIDE, Image
from inkblit.lanes.records import Packed
from inkblit.support.lazy import cached_property

Key = tuple[int, int]
Defaults = tuple[tuple[str, int], ...]
"""Options that a draw takes from its source: a pygame Surface's `key` and `opacity`."""

LastBlit = tuple[int, object, bytes, object]
"""Of a source's last draw without options: the target's serial, the mode, the bytes of its `Blit`, and what that
points to. A named tuple would be slower to take apart.
"""

MAX_GATHER = 1 << 31
"""Bytes that a source may span if its pixels are read one by one."""


class Kind:
    """All that the choice of routines needs to know about a raster. `kind_of` shares them, so they hash quickly."""

    def __init__(
        self,
        format: Format,
        stage: Stage,
        defaults: Defaults = (),
        invisible: Key | Literal["alpha"] | None = None,
        key_format: Format | None = None,
    ) -> None:
        self.format, self.stage, self.defaults = format, stage, defaults
        self.invisible = invisible
        """What a frozen raster has outside its runs: alpha 0, or a key."""
        self.key_format = key_format or format
        """What a key is compared with, before any filter."""
        self.is_indexed = stage.traits.indexed


kind_of = functools.lru_cache(maxsize=4096)(Kind)
_serials = itertools.count()


class Raster:
    """Rows of pixels or palette indices, and their `Image`. Three-byte pixels have a third axis.

    `extras` are further fields of the `Image`, and `keeps` is what they point into.
    """

    lasting = True
    """Whether it may be kept after a draw. It may not if it holds a lock."""
    volatile = False
    """Whether another thread could free its memory."""
    stays_writable = False
    """Whether nobody else has its array, and so could make that read-only."""
    last_planes: tuple[object, Packed, object] | None = None
    """Of the last draw on it with planes: a key for those and the settings, its `Inputs`, and what they point to."""

    def __init__(
        self,
        pixels: Pixels,
        format: Format,
        palette: Pixels | None = None,
        defaults: Defaults = (),
        keeps: object = None,
        **extras: int,
    ) -> None:
        self.pixels, self.format, self.palette, self._keeps = pixels, format, palette, keeps
        image, words = describe(address(pixels), pixels.shape, pixels.strides, pixels.itemsize)
        if palette is None:
            self._publish(kind_of(format, words, defaults), image._replace(**extras) if extras else image)
        else:
            stage, colors = colors_in(palette, words)
            self._publish(kind_of(format, stage, defaults), image._replace(**extras), colors)

    def _publish(self, kind: Kind, image: Image, *details: Any) -> None:
        self.kind, self.image, self.width, self.height = kind, image, image.width, image.height
        self._details, self._record = details, Packed(image, *details)
        self.at, self.serial, self.last_target = self._record.at, next(_serials), (-1, False)
        self.last_blit: LastBlit = -1, None, b"", None

    def with_palette(self, palette: Pixels) -> Self:
        recolored = copy.copy(self)
        recolored.palette = palette
        kind = self.kind
        assert isinstance(kind.stage, Palette)
        stage, colors = colors_in(palette, kind.stage.indices)
        kind = kind if stage == kind.stage else kind_of(kind.format, stage, kind.defaults, kind.invisible)
        recolored._publish(kind, self.image, colors)
        return recolored

    @property
    def is_clipped(self) -> bool:
        image = self.image
        return (image.clip_right - image.clip_left, image.clip_bottom - image.clip_top) != (self.width, self.height)

    @property
    def arrays(self) -> list[Pixels]:
        """All the memory that it reads."""
        return [self.pixels] if self.palette is None else [self.pixels, self.palette]

    def reads(self, target: "Raster") -> bool:
        """Whether drawing on `target` could change this."""
        serial, answer = self.last_target
        if serial != target.serial:
            answer = any(overlap(array, target.pixels) for array in self.arrays)
            self.last_target = target.serial, answer
        return answer

    def check_gather(self) -> None:
        if self._span > MAX_GATHER:
            raise ValueError("a source that spans 2 GiB or more cannot be turned, scaled or cut into tiles")

    @cached_property
    def _span(self) -> int:
        return max(sum(map(abs, map(operator.mul, array.strides, array.shape))) for array in self.arrays)

    @cached_property
    def as_target(self) -> Packed:
        check_writable(self.pixels)
        stage = self.kind.stage.indices if isinstance(self.kind.stage, Palette) else self.kind.stage
        assert isinstance(stage, Words)
        return Packed(in_rows(self.image, stage, written=True))


_words = functools.cache(Words)


def describe(at: int, shape: tuple[int, ...], strides: tuple[int, ...], itemsize: int) -> tuple[Image, Words]:
    (height, width, *channels), (pitch, step, *_) = shape, strides
    size = channels[0] if channels else itemsize
    step = step if width > 1 else size
    if max(width, height) > MAX_SIDE or abs(step) * LANES >= MAX_GATHER:
        raise ValueError(f"{width}x{height} pixels, {step} bytes apart, is past the limit of {MAX_SIDE} a side")
    words = _words(size, step if step in (0, size) else None)
    return Image(width, height, at, pitch, step, size + (size == 3), 0, 0, width, height), words


def colors_in(palette: Pixels, indices: Stage) -> tuple[Palette, Colors]:
    return Palette(indices, palette.itemsize, not palette.dtype.isnative), Colors(address(palette), len(palette) - 1)


def lies_in_rows(stage: Stage) -> bool:
    """Whether its pixels are whole words, side by side."""
    return isinstance(stage, Words) and stage.step == stage.size != 3


def suits_kernels(stage: Stage) -> bool:
    """Whether a kernel can use it where it lies. Three-byte pixels have kernels of their own."""
    return isinstance(stage, Words) and stage.step == stage.size


def copier(stage: Stage) -> Routine:
    """The fetcher for a stage that is moved by whole pixels."""
    if shortcuts.enabled and stage in (Words(2, None), Words(4, None)):
        return transposer(stage.traits.size)
    return smoother(stage) if isinstance(stage, Smoothed) else fetcher(Placed(stage))


def in_rows(image: Image, words: Words, written: bool = False) -> Image:
    """The image of a destination or a plane, with the routines that it needs."""
    if suits_kernels(words):
        return image
    return image._replace(fetch=copier(words).address, store=storer(words.size, image.size).address if written else 0)
