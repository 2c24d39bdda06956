"""A mode with its formats and options settled: a function from packed words to a packed word."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from inkblit.formats import ARGB8888, Format
from inkblit.lanes.integers import integers
from inkblit.mode import Mode
from inkblit.ops import Int, where
from inkblit.options import REQUIRED, Choice, Color, Number, Pair, if_whole, whole_number
from inkblit.pixel import BLUE, GREEN, RED, Paint, Pixel, pack
from inkblit.support.lazy import cached_property

Words = Mapping[str, Int]
"""A recipe's inputs by name: `dst`, `src`, `cover` and its run-time numbers."""


class View(Protocol):
    """Makes the `Pixel` through which a formula sees the input called `name`."""

    def __call__(self, name: str, word: Int, format: Format, **depth: Any) -> Pixel: ...


def is_in_key(color: Int, low: Int, high: Int) -> Int:
    """The one test of a colour key, for traced values, for NumPy and for compiled code."""
    return (color >= low) & (color <= high)


@dataclass(frozen=True)
class Recipe:
    mode: Mode
    format: Format
    src_format: Format
    fixed: tuple[tuple[str, Any], ...]
    """The options that are compiled in."""
    free: tuple[Number, ...]
    """The options that are read at run time, colour keys included."""
    covered: bool = False
    """Whether a plane of bytes says which pixels to draw."""
    planes: frozenset[str] = frozenset()
    """The slots that have a value for each pixel: a uint8 if the option's range fits one, and else a uint32."""
    three_byte: frozenset[str] = frozenset()
    """Which of `dst` and `src` lie in memory without their words' top bytes."""

    @cached_property
    def slots(self) -> dict[str, Number]:
        """The run-time numbers, in the order that kernels take them."""
        return {slot: option for option in self.free for slot in option.slots}

    @property
    def sizes(self) -> dict[str, int]:
        """The bytes in memory of a pixel of `dst` and of `src`."""
        formats = {"dst": self.format, "src": self.src_format}
        return {name: format.bits // 8 - (name in self.three_byte) for name, format in formats.items()}

    @property
    def keyed(self) -> bool:
        return "key[0]" in self.slots

    @property
    def reads_source(self) -> bool:
        return self.mode.reads_source or self.keyed

    def paint(self, words: Words, view: View) -> tuple[Pixel, Paint]:
        """Run the formula on the channel that `view` shows. Returns the destination and the result."""
        d, s = (
            view(name, words[name], format, **self.depth(format))
            for name, format in (("dst", self.format), ("src", self.src_format))
        )
        options = dict(self.fixed)
        for option in self.free:
            if option.name in self.mode.options:
                values = tuple(words[slot] for slot in option.slots)
                options[option.name] = values if isinstance(option, Pair) else values[0]
        for name, value in options.items():
            if isinstance(self.mode.options[name], Color) and value is not None:
                options[name] = view(name, value, ARGB8888)
        formula = self.mode.keyed_formula if self.keyed else None
        return d, (formula or self.mode.formula)(d, s, **options)

    def guard(self, words: Words, result: Int) -> Int:
        """`result`, except where a colour key or the cover leaves the destination alone."""
        drawn = words["cover"] != 0 if self.covered else True
        if self.keyed:
            color = words["src"] & self.src_format.color_mask
            drawn = drawn & (is_in_key(color, words["key[0]"], words["key[1]"]) == 0)
        if "dst_key[0]" in self.slots:
            color = words["dst"] & self.format.color_mask
            drawn = drawn & is_in_key(color, words["dst_key[0]"], words["dst_key[1]"])
        return where(drawn, result, words["dst"])

    def by_channel(
        self, words: Words, known_alpha: Mapping[str, int], channel: int, kind: type[Pixel] = Pixel
    ) -> tuple[Pixel, Paint]:
        """Run the formula on one colour's fields."""

        def view(name: str, word: Int, format: Format, **depth: Any) -> Pixel:
            return kind(word, format, channel, known_alpha=known_alpha.get(name), **depth)

        return self.paint(words, view)

    def by_planes(self, words: Words, known_alpha: Mapping[str, int], kind: type[Pixel] = Pixel) -> Int:
        """The unguarded result, one colour after another."""
        results = [self.by_channel(words, known_alpha, channel, kind) for channel in (RED, GREEN, BLUE)]
        return pack(*zip(*results, strict=True))

    def reference(self, dst: Any, src: Any, numbers: tuple[Int, ...]) -> NDArray[Any]:
        """The formula run by NumPy, which compiled code is tested against."""
        given = zip(("dst", "src", *self.slots), (dst, src, *numbers), strict=True)
        words = {name: integers(value) for name, value in given}
        result = self.guard(words, self.by_planes(words, {}))
        shape = np.broadcast_shapes(*map(np.shape, words.values()))
        return np.broadcast_to(result, shape).astype(self.format.dtype)

    def depth(self, format: Format) -> dict[str, Any]:
        """The bits at which the formula sees a `Pixel` in `format`."""
        if self.mode.depths is None:
            return {"depths": format.depths, "a_bits": format.alpha.bit_count() or 8}
        return {"depths": self.mode.depths(self.format)}


class _Varying:
    def __repr__(self) -> str:
        return "VARYING"

    def __reduce__(self) -> str:
        return "VARYING"


VARYING = _Varying()
"""Stands for a number that will come later: one for each sprite, or for each call of a function."""


def settle(
    mode: Mode, format: Format, src_format: Format, given: Mapping[str, Any], covered: bool = False
) -> tuple[Recipe, tuple[int, ...]]:
    """Check a caller's options. Returns the recipe, and the values of its run-time numbers."""
    for name in given.keys() - {*mode.options, "key", "dst_key"}:
        raise ValueError(f"{mode} has no option {name!r}. {_takes(mode)}")
    if mode.refuse:
        mode.refuse(given, format, src_format)
    fixed: dict[str, Any] = {}
    free: dict[Number, tuple[int, ...]] = {}
    for name, option in mode.options.items():
        value = given.get(name, option.default)
        if value is REQUIRED:
            raise ValueError(f"{mode} needs the option {name!r}. {_takes(mode)}")
        try:
            if value is option.default:
                fixed[name] = value
            elif isinstance(option, Choice):
                fixed[name] = option.check(value)
            elif value is VARYING:
                free[option] = (0,) * len(option.slots)
            elif (numbers := option.check(value)) == (option.default,):
                fixed[name] = option.default  # the usual case gets the simplest kernel
            else:
                free[option] = numbers
        except (TypeError, ValueError) as error:
            raise type(error)(f"{error}. {mode} {_takes(mode).removeprefix('It ')}") from None
    for name, keyed in (("key", src_format), ("dst_key", format)):
        if given.get(name) is not None:
            limit = (1 << keyed.bits) - 1
            free[Pair(name, 0, limit)] = key_range(name, given[name], limit, keyed.color_mask, f"{keyed} pixel")
    recipe = Recipe(mode, format, src_format, tuple(fixed.items()), tuple(free), covered)
    return recipe, tuple(number for numbers in free.values() for number in numbers)


def key_range(name: str, key: Any, limit: int, color_mask: int, kind: str) -> tuple[int, int]:
    """The colour bits at the two ends of a key, which is one value or an inclusive `[low, high]`."""
    ends = key if isinstance(key, list | tuple) or np.ndim(key) else (key, key)
    if len(ends) != 2:
        raise TypeError(f"{name} must be one {kind} or a [low, high] pair, not {key!r}")
    lowest = -(1 << 31) if limit >> 31 else 0  # pygame's map_rgb is signed
    lo, hi = (
        whole_number(name, end if ends is not key else if_whole(end), lowest, limit, f"0..{limit:#x} (one {kind})")
        & limit
        for end in ends
    )
    if lo > hi and lo & color_mask > hi & color_mask:
        raise ValueError(f"{name} must be [low, high], but {lo:#x} is above {hi:#x}")
    return lo & color_mask, hi & color_mask


def _takes(mode: Mode) -> str:
    return f"It takes {', '.join([*map(str, mode.options.values()), 'key'])} and dst_key."
