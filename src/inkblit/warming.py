"""`warm`: compile ahead of time all that a program's draws may need."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any, Unpack

from inkblit import affine, arrays, surface  # noqa: F401  # these import all the routines that are `SHARED`
from inkblit.drawing import shortcuts
from inkblit.drawing.arguments import BlitOptions, Progress
from inkblit.drawing.pipelines import Route, painter_for, shared
from inkblit.drawing.raster import copier, kind_of
from inkblit.drawing.views import FILTER, filtered
from inkblit.engines import conversion, modes_like
from inkblit.formats import ARGB8888, NAMED, Format, find_format, format_of_order
from inkblit.formula.recipe import VARYING, Recipe, settle
from inkblit.jit.compiling import SHARED, Compiled
from inkblit.kernels.blend.rows import kernel_for
from inkblit.kernels.blocks.gate import marking_gate
from inkblit.kernels.blocks.painting import painting
from inkblit.kernels.fetch.affine import Affine
from inkblit.kernels.fetch.edges import Edge
from inkblit.kernels.fetch.loading import Palette, Solid, Words
from inkblit.kernels.fetch.loop import fetcher
from inkblit.kernels.fetch.maps import Cells
from inkblit.kernels.fetch.picking import Picked
from inkblit.kernels.fetch.placing import Turned
from inkblit.kernels.fetch.smoothing import Smoothed
from inkblit.kernels.fetch.stage import Stage
from inkblit.kernels.fetch.tiles import Sheet, Tiled
from inkblit.kernels.schedule.threads import POOL
from inkblit.layouts import ENTRIES
from inkblit.mode import Mode
from inkblit.options import REQUIRED, Number, Pair
from inkblit.tilemap import CELL

Step = Callable[[], Compiled]
_CELLS = Cells(step=CELL.itemsize), Cells(ENTRIES["tiled"], step=4)
_SHEETS = Sheet(True, True, smallest=True), Sheet(True, True), Sheet(False, True), Sheet(False, False)


def warm(
    modes: Mode | str | Iterable[Mode | str] = "exact.over",
    formats: Format | str | Iterable[Format | str] = "xrgb8888",
    *,
    src_formats: Iterable[Format | str] | None = None,
    progress: Progress | None = None,
    **options: Unpack[BlitOptions],
) -> None:
    """Compile, or load from the disk cache, all that drawing in `modes` on screens of `formats` may need.

    `modes` may have patterns such as `"kirikiri.ps_*"`. Sources are taken to be `argb8888`, indexed or in one of
    `formats`, unless `src_formats` says. `options` gives named choices that the draws will have, such as `dst_alpha`.
    `progress` wraps the steps, as `tqdm` and `rich.progress.track` do, or as a loading screen's generator may.

    It ends with `gc.freeze()`, or Python's collector would pause play for 0.1 s to look through Numba's objects.
    """
    chosen = [mode for each in ([modes] if isinstance(modes, Mode | str) else modes) for mode in modes_like(each)]
    screens = [find_format(each) for each in ([formats] if isinstance(formats, Format | str) else formats)]
    sources = [ARGB8888, *screens] if src_formats is None else list(map(find_format, src_formats))
    recipes = [
        recipe
        for mode, screen in product(chosen, screens)
        for source in {*sources, *[NAMED["xrgb8888"]] * (screen.bits == 16)}  # in which an opaque fill draws
        for recipe in _recipes(mode, screen, source, dict(options))
    ]
    recipes += _conversions(screens, sources)
    steps: list[Step] = [partial(_kernel, recipe) for recipe in dict.fromkeys(recipes)]
    steps += _routines({*sources, *screens})
    for mode, screen, (format, pixels) in product(chosen, screens, _pictures(set(sources))):
        with suppress(ValueError):  # a mode that needs numbers has none
            steps += _painters(settle(mode, screen, format, dict(options))[0], pixels)
    for step in progress(steps) if progress else steps:
        step().load()
    POOL.start()
    gc.unfreeze()  # so that calls do not add up
    gc.collect()
    gc.freeze()


def _kernel(recipe: Recipe) -> Compiled:
    return kernel_for(recipe, shortcuts.enabled).routine


def _recipes(mode: Mode, screen: Format, source: Format, given: dict[str, Any]) -> Iterator[Recipe]:
    """One of each set of recipes that share a kernel, with up to one `Plane`."""
    numbers = [option for name, option in mode.options.items() if isinstance(option, Number) and name not in given]
    given = given | {option.name: VARYING for option in numbers if option.default is REQUIRED}
    settle(mode, screen, source, given)
    optional = [option.name for option in numbers if option.name not in given]
    keys: list[dict[str, int]] = [{}, {"key": 0}, {"dst_key": 0}, {"key": 0, "dst_key": 0}]
    for varied, key, covered in product([[], optional, *([name] for name in optional)], keys, (False, True)):
        with suppress(ValueError):  # a mode may refuse an option between some formats
            recipe, _ = settle(mode, screen, source, given | key | dict.fromkeys(varied, VARYING), covered)
            yield shared(recipe)
            for option in recipe.free:
                if not isinstance(option, Pair):
                    yield shared(replace(recipe, planes=frozenset([option.name])))


def _conversions(screens: list[Format], sources: list[Format]) -> Iterator[Recipe]:
    rgb, truncate = format_of_order("RGB", (3,)), conversion.ROUNDINGS["truncate"]
    for format in {*screens, *sources}:
        for side, formats in (("dst", (rgb, format)), ("src", (format, rgb))):
            yield replace(settle(truncate, *formats, {})[0], three_byte=frozenset([side]))
    outputs = [*screens, *sources, format_of_order("RGBA")]
    narrowing = [*conversion.ROUNDINGS.values(), *(mode for _, mode in conversion.DITHERS.values())]
    for to, source in product(outputs, {*screens, *sources}):
        for mode in [conversion.COPY] if to == source else narrowing[: 4 if to.bits < source.bits else 1]:
            yield settle(mode, to, source, {})[0]
    for screen, covered in product({*screens, *sources}, (False, True)):
        for source in {ARGB8888, *[NAMED["xrgb8888"]] * (screen.bits == 16)}:
            yield shared(settle(conversion.FILL, screen, source, {"color": VARYING}, covered)[0])


def _pictures(formats: set[Format]) -> list[tuple[Format, Stage]]:
    packed = [(format, Words(format.bits // 8, format.bits // 8)) for format in formats]
    return [*packed, (ARGB8888, Palette(Words(1, 1)))]


def _affine_views(format: Format, pixels: Stage) -> Iterator[Stage]:
    crossed = [
        Tiled(pixels, Sheet(shifts, False), cells, per_line=False) for shifts in (True, False) for cells in _CELLS
    ]
    for inner, name in product([pixels, *crossed], FILTER.values):
        kind, filter = filtered(kind_of(format, inner), name)
        yield from (Affine(kind.stage, edge, filter) for edge in (Edge if inner is pixels else [Edge.CLEAR]))


def _painters(recipe: Recipe, pixels: Stage) -> Iterator[Step]:
    target = Words(recipe.format.bits // 8, recipe.format.bits // 8)
    tiled = (Tiled(pixels, sheet, cells) for cells in _CELLS for sheet in _SHEETS)
    for stage in (*tiled, *_affine_views(recipe.src_format, pixels)):
        if painter := painter_for(Route(recipe, stage, target, shortcuts.enabled)):
            yield partial(painting, painter)


def _routines(formats: set[Format]) -> Iterator[Step]:
    """Those that do not depend on the mode."""
    stages: list[Stage] = [Solid(), Words(3, 3), *(Words(size, step) for size in (1, 4) for step in (0, None))]
    stages += Smoothed(False, True), Smoothed(False, False), Smoothed(True, False)
    turned: list[Stage] = []
    for format, pixels in _pictures(formats):
        tiled = [Tiled(pixels, sheet, cells) for cells in _CELLS for sheet in _SHEETS]
        stages += pixels, *tiled, Picked(pixels, True), Picked(pixels, False), *_affine_views(format, pixels)
        for inner, name, keyed in product([pixels, *tiled[:2]], FILTER.values, (False, True)):
            kind, filter = filtered(kind_of(format, inner), name, keyed)
            turned.append(Turned(kind.stage, filter))
    yield from (partial(copier, stage) for stage in dict.fromkeys(stages))
    yield from (partial(fetcher, stage) for stage in dict.fromkeys(turned))
    yield from (partial(marking_gate, format, keyed) for format in formats for keyed in (False, True))
    yield from (partial(_same, routine) for routine in SHARED)


def _same(routine: Compiled) -> Compiled:
    return routine
