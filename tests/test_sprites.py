"""`blits`, `Batch`, palettes, frozen sprites, tilemaps and affine views."""

import copy
import pickle

import numpy as np
import pytest

import inkblit as ib
from inkblit.drawing import plan
from tests import reference

WHITE = 0xFFFFFFFF


def picture(size, seed=0, format="argb8888"):
    return ib.Surface(reference.noise(np.random.default_rng(seed), size[::-1], format), format)


def indexed(rows, palette):
    return ib.Surface(np.array(rows, np.uint8), palette=palette)


def drawn(src, mode="directdraw.copy", size=None, **options):
    screen = ib.Surface.new(size or src.size, "argb8888", 99)
    screen.blit(src, mode=mode, **options)
    return screen.pixels.tolist()


@pytest.mark.parametrize("dtype", [np.int16, np.int64, np.float32, np.float64])
def test_a_crowd_equals_one_blit_at_a_time(dtype, always_threads, monkeypatch):
    monkeypatch.setattr(plan, "CHUNK", 1000)
    rng, atlas, count = np.random.default_rng(1), picture((128, 128)), 2500
    particles = rng.uniform(-60, 700, (count, 5)).astype(dtype)
    each = {
        "area": rng.integers(0, 64, (count, 4)),
        "flip_x": rng.random(count) < 0.5,
        "flip_y": rng.random(count) < 0.5,
        "opacity": rng.integers(256, size=count, dtype=np.uint8),
    }
    together, apart = (picture((640, 600), 2, "xrgb8888") for _ in range(2))
    together.blits(atlas, particles[:, 1:3], "kirikiri.alpha", **each)
    for i, position in enumerate(particles[:, 1:3]):
        apart.blit(atlas, position, "kirikiri.alpha", **{name: values[i] for name, values in each.items()})
    assert np.array_equal(together.pixels, apart.pixels)


@pytest.mark.parametrize(
    "far",
    [
        np.array([[2**63 - 1, 0], [-(2**63), 0], [0, 2**32], [-(2**32), 2**31]]),
        np.array([[2**64 - 1, 0]], np.uint64),
        [(1e300, 0), (0, -1e300)],
        [(10**30, 0)],
        [],
        np.empty((0, 2)),
    ],
)
def test_far_off_screen_or_none_at_all(far):
    screen = ib.Surface.new((8, 8))
    screen.blits(ib.Surface.new((4, 4), color=WHITE), far)
    assert not screen.pixels.any()


def test_the_screen_as_its_own_source_sees_earlier_sprites():
    screen = ib.Surface(np.array([[1, 2, 3, 4, 5]], np.uint32))
    screen.blits(screen, [(1, 0), (3, 0)], "directdraw.copy", area=(0, 0, 2, 1))
    assert screen.pixels.tolist() == [[1, 1, 2, 1, 1]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"positions": [(0, 0), (1, 1), (np.nan, 0)]}, "row 2: .*not finite"),
        ({"positions": np.array([(0, 0), (1, np.inf), (0, 0)], np.float32)}, "row 1: .*not finite"),
        ({"positions": [(0, 0), (1,), (2, 2)]}, "row 1: position must be"),
        ({"positions": [(0, 0), (1, None), (2, 2)]}, "row 1: position must be"),
        ({"positions": np.zeros((3, 3))}, "row 0: position must be"),
        ({"positions": (1, 2)}, "N rows of 2"),
        ({"area": [(0, 0, 4, 4), (0, 0, -1, 4), (0, 0, 4, 4)]}, "row 1: .*negative"),
        ({"area": [(0, 0, 4, 4), (0, 0, 1.5, 4), (0, 0, 4, 4)]}, "row 1: .*whole pixels"),
        ({"area": [(0, 0, 4, 4)] * 2}, "row 2: area has shape"),
        ({"opacity": [255, 300, 255]}, "row 1: opacity .* not 300"),
        ({"opacity": np.array([0, 0, -1])}, "row 2: opacity"),
        ({"opacity": [1, 2, 0.5]}, "row 2: opacity"),
        ({"opacity": [1, 2, 3, 4]}, "row 3: opacity has shape"),
        ({"opacity": [1, [2], 3]}, "row 1: opacity"),
        ({"opacity": np.ones(3, bool)}, "row 0: opacity"),
        ({"flip_x": [0, 2, 0]}, "row 1: flip_x"),
    ],
)
def test_a_bad_row_is_named_before_anything_is_drawn(arguments, message):
    screen, batch = ib.Surface.new((8, 8)), ib.Batch()
    for target in (screen, batch):
        with pytest.raises((TypeError, ValueError), match=message):
            target.blits(ib.Surface.new((4, 4), color=WHITE), **{"positions": [(0, 0)] * 3} | arguments)
    assert (len(batch), screen.pixels.any()) == (0, False)


def scene(onto, screen, sprite):
    onto.fill(0xFF203040)
    onto.blit(sprite, (3, 4), "kirikiri.alpha", opacity=200)
    onto.blits(sprite, [(-5, 20), (30, 1)], "mmf2.xor", color=[0xFF00FF, 0x00FFFF], flip_x=True)
    onto.blit(screen, (7, 7), "directdraw.additive", area=(0, 0, 30, 30))
    onto.fill(0x80FF0000, (-4, 10, 30, 99), "exact.over")
    onto.blit(sprite, (40, 30), "kirikiri.alpha", opacity=200)


@pytest.mark.parametrize("format", ["xrgb8888", "rgb565"])
def test_a_batch_is_reusable_and_reads_pixels_when_drawn(format):
    together, apart, sprite, batch = (
        picture((64, 48), 0, format),
        picture((64, 48), 0, format),
        picture((20, 20)),
        ib.Batch(),
    )
    scene(batch, together, sprite)
    for frame in range(2):
        sprite.pixels[...] = picture((20, 20), frame + 5).pixels
        together.draw(batch)
        scene(apart, apart, sprite)
        assert np.array_equal(together.pixels, apart.pixels)
    assert len(batch) == 7
    batch.clear()
    together.draw(batch)
    assert np.array_equal(together.pixels, apart.pixels)


def test_a_batch_copies_its_arrays_and_pickles():
    positions, opacity, batch = np.array([[1, 0]]), np.array([255]), ib.Batch()
    batch.blits(ib.Tilemap(ib.Surface.new((1, 1), color=7), (1, 1), [[0]]), positions, opacity=opacity)
    positions[...], opacity[...] = 0, 0
    for each in (batch, pickle.loads(pickle.dumps(batch))):
        screen = ib.Surface.new((3, 1))
        screen.draw(each)
        assert screen.pixels.tolist() == [[0, 7, 0]]


def test_a_batch_that_does_not_suit_the_destination_draws_nothing():
    screen, batch = ib.Surface.new((2, 2), "rgb565"), ib.Batch()
    batch.fill(WHITE)
    batch.blit(picture((2, 2)), dst_key=0x123456)
    with pytest.raises(ValueError, match="dst_key"):
        screen.draw(batch)
    assert not screen.pixels.any()


def test_palettes_can_change():
    colors = np.array([10, 11, 12], np.uint32)
    sprite = indexed([[0, 1, 2, 3, 255]], colors)
    layer = ib.Tilemap(sprite, (1, 1), [[2, 0]])
    assert (drawn(sprite), drawn(layer)) == ([[10, 11, 12, 99, 99]], [[12, 10]])
    colors[0] = 20
    assert drawn(sprite, key=1) == [[20, 99, 12, 99, 99]]
    sprite.palette = [30, 31, 32, 33]
    assert (drawn(sprite, palette_offset=1, key=0), drawn(layer)) == ([[99, 32, 33, 99, 99]], [[32, 30]])
    assert colors.tolist() == [20, 11, 12]


def test_palette_alpha_is_transparency():
    assert drawn(indexed([[0, 1]], [0x00FFFFFF, WHITE]), "exact.over") == [[99, WHITE]]


def test_an_index_past_the_palette_converts_to_clear():
    sprite = indexed([[1, 0, 7]], [5, 6])
    assert sprite.convert("argb8888").pixels.tolist() == [[6, 5, 0]]


@pytest.mark.parametrize("mode", ["exact.over", "directdraw.additive", "sphere.surface_multiply"])
@pytest.mark.parametrize("key", [None, 0x123456])
def test_frozen_draws_what_the_original_would(mode, key):
    layer, rng = ib.Surface.new((400, 300), "argb8888", 0x123456), np.random.default_rng(3)
    layer.blits(picture((23, 9)), rng.integers(-9, 400, (25, 2)), "directdraw.copy")
    frozen = layer.freeze(key)
    assert frozen._raster.kind.invisible is not None
    for how in (
        {},
        {"key": 0x123456},
        {"key": 1},
        {"flip_x": True, "flip_y": True, "area": (31, 17, 350, 260), "key": key},
    ):
        ours, plain = (picture((380, 280), 4, "xrgb8888") for _ in range(2))
        ours.blit(frozen, (-7, 5), mode, **how)
        plain.blit(layer, (-7, 5), mode, **how)
        assert np.array_equal(ours.pixels, plain.pixels)


def test_frozen_is_a_read_only_copy():
    original = ib.Surface.new((2, 1), "argb8888", WHITE)
    frozen = original.freeze()
    original.fill(0)
    assert drawn(frozen) == drawn(pickle.loads(pickle.dumps(frozen))) == [[WHITE] * 2]
    with pytest.raises(ValueError, match="read-only"):
        frozen.fill(0)


def test_a_tilemap_scrolls_wraps_and_can_be_edited():
    tiles = ib.Surface(np.array([[1, 2, 3, 4]], np.uint32))
    layer = ib.Tilemap(tiles, (2, 1), [[0, 1, -1]], (7, 2))
    assert drawn(layer) == [[1, 2, 3, 4, 99, 99, 1]] * 2
    layer.scroll, layer.flip_x[0, 1], layer.map[0, 2] = [(1, 0), (-1.5, 0)], True, 0
    assert drawn(layer) == [[2, 4, 3, 1, 2, 1, 2], [2, 1, 2, 4, 3, 1, 2]]
    layer.scroll, layer.map[0, 0] = (0, 0), 2**31 - 1
    assert drawn(layer)[0] == [99, 99, 4, 3, 1, 2, 99]


@pytest.mark.parametrize("tile_size", [(8, 8), (16, 16), (48, 5)])
def test_a_large_tilemap(tile_size, always_threads):
    rng, tiles, shape = np.random.default_rng(6), picture((96, 80)), (30, 20)
    arguments = tiles, tile_size, rng.integers(-1, 30, shape), (700, 300)
    how = {"scroll": (-1234, 77), "wrap": True, "flip_x": rng.random(shape) < 0.5, "flip_y": rng.random(shape) < 0.5}
    ours, plain = (picture((700, 300), 1, "xrgb8888") for _ in range(2))
    ours.blit(ib.Tilemap(*arguments, **how))
    reference.blit(plain, reference.tilemap(*arguments, **how, palette_offset=np.zeros(shape, int)), "exact.over")
    assert np.array_equal(ours.pixels, plain.pixels)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda s: ib.Tilemap(s, (9, 4), [[0]]), "holds no 9x4 tile"),
        (lambda s: ib.Tilemap(s, (4, 4), [[0, 1], [4, 0]]), r"map\[1, 0\] is 4, but must be in -1\.\.3"),
        (lambda s: ib.Tilemap(s, (4, 4), [[0.5]]), "float64"),
        (lambda s: ib.Tilemap(s, (4, 4), [0, 1]), r"\(rows, columns\)"),
        (lambda s: ib.Tilemap(s, (4, 4), [[0]], scroll=(np.nan, 0)), "finite"),
        (lambda s: ib.Tilemap(s, (4, 4), [[0]], scroll=np.zeros((3, 2))), r"\(4, 2\)"),
        (lambda s: ib.Affine(s, np.eye(2), (4, 4)), r"\(2, 3\)"),
        (lambda s: ib.Affine(s, np.full((2, 3), np.inf), (4, 4)), "finite"),
        (lambda s: ib.Affine(s, np.eye(2, 3), (4, 4), fraction_bits=8), "integers"),
        (lambda s: indexed([[0]], []), "a palette is"),
        (lambda s: indexed([[0]], [-1]), "0xFFFFFFFF"),
    ],
)
def test_bad_sources(make, message):
    with pytest.raises(ValueError, match=message):
        make(picture((8, 8)))


@pytest.mark.parametrize("quarters", range(4))
def test_right_angles_are_exact(quarters):
    sprite = picture((7, 4))
    expected = np.rot90(sprite.pixels, quarters).repeat(3, 0).repeat(3, 1)
    assert drawn(ib.Affine.rotozoom(sprite, 90 * quarters, 3)) == expected.tolist()


@pytest.mark.parametrize("mode", ["directdraw.copy", "exact.over"])
@pytest.mark.parametrize("wrap", [False, True])
@pytest.mark.parametrize("matrix", [[[60, -250, 9000], [250, 60, -7000]], [[250, -60, -5000], [60, 250, 900]]])
def test_steep_and_shallow_paths_through_a_large_texture(matrix, wrap, mode):
    texture, size = picture((1024, 600)), (301, 70)
    screen, expected = picture(size, 1), picture(size, 1)
    screen.blit(ib.Affine(texture, matrix, size, wrap=wrap, fraction_bits=8), mode=mode)
    reference.blit(expected, reference.affine(texture, matrix, size, wrap, 8), mode)
    assert np.array_equal(screen.pixels, expected.pixels)


@pytest.mark.parametrize(
    ("bits", "dtype", "column", "number"),
    [
        (None, float, 0, np.nan),
        (None, float, 1, -(2**20) - 0.5),
        (None, np.int64, 2, 2**36 + 1),
        (8, np.int64, 0, 2**28 + 1),
        (24, np.int64, 2, -(2**60) - 1),
        (0, np.int64, 2, -(2**63)),
        (0, np.uint64, 2, 2**64 - 1),
    ],
)
def test_a_matrix_past_the_limits_is_refused_and_the_old_one_stays(bits, dtype, column, number):
    view = ib.Affine(picture((3, 2)), np.eye(2, 3, dtype=dtype), (3, 2), fraction_bits=bits)
    before, matrices = drawn(view), np.ones((2, 2, 3), dtype)
    matrices[1, 1, column] = number
    with pytest.raises(ValueError, match=r"finite, with steps up to 2\*\*20"):
        view.matrix = matrices
    assert drawn(view) == before


def test_an_affine_view_wraps_or_leaves_holes():
    row, left_by_one = ib.Surface(np.array([[1, 2, 3]], np.uint32)), [[1, 0, -1], [0, 1, 0]]
    assert drawn(ib.Affine(row, left_by_one, (5, 1))) == [[99, 1, 2, 3, 99]]
    view = ib.Affine(row, left_by_one, (5, 2), wrap=True)
    view.matrix = [left_by_one, [[0.5, 0, 0], [0, 0, 0]]]
    assert drawn(view) == [[3, 1, 2, 3, 1], [1, 1, 2, 2, 3]]


def test_sprites_go_behind_tiles_that_wrote_their_priority():
    screen, plane = ib.Surface.new((3, 1)), np.zeros((1, 3), np.uint8)
    tiles = ib.Tilemap(indexed([[0, 1]], [0, 0xFF000005]), (1, 1), [[1, 0, -1]])
    screen.blit(tiles, priority_plane=plane, priority=2, write_priority=True)
    screen.blits(ib.Surface.new((3, 1), color=8), [(0, 0)], priority_plane=plane, priority=[1])
    assert (screen.pixels.tolist(), plane.tolist()) == ([[5, 8, 8]], [[2, 0, 0]])


def test_one_mask_row_serves_every_line():
    assert drawn(ib.Surface.new((3, 2), color=8), mask=np.array([True, False, True])) == [[8, 99, 8]] * 2


def test_a_palette_of_16_bit_colors_is_refused():
    with pytest.raises(TypeError, match="0xAARRGGBB, not uint16"):
        indexed([[0]], np.array([0x7FFF], np.uint16))


def test_the_last_of_many_rows_is_checked_before_the_first_is_drawn():
    screen, positions = ib.Surface.new((2, 2)), np.zeros((100_000, 2))
    positions[-1] = np.nan
    with pytest.raises(ValueError, match="row 99999"):
        screen.blits(ib.Surface.new((1, 1), color=WHITE), positions)
    assert not screen.pixels.any()


def test_a_redrawn_batch_sees_new_palettes_masks_and_destinations():
    sprite, mask, batch = indexed([[0, 0]], [1]), np.ones((1, 4), bool)[:, ::2], ib.Batch()
    screen, other = (ib.Surface.new((2, 1)) for _ in range(2))
    batch.blit(sprite, mode="directdraw.additive")
    screen.draw(batch)
    sprite.palette = [10]
    screen.draw(batch)
    batch.fill(100, mode="directdraw.additive", mask=mask)
    screen.draw(batch)
    mask[0, 0] = False
    screen.draw(batch)
    other.draw(batch)
    assert (screen.pixels.tolist(), other.pixels.tolist()) == ([[131, 231]], [[10, 110]])


@pytest.mark.parametrize("mode", ["exact.over", "directdraw.additive"])
@pytest.mark.parametrize("how", [{}, {"key": (3, 40), "palette_offset": 100}])
def test_a_large_indexed_source(mode, how):
    rng = np.random.default_rng(0)
    sprite = indexed(rng.integers(256, size=(90, 150)), reference.noise(rng, 300, "argb8888"))
    ours, plain = (picture((140, 100), 1, "rgb565") for _ in range(2))
    ours.blit(sprite, (-4, 3), mode, **how)
    reference.blit(plain, reference.Picture.of(sprite), mode, (-4, 3), **how)
    assert np.array_equal(ours.pixels, plain.pixels)


@pytest.mark.parametrize("mode", [None, "exact.over", "kirikiri.fill"])
def test_a_fill_writes_its_priority(mode):
    plane = np.zeros((1, 3), np.uint8)
    ib.Surface.new((3, 1)).fill(WHITE, (1, 0, 5, 1), mode, priority_plane=plane, priority=3, write_priority=True)
    assert plane.tolist() == [[0, 3, 3]]


def test_a_written_plane_is_read_only_where_it_is_drawn():
    screen, plane, batch = ib.Surface.new((4, 64)), np.zeros((64, 4), np.uint8), ib.Batch()
    writing = {"priority_plane": plane, "priority": 1, "write_priority": True}
    with pytest.raises(ValueError, match="being written"):
        screen.blit(ib.Surface(plane, palette=[WHITE] * 2), (0, 1), **writing)
    batch.fill(0xFF000001, (0, 0, 4, 9), **writing)
    batch.fill(2, mask=plane[:])
    screen.draw(batch)
    batch.fill(3, mask=plane[::-1])
    with pytest.raises(ValueError, match="being written"):
        screen.draw(batch)
    assert screen.pixels[:, 0].tolist() == [2] * 9 + [0] * 55


def test_iterators_are_read_once():
    atlas, screen = ib.Surface(np.array([[1, 2, 3]], np.uint32), "xrgb8888"), ib.Surface.new((4, 1))
    screen.blits(atlas, ((x, 0) for x in range(2)), area=((u, 0, 1, 1) for u in range(2)), opacity=iter([255, 255]))
    for x in (2, 3):
        screen.blit(atlas.copy(), iter((x, 0)), area=iter((2, 0, 1, 1)))
    assert screen.pixels.tolist() == [[1, 2, 3, 3]]


def test_a_copied_batch_goes_its_own_way():
    screen, batch = ib.Surface.new((1, 1)), ib.Batch()
    batch.fill(1)
    other = copy.copy(batch)
    other.fill(2)
    batch.fill(3, mode="directdraw.additive")
    for each, expected in ((batch, 4), (other, 2)):
        screen.draw(each)
        assert (len(each), screen.pixels[0, 0]) == (2, expected)


def test_a_frozen_sprite_has_its_own_palette():
    sprite = indexed([[0]], [5])
    frozen = sprite.freeze()
    sprite.palette[0] = 6
    assert drawn(frozen) == [[5]]


def test_a_view_is_as_large_as_it_must_be_and_keeps_its_wrap():
    view = ib.Affine.rotozoom(picture((50, 10)), 0, 1.1)
    assert view.size == (55, 11)
    with pytest.raises(AttributeError):
        view.wrap = True
