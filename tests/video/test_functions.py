"""`tilemap_function` and `sprite_function` in callers of every kind. The random draws check their pixels."""

import pickle

import numba
import numpy as np
import pytest
from numba.experimental import jitclass

import inkblit as ib
from tests.processes import run_python
from tests.video.draws import check_mode

MEMORY, PALETTE = np.arange(4, dtype=np.uint8).repeat(64), np.arange(256, dtype=np.uint16) + 100
MAP = np.array([1, 2, 3, 0], np.uint8)
draw_map = ib.tilemap_function("gba8", "byte", "bgr555", key=0)
draw_sprite = ib.sprite_function("gba8", "bgr555", "gba.alpha", evb=16)


def test_in_a_jitclass():
    @jitclass([("line", numba.uint16[::1]), ("vram", numba.uint8[:])])
    class Ppu:
        def __init__(self, vram):
            self.line, self.vram = np.zeros(16, np.uint16), vram

        def draw(self, y):
            draw_map(self.line, self.vram, PALETTE, MAP, (2, 2), scroll=(0, y))
            draw_sprite(self.line, self.vram, PALETTE, (12, -3), (8, 8), first=1, eva=16)

    ppu = Ppu(MEMORY)
    ppu.draw(8)
    assert ppu.line.tolist() == [103] * 8 + [0] * 4 + [101] * 4


def test_lines_on_threads():
    @numba.njit(parallel=True)
    def render(frame, memory, palette, map):
        for y in numba.prange(len(frame)):
            draw_map(frame[y], memory, palette, map, (2, 2), (0, np.int64(y)), wrap=False)

    frame = np.zeros((24, 16), np.uint16)
    render(frame, MEMORY, PALETTE, MAP)
    assert np.array_equal(frame, np.kron([[101, 102], [103, 0], [0, 0]], np.ones((8, 8))))


def test_it_allocates_nothing():
    @numba.njit(_nrt=False)
    def render(line, memory, palette, map):
        draw_map(line, memory, palette, map, (2, 2), matrix=((256, 0, 0), (0, 256, 0)), mosaic=(2, 2))

    line = np.zeros(16, np.uint16)
    render(line, MEMORY, PALETTE, MAP)
    assert line.tolist() == [101] * 8 + [102] * 8
    assert "alloc" not in render.inspect_llvm(render.signatures[0]).replace("alloca", "")


@pytest.mark.parametrize("empty", ["dst", "memory", "palette", "map"])
def test_an_empty_array_draws_nothing(empty):
    line = np.zeros(16, np.uint16)
    arrays = {"dst": line, "memory": MEMORY, "palette": PALETTE, "map": MAP}
    draw_map(**arrays | {empty: arrays[empty][:0]}, map_size=(2, 2))
    assert not line.any()


def test_pickling():
    line = np.zeros(8, np.uint16)
    pickle.loads(pickle.dumps(draw_map))(line, MEMORY, PALETTE, MAP, (2, 2))
    assert line.tolist() == [101] * 8


CACHED = """
import os, numba, numpy as np, inkblit as ib
draw = ib.sprite_function("gba8", "bgr555", key=int(os.environ["KEY"]))

@numba.njit(cache=True)
def render(line, memory, palette):
    draw(line, memory, palette, (0, 0), (8, 8))

line = np.zeros(2, np.uint16)
render(line, np.arange(64, dtype=np.uint8), np.array([5, 6], np.uint16))
print(line, len(render.stats.cache_hits))
"""


@pytest.mark.slow
def test_a_cached_caller_follows_its_function(tmp_path):
    runs = [run_python(CACHED, tmp_path, KEY=key, NUMBA_CACHE_DIR=tmp_path) for key in (0, 1, 0)]
    assert runs == ["[0 6] 0\n", "[5 0] 0\n", "[0 6] 1\n"]


@pytest.mark.parametrize(
    ("given", "error", "message"),
    [
        ({"dst": np.zeros(16, np.uint32)}, TypeError, "dst must be a 1-D array of 16-bit"),
        ({"dst": np.zeros(32, np.uint16)[::2]}, ValueError, "next to each other"),
        ({"dst": np.frombuffer(bytes(32), np.uint16)}, ValueError, "dst is read-only"),
        ({"palette": PALETTE.astype(">u2")}, TypeError, "byte order"),
        ({"map": MAP[::-1]}, ValueError, "bytes apart"),
        ({"map_size": (0, 2)}, ValueError, r"map_size\[0\]"),
        ({"scroll": (0.5, 0)}, TypeError, "integer"),
        ({"mask": np.ones(15, bool)}, ValueError, "shape of dst"),
        ({"priority": 1}, TypeError, "go together"),
        ({"column_scroll": np.zeros(15, np.int32)}, ValueError, "each column"),
        ({"column_scroll": np.zeros(16, np.uint32)}, TypeError, "int32"),
        ({"matrix": (1, 0, 0, 1)}, TypeError, "6 integers"),
        ({"matrix": (1, 0, 0, 0, 1, 0), "map_size": (3, 1)}, ValueError, "powers of two"),
        ({"matrix": (1, 0, 0, 0, 1, 0), "scroll": (1, 1)}, TypeError, "no scroll"),
        ({"scrol": (1, 1)}, TypeError, "scrol"),
    ],
)
def test_a_bad_call_writes_nothing(given, error, message):
    arguments = {"dst": np.zeros(16, np.uint16), "memory": MEMORY, "palette": PALETTE, "map": MAP, "map_size": (2, 2)}
    arguments |= given
    with pytest.raises(error, match=message):
        draw_map(**arguments)
    assert not arguments["dst"].any()


def test_a_modes_numbers():
    assert draw_sprite.numbers == ("eva",)
    with pytest.raises(ValueError, match="needs the option 'eva'"):
        draw_sprite(np.zeros(8, np.uint16), MEMORY, PALETTE, (0, 0), (8, 8))
    with pytest.raises(ValueError, match="no option 'eva'"):
        ib.sprite_function("gba8", "bgr555", eva=3)


@pytest.mark.slow
@pytest.mark.parametrize("number", range(0, len(ib.modes()), 7))
def test_any_mode_equals_its_formula(number):
    check_mode(number)
