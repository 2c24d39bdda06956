"""A pygame Surface draws as it does in pygame: with its colour key, its alpha and its clip."""

import io
import itertools
import pickle

import numpy as np
import pygame
import pytest
from PIL import Image

import inkblit as ib
from tests.drawing.test_pygame import reds, window  # noqa: F401
from tests.processes import run_python

RED, WHITE = 0xFFFF0000, 0xFFFFFFFF


def drawn(source, mode="exact.over", **options):
    screen = ib.Surface.new(source.size, "argb8888", WHITE)
    screen.blit(source, mode=mode, **options)
    return screen.pixels.tolist()


def rgb(surface):
    return pygame.surfarray.array3d(surface)


def noisy(size, flags=0, depth=32, seed=0):
    """With some magenta."""
    surface, rng = pygame.Surface(size, flags, depth), np.random.default_rng(seed)
    for place in itertools.product(*map(range, size)):
        color = rng.integers(256, size=4).tolist()
        surface.set_at(place, (255, 0, 255, color[3]) if rng.random() < 0.3 else color)
    return surface


def keyed(depth=32, flags=0):
    tile = pygame.Surface((2, 1), 0, depth)
    tile.fill("magenta")
    tile.set_at((1, 0), "red")
    tile.set_colorkey("magenta", flags)
    return tile


@pytest.mark.parametrize("depth", [8, 16, 24, 32])
def test_the_key_is_a_default_of_all_that_is_made_from_a_surface(depth):
    tile = ib.Surface(keyed(depth))
    made = [tile, keyed(depth), tile.copy(), tile.freeze(), tile.subsurface((0, 0, 2, 1)), tile.to_pygame()]
    made += [pickle.loads(pickle.dumps(tile)), tile.convert("argb8888"), tile.convert("rgb565"), tile.upscale(1)]
    made += [ib.Tilemap(tile, (1, 1), [[0, 1]]), ib.Affine(tile, np.eye(2, 3), (2, 1), filter="linear")]
    for source in made:
        assert drawn(source) == [[WHITE, RED]], source


def test_an_option_overrides_the_surface():
    tile = keyed()
    tile.set_alpha(0)
    assert drawn(tile) == [[WHITE, WHITE]]
    assert drawn(tile, opacity=255) == [[WHITE, RED]]
    assert drawn(tile, opacity=255, key=None) == drawn(tile, opacity=255, key="blue") == [[0xFFFF00FF, RED]]
    assert drawn(tile, opacity=255, key=(255, 0, 0)) == [[0xFFFF00FF, WHITE]]


@pytest.mark.parametrize("clear", [0, 1])
def test_a_gif_keeps_its_clear_index_though_another_has_that_colour(clear):
    image, file = Image.frombytes("P", (2, 1), b"\0\1"), io.BytesIO()
    image.putpalette([255, 0, 0] * 2)
    image.save(file, "GIF", transparency=clear, optimize=False)
    assert drawn(pygame.image.load(io.BytesIO(file.getvalue()))) == [[WHITE, RED] if clear == 0 else [RED, WHITE]]


def test_text_without_antialiasing():
    pygame.font.init()
    text = pygame.font.Font(None, 20).render("Hi", False, "red")
    ours, theirs = (noisy(text.get_size()) for _ in range(2))
    ib.Surface(ours).blit(text)
    theirs.blit(text, (0, 0))
    assert np.array_equal(rgb(ours), rgb(theirs))


@pytest.mark.parametrize(("flags", "depth"), [(0, 32), (pygame.SRCALPHA, 32), (0, 24), (0, 8)])
@pytest.mark.parametrize(("mode", "special"), [("pygame.blit", 0), ("pygame.rgb_add", pygame.BLEND_RGB_ADD)])
def test_changes_between_draws_are_seen_by_every_call(flags, depth, mode, special):
    image, ours, theirs, batch = (
        noisy((9, 7), flags, depth),
        noisy((20, 12), seed=1),
        noisy((20, 12), seed=1),
        ib.Batch(),
    )
    screen = ib.Surface(ours)
    batch.blit(image, (2, 3), mode)
    calls = [lambda: screen.blit(image, (2, 3), mode), lambda: screen.blits([(image, (2, 3))], mode=mode)]
    for call, key, alpha, clip in itertools.product(
        [*calls, lambda: screen.draw(batch)], [None, "magenta"], [255, 100], [None, (4, 4, 5, 30)]
    ):
        image.set_colorkey(key)
        image.set_alpha(alpha)
        ours.set_clip(clip)
        theirs.set_clip(clip)
        call()
        theirs.blit(image, (2, 3), None, special)
        assert np.array_equal(rgb(ours), rgb(theirs)), (key, alpha, clip)


def test_the_clip_limits_fills_and_parts_and_is_returned():
    owner = pygame.Surface((4, 4))
    owner.set_clip((1, 1, 2, 1))
    assert ib.Surface(owner).subsurface((2, 0, 2, 4)).fill("red") == (0, 1, 1, 1)
    assert reds(owner) == [[2, 1]]
    owner.set_clip((9, 9, 1, 1))
    assert ib.Surface(owner).fill("blue")[2:] == (0, 0)
    ib.Surface.new((4, 4), color="red").convert(out=ib.Surface(owner))
    assert len(reds(owner)) == 16


def test_map_rgb_is_signed():
    tile = pygame.Surface((1, 1), pygame.SRCALPHA)
    ib.Surface(tile).fill(tile.map_rgb((255, 0, 255)))
    assert tile.get_at((0, 0)) == (255, 0, 255, 255)
    assert drawn(tile, key=tile.map_rgb((255, 0, 255))) == [[WHITE]]


def test_an_alpha_mask_without_srcalpha_is_not_alpha():
    macos_window = pygame.Surface((1, 1), 0, 32, (0xFF0000, 0xFF00, 0xFF, 0xFF000000))
    screen = ib.Surface(macos_window)
    screen.fill(0x203040)
    screen.blit(ib.Surface.new((1, 1), "argb8888", 0x80FF0000))
    assert macos_window.get_at((0, 0))[:3] == (144, 24, 32)
    assert drawn(macos_window) == [[0xFF901820]]


def test_an_encoded_surface_is_drawn_from_and_on_and_left_unlocked(window):  # noqa: F811
    tile, batch, screen = keyed(32, pygame.RLEACCEL), ib.Batch(), ib.Surface.new((2, 1), "argb8888", WHITE)
    wrapped = ib.Surface(tile)
    layer = ib.Tilemap(wrapped, (1, 1), [[0, 1]])
    batch.blit(layer)
    for _ in range(2):
        window.blit(tile, (0, 0))
        assert tile.mustlock()
        screen.draw(batch)
        assert drawn(tile) == drawn(wrapped) == drawn(wrapped.copy()) == screen.pixels.tolist() == [[WHITE, RED]]
        assert not tile.get_locked()
    wrapped.fill(RED)
    window.blit(tile, (0, 0))
    assert reds(window) == [[0, 0], [1, 0]]


@pytest.mark.slow
def test_a_window_is_resized_while_a_thread_uses_it(tmp_path):
    program = """
        import threading, time, pygame, inkblit as ib

        screen, batch = ib.Surface(pygame.display.set_mode((1280, 720), pygame.RESIZABLE)), ib.Batch()
        layer, other = ib.Surface.new((1280, 720), "argb8888", 0x80FF0000), ib.Surface.new((1280, 720))
        batch.blit(layer)
        uses = [
            lambda: screen.blit(layer),
            lambda: screen.blits(layer, [(0, 0), (5, 5)]),
            lambda: screen.draw(batch),
            lambda: screen.fill("red"),
            lambda: other.blit(screen),
            lambda: other.blit(ib.Affine.rotozoom(screen, 10)),
            lambda: screen.convert("rgb565"),
            screen.copy,
            screen.to_array,
        ]
        for use in uses:
            use()

        def resize():
            for i in range(150):
                pygame.display.set_mode((1280 + i % 2 * 40, 720), pygame.RESIZABLE)
                time.sleep(0.001)

        (resizing := threading.Thread(target=resize)).start()
        while resizing.is_alive():
            for use in uses:
                use()
    """
    run_python(program, tmp_path, SDL_VIDEODRIVER="dummy")


@pytest.mark.parametrize("depth", [8, 16, 24, 32])
def test_a_picture_that_leaves_keeps_its_colour_key_as_alpha(depth, tmp_path):
    tile = ib.Surface(keyed(depth))
    pictures = [tile.to_array(), np.asarray(tile.to_pillow().convert("RGBA"))]
    for name in ("tile.png", "tile.gif", "tile.bmp"):
        tile.save(tmp_path / name)
        pictures.append(ib.load(tmp_path / name).to_array())
    for picture in pictures:
        assert picture[0, 0, 3] == 0 and picture[0, 1].tolist() == [255, 0, 0, 255]
    tile.save(tmp_path / "tile.raw")
    assert (tmp_path / "tile.raw").read_bytes() == tile.tobytes()
    assert tile.to_array("RGB")[0, 0].tolist() == [255, 0, 255]
