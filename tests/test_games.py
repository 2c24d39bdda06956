"""What a game passes: pygame's own objects, colours, planes and real tile sets."""

import numpy as np
import pygame
import pytest

import inkblit as ib
from tests import reference


def image(size, seed=0):
    return ib.Surface(reference.noise(np.random.default_rng(seed), size[::-1], "argb8888")).to_pygame()


def screens():
    theirs = pygame.Surface((70, 50), 0, 32)
    theirs.fill("navy")
    return ib.Surface(theirs.copy()), theirs


def same(ours, theirs):
    return ours.to_array("RGB").tobytes() == pygame.image.tobytes(theirs, "RGB")


PLACES = [pygame.Rect(9, -3, 5, 5), pygame.FRect(20.7, 8.2, 1, 1), pygame.Vector2(55.5, 40), (3, 30), [1.0, 2]]
AREAS = [None, pygame.Rect(2, 3, 9, 7), pygame.Rect(-4, -2, 50, 9), (10, 5, 99, 99), pygame.FRect(1.5, 1.5, 6.9, 6.9)]


@pytest.mark.parametrize("batched", [False, True])
@pytest.mark.parametrize("form", ["blit", "pairs", "triples", "columns", "generator"])
def test_pygames_objects_draw_as_in_pygame(form, batched, both_ways):
    (ours, theirs), images = screens(), [image((20, 14), 1), image((13, 25), 2)]
    areas = [None] if form == "pairs" else AREAS
    rows = [(images[n % 2], place, area) for area in areas for n, place in enumerate(PLACES)]
    for row in rows:
        theirs.blit(*row)
    onto, mode = ib.Batch() if batched else ours, "pygame.blit"
    if form == "blit":
        for src, place, area in rows:
            onto.blit(src, place, mode, area=area)
    elif form == "columns":
        sources, places, areas = zip(*rows, strict=True)
        onto.blits(sources, places, mode, area=areas)
    else:
        onto.blits({"pairs": [row[:2] for row in rows], "triples": rows, "generator": iter(rows)}[form], mode=mode)
    if batched:
        ours.draw(onto)
    assert same(ours, theirs)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (("ship.png", (0, 0)), "must be a Surface"),
        ((image((2, 2)), (float("nan"), 0)), "position"),
        ((image((2, 2)), "left"), "position"),
        ((image((2, 2)),), "image, position"),
        ((image((2, 2)), (0, 0), (1, 2, 3)), "area"),
    ],
)
def test_a_bad_pair_is_named_before_anything_is_drawn(bad, message):
    ours, theirs = screens()
    with pytest.raises((TypeError, ValueError), match=f"row 1: .*{message}"):
        ours.blits([(image((9, 9)), (0, 0)), bad])
    assert same(ours, theirs)


def test_an_area_in_the_place_of_the_mode_is_named():
    with pytest.raises(TypeError, match=r"a mode is a name .* not Rect"):
        screens()[0].blit(image((9, 9)), (0, 0), pygame.Rect(0, 0, 2, 2))


@pytest.mark.parametrize("name", ["opacity", "tint"])
def test_an_array_that_wants_to_be_a_plane_gets_a_short_error(name):
    with pytest.raises(TypeError, match=rf"^{name} is an array of shape \(9, 9\).*Plane\(array\)$"):
        ib.Surface.new((9, 9)).blit(image((9, 9)), **{name: np.zeros((9, 9), np.uint8)})


def test_an_empty_group_draws_nothing():
    ours, theirs = screens()
    ours.blits([])
    ours.blits([], [], angle=[], opacity=[], origin="center")
    assert same(ours, theirs)


@pytest.mark.parametrize(
    ("color", "word"),
    [
        ((255, 128, 0), 0xFFFF8000),
        ([1, 2, 3, 4], 0x04010203),
        ("orange", 0xFFFFA500),
        ("#10203040", 0x40102030),
        (pygame.Color(5, 6, 7, 8), 0x08050607),
    ],
)
def test_colours(color, word):
    assert ib.Surface.new((1, 1), "argb8888", color).pixels[0, 0] == word
    assert ib.Surface(np.zeros((1, 1), np.uint8), palette=[color, 5]).palette.tolist() == [word, 5]
    by_color, by_word, stencil = ib.Surface.new((20, 14)), ib.Surface.new((20, 14)), image((20, 14))
    for screen, each in ((by_color, color), (by_word, word)):
        screen.blits(stencil, [(0, 0), (3, 3)], "kirikiri.color_map", color=[each, each])
        screen.blit(stencil, (1, 1), "kirikiri.color_map", color=each)
    assert np.array_equal(by_color.pixels, by_word.pixels)


@pytest.mark.parametrize("color", ["blurple", (1, 2), (256, 0, 0), (0.5, 0.5, 0.5), None])
def test_what_is_no_colour(color):
    with pytest.raises((TypeError, ValueError), match="colo"):
        ib.Surface.new((1, 1)).fill(color)


@pytest.mark.parametrize("format", ["argb8888", "rgb565"])
def test_to_pygame(format):
    ours = ib.Surface(reference.noise(np.random.default_rng(0), (5, 7), format), format)
    theirs = ours.to_pygame()
    assert (ours.width, ours.height) == theirs.get_size() == (7, 5)
    assert pygame.image.tobytes(theirs, "RGBA") == ours.to_array().tobytes()


@pytest.mark.parametrize("mode", ["exact.over", "kirikiri.cross_fade"])
@pytest.mark.parametrize("shape", [(40, 150), (150,), (40, 1)])
def test_each_pixel_gets_the_bits_of_its_planes_value(mode, shape, both_ways):
    rng = np.random.default_rng(0)
    dst, src = (reference.noise(rng, (40, 150), format) for format in ("xrgb8888", "argb8888"))
    levels = rng.choice(np.array([0, 1, 77, 254, 255], np.uint8), shape)
    screen = ib.Surface(dst.copy(), "xrgb8888")
    screen.blit(ib.Surface(src), mode=mode, opacity=ib.Plane(levels))
    for level in np.unique(levels).tolist():
        expected = ib.blend(dst, src, mode, format="xrgb8888", opacity=level)
        assert np.all((screen.pixels == expected) | (levels != level))


def test_a_plane_is_read_at_every_draw_and_checked():
    screen, batch, levels = ib.Surface.new((4, 2)), ib.Batch(), np.zeros((2, 4), int)
    batch.fill("white", mode="exact.over", opacity=ib.Plane(levels))
    screen.draw(batch)
    levels[1, 2] = 255
    screen.draw(batch)
    assert np.argwhere(screen.pixels & 255).tolist() == [[1, 2]]
    levels[0, 3] = 300
    with pytest.raises(ValueError, match=r"300 at \[0, 3\]"):
        screen.draw(batch)
    with pytest.raises(ValueError, match="shape"):
        ib.Surface.new((5, 5)).draw(batch)


def tile_sheet(side, margin, spacing, spare):
    """A sheet of 3 by 2 tiles, and the tiles."""
    step = side + spacing
    sheet = reference.noise(
        np.random.default_rng(0), (margin + 2 * step + spare, margin + 3 * step + spare), "argb8888"
    )
    corners = [(margin + row * step, margin + column * step) for row in range(2) for column in range(3)]
    return ib.Surface(sheet), [sheet[y : y + side, x : x + side] for y, x in corners]


def shown(source):
    canvas = ib.Surface.new(source.size, "argb8888")
    canvas.blit(source, mode="exact.copy")
    return canvas.pixels


@pytest.mark.parametrize(
    ("side", "margin", "spacing", "spare"), [(16, 0, 0, 5), (8, 1, 2, 0), (21, 2, 1, 3), (5, 0, 1, 0)]
)
def test_tileds_cells_on_a_real_sheet(side, margin, spacing, spare):
    rng, (sheet, tiles) = np.random.default_rng(1), tile_sheet(side, margin, spacing, spare)
    numbers, flips = rng.integers(7, size=(5, 9)), rng.integers(8, size=(5, 9))

    def cell(number, flip):
        """As Tiled's manual has it: the diagonal flip first."""
        tile = tiles[number - 1] * (number > 0)
        return (tile.T if flip & 1 else tile)[:: -1 if flip & 2 else 1, :: -1 if flip & 4 else 1]

    expected = np.block([list(map(cell, *row)) for row in zip(numbers, flips, strict=True)])
    layout = {"margin": margin, "spacing": spacing}
    packed = ib.Tilemap(sheet, (side, side), (numbers | flips << 29).tolist(), entries="tiled", **layout)
    apart = ib.Tilemap(
        sheet, (side, side), numbers - 1, flip_x=flips >> 2, flip_y=flips >> 1 & 1, flip_diagonal=flips & 1, **layout
    )
    assert np.array_equal(shown(packed), expected)
    assert np.array_equal(shown(apart), expected)


@pytest.mark.parametrize("filter", ["nearest", "linear"])
@pytest.mark.parametrize("ripples", [False, True])
def test_a_camera_zooms_on_a_tilemap_as_on_its_picture(filter, ripples):
    rng = np.random.default_rng(2)
    level = ib.Tilemap(tile_sheet(8, 1, 1, 0)[0], (8, 8), rng.integers(-1, 6, (7, 9)), (60, 50), margin=1, spacing=1)
    level.scroll = rng.integers(-9, 9, (50, 2)) if ripples else (13, -4)
    views = [ib.Affine.rotozoom(src, 20, 1.7, filter=filter) for src in (level, ib.Surface(shown(level)))]
    assert np.array_equal(*map(shown, views))
