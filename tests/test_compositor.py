"""The compositor under the GBA's rule and the SNES's, against references that take one pixel at a time."""

import pickle

import numpy as np
import pytest
from numba import njit

import inkblit as ib
from inkblit.ops import where
from tests.docs.test_manual import blocks
from tests.processes import ROOT, run_python

CLEAR = 0x8000
SPRITES, BACKDROP = 4, 5


@ib.compose_function("bgr555", 5, key=CLEAR)
def gba(layers, backdrop, window, bldcnt, bldalpha, bldy):
    top, under = layers.top_two(backdrop, window)
    effect = where(top.is_in(bldcnt) & (window & 32 != 0), bldcnt >> 6 & 3, 0)
    semi_transparent = top.is_in(1 << SPRITES) & (top.color >= 0x8000)
    mixes = (semi_transparent | (effect == 1)) & under.is_in(bldcnt >> 8)

    mixed = layers.blend("gba.alpha", under.color, top.color, eva=bldalpha & 31, evb=bldalpha >> 8 & 31)
    brighter = layers.blend("gba.brighten", 0, top.color, evy=bldy & 31)
    darker = layers.blend("gba.darken", 0, top.color, evy=bldy & 31)
    return where(mixes, mixed, where(effect == 2, brighter, where(effect == 3, darker, top.color & 0x7FFF)))


def by_field(function, *words):
    return sum(function(*(word >> shift & 31 for word in words)) << shift for shift in (0, 5, 10))


def in_order(colors, priorities, shown, backdrop):
    solid = [n for n in range(5) if priorities[n] and shown >> n & 1]
    return [(n, colors[n]) for n in sorted(solid, key=lambda n: (priorities[n], n))[::-1]] + [(BACKDROP, backdrop)]


def gba_pixel(colors, priorities, backdrop, window, bldcnt, bldalpha, bldy):
    priorities = [0 if n < SPRITES and colors[n] == CLEAR else priorities[n] for n in range(5)]
    (layer, top), *behind = in_order(colors, priorities, window, backdrop)
    has_second = behind and bldcnt >> 8 + behind[0][0] & 1
    eva, evb, evy = (min(weight & 31, 16) for weight in (bldalpha, bldalpha >> 8, bldy))
    effect = bldcnt >> 6 & 3 if window & 32 and bldcnt >> layer & 1 else 0
    if has_second and (effect == 1 or (layer == SPRITES and top >> 15)):
        return by_field(lambda s, d: min(s * eva + d * evb >> 4, 31), top, behind[0][1])
    if effect == 2:
        return by_field(lambda s: s + ((31 - s) * evy >> 4), top)
    return by_field(lambda s: s * (16 - evy) >> 4, top) if effect == 3 else top & 0x7FFF


def snes_pixel(colors, priorities, backdrop, fixed, main_set, sub_set, allowed, black, cgadsub, uses_sub):
    layer, main = in_order(colors, priorities, main_set, backdrop)[0]
    sub_layer, sub = in_order(colors, priorities, sub_set, fixed)[0] if uses_sub else (None, fixed)
    if black:
        main = 0
    if not (allowed and cgadsub >> layer & 1):
        return main & 0x7FFF
    shift = int(bool(cgadsub & 64) and not black and sub_layer != BACKDROP)
    return by_field(lambda s, d: min(max(s - d if cgadsub & 128 else s + d, 0) >> shift, 31), main, sub)


def plainly(pixel, shape, colors, priorities, *values):
    def at(value, y, x):
        return int(np.asarray(value)[(y, x)[: np.ndim(value)]])

    def one(*place):
        each_layer = ([at(item, *place) for item in group] for group in (colors, priorities))
        return pixel(*each_layer, *(at(value, *place) for value in values))

    return np.array([one(*place) for place in np.ndindex(shape)], np.uint16).reshape(shape)


def gba_scene(seed, shape):
    rng, lines = np.random.default_rng(seed), shape[0]
    colors = rng.integers(0, 1 << 16, (5, *shape), np.uint16)
    colors[rng.random(colors.shape) < 0.5] = CLEAR
    levels = np.array([0, 1, 2, 127, 128, 255], np.uint8)
    priorities = (*rng.choice(levels, (4, lines)), rng.choice(levels, shape))
    backdrop, *blending = rng.integers(0, 1 << 16, (lines, 4), np.uint16).T
    return colors, priorities, backdrop, rng.integers(0, 64, shape, np.uint8), *blending


@pytest.mark.parametrize("shape", [(80, 48), (9, 37), (9, 5), (9, 1), (9, 0), (0, 16)])
def test_the_gba_rule(shape):
    scene, out = gba_scene(1, shape), np.zeros(shape, np.uint16)
    gba(out, *scene)
    assert np.array_equal(out, plainly(gba_pixel, shape, *scene))


def test_the_snes_rule_of_the_manual():
    names = {"ib": ib, "where": where}
    exec(next(code for code in blocks(ROOT / "docs" / "emulators.md", "python").values() if "def snes(" in code), names)
    rng, shape = np.random.default_rng(2), (100, 40)
    scene = (
        rng.integers(0, 1 << 16, (5, *shape), np.uint16),
        rng.integers(0, 3, (5, *shape), np.uint8),
        *rng.integers(0, 1 << 16, (2, shape[0])),
        *rng.integers(0, 32, (2, *shape), np.uint8),
        rng.random(shape) < 0.8,
        rng.random(shape) < 0.2,
        rng.integers(0, 256, shape[0]),
        rng.random(shape[0]) < 0.7,
    )
    out = np.zeros(shape, np.uint16)
    names["snes"](out, *scene)
    assert np.array_equal(out, plainly(snes_pixel, shape, *scene))


def test_compiled_code_composes_a_line_at_a_time_in_place():
    @njit(_nrt=False)  # it could not compile if it allocated
    def render(colors, priorities, backdrop, window, bldcnt, bldalpha, bldy):
        p0, p1, p2, p3, sprites = priorities
        for y in range(len(window)):
            ranks = p0[y], p1[y], p2[y], p3[y], sprites[y]
            gba(colors[2, y], colors[:, y], ranks, backdrop[y], window[y], bldcnt[y], bldalpha[y], bldy[y])

    scene = gba_scene(3, (20, 45))
    expected = plainly(gba_pixel, (20, 45), *scene)
    render(*scene)
    assert np.array_equal(scene[0][2], expected)


@pytest.mark.slow
def test_a_cached_caller_follows_its_rule(tmp_path):
    program = """
        import os, numba, numpy as np, inkblit as ib

        compose = ib.compose_function("rgb565", 1)(lambda layers: layers.top(int(os.environ["BACKDROP"])).color)

        @numba.njit(cache=True)
        def render(line):
            compose(line, (line,), (0,))
            return line[0]

        print(render(np.zeros(20, np.uint16)), len(render.stats.cache_hits))
    """
    runs = [run_python(program, tmp_path, BACKDROP=color, NUMBA_CACHE_DIR=tmp_path) for color in (5, 5, 6)]
    assert runs == ["5 0\n", "5 1\n", "6 0\n"]


def faded(layers, left, right, opacity):
    top, under = layers.top_two(0xFF102030, where((left <= layers.x) & (layers.x < right), 3, 1))
    return layers.blend("exact.over", under.color, top.color, opacity=opacity)


def test_any_mode_and_format_with_a_window_by_its_edges():
    back, front = np.random.default_rng(4).integers(0, 1 << 32, (2, 43), np.uint32)
    behind = np.full(43, 0xFF102030, np.uint32)
    expected = ib.blend(behind, back, "exact.over", format="argb8888", opacity=99)
    expected[7:41] = ib.blend(back, front, "exact.over", format="argb8888", opacity=99)[7:41]
    compose = pickle.loads(pickle.dumps(ib.compose_function("argb8888", 2)(faded)))
    compose(behind, (back, front), (1, 1), 7, 41, 99)
    assert np.array_equal(behind, expected)
    assert pickle.loads(pickle.dumps(gba)) is gba


@ib.compose_function("rgb565", 1)
def simple(layers, backdrop):
    return layers.top(backdrop).color


WORDS = np.ones((2, 20), np.uint16)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (((WORDS,), (1,)), r"takes \(out, colors, priorities, backdrop\)"),
        (((WORDS, WORDS), (1,), 0), "colors must be a tuple or an array with an item for each of the 1 layers"),
        ((np.stack([WORDS, WORDS]), (1,), 0), "an item for each of the 1 layers"),
        (((WORDS[:1],), (1,), 0), r"colors\[0\] must have the shape of out"),
        (((WORDS[:, ::-1],), (1,), 0), "must lie next to each other"),
        (((WORDS.astype(">u2"),), (1,), 0), "byte order"),
        (((WORDS,), (256,), 0), r"priorities\[0\] must be an integer in 0..255"),
        (((WORDS,), (WORDS,), 0), "at most 8 bits a pixel"),
        (((WORDS,), (1,), np.array([0, -1])), "backdrop must be an integer in 0..65535"),
        (((WORDS,), (1,), np.array([0])), "an item for each line"),
        (((WORDS,), (1,), 0.5), "backdrop must be an integer or an array"),
    ],
)
def test_a_bad_call_writes_nothing(arguments, message):
    out = np.zeros_like(WORDS)
    with pytest.raises((TypeError, ValueError), match=message):
        simple(out, *arguments)
    assert not out.any()


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda layers: layers.top(0), r"a pixel's \.color"),
        (lambda layers: layers.top(0).color + 1, "can be 65536"),
        (lambda layers: layers.top(-1).color, "backdrop can be -1"),
        (lambda layers, on: 1 if on else 0, "cannot branch"),
        (lambda layers, key: layers.blend("snes.add", 0, 0, key=key), "must be a constant"),
        (lambda layers: layers.blend("gba.darken", 0, 0), "needs the option 'evy'"),
    ],
)
def test_a_bad_rule_is_refused(rule, message):
    with pytest.raises((TypeError, ValueError), match=message):
        ib.compose_function("bgr555", 2)(rule)
