"""A pygame Surface's own pixels, with its colour key, its alpha and its clip.

A view from pygame would lock the Surface for as long as it lived, and would still dangle once a window was
resized. So this holds the address, and every draw asks pygame whether that and the rest still hold.
"""

import functools
import operator
import sys
import weakref
from array import array
from collections.abc import Callable
from typing import Any

import numpy as np

from inkblit.drawing.buffers import Pixels
from inkblit.drawing.geometry import Rect
from inkblit.drawing.raster import Defaults, Raster
from inkblit.formats import ARGB8888, Format
from inkblit.kernels.place.lists import RECT
from inkblit.kernels.records import CHECK_BYTES

Questions = list[tuple[Callable[[Any], object], Any]]
"""Each is asked of a Surface. They are written in C, so no other thread can run while compiled code asks them."""

_NO_MORE = (0, 0, 0)
"""Ends a list of `Check`s, which are written as plain tuples since a game may make new Surfaces in every frame."""
_CLOSED = "this pygame Surface is gone: its window was closed"
_ADDRESS = operator.attrgetter("_pixels_address")


@functools.cache
def _format(size: int, masks: tuple[int, ...], has_alpha: bool) -> Format:
    red, green, blue, alpha = (mask & 0xFFFFFFFF for mask in masks)
    return Format(16 if size == 2 else 32, red, green, blue, alpha * has_alpha)


class PygamePixels:
    """`part` is a rectangle of `surface` to stand for all of it. This does not keep `surface` alive."""

    def __init__(
        self, surface: Any, stated: Format | None = None, part: Rect | None = None, clips: bool = True
    ) -> None:
        self._pygame, self._surface, self.stated, self.part = sys.modules["pygame"], weakref.ref(surface), stated, part
        self._clips = clips
        RECT.set(self._pygame.Rect)
        self._answers: list[object] = []
        self._questions: list[tuple[Callable[[Any], object], weakref.ref[Any]]] = []
        self.last: Raster
        self.current()

    @property
    def surface(self) -> Any:
        return self._surface()

    def current(self) -> Raster:
        try:
            if self._answers and self._answers == [ask(owner()) for ask, owner in self._questions]:
                return self.last
            surface = self.surface
            root = surface.get_abs_parent()  # a subsurface keeps its old address when its window moves
            self.last = self._read(surface, root)
            return self._decoded(surface) if root.mustlock() else self.last
        except self._pygame.error:
            raise ValueError(_CLOSED) from None

    def unclipped(self) -> "PygamePixels":
        return PygamePixels(self.surface, self.stated, self.part, clips=False)

    def view(self) -> Pixels:
        """One that locks the Surface while it lives."""
        surface = self.surface
        root = surface.get_abs_parent()
        lock = np.frombuffer(root.get_buffer(), np.uint8)
        return self._cut(surface, _array(root, _ADDRESS(root), lock))

    @property
    def is_borrowed(self) -> bool:
        """Whether no lock can keep its memory from being freed, as for a window."""
        return self._is_borrowed(self.surface.get_abs_parent())

    def _is_borrowed(self, root: Any) -> bool:
        return bool(root is self._pygame.display.get_surface() or root.get_flags() & self._pygame.PREALLOC)

    def _read(self, surface: Any, root: Any) -> Raster:
        """The questions are asked first, so a raster that a resize on another thread has torn fails its checks."""
        kind, volatile = self._pygame.Surface, self._is_borrowed(root) or root.get_flags() & self._pygame.RLEACCELOK
        memory: Questions = [(kind.get_size, root), (kind.get_masks, root), (kind.mustlock, root)] if volatile else []
        memory.append((_ADDRESS, root))
        looks: Questions = [(kind.get_colorkey, surface), (kind.get_alpha, surface)]
        looks += [(kind.get_palette, surface)] * (root.get_bytesize() == 1)
        questions = [*looks, *memory, (kind.get_clip, surface)]
        answers, encoded = [ask(owner) for ask, owner in questions], root.mustlock()
        checks = [(id(ask), id(owner), id(answer)) for (ask, owner), answer in zip(questions, answers, strict=True)]
        if encoded:  # it has no pixels until it is locked, so this raster must never pass
            checks[-2] = *checks[-2][:2], id(None)
        as_source, as_target = [*checks[:-1], _NO_MORE], [*checks[len(looks) :], checks[1], _NO_MORE]
        both = array("q", sum(as_source + as_target, ()))
        at, pixels = both.buffer_info()[0], self._cut(surface, _array(root, _ADDRESS(root), None))
        extras = {"source_checks": at, "target_checks": at + len(as_source) * CHECK_BYTES}
        raster = self._raster(surface, pixels, (both, answers), extras)
        raster.volatile, raster.stays_writable = bool(volatile), True
        self._questions = [(ask, weakref.ref(owner)) for ask, owner in questions]
        self._answers = [] if encoded else answers
        return raster

    def _decoded(self, surface: Any) -> Raster:
        """Of a Surface that SDL has run-length encoded. It encodes it again when this raster goes."""
        raster = self._raster(surface, self.view(), None, {})
        raster.lasting = False
        return raster

    def _raster(self, surface: Any, pixels: Pixels, keeps: object, extras: dict[str, int]) -> Raster:
        size, palette = surface.get_bytesize(), None
        if size == 1:
            format = ARGB8888
            palette = np.array([c.a << 24 | c.r << 16 | c.g << 8 | c.b for c in surface.get_palette()], np.uint32)
            palette.flags.writeable = False  # it is a copy, so an edit would not reach pygame
        else:
            # Every window on macOS has an alpha mask, over bytes that mean nothing.
            format = _format(size, surface.get_abs_parent().get_masks(), surface.get_alpha() is not None)
        stated = self.stated or format
        if (stated.bits, stated.colors) != (format.bits, format.colors):
            raise ValueError(f"this pygame Surface holds {format}, not {stated}")
        clip = surface.get_clip() if self._clips else surface.get_rect()
        if self.part:
            clip = (clip.clip(self.part) if self._clips else self._pygame.Rect(self.part)).move(
                -self.part[0], -self.part[1]
            )
        edges = {"clip_left": clip.left, "clip_top": clip.top, "clip_right": clip.right, "clip_bottom": clip.bottom}
        return Raster(pixels, stated, palette, self._defaults(surface), keeps, **edges, **extras)

    def _defaults(self, surface: Any) -> Defaults:
        defaults, key, alpha = {}, surface.get_colorkey(), surface.get_alpha()
        if key is not None:
            defaults["key"] = self._key_index(surface) if surface.get_bytesize() == 1 else surface.map_rgb(key)
        if alpha not in (None, 255):
            defaults["opacity"] = alpha
        return tuple(defaults.items())

    def _key_index(self, surface: Any) -> int:
        """pygame tells only the key's colour, which other indices may have too. A copy shows which one is clear."""
        key, colors = surface.get_colorkey(), surface.get_palette()
        candidates = [index for index, color in enumerate(colors) if color[:3] == key[:3]]
        if len(candidates) > 1 and 0 not in surface.get_size():
            probe = surface.subsurface((0, 0, 1, 1)).copy()
            for index in candidates:
                probe.set_at((0, 0), index)
                if not self._pygame.mask.from_surface(probe).count():
                    return index
        return int(candidates[0] if candidates else surface.map_rgb(key))

    def _cut(self, surface: Any, pixels: Pixels) -> Pixels:
        if not (self.part or surface.get_parent()):
            return pixels
        left, top = surface.get_abs_offset()
        x, y, width, height = self.part or (0, 0, *surface.get_size())
        x, y = x + left, y + top
        if x + width > pixels.shape[1] or y + height > pixels.shape[0]:
            size, part = pixels.shape[1::-1], (x, y, width, height)
            raise ValueError(f"the window has shrunk to {size}, and no longer has the part {part}")
        return pixels[y : y + height, x : x + width]


def _array(root: Any, address: int, lock: object) -> Pixels:
    if not (address or root.mustlock() or 0 in root.get_size()):
        raise ValueError(_CLOSED)
    return np.asarray(_Memory(root, address or 1, lock))  # NumPy takes no null address, and none is read


class _Memory:
    """Describes pixels to NumPy, whose array then keeps `lock` alive."""

    def __init__(self, root: Any, address: int, lock: object) -> None:
        self.lock, step = lock, root.get_bytesize()
        shape, strides = root.get_size()[::-1], (root.get_pitch(), step)
        self.__array_interface__ = {
            "version": 3,
            "data": (address, False),
            "shape": (*shape, 3) if step == 3 else shape,
            "strides": (*strides, 1) if step == 3 else strides,
            "typestr": "|u1" if step == 3 else f"<u{step}",
        }
