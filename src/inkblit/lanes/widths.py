"""How wide the lanes must be for each traced operation."""

from llvmlite import ir

from inkblit.lanes.expr import Expr, Int, bounds, fits, same, walk

# The low bits of these results depend only on the low bits of the operands, so they may wrap.
WRAPPING = {"add": "add", "sub": "sub", "mul": "mul", "and": "and_", "or": "or_", "xor": "xor"}
_FLOAT_LANES = ((1 << 24, 32, ir.FloatType()), (1 << 52, 64, ir.DoubleType()))


def bits_for(*values: Int) -> int:
    """The narrowest lane that holds all of `values`: signed if any can be negative."""
    lo, hi = min(bounds(x)[0] for x in values), max(bounds(x)[1] for x in values)
    needed = max(hi, ~lo).bit_length() + (lo < 0)
    return next(bits for bits in (8, 16, 32, 64) if needed <= bits)


def is_shift(x: Expr) -> bool:
    return isinstance(x.args[1], int) and x.args[1].bit_count() == 1


def unclamped(x: Int) -> Int:
    """What `x` was before it was limited to a byte's range, where packing 16-bit lanes would do that anyway."""
    match x:
        case Expr(op="min", args=(inner, int(255))) | Expr(op="max", args=(inner, int(0))) if fits(x, 8):
            if inner.op in ("min", "max") and same(inner.args[1], 255 - x.args[1]):
                inner = inner.args[0]
            return inner if inner.lo >= -0x8000 and inner.hi < 0x8000 else x
    return x


def lanes_for(x: Expr) -> int:
    """The narrowest lanes that can do the one operation `x`."""
    if x.op in ("lookup", "double", "int") or (x.op == "div" and not is_shift(x) and not fits(x.args[0], 16)):
        return 32
    if x.op == "div" and not is_shift(x):
        return 32 if isinstance(x.args[1], Expr) else 16
    if x.op in ("mul", "high", "rounded_high", "weigh"):  # x86 cannot multiply bytes, but it can add one to itself
        return 8 if x.op == "mul" and same(x.args[1], 2) else 16
    return 8 if x.op in (*WRAPPING, "select", "input") else bits_for(x, *x.args)


def lane_bits(root: Int) -> int:
    """The widest lanes that the per-pixel arithmetic under `root` needs, once its fields are unpacked."""

    def unpacks(x: Expr) -> bool:
        return x.op == "div" and is_shift(x) and x.args[0].op == "input"

    return max((lanes_for(x) for x in walk(root) if not x.uniform and not unpacks(x)), default=8)


def float_lanes(x: Expr) -> tuple[int, ir.Type]:
    # While |top| + |bottom| fits the mantissa, rounding cannot carry a quotient past an integer.
    reach = sum(max(map(abs, bounds(arg))) for arg in x.args)
    for limit, bits, real in _FLOAT_LANES:
        if reach <= limit:
            return bits, real
    raise OverflowError(f"cannot divide values as large as {reach} exactly; the limit is 2**52")


def check_divisions(root: Int) -> None:
    """Raise now for a division that could not be written later."""
    for x in walk(root):
        if x.op == "div" and not is_shift(x):
            float_lanes(x)
