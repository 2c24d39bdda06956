"""Read one cell of a map."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from inkblit.formats import Field
from inkblit.kernels.records import FAR, MAX_COLORS, Image, Stride
from inkblit.lanes.expr import Int
from inkblit.lanes.loads import load, times
from inkblit.layouts import Entries
from inkblit.ops import minimum, where, within

MAX_LIFT = 254
Bits = Annotated[int, 0, 28]


class Storage(NamedTuple):
    """How a map lies in memory, beyond what its `Image` says."""

    high_byte: Stride = 0
    """From an entry's low byte to its high one, if it is `split`."""
    block_pitch: Stride = 0
    block_step: Stride = 0
    block_height_bits: Bits = 0
    block_width_bits: Bits = 0
    """The logarithms of a block's sides, in cells."""
    end: Annotated[int, 0, FAR] = 0
    """The offset of the first entry that is not there, if it is `bounded`."""


class Cell(NamedTuple):
    tile: Int
    """Below 0 there is none."""
    flip_x: Int
    flip_y: Int
    flip_diagonal: Int
    bank: Int
    """Colours to skip in the palette."""
    priority: Int = 0
    present: Int = 1


@dataclass(frozen=True)
class Cells:
    """Without `entries`, a cell is a uint32 for its tile, a byte for each flip, a spare one, and a uint32 bank."""

    entries: Entries | None = None
    colors: int = 0
    """What each step of an entry's palette skips."""
    split: bool = False
    """Whether an entry is two bytes that do not make a native word."""
    in_blocks: bool = False
    step: int | None = None
    """The bytes from a cell to the next, unless the image is to say."""
    bounded: bool = False
    """Whether the memory may end before the map does."""

    def read(self, image: Image, storage: Storage, column: Int, row: Int) -> Cell:
        offset = 0
        if self.in_blocks:
            down, across = storage.block_height_bits, storage.block_width_bits
            offset = times(row >> down, storage.block_pitch) + times(column >> across, storage.block_step)
            row, column = row & (1 << down) - 1, column & (1 << across) - 1
        offset = times(row, image.pitch) + offset + times(column, self.step or image.step)
        if not self.bounded:
            return self._at(image.address + offset, storage)
        present = (offset := within(offset, 0, FAR)) < storage.end
        return self._at(image.address + where(present, offset, 0), storage)._replace(present=present)

    def _at(self, address: Int, storage: Storage) -> Cell:
        if self.entries is None:
            flips, bank = load(address + 4, 4), minimum(load(address + 8, 4), MAX_COLORS)
            flip_x, flip_y, diagonal = (flips & 255 << 8 * i != 0 for i in range(3))
            return Cell(minimum(load(address, 4), FAR), flip_x, flip_y, diagonal, bank)
        if self.split:
            return self._decode(self.entries, load(address, 1) | load(address + storage.high_byte, 1) << 8)
        return self._decode(self.entries, load(address, self.entries.bits // 8))

    def _decode(self, entries: Entries, word: Int) -> Cell:
        def field(mask: int) -> Int:
            return word >> Field.of(mask).shift & (1 << mask.bit_count()) - 1

        tile = field(entries.tile) ^ entries.signed << entries.tile.bit_count() - 1
        tile = minimum(tile + field(entries.bank) * entries.bank_tiles, FAR) - entries.first
        flip_x, flip_y, diagonal = (
            word & mask != 0 for mask in (entries.flip_x, entries.flip_y, entries.flip_diagonal)
        )
        bank = minimum(field(entries.palette) * self.colors, MAX_COLORS)
        return Cell(tile, flip_x, flip_y, diagonal, bank, minimum(field(entries.priority), MAX_LIFT))
