"""`Surface`: a picture in memory that can be drawn on and drawn from."""

import os
import sys
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from inkblit.batch import Batch
from inkblit.drawing import geometry
from inkblit.drawing.brush import Brush, Manner, checked_plane
from inkblit.drawing.buffers import Pixels, check_writable
from inkblit.drawing.converting import convert_into
from inkblit.drawing.frozen import Frozen
from inkblit.drawing.ink import remembered_ink, source_key
from inkblit.drawing.raster import Raster, Rect
from inkblit.drawing.sprites import Sprites
from inkblit.drawing.strokes import Plan, draw_apart, draw_one
from inkblit.drawing.views import upscaled
from inkblit.drawing.wrapping import buffer_pixels, new_pixels, output_pixels, palette_array, wrap
from inkblit.formats import Format, find_format
from inkblit.formula.recipe import VARYING
from inkblit.interop import channels
from inkblit.kernels.bands import ONLY_IF_SMALL, draw_sprite
from inkblit.mode import Mode
from inkblit.options import Choice, Color, whole_number
from inkblit.source import Fill, Source, raster_of

if TYPE_CHECKING:
    from PIL import Image


class Surface(Source):
    """Wraps pixels without copying them. They may be:

    - a `(height, width)` array of uint32 (`argb8888`) or uint16 (`rgb565`), unless `format` says otherwise;
    - the same of uint8 indices, with a `palette`;
    - a `(height, width, 4)` array of uint8, with the `order` of its bytes, such as `"RGBA"` or `"BGRA"`;
    - a pygame Surface.
    """

    # Pillow and pygame are imported on first use, so that a program which only draws loads neither.

    def __new__(cls, pixels: Any = None, *args: Any, **kwargs: Any) -> "Surface":
        if cls is Surface and isinstance(pixels, getattr(sys.modules.get("pygame"), "Surface", ())):
            from inkblit.interop.pygame import PygameSurface

            return super().__new__(PygameSurface)
        return super().__new__(cls)

    def __init__(
        self, pixels: Any, format: Format | str | None = None, *, palette: Any = None, order: str | None = None
    ) -> None:
        self._raster = wrap(pixels, format, palette, order)

    @classmethod
    def new(cls, size: tuple[int, int], format: Format | str = "xrgb8888", color: int = 0) -> "Surface":
        """A surface of `(width, height)` pixels, filled with `color` (`0xAARRGGBB`)."""
        surface = Surface(new_pixels(*geometry.size(size), find_format(format).dtype), format)
        if Color().check(color) != (0,):
            surface.fill(color)
        return surface

    @staticmethod
    def from_buffer(
        buffer: Any,
        size: tuple[int, int],
        format: Format | str | None = None,
        *,
        pitch: int | None = None,
        offset: int = 0,
        palette: Any = None,
    ) -> "Surface":
        """Share a buffer's rows, `pitch` bytes apart from byte `offset` on. A negative pitch means bottom up."""
        if format is None and palette is None:
            raise TypeError("a buffer needs a format, or a palette if it holds indices")
        dtype = find_format(format).dtype if format is not None and palette is None else np.dtype(np.uint8)
        return Surface(buffer_pixels(buffer, *geometry.size(size), dtype, pitch, offset), format, palette=palette)

    @staticmethod
    def from_array(array: Any, order: str) -> "Surface":
        """An `argb8888` copy of `(height, width, 3 or 4)` bytes in an `order` such as `"RGB"` or `"BGRA"`."""
        return _surface_of(channels.from_array(array, order))

    @staticmethod
    def from_pillow(image: "Image.Image", *, native: bool = False) -> "Surface":
        """An `argb8888` copy of a Pillow image of any mode. With `native`, a palette image keeps its indices."""
        from inkblit.interop.pillow import from_pillow

        return _surface_of(from_pillow(image, native))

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
        self._recolor(colors)

    def _recolor(self, colors: Any) -> None:
        self._raster = self._raster.with_palette(palette_array(colors))

    def __reduce__(self) -> tuple[Any, ...]:
        raster = self._raster  # whose records hold addresses, and so must not be copied
        frozen = {"key": raster.key} if isinstance(raster, Frozen) else None
        return _restore, (raster.pixels, raster.format, raster.palette, frozen, raster.pixels.flags.writeable)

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
            position = x, y  # it may have been an iterator
            if area is None:
                u, v, width, height = source.area
            else:
                u, v, width, height = area
                area = u, v, width, height
                if not (type(u) is type(v) is type(width) is type(height) is int):
                    u, v, width, height = geometry.area_in(source, area)
            if not (type(x) is type(y) is int):
                x, y = geometry.point(position)
            as_before = source.apart_from == target.serial and target.pixels.flags.writeable
            kind = source.kind if as_before else source.kind_towards(self._target(), flip_x or flip_y)
            if options and kind is source.kind and type(options.get("mask")) is np.ndarray:
                ink = remembered_ink(mode, target.kind, kind, flip_x, flip_y, **options | {"mask": VARYING})
                mask = checked_plane("mask", options["mask"], target)
                return draw_apart(target, source, ink, *geometry.point(position), geometry.area_in(source, area), mask)
            if kind:
                ink = remembered_ink(mode, target.kind, kind, flip_x, flip_y, **options)
                changed: Rect = draw_sprite.call(
                    target.at, source.at, ink.at, x, y, u, v, width, height, 0, 0, ONLY_IF_SMALL
                )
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
            Plan(target, brushes, table).draw()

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
        return self.blit(fill.source_on(target.format), (x, y), fill.mode, area=(0, 0, width, height), **fill.options)

    # Other surfaces from this one

    def subsurface(self, area: Rect) -> "Surface":
        """A part of this surface that shares its pixels. Drawing on it is clipped to it."""
        x, y, width, height = geometry.area_in(self._raster, area, "surface")
        return Surface(self.pixels[y : y + height, x : x + width], self.format, palette=self.palette)

    def copy(self) -> "Surface":
        """A writable copy, with its own palette if this has one."""
        raster = self._raster
        pixels = new_pixels(raster.width, raster.height, raster.pixels.dtype)
        pixels[...] = raster.pixels
        return Surface(pixels, raster.format, palette=None if raster.palette is None else raster.palette.copy())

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

    def upscale(self, factor: int | None = None, *, out: "Surface | Pixels | None" = None) -> "Surface":
        """Repeat each pixel `factor` times each way, or as often as fills `out`, which may have any format."""
        width, height = self.size
        if factor is None and out is not None:
            out = out if isinstance(out, Surface) else Surface(out)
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
        pixels = output_pixels(out, *self.size, format.dtype, byteorder)
        convert_into(Raster(pixels, format), self._raster, rounding, dither, swap)
        return pixels.tobytes() if out is None else out

    def to_array(self, order: str = "RGBA") -> Pixels:
        """A `(height, width, 3 or 4)` copy in bytes, with straight alpha. An `order` without `A` leaves alpha out."""
        return channels.to_array(self._raster, order)

    def to_pillow(self) -> "Image.Image":
        """A copy in mode `RGBA`; or `RGB` if the format has no alpha, or `P` if this is indexed."""
        from inkblit.interop.pillow import to_pillow

        return to_pillow(self._raster)

    def save(self, path: str | os.PathLike[str], *, pitch: int | None = None, byteorder: str = "little") -> None:
        """Write an image file of the type that the name ends in. A failure leaves an old file whole.

        `.raw` and `.bin` get the packed words alone, in rows `pitch` bytes apart.
        """
        from inkblit.files import save

        save(self._raster, path, pitch, byteorder)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Pixels:
        return np.array(self.pixels, dtype, copy=copy)

    def _repr_png_(self) -> bytes | None:
        """The picture that Jupyter shows."""
        from inkblit.interop.pillow import png_bytes

        return None if 0 in self.size else png_bytes(self._raster)

    def _target(self) -> Raster:
        raster = self._raster
        if raster.palette is not None:
            raise ValueError("an indexed surface is a source only: convert it to draw on it")
        check_writable(raster.pixels)
        return raster


def load(
    path: str | os.PathLike[str] | IO[bytes],
    *,
    native: bool = False,
    size: tuple[int, int] | None = None,
    format: Format | str | None = None,
    pitch: int | None = None,
    offset: int = 0,
    byteorder: str = "little",
) -> Surface:
    """Read an image file as an `argb8888` surface or, with `native`, with its own masks or palette indices.

    With `size` and `format`, the file is a raw dump: rows `pitch` bytes apart, from byte `offset` on.
    """
    from inkblit import files

    return _surface_of(files.load(path, native, size, format, pitch, offset, byteorder))


def _surface_of(raster: Raster) -> Surface:
    surface = Surface.__new__(Surface)
    surface._raster = raster
    return surface


def _restore(
    pixels: Pixels, format: Format, palette: Pixels | None, frozen: dict[str, Any] | None, writable: bool
) -> Surface:
    # Out-of-band pickling, which Dask uses, may hand back read-only memory.
    pixels = np.require(pixels, requirements="W") if writable else pixels
    palette = None if palette is None else np.require(palette, requirements="W")
    surface = Surface(pixels, format, palette=palette)
    return surface if frozen is None else surface.freeze(**frozen)
