"""Drawing on and from pygame's own pixels, while pygame moves and frees them."""

import gc
import pickle
import weakref

import numpy as np
import pygame
import pytest

import inkblit as ib
from tests.processes import run_python

RED, BLUE = 0xFFFF0000, 0xFF0000FF
ABGR = (0xFF, 0xFF00, 0xFF0000, 0xFF000000)


@pytest.fixture
def window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    yield pygame.display.set_mode((64, 48))
    pygame.quit()


def reds(surface):
    """The `(x, y)` of each red pixel, as pygame reads them."""
    return np.argwhere((pygame.surfarray.array3d(surface) == (255, 0, 0)).all(axis=2)).tolist()


@pytest.mark.parametrize(
    ("arguments", "format"),
    [
        ((0, 32), "xrgb8888"),
        ((pygame.SRCALPHA, 32), "argb8888"),
        ((pygame.SRCALPHA, 32, ABGR), "abgr8888"),
        ((0, 16), "rgb565"),
        ((0, 15), "rgb555"),
        ((pygame.SRCALPHA, 16), "argb4444"),
    ],
)
def test_drawing_on_and_from_any_masks_and_pitch(arguments, format):
    owner = pygame.Surface((7, 5), *arguments)
    shared, screen = ib.Surface(owner), ib.Surface.new((7, 5), "argb8888")
    assert (shared.format, shared.size) == (format, (7, 5))
    shared.blit(ib.Surface.new((1, 1), "argb8888", RED), (6, 4))
    assert reds(owner) == [[6, 4]]
    assert not owner.get_locked()
    owner.set_at((1, 2), "blue")
    screen.blit(shared)
    assert (screen.pixels[2, 1], screen.pixels[4, 6]) == (BLUE, RED)


def test_subsurfaces_of_both_kinds_nest():
    owner = pygame.Surface((20, 20))
    part = ib.Surface(owner.subsurface((1, 2, 15, 15)).subsurface((1, 1, 9, 9))).subsurface((3, 4, 2, 1))
    part.fill(RED)
    assert reds(owner) == [[5, 7], [6, 7]]
    assert part.pixels.tolist() == [[0xFF0000] * 2]
    assert not owner.get_locked()


def test_two_wrappers_of_one_surface_overlap_as_a_copy_would():
    owner = pygame.Surface((200, 3))
    owner.set_at((0, 0), "red")
    ib.Surface(owner).blit(ib.Surface(owner), (1, 1))
    assert reds(owner) == [[0, 0], [1, 1]]


def test_a_resized_window_is_followed_by_all_that_wraps_it(window):
    screen, batch = ib.Surface(window), ib.Batch()
    theirs, ours = ib.Surface(window.subsurface((1, 1, 1, 1))), screen.subsurface((2, 2, 1, 1))
    view, held = ib.Tilemap(ours, (1, 1), [[0]]), screen.pixels
    batch.blit(view, (700, 500))
    screen.draw(batch)
    window = pygame.display.set_mode((800, 600))
    theirs.fill(RED)
    ours.fill(RED)
    screen.draw(batch)
    assert screen.size == (800, 600)
    assert reds(window) == [[1, 1], [2, 2], [700, 500]]
    assert (held.shape, held.any(), held.flags.writeable) == ((48, 64), False, False)
    pygame.display.set_mode((2, 2))
    with pytest.raises(ValueError, match="shrunk"):
        ours.fill(RED)


def test_a_closed_window_is_refused(window):
    screen, other = ib.Surface(window), ib.Surface.new((4, 4))
    part, theirs = screen.subsurface((0, 0, 4, 4)), window.subsurface((0, 0, 4, 4))
    other.blit(screen)
    pygame.quit()
    for use in (lambda: screen.blit(other), lambda: other.blit(screen), part.copy, lambda: ib.Surface(theirs)):
        with pytest.raises(ValueError, match="window was closed"):
            use()


def test_pixels_lock_the_surface_only_while_they_are_held():
    owner = pygame.Surface((3, 2))
    shared = ib.Surface(owner)
    pixels = np.asarray(shared)
    pixels[1, 2] = RED
    assert owner.get_locked()
    del pixels
    assert not owner.get_locked()
    assert reds(owner) == [[2, 1]]


def test_8_bits_are_an_indexed_source_with_pygames_palette():
    owner, screen = pygame.Surface((3, 1), 0, 8), ib.Surface.new((3, 1), "argb8888")
    owner.fill(5)
    sprite = ib.Surface(owner)
    for name, word in (("red", RED), ("blue", BLUE)):
        owner.set_palette_at(5, pygame.Color(name))
        screen.blit(sprite)
        assert screen.pixels.tolist() == [[word] * 3]
    with pytest.raises(ValueError, match="set_palette"):
        sprite.palette = [RED]


def test_a_stated_format_must_have_pygames_colours():
    owner = pygame.Surface((1, 1), pygame.SRCALPHA)
    assert ib.Surface(owner, "pargb8888").format == "pargb8888"
    with pytest.raises(ValueError, match="holds argb8888, not abgr8888"):
        ib.Surface(owner, "abgr8888")


def test_the_owner_lives_as_long_as_its_wrapper_and_a_pickle_is_a_copy():
    owner = pygame.Surface((1, 1))
    alive, shared = weakref.ref(owner), ib.Surface(owner)
    del owner
    gc.collect()
    shared.fill(RED)
    assert reds(alive()) == [[0, 0]]
    restored = pickle.loads(pickle.dumps(shared))
    assert (type(restored), restored.pixels.tolist()) == (ib.Surface, [[0xFF0000]])


@pytest.mark.slow
def test_inkblit_does_not_import_pygame(tmp_path):
    program = "import sys, inkblit as ib; ib.Surface.new((1, 1)); print('pygame' in sys.modules)"
    assert run_python(program, tmp_path) == "False\n"
