"""Leaving out hidden pixels changes no bit."""

import numpy as np
import pytest

import inkblit as ib
from inkblit.drawing import shortcuts
from inkblit.kernels.schedule import hiding
from tests import reference

CASES = [
    ("exact.over", "xrgb8888", "argb8888"),
    ("exact.over", "argb8888", "argb8888"),
    ("exact.over", "rgb565", "argb1555"),
    ("exact.over", "xrgb8888", "xrgb8888"),
    ("exact.copy", "argb8888", "argb8888"),  # its clear pixels show
    ("directdraw.copy", "xrgb8888", "xrgb8888"),  # it writes spare bits
    ("exact.add", "xrgb8888", "argb8888"),
]


def blob(rng, size, format):
    """Solid in the middle, then translucent, and clear at its corners."""
    words, alpha = reference.noise(rng, size[::-1], format), ib.Surface.new((1, 1), format).format.alpha
    y, x = np.indices(words.shape) / np.reshape(words.shape, (2, 1, 1)) - 0.5
    words[np.hypot(x, y) < 0.45] |= alpha
    words[np.hypot(x, y) > 0.55] &= ~words.dtype.type(alpha)
    return ib.Surface(words, format)


def drawn_both_ways(rng, batch, size, format):
    before, results = reference.noise(rng, size[::-1], format), []
    for enabled in (True, False):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(shortcuts, "enabled", enabled)
            screen = ib.Surface(before.copy(), format)
            screen.draw(batch)
            results.append((screen.pixels, batch._plan._hiding))
    assert results[0][1] is not None
    return [pixels for pixels, _ in results]


@pytest.mark.parametrize(("mode", "format", "src_format"), CASES)
@pytest.mark.parametrize("threads", [False, True])
def test_crowds(mode, format, src_format, threads, request):
    if threads:
        request.getfixturevalue("always_threads")
    for seed in range(6):
        rng, batch = np.random.default_rng(seed), ib.Batch()
        size, count = tuple(rng.integers(40, 300, 2).tolist()), 700
        pictures = [blob(rng, tuple(rng.integers(24, 100, 2).tolist()), src_format) for _ in range(3)]
        pictures[1] = ib.Surface(np.pad(pictures[1].pixels, ((0, 0), (0, 90))), src_format).freeze()
        batch.blit(blob(rng, (50, 50), "xrgb8888").convert(format), mode="directdraw.copy")
        batch.blits(
            [pictures[n] for n in rng.integers(3, size=count)],
            rng.integers(-40, size, (count, 2)),
            mode,
            area=np.hstack([rng.integers(-2, 5, (count, 2)), rng.integers(30, 120, (count, 2))]),
            flip_x=rng.random(count) < 0.1,
            flip_y=rng.random(count) < 0.1,
        )
        batch.blit(pictures[0], (9, 9), angle=30)
        assert np.array_equal(*drawn_both_ways(rng, batch, size, format)), seed


def layer(rng, size, format):
    """Solid, but for a few rows and pixels."""
    words, alpha = reference.noise(rng, size[::-1], format), ib.Surface.new((1, 1), format).format.alpha
    first, end = sorted(rng.integers(size[1] + 1, size=2))
    words[:first] |= alpha
    words[end:] |= alpha
    words[rng.integers(size[1]), rng.choice([0, 31, 32, size[0] - 1])] = 0
    return ib.Surface(words, format)


@pytest.mark.parametrize(("mode", "format", "src_format"), CASES)
def test_layers(mode, format, src_format):
    for seed in range(12):
        rng, batch = np.random.default_rng(seed), ib.Batch()
        size, depth = (int(rng.integers(300, 500)), 400), np.zeros((400, 500), np.uint8)
        for _ in range(5):
            position, wider = (int(rng.choice([0, 0, -3, 1])), int(rng.integers(-30, 30))), int(rng.choice([0, 3]))
            picture = layer(rng, (size[0] + wider, 400), src_format)
            picture.pixels[130:270] *= seed % 2
            batch.blit(picture.freeze() if seed % 3 else picture, position, mode, flip_y=rng.random() < 0.3)
            planes = {"priority_plane": depth[:, : size[0]], "priority": 0, "write_priority": True}
            batch.blit(blob(rng, (60, 90), "argb8888"), rng.integers(300, size=2), **planes)
        assert np.array_equal(*drawn_both_ways(rng, batch, size, format)), seed


def test_a_hidden_sprite_still_writes_its_priority():
    screen, depth, batch = ib.Surface.new((400, 300)), np.zeros((300, 400), np.uint8), ib.Batch()
    batch.blit(ib.Surface.new(screen.size), priority_plane=depth, priority=3, write_priority=True)
    batch.blit(ib.Surface.new(screen.size))
    screen.draw(batch)
    assert np.all(depth == 3)


def test_a_source_that_has_changed_is_measured_again():
    rng, screen, batch = np.random.default_rng(0), ib.Surface.new((64, 64)), ib.Batch()
    sheet = ib.Surface.new((64, 32), "argb8888", "red")
    sheet.fill("blue", (32, 0, 32, 32))
    areas = np.repeat([(0, 0, 32, 32), (32, 0, 32, 32)], 300, 0)
    batch.blits(sheet, rng.integers(-31, 64, (600, 2)), area=areas)
    screen.draw(batch)
    assert np.mean(screen.pixels == 0x0000FF) > 0.99
    sheet.fill(0, (32, 0, 32, 32))
    screen.draw(batch)
    assert np.mean(screen.pixels == 0xFF0000) > 0.99


def test_a_screen_too_wide_for_the_bitmap_is_drawn_whole():
    screen, sprite = ib.Surface.new((hiding._COVERED_BYTES * 2, 1)), ib.Surface.new((1000, 1), "argb8888", "red")
    screen.blits(sprite, [(x, 0) for x in range(0, screen.width, 100)])
    assert np.all(screen.pixels == 0xFF0000)
