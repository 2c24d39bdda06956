"""`Surface`: a picture in memory that can be drawn on and drawn from."""

import os
import sys
from collections.abc import Iterable
from copy import deepcopy
from typing import IO, TYPE_CHECKING, Any, Literal, TypeVar, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from inkblit.batch import Batch
from inkblit.drawing import geometry
from inkblit.drawing.arguments import (
    BlitOptions,
    Buffer,
    ColorLike,
    KeyLike,
    MaybeNone,
    Options,
    Pairs,
    Picture,
    PointLike,
    PygameSurface,
    RectLike,
)
from inkblit.drawing.buffers import Pixels
from inkblit.drawing.converting import convert_into, copied, defaults_in
from inkblit.drawing.correcting import corrected
from inkblit.drawing.frozen import Frozen
from inkblit.drawing.geometry import Rect
from inkblit.drawing.plan import draw_in_parts
from inkblit.drawing.pygame import PygamePixels
from inkblit.drawing.raster import Defaults, Raster
from inkblit.drawing.resizing import Stretched, resize_into
from inkblit.drawing.settings import source_key
from inkblit.drawing.single import blit, blit_few, fill, with_flips
from inkblit.drawing.source import Source, is_pygame
from inkblit.drawing.sprites import many_sprites
from inkblit.drawing.wrapping import buffer_pixels, new_pixels, output_pixels, palette_array, wrap
from inkblit.formats import Format, find_format
from inkblit.interop import channels
from inkblit.mode import Mode
from inkblit.options import Choice, Color, whole_number

if TYPE_CHECKING:
    import pygame
    from PIL import Image

B = TypeVar("B", bound=Buffer)
ByteOrder = Literal["little", "big"]
Rounding = Literal["truncate", "nearest"]
Dither = Literal["bayer", "psx"] | None


class Surface(Source):
    """Wraps pixels without copying them. They may be:

    - a `(height, width)` array of uint32 (`argb8888`) or uint16 (`rgb565`), unless `format` says otherwise;
    - the same of uint8, with a one-byte `format` such as `"rgb332"`;
    - the same of uint8 indices, with a `palette`, whose words are `argb8888` unless `palette_format` says;
    - a `(height, width, 3 or 4)` array of uint8, with the `order` of its bytes, such as `"RGBA"` or `"BGR"`;
    - a pygame Surface, whose colour key, alpha and clip then apply as they do in pygame.
    """

    # Pillow and pygame are imported on first use, so that a program which only draws loads neither.

    def __init__(
        self,
        pixels: Pixels | PygameSurface,
        format: Format | str | None = None,
        *,
        palette: ArrayLike | None = None,
        palette_format: Format | str | None = None,
        order: str | None = None,
    ) -> None:
        if not is_pygame(pixels):
            super().__init__(wrap(pixels, format, palette, order, palette_format))
        elif palette is None and palette_format is None and order is None:
            self._owner = pixels
            super().__init__(PygamePixels(pixels, None if format is None else find_format(format)))
        else:
            raise TypeError("a pygame Surface has its own masks or palette, so it takes no order or palette")

    @classmethod
    def new(cls, size: PointLike, format: Format | str = "xrgb8888", color: ColorLike = 0) -> "Surface":
        """A surface of `(width, height)` pixels, filled with `color`."""
        surface = Surface(new_pixels(*geometry.size(size), find_format(format).dtype), format)
        if Color().check(color) != (0,):
            surface.fill(color)
        return surface

    @staticmethod
    def from_buffer(
        buffer: Buffer,
        size: tuple[int, int],
        format: Format | str | None = None,
        *,
        pitch: int | None = None,
        offset: int = 0,
        palette: ArrayLike | None = None,
        palette_format: Format | str | None = None,
    ) -> "Surface":
        """Share a buffer's rows, `pitch` bytes apart from byte `offset` on. A negative pitch means bottom up."""
        if format is None and palette is None:
            raise TypeError("a buffer needs a format, or a palette if it holds indices")
        dtype = find_format(format).dtype if format is not None and palette is None else np.dtype(np.uint8)
        pixels = buffer_pixels(buffer, *geometry.size(size), dtype, pitch, offset)
        return Surface(pixels, format, palette=palette, palette_format=palette_format)

    @staticmethod
    def from_array(array: ArrayLike, order: str) -> "Surface":
        """An `argb8888` copy of `(height, width, 3 or 4)` bytes in an `order` such as `"RGB"` or `"BGRA"`."""
        return _surface_of(channels.from_array(array, order))

    @staticmethod
    def from_pillow(image: "Image.Image", *, native: bool = False) -> "Surface":
        """An `argb8888` copy of a Pillow image of any mode. With `native`, a palette image keeps its indices."""
        from inkblit.interop.pillow import from_pillow

        return _surface_of(from_pillow(image, native))

    @property
    def pixels(self) -> Pixels:
        """The packed words, the indices, or three bytes for each pixel, shared. Of a pygame Surface it is a view that
        locks it while it lives, and of a window a read-only copy.
        """
        raster = self._raster
        if self._pygame is None or not raster.pixels.size:
            return raster.pixels
        if not self._pygame.is_borrowed:
            return self._pygame.view()
        pixels = copied(self).pixels
        pixels.flags.writeable = False
        return pixels

    @property
    def palette(self) -> Pixels | MaybeNone:
        """An indexed surface's colours, as words of `format`, or else `None`. Edit them in place, or assign others."""
        return self._raster.palette

    @palette.setter
    def palette(self, colors: ArrayLike) -> None:
        if self.palette is None:
            raise ValueError(f"{self} holds packed pixels, so it cannot take a palette")
        if self._pygame:
            raise ValueError("this palette is the pygame Surface's: change it with set_palette")
        self._last = self._last.with_palette(palette_array(colors, self.format))

    def __reduce__(self) -> tuple[Any, ...]:
        raster = copied(self) if self._pygame or self._last.pixels.ndim == 3 else self._last
        frozen = {"key": raster.key} if isinstance(raster, Frozen) else None
        writable, defaults = raster.pixels.flags.writeable, raster.kind.defaults
        return _restore, (raster.pixels, raster.format, raster.palette, frozen, writable, defaults)

    def __copy__(self) -> "Surface":
        return deepcopy(self)  # as for an array or a pygame Surface, the pixels are the thing itself

    # Drawing

    def blit(
        self,
        src: Picture,
        position: PointLike = (0, 0),
        mode: Mode | str = "exact.over",
        *,
        area: RectLike | None = None,
        flip_x: bool = False,
        flip_y: bool = False,
        **options: Unpack[BlitOptions],
    ) -> Rect:
        """Draw `src` with its `origin`, by default its top left corner, at `position`. Returns the drawn rectangle.

        `area` is cut from the source first. That is then flipped, scaled, turned, and clipped to this surface.
        """
        given: Any = options if flip_x is False and flip_y is False else with_flips(options, flip_x, flip_y)
        return blit(self, src, position, mode, area, given)

    def blits(
        self,
        src: Picture | Iterable[Picture] | Pairs,
        positions: Iterable[PointLike] | None = None,
        mode: Mode | str = "exact.over",
        *,
        area: RectLike | Iterable[RectLike | None] | None = None,
        flip_x: bool | Iterable[bool] = False,
        flip_y: bool | Iterable[bool] = False,
        **options: Unpack[BlitOptions],
    ) -> None:
        """`blit` at each of N `positions`, in order; or, with none, each `(image, position)` or
        `(image, position, area)` in `src`.

        `src`, `area`, the flips, `origin` and the options that are one number take either one value or N. A bad row
        is an error that names it, before anything is drawn.
        """
        given = with_flips(options, flip_x, flip_y)
        src = tuple(src) if type(src) is list else src
        if area is None and not given and blit_few(self, src, positions, mode):
            return
        draw_in_parts(self, many_sprites(src, positions, mode, area, given))

    def draw(self, batch: Batch) -> None:
        """Draw all that is in `batch`, in one pass over this surface."""
        if not isinstance(batch, Batch):
            raise TypeError(f"draw takes a Batch, not {type(batch).__name__}")
        batch._draw_on(self)

    def fill(
        self, color: ColorLike, area: RectLike | None = None, mode: Mode | str | None = None, **options: Unpack[Options]
    ) -> Rect:
        """Set `area`, clipped, to `color`, or with a `mode`, draw the colour through it. On indices it is an index."""
        if self._pygame and isinstance(color, int) and -(1 << 31) <= color < 0:  # pygame's map_rgb is signed
            color = self._pygame.surface.unmap_rgb(color)
        return fill(self, color, area, mode, options)

    # Other surfaces from this one

    def subsurface(self, area: RectLike) -> "Surface":
        """A part of this surface that shares its pixels. Drawing on it is clipped to it."""
        part = _surface_of(self._pixels_in(geometry.part_of(self.size, area)))
        if self._pygame:
            part._owner = self._owner
        return part

    def copy(self) -> "Surface":
        """A writable copy, with its own palette if this has one."""
        return _surface_of(copied(self))

    def freeze(self, key: KeyLike = None) -> "Surface":
        """A read-only copy that knows where it is clear, so that drawing it costs only its visible pixels.

        Clear means alpha 0 or, with `key`, that colour or index; then draw it with the same `key`.
        """
        kind = self._raster.kind
        key = dict(kind.defaults).get("key") if key is None else key
        return _surface_of(Frozen(self._plain(), None if key is None else source_key(kind, key), kind.defaults))

    def convert(
        self,
        format: Format | str | None = None,
        *,
        out: "Surface | Pixels | None" = None,
        rounding: Rounding = "truncate",
        dither: Dither = None,
        table: ArrayLike | None = None,
    ) -> "Surface":
        """This picture in another format: in a new surface, or in `out`, a surface or an array of its size.

        Fields widen by repeating their bits and narrow by dropping the low ones, as the engines do. The
        alternatives are `rounding="nearest"`, and `dither="bayer"` or `"psx"`. A `table` has a `0xAARRGGBB` colour
        for each value of an 8- or 16-bit pixel, and stands in for it as a palette does for an index.
        """
        shown = self._through(table)
        result = shown._output(self.size, format, out)
        convert_into(result, shown, rounding, dither)
        return result

    def upscale(
        self, factor: int | None = None, *, out: "Surface | Pixels | None" = None, table: ArrayLike | None = None
    ) -> "Surface":
        """Repeat each pixel `factor` times each way, or as often as fills `out`, which may have any format."""
        (width, height), shown = self.size, self._through(table)
        if factor is None and out is not None:
            out = out if isinstance(out, Surface) else Surface(out)
            across, down = out.size[0] // max(width, 1) or 1, out.size[1] // max(height, 1) or 1
        else:
            across = down = whole_number("factor", factor, 1, 1 << 16)
        result = shown._output((width * across, height * down), shown.format if out is None else None, out)
        convert_into(result, Stretched(shown, result.size))
        return result

    def resize(
        self,
        size: PointLike | None = None,
        *,
        out: "Surface | Pixels | None" = None,
        filter: Literal["nearest", "linear"] = "nearest",
        fit: Literal["stretch", "contain", "whole"] = "stretch",
        table: ArrayLike | None = None,
    ) -> "Surface":
        """This picture at another `size`: in a new surface, or in `out`, which may have any format.

        `fit="contain"` keeps its shape between black bars, and `"whole"` does so at the largest whole multiple
        that fits. `"linear"` averages all the pixels that it shrinks.
        """
        if size is None and out is None:
            raise TypeError("give a size to resize to, or out")
        out = out if out is None or isinstance(out, Surface) else Surface(out)
        wanted = out.size if out is not None and size is None else geometry.size(size)
        shown = self._through(table)
        keyed = filter == "linear" and "key" in dict(shown._raster.kind.defaults)
        result = shown._output(wanted, None if out is not None else "argb8888" if keyed else shown.format, out)
        resize_into(result, shown, filter, fit)
        return result

    def _through(self, table: ArrayLike | None) -> "Surface":
        """For reading only."""
        return self if table is None else _surface_of(corrected(self._plain(), table))

    def _output(self, size: tuple[int, int], format: Format | str | None, out: Any) -> "Surface":
        if out is None:
            if format is None:
                raise TypeError("give a format to convert to, or out")
            format = find_format(format)
            pixels = new_pixels(*size, format.dtype, cleared=False)
            return _surface_of(Raster(pixels, format, None, defaults_in(format, self._raster)))
        result = out if isinstance(out, Surface) else Surface(out, format)
        if result.size != size or (format is not None and find_format(format) != result.format):
            raise ValueError(f"out is {result}, but must be {size[0]}x{size[1]} {format or ''}".strip())
        return result

    # Output

    @overload
    def tobytes(
        self,
        format: Format | str | None = None,
        *,
        byteorder: ByteOrder = "little",
        out: None = None,
        rounding: Rounding = "truncate",
        dither: Dither = None,
        table: ArrayLike | None = None,
    ) -> bytes: ...
    @overload
    def tobytes(
        self,
        format: Format | str | None = None,
        *,
        byteorder: ByteOrder = "little",
        out: B,
        rounding: Rounding = "truncate",
        dither: Dither = None,
        table: ArrayLike | None = None,
    ) -> B: ...
    def tobytes(
        self,
        format: Format | str | None = None,
        *,
        byteorder: ByteOrder = "little",
        out: Buffer | None = None,
        rounding: Rounding = "truncate",
        dither: Dither = None,
        table: ArrayLike | None = None,
    ) -> Buffer:
        """The rows as words of `format`, in `"little"` or `"big"` byte order, with no padding.

        Returns `bytes`, or fills and returns `out`: any writable buffer of exactly that size.
        """
        shown = self._through(table)
        format = shown.format if format is None else find_format(format)
        swap = Choice("byteorder", ("little", "big")).check(byteorder) != sys.byteorder
        pixels = output_pixels(out, *self.size, format.dtype, byteorder)
        convert_into(Source(Raster(pixels, format)), Source(shown._steady()), rounding, dither, swap)
        return pixels.tobytes() if out is None else out

    def to_array(self, order: str = "RGBA", out: Pixels | None = None, *, table: ArrayLike | None = None) -> Pixels:
        """A `(height, width, 3 or 4)` copy in bytes, with straight alpha, in a new array or in `out`.

        An `order` without `A` leaves alpha out.
        """
        shown = self._through(table)
        return channels.to_array((shown._key_cleared() if "A" in str(order) else shown)._steady(), order, out)

    def to_pillow(self) -> "Image.Image":
        """A copy in mode `RGBA`; or `RGB` if it has no alpha or colour key, or `P` if this is indexed."""
        from inkblit.interop.pillow import to_pillow

        return to_pillow(self._key_cleared()._plain())

    def to_pygame(self) -> "pygame.Surface":
        """A copy as a 32-bit pygame Surface, with per-pixel alpha if this has alpha or a colour key."""
        import pygame

        defaults = dict(self._raster.kind.defaults)
        result = pygame.Surface(self.size, pygame.SRCALPHA if self.format.alpha or "key" in defaults else 0, 32)
        self.convert(out=Surface(result))
        if "opacity" in defaults:
            result.set_alpha(defaults["opacity"])
        return result

    def save(self, path: str | os.PathLike[str], *, pitch: int | None = None, byteorder: str = "little") -> None:
        """Write an image file of the type that the name ends in. A failure leaves an old file whole.

        `.raw` and `.bin` get the packed words alone, in rows `pitch` bytes apart.
        """
        from inkblit.files import save
        from inkblit.support.outputs import is_raw

        save((self if is_raw(path) else self._key_cleared())._plain(), path, pitch, byteorder)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Pixels:
        return np.array(self.pixels, dtype, copy=copy)

    def _repr_png_(self) -> bytes | None:
        """The picture that Jupyter shows."""
        from inkblit.interop.pillow import png_bytes

        return None if 0 in self.size else png_bytes(self._key_cleared()._plain())

    def _key_cleared(self) -> "Surface":
        """With a pygame Surface's colour key as alpha. Indices stay, and the key's colour becomes clear."""
        key = dict(self._raster.kind.defaults).get("key")
        if key is None:
            return self
        if self.palette is None:
            return self.convert("argb8888")
        cleared = self.copy()
        cleared.palette[key : key + 1] &= self.format.color_mask
        return cleared

    def _plain(self) -> Raster:
        """`_steady`, as whole words that NumPy can read."""
        raster = self._steady()
        return copied(Source(raster)) if raster.pixels.ndim == 3 else raster

    def _steady(self) -> Raster:
        """Its pixels alone, in memory that stays whatever pygame does meanwhile."""
        raster = copied(self) if self._raster.volatile else self._raster
        is_plain = not (raster.kind.defaults or raster.image.source_checks)
        return raster if is_plain else Raster(raster.pixels, raster.format, raster.palette)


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


def _surface_of(pixels: Raster | PygamePixels) -> Surface:
    surface = Surface.__new__(Surface)
    Source.__init__(surface, pixels)
    return surface


def _restore(
    pixels: Pixels,
    format: Format,
    palette: Pixels | None,
    frozen: dict[str, Any] | None,
    writable: bool,
    defaults: Defaults = (),
) -> Surface:
    # Out-of-band pickling, which Dask uses, may hand back read-only memory.
    pixels = np.require(pixels, requirements="W") if writable else pixels
    palette = None if palette is None else np.require(palette, requirements="W")
    surface = _surface_of(Raster(pixels, format, palette, defaults))
    return surface if frozen is None else surface.freeze(**frozen)
