"""Every family of mode, kind of format and interface, at sizes that nothing was tuned for."""

import itertools
from dataclasses import asdict
from functools import cache, partial
from statistics import geometric_mean

import cv2
import numba
import numpy as np
import pytest

import inkblit as ib
from bench import peers
from bench.content import noise, patchy, scattered, screen, surface
from bench.peers import pygame
from bench.race import Heat, contenders, race

SIZES = [(3, 3), (37, 19), (1, 4000), (333, 777), (3840, 2160)]
FORMATS = ["xrgb8888", "argb8888", "rgb565"]
LARGE = 50_000


def flagged(flags, **how):
    return lambda dst, src: {"pygame-ce": peers.pygame_blit(dst, src, flags, **how)}


def adding(dst, src):
    opencv = {"OpenCV": peers.opencv_in_place(cv2.add, dst, src)} if dst.format.bits == 32 else {}
    return flagged(pygame.BLEND_RGB_ADD)(dst, src) | opencv


def weighted(name):
    return partial(peers.blending, mode=name)


# A mode, its options, whether its source has the screen's format, and who does the nearest job.
FAMILIES = [
    ("exact.over", {}, False, weighted("over")),
    ("exact.multiply", {}, False, weighted("multiply")),
    ("kirikiri.alpha", {}, False, weighted("over")),
    ("kirikiri.ps_soft_light", {}, False, weighted("soft_light")),
    ("sphere.image_blend", {"color": 0xC0FFFFFF}, False, flagged(0, opacity=0xC0)),
    ("mmf2.semi_transparent", {"transparency": 40}, False, flagged(0, opacity=175)),
    ("directdraw.additive", {}, True, adding),
    ("directdraw.multiplicative", {}, True, flagged(pygame.BLEND_RGB_MULT)),
    ("directdraw.copy", {"key": 0}, True, partial(peers.keyed, peers.pygame_blit, key=0)),
    ("gba.alpha", {"eva": 6, "evb": 10}, True, flagged(0, opacity=96)),
]


@cache
def by_spans(span):
    @numba.njit
    def render(back, front):
        for y in range(len(back)):
            span(back[y], front[y])

    return render


@cache
def span_for(mode, format, src_format, **options):
    return ib.span_function(mode, format, src_format=src_format, **options)


def family_heats(size):
    for format, (mode, options, alike, find_rivals) in itertools.product(FORMATS, FAMILIES):
        dst, src = screen(size, format), surface(patchy(size), format if alike else "argb8888")
        rivals, formats = contenders(find_rivals(dst, src), within=1.1), {"format": format, "src_format": src.format}
        batch = ib.Batch()
        batch.blit(src, mode=mode, **options)
        calls = {
            "blend": partial(ib.blend, dst.pixels, src.pixels, mode, out=dst.pixels, **formats, **options),
            "blit": partial(dst.blit, src, mode=mode, **options),
            "blits": partial(dst.blits, src, np.zeros((1, 2), int), mode, **options),
            "draw": partial(dst.draw, batch),
            "span": partial(by_spans(span_for(mode, **formats, **options)), dst.pixels, src.pixels),
        }
        for interface, call in calls.items():
            yield Heat(f"{interface}: {mode} on {format}", call, rivals)


def cropped(surface):
    """The same pixels inside a larger picture, starting one byte off."""
    (height, width), dtype = surface.pixels.shape, surface.pixels.dtype
    view = np.zeros((height + 2) * (width + 3) * dtype.itemsize + 1, np.uint8)[1:].view(dtype).reshape(height + 2, -1)
    view[1:-1, 2:-1] = surface.pixels
    return ib.Surface(view[1:-1, 2:-1], surface.format)


def feature_heats(size):
    for format in ("xrgb8888", "rgb565"):
        dst, src, plain = screen(size, format), surface(patchy(size)), screen(size, format)
        window, image, picture = map(peers.pygame_surface, (dst, src, plain))
        over = contenders(peers.blending(dst, src), within=1.1)
        indices = ib.Surface(noise(size).astype(np.uint8), palette=noise((256, 1))[0] | 0xFF000000)
        paletted, keyed = peers.pygame_indexed(indices), peers.pygame_indexed(indices)
        keyed.set_colorkey(0)
        encoded = peers.pygame_indexed(indices)
        encoded.set_colorkey(0, pygame.RLEACCEL)
        mask, turned = src.pixels >> 31 != 0, screen(size[::-1], format).pixels.T
        small = screen((size[0] // 3 or 1, size[1] // 3), format)
        large = screen((small.size[0] * 3, small.size[1] * 3), format)
        theirs = [peers.pygame_surface(each) for each in (small, large)]
        jobs = {
            "cropped and unaligned": (partial(cropped(dst).blit, cropped(src)), over),
            "flipped": (
                partial(dst.blit, src, flip_x=True, flip_y=True),
                lambda window=window, image=image: window.blit(pygame.transform.flip(image, True, True)),
            ),
            "indexed": (partial(dst.blit, indices, mode="directdraw.copy"), partial(window.blit, paletted)),
            "indexed and keyed": (
                partial(dst.blit, indices, key=0),
                {"pygame-ce": partial(window.blit, keyed), "pygame-ce RLE": partial(window.blit, encoded)},
            ),
            "masked copy": (
                partial(dst.blit, plain, mode="directdraw.copy", mask=mask),
                {"OpenCV": peers.opencv(cv2.copyTo, peers.as_bytes(plain), mask.view(np.uint8), peers.as_bytes(dst))},
            ),
            "transposed copy": (
                partial(dst.blit, ib.Surface(turned, format), mode="directdraw.copy"),
                {
                    "OpenCV": peers.opencv(
                        cv2.transpose,
                        turned.T.view(f"i{turned.itemsize}"),
                        dst.copy().pixels.view(f"i{turned.itemsize}"),
                    )
                },
            ),
            "opaque blit": (partial(dst.blit, plain), partial(window.blit, picture)),
            "fill": (partial(dst.fill, 0xFF102030), partial(window.fill, (16, 32, 48))),
            "tint": (
                partial(dst.fill, 0xFF102030, mode="directdraw.additive"),
                partial(window.fill, (16, 32, 48), special_flags=pygame.BLEND_RGB_ADD),
            ),
            "scroll onto itself": (partial(dst.blit, dst, (0, 1), "directdraw.copy"), partial(window.scroll, 0, 1)),
            "upscale by 3": (
                partial(small.upscale, out=large),
                partial(pygame.transform.scale, theirs[0], large.size, theirs[1]),
            ),
            "convert to a new surface": (partial(src.convert, format), partial(image.convert, window)),
            "blend to a new array": (
                partial(ib.blend, dst.pixels, src.pixels, format=format),
                lambda window=window, image=image: window.copy().blit(image),
            ),
        }
        if size[0] * size[1] < LARGE:
            frame, positions = screen((999, 555), format), scattered(500, (999, 555), min(size))
            jobs["500 sprites"] = (partial(frame.blits, src, positions), peers.crowd(frame, src, positions))
        for name, (ours, rival) in jobs.items():
            yield Heat(f"{name} on {format}", ours, rival if isinstance(rival, dict) else {"pygame-ce": rival})


def survey(size):
    for heat in itertools.chain(family_heats(size), feature_heats(size)):
        result = race(heat, rounds=3, seconds=0.002)
        is_close = size[0] * size[1] >= LARGE and 0.8 < result.ratio < 1.1
        yield race(heat) if is_close else result  # a longer race settles it


@pytest.mark.parametrize("size", SIZES, ids=lambda size: f"{size[0]}x{size[1]}")
def test_corners(benchmark, report, size):
    results = sorted(benchmark.pedantic(lambda: list(survey(size)), rounds=1), key=lambda result: result.ratio)
    alone, mean = geometric_mean(r.alone_ratio for r in results), geometric_mean(r.ratio for r in results)
    is_large, behind = size[0] * size[1] >= LARGE, [r for r in results if r.ratio < 1]
    measured = f"{alone:.1f}x on one thread, {mean:.1f}x with threads; {len(behind)} behind a peer"
    inputs = [f"{r.name} ({r.ratio:.2f}x {r.fastest()})" for r in behind if is_large]
    measured += f", the furthest being {inputs[0]}" if inputs else ""
    job, target = f"{len(results)} untuned jobs at {size[0]}x{size[1]}", "none behind" if is_large else "none"
    report(job, measured, target, not (is_large and behind), inputs=inputs, heats=list(map(asdict, results)))
