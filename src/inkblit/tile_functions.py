"""`tilemap_function` and `sprite_function`: a console's layers, drawn inside the caller's own `@njit` code."""

import functools
import hashlib
from collections.abc import Sequence
from typing import Any, Protocol, Unpack

from numba import types

from inkblit.drawing import geometry
from inkblit.drawing.arguments import Array, Integer, ModeOptions, PointLike
from inkblit.engines import find_mode
from inkblit.formats import Format, find_format
from inkblit.formula.program import Program
from inkblit.formula.recipe import VARYING, key_range, settle
from inkblit.jit.embedding import Argument, Embedded, Site
from inkblit.kernels.fetch.patterns import MAX_COLUMNS
from inkblit.kernels.records import FRACTION_BITS
from inkblit.kernels.video.call import Call
from inkblit.kernels.video.drawing import Choices, Drawing
from inkblit.kernels.video.sources import MAX_CELL_SIDE, MAX_CELLS, SpriteCall, TilemapCall
from inkblit.layouts import TILE_SIDE, Entries, TileLayout, find_entries, find_layout
from inkblit.mode import Mode
from inkblit.options import REQUIRED, Number, Pair, whole_number

_Pair = tuple[Integer, Integer]
_Option = Array | Integer | tuple[Integer, ...] | tuple[tuple[Integer, ...], ...] | None


class TilemapFunction(Protocol):
    numbers: tuple[str, ...]

    def __call__(
        self,
        dst: Array,
        memory: Array,
        palette: Array,
        map: Array,
        map_size: _Pair,
        scroll: _Pair | None = None,
        **options: _Option,
    ) -> None: ...


class SpriteFunction(Protocol):
    numbers: tuple[str, ...]

    def __call__(
        self, dst: Array, memory: Array, palette: Array, position: _Pair, size: _Pair, **options: _Option
    ) -> None: ...


def tilemap_function(
    layout: TileLayout | str,
    entries: Entries | str,
    format: Format | str,
    mode: Mode | str = "exact.over",
    *,
    palette_format: Format | str | None = None,
    tile_size: PointLike = (TILE_SIDE, TILE_SIDE),
    columns: int = 16,
    blocks: PointLike | None = None,
    write_priority: bool = False,
    fraction_bits: int = 8,
    **fixed: Unpack[ModeOptions],
) -> TilemapFunction:
    """`f(dst, memory, palette, map, map_size, scroll=(0, 0), ...)`, for compiled code or plain Python.

    It draws a `Tilemap` of `Tiles` over all of `dst`, a line or a run of lines. `map` is a flat array of entries,
    for `map_size` cells across and down, in screen `blocks` of that many cells if there are any. Entries past its
    end draw nothing. The palette has the destination's format, unless `palette_format` says.

    A call may also name `wrap`, `column_scroll`, `priority_step`, a `matrix` in the place of the scroll, `mosaic`,
    `palette_offset`, `mask`, `priority_plane`, `priority`, and those of the mode's numbers that are not `fixed`.
    """
    cell, block = geometry.size(tile_size, "tile_size"), None if blocks is None else geometry.size(blocks, "blocks")
    if any(side % TILE_SIDE or not 0 < side <= MAX_CELL_SIDE for side in cell):
        raise ValueError(f"tile_size must be multiples of {TILE_SIDE}, up to {MAX_CELL_SIDE}, not {cell}")
    if any(side.bit_count() != 1 or side > MAX_CELLS for side in block or ()):
        raise ValueError(f"blocks must have sides that are powers of two, up to {MAX_CELLS}, not {block}")
    source = TilemapCall(find_entries(entries), cell, whole_number("columns", columns, 1, MAX_COLUMNS), block)
    return _embedded(source, _choices(layout, format, mode, palette_format, write_priority, fraction_bits, dict(fixed)))


def sprite_function(
    layout: TileLayout | str,
    format: Format | str,
    mode: Mode | str = "exact.over",
    *,
    palette_format: Format | str | None = None,
    write_priority: bool = False,
    fraction_bits: int = 8,
    **fixed: Unpack[ModeOptions],
) -> SpriteFunction:
    """`f(dst, memory, palette, position, size, ...)`, for compiled code or plain Python.

    It draws what `Tiles.sprite` gives, clipped to `dst`, a line or a run of lines. A call may also name `first`,
    `columns`, `flip_x`, `flip_y`, a `matrix` and the size of its `box`, `mosaic`, `palette_offset`, `mask`,
    `priority_plane`, `priority`, and those of the mode's numbers that are not `fixed`.
    """
    choices = _choices(layout, format, mode, palette_format, write_priority, fraction_bits, dict(fixed))
    return _embedded(SpriteCall(), choices)


def _choices(
    layout: TileLayout | str,
    format: Format | str,
    mode: Mode | str,
    palette_format: Format | str | None,
    write_priority: bool,
    fraction_bits: int,
    fixed: dict[str, Any],
) -> Choices:
    mode, key = find_mode(mode), fixed.pop("key", None)
    numbers = [name for name, each in mode.options.items() if isinstance(each, Number) and not isinstance(each, Pair)]
    return Choices(
        find_layout(layout),
        find_format(format),
        find_format(palette_format or format),
        mode,
        fixed,
        tuple(name for name in numbers if name not in fixed),
        (1, 0) if key is None else key_range("key", key, 255, 255, "palette index"),
        bool(whole_number("write_priority", write_priority, 0, 1)),
        whole_number("fraction_bits", fraction_bits, 0, FRACTION_BITS),
    )


def _embedded(source: TilemapCall | SpriteCall, choices: Choices) -> Embedded:
    optional = (*source.optional, *choices.numbers)

    def write(site: Site, arguments: Sequence[Argument]) -> Any:
        try:
            call = Call(site, dict(zip((*source.required, *optional), arguments, strict=True)))
            source.write(Drawing(call, choices))
        except (TypeError, ValueError) as error:
            site.refuse(error)
        return site.context.get_dummy_value()

    facts = repr((source, choices, _formulas(choices)))
    function = Embedded(
        f"draw_{hashlib.sha256(facts.encode()).hexdigest()[:24]}", types.none, write, source.required, optional
    )
    function.numbers, function.recreate = choices.numbers, functools.partial(_embedded, source, choices)
    return function


def _formulas(choices: Choices) -> list[str]:
    """Checks the fixed options, and tells apart modes of one name: with the fewest numbers, and with all."""
    mode, digests = choices.mode, []
    required = [name for name in choices.numbers if mode.options[name].default is REQUIRED]
    for names in (required, choices.numbers):
        try:
            options = {**choices.fixed, **dict.fromkeys(names, VARYING)}
            digests.append(Program(settle(mode, choices.format, choices.palette_format, options)[0]).digest)
        except ValueError:
            if not digests:  # otherwise the mode only refuses some option between these formats
                raise
    return digests
