"""No result is stale, no copy is shared, and costs follow the job."""

import copy
import pickle
import tracemalloc

import numpy as np
import pytest

import inkblit as ib
from tests.processes import run_python

RED, GREEN, WHITE = 0xFFFF0000, 0xFF00FF00, 0xFFFFFFFF


def drawn(source, back=WHITE):
    screen = ib.Surface.new(source.size, "argb8888", back)
    screen.blit(source)
    return screen.pixels.tolist()


def through_read_only_memory(view):
    buffers = []
    data = pickle.dumps(view, 5, buffer_callback=buffers.append)
    return pickle.loads(data, buffers=[bytes(buffer.raw()) for buffer in buffers])


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, through_read_only_memory])
def test_a_duplicate_of_a_view_is_independent(duplicate):
    row = ib.Surface(np.uint32([[RED, GREEN]]))
    view, layer = ib.Affine(row, np.eye(2, 3), (2, 1)), ib.Tilemap(row, (1, 1), [[0, 1]])
    assert drawn(view) == drawn(layer) == [[RED, GREEN]]
    other_view, other_layer = duplicate(view), duplicate(layer)
    other_view.matrix = [[1, 0, 1], [0, 1, 0]]
    other_layer.scroll, other_layer.map[0, 0] = (1, 0), -1
    assert drawn(other_view) == drawn(other_layer) == [[GREEN, WHITE]]
    assert drawn(view) == drawn(layer) == [[RED, GREEN]]


def test_a_batch_with_planes_draws_in_another_process(tmp_path):
    batch, red = ib.Batch(), ib.Surface(np.uint32([[RED] * 3]))
    batch.blit(red, mask=np.uint8([1, 0, 0]))
    batch.blits(red, [(0, 0)], opacity=ib.Plane(np.uint8([0, 0, 255])))
    (tmp_path / "batch").write_bytes(pickle.dumps(batch))
    program = """
        import pathlib, pickle, inkblit as ib
        screen = ib.Surface.new((3, 1), "argb8888", "white")
        screen.draw(pickle.loads(pathlib.Path("batch").read_bytes()))
        print(screen.pixels.tolist())
    """
    assert run_python(program, tmp_path).strip() == str([[RED, WHITE, RED]])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("number", [np.float16, np.float32, np.uint8])
def test_a_pose_takes_narrow_numpy_numbers(number):
    screen = ib.Surface.new((4, 2), "argb8888", WHITE)
    screen.blit(ib.Surface(np.uint32([[RED, GREEN]])), (4, 2), angle=number(180), scale=number(2))
    assert screen.pixels.tolist() == [[GREEN, GREEN, RED, RED]] * 2


@pytest.mark.parametrize(("color", "expected"), [(0xFF404040, 0x4210), (0xFF000000, 0x2108)])
def test_a_fill_is_no_texture(color, expected):
    direct, batched, batch = *(ib.Surface.new((2, 1), "bgr555", 0xFF404040) for _ in range(2)), ib.Batch()
    direct.fill(color, mode="psx.add")
    batch.fill(color, mode="psx.add")
    batched.draw(batch)
    assert direct.pixels.tolist() == batched.pixels.tolist() == [[expected] * 2]
    direct.fill("black", mode="psx.opaque")
    assert not direct.pixels.any()


@pytest.mark.parametrize("camera", [0, 0.5, 1.25, -0.25, -3.0])
def test_tiles_and_sprites_follow_one_camera(camera):
    tile, screen = ib.Surface.new((8, 8), "argb8888", RED), ib.Surface.new((24, 24), "argb8888", WHITE)
    screen.blit(tile, (8 - camera, 8 - camera))
    layer = ib.Tilemap(tile, (8, 8), np.pad([[0]], 1, constant_values=-1), scroll=(camera, camera))
    assert drawn(layer) == screen.pixels.tolist()


@pytest.mark.parametrize("shape", [(4, 4), (5, 4), (7, 30)])
@pytest.mark.parametrize("off", [2.5e-6, -1e-3, 0.02, -0.5])
def test_near_a_right_angle_nothing_tears(shape, off):
    art = np.arange(1, np.prod(shape) + 1, dtype=np.uint32).reshape(shape) | 0xFF000000
    for quarters in range(4):
        assert drawn(ib.Affine.rotozoom(ib.Surface(art), 90 * quarters + off)) == np.rot90(art, quarters).tolist()


def peak_bytes(add, count):
    for each in (2, count):  # the first compiles
        screen, batch = ib.Surface.new((1920, 1080)), ib.Batch()
        tracemalloc.start()
        for i in range(each):
            add(batch, i)
        screen.draw(batch)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return peak


@pytest.mark.slow
def test_a_strided_mask_is_not_copied_for_each_sprite():
    ship, masks = ib.Surface.new((8, 8), "argb8888", RED), np.full((1080, 2420, 4), 255, np.uint8)
    assert peak_bytes(lambda batch, i: batch.blit(ship, (i, i), mask=masks[:, i : i + 1920, 3]), 500) < 4e6


def test_fills_of_many_colours():
    assert peak_bytes(lambda batch, i: batch.fill(1 << 31 | i, (0, 0, 4, 4), "exact.over"), 5000) < 5e6


def test_a_plane_sliced_for_each_sprite_is_one_call():
    ship, depth, batch = ib.Surface.new((8, 8), "argb8888", RED), np.zeros((20, 20), np.uint8), ib.Batch()
    for i in range(50):
        batch.blit(ship, (i, i), priority_plane=depth[1:-1, 1:-1], priority=i, write_priority=True)
    assert len(batch._recording.calls()) == 1


def test_a_shallow_copy_of_a_surface_has_its_own_pixels():
    original = ib.Surface.new((1, 1), "argb8888", RED)
    copy.copy(original).fill(GREEN)
    assert drawn(original) == [[RED]]


@pytest.mark.parametrize("pose", [{"scale": 2}, {"angle": -30}, {"origin": "center"}, {"angle": 9, "filter": "linear"}])
def test_a_posed_fill_is_a_sprite_of_one_colour(pose):
    filled, blitted = (ib.Surface.new((24, 24), "argb8888", WHITE) for _ in range(2))
    filled.fill(RED, (-4, -3, 14, 12), "exact.over", **pose)
    blitted.blit(ib.Surface.new((14, 12), "argb8888", RED), (-4, -3), **pose)
    assert np.array_equal(filled.pixels, blitted.pixels) and RED in filled.pixels
    with pytest.raises(TypeError, match="needs an area"):
        filled.fill(RED, **pose)
