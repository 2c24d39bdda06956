"""Random draws from a console's memory, through `blit` and the compiled functions, beside the same in plain NumPy.

The layouts and entries are written out here as formulas, not taken from the library's tables.
"""

import functools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

import inkblit as ib
from inkblit.drawing import shortcuts
from inkblit.formats import find_format
from inkblit.options import REQUIRED
from tests import reference
from tests.draws import number_for, pick, some_size


def planar(bits, offset):
    return lambda byte, x, y: sum((byte(offset(y, p)) >> 7 - x & 1) << p for p in range(bits))


def snes_offset(y, p):
    return 2 * y + (p & 1) + 16 * (p >> 1)


LAYOUTS = {  # bits, bytes, and the index at x, y
    "nes": (2, 16, planar(2, lambda y, p: y + 8 * p)),
    "gb": (2, 16, planar(2, lambda y, p: 2 * y + p)),
    "snes2": (2, 16, planar(2, snes_offset)),
    "snes4": (4, 32, planar(4, snes_offset)),
    "snes8": (8, 64, planar(8, snes_offset)),
    "mode7": (8, 128, lambda byte, x, y: byte(16 * y + 2 * x + 1)),
    "sms": (4, 32, planar(4, lambda y, p: 4 * y + p)),
    "megadrive": (4, 32, lambda byte, x, y: byte(4 * y + (x >> 1)) >> 4 * (~x & 1) & 15),
    "gba4": (4, 32, lambda byte, x, y: byte(4 * y + (x >> 1)) >> 4 * (x & 1) & 15),
    "gba8": (8, 64, lambda byte, x, y: byte(8 * y + x)),
    ib.TileLayout(3, 24, 1, (16, 0, 8)): (3, 24, planar(3, lambda y, p: y + (16, 0, 8)[p])),
    ib.TileLayout(2, 16, 2): (2, 16, lambda byte, x, y: byte(2 * y + (x >> 2)) >> 2 * (x & 3) & 3),
    ib.TileLayout(1, 8, 1, high_first=True): (1, 8, lambda byte, x, y: byte(y) >> 7 - x & 1),
}


class Cell(NamedTuple):
    tile: np.ndarray
    flip_x: np.ndarray = 0
    flip_y: np.ndarray = 0
    palette: np.ndarray = 0
    priority: np.ndarray = 0
    diagonal: np.ndarray = 0


def gbc_cell(e, tile):
    return Cell(tile + 512 * (e >> 11 & 1), e >> 13 & 1, e >> 14 & 1, e >> 8 & 7, e >> 15)


OWN_ENTRIES = ib.Entries(32, 0xFF00, flip_x=1, flip_y=2, flip_diagonal=4, palette=0x30, priority=3 << 30, first=2)
ENTRIES = {  # bytes, the bits that make a tile's number large, and the fields
    "byte": (1, 0xE0, Cell),
    "gbc": (2, 0x8E0, lambda e: gbc_cell(e, e & 255)),
    "gbc_signed": (2, 0x860, lambda e: gbc_cell(e, (e & 255).astype(np.int8).astype(int) + 128)),
    "snes": (2, 0x3E0, lambda e: Cell(e & 1023, e >> 14 & 1, e >> 15, e >> 10 & 7, e >> 13 & 1)),
    "sms": (2, 0x1E0, lambda e: Cell(e & 511, e >> 9 & 1, e >> 10 & 1, e >> 11 & 1, e >> 12 & 1)),
    "megadrive": (2, 0x7E0, lambda e: Cell(e & 2047, e >> 11 & 1, e >> 12 & 1, e >> 13 & 3, e >> 15)),
    "gba": (2, 0x3E0, lambda e: Cell(e & 1023, e >> 10 & 1, e >> 11 & 1, e >> 12)),
    OWN_ENTRIES: (4, 0xE000, lambda e: Cell((e >> 8 & 255) - 2, e & 1, e >> 1 & 1, e >> 4 & 3, e >> 30, e >> 2 & 1)),
}
MODES = [  # the destination's format, the palette's, the mode, and a number that it may take
    *[("bgr555", "bgr555", "directdraw.copy", None)] * 2,
    ("xrgb8888", "xrgb8888", "exact.over", None),
    ("argb8888", "argb8888", "exact.copy", None),
    ("xrgb8888", "argb8888", "exact.over", "opacity"),
    ("xrgb8888", "argb8888", "exact.over", None),
    ("xrgb8888", "bgr555", "exact.over", None),
    ("rgb332", "rgb332", "exact.over", None),
    ("bgr555", "bgr555", "psx.add", "red"),
]
WAYS = ["blit", "line", "run", "general"]
KINDS = ["map", "sprite", "map", "texture", "map", "sprite", "map"]


@dataclass(frozen=True)
class Setting:
    """The choices that select code. Draws share a few of these, because each one compiles."""

    kind: str
    way: str
    layout: object
    entries: object
    mode: tuple
    cell: tuple
    blocks: tuple | None
    storage: str
    features: frozenset

    def __contains__(self, feature):
        return feature in self.features

    @property
    def is_embedded(self):
        return self.way in ("line", "run") and self.kind != "texture"


@functools.cache
def setting(number):
    rng = np.random.default_rng([5, number])
    layout, entries = (list(table)[number % len(table)] for table in (LAYOUTS, ENTRIES))
    odds = {"matrix": 0.3, "mosaic": 0.2, "columns": 0.2, "mask": 0.3, "plane": 0.5, "marks": 0.7, "key": 0.6}
    features = frozenset(name for name, chance in odds.items() if rng.random() < chance)
    cell, blocks = pick(rng, [(8, 8), (8, 8), (8, 8), (16, 16), (24, 8)]), pick(rng, [None, (4, 2)])
    storage = pick(rng, ["native", "native", "spaced", "banks", "swapped"])
    kind, way, mode = KINDS[number % len(KINDS)], pick(rng, WAYS), pick(rng, MODES)
    return Setting(
        kind, way, layout, entries, mode, (8, 8) if "matrix" in features else cell, blocks, storage, features
    )


class Found(NamedTuple):
    """For each pixel."""

    index: np.ndarray
    present: np.ndarray
    bank: np.ndarray = 0
    priority: np.ndarray = 0


def in_tiles(memory, layout, first, columns, u, v):
    _, size, index = LAYOUTS[layout]
    number = first + (v >> 3) * columns + (u >> 3)
    found = index(lambda offset: memory.take(number * size + offset, mode="clip").astype(int), u & 7, v & 7)
    return Found(found, (first >= 0) & (number < len(memory) // size))


def in_map(chosen, memory, words, cells, wrap, u, v):
    (width, height), (columns, rows), bits = chosen.cell, cells, LAYOUTS[chosen.layout][0]
    (column, x), (row, y) = np.divmod(u, width), np.divmod(v, height)
    present = wrap | ((column >= 0) & (column < columns) & (row >= 0) & (row < rows))
    column, row, (across, down) = column % columns, row % rows, chosen.blocks or cells
    at = (row // down * (columns // across) + column // across) * across * down + row % down * across + column % across
    cell = ENTRIES[chosen.entries][2](words.take(at, mode="clip").astype(int))
    x, y = np.where(cell.flip_x, width - 1 - x, x), np.where(cell.flip_y, height - 1 - y, y)
    x, y = (np.where(cell.diagonal & (width == height), *pair) for pair in ((y, x), (x, y)))
    found = in_tiles(memory, chosen.layout, cell.tile, 16, x, y)
    return Found(
        found.index, found.present & present & (at < len(words)), (cell.palette << bits) * (bits < 8), cell.priority
    )


class Source(NamedTuple):
    size: tuple
    at: object
    """`at(u, v)` is what is `Found` there."""
    picture: object
    """`picture(palette)` is the same for `blit`."""
    arguments: dict
    """And for a compiled function."""


def some_memory(rng, chosen, hold):
    size = LAYOUTS[chosen.layout][1]
    return hold(
        rng.integers(256, size=pick(rng, [1, 30, 60, 700, 700, 700]) * size + pick(rng, [0, 5]), dtype=np.uint8)
    )


def stored(chosen, words, hold):
    if chosen.storage == "spaced":
        return hold(np.repeat(words, 2, axis=-1))[..., 1::2]
    if chosen.storage == "banks" and words.itemsize == 2:
        return hold(np.stack([words & 255, words >> 8]).astype(np.uint8))
    is_swapped = chosen.storage == "swapped" and words.itemsize == 2 and not chosen.is_embedded
    return hold(words.astype(">u2") if is_swapped else words)


def some_map(rng, chosen, size, hold):
    (across, down), is_turned, memory = chosen.blocks or (1, 1), "matrix" in chosen, some_memory(rng, chosen, hold)
    counts = [pick(rng, [1, 2, 8] if is_turned else [1, 2, 3, 7, 8]) for _ in range(2)]
    cells, (entry_bytes, large, _) = (counts[0] * across, counts[1] * down), ENTRIES[chosen.entries]
    words = rng.integers(1 << 8 * entry_bytes, size=cells[0] * cells[1])
    words = np.where(rng.random(len(words)) < 0.8, words & ~large, words).astype(f"u{entry_bytes}")
    words = words[: rng.integers(len(words)) + 1] if chosen.is_embedded and rng.random() < 0.3 else words
    wrap, step = bool(rng.random() < 0.6), pick(rng, [0, 1, 2, 254])
    size = (cells[0] * 8, cells[1] * 8) if is_turned else size
    scroll = rng.integers(-70, 70, pick(rng, [2] if chosen.is_embedded else [2, (size[1], 2)])) * (not is_turned)
    scroll = scroll * pick(rng, [1, 1, 1, 1 << 40]) // pick(rng, [1, 30])
    shifts = hold(rng.integers(-30, 30, size[0], np.int32)) if "columns" in chosen and not is_turned else None

    def at(u, v):
        x, y = np.broadcast_to(scroll, (size[1], 2))[v].transpose(2, 0, 1)
        found = in_map(chosen, memory, words, cells, wrap, u + x, v + y + (0 if shifts is None else shifts[u]))
        return found._replace(priority=np.minimum(found.priority * step, 254))

    def picture(**palette):
        map = stored(chosen, words.reshape((*counts[::-1], down, across) if chosen.blocks else cells[::-1]), hold)
        options = {"scroll": scroll, "column_scroll": shifts, "wrap": wrap, "priority_step": step}
        return ib.Tilemap(
            ib.Tiles(memory, chosen.layout, **palette), chosen.cell, map, size, entries=chosen.entries, **options
        )

    arguments = {"memory": memory, "map": stored(chosen, words, hold), "map_size": cells, "wrap": wrap}
    arguments |= {} if is_turned else {"scroll": tuple(scroll.ravel()[:2].tolist()), "column_scroll": shifts}
    return Source(size, at, picture, arguments | {"priority_step": step})


def some_sprite(rng, chosen, _, hold):
    memory, size = some_memory(rng, chosen, hold), pick(rng, [(8, 8), (32, 16), some_size(rng)])
    first, columns = int(rng.integers(20)), pick(rng, [0, 32, -(-size[0] // 8)])
    return Source(
        size,
        functools.partial(in_tiles, memory, chosen.layout, first, columns),
        lambda **palette: ib.Tiles(memory, chosen.layout, **palette).sprite(first, size, columns),
        {"memory": memory, "size": size, "first": first, "columns": columns},
    )


def some_texture(rng, chosen, _, hold):
    memory, size = hold(rng.integers(1 << 16, size=(260, 130), dtype=np.uint16)), (300, 290)
    bits, page = 4 if LAYOUTS[chosen.layout][0] < 4 else 8, tuple(rng.integers(300, size=2).tolist())

    def at(u, v):
        word = memory[(page[1] + v % 256) % 260, (page[0] + u % 256 * bits // 16) % 130].astype(int)
        return Found(word >> u * bits % 16 & (1 << bits) - 1, True)

    return Source(size, at, lambda **palette: ib.Texture(memory, bits, page, size=size, **palette), {})


def through_matrix(rng, source, size):
    matrix, wrap = (
        rng.integers(-400, 400, (2, 3)) * [pick(rng, [0, 1, 1, 1, 40]), 1, 4] + [0, 0, 1000],
        source.arguments.get("wrap", False),
    )

    def at(x, y):
        u, v = ((a * x + b * y + c) >> 8 for a, b, c in matrix)
        inside_u, inside_v = u % source.size[0], v % source.size[1]
        found = source.at(inside_u, inside_v)
        return found._replace(present=found.present & (wrap | ((u == inside_u) & (v == inside_v))))

    def picture(**palette):
        return ib.Affine(source.picture(**palette), matrix, size, wrap=wrap, fraction_bits=8)

    box = {"box": size} if "size" in source.arguments else {}
    return Source(size, at, picture, source.arguments | box | {"matrix": tuple(map(tuple, matrix.tolist()))})


def in_blocks(rng, source):
    block = pick(rng, [(1, 1), tuple(rng.integers(1, 17, 2).tolist()), (3, 1)])
    return Source(
        source.size,
        lambda u, v: source.at(u - u % block[0], v - v % block[1]),
        lambda **palette: ib.Mosaic(source.picture(**palette), block),
        source.arguments | {"mosaic": block},
    )


@functools.cache
def function_for(chosen):
    format, palette_format, mode, _ = chosen.mode
    options = {"palette_format": palette_format, "write_priority": "plane" in chosen and "marks" in chosen}
    options["key"] = 0 if "key" in chosen else None
    if chosen.kind == "sprite":
        return ib.sprite_function(chosen.layout, format, mode, **options)
    shape = {"tile_size": chosen.cell, "blocks": chosen.blocks}
    return ib.tilemap_function(chosen.layout, chosen.entries, format, mode, **shape, **options)


def draw_plainly(screen, source, palette, chosen, priority=0, **options):
    found = source.at(*np.indices(source.size[::-1])[::-1])
    index, present, bank, lift = np.broadcast_arrays(*found)
    for each in np.unique(lift):
        picture = reference.Picture(index, find_format(chosen.mode[1]), palette, bank, present & (lift == each))
        reference.blit(screen, picture, chosen.mode[2], priority=min(priority + int(each), 255), **options)


def draw_embedded(chosen, pixels, source, palette, key=None, write_priority=None, **options):
    if chosen.way == "line":
        options |= {name: options[name][0] for name in ("mask", "priority_plane") if name in options}
    function_for(chosen)(pixels[0] if chosen.way == "line" else pixels, palette=palette, **source.arguments, **options)


def some_options(rng, chosen, size, source, hold):
    options = {"palette_offset": pick(rng, [0] * 6 + [3, 3, 16, 65535])} | ({"key": 0} if "key" in chosen else {})
    if chosen.kind != "map" or not chosen.is_embedded:
        position = (
            int(rng.integers(-side, room + 1)) // pick(rng, [1, 3, 9, 30])
            for side, room in zip(source.size, size, strict=True)
        )
        options |= {"position": tuple(position), "flip_x": rng.random() < 0.3, "flip_y": rng.random() < 0.3}
    if chosen.mode[3]:
        options[chosen.mode[3]] = int(rng.integers(120))
    if "mask" in chosen:
        options["mask"] = hold(rng.integers(3, size=size[::-1], dtype=np.uint8) * 127)
    if "plane" in chosen:
        options["priority_plane"] = hold(rng.integers(5, size=size[::-1], dtype=np.uint8))
        options |= {"priority": pick(rng, [0, 1, 2, 3, 255]), "write_priority": "marks" in chosen}
    return options


def check_draw(number, settings=20, hold=np.copy):
    """`hold` gives each array its memory. Returns whether any pixel changed."""
    rng, chosen = np.random.default_rng([6, number]), setting(number % settings)
    (format, palette_format, mode, _), size = chosen.mode, some_size(rng)
    size = (size[0], 1) if chosen.way == "line" else size
    source = {"map": some_map, "sprite": some_sprite, "texture": some_texture}[chosen.kind](rng, chosen, size, hold)
    source = through_matrix(rng, source, size) if "matrix" in chosen else source
    source = in_blocks(rng, source) if "mosaic" in chosen else source
    palette = reference.noise(rng, pick(rng, [3, 20, 256, 256, 300, 300]), palette_format)
    options, pixels = some_options(rng, chosen, size, source, hold), hold(reference.noise(rng, size[::-1], format))

    before = pixels.copy()
    expected, plain = pixels.copy(), {name: np.copy(x) if np.ndim(x) == 2 else x for name, x in options.items()}
    draw_plainly(ib.Surface(expected, format), source, palette, chosen, **plain)
    if chosen.is_embedded:
        draw_embedded(chosen, pixels, source, hold(palette), **options)
    else:
        palette = hold(palette.astype(palette.dtype.newbyteorder()) if chosen.storage == "swapped" else palette)
        usually, shortcuts.enabled = shortcuts.enabled, chosen.way != "general"
        try:
            ib.Surface(pixels, format).blit(
                source.picture(palette=palette, palette_format=palette_format), mode=mode, **options
            )
        finally:
            shortcuts.enabled = usually
    story = f"video draw {number} of {settings} settings: {chosen}"
    assert np.array_equal(pixels, expected), story
    assert np.array_equal(options.get("priority_plane"), plain.get("priority_plane")), story
    return not np.array_equal(pixels, before)


def check_mode(number):
    """A sprite in that one of the modes, with its required numbers, on a wide screen and on a narrow one."""
    rng, mode = np.random.default_rng([7, number]), ib.modes()[number]
    format, palette_format = pick(rng, [("xrgb8888", "argb8888"), ("argb8888", "argb8888"), ("rgb565", "rgb565")])
    required = {name: number_for(rng, each) for name, each in mode.options.items() if each.default is REQUIRED}
    draw = ib.sprite_function("gba8", format, mode, palette_format=palette_format, **required)
    memory, palette = rng.integers(256, size=192, dtype=np.uint8), reference.noise(rng, 256, palette_format)
    colors = palette[np.hstack(memory.reshape(3, 8, 8))]
    for width in (21, 5):
        pixels = reference.noise(rng, (8, 24), format)[:, :width]
        expected = reference.blend(pixels, colors[:, 2 : 2 + width], mode, format, palette_format, **required)
        draw(pixels, memory, palette, (-2, 0), (24, 8))
        assert np.array_equal(pixels, expected), mode
