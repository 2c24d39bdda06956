"""`Tiles`, packed entries, `Texture`, `Mosaic` and palettes in their own format."""

import copy
import pickle

import numpy as np
import pytest

import inkblit as ib

GREYS = np.arange(256, dtype=np.uint16)
ROWS = {2: [0, 1, 2, 3, 3, 0, 0, 1], 4: [1, 2, 4, 8, 15, 0, 3, 12], 8: [1, 2, 0x14, 0x28, 0x4F, 0x80, 3, 0xFC]}


def drawn(source, **options):
    screen = ib.Surface.new(source.size, "bgr555")
    screen.pixels[...] = 999
    screen.blit(source, mode="directdraw.copy", **options)
    return screen.pixels


def tiles_of(memory, layout="gba8", palette=GREYS, **options):
    return ib.Tiles(memory, layout, palette=palette, palette_format="bgr555", **options)


def numbered(count=8):
    """Each tile is all its own number."""
    return tiles_of(np.arange(count, dtype=np.uint8).repeat(64))


@pytest.mark.parametrize(
    ("layout", "offsets", "values"),
    [
        ("nes", (1, 9), "59 38"),
        ("gb", (2, 3), "59 38"),
        ("snes2", (2, 3), "59 38"),
        ("snes4", (2, 3, 18, 19), "8A 4A 29 19"),
        ("snes8", (2, 3, 18, 19, 34, 35, 50, 51), "8A 4A 29 19 21 11 09 05"),
        ("mode7", range(17, 32, 2), "01 02 14 28 4F 80 03 FC"),
        ("sms", range(4, 8), "8A 4A 29 19"),
        ("megadrive", range(4, 8), "12 48 F0 3C"),
        ("gba4", range(4, 8), "21 84 0F C3"),
        ("gba8", range(8, 16), "01 02 14 28 4F 80 03 FC"),
    ],
)
def test_a_known_row_in_each_layout(layout, offsets, values):
    memory = bytearray(128)
    tiles = tiles_of(memory, layout)
    for offset, value in zip(offsets, bytes.fromhex(values), strict=True):
        memory[offset] = value
    assert drawn(tiles.sprite(0, (8, 2))).tolist() == [[0] * 8, ROWS[tiles.layout.bits]]


@pytest.mark.parametrize(("bits", "words"), [(4, [0x8421, 0xC30F]), (8, [0x0201, 0x2814, 0x804F, 0xFC03])])
def test_a_texture_wraps_with_its_coordinates_and_with_the_memory(bits, words):
    vram, last = np.zeros((512, 1024), np.uint16), (992 + 16 * bits) % 1024
    vram[511, last - len(words) : last], vram[256, 992 : 992 + len(words)] = words, words
    pixels = drawn(ib.Texture(vram, bits, (992, 256), palette=GREYS, size=(512, 512)))
    assert pixels[255, 248:256].tolist() == pixels[256, 256:264].tolist() == ROWS[bits]


def test_a_clut_keeps_bit_15_and_is_shared():
    vram = np.zeros((512, 1024), np.uint16)
    texture, screen = ib.Texture(vram, 4, (640, 0), palette=vram[480, 16:32]), ib.Surface(vram, "bgr555")
    vram[0, :4], vram[0, 640], vram[480, 16:20] = 8, 0x3210, [0, 20, 0x8000 | 20, 0x8000]
    screen.blit(texture, mode="psx.average", area=(0, 0, 4, 1))
    assert vram[0, :4].tolist() == [8, 20, 0x8000 | 14, 0x8000 | 4]


@pytest.mark.parametrize("dtype", ["<u2", ">u2"])
def test_a_surfaces_palette_in_its_own_format(dtype, tmp_path):
    colors = np.zeros(2, dtype)
    surface = ib.Surface(np.array([[0, 1]], np.uint8), palette=colors, palette_format="bgr555")
    colors[:] = 0x801F, 0x7C00
    assert surface.format == "bgr555"
    for same in (surface, surface.copy(), surface.freeze(), pickle.loads(pickle.dumps(surface))):
        assert drawn(same).tolist() == [[0x801F, 0x7C00]]
    for name in ("a.png", "a.bmp", "a.gif", "a.dds", "a.tga"):
        surface.save(tmp_path / name)
        assert ib.load(tmp_path / name).pixels.tolist() == [[0xFFFF0000, 0xFF0000FF]], name
    assert np.asarray(surface.to_pillow().convert("RGB")).tolist() == [[[255, 0, 0], [0, 0, 255]]]
    surface.palette = [1, 2]
    assert drawn(surface).tolist() == [[1, 2]]


def test_entries_memory_and_palette_are_read_at_every_draw():
    memory, palette, words = np.zeros(128, np.uint8), GREYS.copy(), np.zeros((1, 1), np.uint16)
    layer, batch = ib.Tilemap(tiles_of(memory, palette=palette), (8, 8), words, entries="gba"), ib.Batch()
    batch.blit(layer)
    screen = ib.Surface.new((8, 8), "bgr555")
    screen.draw(batch)
    words[...], memory[64], palette[7] = 0xC01, 7, 1234
    screen.draw(batch)
    assert screen.pixels[7, 7] == 1234
    assert np.count_nonzero(screen.pixels) == 1


def test_plain_cells_over_tiles():
    layer = ib.Tilemap(numbered(), (8, 8), [[3, -1, 8, 1]], palette_offset=[[10, 0, 0, 0]])
    assert drawn(layer)[0, ::8].tolist() == [13, 999, 999, 1]


def test_packed_entries_over_a_surface():
    sheet = ib.Surface(np.array([[0, 1, 2, 3]], np.uint8), palette=GREYS, palette_format="bgr555")
    entries = ib.Entries(8, 0x0F, flip_x=0x10, palette=0x60, priority=0x80, colors=4)
    layer, levels = (
        ib.Tilemap(sheet, (2, 1), [[0x11, 0xA0, 2]], entries=entries, priority_step=5),
        np.ones((1, 6), "u1"),
    )
    assert drawn(layer, priority_plane=levels, priority=2, write_priority=True).tolist() == [[3, 2, 4, 5, 999, 999]]
    assert levels.tolist() == [[2, 2, 7, 7, 1, 1]]


def test_tiles_on_an_indexed_screen():
    screen = ib.Surface(np.full((8, 24), 9, np.uint8), palette=[0])
    screen.blit(ib.Tilemap(numbered(), (8, 8), [[3, 0, 5]], entries="byte"), key=0)
    assert screen.pixels[7, ::8].tolist() == [3, 9, 5]


def test_column_scroll_and_mosaic_can_change():
    layer = ib.Tilemap(numbered(), (8, 8), [[1], [2]], (4, 1))
    coarse = ib.Mosaic(layer, (1, 1))
    assert drawn(coarse).tolist() == [[1, 1, 1, 1]]
    layer.column_scroll = [0, 8, 0, 0]
    layer.column_scroll[2] = -1
    assert drawn(coarse).tolist() == [[1, 2, 2, 1]]
    coarse.block = 2, 2
    assert drawn(coarse).tolist() == [[1, 1, 2, 2]]
    layer.column_scroll = None
    assert drawn(coarse).tolist() == [[1, 1, 1, 1]]


def test_tiles_turn_and_scale_like_any_sprite():
    tiles = tiles_of(np.arange(256, dtype=np.uint8), columns=2)
    for options in ({"angle": 30, "origin": "center"}, {"scale": 1.7, "filter": "linear"}):
        screens = [ib.Surface.new((20, 20), "bgr555") for _ in range(2)]
        for screen, source in zip(screens, (tiles, ib.Surface(drawn(tiles), "bgr555")), strict=True):
            screen.blit(source, (5, 5), **options)
        assert screens[0].pixels.any()
        assert np.array_equal(*screens)


@pytest.mark.parametrize("again", [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))])
def test_copies_draw_the_same(again):
    layer = ib.Tilemap(numbered(), (8, 8), np.array([[1, 2]], ">u2"), entries="megadrive", column_scroll=np.arange(16))
    texture = ib.Texture(np.full((256, 64), 0x4321, np.uint16), 4, palette=GREYS)
    for source in (numbered().sprite(2, (16, 8)), ib.Mosaic(layer, (3, 3)), texture):
        assert np.array_equal(drawn(again(source)), drawn(source))


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: tiles_of(bytes(64), "gba"), ValueError, "gba4"),
        (lambda: tiles_of(bytes(63)), ValueError, "one tile needs 64"),
        (lambda: tiles_of(np.zeros(256, np.uint8)[::2]), ValueError, "contiguous"),
        (lambda: tiles_of(bytes(64), palette=np.zeros(32, np.uint8)), TypeError, "view"),
        (lambda: tiles_of(bytes(64), palette=[1 << 16]), ValueError, "0xFFFF"),
        (lambda: tiles_of(bytes(64), palette=GREYS[::2]), ValueError, "next to each other"),
        (lambda: ib.Tiles(bytes(64), "gba8", palette=GREYS), TypeError, "palette_format"),
        (lambda: ib.Surface(GREYS[None], palette_format="bgr555"), TypeError, "needs a palette"),
        (lambda: ib.TileLayout(3, 24, 3), ValueError, "1, 2, 4 or 8"),
        (lambda: ib.TileLayout(2, 16, 1, (0,)), ValueError, "2 planes"),
        (lambda: ib.Entries(16, 0x505), ValueError, "adjacent"),
        (lambda: ib.Entries(8, 0x1FF), ValueError, "tile"),
        (lambda: ib.Tilemap(numbered(), (4, 8), [[0]]), ValueError, "multiple of 8"),
        (lambda: ib.Tilemap(numbered(), (8, 8), np.zeros((2, 2), np.uint8), entries="snes"), TypeError, "uint16"),
        (lambda: ib.Tilemap(numbered(), (8, 8), np.zeros((1, 1, 3, 4), "u2"), entries="snes"), ValueError, "powers"),
        (lambda: ib.Tilemap(numbered(), (8, 8), [[0]], column_scroll=[1]), ValueError, r"\(8,\) integers"),
        (lambda: ib.Texture(np.zeros((100, 64), np.uint16), 4, palette=GREYS), ValueError, "a page needs"),
        (lambda: ib.Texture(np.zeros((256, 256), np.uint16), 16, palette=GREYS), ValueError, "bits"),
        (lambda: ib.Mosaic(numbered(), (0, 1)), ValueError, "block"),
    ],
)
def test_bad_input(make, error, message):
    with pytest.raises(error, match=message):
        make()
