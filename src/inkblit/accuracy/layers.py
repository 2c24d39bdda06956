"""Inputs as fields that broadcast, which give both packed words for a blend and real numbers for its ideal."""

import functools
import operator
from dataclasses import dataclass
from typing import Any

import numpy as np

from inkblit.accuracy.subject import Subject
from inkblit.accuracy.words import named_fields, padding
from inkblit.drawing.buffers import Pixels
from inkblit.formats import Format
from inkblit.pixel import Real
from inkblit.support.lazy import cached_property


@dataclass(frozen=True, eq=False)
class Layer:
    """One side's pixels, as fields that broadcast, so that an ideal computes little more than it must."""

    format: Format
    colors: tuple[Any, ...]
    alpha: Any
    spare: int = 0

    @cached_property
    def words(self) -> Pixels:
        format = self.format
        colors = self.colors
        if format.premultiplied:  # colour beyond its alpha is not a pixel
            colors = tuple(np.minimum(color, self.alpha) for color in colors)
        parts = zip((*colors, self.alpha), named_fields(format).values(), strict=False)
        shifted = sorted((np.asarray(part << field.shift, format.dtype) for part, field in parts), key=np.size)
        return np.asarray(functools.reduce(operator.or_, shifted, padding(format) | self.spare))

    def real(self, channel: int) -> Real:
        return self._real._replace(channel=channel)

    @cached_property
    def _real(self) -> Real:
        colors = (color / ((1 << bits) - 1) for color, bits in zip(self.colors, self.format.depths, strict=True))
        return Real(tuple(colors), self.alpha / solid(self.format), 0, self.format)


@dataclass(frozen=True)
class Slab:
    dst: Layer
    src: Layer

    @cached_property
    def words(self) -> tuple[Pixels, Pixels]:
        dst, src = map(np.ascontiguousarray, np.broadcast_arrays(self.dst.words, self.src.words))
        return dst, src


def solid(format: Format) -> int:
    """The alpha of an opaque pixel. A format without alpha has that value alone."""
    return (1 << (format.alpha.bit_count() or 1)) - 1


def alphas(format: Format) -> Any:
    return np.arange(0 if format.alpha else 1, solid(format) + 1).reshape(-1, 1, 1)


def opaque(format: Format, colors: tuple[Any, ...]) -> Layer:
    return Layer(format, colors, solid(format))


def source(of: Subject, colors: tuple[Any, ...], alpha: Any) -> Layer:
    flag = of.mode.blend_flag if of.mode and of.src_format == of.mode.format16 else 0
    return Layer(of.src_format, colors, alpha, flag)


def greys(format: Format, shares: Any) -> tuple[Any, ...]:
    return tuple((np.multiply(shares, (1 << bits) - 1) + 0.5).astype(int) for bits in format.depths)


def every_value(format: Format, shape: tuple[int, ...], stride: int) -> tuple[Any, ...]:
    """Each colour takes all its values, in an order of its own, so that swapped or leaking channels show."""
    index = np.arange(1 << max(format.depths)).reshape(shape)
    return tuple((index * stride**i + 3 * i) % (1 << bits) for i, bits in enumerate(format.depths))
