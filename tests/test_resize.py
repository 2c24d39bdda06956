"""`Surface.resize`."""

import numpy as np
import pytest

import inkblit as ib
from tests import reference
from tests.test_turning import channels

SIZES = [
    ((1, 1), (9, 3)),
    ((3, 1), (2, 5)),
    ((17, 9), (40, 31)),
    ((41, 33), (7, 50)),
    ((601, 300), (3, 2)),
    ((90, 5), (1100, 9)),
]


def noise(size, format):
    return ib.Surface(reference.noise(np.random.default_rng(0), size[::-1], format), format)


def triangle(old, new):
    distances = np.abs(np.arange(old) + 0.5 - (np.arange(new)[:, None] + 0.5) * old / new)
    weights = np.maximum(1 - distances / max(old / new, 1), 0)
    return weights / weights.sum(1, keepdims=True)


@pytest.mark.parametrize(("old", "new"), SIZES)
@pytest.mark.parametrize("format", ["argb8888", "rgb565"])
def test_nearest_takes_the_pixel_under_each_centre(old, new, format):
    src = noise(old, format)
    columns, rows = ((2 * np.arange(n) + 1) * o // (2 * n) for o, n in zip(old, new, strict=True))
    assert np.array_equal(src.resize(new).pixels, src.pixels[rows][:, columns])


@pytest.mark.parametrize(("old", "new"), SIZES)
@pytest.mark.parametrize("format", ["argb8888", "xrgb8888", "pargb8888"])
def test_linear_is_within_a_level_of_a_triangle_filter(old, new, format):
    src = noise(old, format)
    values, straight = channels(src.pixels).astype(float), format == "argb8888"
    values[..., :3] *= values[..., 3:] if straight else 1
    ideal = np.einsum("yv,vuc,xu->yxc", triangle(old[1], new[1]), values, triangle(old[0], new[0]), optimize=True)
    ideal[..., :3] /= np.maximum(ideal[..., 3:], 1e-9) if straight else 1
    errors = np.abs(channels(src.resize(new, filter="linear").pixels) - ideal)
    assert errors[..., 3].max() < 1
    assert np.all(errors[ideal[..., 3] >= 4 * straight] < 1)


@pytest.mark.parametrize("width", [5, 37, 100, 133])
@pytest.mark.parametrize("period", [2, 3])
def test_shrinking_does_not_alias(width, period):
    stripes = ib.Surface(np.tile((np.arange(900) % period == 0) * np.uint32(255), (4, 1)), "xrgb8888")
    assert np.abs(stripes.resize((width, 2), filter="linear").pixels[:, 1:-1] - 255 / period).max() < 4


@pytest.mark.parametrize("alpha", [1, 128, 255])
def test_one_colour_stays_itself(alpha):
    color = alpha << 24 | 0xFF8001
    for old, new in SIZES:
        assert np.all(ib.Surface.new(old, "argb8888", color).resize(new, filter="linear").pixels == color)


@pytest.mark.parametrize("filter", ["nearest", "linear"])
def test_any_source_and_any_out_go_by_way_of_their_conversions(filter):
    rng = np.random.default_rng(1)
    indexed = ib.Surface(rng.integers(9, size=(11, 14), dtype=np.uint8), palette=reference.noise(rng, 9, "argb8888"))
    for src in (indexed, noise((14, 11), "rgb565"), ib.Surface(noise((11, 14), "argb8888").pixels.T)):
        wide = src.convert("argb8888").resize((33, 20), filter=filter)
        out = ib.Surface(np.zeros((20, 66), np.uint16)[:, ::2])
        assert src.resize(out=out, filter=filter) is out
        assert np.array_equal(out.pixels, wide.convert("rgb565").pixels)


@pytest.mark.parametrize(
    ("fit", "size", "area"),
    [
        ("contain", (100, 30), (30, 0, 40, 30)),
        ("contain", (20, 50), (0, 17, 20, 15)),
        ("whole", (30, 17), (7, 2, 16, 12)),
        ("whole", (4, 9), (0, 3, 4, 3)),  # no whole multiple fits
    ],
)
@pytest.mark.parametrize("filter", ["nearest", "linear"])
def test_letterboxing(fit, size, area, filter):
    src, out, expected = (
        noise((8, 6), "xrgb8888"),
        ib.Surface.new(size, color="red"),
        ib.Surface.new(size, color="black"),
    )
    src.resize(out=expected.subsurface(area), filter=filter)
    assert np.array_equal(src.resize(out=out, fit=fit, filter=filter).to_array(), expected.to_array())


@pytest.mark.parametrize("filter", ["nearest", "linear"])
def test_a_part_can_fill_its_own_surface(filter):
    whole = noise((120, 90), "xrgb8888")
    part = whole.subsurface((5, 0, 30, 40))
    expected = part.resize(whole.size, filter=filter, fit="contain")
    assert np.array_equal(part.resize(out=whole, filter=filter, fit="contain").pixels, expected.pixels)


@pytest.mark.parametrize("filter", ["nearest", "linear"])
def test_threads_change_no_bit(filter, request):
    src = noise((320, 240), "argb8888")
    alone = src.resize((700, 500), filter=filter)
    request.getfixturevalue("always_threads")
    assert np.array_equal(src.resize((700, 500), filter=filter).pixels, alone.pixels)


def test_a_pygame_key_gives_no_colour():
    pygame = pytest.importorskip("pygame")
    image = pygame.Surface((8, 8))
    image.fill("magenta")
    image.fill("lime", (2, 2, 4, 4))
    image.set_colorkey("magenta")
    pixels = ib.Surface(image).resize((21, 21), filter="linear").pixels
    assert set((pixels & 0xFFFFFF)[pixels >> 24 > 0].tolist()) == {0x00FF00}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "give a size"),
        ({"size": (4, 4), "out": np.zeros((5, 5), np.uint32)}, "must be 4x4"),
        ({"size": (4, 4), "fit": "cover"}, "fit"),
        ({"size": (4, 4), "filter": "cubic"}, "filter"),
        ({"size": (-4, 4)}, "size"),
    ],
)
def test_errors(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        ib.Surface.new((3, 3)).resize(**arguments)
