"""Other libraries, each set up for its fastest path. A function gives a `Peer`, or several by name.

Whatever a peer needs first, such as premultiplying, is done beforehand and is not timed. Each gets its own
copy of the pixels, aligned as ours are.
"""

import ctypes
import os
from functools import partial

import numpy as np
import skia
from PIL import Image

import inkblit as ib
from bench import blend2d_peer
from bench.race import Peer

os.environ.update(SDL_VIDEODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")
import pygame

pygame.display.init()
pygame.display.set_mode((8, 8))

_pixman = ctypes.CDLL("libpixman-1.so.0")
_pixman.pixman_image_create_bits.restype = ctypes.c_void_p
_pixman.pixman_image_create_bits.argtypes = [*[ctypes.c_int] * 3, ctypes.c_void_p, ctypes.c_int]
_pixman.pixman_image_composite32.argtypes = [ctypes.c_int, *[ctypes.c_void_p] * 3, *[ctypes.c_int] * 8]
_PIXMAN_FORMATS = {"pargb8888": 0x20028888, "xrgb8888": 0x20020888, "rgb565": 0x10020565, "bgr555": 0x10030555}
_PIXMAN_PORTER_DUFF = "clear src dst over dst_over src_in dst_in src_out dst_out src_atop dst_atop xor plus"
_PIXMAN_BLENDS = (
    "multiply screen overlay darken lighten color_dodge color_burn hard_light soft_light difference exclusion "
    "hue saturation color luminosity"
)
_PIXMAN_OPERATORS = {"add": 12} | {
    name: code
    for names, first in ((_PIXMAN_PORTER_DUFF, 0), (_PIXMAN_BLENDS, 0x30))
    for code, name in enumerate(names.split(), first)
}
_SKIA_FORMATS = {
    "pargb8888": (skia.kBGRA_8888_ColorType, skia.kPremul_AlphaType),
    "xrgb8888": (skia.kBGRA_8888_ColorType, skia.kOpaque_AlphaType),
    "rgb565": (skia.kRGB_565_ColorType, skia.kOpaque_AlphaType),
}


_PYGAME_WAYS = ("pygame-ce", "pygame-ce premultiplied", "pygame-ce SDL2", "pygame-ce RLE")


def _premultiplied(surface):
    return surface.convert("pargb8888") if surface.format.alpha else surface.copy()


def pygame_surface(surface):
    f = surface.format
    made = pygame.Surface(surface.size, pygame.SRCALPHA if f.alpha else 0, f.bits, (f.red, f.green, f.blue, f.alpha))
    np.asarray(made.get_view("2")).T[...] = surface.pixels
    return made


def pygame_indexed(surface):
    made = pygame.Surface(surface.size, 0, 8)
    made.set_palette([pygame.Color(int(color) << 8 & 0xFFFFFFFF | 255) for color in surface.palette])
    np.asarray(made.get_view("2")).T[...] = surface.pixels
    return made


def _pygame_source(src, opacity=None, key=None, rle=False):
    image, accelerate = pygame_surface(src), pygame.RLEACCEL if rle else 0
    if opacity is not None or (rle and key is None):
        image.set_alpha(255 if opacity is None else opacity, accelerate)
    if key is not None:
        image.set_colorkey(key, accelerate)
    return image


def on_pygame(dst, method, *arguments):
    screen = pygame_surface(dst)
    return Peer(partial(getattr(screen, method), *arguments), lambda: ib.Surface(screen.copy()))


def pygame_blit(dst, src, flags=0, **how):
    return on_pygame(dst, "blit", _pygame_source(src, **how), (0, 0), None, flags)


def pygame_fblits(dst, src, positions, flags=0, **how):
    image = _pygame_source(src, **how)
    return on_pygame(dst, "fblits", [(image, tuple(position)) for position in positions.tolist()], flags)


def pygame_by_alpha(src):
    """Its four ways to blend by alpha: an image and the flags for each. An opaque source is copied."""
    if not src.format.alpha:
        return dict.fromkeys(_PYGAME_WAYS, (pygame_surface(src), 0))
    ways = (
        (pygame_surface(src), 0),
        (pygame_surface(_premultiplied(src)), pygame.BLEND_PREMULTIPLIED),
        (pygame_surface(src), pygame.BLEND_ALPHA_SDL2),
        (_pygame_source(src, rle=True), 0),
    )
    return dict(zip(_PYGAME_WAYS, ways, strict=True))


def keyed(draw, *arguments, key):
    """`pygame_blit` or `pygame_fblits` with a colour key, in both ways."""
    return {"pygame-ce": draw(*arguments, key=key), "pygame-ce RLE": draw(*arguments, key=key, rle=True)}


def _pixman_image(format, pixels):
    height, width = pixels.shape
    return _pixman.pixman_image_create_bits(format, width, height, pixels.ctypes.data, pixels.strides[0])


def pixman(dst, src, operator, opacity=None):
    both = _premultiplied(src), _premultiplied(dst)
    pixels = [np.pad(s.pixels, ((0, 0), (0, 1))) if s.pixels.strides[0] % 4 else s.pixels for s in both]
    source, screen = (_pixman_image(_PIXMAN_FORMATS[s.format], p) for s, p in zip(both, pixels, strict=True))
    mask = None
    if opacity is not None:
        _pixman.pixman_image_create_solid_fill.restype = ctypes.c_void_p
        mask = _pixman.pixman_image_create_solid_fill((ctypes.c_uint16 * 4)(0, 0, 0, opacity * 257))
    arguments = (_PIXMAN_OPERATORS[operator], source, mask, screen, 0, 0, 0, 0, 0, 0, *src.size)
    call = partial(_pixman.pixman_image_composite32, *arguments)
    return Peer(call, lambda: ib.Surface(pixels[1][:, : dst.width], both[1].format))


def skia_draw(dst, src, mode, opacity=255):
    dst, src = _premultiplied(dst), _premultiplied(src)
    if dst.format == "xrgb8888":  # it reads the spare byte as alpha
        dst.pixels[...] |= 0xFF000000
    screen, source = (
        skia.Surface.MakeRasterDirect(skia.ImageInfo.Make(*s.size, *_SKIA_FORMATS[s.format]), s.pixels)
        for s in (dst, src)
    )
    name = "SrcOver" if mode == "over" else mode.title().replace("_", "").replace("Atop", "ATop")
    paint = skia.Paint(BlendMode=getattr(skia.BlendMode, f"k{name}"), Alpha=opacity)
    canvas, image, sampling = screen.getCanvas(), source.makeImageSnapshot(), skia.SamplingOptions()
    return Peer(partial(canvas.drawImage, image, 0, 0, sampling, paint), lambda keep_alive=(src, screen): dst)


def as_bytes(surface):
    """A copy as `(height, width, bytes)`, which is what OpenCV takes."""
    return surface.copy().pixels[..., None].view(np.uint8)


def pillow_image(surface):
    return Image.fromarray(as_bytes(surface)).copy()


def pillow_paste(dst, src):
    screen, image = pillow_image(dst).convert("RGB"), pillow_image(src)
    return Peer(partial(screen.paste, image, (0, 0), image), lambda: ib.Surface.from_array(np.array(screen), "BGR"))


def pillow_composite(dst, src):
    back, front = pillow_image(dst), pillow_image(src)
    return lambda: Image.alpha_composite(back, front)


def opencv(function, *arguments, **options):
    call = partial(function, *arguments, **options)
    return Peer(call, threaded=call)


def opencv_in_place(function, dst, src):
    screen = as_bytes(dst)
    peer = opencv(function, screen, as_bytes(src), screen)
    peer.picture = lambda: ib.Surface(screen.view(dst.pixels.dtype)[..., 0], dst.format)
    return peer


def blending(dst, src, mode="over"):
    """Everyone who can do a blend that is weighted by the source's alpha."""
    peers = {"pixman": pixman(dst, src, mode), "Skia": skia_draw(dst, src, mode)}
    if dst.format.bits == 32 and mode not in ("hue", "saturation", "color", "luminosity"):
        peers["Blend2D"] = blend2d_peer.draws(dst, [(src, (0, 0))], mode)
    if mode == "over":
        for name, (image, flags) in pygame_by_alpha(src).items():
            peers[name] = on_pygame(dst, "blit", image, (0, 0), None, flags)
        peers |= {"Pillow": pillow_paste(dst, src)} if dst.format.bits == 32 else {}
    return peers


def crowd(dst, src, positions):
    """Everyone who can draw many alpha sprites quickly from a ready-made list."""
    places = list(map(tuple, positions.tolist()))
    peers = {
        name: on_pygame(dst, "fblits", [(image, at) for at in places], flags)
        for name, (image, flags) in pygame_by_alpha(src).items()
    }
    if dst.format.bits == 32:
        peers["Blend2D"] = blend2d_peer.draws(dst, [(src, at) for at in places])
    return peers


def stack(dst, layers):
    """The same for a few large `(source, position)` pairs."""
    prepared = [(pygame_by_alpha(src), at) for src, at in layers]
    peers = {
        name: on_pygame(dst, "blits", [(ways[name][0], at, None, ways[name][1]) for ways, at in prepared], False)
        for name in _PYGAME_WAYS
    }
    return peers | {"Blend2D": blend2d_peer.draws(dst, layers)}
