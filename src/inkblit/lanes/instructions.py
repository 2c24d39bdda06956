"""Operations that x86 has one instruction for. AVX2 and AVX-512 get it by name, and other CPUs plain vector code."""

from typing import NamedTuple

from llvmlite import ir

from inkblit.lanes.vectors import (
    Value,
    as_lanes,
    as_scalars,
    call_llvm,
    from_memory,
    gather,
    load_at,
    opaque,
    shuffle,
    size_of,
)

_NAMES = {32: "llvm.x86.avx2.{}", 64: "llvm.x86.avx512.{}.512"}
"""By the size of the vectors."""


class Instructions(NamedTuple):
    """Lanes are unsigned, and of 16 bits unless stated."""

    builder: ir.IRBuilder
    native_bytes: int

    def has_names(self, size: int) -> bool:
        """For vectors of `size` bytes."""
        return size in _NAMES and size <= self.native_bytes

    def high(self, x: Value, y: Value) -> Value:
        """`x * y >> 16`"""
        if self.has_names(size_of(x)):
            return self._named("pmulhu.w", x.type, x, y)
        product = self.builder.mul(self._doubled(x), self._doubled(y))
        return self.builder.trunc(self.builder.lshr(product, product.type(16)), x.type)

    def rounded_high(self, byte: Value, y: Value) -> Value:
        """`byte * y + 0x4000 >> 15`, for a `y` of 15 bits."""
        if self.has_names(size_of(y)):
            return self._named("pmul.hr.sw", y.type, byte, y)
        builder, one = self.builder, y.type(1)
        return builder.lshr(builder.add(self.high(builder.shl(byte, y.type(2)), y), one), one)

    def average(self, x: Value, y: Value) -> Value:
        """`x + y + 1 >> 1`, in lanes of 8 or 16 bits."""
        if self.has_names(size_of(x)):
            return self._named("pavg.b" if x.type.element.width == 8 else "pavg.w", x.type, x, y)
        builder, total = self.builder, self.builder.add(self._doubled(x), self._doubled(y))
        return builder.trunc(builder.lshr(builder.add(total, total.type(1)), total.type(1)), x.type)

    def weigh(self, x: Value, y: Value, weights: Value) -> Value:
        """`x * (255 - w) + y * w` for bytes, where `weights` has `w` in both bytes of a lane. Only by name."""
        builder, size = self.builder, size_of(x)
        order = [i + which for i in range(0, size, 2) for which in (0, size)]
        pairs = shuffle(builder, as_lanes(builder, x, 8), as_lanes(builder, y, 8), order)
        # It multiplies unsigned bytes by signed ones and adds each pair, so the pixels go down by 128 first.
        signed = builder.xor(pairs, pairs.type(128))
        both = as_lanes(builder, builder.xor(weights, x.type(255)), 8)
        total = self._named("pmadd.ub.sw" if size == 32 else "pmaddubs.w", x.type, both, signed)
        return builder.add(total, x.type(128 * 255))

    def pack(self, front: Value, back: Value) -> Value:
        """Halves together again, with each signed lane clamped to 0..255. Only by name."""
        return self._named("packuswb", ir.VectorType(ir.IntType(8), size_of(front)), front, back)

    def half(self, words: Value, which: int) -> Value:
        """The low or the high 16 bits of each lane of 32."""
        builder, count = self.builder, words.type.count
        halves, order = as_lanes(builder, words, 16), list(range(which, 2 * count, 2))
        if self.native_bytes == 32 and count == 16:  # in steps that both halves share, each of which AVX2 has
            sorted_by_half = [i & ~7 | i << 1 & 6 | i >> 2 & 1 for i in range(32)]
            parts = [shuffle(builder, halves, halves, sorted_by_half[start : start + 16]) for start in (0, 16)]
            first, second = (opaque(builder, as_lanes(builder, part, 64)) for part in parts)
            fours = opaque(builder, shuffle(builder, first, second, [i + which for i in (0, 4, 2, 6)]))
            return opaque(builder, as_lanes(builder, shuffle(builder, fours, fours, [0, 2, 1, 3]), 16))
        return opaque(builder, shuffle(builder, halves, halves, order))

    def interleaved(self, low: Value, high: Value) -> Value:
        """Lanes of 32 bits, from their halves."""
        builder, count = self.builder, low.type.count
        order = [i + which for i in range(count) for which in (0, count)]
        return as_lanes(builder, shuffle(builder, opaque(builder, low), opaque(builder, high), order), 32)

    def gather(self, base: Value, offsets: Value) -> Value:
        """32 bits from each of the byte `offsets`, which have 32 bits too."""
        if size_of(offsets) != 32 or self.native_bytes < 32:
            return gather(self.builder, base, offsets, ir.IntType(32))
        builder, word = self.builder, ir.IntType(32)
        places = [builder.add(base, offset) for offset in as_scalars(builder, offsets, signed=False)]
        loaded = [load_at(builder, place, word) for place in places]
        return from_memory(builder, loaded, self.native_bytes)

    def _named(self, name: str, returns: ir.Type, *args: Value) -> Value:
        return call_llvm(self.builder, _NAMES[size_of(args[0])].format(name), returns, *args)

    def _doubled(self, x: Value) -> Value:
        """In lanes twice as wide. It is hidden, so that LLVM still knows the whole pattern when it meets it."""
        wide = ir.VectorType(ir.IntType(2 * x.type.element.width), x.type.count)
        return self.builder.zext(opaque(self.builder, x), wide)
