"""Draws on an indexed destination. They move indices, and read no palette."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from inkblit.drawing.buffers import Pixels, address, halves
from inkblit.drawing.raster import Kind, kind_of
from inkblit.engines import conversion, indexed
from inkblit.formats import INDICES
from inkblit.formula.recipe import VARYING
from inkblit.kernels.fetch.filters import Linear
from inkblit.kernels.fetch.indices import Indices, SolidIndex
from inkblit.kernels.fetch.loading import Palette, Solid, Words
from inkblit.kernels.fetch.stage import Stage
from inkblit.lanes.tables import ADDRESS
from inkblit.mode import Mode

_COPIES = ("exact.over", "exact.copy", "directdraw.copy")
_OPTIONS = ("key", "dst_key", "mask", "priority_plane", "priority", "write_priority", "palette_offset")
_ALSO = ("flip_x", "flip_y", "filter", "fill_color")
_NO_MIXING = "the linear filter mixes colours, so it cannot draw on an indexed surface"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TableMode(Mode):
    table: Pixels

    def __hash__(self) -> int:
        return id(self)  # they all have one name, and a game has dozens

    def __reduce__(self) -> tuple[Any, ...]:
        return table_mode, (self.table,)


def table_mode(table: ArrayLike | bytes | bytearray | memoryview) -> Mode:
    """A mode for an indexed destination. The new index is `table[s]` for 256 bytes, or `table[d, s]` for 256x256.

    A contiguous uint8 array or buffer is shared, and read at every draw. Anything else is copied.
    """
    given = np.frombuffer(table, np.uint8) if isinstance(table, bytes) else np.asarray(table)
    given = given.reshape(256, 256) if given.shape == (256 * 256,) else given
    if given.shape not in ((256,), (256, 256)) or given.dtype.kind not in "iu":
        raise ValueError(f"a table is 256 or 256x256 integers, not {given.dtype} of shape {given.shape}")
    if given.dtype != np.uint8 and not 0 <= given.min() <= given.max() <= 255:
        raise ValueError(f"a table's indices must be in 0..255, not {given.min()}..{given.max()}")
    text = f"The new index is `table[{'s' if given.ndim == 1 else 'd, s'}]`."
    shared = np.ascontiguousarray(given, np.uint8)
    return TableMode("table_mode", _refuse, {}, text, "The table is the caller's.", refuse=_refuse, table=shared)


def _refuse(*_: object) -> Any:
    raise ValueError("table_mode gives indices, so it draws only on an indexed Surface")


def on_indices(
    mode: Mode, target: Kind, source: Kind, options: Mapping[str, Any]
) -> tuple[Mode, Kind, Kind, dict[str, Any]]:
    """The same draw, between pixels of the format `INDICES`."""
    formula, numbers = _formula(mode)
    for name in options.keys() - {*_OPTIONS, *_ALSO, *(["color"] if formula is indexed.FILL else [])}:
        raise ValueError(f"a draw on an indexed surface has no option {name!r}. It takes {', '.join(_OPTIONS)}")
    if options.get("filter") == "linear":
        raise ValueError(_NO_MIXING)
    if options.get("fill_color", VARYING) is not VARYING:
        check_fill(options["fill_color"])
    stage = _source_stage(source.stage, "palette_offset" in options)
    source = kind_of(INDICES, stage, source.defaults, source.invisible)
    return formula, kind_of(INDICES, _source_stage(target.stage, False)), source, {**options, **numbers}


def check_fill(index: int) -> None:
    if index > 255:
        raise ValueError(f"an indexed surface is filled with an index in 0..255, not the colour {index:#x}")


def _formula(mode: Mode) -> tuple[Mode, dict[str, int]]:
    if isinstance(mode, TableMode):
        return indexed.BY_TABLE[mode.table.ndim], dict(zip(ADDRESS, halves(address(mode.table)), strict=True))
    if mode.formula is conversion.FILL.formula:  # a pickled batch has a copy of the mode
        return indexed.FILL, {}
    if mode is conversion.COPY:
        return indexed.CONVERT, {}
    if mode not in _COPIES:
        raise ValueError(f"{mode} mixes colours: on an indexed surface, leave the mode out or use table_mode")
    return indexed.COPY, {}


def _source_stage(stage: Stage, is_offset: bool) -> Stage:
    if isinstance(stage, Solid):
        return SolidIndex()
    if not stage.traits.indexed:
        raise ValueError("the source holds colours, but an indexed surface takes only indices: give it an indexed one")
    if isinstance(stage, Palette) and isinstance(stage.indices, Words) and not is_offset:
        return stage.indices  # a kernel can read them where they lie
    return _without_palette(stage)


def _without_palette(stage: Stage) -> Stage:
    if isinstance(stage, Palette):
        return Indices(stage.indices)
    if any(isinstance(part, Linear) for part in vars(stage).values()):
        raise ValueError(_NO_MIXING)
    inner = {name: _without_palette(part) for name, part in vars(stage).items() if isinstance(part, Stage)}
    return replace(stage, **inner)
