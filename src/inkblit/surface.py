"""`Surface`: a picture in memory that can be drawn on and drawn from."""

import os
import sys
from typing import Any

from inkblit.batch import Batch
from inkblit.drawing import geometry
from inkblit.drawing.brush import Brush, Manner
from inkblit.drawing.converting import convert_into
from inkblit.drawing.frozen import Frozen
from inkblit.drawing.ink import remembered_ink, source_key
from inkblit.drawing.raster import Pixels, Raster, Rect, check_writable
from inkblit.drawing.sprites import Sprites
from inkblit.drawing.strokes import draw_apart, draw_one, draw_table
from inkblit.drawing.views import upscaled
from inkblit.formats import Format, find_format
from inkblit.kernels.bands import ONLY_IF_SMALL, draw_sprite
from inkblit.mode import Mode
from inkblit.options import Choice, Color, whole_number
from inkblit.source import Fill, Source, raster_of
from inkblit.wrapping import new_pixels, output_pixels, palette_array, wrap


class Surface(Source):
    """Wraps a `(height, width)` array of packed pixels, or of uint8 palette indices, without copying it.

    uint32 means `argb8888` and uint16 means `rgb565`, unless `format` says otherwise.
    """

    def __init__(self, pixels: Any, format: Format | str | None = None, *, palette: Any = None) -> None:
        self._raster = wrap(pixels, format, palette)

    @classmethod
    def new(cls, size: tuple[int, int], format: Format | str = "xrgb8888", color: int = 0) -> "Surface":
        """A surface of `(width, height)` pixels, filled with `color` (`0xAARRGGBB`)."""
        surface = Surface(new_pixels(*geometry.size(size), find_format(format).dtype), format)
        if Color().check(color) != (0,):
            surface.fill(color)
        return surface

    @property
    def pixels(self) -> Pixels:
        return self._raster.pixels

    @property
    def palette(self) -> Pixels | None:
        """An indexed surface's `0xAARRGGBB` colours. Edit them in place, or assign others."""
        return self._raster.palette

    @palette.setter
    def palette(self, colors: Any) -> None:
        if self.palette is None:
            raise ValueError(f"{self} holds packed pixels, so it cannot take a palette")
        self._raster = self._raster.with_palette(palette_array(colors))

    def __reduce__(self) -> tuple[Any, ...]:
        raster = self._raster  # whose records hold addresses, and so must not be copied
        frozen = {"key": raster.key} if isinstance(raster, Frozen) else None
        return _restore, (raster.pixels, raster.format, raster.palette, frozen)

    # Drawing

    def blit(
        self,
        src: Source,
        position: tuple[float, float] = (0, 0),
        mode: Mode | str = "exact.over",
        *,
        area: Rect | None = None,
        flip_x: bool = False,
        flip_y: bool = False,
        **options: Any,
    ) -> Rect:
        """Draw `src` with its top left corner at `position`. Returns the rectangle that was drawn.

        `area` is cut from the source first, then flipped, then clipped to this surface.
        """
        target = self._raster
        # The usual blit is one compiled call, and every line here shows in a small one's time.
        try:
            source, (x, y) = src._raster, position
            u, v, width, height = source.area if area is None else area
            if not (type(x) is type(y) is int):
                x, y = geometry.point(position)
            if area is not None and not (type(u) is type(v) is type(width) is type(height) is int):
                u, v, width, height = geometry.area_in(source, area)
            if source.apart_from == target.serial and target.pixels.flags.writeable:
                ink = remembered_ink(mode, target.kind, source.kind, flip_x, flip_y, **options)
                changed: Rect = draw_sprite.call(target.at, source.at, ink.at, x, y, u, v, width, height, ONLY_IF_SMALL)
                return changed or draw_apart(target, source, ink, x, y, geometry.area_in(source, area))
        except (AttributeError, TypeError, ValueError, OverflowError):
            pass  # nothing has been drawn, and the long way names the cause
        brush = Brush(self._target(), raster_of(src), Manner(mode, flip_x, flip_y, options))
        return draw_one(brush, *geometry.point(position), geometry.area_in(brush.source, area))

    def blits(
        self,
        src: Source,
        positions: Any,
        mode: Mode | str = "exact.over",
        *,
        area: Any = None,
        flip_x: Any = False,
        flip_y: Any = False,
        **options: Any,
    ) -> None:
        """`blit` at each of N `positions`, in order.

        `area`, the flips and the options that are one number take either one value or N. A bad row is an
        error that names it, before anything is drawn.
        """
        target, source = self._target(), raster_of(src)
        sprites = Sprites(source, positions, area)
        brushes = [Brush(target, source, Manner(mode, flip_x, flip_y, options, sprites.count))]
        for table in sprites.tables():
            draw_table(target, brushes, table)

    def draw(self, batch: Batch) -> None:
        """Draw all that is in `batch`, in one pass over this surface."""
        if not isinstance(batch, Batch):
            raise TypeError(f"draw takes a Batch, not {type(batch).__name__}")
        batch._draw_on(self._target())

    def fill(self, color: int, area: Rect | None = None, mode: Mode | str | None = None, **options: Any) -> Rect:
        """Set `area`, clipped, to `color` (`0xAARRGGBB`), or with a `mode`, draw the colour through it."""
        target, fill = self._target(), Fill(color, mode, options)
        rect = target.area if area is None else geometry.rectangle("area", area)
        x, y, width, height = geometry.clip(target.width, target.height, *rect)
        brush = Brush(target, fill.raster_on(target.format), Manner(fill.mode, False, False, fill.options))
        return draw_one(brush, x, y, (0, 0, width, height))

    # Other surfaces from this one

    def subsurface(self, area: Rect) -> "Surface":
        """A part of this surface that shares its pixels. Drawing on it is clipped to it."""
        x, y, width, height = geometry.area_in(self._raster, area, "surface")
        return Surface(self.pixels[y : y + height, x : x + width], self.format, palette=self.palette)

    def copy(self) -> "Surface":
        """A writable copy, with its own palette if this has one."""
        pixels = new_pixels(*self.size, self.pixels.dtype)
        pixels[...] = self.pixels
        return Surface(pixels, self.format, palette=None if self.palette is None else self.palette.copy())

    def freeze(self, key: Any = None) -> "Surface":
        """A read-only copy that knows where it is clear, so that drawing it costs only its visible pixels.

        Clear means alpha 0 or, with `key`, that colour or index; then draw it with the same `key`.
        """
        raster, frozen = self._raster, Surface.__new__(Surface)
        frozen._raster = Frozen(raster, None if key is None else source_key(raster.kind, key))
        return frozen

    def convert(
        self,
        format: Format | str | None = None,
        *,
        out: "Surface | Pixels | None" = None,
        rounding: str = "truncate",
        dither: str | None = None,
    ) -> "Surface":
        """This picture in another format: in a new surface, or in `out`, a surface or an array of its size.

        Fields widen by repeating their bits and narrow by dropping the low ones, as the engines do. The
        alternatives are `rounding="nearest"`, and `dither="bayer"` or `"psx"`.
        """
        result = self._output(self.size, format, out)
        convert_into(result._target(), self._raster, rounding, dither)
        return result

    def upscale(self, factor: int | None = None, *, out: "Surface | None" = None) -> "Surface":
        """Repeat each pixel `factor` times each way, or as often as fills `out`, which may have any format."""
        width, height = self.size
        if factor is None and isinstance(out, Surface):
            across, down = out.size[0] // max(width, 1) or 1, out.size[1] // max(height, 1) or 1
        else:
            across = down = whole_number("factor", factor, 1, 1 << 16)
        result = self._output((width * across, height * down), self.format if out is None else None, out)
        convert_into(result._target(), upscaled(self._raster, across, down))
        return result

    def _output(self, size: tuple[int, int], format: Format | str | None, out: Any) -> "Surface":
        if out is None:
            if format is None:
                raise TypeError("give a format to convert to, or out")
            return Surface(new_pixels(*size, find_format(format).dtype, cleared=False), format)
        result = out if isinstance(out, Surface) else Surface(out, format)
        if result.size != size or (format is not None and find_format(format) != result.format):
            raise ValueError(f"out is {result}, but must be {size[0]}x{size[1]} {format or ''}".strip())
        return result

    # Output

    def tobytes(
        self,
        format: Format | str | None = None,
        *,
        byteorder: str = "little",
        out: Any = None,
        rounding: str = "truncate",
        dither: str | None = None,
    ) -> Any:
        """The rows as words of `format`, in `"little"` or `"big"` byte order, with no padding.

        Returns `bytes`, or fills and returns `out`: any writable buffer of exactly that size.
        """
        format = self.format if format is None else find_format(format)
        swap = Choice("byteorder", ("little", "big")).check(byteorder) != sys.byteorder
        pixels = output_pixels(out, *self.size, format.dtype)
        convert_into(Raster(pixels, format), self._raster, rounding, dither, swap)
        return pixels.tobytes() if out is None else out

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write an image file of the type that the name ends in. A failure leaves an old file whole."""
        from inkblit.files import save  # which builds on this module

        save(self, path)

    def _target(self) -> Raster:
        raster = self._raster
        if raster.palette is not None:
            raise ValueError("an indexed surface is a source only: convert it to draw on it")
        check_writable(raster.pixels)
        return raster


def _restore(pixels: Pixels, format: Format, palette: Pixels | None, frozen: dict[str, Any] | None) -> Surface:
    surface = Surface(pixels, format, palette=palette)
    return surface if frozen is None else surface.freeze(**frozen)
