"""The arguments of a compositor's call. Each is one number, one for each line, or one for each pixel."""

from dataclasses import dataclass, replace
from typing import Any

from llvmlite import ir
from numba import types

from inkblit.jit.embedding import Argument, Site
from inkblit.jit.primitives import I64, repeat
from inkblit.lanes.vectors import Value, load_at


@dataclass(frozen=True, eq=False)
class Operand:
    """An array of integers, or with no `shape` a number, which `start` then holds."""

    name: str
    dtype: Any
    start: Value
    shape: tuple[Value, ...] = ()
    strides: tuple[Value, ...] = ()

    @property
    def element(self) -> ir.IntType:
        return ir.IntType(getattr(self.dtype, "bitwidth", 8))

    def at(self, builder: ir.IRBuilder, index: Value) -> "Operand":
        """`self[index]`, where a number stands for itself at every index."""
        if not self.shape:
            return self
        start = builder.add(self.start, builder.mul(index, self.strides[0]))
        if len(self.shape) == 1:
            extend = builder.sext if getattr(self.dtype, "signed", False) else builder.zext
            start = extend(load_at(builder, start, self.element), I64)
        return replace(self, start=start, shape=self.shape[1:], strides=self.strides[1:])


def operand(site: Site, name: str, argument: Argument) -> Operand:
    (context, builder), (kind, value) = site, argument
    dtype = kind.dtype if isinstance(kind, types.Array) and kind.ndim else kind
    if not isinstance(dtype, types.Integer | types.Boolean):
        raise TypeError(f"{name} must be an integer or an array of integers, not {kind}")
    if dtype is kind:
        return Operand(name, dtype, context.cast(builder, value, kind, types.int64))
    array = context.make_array(kind)(context, builder, value)
    shape, strides = (
        [builder.extract_value(each, i) for i in range(kind.ndim)] for each in (array.shape, array.strides)
    )
    if kind.layout == "C":  # so that the test of it compiles to nothing
        strides[-1] = I64(getattr(dtype, "bitwidth", 8) // 8)
    return Operand(name, dtype, builder.ptrtoint(array.data, I64), tuple(shape), tuple(strides))


def for_each_layer(site: Site, name: str, argument: Argument, count: int) -> list[Operand]:
    """From a tuple, or from an array whose first axis is the layers."""
    builder, (kind, value) = site.builder, argument
    message = f"{name} must be a tuple or an array with an item for each of the {count} layers"
    if isinstance(kind, types.BaseTuple) and len(kind) == count:
        return [operand(site, f"{name}[{i}]", Argument(kind[i], builder.extract_value(value, i))) for i in range(count)]
    if not (isinstance(kind, types.Array) and kind.ndim):
        raise TypeError(f"{message}, not {kind}")
    stack = operand(site, name, argument)
    site.refuse(ValueError(message), builder.icmp_signed("!=", stack.shape[0], I64(count)))
    return [replace(stack.at(builder, I64(i)), name=f"{name}[{i}]") for i in range(count)]


def check(site: Site, given: Operand, out: Operand, bits: int) -> None:
    """Refuse an operand that does not match `out`, or whose values may not fit in `bits`."""
    builder, name = site.builder, given.name
    if len(given.shape) > len(out.shape):
        raise TypeError(f"{name} has more dimensions than out")
    is_per_pixel = len(given.shape) == len(out.shape)
    mismatch = (
        f"{name} must have the shape of out" if is_per_pixel else f"{name} must have an item for each line of out"
    )
    for length, wanted in zip(given.shape, out.shape, strict=False):
        site.refuse(ValueError(mismatch), builder.icmp_signed("!=", length, wanted))
    if is_per_pixel:
        _check_pixels(site, given, bits)
        return
    with repeat(builder, given.shape[0] if given.shape else 1) as line:
        site.integer(name, Argument(types.int64, given.at(builder, line.index).start), 0, (1 << bits) - 1)


def _check_pixels(site: Site, given: Operand, bits: int) -> None:
    builder = site.builder
    if getattr(given.dtype, "signed", False) or given.element.width > bits:
        raise TypeError(f"{given.name} must be unsigned, of at most {bits} bits a pixel, not {given.dtype}")
    has_gaps = builder.icmp_signed("!=", given.strides[-1], I64(given.element.width // 8))
    site.refuse(
        ValueError(f"the pixels in a line of {given.name} must lie next to each other"),
        builder.and_(has_gaps, builder.icmp_signed(">", given.shape[-1], I64(1))),
    )
