"""A mode and its options between two kinds of raster: checked once, given its routines, and remembered."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from inkblit.drawing.raster import ROWS, Key, Kind
from inkblit.engines import find_mode
from inkblit.formula.recipe import VARYING, key_range, settle
from inkblit.jit.compiling import Routine
from inkblit.kernels import fetchers, palette, planes, sampling, tiles
from inkblit.kernels.bands import THREADS, draw_bands
from inkblit.kernels.blend.rows import kernel_for
from inkblit.kernels.records import MAX_COLORS, Packed, Style, Tools
from inkblit.kernels.runs import paint_runs
from inkblit.kernels.shifting import paint_shifted
from inkblit.kernels.staging import BLOCK, paint_staged
from inkblit.mode import Mode
from inkblit.options import Number
from inkblit.support.lazy import cached_property

STYLE_OPTIONS = {
    option.name: option
    for option in (
        Number("flip_x", 0, 1, 0),
        Number("flip_y", 0, 1, 0),
        Number("palette_offset", 0, MAX_COLORS - 1, 0),
        Number("priority", 0, 255, 0),
    )
}
PLANES = ("mask", "priority_plane")

_FETCHERS: dict[str, Callable[..., Routine]] = {
    "strided": fetchers.strided,
    "tiled": tiles.tiled,
    "scaled": fetchers.scaled,
    "affine": sampling.affine,
}
_WITH_HOLES = ("tiled", "affine")
_BLOCK_COLUMNS = {"rows": BLOCK, "solid": BLOCK, "tiled": 256, "scaled": 512, "strided": 64, "affine": 256}
"""Wide blocks stream best, but a source that is read across its rows needs a squarer one to stay in cache."""


class Ink:
    """Making one checks its options, where arrays are `VARYING`. Nothing is compiled until `at` is read."""

    def __init__(
        self, mode: Mode | str, target: Kind, source: Kind, flip_x: Any, flip_y: Any, /, **options: Any
    ) -> None:
        self.target, self.source, self.indexed = target, source, source.size == 1
        looks = {"flip_x": flip_x, "flip_y": flip_y} | {
            name: options.pop(name) for name in STYLE_OPTIONS if name in options
        }
        style = Style(**{name: STYLE_OPTIONS[name].check(x)[0] for name, x in looks.items() if x is not VARYING})
        self.flips = [name for name in ("flip_x", "flip_y") if looks[name] is VARYING or looks[name]]
        self.planes = [name for name in PLANES if _is_given(name, options.pop(name, None))]
        (self.marks,) = Number("write_priority", 0, 1).check(options.pop("write_priority", False))
        self._check_together(looks)
        slow = self.indexed or {source.layout[0], target.layout[0]} & {"affine", "strided", "tiled"}
        self.effort = 0 if source.layout == ("shifted",) else 4 if slow else 1

        key = options.pop("key", None) if self.indexed else options.get("key")
        self.recipe, numbers = settle(find_mode(mode), target.format, source.format, options)
        self.likeness = (self.recipe.mode.name, source, *self.planes)
        """Draws that have this in common go at much the same pace."""
        self.key = None if key is None else source_key(source, key)
        self.style = (*style, *(number & 0xFFFFFFFF for number in numbers))
        self.style_record = Packed(self.style, "I")

    def _check_together(self, looks: Mapping[str, Any]) -> None:
        if "palette_offset" in looks and not self.indexed:
            raise ValueError("palette_offset needs a source with a palette")
        if ("priority" in looks) != ("priority_plane" in self.planes) or (self.marks and "priority" not in looks):
            raise ValueError("priority and priority_plane go together, and write_priority needs both")
        if self.flips and self.source.layout[0] in _WITH_HOLES:
            raise ValueError("a Tilemap or an Affine cannot be flipped as a whole: flip its map or its matrix")

    @cached_property
    def at(self) -> int:
        """The address of its `Tools`."""
        return self._record.at

    @cached_property
    def _record(self) -> Packed:
        return Packed(self._tools())

    def _tools(self) -> Tools:
        source, (layout, *arguments) = self.source, self.source.layout
        _, skips_clear, copies = kernel_for(self.recipe)
        has_holes = (self.indexed or layout in _WITH_HOLES) and not self.recipe.mode.overwrites
        holes = has_holes and not skips_clear  # a hole is fetched as a pixel of 0
        kernel = kernel_for(replace(self.recipe, covered=True) if holes or self.planes else self.recipe)
        tools = Tools(
            kernel.routine.address, self.style_record.at, draw_bands.address, THREADS, self.effort, holes=holes
        )

        if layout == "shifted":
            return tools._replace(painter=paint_shifted.address, copies=copies)
        if layout not in ("rows", "solid"):
            tools = tools._replace(fetch=_FETCHERS[layout](source.size, *arguments).address)
        elif self.indexed or self.marks or ("flip_x" in self.flips and layout == "rows"):
            tools = tools._replace(fetch=fetchers.strided(source.size).address)
        reads_a_block = layout == "solid" and self.recipe.reads_source
        if tools.fetch or self.planes or reads_a_block or self.target.layout != ROWS:
            by_table = self.indexed and layout == "rows" and not self.flips
            can_fetch_in_place = tools.fetch != 0 and self.target.layout == ROWS and not (self.indexed or self.planes)
            size, (key_low, key_high) = source.format.bits // 8, self.key or (1, 0)
            tools = tools._replace(
                painter=paint_staged.address,
                copies=copies and can_fetch_in_place,
                expand=palette.expand.address if self.indexed else 0,
                fetch_by_table=palette.fetch_by_table.address if by_table else 0,
                mark=planes.marker(size).address if self.marks else 0,
                fetched_size=size,
                block_columns=min(_BLOCK_COLUMNS[layout], _BLOCK_COLUMNS[self.target.layout[0]]),
                alpha_mask=source.format.alpha,
                color_mask=source.format.color_mask,
                key_low=key_low,
                key_high=key_high,
            )
        if (source.runs == "alpha" and skips_clear) or (source.runs is not None and source.runs == self.key):
            tools = tools._replace(painter=paint_runs.address, uses_runs=True, run_painter=tools.painter)
        return tools


def _is_given(name: str, plane: Any) -> bool:
    if plane is not None and plane is not VARYING:
        raise TypeError(f"{name} must be an array with a byte for each pixel, not {plane!r}")
    return plane is VARYING


def source_key(source: Kind, key: Any) -> Key:
    if source.size == 1:
        return key_range("key", key, 255, 255, "palette index")
    return key_range("key", key, (1 << source.format.bits) - 1, source.format.color_mask, f"{source.format} pixel")


remembered_ink = functools.lru_cache(maxsize=2048, typed=True)(Ink)


def ink_for(
    mode: Mode | str, target: Kind, source: Kind, options: Mapping[str, Any], flip_x: Any = False, flip_y: Any = False
) -> Ink:
    try:
        return remembered_ink(mode, target, source, flip_x, flip_y, **options)
    except TypeError:  # a list cannot be remembered; any other such error comes up again below
        pass
    return Ink(mode, target, source, flip_x, flip_y, **options)
