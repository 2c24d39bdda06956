"""Random draws through every interface, beside the same draws done plainly in NumPy.

A draw's number decides all of it, so `check_draw(n)` replays any one.
"""

import functools
from dataclasses import dataclass

import numpy as np

import inkblit as ib
from inkblit.formats import NAMED
from inkblit.options import REQUIRED, Choice, Pair
from tests import reference

FORMATS = [
    *NAMED.values(),
    *[NAMED[name] for name in ("argb8888", "xrgb8888", "rgb565")] * 2,
    ib.Format(16, 0x0007, 0x0038, 0x00C0, 0x0300),
    ib.Format(32, 0x3F00000, 0x001F800, 0x000007E, 0x70000000),
]


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


@dataclass(frozen=True)
class Setting:
    """The choices that select a kernel. Draws share a few of these, because each one compiles."""

    mode: ib.Mode
    format: ib.Format
    src_format: ib.Format
    indexed: bool
    choices: dict
    numbers: list
    keys: list


@functools.cache
def setting(number):
    rng = np.random.default_rng([1, number])
    mode, format, indexed = pick(rng, ib.modes()), pick(rng, FORMATS), rng.random() < 0.2
    src_format = NAMED["argb8888"] if indexed or rng.random() < 0.4 else pick(rng, [format, pick(rng, FORMATS)])
    given = [o for o in mode.options.values() if o.default is REQUIRED or rng.random() < 0.5]
    if mode.refuse:
        given = [] if format.bits < src_format.bits else given
    choices = {o.name: pick(rng, o.values) for o in given if isinstance(o, Choice)}
    numbers = [o for o in given if not isinstance(o, Choice)]
    keys = [name for name in ("key", "dst_key") if rng.random() < 0.25]
    return Setting(mode, format, src_format, indexed, choices, numbers, keys)


def number_for(rng, option):
    """Often an extreme, but never the default, which has a kernel of its own."""
    if isinstance(option, Pair):
        return tuple(int(n) for n in rng.integers(-3, pick(rng, [5, option.hi]), 2))
    value = int(pick(rng, [option.lo, option.hi, *rng.integers(option.lo, option.hi + 1, 3)]))
    return number_for(rng, option) if value == option.default else value


def key_for(rng, mask):
    return tuple(sorted(int(n) & mask for n in rng.integers(1 << 32, size=2)))


def options_for(rng, setting):
    masks = {"key": 255 if setting.indexed else setting.src_format.color_mask, "dst_key": setting.format.color_mask}
    numbers = {option.name: number_for(rng, option) for option in setting.numbers}
    return setting.choices | numbers | {name: key_for(rng, masks[name]) for name in setting.keys}


def restrided(rng, array):
    """The same values in some other layout: cropped, reversed, spaced out, transposed or unaligned."""
    height, width = array.shape
    memory = np.zeros((2 * height + 3) * (2 * width + 3) * array.itemsize + 1, np.uint8)
    words = (memory[1:] if rng.random() < 0.2 else memory[:-1]).view(array.dtype)
    big = words.reshape(2 * width + 3, -1).T if rng.random() < 0.1 else words.reshape(2 * height + 3, -1)
    view = big[:: pick(rng, [1, 1, 1, -1, 2]), :: pick(rng, [1, 1, 1, 1, 1, -1, 2])][1 : height + 1, 1 : width + 1]
    view[...] = array
    return view


def some_size(rng):
    return tuple(int(rng.integers(1, pick(rng, [6, 20, 20, 80, 150]))) for _ in range(2))


def some_surface(rng, setting, size):
    if not setting.indexed:
        return ib.Surface(restrided(rng, reference.noise(rng, size[::-1], setting.src_format)), setting.src_format)
    palette = reference.noise(rng, pick(rng, [40, 256, 300]), "argb8888")
    return ib.Surface(restrided(rng, rng.integers(256, size=size[::-1], dtype=np.uint8)), palette=palette)


def some_tilemap(rng, setting):
    (width, height), shape = (pick(rng, [3, 8]), pick(rng, [1, 5, 8])), tuple(rng.integers(1, 7, 2))
    tiles, size = some_surface(rng, setting, (3 * width, 2 * height)), some_size(rng)
    cells = {
        "flip_x": rng.random(shape) < 0.3,
        "flip_y": rng.random(shape) < 0.3,
        "palette_offset": rng.integers(50 if setting.indexed else 1, size=shape),
    }
    scroll = rng.integers(-40, 40, pick(rng, [2, (size[1], 2)])) // pick(rng, [1, 30])
    arguments = tiles, (width, height), rng.integers(-1, 6, shape), size
    extras = {"scroll": scroll, "wrap": rng.random() < 0.5, **cells}
    return ib.Tilemap(*arguments, **extras), lambda: reference.tilemap(*arguments, **extras)


def some_affine(rng, setting):
    surface, size = some_surface(rng, setting, pick(rng, [(16, 32), some_size(rng)])), some_size(rng)
    matrix = rng.integers(-500, 500, pick(rng, [(2, 3), (size[1], 2, 3)])) * [pick(rng, [0, 1, 1, 40]), 1, 20]
    wrap = rng.random() < 0.5
    view = ib.Affine(surface, matrix, size, wrap=wrap, fraction_bits=8)
    return view, lambda: reference.affine(surface, matrix, size, wrap, 8)


def some_source(rng, setting, memory, key):
    """A source, and a function that gives what it holds at that moment."""
    kind = pick(rng, ["plain", "plain", "plain", "frozen", "tiles", "affine", "overlapping"])
    if kind in ("tiles", "affine"):
        return (some_tilemap if kind == "tiles" else some_affine)(rng, setting)
    surface = some_surface(rng, setting, some_size(rng))
    if kind == "overlapping" and not setting.indexed and setting.src_format.bits == setting.format.bits:
        surface = ib.Surface(pick(rng, [memory, memory[::-1], memory[:, ::-1], memory.T]), setting.src_format)
    elif kind == "frozen":
        rows, columns = surface.pixels.shape
        visible = np.kron(rng.random((rows // 9 + 1, columns // 30 + 1)) < 0.2, np.ones((9, 30), bool))
        surface.pixels[~visible[:rows, :columns]] = key[0] if key else 0
        surface = surface.freeze(key)
    return surface, lambda: reference.Picture.of(surface)


def some_sprites(rng, setting, src, screen_size, planes):
    """Rows of arguments for `blit`."""
    sprites = []
    for _ in range(rng.integers(1, 5)):
        (u, right), (v, bottom) = (sorted(rng.integers(side + 1, size=2).tolist()) for side in src.size)
        area = pick(rng, [(u, v, right - u, bottom - v), (0, 0, *src.size)])
        position = tuple(
            int(rng.integers(-side, room + 1)) // pick(rng, [1, 3])
            for side, room in zip(area[2:], screen_size, strict=True)
        )
        sprite = {"position": position, "area": area}
        sprite |= {o.name: number_for(rng, o) for o in setting.numbers if not isinstance(o, Pair)}
        if isinstance(src, ib.Surface):
            sprite |= {"flip_x": rng.random() < 0.3, "flip_y": rng.random() < 0.3}
        if setting.indexed:
            sprite["palette_offset"] = int(rng.integers(30))
        if "priority_plane" in planes:
            sprite["priority"] = int(rng.integers(4))
        sprites.append(sprite)
    return sprites


def some_planes(rng, shape):
    planes = {}
    if rng.random() < 0.15:
        planes["mask"] = restrided(rng, rng.integers(3, size=shape, dtype=np.uint8) * 127)
    if rng.random() < 0.15:
        planes |= {"priority_plane": rng.integers(4, size=shape, dtype=np.uint8), "write_priority": rng.random() < 0.5}
    return planes


def draw_through(interface, screen, src, mode, sprites, options):
    onto = ib.Batch() if interface.startswith("batch") else screen
    if interface.endswith("blits"):
        columns = {name: [sprite[name] for sprite in sprites] for name in sprites[0]}
        for name in columns.keys() & {"color", "tint"}:  # as a list, three small words would be one colour
            columns[name] = np.array(columns[name], np.uint32)
        onto.blits(src, columns.pop("position"), mode, **options | columns)
    else:
        for sprite in sprites:
            onto.blit(src, mode=mode, **options | sprite)
    if onto is not screen:
        screen.draw(onto)


def check_draw(number, settings=20, chosen=None):
    rng = np.random.default_rng([2, number])
    chosen = chosen or setting(number % settings)
    options, size = options_for(rng, chosen), some_size(rng)
    memory = restrided(rng, reference.noise(rng, (size[1] + 2, size[0] + 2), chosen.format))
    screen, before = ib.Surface(memory[1:-1, 1:-1], chosen.format), memory.copy()
    src, picture = some_source(rng, chosen, memory, options.get("key"))
    planes = some_planes(rng, size[::-1])
    sprites = some_sprites(rng, chosen, src, size, planes)

    plain_planes = {name: np.copy(plane) for name, plane in planes.items()}
    for sprite in sprites:
        reference.blit(screen, picture(), chosen.mode, **options | plain_planes | sprite)
    expected, memory[...] = memory.copy(), before

    interface = pick(rng, ["blit", "blits", "batch.blit", "batch.blits"])
    draw_through(interface, screen, src, chosen.mode, sprites, options | planes)
    story = f"draw {number} of {settings} settings: {chosen.mode}, {src} on {screen} by {interface}, {options}"
    assert np.array_equal(memory, expected), story
    assert all(np.array_equal(planes[name], plain_planes[name]) for name in planes), story
