"""The `pillow`, `pygame` and `pixman` modes, against the live libraries."""

import ctypes
import ctypes.util
import itertools

import numpy as np
import pytest
from PIL import Image, ImageChops

import inkblit as ib
from inkblit.accuracy import compare
from inkblit.engines import find_mode
from inkblit.formats import find_format
from tests import reference
from tests.conformance.inputs import probe

WIDTH = 4096


def named(engine):
    return [mode.name.removeprefix(f"{engine}.") for mode in ib.modes() if mode.name.startswith(f"{engine}.")]


def on_rectangles(draw):
    """The libraries take pictures, and pixman's are under 32,768 pixels wide."""
    return lambda dst, src: draw(
        *(row.reshape(-1, WIDTH if row.size > WIDTH else row.size) for row in (dst, src))
    ).ravel()


def assert_equal(draw, mode, **options):
    comparison = compare(on_rectangles(draw), mode, **options)
    assert comparison.equal, str(comparison)


def pillow_call(name, back, front):
    if name.startswith("paste"):
        back.paste(front, None, front)
        return back
    if name.endswith("premultiply"):
        return front.convert("RGBa" if name == "premultiply" else "RGBA")
    return getattr(Image if name == "alpha_composite" else ImageChops, name)(back, front)


@pytest.mark.parametrize("name", named("pillow"))
def test_pillow(name):
    kind = "RGBa" if name in ("paste_premultiplied", "unpremultiply") else "RGBA"

    def draw(dst, src):
        back, front = (Image.frombytes(kind, words.shape[::-1], words.tobytes()) for words in (dst, src))
        return np.frombuffer(pillow_call(name, back, front).tobytes(), np.uint32)

    assert_equal(draw, f"pillow.{name}", format="abgr8888")


def used_bits(format):
    return 0xFFFFFFFF & ~find_format(format).spare_mask


def pygame_surface(words, format):
    pygame, format = pytest.importorskip("pygame"), find_format(format)
    masks = format.red, format.green, format.blue, format.alpha
    made = pygame.Surface(words.shape[::-1], pygame.SRCALPHA if format.alpha else 0, 32, masks)
    np.asarray(made.get_view("2")).T[...] = words
    return made


def pygame_call(name, opacity=255, format="argb8888", src_format="argb8888", key=None):
    pygame = pytest.importorskip("pygame")

    def draw(dst, src):
        # pygame would compare the source's spare byte with the key's.
        back, front = pygame_surface(dst, format), pygame_surface(src & used_bits(src_format), src_format)
        if key is not None:
            front.set_colorkey(pygame_surface(np.uint32([[key]]), src_format).get_at((0, 0)))
        front.set_alpha(opacity)
        if name == "premul_alpha":
            back = front.premul_alpha()
        else:
            back.blit(front, (0, 0), None, 0 if name == "blit" else getattr(pygame, f"BLEND_{name.upper()}"))
        return np.array(back.get_view("2")).T

    return draw


@pytest.mark.parametrize("name", named("pygame"))
def test_pygame(name):
    assert_equal(pygame_call(name), f"pygame.{name}", format="pargb8888" if name == "premultiplied" else "argb8888")


@pytest.mark.parametrize("opacity", [0, 1, 200])
def test_pygame_with_set_alpha(opacity):
    assert_equal(pygame_call("blit", opacity), "pygame.blit", opacity=opacity)


def test_pygame_on_a_screen_without_alpha():
    assert_equal(pygame_call("blit", format="xrgb8888"), "pygame.blit", format="xrgb8888")


def assert_pygames_bits(blend, name, format, src_format, opacity, keyed):
    dst, src = (words.reshape(64, 64).copy() for words in probe(4096))
    key = int(src[0, 0]) if keyed else None
    colors = np.uint32(find_format(src_format).color_mask)
    src[::5] = src[::5] & ~colors | src[0, 0] & colors  # the key's colour, with any alpha
    theirs = pygame_call(name, opacity, format, src_format, key)(dst, src)
    ours = blend(dst, src, f"pygame.{name}", format=format, src_format=src_format, opacity=opacity, key=key)
    assert not np.any((ours ^ theirs) & used_bits(format)), (format, src_format, opacity)


@pytest.mark.parametrize("keyed", [False, True])
@pytest.mark.parametrize("src_format", ["argb8888", "xrgb8888", "abgr8888"])
@pytest.mark.parametrize("format", ["argb8888", "xrgb8888"])
def test_pygame_with_each_mix_of_transparency(format, src_format, keyed):
    for opacity in range(256):
        assert_pygames_bits(ib.blend, "blit", format, src_format, opacity, keyed)


def test_pygame_between_any_byte_orders():
    orders = [(16, 8, 0, 24), (0, 8, 16, 24), (24, 16, 8, 0), (8, 16, 24, 0)]
    formats = [ib.Format(32, *(255 << shift for shift in order[:fields])) for order in orders for fields in (3, 4)]
    for setting in itertools.product(formats, formats, [0, 100, 128, 255], [False, True]):
        assert_pygames_bits(reference.blend, "blit", *setting)


def test_sdl_with_each_mix_of_transparency():
    formats = ["argb8888", "xrgb8888"]
    for setting in itertools.product(formats, formats, [0, 100, 128, 255], [False, True]):
        assert_pygames_bits(reference.blend, "alpha_sdl2", *setting)


@pytest.mark.parametrize("name", named("pygame"))
def test_the_surface_state_that_pygame_heeds(name):
    dst, src = (words.reshape(64, 64) for words in probe(4096))
    plain = pygame_call(name)(dst, src)
    states = {"key": int(src[src >> 24 == 255][-1]), "opacity": 100}
    heeded = [state for state, x in states.items() if np.any(pygame_call(name, **{state: x})(dst, src) != plain)]
    assert tuple(heeded) == find_mode(f"pygame.{name}").surface_state


PIXMAN_OPERATORS = {"over": 3, "add": 12, "multiply": 0x30, "screen": 0x31, "overlay": 0x32, "darken": 0x33}
PIXMAN_OPERATORS |= {"lighten": 0x34, "hard_light": 0x37, "difference": 0x39, "exclusion": 0x3A}
PORTER_DUFF = {"clear": 0, "dst_over": 4, "src_in": 5, "dst_in": 6, "src_out": 7, "dst_out": 8, "src_atop": 9}
PORTER_DUFF |= {"dst_atop": 10, "xor": 11, "plus": 12}
PIXMAN_OPERATORS |= PORTER_DUFF


def pixman_call(name, opacity=None):
    path = ctypes.util.find_library("pixman-1") or pytest.skip("libpixman-1 is not installed")
    pixman, pointer, number = ctypes.CDLL(path), ctypes.c_void_p, ctypes.c_int
    pixman.pixman_image_create_bits.restype = pixman.pixman_image_create_solid_fill.restype = pointer
    pixman.pixman_image_create_bits.argtypes = [number, number, number, pointer, number]
    pixman.pixman_image_composite32.argtypes = [number, *[pointer] * 3, *[number] * 8]
    pixman.pixman_image_unref.argtypes = [pointer]

    def draw(dst, src):
        size = dst.shape[::-1]
        back, front = (
            pixman.pixman_image_create_bits(0x20028888, *size, x.ctypes.data, 4 * size[0]) for x in (dst, src)
        )
        mask = opacity and pixman.pixman_image_create_solid_fill((ctypes.c_uint16 * 4)(0, 0, 0, opacity * 257))
        pixman.pixman_image_composite32(PIXMAN_OPERATORS[name], front, mask, back, 0, 0, 0, 0, 0, 0, *size)
        for image in filter(None, (back, front, mask)):
            pixman.pixman_image_unref(image)
        return dst

    return draw


@pytest.mark.parametrize("name", named("pixman"))
def test_pixman(name):
    assert_equal(pixman_call(name), f"pixman.{name}")


@pytest.mark.parametrize("opacity", [1, 200])
def test_pixman_through_a_mask(opacity):
    assert_equal(pixman_call("over", opacity), "pixman.over", opacity=opacity)


@pytest.mark.parametrize("name", PORTER_DUFF)
def test_pixman_operators_on_any_alphas_through_a_mask(name):
    dst, src = (words.reshape(64, -1) for words in probe(1 << 14))
    for opacity in (1, 127, 200, 255):
        ours = reference.blend(dst, src, f"pixman.{name}", "pargb8888", "pargb8888", opacity=opacity)
        assert np.array_equal(ours, pixman_call(name, opacity)(dst.copy(), src))
