"""Other libraries, each set up for its fastest path. Every function returns a call to time.

Whatever a peer needs first, such as premultiplying, is done beforehand and is not timed. Each gets its own
copy of the pixels, aligned as ours are.
"""

import ctypes
import os

import cv2
import numpy as np
import skia
from PIL import Image

os.environ.update(SDL_VIDEODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")
import pygame

pygame.display.init()
pygame.display.set_mode((8, 8))

_pixman = ctypes.CDLL("libpixman-1.so.0")
_pixman.pixman_image_create_bits.restype = ctypes.c_void_p
_pixman.pixman_image_create_bits.argtypes = [*[ctypes.c_int] * 3, ctypes.c_void_p, ctypes.c_int]
_pixman.pixman_image_composite32.argtypes = [ctypes.c_int, *[ctypes.c_void_p] * 3, *[ctypes.c_int] * 8]
_PIXMAN_FORMATS = {"pargb8888": 0x20028888, "xrgb8888": 0x20020888, "rgb565": 0x10020565, "bgr555": 0x10030555}
_PIXMAN_OPERATORS = {
    "src": 1,
    "over": 3,
    "add": 12,
    "multiply": 0x30,
    "screen": 0x31,
    "overlay": 0x32,
    "color_dodge": 0x35,
    "hard_light": 0x37,
    "soft_light": 0x38,
}
_SKIA_FORMATS = {
    "pargb8888": (skia.kBGRA_8888_ColorType, skia.kPremul_AlphaType),
    "xrgb8888": (skia.kBGRA_8888_ColorType, skia.kOpaque_AlphaType),
    "rgb565": (skia.kRGB_565_ColorType, skia.kOpaque_AlphaType),
}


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


def pygame_blit(dst, src, flags=0, **how):
    screen, image = pygame_surface(dst), _pygame_source(src, **how)
    return lambda: screen.blit(image, (0, 0), None, flags)


def pygame_fblits(dst, src, positions, flags=0, **how):
    screen, image = pygame_surface(dst), _pygame_source(src, **how)
    blits = [(image, tuple(position)) for position in positions.tolist()]
    return lambda: screen.fblits(blits, flags)


def pygame_over(dst, src):
    """Its three ways to blend by alpha."""
    return {
        "pygame-ce": pygame_blit(dst, src),
        "pygame-ce premultiplied": pygame_blit(dst, _premultiplied(src), pygame.BLEND_PREMULTIPLIED),
        "pygame-ce SDL2": pygame_blit(dst, src, pygame.BLEND_ALPHA_SDL2),
    }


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
    return lambda keep_alive=pixels: _pixman.pixman_image_composite32(*arguments)


def skia_draw(dst, src, mode, opacity=255):
    dst, src = _premultiplied(dst), _premultiplied(src)
    screen, source = (
        skia.Surface.MakeRasterDirect(skia.ImageInfo.Make(*s.size, *_SKIA_FORMATS[s.format]), s.pixels)
        for s in (dst, src)
    )
    name = "SrcOver" if mode == "over" else mode.title().replace("_", "")
    paint = skia.Paint(BlendMode=getattr(skia.BlendMode, f"k{name}"), Alpha=opacity)
    canvas, image, sampling = screen.getCanvas(), source.makeImageSnapshot(), skia.SamplingOptions()
    return lambda keep_alive=(dst, src, screen): canvas.drawImage(image, 0, 0, sampling, paint)


def as_bytes(surface):
    """A copy as `(height, width, bytes)`, which is what OpenCV takes."""
    return surface.copy().pixels[..., None].view(np.uint8)


def pillow_image(surface):
    return Image.fromarray(as_bytes(surface)).copy()


def pillow_paste(dst, src):
    screen, image = pillow_image(dst).convert("RGB"), pillow_image(src)
    return lambda: screen.paste(image, (0, 0), image)


def pillow_composite(dst, src):
    back, front = pillow_image(dst), pillow_image(src)
    return lambda: Image.alpha_composite(back, front)


def opencv(dst, src, function):
    screen, image, function = as_bytes(dst), as_bytes(src), getattr(cv2, function)
    return lambda: function(screen, image, screen)


def blending(dst, src, mode="over"):
    """Everyone who can do a blend that is weighted by the source's alpha."""
    peers = {"pixman": pixman(dst, src, mode), "Skia": skia_draw(dst, src, mode)}
    if mode == "over":
        peers |= pygame_over(dst, src)
        peers |= {"Pillow": pillow_paste(dst, src)} if dst.format.bits == 32 else {}
    return peers
