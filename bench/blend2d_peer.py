"""Blend2D, called from C. `blend2d_peer.c` is linked with the library that is in its wheel."""

import subprocess
import tempfile
import weakref
from ctypes import CDLL, c_int, c_ssize_t, c_void_p
from functools import cache, partial
from pathlib import Path

import blend2d
import numpy as np

from bench import IS_HELD_TO_AVX2
from bench.race import Peer


def _linked():
    source, library = Path(__file__).with_suffix(".c"), Path(blend2d.__file__).with_name("libblend2d.a")
    with tempfile.TemporaryDirectory() as folder:
        built = Path(folder, "peer.so")
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-o", built, source, library, "-lstdc++", "-lm"], check=True)
        return CDLL(built)


_C = _linked()
_C.new_image.restype, _C.new_image.argtypes = c_void_p, [c_int, c_int, c_int, c_void_p, c_ssize_t]
_C.new_context.restype, _C.new_context.argtypes = c_void_p, [c_void_p, *[c_int] * 4]
_C.end_context.argtypes, _C.draw.argtypes = [c_void_p], [c_void_p, c_int, *[c_void_p] * 3]


class _Image:
    """A premultiplied copy."""

    def __init__(self, surface):
        self.surface = surface.convert("pargb8888" if surface.format.alpha else "xrgb8888")
        if not surface.format.alpha:
            self.surface.pixels[:] |= 0xFF000000  # some operators read the spare byte as alpha
        pixels, format = self.surface.pixels, blend2d.BLFormat["PRGB32" if surface.format.alpha else "XRGB32"]
        self.at = _C.new_image(*surface.size, format.value, pixels.ctypes.data, pixels.strides[0])
        assert self.at


def draws(dst, pairs, mode="over", *, matrices=None, linear=False, threads=0):
    """`pairs` are `(source, position)`. Each of `matrices` is six numbers, in Blend2D's order."""
    screen, image_of = _Image(dst), cache(_Image)
    operator = blend2d.BLCompOp[{"over": "SRC_OVER", "add": "PLUS"}.get(mode, mode.upper())]
    columns = (
        np.array([image_of(src).at for src, _ in pairs], np.uintp),
        np.array([at for _, at in pairs], np.int32),
        None if matrices is None else np.array(matrices, np.float64),
    )
    addresses = [None if column is None else column.ctypes.data for column in columns]

    def drawing(threads):
        context = _C.new_context(screen.at, operator.value, linear, threads, IS_HELD_TO_AVX2)
        call = partial(_C.draw, context, len(pairs), *addresses)
        weakref.finalize(call, lambda keep_alive=(screen, image_of, columns): _C.end_context(context))
        return call

    return Peer(drawing(0), lambda: screen.surface, drawing(threads) if threads else None)
