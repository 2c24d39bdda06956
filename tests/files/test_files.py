"""Loading and saving through Pillow, with files as people really have them."""

import io
import os
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

import inkblit as ib
from inkblit.files import reading
from tests.files.made import BLACK, WHITE, load, png, saved_by_pillow

RED, BLUE, GLASS = 0xFFFF0000, 0xFF0000FF, 0x80FF0000
LOSSLESS = ["png", "bmp", "dds", "tga", "tiff", "webp", "qoi", "sgi", "ico", "jp2"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def words(*row):
    return ib.Surface(np.uint32([row]))


def saved(surface, name, **options):
    surface.save(name)
    return ib.load(name, **options)


@pytest.mark.parametrize(
    ("row", "depth", "color_type", "key", "expected"),
    [
        ("40", 1, 0, [1], [0xFF000000, 0x00FFFFFF]),
        ("40", 1, 0, [0], [0x00000000, 0xFFFFFFFF]),
        ("60", 2, 0, [2], [0xFF555555, 0x00AAAAAA]),
        ("1c", 4, 0, [12], [0xFF111111, 0x00CCCCCC]),
        ("1234", 8, 0, [0x34], [0xFF121212, 0x00343434]),
        ("1234 1235", 16, 0, [0x1235], [0xFF121212, 0x00121212]),
        ("1234 ff00", 16, 0, [], [0xFF121212, 0xFFFFFFFF]),
        ("123456 123457", 8, 2, [0x12, 0x34, 0x57], [0xFF123456, 0x00123457]),
        ("120134025603 120134025604", 16, 2, [0x1201, 0x3402, 0x5604], [0xFF123456, 0x00123456]),
        ("1280 34ff", 8, 4, [], [0x80121212, 0xFF343434]),
        ("12018002 3403ff04", 16, 4, [], [0x80121212, 0xFF343434]),
    ],
)
def test_pngs_of_every_depth_with_keys(row, depth, color_type, key, expected):
    assert ib.load(io.BytesIO(png(row, 2, depth, color_type, key))).pixels.tolist() == [expected]


@pytest.mark.parametrize("name", ["photo.jpg", "photo.png", "photo.tiff", "photo.webp"])
def test_photographs_come_upright(name):
    image, exif = Image.new("RGB", (32, 16)), Image.Exif()
    image.paste("white", (0, 0, 16, 16))
    exif[ExifTags.Base.Orientation] = 6  # its left side is the top
    image.save(name, exif=exif)
    green = ib.load(name).to_array()[..., 1]
    assert (green.shape, green[2, 8] > 240, green[29, 8] < 15) == ((32, 16), True, True)


@pytest.mark.parametrize("orientation", range(10))
def test_every_orientation_is_turned_as_pillow_turns_it(orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    Image.fromarray(np.uint8([[1, 2, 3], [4, 5, 6]])).save("photo.png", exif=exif)
    assert np.array_equal(ib.load("photo.png").to_array()[..., 0], ImageOps.exif_transpose(Image.open("photo.png")))


def test_a_png_with_unreadable_exif():
    data = saved_by_pillow(Image.new("RGB", (1, 1), "red"), "PNG", exif=b"Exif\0\0no such tags")
    assert load(data).pixels.tolist() == [[RED]]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "AVIF"])
def test_damaged_exif_never_blocks_a_picture(kind):
    rng, exif = np.random.default_rng(0), Image.Exif()
    exif.update({ExifTags.Base.Make: "a maker", ExifTags.Base.ResolutionUnit: 2, ExifTags.Base.XResolution: 72.0})
    exif[ExifTags.Base.Orientation] = 1 if kind == "AVIF" else 6  # whose writer would move it out of the EXIF
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.ExposureTime] = 0.5
    sound = saved_by_pillow(Image.new("RGB", (8, 8), "white"), kind, exif=exif)
    start = sound.index(b"MM\0*")
    for _ in range(200):
        data = bytearray(sound)
        for place in rng.integers(80, size=3):
            data[start + place] = rng.choice([0, 1, 2, 5, 7, 255])
        assert load(data).pixels.min() >= 0xFFF0F0F0


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("link", [ExifTags.IFD.Exif, ExifTags.IFD.GPSInfo, ExifTags.IFD.Interop])
def test_a_tiff_whose_exif_link_leads_nowhere(link):
    data = saved_by_pillow(Image.new("RGB", (1, 1), "red"), "TIFF", tiffinfo={65000: 1 << 30})
    assert load(data.replace(struct.pack("<H", 65000), struct.pack("<H", link))).pixels.tolist() == [[RED]]


@pytest.mark.parametrize(
    "levels",
    [
        np.float32([0, 0.5, 1.07]),
        np.float32([-0.03, 0.5, 1]),
        np.float32([np.nan, 0.5, np.inf]),
        np.float32([-9, 128, 270]),
        np.float32([0, 0x8080, 0xFFFF]),
        np.int32([0, 128, 255]),
        np.int32([0, 0x8012, 0xFFFF]),
        np.int32([0, 1 << 30, 0x7FFFFFFF]),
        np.uint16([0, 128, 255]),
    ],
    ids=str,
)
def test_the_scale_of_deep_greys_is_found(levels):
    data = saved_by_pillow(Image.fromarray(levels[None]), "TIFF")
    assert load(data).pixels.tolist() == [[BLACK, 0xFF808080, WHITE]]


def test_one_hot_pixel_does_not_set_the_scale():
    assert ib.Surface.from_pillow(Image.fromarray(np.float32([[0.5] * 999 + [200]]))).pixels[0, 0] == 0xFF808080


@pytest.mark.parametrize(
    "levels",
    [np.float32(row) for row in ([0, 7], [0.2, 0.5, 90], [-1, 1], [-3, -2], [0, 1e-5], [0, 1e20])]
    + [np.int32([0, 9]), np.int32([0, 4095])],
    ids=str,
)
def test_a_doubtful_scale_is_refused(levels):
    with pytest.raises(ValueError, match="does not show whether white is"):
        load(saved_by_pillow(Image.fromarray(levels[None]), "TIFF"))


@pytest.mark.parametrize("kind", ["PNG", "PPM"])
def test_a_stated_scale_is_not_guessed(kind):
    assert load(saved_by_pillow(Image.fromarray(np.uint16([[0, 200]])), kind)).pixels.tolist() == [[BLACK, BLACK]]


def test_a_tiff_of_12_bits():
    data = saved_by_pillow(Image.frombytes("I;16", (2, 1), bytes.fromhex("800FFF00")), "TIFF")
    data = data.replace(*(struct.pack("<2HIH", ExifTags.Base.BitsPerSample, 3, 1, bits) for bits in (16, 12)))
    assert load(data).pixels.tolist() == [[0xFF808080, WHITE]]


def through_a_pipe(data, **options):
    outlet, inlet = os.pipe()
    os.write(inlet, data)
    os.close(inlet)
    with os.fdopen(outlet, "rb") as file:
        return ib.load(file, **options)


@pytest.mark.parametrize("kind", ["PNG", "BMP", "TGA", "PCX", "DDS"])
def test_a_pipe_is_read(kind):
    assert through_a_pipe(saved_by_pillow(Image.new("RGB", (2, 1), "red"), kind)).pixels.tolist() == [[RED, RED]]


def test_a_pipe_has_a_limit(monkeypatch):
    monkeypatch.setattr(reading, "MAX_PIPED_BYTES", 4)
    assert through_a_pipe(b"\xff" * 4, size=(1, 1), format="xrgb8888").pixels.tolist() == [[WHITE]]
    with pytest.raises(ValueError, match="limit of 4 bytes for a pipe"):
        through_a_pipe(b"\xff" * 5, size=(1, 1), format="xrgb8888")


@pytest.mark.parametrize("width", range(1, 6))
@pytest.mark.parametrize("suffix", ["pcx", "tga", "dib"])
def test_opaque_pictures_of_any_width_survive_saving(suffix, width):
    surface = ib.Surface(np.random.default_rng(0).integers(1 << 24, size=(3, width), dtype=np.uint32) | BLACK)
    assert np.array_equal(saved(surface, f"out.{suffix}").pixels, surface.pixels)


@pytest.mark.parametrize("suffix", ["jpg", "avif"])
def test_lossy_types_do_not_smear_colours(suffix):
    stripes = ib.Surface(np.tile(np.uint32([RED, BLUE]), (16, 8)))
    assert np.abs(saved(stripes, f"out.{suffix}").to_array().astype(int) - stripes.to_array()).max() < 16


@pytest.mark.parametrize(
    ("name", "mode", "color", "expected"),
    [
        ("print.jpg", "CMYK", (0, 255, 255, 0), RED),
        ("scan.tiff", "I;16", 0x8012, 0xFF808080),
        ("scan.pgm", "I", 0x8012, 0xFF808080),
        ("fax.bmp", "1", 1, 0xFFFFFFFF),
    ],
)
def test_other_colour_modes(name, mode, color, expected):
    Image.new(mode, (8, 8), color).save(name)
    assert ib.load(name).pixels[0, 0] == expected


@pytest.mark.parametrize("name", ["film.gif", "film.png", "film.webp", "film.tiff"])
def test_an_animation_gives_its_first_frame(name):
    first, second = (Image.new("RGB", (2, 1), color) for color in ("red", "blue"))
    first.save(name, save_all=True, append_images=[second], lossless=True)
    assert ib.load(name).pixels.tolist() == [[RED, RED]]


@pytest.mark.parametrize("suffix", ["PNG", "Bmp", "DDS"])
def test_a_name_chooses_the_type_to_save_but_not_to_load(suffix):
    words(GLASS).save(f"船 é.{suffix}")
    assert ib.load(Path(f"船 é.{suffix}").rename("wrong.jpg")).pixels.tolist() == [[GLASS]]


@pytest.mark.parametrize("suffix", LOSSLESS)
def test_lossless_types_keep_every_bit(suffix):
    surface = ib.Surface(np.random.default_rng(0).integers(1 << 32, size=(30, 33), dtype=np.uint32))
    assert np.array_equal(saved(surface, f"out.{suffix}").pixels, surface.pixels)


@pytest.mark.parametrize("suffix", ["png", "bmp", "dds"])
def test_spare_bits_are_not_alpha_and_premultiplied_pixels_are_converted(suffix):
    assert saved(ib.Surface(np.uint32([[0x12345678]]), "xrgb8888"), f"out.{suffix}").pixels[0, 0] == 0xFF345678
    assert saved(words(GLASS).convert("pargb8888"), f"out.{suffix}").pixels[0, 0] == GLASS


@pytest.mark.filterwarnings("ignore:IM image format")
@pytest.mark.parametrize("indexed", [False, True])
def test_every_type_keeps_transparency_or_refuses(indexed):
    indices = np.tile(np.uint8([0, 1, 2]), (32, 1)).repeat(16, axis=1)
    surface = ib.Surface(indices, palette=[RED, GLASS, 0])
    kept, suffixes = set(), {kind: suffix for suffix, kind in Image.registered_extensions().items()}
    del suffixes["PDF"], suffixes["ICNS"]  # Pillow cannot read the one, and scales the other
    for kind, suffix in suffixes.items():
        try:
            (surface if indexed else surface.convert("argb8888")).save(f"out{suffix}")
        except ValueError:
            continue
        assert np.allclose(ib.load(f"out{suffix}").pixels[8, 8::16] >> 24, [255, 128, 0], atol=2), kind
        kept.add(kind)
    assert kept >= {"PNG", "BMP", "DDS", "TGA", "TIFF", "WEBP"}


@pytest.mark.parametrize("suffix", ["png", "gif", "bmp", "tga", "tiff", "pcx"])
@pytest.mark.parametrize(
    "palette", [[BLUE, RED, BLUE, 0xFF123456], [0xFF000000 + 0x10101 * n for n in range(4)]], ids=["colours", "greys"]
)
def test_indices_and_palettes_are_kept(suffix, palette):
    loaded = saved(ib.Surface(np.uint8([[3, 0, 2, 2]]), palette=palette), f"out.{suffix}", native=True)
    assert (loaded.pixels.tolist(), loaded.palette[:4].tolist()) == ([[3, 0, 2, 2]], palette)


@pytest.mark.parametrize("suffix", ["png", "gif", "bmp", "tga", "tiff", "pcx", "dds"])
def test_a_black_and_white_palette(suffix):
    surface = ib.Surface(np.uint8([[1, 0, 1, 1]]), palette=[0xFF000000, 0xFFFFFFFF])
    assert np.array_equal(saved(surface, f"out.{suffix}").pixels, surface.convert("argb8888").pixels)


@pytest.mark.parametrize(("suffix", "color"), [("png", GLASS), ("gif", 0x00123456)])
def test_palette_alpha_is_kept(suffix, color):
    loaded = saved(ib.Surface(np.uint8([[1, 0]]), palette=[RED, color]), f"out.{suffix}", native=True)
    assert (loaded.pixels.tolist(), loaded.palette[:2].tolist()) == ([[1, 0]], [RED, color])


def test_a_gif_of_greys_keeps_its_clear_index():
    Image.fromarray(np.uint8([[0, 7]])).save("grey.gif", transparency=7, optimize=False)
    assert ib.load("grey.gif").pixels.tolist() == [[0xFF000000, 0x00070707]]


def test_a_gif_has_one_clear_index_for_all_clear_pixels():
    surface = ib.Surface(np.uint8([[0, 1, 2, 9]]), palette=[0, RED, 0x123456])
    assert (saved(surface, "out.gif").pixels >> 24).tolist() == [[0, 255, 0, 0]]


def test_a_gif_keeps_up_to_255_colours_beside_clear_pixels():
    colors = np.random.default_rng(0).integers(1 << 24, size=600, dtype=np.uint32)
    colors[:255] |= 0xFF000000
    loaded = saved(words(*colors), "out.gif").pixels[0]
    assert np.array_equal(loaded[:255], colors[:255])
    assert not (loaded[255:] >> 24).any()


@pytest.mark.parametrize(
    ("surface", "name", "options", "cause"),
    [
        (words(GLASS), "old.jpg", {}, r"JPEG cannot hold the picture's transparency: save it as \.png"),
        (words(GLASS), "old.ppm", {}, "transparency"),
        (words(GLASS), "old.gif", {}, "partial transparency"),
        (words(RED), "old.psd", {}, "must end in a type of image"),
        (words(RED), "old", {}, "must end in a type of image"),
        (words(RED), "old.xbm", {}, "cannot write old.xbm"),
        (words(RED), "old.png", {"byteorder": "big"}, "for raw dumps"),
        (words(*[RED] * 257), "old.ico", {}, "at most 256"),
        (words(*[RED] * 70_000), "old.tga", {}, "cannot write old.tga"),
        (words(), "old.png", {}, "empty"),
    ],
)
def test_a_failure_names_its_cause_and_leaves_the_old_file_whole(folder, surface, name, options, cause):
    Path(name).write_text("old")
    with pytest.raises((OSError, ValueError), match=cause):
        surface.save(name, **options)
    assert {path.name: path.read_text() for path in folder.iterdir()} == {name: "old"}


@pytest.mark.skipif(os.name == "nt", reason="uses links and POSIX permissions")
def test_saving_follows_links_and_keeps_permissions():
    real, link = Path("real.png"), Path("link.png")
    real.touch(0o600)
    link.symlink_to(real)
    words(RED).save(link)
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o600)
    assert ib.load(real).pixels[0, 0] == RED


def test_saving_spares_a_read_only_file():
    path = Path("old.png")
    words(RED).save(path)
    path.chmod(0o400)
    with pytest.raises(PermissionError, match=r"cannot write old\.png"):
        words(BLUE).save(path)
    assert ib.load(path).pixels[0, 0] == RED


@pytest.mark.parametrize("suffix", ["png", "jpg", "gif", "bmp", "dds", "tga", "pcx", "webp", "qoi"])
def test_a_truncated_file_is_refused_by_name(suffix):
    path = Path(f"cut.{suffix}")
    ib.Surface(np.random.default_rng(0).integers(1 << 24, size=(64, 64), dtype=np.uint32), "xrgb8888").save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(ValueError, match=f"{path} cannot be read"):
        ib.load(path)


def test_what_is_no_file_is_refused():
    with pytest.raises(FileNotFoundError):
        ib.load("absent.png")
    with pytest.raises(TypeError, match="a path or a binary file, not bytes"):
        ib.load(b"BM")


def test_save_refuses_an_open_file():
    with pytest.raises(TypeError, match=r"not BytesIO: for an open file, use to_pillow\(\)\.save"):
        ib.Surface.new((1, 1)).save(io.BytesIO())
