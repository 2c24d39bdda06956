"""A source as a colour table shows it, such as one that imitates an LCD."""

from numpy.typing import ArrayLike

from inkblit.drawing.buffers import address
from inkblit.drawing.raster import Raster, kind_of
from inkblit.drawing.views import ViewRaster
from inkblit.drawing.wrapping import palette_array
from inkblit.formats import ARGB8888
from inkblit.kernels.fetch.correcting import Corrected
from inkblit.kernels.fetch.loading import Colors
from inkblit.kernels.records import Image


def corrected(raster: Raster, table: ArrayLike) -> Raster:
    """`table` has a `0xAARRGGBB` for each value of a pixel, with or without the spare bits at its top."""
    format = raster.format
    if raster.palette is not None:
        raise ValueError("an indexed surface takes no colour table: correct its palette")
    if format.bits > 16:
        raise ValueError(f"a colour table is for pixels of 8 or 16 bits, not {format}")
    colors, lengths = palette_array(table), {1 << (format.color_mask | format.alpha).bit_length(), 1 << format.bits}
    if len(colors) not in lengths:
        wanted = " or ".join(map(str, sorted(lengths)))
        raise ValueError(f"a colour table for {format} has {wanted} colours, not {len(colors)}")
    stage, record = Corrected(raster.kind.stage), Colors(address(colors), len(colors) - 1)
    return ViewRaster(raster, kind_of(ARGB8888, stage), stage, Image(raster.width, raster.height), [colors], record)
