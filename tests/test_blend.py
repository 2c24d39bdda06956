"""`blend` on arrays of any shape and layout."""

import itertools

import numpy as np
import pytest

import inkblit as ib
from tests import reference


def pair(shape, seed=0):
    rng = np.random.default_rng(seed)
    return [reference.noise(rng, shape, "argb8888") for _ in range(2)]


def over(dst, src):
    return reference.blend(dst, src, "exact.over", "argb8888", "argb8888")


@pytest.mark.parametrize("shape", [(), (0,), (1,), (50_001,), (3, 0), (4000, 1), (40, 90), (3, 5, 7), (2, 3, 4, 5)])
def test_any_shape(shape):
    dst, src = pair(shape)
    result = ib.blend(dst, src)
    assert (result.shape, result.dtype) == (shape, np.uint32)
    assert np.array_equal(result, over(*pair(shape)))
    assert np.array_equal(dst, pair(shape)[0])


@pytest.mark.parametrize("length", [4097, 100_000, 131_072, 1_500_001])
@pytest.mark.parametrize("format", ["argb8888", "rgb565"])
@pytest.mark.parametrize("in_place", [False, True])
def test_threads_share_a_long_row(always_threads, length, format, in_place):
    rng = np.random.default_rng(length)
    dst, memory, src = (reference.noise(rng, length + 2, each) for each in (format, format, "argb8888"))
    expected = (dst if in_place else memory).copy()
    expected[1:-1] = reference.blend(dst, src, "exact.over", format, "argb8888")[1:-1]
    inner = dst[1:-1]
    ib.blend(inner, src[1:-1], out=inner if in_place else memory[1:-1])
    assert np.array_equal(dst if in_place else memory, expected)


VIEWS = [
    lambda a: a[:20, :70],
    lambda a: a[:70, :20].T,
    lambda a: a[::-1, ::-1][:20, :70],
    lambda a: a[1:41:2, :140:2],
    lambda a: a.reshape(-1)[3:1403].reshape(20, 70),
]


@pytest.mark.parametrize("dst_view", VIEWS)
@pytest.mark.parametrize("src_view", VIEWS)
def test_any_layout_and_overlap(dst_view, src_view):
    for out_view in (dst_view, src_view, VIEWS[0]):
        memory = pair((150, 150))[0]
        expected = memory.copy()
        out_view(expected)[...] = over(dst_view(memory), src_view(memory))
        out = out_view(memory)
        assert ib.blend(dst_view(memory), src_view(memory), out=out) is out
        assert np.array_equal(memory, expected)


def test_cropped_frames_in_place():
    dst, src = pair((4, 9, 30))
    expected = dst.copy()
    expected[1:, 2:7, :20] = over(dst[1:, 2:7, :20], src[:3, :5, 10:])
    ib.blend(dst[1:, 2:7, :20], src[:3, :5, 10:], out=dst[1:, 2:7, :20])
    assert np.array_equal(dst, expected)


@pytest.mark.parametrize("src", [0x80FFFF00, np.uint32(0x80FFFF00), np.array([0x80FFFF00], np.uint32)])
def test_one_source_pixel(src):
    assert np.all(ib.blend(np.full((3, 9000), 0xFFFFFFFF, np.uint32), src) == 0xFFFFFF7F)


def test_formats_follow_the_dtypes():
    black16, half_white = np.zeros(1, np.uint16), np.array([0x80FFFFFF], np.uint32)
    assert ib.blend(black16, half_white) == 0x8410
    assert ib.blend(np.zeros(1, np.uint32), half_white, format="xrgb8888") == 0x808080
    assert ib.blend(np.zeros(1, np.uint32), np.array([0xF800], np.uint16)) == 0xFFFF0000
    assert ib.blend(black16, 0xFFFF, "snes.add") == 0x7FFF
    assert ib.blend(black16, None, "kirikiri.fill", color=0x00FF00) == 0x07E0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"dst": [1, 2]}, "must be a NumPy array"),
        ({"dst": np.zeros(4, np.int64)}, "dtype int64"),
        ({"src": np.zeros(5, np.uint32)}, r"shape \(5,\)"),
        ({"src": None}, "reads a source"),
        ({"src": -1}, "src must be an integer"),
        ({"format": "rgb565"}, "rgb565 pixels are uint16"),
        ({"out": np.zeros(4, np.uint16)}, "must match dst"),
        ({"out": np.broadcast_to(np.uint32(0), 4)}, "read-only"),
        ({"out": np.lib.stride_tricks.as_strided(np.zeros(4, np.uint32), (4,), (2,))}, "overlap"),
        ({"opacity": -1}, "opacity must be"),
        ({"flip_x": True}, "no option 'flip_x'"),
    ],
)
def test_bad_arguments_name_the_cause_and_change_nothing(arguments, message):
    out = np.zeros(4, np.uint32)
    with pytest.raises((TypeError, ValueError), match=message):
        ib.blend(**dict(zip(("dst", "src"), pair(4), strict=True), out=out) | arguments)
    assert not out.any()


@pytest.mark.parametrize("starts", list(itertools.product([0, 7, 100], repeat=3)))
def test_contiguous_overlap(starts):
    memory = pair(200)[0]
    dst, src, out = (np.s_[start : start + 60] for start in starts)
    expected = memory.copy()
    expected[out] = over(memory[dst], memory[src])
    ib.blend(memory[dst], memory[src], out=memory[out])
    assert np.array_equal(memory, expected)


@pytest.mark.parametrize("red", ["red", (255, 0, 0)])
def test_a_key_may_be_a_colour(red):
    dst, src = np.uint16([0xF800, 0xF800, 1]), np.uint16([0xF800, 2, 2])
    assert ib.blend(dst[::-1], src, "exact.copy", key=red).tolist() == [1, 2, 2]
    assert ib.blend(dst, src, "exact.copy", dst_key=red).tolist() == [0xF800, 2, 1]
