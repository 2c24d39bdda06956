"""`@channel_mode`: a user's formula means what it means on Python's integers, in every interface."""

import pickle
import random

import numba
import numpy as np
import pytest

import inkblit as ib
from inkblit import ops
from tests import reference
from tests.processes import run_python

SQUARES = bytes(i * i // 255 for i in range(256))


@ib.channel_mode(ideal="exact.over")
def quick(d, s, a):
    """Divide by 256."""
    return d + ((s - d) * a >> 8)


def in_python(function, dst, src, opacity=255):
    def pixel(d, s):
        a = ((s >> 24) * opacity + 127) // 255
        return d & 0xFF000000 | sum(int(function(d >> n & 255, s >> n & 255, a)) << n for n in (0, 8, 16))

    return [pixel(d, s) for d, s in zip(dst.tolist(), src.tolist(), strict=True)]


def noise(seed, size=600):
    return reference.noise(np.random.default_rng(seed), size, "argb8888")


def accumulates(d, s, a):
    d += s
    d //= 2
    return d


FORMULAS = {
    "negative shift operand": lambda d, s, a: d + ((s - d) * a >> 8),
    "floor division": lambda d, s, a: d + (s - d) * a // 255,
    "negative divisor": lambda d, s, a: ((d - s) // -3 + (d - s) % -7) & 255,
    "remainder": lambda d, s, a: (d - 3 * s) % (a + 1),
    "powers": lambda d, s, a: ((d - s) ** 2 // 256 + 2 ** (a & 3) + (+d) ** 0) % 256,
    "abs and divmod": lambda d, s, a: abs(sum(divmod(d - s, 7))),
    "comparisons as numbers": lambda d, s, a: (d > s) + (d > a) + 100 * (s == a) - ~(a < 9),
    "a range that spans 0": lambda d, s, a: (d * 9 // (2 * (s - a) + 1)) & 255,
    "long shifts": lambda d, s, a: ((d - s >> a) + (d << (a & 7))) & 255,
    "ops": lambda d, s, a: ops.where(a & 1, ops.minimum(d + s, 255), ops.maximum(d - ops.lookup(SQUARES, s), 0)),
    "a constant": lambda d, s, a: 7,
    "assignment operators": accumulates,
}


@pytest.mark.parametrize("name", FORMULAS)
def test_a_formula_means_what_it_does_in_python(name):
    function, dst, src = FORMULAS[name], noise(1), noise(2)
    mode = ib.channel_mode(function)
    assert ib.blend(dst, src, mode).tolist() == in_python(function, dst, src)
    assert reference.blend(dst, src, mode, "argb8888", "argb8888").tolist() == in_python(function, dst, src)


def random_formula(rng, depth):
    if not depth:
        return rng.choice(["d", "s", "a", "d", "s", "(d - s)", "(a - 128)", str(rng.randint(-300, 300))])
    shapes = ["X + Y", "X - Y", "X * Y", "X // (Y | 1)", "X % (Y | 1)", "X // K", "X % K", "X >> 3", "X & Y", "X ^ Y"]
    shapes += ["abs(X)", "X < Y", "ops.minimum(X, Y)", "ops.maximum(X, Y)", "ops.where(X > d, Y, s)", "X >> (Y & 15)"]
    parts = {"X": random_formula(rng, depth - 1), "Y": random_formula(rng, rng.randrange(depth))}
    return f"({rng.choice(shapes).translate(str.maketrans(parts | {'K': str(rng.choice([-7, 3, 255, 256]))}))})"


def check_random_formula(seed):
    rng = random.Random(seed)
    text = rng.choice(["{} & 255", "ops.clamp({}, 0, 255)"]).format(random_formula(rng, 3))
    function, dst, src = eval(f"lambda d, s, a: {text}"), noise(seed), noise(seed + 1)
    try:
        mode = ib.channel_mode(function)
    except ValueError as error:
        assert "64 bits" in str(error) or "2**52" in str(error), text
    else:
        assert ib.blend(dst, src, mode).tolist() == in_python(function, dst, src), text


@pytest.mark.parametrize("seed", range(10))
def test_random_formulas(seed):
    check_random_formula(seed)


def test_it_is_still_a_function():
    assert quick(200, 100, 128) == 150
    assert quick(*np.array([[200], [100], [128]], np.uint8)).tolist() == [150]
    assert (quick.name, quick.description) == ("quick", "Divide by 256.")


def test_every_interface_gives_the_same_bits(always_threads):
    dst, src = noise(1), noise(2)
    expected = in_python(quick, dst, src, 100)
    sprite, screens = ib.Surface(src.reshape(20, 30)), [ib.Surface(dst.reshape(20, 30).copy()) for _ in range(3)]
    screens[0].blit(sprite, (0, 0), quick, opacity=100)
    screens[1].blits(sprite, np.zeros((1, 2), int), quick, opacity=np.array([100]))
    batch = ib.Batch()
    batch.blit(sprite, (0, 0), quick, opacity=100)
    screens[2].draw(batch)
    assert [screen.pixels.ravel().tolist() for screen in screens] == [expected] * 3
    span = ib.span_function(quick, "argb8888")
    numba.njit(lambda dst, src: span(dst, src, 100))(dst, src)
    assert dst.tolist() == expected


def test_16_bit_fields_widen_and_narrow():
    assert ib.blend(np.uint16(0xFFFF), np.uint32(0x80000000), quick) == 0x7BEF


def test_it_gets_the_reports():
    assert ib.accuracy.measure(quick) == ib.accuracy.measure(quick, ideal="kirikiri.alpha")
    assert ib.accuracy.compare(quick, "kirikiri_c.alpha", format="xrgb8888").equal
    dst, src = noise(1), noise(2)
    best = ib.accuracy.identify(dst, src, ib.blend(dst, src, quick, opacity=100), modes=[quick, "exact.*"])[0]
    assert (best.mode, best.options) == (quick, {"opacity": 100})
    with pytest.raises(ValueError, match="states no ideal"):
        ib.accuracy.measure(ib.channel_mode(accumulates))


def test_it_pickles():
    assert pickle.loads(pickle.dumps(quick)) is quick
    assert pickle.loads(pickle.dumps(ib.channel_mode(accumulates)))(10, 20, 0) == 15


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda d, s, a: d + s, ValueError, r"gives 256 at d=1, s=255, a=0.*ops\.clamp"),
        (lambda d, s, a: -((d == 9) & (s == 8) & (a == 254)), ValueError, "gives -1 at d=9, s=8, a=254"),
        (lambda d, s, a: 256, ValueError, "gives 256"),
        (lambda d, s, a: d // (s - 7) & 255, ValueError, "divides by zero at d=0, s=7, a=0"),
        (lambda d, s, a: ops.where(s == 0, 0, d % s), ValueError, r"divides by zero.*ops\.where"),
        (lambda d, s, a: d // 0, ValueError, "divides by zero"),
        (lambda d, s, a: d >> (s - 1), ValueError, "at d=0, s=0, a=0: negative shift"),
        (lambda d, s, a: ops.within(d + s, 0, 255), ValueError, "at d=1, s=255, a=0.*promised"),
        (lambda d, s, a: d**9 & 255, ValueError, "64 bits"),
        (lambda d, s, a: d**7 // (s + 1) & 255, ValueError, r"2\*\*52"),
        (lambda d, s, a: d if a else s, TypeError, r"ops\.where"),
        (lambda d, s, a: min(d, s), TypeError, r"ops\.minimum"),
        (lambda d, s, a: d * s / 255, TypeError, "use //"),
        (lambda d, s, a: d * 0.5, TypeError, "not 0.5"),
        (lambda d, s, a: ops.minimum(d, 127.5), TypeError, "not 127.5"),
        (lambda d, s, a: d**s, TypeError, "constant exponent"),
        (lambda d, s, a: np.minimum(d, s), TypeError, r"NumPy.*ops\.minimum"),
        (lambda d, s, a: np.where(a, d, s), TypeError, r"NumPy.*ops\.where"),
        (lambda d, s, a: SQUARES[d], TypeError, r"ops\.lookup"),
        (lambda d, s, a: int(d), TypeError, r"int\(\)"),
        (lambda d, s, a: None, TypeError, "not None"),
        (lambda d, s: d, TypeError, r"must take \(d, s, a\)"),
    ],
)
def test_what_a_bad_formula_is_told(function, error, message):
    with pytest.raises(error, match=message):
        ib.channel_mode(function)


def test_a_mode_stays_as_it_was_defined_and_a_new_one_is_new():
    def shifted(d, s, a):
        return s >> amount

    modes = []
    for amount in (1, 2):  # noqa: B007
        modes.append(ib.channel_mode(shifted))
    assert [ib.blend(np.uint32(0), 64, mode) for mode in modes] == [32, 16]


@pytest.mark.slow
def test_an_edited_formula_is_not_served_from_the_disk_cache(tmp_path):
    program = """
        import numpy as np, inkblit as ib

        @ib.channel_mode
        def mine(d, s, a):
            return s >> {}

        print(ib.blend(np.uint32(0), 64, mine))
    """
    assert [run_python(program.format(amount), tmp_path) for amount in (3, 4)] == ["8\n", "4\n"]


def test_a_formula_may_be_a_numba_function():
    mode, dst, src = ib.channel_mode(numba.njit(accumulates)), noise(1), noise(2)
    assert ib.blend(dst, src, mode).tolist() == in_python(accumulates, dst, src)
    assert mode(np.uint8(200), np.uint8(100), 0) == 150
