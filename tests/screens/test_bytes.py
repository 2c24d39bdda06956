"""Pixels of one byte and of three, and the colour table on output."""

import numpy as np
import pytest
from PIL import Image

import inkblit as ib
from tests.screens.draws import random_bytes, words_of

EVERY_BYTE = np.arange(256, dtype=np.uint8).reshape(8, 32)


def test_rgb332_widens_by_repeating_bits_and_narrows_back():
    frame = ib.Surface(EVERY_BYTE, ib.Format(8, 0xE0, 0x1C, 0x03))
    fields = [EVERY_BYTE >> 5, EVERY_BYTE >> 2 & 7, EVERY_BYTE & 3]
    assert frame.format == "rgb332"
    assert np.array_equal(frame.to_array("RGB"), np.rint(np.dstack(fields) * (255 / np.array([7, 7, 3]))))
    wide = frame.convert("xrgb8888")
    for options in ({}, {"rounding": "nearest"}, {"dither": "bayer"}, {"byteorder": "big"}):
        assert wide.tobytes("rgb332", **options) == bytes(range(256))


def test_bytes_need_a_format():
    with pytest.raises(TypeError, match="unless a format such as 'rgb332'"):
        ib.Surface(EVERY_BYTE)
    assert ib.blend(np.uint8([0x21]), np.uint8([0xE1]), "directdraw.additive", format="rgb332") == 0xE2
    assert ib.Surface.from_buffer(b"\1\2", (2, 1), "rgb332").pixels.tolist() == [[1, 2]]
    assert ib.Surface.new((1, 1), "rgb332", "red").pixels == 0xE0


@pytest.mark.parametrize("kind", ["png", "bmp", "dds", "raw"])
def test_one_byte_pixels_in_files(kind, tmp_path):
    frame, path = ib.Surface(EVERY_BYTE, "rgb332"), tmp_path / f"frame.{kind}"
    frame.save(path)
    loaded = ib.load(path, native=True, **({"size": frame.size, "format": "rgb332"} if kind == "raw" else {}))
    assert np.array_equal(loaded.to_array(), frame.to_array())
    assert (loaded.format == "rgb332") == (kind in ("dds", "raw"))
    if kind != "raw":  # Pillow rounds down as it widens a DDS
        assert abs(np.asarray(Image.open(path).convert("RGB"), int) - frame.to_array("RGB")).max() <= 1


def test_a_blend_of_bytes_can_be_measured():
    assert ib.accuracy.measure("exact.over", format="rgb332", src_format="argb8888").wrong_share == 0


@pytest.mark.parametrize("order", ["RGB", "BGR"])
@pytest.mark.parametrize("width", [1, 7, 8, 37, 131])
def test_to_and_from_three_bytes(order, width):
    photo = random_bytes(np.random.default_rng(0), 5, width, 3)
    for array in (photo, photo[::-1, ::-1], photo[..., ::-1], np.asfortranarray(photo)):
        assert np.array_equal(ib.Surface.from_array(array, order).pixels, words_of(array, order) | 0xFF000000)
    larger = np.zeros((7, width + 2, 4), np.uint8)
    for out in (np.zeros_like(photo), larger[1:-1, 1:-1, :3]):
        assert ib.Surface.from_array(photo, order).to_array(order, out=out) is out
        assert np.array_equal(out, photo)
    assert larger.sum() == photo.sum()
    assert np.array_equal(ib.Surface(photo, order=order).to_array(order[::-1]), photo[..., ::-1])


def test_three_bytes_need_an_order():
    with pytest.raises(ValueError, match="need an order"):
        ib.Surface(np.zeros((2, 2, 3), np.uint8))


def test_three_bytes_change_their_order_in_place():
    photo = random_bytes(np.random.default_rng(0), 50, 200, 3)
    expected = photo[..., ::-1].copy()
    ib.Surface(photo, order="RGB").to_array("BGR", out=photo)
    assert np.array_equal(photo, expected)


def test_a_three_byte_surface_is_a_surface(tmp_path):
    photo = random_bytes(np.random.default_rng(0), 6, 21, 3)
    frame = ib.Surface(photo, order="BGR")
    frame.subsurface((2, 1, 9, 3)).fill((1, 2, 3))
    assert (photo[1:4, 2:11] == (3, 2, 1)).all()
    frame.save(tmp_path / "frame.png")
    for same in (frame.copy(), frame.freeze(), frame.resize(frame.size), ib.load(tmp_path / "frame.png")):
        assert np.array_equal(same.to_array("BGR"), photo)
    assert np.array_equal(frame.upscale(2).to_array("BGR")[::2, ::2], photo)
    smooth = frame.resize(out=ib.Surface(np.empty((9, 30, 3), np.uint8), order="BGR"), filter="linear")
    assert np.array_equal(smooth.pixels, frame.copy().resize((30, 9), filter="linear").to_array("BGR"))


@pytest.mark.parametrize("masks", [(0xFF0000, 0xFF00, 0xFF, 0), (0xFF, 0xFF00, 0xFF0000, 0)])
def test_24_bit_pygame_surfaces_draw_as_pygame_does(masks):
    pygame, rng = pytest.importorskip("pygame"), np.random.default_rng(0)
    screen, sprite = (pygame.Surface(size, 0, 24, masks) for size in ((45, 9), (33, 5)))  # their rows are padded
    for surface in (screen, sprite):
        pygame.surfarray.blit_array(surface, random_bytes(rng, *surface.get_size(), 3) & 0x81)
    sprite.set_colorkey((0x80, 0, 1))
    expected = screen.copy()
    for target in (expected, ib.Surface(screen)):
        target.blit(sprite, (20, 2))
        target.fill((1, 2, 3), (1, 1, 17, 2))
    assert pygame.image.tobytes(screen, "RGB") == pygame.image.tobytes(expected, "RGB")


def test_every_output_takes_a_colour_table():
    rng = np.random.default_rng(0)
    table = rng.integers(1 << 24, size=1 << 15, dtype=np.uint32) | 0xFF000000
    frame = ib.Surface(rng.integers(1 << 16, size=(9, 21), dtype=np.uint16), "bgr555")
    expected = ib.Surface(table[frame.pixels & 0x7FFF])
    for output in (
        lambda surface, **table: surface.convert("rgb565", dither="bayer", **table),
        lambda surface, **table: surface.upscale(3, **table),
        lambda surface, **table: surface.resize((50, 13), filter="linear", **table),
        lambda surface, **table: surface.to_array("RGB", **table),
        lambda surface, **table: list(surface.tobytes("rgb565", byteorder="big", **table)),
    ):
        assert np.array_equal(output(frame, table=table), output(expected))


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (ib.Surface.new((1, 1), "bgr555"), "has 32768 or 65536 colours, not 100"),
        (ib.Surface.new((1, 1)), "for pixels of 8 or 16 bits"),
        (ib.Surface(EVERY_BYTE, palette=[0]), "correct its palette"),
    ],
)
def test_a_colour_table_that_does_not_fit_is_refused(frame, message):
    with pytest.raises(ValueError, match=message):
        frame.convert("argb8888", table=np.zeros(100, np.uint32))


def test_a_three_byte_source_turns():
    photo = np.random.default_rng(0).integers(256, size=(20, 24, 3), dtype=np.uint8)
    screen = ib.Surface.new((20, 24))
    screen.blit(ib.Surface(photo, order="BGR"), (0, 24), angle=90)
    assert np.array_equal(screen.to_array("BGR"), np.rot90(photo))
