"""A mode and its options between two kinds of raster: checked once, and remembered."""

import functools
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from inkblit.drawing import shortcuts
from inkblit.drawing.indexed import on_indices
from inkblit.drawing.pipelines import Route, pipeline_for
from inkblit.drawing.planes import GATES
from inkblit.drawing.raster import Key, Kind
from inkblit.drawing.views import FILTER, filtered
from inkblit.engines import find_mode
from inkblit.formats import ARGB8888, INDICES, Format
from inkblit.formula.recipe import VARYING, Recipe, key_range, settle
from inkblit.kernels.blend.streams import offsets, plane_bits
from inkblit.kernels.blocks.staging import MAX_PLANE_BYTES
from inkblit.kernels.fetch.loading import Solid
from inkblit.kernels.records import MAX_COLORS, Inputs
from inkblit.lanes.records import Packed
from inkblit.mode import Mode
from inkblit.options import Color, Number, Pair
from inkblit.pixel import RED, Pixel

COMMON = {
    option.name: option
    for option in (
        Number("flip_x", 0, 1, 0),
        Number("flip_y", 0, 1, 0),
        Number("palette_offset", 0, MAX_COLORS - 1, 0),
        Number("priority", 0, 255, 0),
        Color("fill_color"),
    )
}
"""The numbers that a draw takes in every mode."""


class _PerPixel:
    def __repr__(self) -> str:
        return "a plane"

    def __reduce__(self) -> str:
        return "PER_PIXEL"  # it is known by its identity, also in a batch from another process


PER_PIXEL = _PerPixel()
"""Stands for a mask, a priority plane or a `Plane`, as `VARYING` does for a number for each sprite."""
OVERLAPS, MIRRORED, TURNED = 1, 2, 4
"""The ways in which a sprite may lie, as bits."""
_WRITE_PRIORITY = Number("write_priority", 0, 1)


def number_option(mode: Mode, name: str) -> Number | None:
    """The option of that name, if it is one number."""
    option = COMMON.get(name) or mode.options.get(name)
    return option if isinstance(option, Number) and not isinstance(option, Pair) else None


class Settings:
    """Making one checks its options. Nothing is compiled until a pipeline is asked for."""

    def __init__(self, mode: Mode | str, target: Kind, source: Kind, use_shortcuts: bool, /, **options: Any) -> None:
        self._given_mode = mode = find_mode(mode)  # it may own a table
        if target.is_indexed:
            mode, target, source, options = on_indices(mode, target, source, options)
        self.mode, self.target, self.source = mode, target, source
        self._shortcuts = use_shortcuts
        common = {name: options.pop(name) for name in COMMON if name in options}
        self.gates = [name for name in GATES if _is_given(name, options.pop(name, None))]
        (self.marks,) = _WRITE_PRIORITY.check(options.pop("write_priority", False))
        self.filter = FILTER.check(options.pop("filter", "nearest"))
        self._check_together(common)

        self.planes = [name for name in self.mode.options if options.get(name) is PER_PIXEL]
        options = self._defaults() | options | dict.fromkeys(self.planes, VARYING)
        key, dst_key = options.pop("key", None), options.get("dst_key")
        self.key = None if key is None else source_key(source, key)
        self._options = options | ({} if dst_key is None else {"dst_key": _packed_key(dst_key, target.format)})
        self.recipe, values = self._settle(source)
        self.pace = hash(
            (self.mode.name, target.format, target.stage, source.format, source.stage, *self.gates, *self.planes)
        )
        """Draws that have this in common go at much the same pace."""

        numbers = {name: COMMON[name].check(value)[0] for name, value in common.items() if value is not VARYING}
        numbers |= {} if self.key is None else {"key_low": self.key[0], "key_high": self.key[1]}
        own = [option for option in self.mode.options.values() if isinstance(option, Number)]
        usual = [option.default if isinstance(option.default, int) else 0 for option in own for _ in option.slots]
        self.inputs, self.offsets = Packed(Inputs(**numbers), words=usual), offsets(self.mode)
        for slot, value in zip(self.recipe.slots, values, strict=True):
            self.inputs.memory[self.offsets[slot] // 4] = value & 0xFFFFFFFF
        self.flips = MIRRORED if common.get("flip_x") is VARYING or numbers.get("flip_x") else 0
        self.pipelines = [0] * 2 * TURNED

    def with_numbers(self, numbers: Mapping[str, int]) -> "Settings":
        """Values for options that were `VARYING`. The two share their pipelines."""
        filled = Settings.__new__(Settings)
        filled.__dict__ = self.__dict__ | {"inputs": Packed(words=self.inputs.memory)}
        for name, number in numbers.items():
            filled.inputs.memory[self.offsets[name] >> 2] = number
        return filled

    def _check_together(self, common: Mapping[str, Any]) -> None:
        if "palette_offset" in common and not self.source.is_indexed:
            raise ValueError("palette_offset needs a source with a palette")
        if "fill_color" in common and not isinstance(self.source.stage, Solid):
            raise ValueError(f"{self.mode} has no option 'fill_color'")
        if ("priority" in common) != ("priority_plane" in self.gates) or (self.marks and "priority" not in common):
            raise ValueError("priority and priority_plane go together, and write_priority needs both")

    def _defaults(self) -> dict[str, Any]:
        """Those of the source's that the mode takes."""
        mode, defaults = self.mode, dict(self.source.defaults)
        taken = {name: defaults[name] for name in mode.surface_state if name in defaults}
        if "opacity" in taken and not _takes_opacity(mode, self.target.format, self.source.format):
            del taken["opacity"]
        return taken

    def _settle(self, source: Kind) -> tuple[Recipe, tuple[int, ...]]:
        in_kernel = self.key is not None and not source.stage.traits.keyed
        options = self._options | ({"key": self.key} if in_kernel else {})
        recipe, values = settle(self.mode, self.target.format, source.format, options)
        if sum(plane_bits(recipe.slots[name]) for name in self.planes) > 8 * MAX_PLANE_BYTES:
            raise ValueError(f"a draw's Planes may have at most {MAX_PLANE_BYTES} bytes for each pixel")
        return replace(recipe, planes=frozenset(self.planes)) if self.planes else recipe, values

    def route(self, way: int) -> Route:
        turned = bool(way & TURNED)
        source, filter = filtered(self.source, self.filter, self.key is not None) if turned else (self.source, None)
        recipe = self.recipe if source is self.source else self._settle(source)[0]
        invisible = "alpha" if source.invisible == "alpha" else "key" * (source.invisible == (self.key or False))
        return Route(
            recipe,
            source.stage,
            self.target.stage,
            self._shortcuts,
            gates=tuple(self.gates),
            marks=bool(self.marks),
            filter=filter,
            fetches=bool(way & MIRRORED),
            overlaps=bool(way & OVERLAPS),
            invisible=invisible if self._shortcuts and not turned else "",
        )

    def pipeline(self, way: int) -> int:
        """The address of its `Pipeline` for sprites that lie in that way."""
        if not self.pipelines[way]:
            self.pipelines[way] = pipeline_for(self.route(way))
        return self.pipelines[way]


def _is_given(name: str, plane: Any) -> bool:
    if plane is not None and plane is not PER_PIXEL:
        raise TypeError(f"{name} must be an array with a byte for each pixel, not {plane!r}")
    return plane is PER_PIXEL


def _takes_opacity(mode: Mode, format: Format, src_format: Format) -> bool:
    try:
        if mode.refuse:
            mode.refuse(["opacity"], format, src_format)
    except ValueError:
        return False
    return "opacity" in mode.options


def _packed_key(key: Any, format: Format) -> Any:
    """A key that is given as a colour, as a pixel of `format`."""
    if format is INDICES or not (isinstance(key, str) or np.shape(key) in ((3,), (4,))):
        return key
    channels = Pixel(Color("key").check(key)[0], ARGB8888, RED, format.depths).channels
    return sum(channel.c << field.shift for channel, field in zip(channels, format.colors, strict=True))


def source_key(source: Kind, key: Any) -> Key:
    if source.is_indexed:
        return key_range("key", key, 255, 255, "palette index")
    format = source.key_format
    return key_range("key", _packed_key(key, format), (1 << format.bits) - 1, format.color_mask, f"{format} pixel")


@functools.lru_cache(maxsize=2048, typed=True)
def remembered(mode: Mode | str, target: Kind, source: Kind, use_shortcuts: bool, /, **options: Any) -> Settings:
    """A game has more colours than are remembered, so a new one checks nothing again but itself."""
    colors = _colors(find_mode(mode), options) if not target.is_indexed else {}
    if not colors:
        return Settings(mode, target, source, use_shortcuts, **options)
    rest = options | dict.fromkeys(colors, VARYING)
    return remembered(mode, target, source, use_shortcuts, **rest).with_numbers(colors)


def _colors(mode: Mode, options: Mapping[str, Any]) -> dict[str, int]:
    """Those that will be read at run time. `Settings` explains a bad one."""
    colors = {}
    for name, value in options.items():
        if isinstance(option := number_option(mode, name), Color):
            with suppress(TypeError, ValueError):
                if (word := option.check(value)[0]) != option.default:
                    colors[name] = word
    return colors


def settings_for(mode: Mode | str, target: Kind, source: Kind, options: Mapping[str, Any]) -> Settings:
    """`options` are as `columns.split` leaves them."""
    return remembered(mode, target, source, shortcuts.enabled, **options)
