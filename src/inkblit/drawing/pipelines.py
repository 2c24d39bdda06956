"""Choose the routines that draw one kind of source on one kind of destination, and compile those that are new."""

import functools
from dataclasses import replace
from typing import NamedTuple

from inkblit.drawing.raster import copier, lies_in_rows, suits_kernels
from inkblit.formula.recipe import Recipe
from inkblit.kernels.blend.rows import kernel_for
from inkblit.kernels.blocks.gate import gate, marking_gate
from inkblit.kernels.blocks.overlap import draw_overlapping
from inkblit.kernels.blocks.painting import Painter, is_cheap, painting
from inkblit.kernels.blocks.runs import draw_runs
from inkblit.kernels.blocks.spans import find_spans
from inkblit.kernels.blocks.staging import draw_in_blocks
from inkblit.kernels.fetch.filters import Filter
from inkblit.kernels.fetch.loading import Words
from inkblit.kernels.fetch.loop import fetcher
from inkblit.kernels.fetch.placing import Placed, Turned
from inkblit.kernels.fetch.stage import LANES, Stage
from inkblit.kernels.records import Pipeline
from inkblit.lanes.records import lasting
from inkblit.options import REQUIRED, TINT, Number, Pair

_COSTLY = 16
"""From this effort on, as with the linear filter, a second pass over the pixels hardly shows."""


class Route(NamedTuple):
    """All that selects code for a sprite."""

    recipe: Recipe
    source: Stage
    target: Stage
    shortcuts: bool
    gates: tuple[str, ...] = ()
    """Which of a mask and a priority plane there are."""
    marks: bool = False
    """Whether it writes the priority plane."""
    filter: Filter | None = None
    """For a sprite that is turned or scaled."""
    fetches: bool = False
    """Whether even a source that lies in rows has to be fetched, as a mirrored one has."""
    overlaps: bool = False
    """Whether the source may be the destination's own memory."""
    invisible: str = ""
    """What a frozen source has outside its runs, if that is "alpha" 0, or the draw's "key"."""


def shared(recipe: Recipe) -> Recipe:
    """Common recipes have kernels of their own. The rest share a few general ones, so that `warm` can make all.

    An option that a draw lacks is then given the value that changes nothing. A key never is, as a stage may be
    using its numbers.
    """
    mode, names = recipe.mode, {option.name for option in recipe.free}
    numbers = [option for option in mode.options.values() if isinstance(option, Number)]
    optional = {option.name for option in numbers if option.default not in (REQUIRED, None)}
    is_tinted = TINT.name in names
    is_rare = "dst_key" in names or recipe.keyed + recipe.covered + bool(recipe.planes) + is_tinted > 1
    if is_rare or is_tinted or len(names & optional) > 1:
        names |= optional - {TINT.name}  # which costs too much to give to a draw that lacks it
    if is_rare:
        names.add("dst_key")
    keys = [Pair(name, 0, (1 << f.bits) - 1) for name, f in (("key", recipe.src_format), ("dst_key", recipe.format))]
    free = tuple(option for option in (*numbers, *keys) if option.name in names)
    return replace(recipe, free=free, fixed=tuple(each for each in recipe.fixed if each[0] not in names))


@functools.cache
def pipeline_for(route: Route) -> int:
    """The address of its `Pipeline`."""
    if route.overlaps:
        return lasting(_overlapping(route))
    if painter := painter_for(route):
        traits = route.source.traits
        effort = 1 if traits.in_tiles and not traits.indexed else traits.effort
        return lasting(Pipeline(0, effort, painting(painter).address))
    program = kernel_for(shared(route.recipe), route.shortcuts).program
    stages = _stages(route, program.skips_clear)
    if route.invisible == "key" or (route.invisible == "alpha" and program.skips_clear):
        runs = Pipeline(0, 0, draw_runs.address, lasting(stages))
        return lasting(runs._replace(hideable=stages.hideable, hides=stages.hides, alpha=stages.alpha))
    return lasting(stages)


def painter_for(route: Route) -> Painter | None:
    """The shortcut for tiles and views in a cheap formula, which could not be fetched in place.

    Each is a routine of its own, so there are only as many as `warm` can make: only the default mode may blend, and
    only a console's memory may have planes or be mirrored.
    """
    recipe, traits = route.recipe, route.source.traits
    suits = route.shortcuts and traits.overruns and traits.effort < _COSTLY and lies_in_rows(route.target)
    is_plain = not (route.filter or recipe.slots or recipe.mode.overwrites)
    if not (suits and is_plain and (traits.decodes or not (route.gates or route.fetches))):
        return None
    if not is_cheap(recipe, blends=traits.in_tiles and recipe.mode == "exact.over"):
        return None
    masked, layered = "mask" in route.gates, "priority_plane" in route.gates
    return Painter(Placed(route.source, mirrors=route.fetches), recipe, masked, layered, route.marks)


def _overlapping(route: Route) -> Pipeline:
    apart = route._replace(overlaps=False, invisible="")
    only_moves = route.shortcuts and not (route.filter or route.fetches)
    alike = suits_kernels(route.source) and route.source == route.target
    fetching = _fetching(apart, pipeline_for(apart) if only_moves and alike else 0)
    return Pipeline(0, 1, draw_overlapping.address, fetching)


@functools.cache
def _fetching(route: Route, direct: int) -> int:
    skips_clear = kernel_for(shared(route.recipe), route.shortcuts).program.skips_clear
    return lasting(_stages(route._replace(fetches=True), skips_clear, whole=True)._replace(inner=direct))


def _stages(route: Route, skips_clear: bool, whole: bool = False) -> Pipeline:
    """With `whole`, it is to fetch all of a box before it writes any."""
    recipe = route.recipe
    turned = Turned(route.source, route.filter) if route.filter else None
    traits = (turned or route.source).traits
    # A hole is fetched as a word of 0, which needs no cover where alpha 0 changes nothing.
    holes = traits.holes and not (recipe.mode.overwrites or skips_clear)
    holes |= traits.lifts and "priority_plane" in route.gates  # the cover carries each pixel's priority
    recipe = shared(replace(recipe, covered=holes or bool(route.gates)))
    is_usable = lies_in_rows if route.marks else suits_kernels  # the marking gate reads whole words
    in_rows = is_usable(route.source) and not (route.fetches or turned)
    fetches = whole or (not in_rows and (recipe.reads_source or holes or route.marks))
    lying = {"dst": route.target, "src": None if fetches else route.source}
    three_byte = frozenset(name for name, stage in lying.items() if stage == Words(3, 3))
    routine, program, lanes = kernel_for(replace(recipe, three_byte=three_byte), route.shortcuts)
    effort, hideable = max(traits.effort if fetches else 1, route.target.traits.effort), program.keeps_spare_bits
    pipeline = Pipeline(routine.address, effort, hideable=hideable and not route.marks)
    if not (fetches or route.gates or recipe.planes) and suits_kernels(route.target):
        alpha = recipe.src_format.alpha
        hides = in_rows and hideable and (program.skips_clear or not alpha) and program.hides
        return pipeline._replace(hides=hides, alpha=alpha, copies=program.copies)
    if fetches:
        fetch = fetcher(turned) if turned else copier(route.source)
        in_place = program.copies and lies_in_rows(route.target) and not (traits.overruns or whole)
        pipeline = pipeline._replace(
            fetch=fetch.address, size=traits.size, slack=LANES * traits.overruns, holes=holes, copies=in_place
        )
    if turned and route.shortcuts:
        pipeline = pipeline._replace(find_spans=find_spans.address, lanes=lanes)
    if fetches and traits.flat and not (route.gates or recipe.planes) and suits_kernels(route.target):
        pipeline = pipeline._replace(flat=True)
    if route.gates:
        marker = marking_gate(recipe.src_format, recipe.keyed and not traits.keyed) if route.marks else gate
        pipeline = pipeline._replace(gate=marker.address)
    columns = min(traits.columns, route.target.traits.columns)
    return pipeline._replace(draw=draw_in_blocks.address, columns=columns, planes=len(recipe.planes))
