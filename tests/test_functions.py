"""`pixel_function` and `span_function`, from Python and from users' compiled code."""

import pickle
import re

import numba
import numpy as np
import pytest
from numba.experimental import jitclass

import inkblit as ib
from tests import draws, reference
from tests.processes import run_python

GBA_SPAN, GBA_PIXEL = ib.span_function("gba.alpha", "bgr555"), ib.pixel_function("gba.alpha", "bgr555")


def rows(length=77, lines=()):
    rng = np.random.default_rng(length)
    return [reference.noise(rng, (*lines, length), "bgr555") for _ in range(2)]


def gba(dst, src, eva, evb):
    return reference.blend(dst, src, "gba.alpha", "bgr555", "bgr555", eva=eva, evb=evb)


@pytest.mark.parametrize("number", range(100, 124))
def test_any_mode_and_format_equals_the_reference(number):
    rng, setting = np.random.default_rng(number), draws.setting(number)
    options = draws.options_for(rng, setting)
    formats = setting.format, setting.src_format
    dst, src = (reference.noise(rng, 150, format) for format in formats)
    expected = reference.blend(dst, src, setting.mode, *formats, **options)
    numeric = [name for name, option in setting.mode.options.items() if not isinstance(option, draws.Choice)]
    free = [name for name in numeric if name in options and rng.random() < 0.7]
    fixed = {name: setting.mode.options[name].default for name in numeric if name not in options}
    fixed = {name: value for name, value in (fixed | options).items() if name not in free}
    if setting.mode.refuse and "opacity" not in options:
        del fixed["opacity"]
    numbers = [int(n) for name in free for n in np.ravel(options[name])]

    pixel = ib.pixel_function(setting.mode, setting.format, src_format=setting.src_format, **fixed)
    assert [pixel(d, s, *numbers) for d, s in zip(dst, src, strict=True)] == expected.tolist()
    ib.span_function(setting.mode, setting.format, src_format=setting.src_format, **fixed)(dst, src, *numbers)
    assert np.array_equal(dst, expected)


@pytest.mark.parametrize("parallel", [False, True])
def test_new_weights_on_every_line(parallel):
    @numba.njit(parallel=parallel)
    def render(back, front, by_pixel):
        for y in numba.prange(len(back)):
            for x in range(back.shape[1]):
                by_pixel[y, x] = GBA_PIXEL(back[y, x], front[y, x], y, 20 - np.int64(y))
            GBA_SPAN(back[y], front[y], y, 20 - np.int64(y))

    back, front = rows(240, (21,))
    expected, by_pixel = [gba(back[y], front[y], y, 20 - y) for y in range(21)], np.zeros_like(back)
    render(back, front, by_pixel)
    assert np.array_equal(back, expected)
    assert np.array_equal(by_pixel, expected)


def test_as_an_argument_and_through_pickle():
    back, front = rows()
    expected = gba(back, front, 2, 3)
    numba.njit(lambda f, back, front: f(back, front, 2, 3))(pickle.loads(pickle.dumps(GBA_SPAN)), back, front)
    assert np.array_equal(back, expected)


def test_in_a_jitclass():
    @jitclass([("eva", numba.uint8)])
    class Chip:
        def __init__(self):
            self.eva = 5

        def line(self, back, front):
            GBA_SPAN(back, front, self.eva, 9)
            return GBA_PIXEL(0x7FFF, 0, self.eva, 8)

    back, front = rows()
    expected = gba(back, front, 5, 9)
    assert Chip().line(back, front) == 0x3DEF
    assert np.array_equal(back, expected)


@pytest.mark.slow
def test_in_cached_functions(tmp_path):
    program = """
        import numba, numpy as np, inkblit as ib
        add, subtract = ib.span_function("snes.add", "bgr555"), ib.span_function("snes.sub", "bgr555")
        dim = ib.pixel_function("snes.brightness", "bgr555")

        @numba.njit(cache=True)
        def line(back, front):
            add(back, front)
            subtract(back, front * np.uint16(3))
            return dim(0, back[0], 7)

        print(line(np.full(40, 1, np.uint16), np.full(40, 9, np.uint16)), sum(line.stats.cache_hits.values()))
    """
    assert [run_python(program, tmp_path).split() for _ in range(2)] == [["8", "0"], ["8", "1"]]


def test_numbers_are_named_and_defaults_may_be_left_off():
    f = ib.pixel_function("mmf2.semi_transparent", "xrgb8888")
    assert f.numbers == ("transparency", "opacity", "color")
    assert [f(0, 0xFF808080), f(0, 0xFF808080, 64), f(0, 0xFF808080, 64, 255, 0xFF0000)] == [
        0x808080,
        0x404040,
        0x400000,
    ]
    assert ib.span_function("sphere.blend_colors_weighted", "argb8888").numbers == ("weights[0]", "weights[1]")


def test_a_loop_of_spans_counts_no_references():
    """They would take as long as the blend."""
    span = ib.span_function("gba.alpha", "bgr555")

    @numba.njit
    def render(back, front):
        for y in range(len(back)):
            span(back[y], front[y], y & 15, 4)

    render(*np.zeros((2, 3, 40), np.uint16))
    code = render.inspect_llvm(render.signatures[0])
    body = code[code.index("\ndefine") :].partition("\n}")[0]
    assert "call_span" in body
    assert "NRT_decref" not in body


def test_a_mode_that_reads_no_source():
    row = np.zeros(9, np.uint16)
    ib.span_function("kirikiri.fill", "rgb565", opacity=255)(row, None, 0xFF0000)
    assert row.tolist() == [0xF800] * 9
    assert ib.pixel_function("kirikiri.fill", "rgb565", color=0xFF)(0, None) == 0x1F


@pytest.mark.slow
def test_an_absent_source_is_not_read_even_without_optimisation(tmp_path):
    program = """
        import numpy as np, inkblit as ib
        ib.span_function("kirikiri.fill", "xrgb8888", color=7)(row := np.zeros(100, np.uint32), None)
        print(row.sum())
    """
    assert run_python(program, tmp_path, NUMBA_OPT=0, NUMBA_CACHE_DIR=tmp_path) == "700\n"


def test_a_mask_row_leaves_pixels_alone():
    (back, front), window = rows(), np.arange(77) % 5 > 1
    expected = np.where(window, gba(back, front, 8, 8), back)
    ib.span_function("gba.alpha", "bgr555", masked=True)(back, front, window, 8, 8)
    assert np.array_equal(back, expected)


@pytest.mark.parametrize(
    ("dst", "src"),
    [
        (np.s_[1:41], np.s_[:40]),
        (np.s_[:40], np.s_[1:41]),
        (np.s_[:40], np.s_[:40]),
        (np.s_[:], np.s_[::-1]),
        (np.s_[:60:2], np.s_[40:70]),
        (np.s_[:0], np.s_[5:5]),
    ],
)
def test_overlapping_and_strided_rows(dst, src):
    memory = rows()[0]
    expected = memory.copy()
    expected[dst] = gba(memory[dst], memory[src], 3, 12)
    GBA_SPAN(memory[dst], memory[src], 3, 12)
    assert np.array_equal(memory, expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d, s: GBA_SPAN(d, s[1:], 1, 1), "unequal lengths"),
        (lambda d, s: GBA_SPAN(d[1:], s, 1, 1), "unequal lengths"),
        (lambda d, s: GBA_SPAN(d, s, 32, 1), r"eva must be an integer in 0\.\.31"),
        (lambda d, s: GBA_SPAN(d, s, 1, -1), r"evb must be an integer in 0\.\.31"),
        (lambda d, s: GBA_SPAN(d, s, 0.5, 1), "not float64"),
        (lambda d, s: GBA_SPAN(d, s, 1), r"takes \(dst_row, src_row, eva, evb\)"),
        (lambda d, s: GBA_SPAN(d, None, 1, 1), "src_row must be"),
        (lambda d, s: GBA_SPAN(d, s.astype(np.uint32), 1, 1), "array of uint16"),
        (lambda d, s: GBA_SPAN(d, s.view(np.int16), 1, 1), "array of uint16"),
        (lambda d, s: GBA_SPAN(d, s.astype(">u2"), 1, 1), "byte order"),
        (lambda d, s: GBA_SPAN(d[None], s[None], 1, 1), "one-dimensional"),
        (lambda d, s: GBA_SPAN(np.broadcast_to(d, d.shape), s, 1, 1), "read-only"),
        (lambda d, s: GBA_PIXEL(0x10000, 0, 1, 1), r"dst must be an integer in 0\.\.65535"),
        (lambda d, s: ib.span_function("gba.alpha", "bgr555", evy=1), "no option 'evy'"),
    ],
)
def test_bad_calls_raise_and_change_nothing(call, message):
    dst, src = rows()
    with pytest.raises((TypeError, ValueError), match=message):
        call(dst, src)
    assert np.array_equal(dst, rows()[0])


@pytest.mark.parametrize("mode", ["exact.over", "exact.hue"])
def test_the_callers_fastmath_does_not_reach_a_formula(mode):
    pixel = ib.pixel_function(mode, "argb8888")

    @numba.njit(fastmath=True)
    def blend_all(dst, src):
        for i in range(len(dst)):
            dst[i] = pixel(dst[i], src[i])

    dst, src = reference.noise(np.random.default_rng(0), (2, 200_000), "argb8888")
    expected = reference.blend(dst, src, mode, "argb8888", "argb8888")
    blend_all(dst, src)
    assert np.array_equal(dst, expected)
    assert not re.search(r"f(add|sub|mul|div) fast", blend_all.inspect_llvm(blend_all.signatures[0]))
