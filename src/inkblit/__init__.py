"""An 8-bit integer pixel engine that blends with the exact rounding of the engine you name."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from inkblit import accuracy as accuracy
    from inkblit import ops as ops
    from inkblit.affine import Affine as Affine
    from inkblit.arrays import blend as blend
    from inkblit.batch import Batch as Batch
    from inkblit.compositor import Layers as Layers
    from inkblit.compositor import Shown as Shown
    from inkblit.compositor import compose_function as compose_function
    from inkblit.custom import channel_mode as channel_mode
    from inkblit.custom import pixel_mode as pixel_mode
    from inkblit.drawing.indexed import table_mode as table_mode
    from inkblit.drawing.planes import Plane as Plane
    from inkblit.engines import modes as modes
    from inkblit.formats import Format as Format
    from inkblit.functions import pixel_function as pixel_function
    from inkblit.functions import span_function as span_function
    from inkblit.layouts import Entries as Entries
    from inkblit.layouts import TileLayout as TileLayout
    from inkblit.mode import Mode as Mode
    from inkblit.mosaic import Mosaic as Mosaic
    from inkblit.pixel import Paint as Paint
    from inkblit.pixel import Pixel as Pixel
    from inkblit.surface import Surface as Surface
    from inkblit.surface import load as load
    from inkblit.tile_functions import sprite_function as sprite_function
    from inkblit.tile_functions import tilemap_function as tilemap_function
    from inkblit.tilemap import Tilemap as Tilemap
    from inkblit.tiles import Texture as Texture
    from inkblit.tiles import Tiles as Tiles
    from inkblit.warming import warm as warm

# Names load on first use, so that the command line can answer without importing Numba.
_HOMES = {
    "Surface": "surface",
    "Batch": "batch",
    "Tilemap": "tilemap",
    "Affine": "affine",
    "Mosaic": "mosaic",
    "Tiles": "tiles",
    "Texture": "tiles",
    "TileLayout": "layouts",
    "Entries": "layouts",
    "Plane": "drawing.planes",
    "Format": "formats",
    "Mode": "mode",
    "pixel_function": "functions",
    "span_function": "functions",
    "compose_function": "compositor",
    "Layers": "compositor",
    "Shown": "compositor",
    "table_mode": "drawing.indexed",
    "tilemap_function": "tile_functions",
    "sprite_function": "tile_functions",
    "blend": "arrays",
    "warm": "warming",
    "load": "surface",
    "modes": "engines",
    "ops": "ops",
    "accuracy": "accuracy",
    "channel_mode": "custom",
    "pixel_mode": "custom",
    "Pixel": "pixel",
    "Paint": "pixel",
}
__all__ = list(_HOMES)


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'inkblit' has no attribute {name!r}")
        module = importlib.import_module(f"inkblit.{_HOMES[name]}")
        globals()[name] = module if name == _HOMES[name] else getattr(module, name)
        return globals()[name]
