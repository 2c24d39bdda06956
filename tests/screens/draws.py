"""Seeded random draws on one- and three-byte pixels and within one memory. `hold` gives each array its memory."""

import numpy as np

import inkblit as ib
from tests import reference

NUMBERED = np.arange(1024, dtype=np.uint32) | 0xFF000000
"""A palette whose colours tell their own numbers."""


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def random_bytes(rng, *shape):
    return rng.integers(256, size=shape, dtype=np.uint8)


def random_shape(rng):
    return int(rng.integers(1, 12)), int(rng.integers(1, pick(rng, [12, 70, 150])))


def random_view(rng, array):
    return pick(rng, [array, array, array, array[::-1], array[:, ::-1], array[:, ::2], array.swapaxes(0, 1)])


def random_options(rng, shape, hold):
    """Where and how a sprite lands on a screen of `shape`."""
    kinds = [
        {},
        {},
        {"flip_x": True, "flip_y": bool(rng.integers(2))},
        {"angle": rng.uniform(0, 360), "scale": rng.uniform(0.5, 3), "origin": "center"},
        {"mask": hold(random_bytes(rng, *shape) & 1)},
        {"priority_plane": hold(random_bytes(rng, *shape)), "priority": 150, "write_priority": True},
    ]
    return {"position": (int(rng.integers(-5, shape[1])), int(rng.integers(-3, shape[0]))), **pick(rng, kinds)}


def with_own_planes(options):
    return {name: value.copy() if isinstance(value, np.ndarray) else value for name, value in options.items()}


def check_indexed(seed, hold=np.copy):
    """A draw in colours, through `NUMBERED`, tells which index lands on each pixel."""
    rng = np.random.default_rng(seed)
    dst, src = (random_view(rng, hold(random_bytes(rng, *random_shape(rng)))) for _ in range(2))
    source = ib.Surface(src, palette=NUMBERED)
    tiles = ib.Tiles(random_bytes(rng, 1 << 15), pick(rng, ["snes4", "gba8"]), palette=NUMBERED)
    source = pick(
        rng,
        [
            *[source] * 4,
            ib.Tilemap(tiles, (8, 8), rng.integers(1 << 16, size=(4, 4), dtype=np.uint16), (50, 9), entries="gba"),
            source.freeze(key=(0, 99)),
            ib.Affine(source, [[0.9, 0.4, -2], [-0.2, 1, 1]], (40, 9)),
            ib.Tilemap(
                source, source.size, np.zeros((2, 2), int), (50, 9), palette_offset=rng.integers(300, size=(2, 2))
            ),
        ],
    )
    options = random_options(rng, dst.shape, hold) | pick(rng, [{}, {"key": (0, 99)}, {"key": 7, "palette_offset": 16}])
    landed, in_colors = ib.Surface.new(dst.shape[::-1], "argb8888"), with_own_planes(options)
    landed.blit(source, **in_colors)
    old, new, drawn = dst.copy(), landed.pixels & 255, landed.pixels != 0

    rows, mode = pick(rng, [0, 1, 256]), "exact.over"
    if rows:
        table = hold(random_bytes(rng, 1, 256))[0] if rows == 1 else random_bytes(rng, 256, 256)
        mode, new = ib.table_mode(table), table[new] if rows == 1 else table[old, new]
    if rng.random() < 0.1:
        options["dst_key"], drawn = (50, 200), drawn & (old >= 50) & (old <= 200)
    ib.Surface(dst, palette=NUMBERED).blit(source, mode=mode, **options)
    assert np.array_equal(dst, np.where(drawn, new, old)), seed
    assert np.array_equal(options.get("priority_plane"), in_colors.get("priority_plane")), seed


def words_of(channels, order):
    """As `xrgb8888`."""
    return sum(channels[..., order.index(letter)].astype(np.uint32) << 8 * i for i, letter in enumerate("BGR"))


def check_three_bytes(seed, hold=np.copy):
    """It must match the same draw between whole words."""
    rng = np.random.default_rng(seed)

    def three_bytes(order):
        height, width = random_shape(rng)
        channels = random_view(rng, hold(random_bytes(rng, height, 3 * width)).reshape(height, width, 3))
        return ib.Surface(channels, order=order), ib.Surface(words_of(channels, order), "xrgb8888")

    order = pick(rng, ["BGR", "BGR", "RGB"])
    (screen, expected), (source, whole) = three_bytes(order), three_bytes("BGR")
    if rng.random() < 0.5:
        source = whole = ib.Surface(hold(reference.noise(rng, random_shape(rng), "argb8888")))
    options = random_options(rng, expected.pixels.shape, hold)
    options |= pick(rng, [{}, {}, {"mode": "directdraw.additive"}])
    in_words = with_own_planes(options)
    expected.blit(whole, **in_words)
    screen.blit(source, **options)
    assert np.array_equal(words_of(screen.pixels, order), expected.pixels & 0xFFFFFF), seed
    assert np.array_equal(options.get("priority_plane"), in_words.get("priority_plane")), seed


def check_own_memory(seed, hold=np.copy):
    """Each sprite must be drawn as if its source had been copied just before."""
    rng = np.random.default_rng(seed)
    height, width = int(rng.integers(2, 40)), int(rng.integers(2, 150))
    size, wrap, mode = pick(
        rng,
        [
            (1, lambda memory: ib.Surface(memory, palette=NUMBERED), "exact.over"),
            (2, lambda memory: ib.Surface(memory.view(np.uint16), "bgr555"), "psx.average"),
            (3, lambda memory: ib.Surface(memory.reshape(height, width, 3), order="BGR"), "directdraw.additive"),
        ],
    )
    memory = hold(random_bytes(rng, height, width * size))[:: pick(rng, [1, 1, -1])]
    screen, expected = wrap(memory), wrap(memory.copy())
    corners = rng.integers((width, height), size=(8, 2))
    areas = np.hstack([corners, rng.integers(1, (width + 1, height + 1), size=(8, 2))])
    positions = corners + rng.integers(-(reach := pick(rng, [2, 10, 60])), reach, size=(8, 2))
    options = pick(rng, [{}, {}, {"flip_x": True}, {"flip_y": True}, {"angle": 30}])
    for position, area in zip(positions, areas, strict=True):
        expected.blit(expected.copy(), position, mode, area=area, **options)
    screen.blits(screen, positions, mode, area=areas, **options)
    assert np.array_equal(screen.pixels, expected.pixels), seed


def check_one_byte(seed, hold=np.copy):
    rng = np.random.default_rng(seed)
    mode, format, src_format = pick(
        rng,
        [
            ("exact.over", "rgb332", "argb8888"),
            ("directdraw.additive", "rgb332", "rgb332"),
            ("exact.over", "rgb565", ib.Format(8, 0x30, 0x0C, 0x03, 0xC0)),
        ],
    )
    screen, source = (
        ib.Surface(random_view(rng, hold(reference.noise(rng, random_shape(rng), each))), each)
        for each in (format, src_format)
    )
    options = random_options(rng, screen.pixels.shape, hold)
    options = {} if "angle" in options else options
    expected = screen.copy()
    reference.blit(expected, reference.Picture.of(source), mode, **with_own_planes(options))
    screen.blit(source, mode=mode, **options)
    assert np.array_equal(screen.pixels, expected.pixels), seed


def check_color_table(seed, hold=np.copy):
    rng = np.random.default_rng(seed)
    format, length = pick(rng, [("bgr555", 1 << 15), ("bgr555", 1 << 16), ("rgb332", 256)])
    table = rng.integers(1 << 32, size=(1, length), dtype=np.uint32)
    pixels, factor = random_view(rng, hold(reference.noise(rng, random_shape(rng), format))), int(rng.integers(1, 4))
    expected = table[0, pixels.astype(int) % length].repeat(factor, 0).repeat(factor, 1)
    frame, out, table = (
        ib.Surface(pixels, format),
        hold(np.zeros_like(expected)),
        (hold(table) if length == 256 else table),
    )
    (frame.convert if factor == 1 else frame.upscale)(out=out, table=table[0])
    assert np.array_equal(out, expected), seed


CHECKS = [check_indexed, check_three_bytes, check_own_memory, check_one_byte, check_color_table]
