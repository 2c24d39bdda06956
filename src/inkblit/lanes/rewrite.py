"""Cheaper ways to the same bits, for formulas on bytes. Each rule keeps the arithmetic within 16-bit lanes."""

import functools
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from inkblit.lanes.expr import Expr, Int, bounds, fits, narrowed, node, same
from inkblit.lanes.fields import place_of, shifted_up
from inkblit.lanes.ops import lookup, where
from inkblit.lanes.replay import rewritten, true_bounds
from inkblit.lanes.sums import Sum, as_lerp
from inkblit.lanes.widths import lane_bits


def _high(x: Int, y: Int) -> Int:
    (x_lo, x_hi), (y_lo, y_hi) = bounds(x), bounds(y)
    return node("high", (x, y), x_lo * y_lo >> 16, x_hi * y_hi >> 16)


def _average(x: Int, y: Int) -> Int:
    (x_lo, x_hi), (y_lo, y_hi) = bounds(x), bounds(y)
    return node("average", (x, y), x_lo + y_lo + 1 >> 1, x_hi + y_hi + 1 >> 1)


def _wrapped_step(start: Int, gap: Int, weight: Int, constant: int, whole: int) -> Int:
    """The low byte of `start + (gap * weight + constant) // whole`, for which 16 bits of the product are enough."""
    scale = 256 // whole
    return start + ((gap * (weight * scale) + constant * scale & 0xFFFF) >> 8) & 255


def _twice_by_255(byte: Int, x: Int, more: Int = 0) -> Int:
    """`((byte * x + 127) // 255 + more + 127) // 255` for an `x` of 16 bits, without the product of 24.

    `byte * 257 * x` is `65536 * high + low`, so the first quotient is `high + (high + low) / 65535`.
    """
    scaled = byte * 257
    high, low = _high(x, scaled), x * scaled & 0xFFFF
    rest_and_128 = _average(_average(high, low) >> 14, 256)
    return _high(narrowed(high + rest_and_128 + more, 128, 255 * 255 + 128), 257)


def _cancel_terms(x: Expr) -> Int | None:
    """`(d + s - t) - d` is `s - t`."""
    if x.op == "sub" and (total := Sum(x)).has_cancelled:
        return total.value()
    return None


def _lerp_by_one_product(x: Expr) -> Int | None:
    """`d * (256 - w) + s * w >> 8` is `d + ((s - d) * w >> 8)`."""
    match x.op, x.args:
        case "div", (top, int(whole)) if 256 % whole == 0 and fits(x, 8):
            if lerp := as_lerp(top, whole):
                return _wrapped_step(lerp.start, lerp.end - lerp.start, lerp.weight, lerp.constant, whole)
    return None


def _step_between_bytes(x: Expr) -> Int | None:
    """`d + ((s - d) * w >> 7)` cannot leave the range of its ends. If that is a byte's, it needs no limits or sign."""
    match x.op, x.args:
        case "add", (start, Expr(op="div", args=(Expr(op="mul", args=(gap, weight)), int(whole)))):
            if 256 % whole or not fits(start, 8) or not 0 <= bounds(weight)[0] <= bounds(weight)[1] <= whole:
                return None
            end = Sum(start + gap).value()
            lo, hi = bounds(end) if fits(end, 8) else true_bounds(end)
            never_arrives = bounds(weight)[1] < whole
            if lo >= 0 and hi - never_arrives <= 255:
                return _wrapped_step(start, gap, weight, 0, whole)
    return None


def _weigh_bytes(x: Expr) -> Int | None:
    """`d * (255 - a) + s * a` is one multiplication of pairs."""
    match x.op, x.args:
        case "div", (top, int(255)):
            lerp = as_lerp(top, 255)
            if lerp and all(fits(part, 8) for part in lerp[:3]) and 0 <= lerp.constant < 255:
                return (node("weigh", lerp[:3], 0, 255 * 255) + lerp.constant) // 255
    return None


def _round_triple_product(x: Expr) -> Int | None:
    """From `255 * d` towards a product of two bytes, by a third, and rounded once: divide by 255 twice."""
    lerp = as_lerp(x.args[0], 255) if x.op == "div" and same(x.args[1], 255 * 255) else None
    if not lerp or lerp.constant != 255 * 255 // 2 or not fits(lerp.weight, 8) or not fits(x, 8):
        return None
    start, end, weight, _ = lerp
    if not (isinstance(start, Expr) and start.op == "mul" and same(start.args[1], 255) and fits(start.args[0], 8)):
        return None
    byte, gap = start.args[0], Sum(end - start).value()

    def step(size: Int, more: Int = 0) -> Int:
        return _twice_by_255(weight, narrowed(size, 0, 255 * 255), more)

    if (stepped := _step_by_size(byte, gap, step)) is not None:
        return stepped
    lo, hi = true_bounds(end)
    return step(end, byte * (255 - weight)) if lo >= 0 and hi <= 255 * 255 else None


def _round_scaled_byte(x: Expr) -> Int | None:
    """A byte times 16 bits, and any multiples of 255, over `255 * 255` and rounded once: divide by 255 twice."""
    if x.op != "div" or not isinstance(whole := x.args[1], int) or whole <= 255 or 65025 % whole or not fits(x, 8):
        return None
    total = Sum(x.args[0])
    terms = [(value, factor * (65025 // whole)) for value, factor in total.terms]
    more = [value * (factor // 255) for value, factor in terms if factor % 255 == 0]
    match [(value, factor) for value, factor in terms if factor % 255]:
        case [(Expr(op="mul", args=(byte, scale)), factor)] if total.constant == whole // 2:
            if fits(byte, 8) and all(fits(each, 16) for each in (scale * factor, *more)):
                return _twice_by_255(byte, scale * factor, sum(more))
    return None


def _step_by_255ths(x: Expr) -> Int | None:
    """`(255 * d + 255 * s - d * s + 127) // 255` is `d + (s * (255 - d) + 127) // 255`."""
    if x.op != "div" or not same(x.args[1], 255) or not fits(x, 8) or (total := Sum(x.args[0])).constant != 127:
        return None
    byte = next((value for value, factor in total.terms if factor == 255 and fits(value, 8)), None)
    if byte is None:
        return None
    return _step_by_size(byte, Sum(x.args[0] - byte * 255 - 127).value(), lambda size: (size + 127) // 255)


def _step_by_size(byte: Int, gap: Int, rounded: Callable[[Int], Int]) -> Int | None:
    """The low byte of `byte + rounded(gap)`. The divisors are odd, so no tie makes the two directions differ."""
    if not (signed := _sign_and_size(gap)):
        return None
    is_negative, step = signed[0], rounded(signed[1])
    return (byte - step if same(is_negative, 1) else byte + where(is_negative, -step, step)) & 255


def _sign_and_size(product: Int) -> tuple[Int, Int] | None:
    """Whether a product is negative, and its size as a product of two bytes, if it can be had in byte lanes."""
    if not isinstance(product, Expr) or product.op != "mul":
        return None
    for byte, other in (product.args, product.args[::-1]):
        (lo, hi), total = bounds(other), Sum(other)
        if not fits(byte, 8) or max(-lo, hi) > 255:
            continue
        if lo >= 0 or hi <= 0:
            return (0, product) if lo >= 0 else (1, byte * Sum(-other).value())
        if len(total.terms) == 1:
            (value, factor), constant = total.terms[0], total.constant
            is_negative = value <= (-constant - 1) // factor if factor > 0 else value > constant // -factor
            return is_negative, byte * narrowed(where(is_negative, Sum(-other).value(), other), 0, 255)
    return None


@functools.cache
def _nudges(most: int, most_k: int, constant: int, whole: int) -> bytes | None:
    """For each `k`, what to add to `k * (32767 // whole)` so that, in 32768ths, it rounds as `constant` does.

    The nearest factor is not always exact, and which one is follows no pattern.
    """
    k, tried, x = np.ogrid[: most_k + 1, :3, : most + 1]
    factor = k * 0x7FFF // whole + tried
    nudges = (factor - k * (0x7FFF // whole))[..., 0]
    is_exact = np.all((x * factor + 0x4000 >> 15 == (x * k + constant) // whole) & (factor <= 0x7FFF), axis=2)
    best = np.where(is_exact, nudges, 256).min(axis=1)
    return bytes(best.astype(np.uint8)) if best.max() < 256 else None


def _scale_by_an_option(x: Expr) -> Int | None:
    """`(a * opacity + 127) // 255` is one rounded multiplication, by a factor that is found before the loop."""
    match x.op, x.args:
        case "div", (Expr(op="add", args=(Expr(op="mul", args=(byte, Expr(op="input") as k)), int(bias))), int(whole)):
            if k.uniform and fits(k, 8) and fits(byte, 8) and (nudges := _nudges(byte.hi, k.hi, bias, whole)):
                factor = narrowed(k * (0x7FFF // whole) + lookup(nudges, k), 0, 0x7FFF)
                return node("rounded_high", (byte, factor), x.lo, x.hi)
    return None


def _take_high_half(x: Expr) -> Int | None:
    """`d * s >> 8` is the high half of `d * (s << 8)`, and unpacking a byte there costs no more."""
    match x.op, x.args:
        case "div", (Expr(op="mul", args=(Expr() as first, Expr() as second)), int(256)):
            orders = sorted([(first, second), (second, first)], key=lambda order: not order[1].uniform)
            for other, byte in orders:
                if fits(byte, 8) and fits(other, 16):
                    return _high(other, byte * 256)
    return None


def _scale_a_field(x: Expr) -> Int | None:
    """`red * 33 >> 2` and `(red * 31 + 127) // 255` are each one multiplication, by a factor that fits every red."""
    if x.op != "div" or x.uniform or not isinstance(whole := x.args[1], int):
        return None
    total = Sum(x.args[0])
    if len(total.terms) != 1 or not fits(field := total.terms[0][0], 8) or (factor := total.terms[0][1]) < 2:
        return None
    fields, lift = np.arange(field.hi + 1), place_of(field)
    wanted = (fields * factor + total.constant) // whole
    scale = -(-(factor << 16 - lift) // whole)
    if scale < 1 << 16 and np.array_equal((fields << lift) * scale >> 16, wanted):
        return _high(shifted_up(field, lift), scale)
    for scale in ((factor << 15) // whole + nudge for nudge in (0, 1)):
        if scale < 1 << 15 and np.array_equal(fields * scale + 0x4000 >> 15, wanted):
            return node("rounded_high", (field, scale), x.lo, x.hi)
    return None


def _round_half_sum(x: Expr) -> Int | None:
    """`d + s + 1 >> 1` needs no ninth bit."""
    if x.op == "div" and same(x.args[1], 2):
        total = Sum(x.args[0])
        if total.constant == 1 and [factor for value, factor in total.terms if fits(value, 8)] == [1, 1]:
            return _average(*(value for value, _ in total.terms)) if len(total.terms) == 2 else None
    return None


RULES: tuple[Callable[[Expr], Int | None], ...] = (
    _cancel_terms,
    _lerp_by_one_product,
    _step_between_bytes,
    _weigh_bytes,
    _round_triple_product,
    _round_scaled_byte,
    _step_by_255ths,
    _scale_by_an_option,
    _take_high_half,
    _round_half_sum,
)


def in_16_bits(word: Int) -> Int:
    """For a formula on fields, which none of the other rules suit. It is rewritten only if 16-bit lanes then do."""
    rules = _scale_a_field, _scale_by_an_option
    narrower = cheapened(word, (_round_scaled_byte, *rules) if lane_bits(word) > 16 else rules)
    return narrower if lane_bits(narrower) <= 16 else word


def cheapened(root: Int, rules: Sequence[Callable[[Expr], Int | None]] = RULES) -> Int:
    def first_that_applies(x: Expr) -> Int:
        for rule in rules:
            if (new := rule(x)) is not None:
                return narrowed(new, x.lo, x.hi)
        return x

    return rewritten(root, first_that_applies)


def without_needless_test(x: Int) -> Int:
    """`y if opacity != 0 else d` is `y`, if that gives `d` at opacity 0 anyway."""
    match x:
        case Expr(op="select", args=(Expr(detail="!=", args=(Expr(op="input") as number, int(0))), drawn, kept)):
            with suppress(ZeroDivisionError):
                if same(rewritten(drawn, lambda leaf: 0 if same(leaf, number) else leaf), kept):
                    return drawn
    return x
