"""Draws on memory with an unreadable page before and after every row. A stray access kills the process."""

import ctypes
import functools
import itertools
import mmap

import numpy as np

import inkblit as ib
from tests import reference
from tests.video import draws as video_draws

PAGE, CANARY = mmap.PAGESIZE, 0xA5
_libc = ctypes.CDLL(None, use_errno=True)


def _forbid(memory, page):
    failed = _libc.mprotect(ctypes.c_void_p(memory.ctypes.data + page * PAGE), ctypes.c_size_t(PAGE), 0)
    assert not failed, ctypes.get_errno()


class Pages:
    """Rows that each lie hard against one end of their page, or one byte from it."""

    def __init__(self, height, at_end, slack):
        memory = np.frombuffer(mmap.mmap(-1, (2 * height + 1) * PAGE), np.uint8)
        for page in range(0, 2 * height + 1, 2):
            _forbid(memory, page)
        self.pages, self.at_end, self.slack = memory.reshape(-1, PAGE)[1::2], at_end, slack

    def hold(self, array):
        size = array.shape[1] * array.itemsize
        start = PAGE - size - self.slack if self.at_end else self.slack
        self.pages[...], self.used = CANARY, np.s_[start : start + size]
        view = self.pages[: len(array), self.used].view(array.dtype)
        view[...] = array
        return view

    def untouched(self):
        return np.all(np.delete(self.pages, self.used, axis=1) == CANARY)


def interfaces(mode, format, src_format):
    """Ways to draw, each given the destination, the source, indices, a palette and a plane."""
    span = ib.span_function(mode, format, src_format=src_format, masked=True)

    def in_batch(screen, src):
        batch = ib.Batch()
        batch.blits(src, [(0, 0), (-3, 1)], mode)
        batch.blits(src, [(0, 0)] * 70, mode)  # enough to hide each other
        batch.fill(0x80123456, mode=mode)
        screen.draw(batch)

    def in_tiles(screen, src):
        if src.size[0]:
            tile = (8 if src.size[0] % 8 == 0 else 1, src.size[1])
            cells = np.arange(src.size[0] // tile[0])[None]
            screen.blit(ib.Tilemap(src, tile, cells, scroll=(3, 1), flip_x=cells % 2), mode=mode)

    def turned(screen, src):
        for wrap in (False, True) if src.size[0] else ():
            screen.blit(ib.Affine(src, [[1.1, 0.4, -2], [0.1, 1, -1]], src.size, wrap=wrap), mode=mode)
        for filter in ("nearest", "linear"):
            screen.blits(src, [(1.5, 1), (0, 3)], mode, angle=[170, 2], scale=[1.3, 0.9], filter=filter)

    def enlarged(screen, src):
        width, height = src.size
        if width % 2 == 0:
            src.subsurface((width // 2, 0, width // 2, height)).upscale(out=screen)
        for filter in ("nearest", "linear") if width else ():
            src.resize(out=screen.subsurface((0, 1, width // 3, 2)), filter=filter)
            src.subsurface((width // 4, 0, width - width // 4, 3)).resize(out=screen, filter=filter)

    return [
        lambda d, s, *_: ib.blend(d.pixels, s.pixels, mode, format=format, src_format=src_format, out=d.pixels),
        lambda d, s, *_: [d.blit(s, at, mode, key=1) for at in ((0, 0), (5, 1), (-5, -1))],
        lambda d, s, *_: [d.blit(s, at, mode, flip_x=True, flip_y=True) for at in ((0, 0), (5, 1), (-5, -1))],
        lambda d, s, *_: d.blits(s, [(0, 0), (1, -1)], mode, opacity=[9, 200]),
        lambda d, s, *_: d.blit(s.freeze(), mode=mode),
        lambda d, s, *_: in_batch(d, s),
        lambda d, s, *_: in_tiles(d, s),
        lambda d, s, *_: turned(d, s),
        lambda d, s, *_: enlarged(d, s),
        lambda d, s, *_: s.convert(out=d, dither="bayer"),
        lambda d, s, indexed, plane: d.blit(indexed, mode=mode, palette_offset=3, flip_x=True),
        lambda d, s, indexed, plane: in_tiles(d, indexed),
        lambda d, s, indexed, plane: d.blit(s, mode=mode, mask=plane, opacity=ib.Plane(plane)),
        lambda d, s, indexed, plane: d.blit(s, mode=mode, priority_plane=plane, priority=99, write_priority=True),
        lambda d, s, indexed, plane: [span(*rows) for rows in zip(d.pixels, s.pixels, plane, strict=True)],
    ]


def check_bounds(mode, format, src_format, placements=((False, 0), (True, 0), (False, 1), (True, 1))):
    """Each way must give what it gives in ordinary memory. Returns how many were compared."""
    rng, ways, count = np.random.default_rng(0), interfaces(mode, format, src_format), 0

    def drawn(way, dst, src, indices, palette, plane):
        indexed = ib.Surface(indices, palette=palette[0])
        way(ib.Surface(dst, format), ib.Surface(src, src_format), indexed, plane)
        return dst

    for at_end, slack in placements:
        memories = [Pages(3, at_end, slack) for _ in range(5)]
        for width in range(131):
            indices, plane = rng.integers(256, size=(2, 3, width), dtype=np.uint8)
            dst, src = (reference.noise(rng, (3, width), each) for each in (format, src_format))
            arrays = dst, src, indices, reference.noise(rng, (1, 100), "argb8888"), plane
            for way in ways:
                expected = drawn(way, *map(np.copy, arrays))
                assert np.array_equal(drawn(way, *map(Pages.hold, memories, arrays)), expected), (width, way)
                assert all(memory.untouched() for memory in memories), (width, way)
                count += 1
    return count


def fenced(array, at_end):
    """A contiguous copy that lies hard against an unreadable page."""
    pages = -(-array.nbytes // PAGE)
    memory = np.frombuffer(mmap.mmap(-1, (pages + 2) * PAGE), np.uint8)
    for page in (0, pages + 1):
        _forbid(memory, page)
    start = (pages + 1) * PAGE - array.nbytes if at_end else PAGE
    copy = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def check_video_bounds(numbers, settings):
    """The random draws from a console's memory, with every array fenced. Returns how many were compared."""
    for number, at_end in itertools.product(numbers, (False, True)):
        video_draws.check_draw(number, settings, functools.partial(fenced, at_end=at_end))
    return 2 * len(numbers)
