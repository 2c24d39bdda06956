"""Whole frames: the examples against what emulators drew, and against plain renderers on random scenes."""

import numpy as np
import pytest
from PIL import Image

import inkblit as ib
from bench import plain_gba
from tests.docs.test_examples import example, read, run_example
from tests.processes import ROOT

pytestmark = pytest.mark.slow

FRAMES = ROOT.parent / "shared" / "frames"
needs_frames = pytest.mark.skipif(not FRAMES.exists(), reason="needs the recorded frames")
RECORDED = pytest.mark.parametrize("path", sorted(FRAMES.glob("gb*/*.npz")), ids=lambda path: path.stem)


@needs_frames
@RECORDED
def test_an_example_draws_what_the_emulator_did(path):
    scene = np.load(path)
    frame = example(path.parent.name).render(scene["vram"], scene["palette"], scene["oam"], scene["registers"])
    assert frame.dtype == np.uint16
    assert np.array_equal(frame, scene["frame"])


@needs_frames
@pytest.mark.parametrize(("name", "scene"), [("gba", "8_everything"), ("gbc", "cgb_acid2")])
def test_an_example_as_a_command(name, scene, tmp_path):
    path = FRAMES / name / f"{scene}.npz"
    run_example(name, tmp_path, str(path), "out.png")
    assert np.array_equal(read(tmp_path / "out.png") >> 3, np.load(path)["frame"][..., None] >> [0, 5, 10] & 31)


def changing(rng, shape, dtype):
    """Random registers, each of which changes on every line, now and then, or never."""
    values = rng.integers(np.iinfo(dtype).max + 1, size=shape, dtype=dtype)
    changes = rng.random(shape) < rng.choice([0, 0, 0.03, 1], shape[1])
    return np.take_along_axis(values, np.maximum.accumulate(changes * np.arange(shape[0])[:, None]), axis=0)


def sparse_memory(rng, shape):
    return rng.integers(256, size=shape, dtype=np.uint8) * (rng.random(shape) < 0.5)


def test_any_gba_scene_equals_a_plain_renderer():
    for seed in range(150):
        rng = np.random.default_rng(seed)
        palette, oam = rng.integers(1 << 16, size=(2, 512), dtype=np.uint16)
        oam[3::4] = rng.integers(-400, 400, 128).astype(np.uint16) if seed % 4 else oam[3::4]
        registers = changing(rng, (160, 43), np.uint16)
        registers[:, 0] = registers[0, 0] & 0xFFF8 | registers[:, 0] % 3
        registers[:, [21, 23, 29, 31]] *= seed % 2  # or a layer that does not wrap is seldom in sight
        scene = sparse_memory(rng, 96 << 10), palette, oam, registers
        assert np.array_equal(example("gba").render(*scene), plain_gba.render(*scene)), seed


def gbc_texel(vram, tile_at, flags, x, y):
    x = x if flags & 32 else 7 - x
    low, high = vram[flags >> 3 & 1][tile_at + 2 * y : tile_at + 2 * y + 2]
    return (low >> x & 1) + 2 * (high >> x & 1)


def plain_gbc_line(vram, palette, sprites, registers, y, window_row):
    lcdc, scy, scx, _, wx = registers
    height = 16 if lcdc & 4 else 8
    sprites = [sprite for sprite in sprites if lcdc & 2 and 0 <= y + 16 - sprite[0] < height][:10]
    for x in range(160):
        in_window = window_row is not None and x >= wx - 7
        u, v = (x - wx + 7, window_row) if in_window else ((x + scx) & 255, (y + scy) & 255)
        at = (0x1C00 if lcdc & (64 if in_window else 8) else 0x1800) + 32 * (v >> 3) + (u >> 3)
        tile, flags = vram[0][at], vram[1][at]
        tile_at = 16 * tile + 0x1000 * (tile < 128 and not lcdc & 16)
        index = gbc_texel(vram, tile_at, flags, u & 7, 7 - v % 8 if flags & 64 else v % 8)
        color = 4 * (flags & 7) + index
        for top, left, tile, own in sprites:
            row = height - 1 - (y + 16 - top) if own & 64 else y + 16 - top
            tile_at = 16 * (tile & 254 if height == 16 else tile)
            if 0 <= x + 8 - left < 8 and (texel := gbc_texel(vram, tile_at, own, x + 8 - left, row)):
                color = color if lcdc & 1 and index and (flags | own) & 128 else 32 + 4 * (own & 7) + texel
                break
        yield palette[color] & 0x7FFF


@pytest.mark.parametrize("seed", range(6))
def test_any_gbc_scene_equals_a_plain_renderer(seed):
    rng = np.random.default_rng(seed)
    vram, palette = sparse_memory(rng, (2, 8192)), rng.integers(1 << 16, size=64, dtype=np.uint16)
    sprites, registers = rng.integers([60, 180, 256, 256], size=(40, 4)).astype("u1"), changing(rng, (144, 5), np.uint8)
    registers[:, 0], registers[:, 3] = rng.integers(256, size=36).repeat(4), registers[:, 3] // 4
    lines, window_row, memories = [], 0, [each.tolist() for each in (vram, palette, sprites)]
    for y, line in enumerate(registers.tolist()):
        has_window = bool(line[0] & 32 and y >= line[3] and line[4] <= 166)
        lines.append(list(plain_gbc_line(*memories, line, y, window_row if has_window else None)))
        window_row += has_window
    assert np.array_equal(example("gbc").render(vram, palette, sprites.ravel(), registers), lines)


@needs_frames
def test_the_playstations_transparency_picture():
    vram = ib.Surface.new((1024, 512), "bgr555", "white")
    for i, grey in enumerate((0, 64, 128, 255)):
        vram.fill((grey, grey, grey), (80 * i, 0, 80, 240))
    for m, mode in enumerate(("psx.average", "psx.add", "psx.sub", "psx.add_quarter")):
        for n in range(32):
            vram.fill(tuple(128 * (n >> bit & 1) for bit in range(3)), (1 + 10 * n, 64 + 24 * m, 8, 8), mode)
    with Image.open(FRAMES / "psx" / "transparency.png") as picture:
        assert np.array_equal(np.asarray(picture.convert("RGB")), 8 * (vram.pixels[..., None] >> [0, 5, 10] & 31))
