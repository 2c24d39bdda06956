"""The rewrites and the layout change no bit, on any size of vector, and the formulas that should gain do."""

import random
from dataclasses import replace

import numpy as np
import pytest

import inkblit as ib
from inkblit import ops
from inkblit.engines import find_mode
from inkblit.engines.rounding import nearest
from inkblit.formats import NAMED
from inkblit.formula.program import Program
from inkblit.formula.recipe import VARYING, settle
from inkblit.lanes import rewrite
from inkblit.lanes.expr import variable, walk
from inkblit.lanes.integers import integers
from inkblit.lanes.replay import replay, true_bounds
from inkblit.mode import screen_fields
from inkblit.options import OPACITY
from inkblit.pixel import Paint
from tests import reference
from tests.formula.vectors import NATIVE_BYTES, run_case
from tests.lanes.test_lanes import BYTES, IN_FORMULAS, fits, grow, mode_of, run


def lerp(start, end, weight, whole, constant=0):
    return ops.within(start * (whole - weight) + end * weight + constant, 0, 256 * whole - 1) // whole


def triple(d, end, a):
    return ops.within(d * (255 - a) * 255 + end * a + 32512, 0, 255 * 65025 + 32512) // 65025


GAINERS = {
    "lerp by 256ths": (rewrite._lerp_by_one_product, lambda d, s, a: lerp(d, s, a + (a == 255), 256)),
    "rounded lerp by 32nds": (rewrite._lerp_by_one_product, lambda d, s, a: lerp(s, d, a >> 3, 32, 16)),
    "step": (rewrite._step_between_bytes, lambda d, s, a: d + ((s - d) * (a >> 1) >> 7)),
    "step towards 256": (rewrite._step_between_bytes, lambda d, s, a: d + ((s - (d * s >> 8)) * a >> 8)),
    "cancelled": (rewrite._cancel_terms, lambda d, s, a: (d + s - (a >> 1)) - d & 255),
    "lerp by 255ths": (rewrite._weigh_bytes, lambda d, s, a: lerp(d, s, a, 255, 127)),
    "lerp by a colour": (rewrite._weigh_bytes, lambda d, s, a: lerp(a, d, s, 255)),
    "multiply": (rewrite._round_triple_product, lambda d, s, a: triple(d, d * s, a)),
    "screen": (rewrite._round_triple_product, lambda d, s, a: triple(d, d * 255 + s * 255 - d * s, a)),
    "exclusion": (rewrite._round_triple_product, lambda d, s, a: triple(d, d * 255 + s * 255 - d * s * 2, a)),
    "square": (rewrite._round_triple_product, lambda d, s, a: triple(d, s * s, a)),
    "solid screen": (rewrite._step_by_255ths, lambda d, s, a: nearest(d * 255 + s * 255 - d * s)),
    "solid exclusion": (rewrite._step_by_255ths, lambda d, s, a: nearest(d * 255 + s * (255 - 2 * d))),
    "product": (rewrite._take_high_half, lambda d, s, a: d * s >> 8),
    "product of 24 bits": (rewrite._take_high_half, lambda d, s, a: d * a * s >> 8 & 255),
    "average": (rewrite._round_half_sum, lambda d, s, a: d + s + 1 >> 1),
}
NEAR_MISSES = {
    "step past 255": lambda d, s, a: ops.minimum(d + ((s + 2 - d) * (a >> 1) >> 7), 255),
    "step below 0": lambda d, s, a: ops.maximum(d + ((s - 1 - d) * (a >> 1) >> 7), 0),
    "step beyond its end": lambda d, s, a: ops.clamp(d + ((s - d) * a >> 7), 0, 255),
    "weights that miss the whole": lambda d, s, a: (d * (255 - a) + s * a) >> 8,
    "triple product rounded down": lambda d, s, a: (d * (255 - a) * 255 + d * s * a) // 65025 & 255,
    "average of three": lambda d, s, a: (d + s + a * 2 + 1 >> 1) & 255,
    "clamp beyond 16 bits": lambda d, s, a: ops.minimum(d * s, 255),
}
FORMULAS = {name: formula for name, (_, formula) in GAINERS.items()} | NEAR_MISSES


def recipe_of(formula, format="xrgb8888"):
    mode = mode_of(lambda d, s: Paint(formula(d.c, s.c, s.a)))
    return settle(mode, NAMED[format], NAMED["argb8888"], {})[0]


def assert_general_case_right(recipe, numbers=(), size=1024):
    rng, case = np.random.default_rng(0), Program(recipe).cases[-1]
    dst, src = (reference.noise(rng, size, format) for format in (recipe.format, recipe.src_format))
    inputs = {"dst": dst, "src": src} | dict(zip(recipe.slots, numbers, strict=True))
    expected = recipe.reference(dst, src, numbers)
    for native_bytes in NATIVE_BYTES:
        assert np.array_equal(run_case(case, inputs, native_bytes), expected), native_bytes


@pytest.mark.parametrize("name", GAINERS)
def test_each_rule_finds_its_formula(name):
    rule, formula = GAINERS[name]
    assert any(rule(x) is not None for x in walk(formula(**BYTES)))


@pytest.mark.parametrize("name", FORMULAS)
def test_rewriting_keeps_the_value_and_its_bounds(name):
    d, s = map(integers, np.ogrid[:256, :256])
    cheap = rewrite.cheapened(FORMULAS[name](**BYTES))
    for a in (0, 1, 2, 77, 127, 128, 193, 254, 255):
        assert np.all(replay(cheap, {"d": d, "s": s, "a": a}) == FORMULAS[name](d, s, a)), a


@pytest.mark.parametrize("name", FORMULAS)
def test_rewritten_code_keeps_the_value(name):
    assert_general_case_right(recipe_of(FORMULAS[name]), size=1 << 14)


def test_a_byte_times_16_bits_is_rounded_exactly():
    x = integers(np.arange(255 * 255 + 1))
    traced = rewrite._twice_by_255(BYTES["a"], variable("x", 0, 255 * 255))
    for a in range(256):
        assert np.array_equal(replay(traced, {"x": x, "a": a}), (a * x + 32512) // 65025)


@pytest.mark.parametrize("format", ["rgb565", "bgr555"])
@pytest.mark.parametrize("mode", ["exact.over", "exact.multiply", "exact.add"])
def test_exact_modes_on_16_bit_screens_stay_in_16_bits(mode, format):
    recipe = settle(find_mode(mode), NAMED[format], NAMED["argb8888"], {})[0]
    assert Program(recipe).cases[-1].lane_bits == 16
    level, color, alpha = (axis.ravel() for axis in np.indices((64, 256, 256), np.uint32))
    dst, src = (
        (level << 11 | level << 5 | level & 31 if format == "rgb565" else (level & 31) * 0x421).astype(np.uint16),
        color * 0x010101 | alpha << 24,
    )
    result = ib.blend(dst, src, mode, format=format, src_format="argb8888")
    assert np.array_equal(result, recipe.reference(dst, src, ()))


ON_FIELDS = {
    "add_of_bytes": lambda d, s: ops.minimum(d.c + s.c, d.max),
    "sub_of_bytes": lambda d, s: ops.maximum(s.c - d.c, 0),
    "min_of_bytes": lambda d, s: ops.minimum(d.c, s.c),
    "max_of_bytes": lambda d, s: ops.maximum(d.c, s.c),
    None: lambda d, s: ops.minimum(d.c + s.c, d.max - 1),
}


@pytest.mark.parametrize("format", ["rgb565", "bgr555", "argb4444"])
@pytest.mark.parametrize("op", ON_FIELDS)
def test_two_fields_of_16_bits_share_an_instruction(op, format):
    mode = replace(mode_of(lambda d, s: Paint(ON_FIELDS[op](d, s))), depths=screen_fields)
    recipe = settle(mode, NAMED[format], NAMED[format], {})[0]
    assert {x.op for x in walk(Program(recipe).cases[-1].result)} & ON_FIELDS.keys() == {op} - {None}
    assert_general_case_right(recipe, size=1 << 16)


@pytest.mark.parametrize(
    ("most", "whole", "bias", "gains"), [(255, 255, 127, True), (31, 15, 7, True), (255, 255, 3, False)]
)
def test_every_value_of_an_option_has_an_exact_factor_or_none_is_used(most, whole, bias, gains):
    traced = rewrite.cheapened((variable("a", 0, most) * variable("k", 0, whole, uniform=True) + bias) // whole)
    a, k = map(integers, np.ogrid[: most + 1, : whole + 1])
    assert (traced.op == "rounded_high") == gains
    assert np.array_equal(replay(traced, {"a": a, "k": k}), (a * k + bias) // whole)


@pytest.mark.parametrize("shift", [0, 5, 8, 11])
def test_a_scaled_field_keeps_its_value(shift):
    rng, word, words = random.Random(shift), variable("word", 0, 0xFFFF), integers(np.arange(1 << 16))
    usual = [(31, 33, 0, 4), (63, 65, 0, 16), (255, 31, 127, 255), (255, 21, 42, 85)]
    others = [(rng.choice([15, 31, 255]), *(rng.randint(2, 200) for _ in range(3))) for _ in range(60)]
    for numbers in usual + others:
        mask, factor, bias, whole = numbers
        traced = rewrite.in_16_bits(((word >> shift & mask) * factor + bias) // whole)
        assert numbers in others or traced.op in ("high", "rounded_high")
        assert np.all(replay(traced, {"word": words}) == ((words >> shift & mask) * factor + bias) // whole), numbers


def test_trying_every_input_finds_tighter_bounds():
    d, s, a = BYTES.values()
    assert true_bounds(d + s - (d * s >> 8)) == (0, 256)
    assert true_bounds(d + s - (a * s >> 8)) == (-254, 510)  # too many to try


def random_formula(rng):
    """Random trees, put together in the shapes that the rules and the layout look for."""
    trees = [next(filter(fits, iter(lambda: grow(rng, rng.randint(0, 3)), None))) for _ in range(3)]
    shape = rng.choice([*FORMULAS.values(), *[lambda x, y, z: x] * 10, lambda x, y, z: ops.where(z != 0, y, x)])
    limit, keeps_d = rng.choice([lambda x: x & 255, lambda x: ops.clamp(x, 0, 255)]), rng.random() < 0.5

    def formula(d, s, a):
        x, y, z = (limit(run(tree, {"d": d, "s": s, "a": a}, IN_FORMULAS)) for tree in trees)
        return shape(d if keeps_d else x, y, z)

    return formula


def check_random_formula(seed):
    rng = random.Random(seed)
    formula = random_formula(rng)

    def paint(d, s, opacity):
        a = s.a * opacity >> 8 if seed % 3 else s.a
        alpha = [None, formula(d.a, s.a, a), 255 - a][seed % 5 % 3]
        return Paint(formula(d.c, s.c, a), alpha, where=[True, a != 0, opacity != 0][seed % 7 % 3])

    formats = rng.choice(["xrgb8888", "argb8888", "rgba8888"]), rng.choice(["argb8888", "abgr8888"])
    recipe, _ = settle(mode_of(paint, OPACITY), *(NAMED[name] for name in formats), {"opacity": VARYING})
    assert_general_case_right(recipe, (rng.choice([0, 160, 255]),))


@pytest.mark.parametrize("seed", range(40))
def test_random_formulas_keep_their_value(seed):
    check_random_formula(seed)


@pytest.mark.parametrize(
    ("mode", "src_format"),
    [
        *[(f"exact.{name}", "argb8888") for name in ("over", "multiply", "screen", "overlay", "hard_light")],
        *[(f"kirikiri.{name}", "argb8888") for name in ("alpha", "ps_screen", "ps_overlay", "additive")],
        ("exact.over", "pargb8888"),
    ],
)
def test_common_modes_stay_in_16_bits_and_need_no_merge_of_the_spare_byte(mode, src_format):
    recipe, numbers = settle(find_mode(mode), NAMED["xrgb8888"], NAMED[src_format], {"opacity": 160})
    result = Program(recipe).cases[-1].result
    assert result.op == "join"
    assert all(x.detail.split[0].bits <= 16 for x in walk(result) if x.op == "join")
    assert_general_case_right(recipe, numbers)
