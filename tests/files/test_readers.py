"""Our own readers of BMP, DDS, PCX and TGA."""

import io
import itertools
import tracemalloc
from contextlib import suppress

import numpy as np
import pytest
from PIL import Image

from inkblit import files
from inkblit.files import run_lengths
from tests.files.made import (
    ARGB,
    RGB565,
    RGB888,
    bit_row,
    bmp,
    dds,
    dx10,
    fourcc,
    half,
    hexed,
    load,
    pcx,
    rgb,
    streaky,
    tga,
    vga,
    word,
)
from tests.files.variants import VARIANTS

SEEDS = range(40)


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind in VARIANTS for name in VARIANTS[kind]])
def test_variants(kind, name):
    data, expected = VARIANTS[kind][name]
    assert load(data).pixels.tolist() == expected
    assert load(data, native=True).convert("argb8888").pixels.tolist() == expected


@pytest.mark.parametrize(
    ("kind", "name", "format", "words"),
    [
        ("bmp", "24 bits", "xrgb8888", [0x123456]),
        ("bmp", "plain 555", "rgb555", [0xFC00]),
        ("tga", "15 bits", "rgb555", [0x7C00, 0x83E0]),
        ("tga", "16 bits with an overlay bit", "rgb555", [0x7C00, 0x83E0]),
        ("tga", "16 bits with alpha", "argb1555", [0x7C00, 0x83E0]),
        ("tga", "attribute type 2", "xrgb8888", [0x80800000]),
        ("tga", "attribute type 4", "pargb8888", [0x80800000]),
        ("tga", "palette from index 7", None, [7, 0]),
        ("dds", "A4L4", None, [0x8F]),
        ("dds", "P8", None, [1]),
        ("dds", "dx10 alpha mode 2", "pargb8888", [0x80800000]),
        ("dds", "dx10 alpha mode 4", "xrgb8888", [0x80800000]),
    ],
)
def test_native_keeps_the_words_or_indices(kind, name, format, words):
    surface = load(VARIANTS[kind][name][0], native=True)
    assert (surface.format if surface.palette is None else None, surface.pixels.tolist()) == (format, [words])


def random_picture(seed, bits):
    rng = np.random.default_rng(seed)
    size = tuple(int(side) for side in rng.integers(1, (70, 9)))
    palette = (rng.integers(1 << 24, size=1 << min(bits, 8)) | 0xFF000000).tolist()
    return rng, size, streaky(rng, size[::-1], 1 << bits), palette


def assert_indexed(data, indices, palette):
    surface = load(data, native=True)
    assert (surface.pixels.tolist(), surface.palette.tolist()) == (indices.tolist(), palette)


def pieces(values, longest):
    """(value, count) for each run, cut to `longest`."""
    for value, run in itertools.groupby(values):
        count = len(list(run))
        yield from ((int(value), min(longest, count - done)) for done in range(0, count, longest))


@pytest.mark.parametrize("header", [12, 16, 40, 64, 108, 124])
@pytest.mark.parametrize("bits", [1, 2, 4, 8])
def test_random_bmps_keep_their_indices(bits, header):
    for seed in SEEDS:
        _, size, indices, palette = random_picture(seed, bits)
        data = b"".join(bit_row(row, bits, (size[0] * bits + 31) // 32 * 4) for row in indices[::-1])
        assert_indexed(bmp(data, bits, size=size, header=header, palette=palette), indices, palette)


@pytest.mark.parametrize("bits", [4, 8])
def test_random_bmps_of_runs_keep_their_indices(bits):
    for seed in SEEDS:
        rng, size, indices, palette = random_picture(seed, bits)
        data = b""
        for row in indices[::-1]:
            for part in np.split(row, np.sort(rng.integers(len(row), size=3))):
                if len(part) >= 3 and rng.integers(2):
                    data += bytes([0, len(part)]) + bit_row(part, bits, (len(part) * bits + 15) // 16 * 2)
                else:
                    data += b"".join(bytes([n, value * (17 if bits == 4 else 1)]) for value, n in pieces(part, 255))
            data += b"\0\0"
        file = bmp(data + b"\0\1", bits, size=size, compression=2 if bits == 4 else 1, palette=palette)
        assert_indexed(file, indices, palette)


@pytest.mark.parametrize("has_runs", [False, True])
@pytest.mark.parametrize("bits", [8, 15, 16, 24, 32])
def test_random_tgas_keep_their_words_from_any_corner(bits, has_runs):
    for seed in SEEDS:
        rng, size, words, palette = random_picture(seed, bits)
        corner, step = seed % 4, (bits + 7) // 8
        stored = words[:: 1 if corner & 2 else -1, :: -1 if corner & 1 else 1].ravel()
        data = b""
        for part in np.split(stored, np.sort(rng.integers(len(stored), size=9))):
            if has_runs and not 0 < len(part) <= 128:
                data += b"".join(bytes([127 + n]) + value.to_bytes(step, "little") for value, n in pieces(part, 128))
            else:
                data += bytes([len(part) - 1] * has_runs) + b"".join(int(v).to_bytes(step, "little") for v in part)
        kind = (1 if bits == 8 else 2) + 8 * has_runs
        surface = load(tga(kind, size, bits, data, corner << 4, rgb(palette[::-1])[::-1], 24), native=True)
        assert surface.pixels.tolist() == words.tolist()
        assert bits > 8 or surface.palette.tolist() == palette


@pytest.mark.parametrize(("bits", "planes"), [(1, 1), (1, 2), (1, 3), (1, 4), (2, 1), (2, 2), (4, 1), (8, 1)])
def test_random_pcxs_keep_their_indices(bits, planes):
    for seed in SEEDS:
        _, size, indices, palette = random_picture(seed, bits * planes)
        pitch = (size[0] * bits + 7) // 8 + seed % 5
        layers = (row >> plane * bits & (1 << bits) - 1 for row in indices for plane in range(planes))
        plain = b"".join(bit_row(layer, bits, pitch) for layer in layers)
        data = b"".join(bytes([0xC0 + n, v] if n > 1 or v >= 0xC0 else [v]) for v, n in pieces(plain, 63))
        data += vga(*palette) * (bits == 8)
        assert_indexed(pcx(data, size, bits, planes, pitch, rgb(palette), corner=(seed, 3)), indices, palette)


HUGE = (10_000, 10_000)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"BM", "truncated"),
        (b"DDS " + bytes(40), "truncated"),
        (bmp(bytes(8), 32, size=HUGE), "truncated"),
        (bmp(bytes(8), 64, size=HUGE), "truncated"),
        (bmp(hexed("0100 0000"), 8, size=(1, 2), compression=1, palette=[0]), "truncated"),
        (dds(bytes(8), 32, ARGB, HUGE), "truncated"),
        (fourcc(bytes(8), b"DXT1", size=HUGE), "truncated"),
        (tga(2, HUGE, 24, bytes(8)), "truncated"),
        (tga(10, HUGE, 24, b"\xff" * 80), "truncated"),
        (pcx(b"\xff" * 80, HUGE, 8), "truncated"),
        (pcx(b"\7" + vga()[:7], (1, 1), 8), "its palette has 2 of 256 colours"),
        (bmp(bytes(8), 32, size=(20_000, -20_000)), "limit of 178,956,970 pixels"),
        (bmp(b"\0\1", 8, size=(20_000, 20_000), compression=1, palette=[0]), "limit"),
        (dds(bytes(8), 32, ARGB, (0xFFFFFFFF, 0xFFFFFFFF)), "limit"),
        (bmp(bytes(8), 32, size=(-1, 1)), "its size is -1x1"),
        (bmp(bytes(8), 16, (0xF800, 0xFE0, 0x1F)), "masks 0xf800, 0xfe0, 0x1f"),
        (bmp(bytes(8), 16, (0xE800, 0x7E0, 0x1F)), "masks"),
        (bmp(bytes(8), 16, RGB888), "16-bit pixel"),
        (bmp(bytes(8), 30_000), "30000 bits"),
        (bmp(bytes(8), 8, header=66), "header has 66 bytes"),
        (bmp(bytes(8), 1, header=64, compression=3, palette=[0, 1]), "Huffman"),
        (dds(bytes(8), 24, ARGB), "24-bit pixel"),
        (dds(bytes(8), 0, RGB565), "0 bits"),
        (dds(bytes(8), 16), "masks are all 0"),
        (fourcc(word(0), b"YUY2"), "'YUY2' is not supported"),
        (dx10(half(0), 103), "number 103"),
        (pcx(bytes(9), (9, 1), 8, pitch=8), "8 bytes, too few for 9 pixels"),
        (pcx(bytes(9), (1, 1), 8, 2), "2 planes of 8 bits"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_headers_are_refused_before_memory_is_taken(data, cause):
    with pytest.raises(ValueError, match=cause):  # so that imports and compiling are not counted
        load(data)
    tracemalloc.start()
    try:
        with suppress(ValueError):
            load(data)
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("kind", VARIANTS)
def test_a_damaged_file_loads_or_is_refused(kind, monkeypatch):
    """The readers are called directly, as `load` would pass off a stray IndexError as damage."""
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1 << 14)
    rng, reader, loaded = np.random.default_rng(0), getattr(files, kind), 0
    originals = [data for name, (data, _) in VARIANTS[kind].items() if name != "PNG inside"]
    for number in range(3000):
        data = bytearray(originals[number % len(originals)])
        for place in rng.integers(min(len(data), 160), size=rng.integers(1, 5)):
            data[place] = rng.choice([0, 1, 2, 3, 4, 8, 16, 24, 32, 128, 255, rng.integers(256)])
        data = bytes(data[: rng.integers(len(data))] if number % 7 == 0 else data)
        with suppress(ValueError):
            if reader.recognises(data[:32]):
                raster = reader.read(io.BytesIO(data))
                assert raster.pixels.size
                assert raster.palette is None or raster.pixels.max() < len(raster.palette)
                loaded += 1
    assert loaded > 300


@pytest.mark.parametrize(
    ("loop", "settings"),
    [
        (run_lengths.PCX_LOOP, ()),
        *((run_lengths.TGA_LOOP, (pixel_bytes,)) for pixel_bytes in (1, 3, 4)),
        *((run_lengths.BMP_LOOP, (12, bits)) for bits in (4, 8, 24)),
    ],
)
def test_random_runs_stay_inside_their_buffers(loop, settings):
    """A stray write changes the fence around the output, and a stray read makes it depend on the codes' fence."""
    rng, fence, length = np.random.default_rng(0), 4096, 36
    for _ in range(1000):
        codes = rng.choice(np.uint8([0, 0, 0, 1, 2, 3, 5, 11, 0x7F, 0x83, 0xC0, 0xC5, 0xFF]), rng.integers(60))
        results = []
        for filler in (0x01, 0xEE):
            source = np.pad(codes, fence, constant_values=filler)
            out = np.pad(np.zeros(length, np.uint8), fence, constant_values=0xA5)
            taken = loop.call(source.ctypes.data + fence, len(codes), out.ctypes.data + fence, length, *settings)
            assert (out[:fence] == 0xA5).all() and (out[-fence:] == 0xA5).all()
            results.append((taken, out.tobytes()))
        assert results[0] == results[1]
