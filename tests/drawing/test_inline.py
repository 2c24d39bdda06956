"""What the inline calls remember from one draw to the next never gives a stale picture."""

import gc
import weakref

import numpy as np
import pygame
import pytest

import inkblit as ib
from inkblit.kernels.entries import DONE, FEW, draw_few
from tests import reference
from tests.test_games import image, same, screens


@pytest.fixture
def drawn_inline(monkeypatch):
    """The status of each short list."""
    answers, entry = [], draw_few.loaded()
    monkeypatch.setattr(draw_few, "call", lambda *given: answers.append(entry(*given)) or answers[-1])
    return answers


@pytest.mark.parametrize("count", [1, 5, FEW, FEW + 1])
def test_a_short_list_follows_its_images_and_its_screen(count, drawn_inline):
    (ours, theirs), images = screens(), [image((20, 14), seed).convert(32) for seed in range(3)]
    pairs = [(images[n % 3], pygame.Rect(7 * n % 80 - 9, 5 * n % 60 - 9, 1, 1)) for n in range(count)]
    changes = [
        lambda: None,
        lambda: images[0].fill("red", (2, 2, 9, 9)),
        lambda: images[0].set_colorkey("red"),
        lambda: images[0].set_alpha(90),
        lambda: [each.set_clip(0, 0, 30, 4) for each in (theirs, ours._owner)],
    ]
    for change in changes:
        change()
        for _ in range(2):
            ours.blits(pairs, mode="pygame.blit")
            theirs.blits(pairs)
            assert same(ours, theirs)
    assert drawn_inline.count(DONE) >= len(changes) if count <= FEW else not drawn_inline


def test_a_short_list_follows_modes_screens_and_palettes():
    rng = np.random.default_rng(0)
    art = ib.Surface(reference.noise(rng, (9, 11), "argb8888"))
    indexed = ib.Surface(rng.integers(4, size=(5, 5), dtype=np.uint8), palette=[0] * 4)
    pairs = [(art, (1, 2)), (indexed, [6.5, -1]), (art, np.array([4, 4])), (art, (900, 0))]
    targets = [ib.Surface(reference.noise(rng, (14, 17), format), format) for format in ("xrgb8888", "rgb565")]
    for turn in range(12):
        screen, mode = targets[turn // 3 % 2], ["exact.over", "exact.add"][turn // 2 % 2]
        indexed.palette, expected = reference.noise(rng, 4, "argb8888"), screen.copy()
        for src, position in pairs:
            expected.blits(src, iter([position]), mode)
        screen.blits(pairs, mode=mode)
        assert np.array_equal(screen.pixels, expected.pixels), turn


@pytest.mark.parametrize("form", [np.array, np.float32, list, tuple])
@pytest.mark.parametrize(("side", "count"), [(9, 1), (9, 20), (400, 1), (400, 3)])
def test_a_few_positions_of_one_image(side, count, form, drawn_inline):
    rng = np.random.default_rng(0)
    screen, art = (ib.Surface(reference.noise(rng, (each, each), "argb8888")) for each in (410, side))
    expected, positions = screen.copy(), rng.integers(-5, 20, (count, 2)).tolist()
    expected.blits(art, iter(positions))
    screen.blits(art, form(positions))
    assert np.array_equal(screen.pixels, expected.pixels)
    assert drawn_inline == [DONE] or side == 400


def test_a_short_list_may_draw_the_screen_on_itself():
    screen = ib.Surface(np.uint32([[1, 2, 3, 4]]), "xrgb8888")
    for expected in ([1, 1, 1, 2], [1, 1, 1, 1]):
        screen.blits([(screen, (1, 0))] * 2)
        assert screen.pixels.tolist() == [expected]


@pytest.mark.parametrize("bad", [(), None, ("ship", (0, 0)), "short", (np.nan, 0), (1, 2, 3)], ids=repr)
def test_a_bad_row_in_a_short_list_draws_nothing(bad):
    screen, dot = ib.Surface.new((4, 4)), ib.Surface.new((1, 1), "argb8888", "red")
    screen.blits([(dot, (9, 9))])
    row = (dot,) if bad == "short" else (dot, bad) if bad and bad[0] != "ship" else bad
    with pytest.raises((TypeError, ValueError), match="row 1"):
        screen.blits([(dot, (0, 0)), row])
    assert not screen.pixels.any()


def test_an_empty_list_still_needs_a_real_mode():
    with pytest.raises(ValueError, match="unknown mode"):
        ib.Surface.new((4, 4)).blits([], mode="nonsense")


def test_each_colour_keeps_its_own_numbers():
    screen, white, batch = (
        ib.Surface.new((3000, 2), "argb8888"),
        ib.Surface.new((1, 1), "argb8888", "white"),
        ib.Batch(),
    )
    colors = [0xFF000000 | 5501 * x for x in range(screen.width)]  # more than are remembered
    batch.blit(white, (0, 0), tint=colors[1])
    screen.draw(batch)
    for x, color in enumerate(colors):
        screen.fill(color, (x, 0, 1, 1))
        screen.blit(white, (x, 1), tint=tuple(color.to_bytes(4)[1:]))
    assert screen.pixels.tolist() == [colors] * 2
    screen.draw(batch)
    assert screen.pixels[0, 0] == colors[1]


def test_a_plane_is_not_remembered_beyond_its_memory():
    screen, red = ib.Surface.new((4, 1)), ib.Surface.new((4, 1), "argb8888", "red")
    memory = np.uint8([1, 0, 0, 1, 1, 1, 0, 0])
    for mask in (memory[:4], memory[::2], memory[4:]) * 2:
        memory ^= 1
        screen.fill(0)
        screen.blit(red, mask=mask)
        assert np.array_equal(screen.pixels[0] != 0, mask != 0)
    with pytest.raises(ValueError, match="shape"):
        screen.blit(red, mask=memory[4:7])
    alive = weakref.ref(memory)
    del memory, mask
    gc.collect()
    assert alive() is None


@pytest.mark.parametrize(
    "levels", [[0, 128, 255], (0, 128, 255), [np.uint8(0), 128, 255], np.array([0, 128, 255]), iter([0, 128, 255])]
)
def test_any_list_of_numbers(levels):
    screen = ib.Surface.new((3, 1))
    screen.blits(ib.Surface.new((1, 1), "argb8888", "blue"), [(0, 0), (1, 0), (2, 0)], opacity=levels)
    assert screen.pixels.tolist() == [[0, 128, 255]]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *(("opacity", [1, bad]) for bad in (1.0, 256, -1, 1 << 70, 10**400, (1, 2), None)),
        *(("angle", [1.5, bad]) for bad in (np.nan, np.inf, "1", ())),
        *(("tint", [(1, 2, 3), bad]) for bad in ((1, 2), (1, 2, 256), (1, 2, 2.5), ())),
    ],
)
def test_a_bad_number_in_a_list_is_named(name, values):
    with pytest.raises((TypeError, ValueError), match="row 1"):
        ib.Surface.new((3, 1)).blits(ib.Surface.new((1, 1)), [(0, 0), (1, 0)], **{name: values})
