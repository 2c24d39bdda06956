"""How consoles lay out their tiles and the entries of their maps."""

from dataclasses import KW_ONLY, dataclass
from typing import TypeVar

from inkblit.formats import Field
from inkblit.ops import Int
from inkblit.options import whole_number
from inkblit.support.messages import unknown

T = TypeVar("T")

TILE_SIDE = 8
_MAX_BYTES = 1 << 20


def _settle(layout: object, name: str, lo: int, hi: int) -> None:
    object.__setattr__(layout, name, whole_number(name, getattr(layout, name), lo, hi))


@dataclass(frozen=True)
class TileLayout:
    """Tiles of 8x8 indices of `bits` each, `tile_bytes` apart, whose rows are `row_bytes` apart.

    In a planar tile, `planes` gives the offset of each bit's byte from the start of the row, lowest bit first, and
    the leftmost pixel is in bit 7. Without `planes`, indices are packed into bytes that lie `step` apart from
    offset `start` on, with the leftmost in the low bits unless `high_first`.
    """

    bits: int
    tile_bytes: int
    row_bytes: int
    planes: tuple[int, ...] = ()
    _: KW_ONLY
    start: int = 0
    step: int = 1
    high_first: bool = False

    def __post_init__(self) -> None:
        for name, lo, hi in (("bits", 1, 8), ("tile_bytes", 1, _MAX_BYTES), ("row_bytes", 1, _MAX_BYTES)):
            _settle(self, name, lo, hi)
        for name, lo, hi in (("start", 0, _MAX_BYTES), ("step", 1, 8), ("high_first", 0, 1)):
            _settle(self, name, lo, hi)
        object.__setattr__(self, "planes", tuple(whole_number("a plane", at, 0, _MAX_BYTES) for at in self.planes))
        if self.planes and len(self.planes) != self.bits:
            raise ValueError(f"{self.bits} bits need {self.bits} planes, not {len(self.planes)}")
        if self.planes and (self.start, self.step, self.high_first) != (0, 1, False):
            raise ValueError("start, step and high_first are for packed tiles, which have no planes")
        if not self.planes and 8 % self.bits:
            raise ValueError(f"packed indices have 1, 2, 4 or 8 bits, not {self.bits}")

    @property
    def _offsets(self) -> tuple[int, ...]:
        """Of the bytes of a row."""
        return self.planes or tuple(self.start + self.step * i for i in range(self.bits))

    @property
    def _reach(self) -> int:
        """The bytes from a tile's start to its end."""
        return (TILE_SIDE - 1) * self.row_bytes + max(self._offsets) + 1

    def _count(self, size: Int) -> Int:
        """The tiles that lie wholly in that many bytes, if any do."""
        return (size - self._reach) // self.tile_bytes + 1


@dataclass(frozen=True)
class Entries:
    """The fields of a map's entry of 8, 16 or 32 `bits`, as masks of adjacent bits. A mask of 0 is a field it lacks.

    The tile's number is `tile + bank * bank_tiles - first`. If `signed`, the `tile` field is, and the tile set starts
    with its lowest number. Each step of `palette` skips `colors` colours: by default, as many as an index can name,
    or none for indices of 8 bits.
    """

    bits: int
    tile: int
    _: KW_ONLY
    flip_x: int = 0
    flip_y: int = 0
    flip_diagonal: int = 0
    palette: int = 0
    priority: int = 0
    bank: int = 0
    bank_tiles: int = 0
    first: int = 0
    signed: bool = False
    colors: int | None = None

    def __post_init__(self) -> None:
        _settle(self, "bits", 8, 32)
        if self.bits not in (8, 16, 32):
            raise ValueError(f"an entry has 8, 16 or 32 bits, not {self.bits}")
        for name in ("tile", "flip_x", "flip_y", "flip_diagonal", "palette", "priority", "bank"):
            _settle(self, name, int(name == "tile"), (1 << self.bits) - 1)
            if Field.of(mask := getattr(self, name)).mask != mask:
                raise ValueError(f"the {name} mask {mask:#x} must be adjacent bits")
        for name, hi in (("bank_tiles", 1 << 24), ("first", 1 << 24), ("signed", 1)):
            _settle(self, name, 0, hi)
        if self.colors is not None:
            _settle(self, "colors", 0, 1 << 16)
        if bool(self.bank) != bool(self.bank_tiles):
            raise ValueError("bank and bank_tiles go together")

    def _colors_for(self, bits: int) -> int:
        return self.colors if self.colors is not None else (1 << bits) % 256


TILE_LAYOUTS = {
    "nes": TileLayout(2, 16, 1, (0, 8)),
    "gb": TileLayout(2, 16, 2, (0, 1)),
    "snes2": TileLayout(2, 16, 2, (0, 1)),
    "snes4": TileLayout(4, 32, 2, (0, 1, 16, 17)),
    "snes8": TileLayout(8, 64, 2, (0, 1, 16, 17, 32, 33, 48, 49)),
    "mode7": TileLayout(8, 128, 16, start=1, step=2),
    "sms": TileLayout(4, 32, 4, (0, 1, 2, 3)),
    "megadrive": TileLayout(4, 32, 4, high_first=True),
    "gba4": TileLayout(4, 32, 4),
    "gba8": TileLayout(8, 64, 8),
}
_GBC = {"flip_x": 0x2000, "flip_y": 0x4000, "palette": 0x700, "priority": 0x8000, "bank": 0x800, "bank_tiles": 512}
ENTRIES = {
    "byte": Entries(8, 0xFF),
    "gbc": Entries(16, 0xFF, signed=False, **_GBC),
    "gbc_signed": Entries(16, 0xFF, signed=True, **_GBC),
    "snes": Entries(16, 0x3FF, flip_x=0x4000, flip_y=0x8000, palette=0x1C00, priority=0x2000),
    "sms": Entries(16, 0x1FF, flip_x=0x200, flip_y=0x400, palette=0x800, priority=0x1000),
    "megadrive": Entries(16, 0x7FF, flip_x=0x800, flip_y=0x1000, palette=0x6000, priority=0x8000),
    "gba": Entries(16, 0x3FF, flip_x=0x400, flip_y=0x800, palette=0xF000),
    "tiled": Entries(32, 0x0FFFFFFF, flip_x=1 << 31, flip_y=1 << 30, flip_diagonal=1 << 29, first=1),
}


def _find(role: str, given: T | str, kind: type[T], known: dict[str, T]) -> T:
    if isinstance(given, kind):
        return given
    if not isinstance(given, str):
        raise TypeError(f"{role} must be a name or ib.{kind.__name__}(...), not {given!r}")
    if given not in known:
        raise ValueError(f"{unknown(role, given, known)} The names are {', '.join(known)}.")
    return known[given]


def find_layout(layout: TileLayout | str) -> TileLayout:
    return _find("layout", layout, TileLayout, TILE_LAYOUTS)


def find_entries(entries: Entries | str) -> Entries:
    return _find("entries", entries, Entries, ENTRIES)
