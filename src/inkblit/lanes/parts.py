"""The ways to deal the bytes of a vector of 32-bit words into lanes."""

from typing import NamedTuple

_BLOCK = 16
"""x86 unpacks and packs within blocks of this many bytes."""


class Part(NamedTuple):
    """Some of the bytes, each in a lane of `bits`. The parts of one split have all the bytes between them."""

    name: str
    bits: int
    number: int = 0

    def positions(self, size: int) -> list[int]:
        """Which of `size` bytes its lanes hold."""
        if self in HALVES:
            half = min(size, _BLOCK) // 2
            return [i for i in range(size) if i // half % 2 == self.number]
        return list(range(self.number, size, self.bits // 8))


BYTES = Part("bytes", 8)
EVEN_AND_ODD = (Part("even", 16), Part("odd", 16, 1))
"""The `0x00FF00FF` trick. A pixel's lanes lie alike in both parts, so what depends on alpha alone is done once."""
HALVES = (Part("front", 16), Part("back", 16, 1))
"""The first and the last bytes of each block. Two vectors interleave this way in one step."""
PLANES = tuple(Part(f"byte{number}", 32, number) for number in range(4))

IN_PLACE = (0, 1, 2, 3)


class Pick(NamedTuple):
    """How a word's bytes get into a part's lanes."""

    part: Part
    order: tuple[int | None, ...] = IN_PLACE
    """The byte of the word that stands for each of the result's. `None` is a zero."""
    both_bytes: bool = False
    """Whether a lane of 16 bits gets the next byte too."""

    def sources(self, size: int, factor: int = 1) -> list[int | None]:
        """Which of `size` bytes each byte of the lanes is. In 16 bits, a `factor` of 256 or 257 costs nothing."""
        copies = factor.to_bytes(self.part.bits // 8, "little")
        offsets = [0, 1] if self.both_bytes else [0 if copy else None for copy in copies]
        picked = [(i - i % 4, self.order[i % 4]) for i in self.part.positions(size)]
        return [None if byte is None or k is None else word + byte + k for word, byte in picked for k in offsets]


class Join(NamedTuple):
    """How the low bytes of lanes get back into words."""

    split: tuple[Part, ...]
    kept: tuple[int, ...]
    """The bytes of each word that are not left as zero."""
