"""Other people's memory: arrays of channels, buffers, Pillow images and pickles."""

import gc
import io
import mmap
import multiprocessing
import pickle
import weakref

import numpy as np
import pytest
from PIL import Image

import inkblit as ib

COLOR = 0x80112233


def noise(*shape):
    return np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)


def argb(rgba):
    r, g, b, a = np.moveaxis(np.asarray(rgba, np.uint32), -1, 0)
    return a << 24 | r << 16 | g << 8 | b


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ({"order": "RGBA"}, [0x11, 0x22, 0x33, 0x80]),
        ({"order": "bgra"}, [0x33, 0x22, 0x11, 0x80]),
        ({"order": "ARGB"}, [0x80, 0x11, 0x22, 0x33]),
        ({"order": "BGRX"}, [0x33, 0x22, 0x11, 0]),
        ({"format": "RGBA"}, [0x11, 0x22, 0x33, 0x80]),
        ({"format": "abgr8888"}, [0x11, 0x22, 0x33, 0x80]),
        ({"format": "argb8888"}, [0x33, 0x22, 0x11, 0x80]),
    ],
)
def test_four_bytes_a_pixel_are_shared_in_the_stated_order(stated, expected):
    array = np.zeros((2, 3, 4), np.uint8)
    ib.Surface(array, **stated).fill(COLOR)
    assert array.tolist() == [[expected] * 3] * 2


@pytest.mark.parametrize(
    "view",
    [
        lambda a: a[2:30, 3:40],
        lambda a: a[::-1, ::-1],
        lambda a: a.transpose(1, 0, 2),
        lambda a: a[::2, ::3],
        lambda a: a.reshape(-1)[1 : 1 + 30 * 40 * 4].reshape(30, 40, 4),
    ],
    ids=["cropped", "flipped", "transposed", "thinned", "unaligned"],
)
def test_views_of_channels_are_drawn_on_and_from(view):
    array, expected = noise(40, 50, 4), noise(40, 50, 4)
    shared = ib.Surface(view(array), order="BGRA")
    assert np.array_equal(shared.convert("abgr8888").to_array("BGRA"), view(expected))
    sprite, plain = ib.Surface(noise(20, 20, 4)[::-1], order="BGRA"), shared.copy()
    for surface in (shared, plain):
        surface.blit(sprite, (1, 2))
    view(expected)[...] = plain.to_array("BGRA")
    assert np.array_equal(array, expected)
    assert not np.array_equal(array, noise(40, 50, 4))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ib.Surface(noise(2, 2, 4)), "order='RGBA'.*order='BGRA'.*'abgr8888' or 'argb8888'"),
        (lambda: ib.Surface(noise(2, 2, 4), "argb8888", order="RGBA"), "once"),
        (lambda: ib.Surface(noise(2, 2, 4), order="RGBa"), "order names the bytes"),
        (lambda: ib.Surface(noise(2, 2, 4), order="RGB"), "order names the bytes"),
        (lambda: ib.Surface(noise(2, 2, 4), "rgb565"), "rgb565 pixels are uint16"),
        (lambda: ib.Surface(noise(2, 2, 3)[..., ::-1], order="RGB"), "from_array"),
        (lambda: ib.Surface(noise(2, 2, 4)[..., ::-1], order="RGBA"), "from_array"),
        (lambda: ib.Surface(np.zeros((2, 2), np.uint32), order="RGBA"), "order is for uint8"),
        (lambda: ib.Surface(bytearray(16)), "from_buffer"),
        (lambda: ib.Surface(np.asarray(Image.new("RGBA", (2, 2))), order="RGBA").fill(0), "read-only"),
        (lambda: ib.Surface.from_array(np.zeros((2, 2, 3)), "RGB"), "float64"),
        (lambda: ib.Surface.from_array(noise(2, 2, 4), "RGB"), r"RGB is \(height, width, 3\)"),
        (lambda: ib.Surface.from_pillow(noise(2, 2, 4)), "not ndarray"),
        (lambda: ib.Surface.from_buffer(bytearray(16), (2, 2)), "needs a format"),
        (lambda: ib.Surface.from_buffer(bytearray(15), (2, 2), "argb8888"), "has 15 bytes.*need 16"),
        (lambda: ib.Surface.from_buffer(bytearray(16), (2, 2), "argb8888", offset=1), "need 17"),
        (lambda: ib.Surface.from_buffer(bytearray(16), (2, 2), "argb8888", offset=-1), "offset must be"),
        (lambda: ib.Surface.from_buffer(bytearray(16), (2, 2), "argb8888", pitch=2), "a row has 8"),
        (lambda: ib.Surface.from_buffer(noise(64)[::2], (2, 2), "argb8888"), "contiguous"),
        (lambda: ib.Surface.from_buffer(bytes(16), (2, 2), "argb8888").fill(0), "read-only"),
    ],
)
def test_refusals_name_the_cause(call, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        call()


@pytest.mark.parametrize(("pitch", "first"), [(7, 1), (-7, 8)])
def test_a_buffers_padding_is_left_alone(pitch, first):
    memory, expected = bytearray(b"." * 12), bytearray(b"." * 12)
    ib.Surface.from_buffer(memory, (2, 2), "rgb565", pitch=pitch, offset=1).fill(0xFF0000, (0, 0, 2, 1))
    expected[first : first + 4] = b"\0\xf8" * 2
    assert memory == expected


def test_a_buffer_of_indices():
    surface = ib.Surface.from_buffer(b"\0\1-\1\0", (2, 2), pitch=3, palette=[COLOR, 7])
    assert surface.convert("argb8888").pixels.tolist() == [[COLOR, 7], [7, COLOR]]


@pytest.mark.parametrize(
    ("make", "free"), [(bytearray, bytearray.clear), (lambda n: mmap.mmap(-1, n), mmap.mmap.close)]
)
def test_a_buffer_cannot_be_freed_under_a_surface(make, free):
    memory = make(64)
    part = ib.Surface.from_buffer(memory, (4, 4), "argb8888").subsurface((1, 0, 1, 1))
    with pytest.raises(BufferError):
        free(memory)
    part.fill(COLOR)
    assert memory[4:8] == COLOR.to_bytes(4, "little")
    del part
    gc.collect()
    free(memory)


def test_a_surface_keeps_its_buffer_alive():
    memory = mmap.mmap(-1, 64)
    alive, surface = weakref.ref(memory), ib.Surface.from_buffer(memory, (4, 4), "argb8888")
    del memory
    gc.collect()
    surface.fill(COLOR)
    assert alive()[:4] == COLOR.to_bytes(4, "little")


@pytest.mark.parametrize("order", ["RGB", "BGR", "RGBA", "BGRA"])
def test_arrays_of_channels_are_copied_both_ways(order):
    rgba = noise(5, 7, 4)
    rgba[..., 3] |= 0 if "A" in order else 255
    array = rgba[..., ["RGBA".index(channel) for channel in order]]
    surface = ib.Surface.from_array(array, order)
    assert np.array_equal(surface.pixels, argb(rgba))
    assert np.array_equal(surface.to_array(order), array)
    assert not np.shares_memory(surface.to_array(order), surface.pixels)


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "PA", "RGB", "RGBA", "RGBa", "RGBX", "CMYK", "YCbCr", "HSV"])
def test_pillow_images_of_every_mode(mode):
    image = Image.fromarray(noise(300, 200, 4 if mode == "RGBa" or "A" in mode else 3)).convert(mode)
    assert np.array_equal(ib.Surface.from_pillow(image).pixels, argb(image.convert("RGBA")))


@pytest.mark.parametrize(
    "levels",
    [np.uint16([0, 0x8012, 65535]), np.int32([-5, 0x8012, 70000]), np.float32([0, 0.5, 1]), np.float32([0, 128, 255])],
)
def test_deep_greys_are_scaled(levels):
    assert ib.Surface.from_pillow(Image.fromarray(levels[None])).pixels.tolist() == [
        [0xFF000000, 0xFF808080, 0xFFFFFFFF]
    ]


@pytest.mark.parametrize(
    ("format", "mode", "pixel"),
    [("argb8888", "RGBA", (255, 0, 0, 128)), ("pargb8888", "RGBA", (255, 0, 0, 128)), ("rgb565", "RGB", (255, 0, 0))],
)
def test_to_pillow_and_jupyter(format, mode, pixel):
    surface = ib.Surface.new((3, 2), format, 0x80FF0000)
    for image in (surface.to_pillow(), Image.open(io.BytesIO(surface._repr_png_()))):
        assert (image.mode, image.size, image.getpixel((2, 1))) == (mode, (3, 2), pixel)


def test_indices_go_to_pillow_and_back_and_those_beyond_the_palette_are_clear():
    surface = ib.Surface(np.uint8([[0, 1, 3]]), palette=[COLOR, 0xFF0000FF])
    back = ib.Surface.from_pillow(surface.to_pillow(), native=True)
    assert (back.pixels.tolist(), back.palette.tolist()) == ([[0, 1, 3]], [COLOR, 0xFF0000FF, 0, 0])


@pytest.mark.parametrize("size", [(0, 3), (3, 0)])
def test_empty_pictures(size):
    surface = ib.Surface.from_pillow(Image.new("RGB", size))
    assert (surface.size, surface.to_array().shape, surface._repr_png_()) == (size, (*size[::-1], 4), None)


def test_asarray_shares_the_packed_pixels_and_array_copies_them():
    surface = ib.Surface.new((3, 2), "rgb565", 0xFF0000)
    assert np.shares_memory(np.asarray(surface), surface.pixels)
    assert not np.shares_memory(np.array(surface), surface.pixels)
    assert np.asarray(surface, float).tolist() == [[0xF800] * 3] * 2


def test_a_surface_pickled_onto_read_only_memory_can_be_drawn_on():
    originals = ib.Surface.new((3, 2), "argb8888"), ib.Surface(np.zeros((1, 1), np.uint8), palette=[0])
    buffers = []
    data = pickle.dumps(originals, 5, buffer_callback=buffers.append)
    screen, sprite = pickle.loads(data, buffers=[buffer.raw().toreadonly() for buffer in buffers])
    sprite.palette[0] = COLOR
    screen.blit(sprite)
    assert (screen.pixels[0, 0], originals[0].pixels[0, 0], originals[1].palette[0]) == (COLOR, 0, 0)


def drawn(screen, sprite, mode, format):
    screen.blit(sprite, (1, 1), mode)
    return screen.convert(format)


def test_surfaces_modes_and_formats_cross_to_another_process():
    screen = ib.Surface.from_buffer(mmap.mmap(-1, 64), (3, 3), "argb8888", pitch=16)
    job = screen, ib.Surface(noise(2, 2, 4), order="BGRA").freeze(), ib.modes()[0], ib.Format(16, 0xF800, 0x7E0, 0x1F)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        result = pool.apply(drawn, job)
    assert not screen.pixels.any()
    assert result.format == "rgb565"
    assert result.pixels.any()
    assert np.array_equal(result.pixels, drawn(*job).pixels)
