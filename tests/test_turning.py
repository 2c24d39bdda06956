"""`angle`, `scale`, `origin` and `filter`, against geometry in real numbers."""

import hashlib

import numpy as np
import pytest

import inkblit as ib
from inkblit.drawing import shortcuts
from tests import reference
from tests.posed_draws import check_posed_draw

SIZE = (96, 80)


def numbered(width, height):
    return ib.Surface(np.arange(1, width * height + 1, dtype=np.uint32).reshape(height, width) | 0xFF000000)


def copied(src, position, **options):
    canvas = ib.Surface.new(SIZE, "argb8888")
    canvas.blit(src, position, "exact.copy", **options)
    return canvas.pixels


def in_source(position, angle, scale, origin):
    """Where the centre of each of the canvas's pixels is in the sprite."""
    y, x = np.indices(SIZE[::-1]) + 0.5 - np.reshape(position[::-1], (2, 1, 1))
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return origin[0] + (x * cos - y * sin) / scale[0], origin[1] + (x * sin + y * cos) / scale[1]


def channels(words):
    return words[..., None] >> np.array([0, 8, 16, 24], np.uint32) & 255


def visible(pixels):
    rows, columns = (np.flatnonzero(pixels.any(axis)) for axis in (1, 0))
    return pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]


@pytest.mark.parametrize("size", [(8, 8), (7, 7), (7, 10), (1, 2), (31, 16)])
@pytest.mark.parametrize("origin", ["center", (0, 0), (2.5, 1)])
def test_right_angles_are_exact(size, origin):
    src = numbered(*size)
    for quarters in range(-4, 6):
        for error in (0, 0.001, -0.001):
            drawn = copied(src, (48.3, 40), angle=90 * quarters + error, origin=origin, flip_x=True)
            assert np.array_equal(visible(drawn), np.rot90(src.pixels[:, ::-1], quarters)), (quarters, error)


@pytest.mark.parametrize("filter", ["nearest", "linear"])
def test_no_turn_and_a_scale_of_one_is_the_plain_blit(filter):
    src = ib.Surface(reference.noise(np.random.default_rng(0), (9, 14), "argb8888"))
    assert np.array_equal(copied(src, (5, -2), angle=0, scale=1, filter=filter), copied(src, (5, -2)))


def test_whole_scales_repeat_pixels():
    src = numbered(5, 4)
    drawn = copied(src, (3, 7), scale=2, scale_y=3)
    assert np.array_equal(drawn[7:31, 3:13], src.pixels.repeat(6, 0).repeat(2, 1))
    assert np.count_nonzero(drawn) == 240


def test_nearest_takes_the_pixel_under_each_centre():
    rng, src = np.random.default_rng(0), numbered(23, 17)
    for _ in range(100):
        angle, scale = rng.uniform(0, 360), rng.uniform(0.3, 3, 2)
        position, origin = tuple(rng.integers(80, size=2).tolist()), tuple(rng.integers(-5, 25, 2).tolist())
        u, v = in_source(position, angle, scale, origin)
        inside, on_edge = (
            (u >= 0) & (u < 23) & (v >= 0) & (v < 17),
            (abs(u - u.round()) < 0.01) | (abs(v - v.round()) < 0.01),
        )
        expected = src.pixels[v.astype(int) % 17, u.astype(int) % 23] * inside
        drawn = copied(src, position, angle=angle, scale_x=scale[0], scale_y=scale[1], origin=origin)
        assert np.all((drawn == expected) | on_edge)


@pytest.mark.parametrize("filter", ["nearest", "linear"])
@pytest.mark.parametrize("side", [32, 33])
def test_a_spun_disc_keeps_its_centre(filter, side):
    y, x = np.indices((side, side)) + 0.5 - side / 2
    disc, centres = ib.Surface((np.hypot(x, y) < 15) * np.uint32(0xFFFFFFFF)), []
    for angle in range(0, 360, 7):
        alpha = copied(disc, (48, 40), angle=angle, origin="center", filter=filter) >> 24
        centres.append([np.average(axis, weights=alpha) for axis in np.indices(alpha.shape)])
    assert np.ptp(centres, axis=0).max() < 0.1


def bilinear(pixels, u, v):
    """Colour and alpha in real numbers, weighed by alpha, with clear pixels all around."""
    padded = np.pad(channels(pixels).astype(float), ((1, 2), (1, 2), (0, 0)))
    padded[..., :3] *= padded[..., 3:]
    (v, down), (u, across) = (
        divmod(np.clip(n + 0.5, 0, side + 1), 1) for n, side in zip((v, u), pixels.shape, strict=True)
    )
    total = sum(
        padded[v.astype(int) + j, u.astype(int) + i] * (abs(1 - j - down) * abs(1 - i - across))[..., None]
        for j in (0, 1)
        for i in (0, 1)
    )
    return total[..., :3] / np.maximum(total[..., 3:], 1e-9), total[..., 3]


@pytest.mark.parametrize("opaque", [True, False])
def test_linear_is_within_two_levels_of_real_bilinear(opaque):
    rng = np.random.default_rng(1)
    for _ in range(40):
        src = ib.Surface(reference.noise(rng, (17, 23), "argb8888") | np.uint32(0xFF000000 * opaque))
        angle, scale, position = rng.uniform(0, 360), rng.uniform(0.5, 4), tuple(rng.uniform(20, 60, 2))
        color, alpha = bilinear(src.pixels, *in_source(position, angle, (scale, scale), (11.5, 8.5)))
        drawn = channels(copied(src, position, angle=angle, scale=scale, origin="center", filter="linear"))
        assert np.abs(drawn[..., 3] - alpha).max() <= 2
        assert (np.abs(drawn[..., :3] - color) * alpha[..., None] / 255).max() <= 2  # as much of it as shows


@pytest.mark.parametrize("hidden_by", ["alpha", "key", "index", "area"])
def test_linear_shows_no_hidden_colour_and_has_smooth_edges(hidden_by):
    inner = np.pad(np.ones((9, 9), np.uint8), 3)
    colors = np.array([0x00FF00FF if hidden_by == "alpha" else 0xFFFF00FF, 0xFF20C040], np.uint32)
    src = ib.Surface(inner, palette=colors) if hidden_by == "index" else ib.Surface(colors[inner])
    options = {"alpha": {}, "key": {"key": "magenta"}, "index": {"key": 0}, "area": {"area": (3, 3, 9, 9)}}[hidden_by]
    drawn = copied(src, (40, 40), angle=31, scale=2.3, origin="center", filter="linear", **options)
    assert set((drawn & 0xFFFFFF)[drawn >> 24 > 0].tolist()) == {0x20C040}
    assert len(np.unique(drawn >> 24)) > 50


def test_linear_keeps_a_positions_fraction():
    dot = ib.Surface.new((1, 1), "argb8888", "white")
    assert (copied(dot, (10.25, 5), filter="linear")[5, 9:13] >> 24).tolist() == [0, 191, 64, 0]


@pytest.mark.parametrize("filter", ["nearest", "linear"])
@pytest.mark.parametrize("options", [{}, {"mode": "exact.copy"}, {"mask": np.ones((90, 300), bool)}], ids=len)
def test_the_spans_of_rows_leave_no_pixel_out(filter, options, monkeypatch):
    rng, count = np.random.default_rng(0), 40
    art = ib.Surface(rng.integers(1 << 32, size=(23, 37), dtype=np.uint32) | 0x10000000)
    for scales in ([1], [0.5, 1, 2, 3], [1e-6, 0.01, 1, 40, 1e6]):
        poses = {
            "positions": rng.uniform(-20, (320, 110), (count, 2)).round(rng.integers(3)),
            "angle": rng.choice([0, 45, 90, 180, 0.01, 89.99, *rng.uniform(0, 360, 6)], count),
            "scale_x": rng.choice(scales, count),
            "scale_y": rng.choice(scales, count),
            "area": np.hstack([np.zeros((count, 2), int), rng.choice([1, 2, 9, 37], (count, 2))]),
        }
        for i in range(count):
            results = [ib.Surface.new((300, 90), "argb8888", "navy") for _ in range(2)]
            for enabled, screen in zip((True, False), results, strict=True):
                monkeypatch.setattr(shortcuts, "enabled", enabled)
                pose = {name: column[i : i + 1] for name, column in poses.items()}
                screen.blits(art, origin="center", filter=filter, **pose, **options)
            assert np.array_equal(*(screen.pixels for screen in results)), pose


def test_clipping_changes_no_pixel():
    src, options = numbered(23, 17), {"angle": 33.3, "scale": 3.7, "origin": "center", "filter": "linear"}
    part = ib.Surface.new((31, 20), "argb8888")
    part.blit(src, (8.5, 10.25), "exact.copy", **options)
    assert np.array_equal(part.pixels, copied(src, (48.5, 40.25), **options)[30:50, 40:71])


@pytest.mark.parametrize("filter", ["nearest", "linear"])
def test_a_huge_scale_draws_only_what_shows(filter):
    src = ib.Surface.new((3, 3), "argb8888", 0xFF123456)
    assert np.all(copied(src, (9, 9), angle=20, scale=1e9, origin="center", filter=filter) == 0xFF123456)


def test_the_bits_are_the_same_on_every_cpu():
    """The digest only pins them. The tests above say that they are right."""
    n, canvas = np.arange(300), ib.Surface.new(SIZE, "argb8888")
    src = ib.Surface((np.arange(391, dtype=np.uint32) * np.uint32(2654435761)).reshape(17, 23))
    positions = np.column_stack([n * 37 % 960, n * 53 % 800]) / 10
    for filter in ("nearest", "linear"):
        canvas.blits(src, positions, angle=n * 7.3, scale=0.2 + n / 200, origin="center", filter=filter)
    assert hashlib.sha256(canvas.tobytes()).hexdigest()[:16] == "28dcbe9f29382fd3"


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("angle", 5, np.nan),
        ("angle", 5, np.inf),
        ("angle", 5, "left"),
        ("scale", 1, 0),
        ("scale", 1, -1),
        ("scale_x", 1, np.nan),
        ("scale_y", 1, np.inf),
        ("origin", (0, 0), (np.nan, 0)),
        ("origin", "center", "middle"),
    ],
)
def test_a_bad_row_is_named_before_anything_is_drawn(name, good, bad):
    canvas = ib.Surface.new(SIZE)
    for onto in (canvas, ib.Batch()):
        with pytest.raises((TypeError, ValueError), match=f"row 2: {name}"):
            onto.blits(numbered(4, 4), [(0, 0)] * 3, **{name: [good, good, bad]})
        with pytest.raises((TypeError, ValueError), match=name):
            onto.blit(numbered(4, 4), **{name: bad})
    assert not canvas.pixels.any()


@pytest.mark.parametrize("first", range(8))
def test_random_draws(first):
    for number in range(first, 160, 8):
        check_posed_draw(number)
