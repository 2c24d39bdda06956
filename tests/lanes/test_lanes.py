"""The formula compiler: a formula means what it means on Python's integers.

A tree is a leaf ("d", "s", "a" or an integer), or a tuple of an operation's name and its operands.
"""

import operator
import random

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st

import inkblit as ib
from inkblit import ops
from inkblit.engines import find_mode
from inkblit.formats import NAMED
from inkblit.formula.program import Program
from inkblit.formula.recipe import settle
from inkblit.lanes.expr import Expr, same, variable, walk
from inkblit.lanes.fields import shifted_up
from inkblit.options import Number
from inkblit.pixel import Paint
from tests import reference
from tests.conformance.inputs import probe

OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "abs": abs,
    "neg": operator.neg,
    "~": lambda x: ~(x + 0),  # Python deprecates ~ on a bool
}
ON_INTEGERS = OPERATORS | {"min": min, "max": max, "where": lambda test, x, y: x if test else y}
IN_FORMULAS = OPERATORS | {"min": ops.minimum, "max": ops.maximum, "where": ops.where}
NODES = ON_INTEGERS | {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.floordiv,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "select": ON_INTEGERS["where"],
    "exp2": lambda n: 1 << n,
    "add_bytes": lambda x, y: min(x + y, 255),
    "sub_to_zero": lambda x, y: max(x - y, 0),
}

CONSTANTS = [0, 1, 2, 3, 7, 127, 128, 255, 256, 257, 65025, 65535, 65536, -1, -2, -128, -255, -256]
BYTES = {name: variable(name, 0, 255) for name in "dsa"}


def grow(rng, depth):
    """A random tree that never divides by zero or shifts by a negative count."""
    if depth == 0 or rng.random() < 0.1:
        return rng.choice([*"dsadsa", rng.choice(CONSTANTS), rng.randint(-300, 300)])
    name = rng.choice([*ON_INTEGERS, *["+", "-", "*", "//"] * 3])
    x, y = grow(rng, depth - 1), grow(rng, depth - 1)
    if name in ("//", "%"):
        y = rng.choice([rng.choice(CONSTANTS[1:]), rng.randint(1, 300), ("max", y, 1), ("|", y, 1)])
    elif name in ("<<", ">>"):
        y = rng.choice([rng.randint(0, 17), ("&", y, 7)])
    elif name == "where":
        return name, grow(rng, depth - 1), x, y
    return (name, x) if name in ("abs", "neg", "~") else (name, x, y)


def trees(depth):
    return st.randoms(use_true_random=True).map(lambda rng: grow(rng, depth))


def run(tree, values, operations):
    if isinstance(tree, tuple):
        return operations[tree[0]](*(run(branch, values, operations) for branch in tree[1:]))
    return values.get(tree, tree)


def run_traced(x, values):
    """The value of a traced graph, in which every step must be inside the range that it claims."""
    if not isinstance(x, Expr):
        return x
    if x.op == "input":
        return values[x.detail]
    value = NODES[x.detail if x.op == "compare" else x.op](*(run_traced(arg, values) for arg in x.args))
    assert x.lo <= value <= x.hi, f"{x.op} at {values}"
    return value


def assert_traced_right(tree):
    traced = run(tree, BYTES, IN_FORMULAS)
    corners = [(d, s, a) for d in (0, 255) for s in (0, 255) for a in (0, 255)]
    others = [(word & 255, word >> 8 & 255, word >> 24) for word in probe(16)[0].tolist()]
    for point in corners + others:
        values = dict(zip("dsa", point, strict=True))
        assert run_traced(traced, values) == run(tree, values, ON_INTEGERS), values


def mode_of(formula, *options):
    return ib.Mode("test", formula, {option.name: option for option in options}, "", "")


def colors(word, format):
    """Red, green and blue as bytes."""
    if format == "rgb565":
        r, g, b = word >> 11, word >> 5 & 63, word & 31
        return r << 3 | r >> 2, g << 2 | g >> 4, b << 3 | b >> 2
    return word >> 16 & 255, word >> 8 & 255, word & 255


def assert_compiled_right(tree, format):
    dst, src = probe(301)
    dst = dst.astype(np.uint16) if format == "rgb565" else dst
    src = src.copy()
    src[:64] |= 0xFF000000
    src[192:256] &= 0x00FFFFFF
    mode = mode_of(lambda d, s: Paint(run(tree, {"d": d.c, "s": s.c, "a": s.a}, IN_FORMULAS) & 255))
    result = ib.blend(dst, src, mode, format=format, src_format="argb8888")
    for back, front, word in zip(dst.tolist(), src.tolist(), result.tolist(), strict=True):
        r, g, b = (
            run(tree, {"d": d, "s": s, "a": front >> 24}, ON_INTEGERS) & 255
            for d, s in zip(colors(back, format), colors(front, "argb8888"), strict=True)
        )
        if format == "rgb565":
            assert word == r >> 3 << 11 | g >> 2 << 5 | b >> 3
        else:
            assert word == back & 0xFF000000 | r << 16 | g << 8 | b


SEEDED = settings(derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow])


def fits(tree):
    """Whether the compiler takes the tree: it refuses values beyond 64 bits, and dividing those beyond 52."""
    try:
        traced = run(tree, BYTES, IN_FORMULAS)
    except OverflowError:
        return False
    return all(max(-x.lo, x.hi) < 1 << 50 for x in walk(traced))


@settings(SEEDED, max_examples=1000)
@given(trees(2) | trees(3) | trees(4))
def test_tracing_keeps_the_value_and_bounds_it(tree):
    assume(fits(tree))
    assert_traced_right(tree)


@pytest.mark.slow
@pytest.mark.parametrize("format", ["argb8888", "rgb565"])
@settings(SEEDED, max_examples=18, phases=[Phase.generate])
@given(tree=trees(2) | trees(4))
def test_compiled_code_keeps_the_value(format, tree):
    assume(fits(tree) and isinstance(run(tree, BYTES, IN_FORMULAS), Expr))
    assert_compiled_right(tree, format)


@pytest.mark.parametrize(("shift", "bits"), [(5, 6), (10, 5), (11, 5), (4, 4)])
def test_arithmetic_on_a_field_where_it_lies(shift, bits):
    def fields(words):
        return {"a": words["a"]} | {name: words[name] >> shift & (1 << bits) - 1 for name in "ds"}

    words = {"d": variable("d", 0, 0xFFFF), "s": variable("s", 0, 0xFFFF), "a": variable("a", 0, 16, uniform=True)}
    rng, rewritten = random.Random(shift), 0
    for tree in [*SHORTCUTS.values(), *filter(fits, (grow(rng, rng.randint(1, 3)) for _ in range(2000)))]:
        value = run(tree, fields(words), IN_FORMULAS)
        shifted = shifted_up(value, shift)
        rewritten += not same(shifted, value << shift)
        for d, s in [
            (0, 0xFFFF),
            (0xFFFF, 0),
            (0xFFFF, 0xFFFF),
            *(divmod(rng.getrandbits(32), 1 << 16) for _ in range(9)),
        ]:
            values = {"d": d, "s": s, "a": rng.randint(0, 16)}
            assert run_traced(shifted, values) == run(tree, fields(values), ON_INTEGERS) << shift, tree
    assert rewritten > 100


GAP = ("-", "d", "s")
SHORTCUTS = {
    "cancelled sum": ("+", "s", GAP),
    "cancelled difference": ("-", "d", GAP),
    "saturated sum": ("min", ("+", "d", "s"), 255),
    "saturated difference": ("max", GAP, 0),
    "merged masks": ("|", ("&", GAP, 0x31), ("&", GAP, -0x70)),
    "distance": ("abs", GAP),
    "merged factors": ("*", ("*", "d", -3), 5),
    "merged divisors": ("//", ("//", ("*", GAP, "a"), 3), 5),
    "whole part of a quotient": (">>", ("+", ("*", GAP, 512), ("*", "s", "a")), 8),
    "negative rest of a quotient": (">>", ("+", ("*", "d", 256), ("*", GAP, "a")), 8),
    "quotient by a high multiply": ("//", ("*", "d", "s"), 255),
    "quotient by a reciprocal": ("//", ("*", ("*", "d", "s"), 61), 3721),
    "quotient of 32 bits": ("//", ("*", ("*", "d", "s"), ("*", "a", "d")), 65025),
    "quotient in doubles": ("//", ("*", ("*", GAP, "s"), ("*", "a", 65535)), ("|", GAP, 1)),
    "negative divisor": ("%", GAP, -7),
    "comparisons as numbers": ("-", ("+", ("<", "d", "s"), (">=", "a", "s")), ("*", ("==", "d", "a"), 77)),
}


@pytest.mark.parametrize("name", SHORTCUTS)
def test_each_shortcut_of_the_compiler(name):
    assert_traced_right(SHORTCUTS[name])
    assert_compiled_right(SHORTCUTS[name], "argb8888")


@pytest.mark.parametrize("shift", [9, 31, 63, 64])
def test_a_long_shift_leaves_the_sign(shift):
    mode = ib.channel_mode(lambda d, s, a: d * 3 - 100 >> shift & s)
    result = ib.blend(np.uint32([0x002122]), np.uint32([0x123456]), mode, format="xrgb8888", src_format="xrgb8888")
    assert result.tolist() == [0x123400]


def test_a_signed_option_is_read_at_run_time():
    mode = mode_of(lambda d, s, gain: Paint((d.c * gain // 7) & 255), Number("gain", -40_000, 40_000))
    d = np.arange(256)
    for gain in (-40_000, -129, -1, 0, 1, 32_768, 40_000):
        assert np.array_equal(ib.blend(d.astype(np.uint32), 0, mode, gain=gain), d * gain // 7 & 255)


def program_for(mode, format):
    return Program(settle(find_mode(mode), NAMED[format], NAMED[format], {})[0])


def test_a_default_white_tint_costs_nothing():
    assert not {"mul", "div"} & {x.op for x in walk(program_for("mmf2.xor", "xrgb8888").cases[-1].result)}


@pytest.mark.parametrize(
    ("mode", "format", "copies"),
    [
        ("directdraw.copy", "xrgb8888", True),
        ("exact.over", "rgb565", True),
        ("exact.over", "xrgb8888", False),  # it keeps the spare byte
        ("exact.over", "argb8888", False),
    ],
)
def test_plain_copies_are_recognised(mode, format, copies):
    assert program_for(mode, format).copies == copies


def test_what_is_known_while_tracing_becomes_a_plain_integer():
    d = BYTES["d"]
    folded = [d * 0, d - d, d >> 8, d < 256, d == -1, ops.minimum(d, -3), ops.where(d, 9, 9)]
    assert [(type(x), x) for x in folded] == [(int, x) for x in (0, 0, 0, 1, 0, -3, 9)]


@pytest.mark.parametrize(
    ("formula", "error", "message"),
    [
        (lambda d, s: d if d > s else s, TypeError, "ops.where"),
        (lambda d, s: min(d, s), TypeError, "ops.minimum"),
        (lambda d, s: d / 2, TypeError, "use //"),
        (lambda d, s: d * 0.5, TypeError, "integers"),
        (lambda d, s: d << s, OverflowError, "shift by up to 255"),
        (lambda d, s: (d << 30) * (s << 30), OverflowError, "64 bits"),
        (lambda d, s: (d << 50) // (s + 1), OverflowError, "divide"),
        (lambda d, s: ops.lookup(bytes(256), d + s), IndexError, "0..510"),
    ],
)
def test_what_cannot_be_compiled_exactly_is_refused(formula, error, message):
    mode = mode_of(lambda d, s: Paint(formula(d.c, s.c) & 255))
    with pytest.raises(error, match=message):
        ib.blend(np.zeros(4, np.uint32), 0, mode)


def test_numpy_checks_a_promised_range():
    assert ops.within(np.arange(256), 0, 255).tolist() == list(range(256))
    with pytest.raises(AssertionError, match=r"0\.\.255"):
        ops.within(np.arange(257), 0, 255)


def test_numpy_counts_comparisons_as_python_does():
    """NumPy's own booleans add as `or`, and refuse to subtract."""
    mode = mode_of(lambda d, s: Paint((d.c > 1) + (s.c > 1)))
    nine = np.array([9], np.uint32)
    assert ib.blend(nine, nine, mode)[0] == 2
    assert reference.blend(nine, nine, mode, "argb8888", "argb8888")[0] == 2
