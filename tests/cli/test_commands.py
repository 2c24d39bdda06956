"""The `inkblit` command, as a user meets it: files, exit status and messages."""

import os
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import typer
from PIL import Image
from typer.testing import CliRunner

import inkblit as ib
from inkblit.cli import app
from inkblit.cli.arguments import parse_options, parse_value
from inkblit.cli.demo_options import demo_options, spelled
from inkblit.cli.sheet import demo_art, layout
from inkblit.formats import ARGB8888, NAMED
from inkblit.formula.recipe import settle
from tests.files import made
from tests.processes import run_python

WHITE, RED, GREEN, BLUE, MAGENTA = 0xFFFFFFFF, 0xFFFF0000, 0xFF00FF00, 0xFF0000FF, 0xFFFF00FF
BLEND = "blend back.png front.png -o out.png"


def write(name, words):
    words = np.array(words, "<u4")
    Image.frombytes("RGBA", words.shape[::-1], words.tobytes(), "raw", "BGRA").save(name)


def read(name):
    with Image.open(name) as image:
        data = image.convert("RGBA").tobytes("raw", "BGRA")
        return np.frombuffer(data, "<u4").reshape(image.height, image.width)


def run(command, **env):
    plain = {"COLUMNS": "80", "FORCE_COLOR": None, "TTY_COMPATIBLE": None}
    return CliRunner().invoke(app, command.split(), env=plain | env, catch_exceptions=False)


def picture(command):
    result = run(command)
    assert (result.exit_code, result.stdout, result.stderr) == (0, "", "")
    return read("out.png")


def blended(flags=""):
    return picture(f"{BLEND} {flags}").tolist()


def listed(command, **env):
    result = run(command, **env)
    assert result.exit_code == 0
    names = {mode.name for mode in ib.modes()}
    return [word for line in result.stdout.splitlines() for word in line.split()[:1] if word in names]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("back.png", [[WHITE] * 3] * 2)
    write("front.png", [[RED, GREEN], [BLUE, MAGENTA]])
    return tmp_path


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", [[RED, GREEN, WHITE], [BLUE, MAGENTA, WHITE]]),
        ("--position 2,1", [[WHITE] * 3, [WHITE, WHITE, RED]]),
        ("--position -1,-1", [[MAGENTA, WHITE, WHITE], [WHITE] * 3]),
        ("--position 99999999999999999999,0", [[WHITE] * 3] * 2),
        ("--area 1,0,1,2", [[GREEN, WHITE, WHITE], [MAGENTA, WHITE, WHITE]]),
        ("--flip-x", [[GREEN, RED, WHITE], [MAGENTA, BLUE, WHITE]]),
        ("--flip-y", [[BLUE, MAGENTA, WHITE], [RED, GREEN, WHITE]]),
        ("--key 0xFF00FF", [[RED, GREEN, WHITE], [BLUE, WHITE, WHITE]]),
        ("--key 0xFF,0xFF00", [[RED, WHITE, WHITE], [WHITE, MAGENTA, WHITE]]),
        ("--src-format rgb565 --key 0xF800", [[WHITE, GREEN, WHITE], [BLUE, MAGENTA, WHITE]]),
    ],
)
def test_blend_places_the_front(flags, expected):
    assert blended(flags) == expected


@pytest.mark.parametrize(
    ("back", "front", "flags", "expected"),
    [
        (WHITE, 0x80FFFF00, "", 0xFFFFFF7F),
        (WHITE, 0xFFFFFF00, "--opacity 128", 0xFFFFFF7F),
        (WHITE, 0xFFFFFF00, "--option opacity=0x80", 0xFFFFFF7F),
        (0x40000000, 0x80FFFFFF, "", 0xA0CCCCCC),  # a back with transparency keeps it
        (WHITE, 0x00123456, "--mode exact.copy", 0xFF123456),  # and an opaque one gets none
        (WHITE, 0x80123456, "--mode exact.copy --format argb8888", 0x80123456),
        (0xFF0F0F0F, 0x00FFFFFF, "--format rgb565", 0xFF080C08),  # the front still has its alpha
        (WHITE, 0x00FF0000, "--mode mmf2.xor --option transparent=false", 0xFF00FFFF),
        (WHITE, RED, "--mode sphere.apply_color_mask --color 0xFF102030", 0xFF102030),
        (WHITE, RED, "--mode sphere.apply_color_mask --color 0x102030", 0xFF102030),
        (WHITE, RED, "--mode sphere.apply_color_mask --color 0x00102030", WHITE),
        (0xFF000000, 0xFF808080, "--mode sphere.blend_colors_weighted --option weights=3,1", 0xFF202020),
        (WHITE, RED, "--mode sphere.image_blend --color 0x0000FF --option mask_mode=add", MAGENTA),
    ],
)
def test_blend_hands_over_modes_formats_and_options(back, front, flags, expected):
    write("back.png", [[back]])
    write("front.png", [[front]])
    assert blended(flags) == [[expected]]


@pytest.mark.parametrize(
    ("text", "value"),
    [("010", 10), ("-7", -7), ("0Xff", 255), ("True", True), ("add", "add"), ("1, -0x2", (1, -2))],
)
def test_values(text, value):
    assert repr(parse_value(text)) == repr(value)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (f"{BLEND} --mode kirikiri.ps_overlai", "Did you mean kirikiri.ps_overlay"),
        (f"{BLEND} --opacity 256", "opacity must be an integer in 0..255, not 256"),
        (f"{BLEND} --opacity 0.5", "opacity must be an integer in 0..255, not '0.5'"),
        (f"{BLEND} --opacity 1 --option opacity=2", "'opacity' is given twice"),
        (f"{BLEND} --color 0", "exact.over has no option 'color'"),
        (f"{BLEND} --option area=0,0,1,1", "exact.over has no option 'area'"),
        (f"{BLEND} --option opacity", "--option must be NAME=VALUE, not 'opacity'"),
        (f"{BLEND} --mode snes.brightness", "needs the option 'level'"),
        (f"{BLEND} --position 3", "--position must be X,Y"),
        (f"{BLEND} --position [/x],1", "not '[/x],1'"),
        (f"{BLEND} --area 0,0,-9,9", "negative width"),
        (f"{BLEND} --format rgb656", "unknown format 'rgb656'"),
        ("blend [bold]:smile:.png front.png -o out.png", "[bold]:smile:.png: No such file"),
        ("blend back.png text.png -o out.png", "text.png is not an image"),
        ("blend back.png cut.png -o out.png", "cut.png cannot be read"),
        ("blend back.png front.png -o [/x]/out.png", f"cannot write {Path('[/x]/out.png')}: there is no directory"),
        ("blend back.png front.png -o out.txt", "must end in a type of image"),
        ("blend back.png front.png -o .", "it is a directory"),
        ("blend - - -o out.png", "only one picture can come from standard input"),
        ("sheet back.png -o out.png", "give both BACK and FRONT"),
        ("sheet back.png text.png -o out.png", "text.png is not an image"),
        ("sheet -o out.png --modes exact.over,mmf2.xr", "Did you mean mmf2."),
        ("sheet -o out.png --modes exact.over,", "empty pattern"),
        ("sheet -o out.png --format rgb656", "unknown format 'rgb656'"),
        ("convert back.png -o out.png --dither bayer", "need a --format"),
        ("convert back.png -o out.png --format rgb565 --dither floyd", "dither must be one of bayer | psx"),
        ("convert back.png -o out.png --format 16,1,2", "BITS,RED,GREEN,BLUE"),
        ("convert back.png -o out.png --pitch 64", "for raw dumps"),
        ("convert back.png -o out.raw", "state one with --format"),
        ("convert text.png -o out.png --src-size 9,9", "both its size and its format"),
        ("convert text.png -o out.png --src-size 9,9 --src-format rgb565", "text.png cannot be read: it is truncated"),
        ("warm exact.ovr", "Did you mean exact.over"),
        ("warm --option level=3", "exact.over has no option 'level'"),
        ("modes overlai", "Did you mean overlay"),
        ("modes [/x]", "'[/x]'"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(folder, command, cause):
    Path("out.png").write_text("the old picture")
    Path("text.png").write_text("no picture")
    write("cut.png", np.arange(4096).reshape(64, 64) * 99991)
    os.truncate("cut.png", 200)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    result = run(command)
    assert (result.exit_code, result.stdout) == (1, "")
    (message,) = result.stderr.splitlines()
    assert message.startswith("error: ")
    assert cause in message
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def animation(kind):
    first, *rest = (Image.new("RGB", (4, 4), color) for color in ("red", "green", "blue"))
    return made.saved_by_pillow(first, kind, save_all=True, append_images=rest)


def still(mode, kind, **options):
    return made.saved_by_pillow(Image.new(mode, (32, 32)), kind, **options)


RICHER = {
    **{f"film.{kind}": (animation(kind), "frame") for kind in ("gif", "png", "webp", "tiff")},
    "sizes.ico": (still("RGB", "ICO"), "picture"),
    "mipmaps.dds": (made.dds(bytes(12), 32, made.ARGB, (2, 1), levels=2), "picture"),
    "array.dds": (made.dx10(bytes(8), 87, textures=2), "picture"),
    "grey.png": (still("I;16", "PNG"), "8 bits"),
    "colour.png": (made.png("1234" * 3, 1, 16, 2), "8 bits"),
    "float.tiff": (still("F", "TIFF"), "8 bits"),
    "print.tiff": (still("CMYK", "TIFF"), "CMYK"),
    "deep.ppm": (b"P6 1 1 1023 " + bytes(6), "8 bits"),
    "deep.sgi": (still("RGB", "SGI", bpc=2), "8 bits"),
    "deep.dds": (made.dx10(bytes(4), 24), "8 bits"),
    "deep.bmp": (made.bmp(bytes(4), 32, (0x3FF00000, 0xFFC00, 0x3FF)), "8 bits"),
}


@pytest.mark.parametrize("name", RICHER)
@pytest.mark.parametrize("command", ["convert {0} -o ./{0}", "blend {0} front.png -o {0}", "sheet back.png {0} -o {0}"])
def test_an_input_with_more_than_the_result_is_not_written_over(command, name):
    data, cause = RICHER[name]
    Path(name).write_bytes(data)
    result = run(command.format(name))
    assert (result.exit_code, Path(name).read_bytes()) == (1, data)
    assert "cannot write over the input" in result.stderr
    assert cause in result.stderr
    assert run(f"convert {name} -o out.png").exit_code == 0


@pytest.mark.parametrize(
    "suffix", ["png", "gif", "bmp", "dds", "tga", "pcx", "tiff", "ppm", "sgi", "jp2", "avif", "jpg", "webp", "ico"]
)
def test_a_plain_input_may_be_written_over(suffix):
    ib.load("back.png").save(f"back.{suffix}")
    assert run(f"blend back.{suffix} front.png -o back.{suffix}").exit_code == 0
    assert ib.load(f"back.{suffix}").to_array()[0, 0, 1] < 40


def test_a_dump_is_written_over_only_if_all_of_it_was_read():
    Path("vram.bin").write_bytes(b"abcd")
    swap = "convert vram.bin -o vram.bin --src-format rgb565 --byteorder big --src-size"
    assert "2 bytes besides these pixels" in run(f"{swap} 1,1").stderr
    assert (run(f"{swap} 2,1").exit_code, Path("vram.bin").read_bytes()) == (0, b"badc")


def test_probe_does_not_replace_another_picture_under_its_default_name():
    assert [run("accuracy probe").exit_code for _ in range(2)] == [0, 0]
    write("probe_src.png", [[RED]])
    assert "probe_src.png holds another picture" in run("accuracy probe").stderr
    assert read("probe_src.png").tolist() == [[RED]]


def test_on_windows_an_output_is_no_pattern(monkeypatch):
    write("frame1.png", [[RED]])
    monkeypatch.setattr(typer.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["inkblit", "convert", "back.png", "-o", "frame[1].png"])
    typer.main.get_command(app).main(standalone_mode=False)
    assert (read("frame1.png").tolist(), read("frame[1].png").shape) == ([[RED]], (2, 3))


def run_with_input(command, **input):
    return subprocess.run([sys.executable, "-m", "inkblit", *command.split()], capture_output=True, **input)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["-", *["/dev/stdin"] * (os.name == "posix")])
def test_piped_input(name):
    assert run_with_input(f"blend back.png {name} -o out.png", input=Path("front.png").read_bytes()).stderr == b""
    assert read("out.png")[0].tolist() == [RED, GREEN, WHITE]


@pytest.mark.slow
def test_a_redirected_input_is_not_written_over():
    Path("film.gif").write_bytes(animation("gif"))
    with Path("film.gif").open("rb") as file:
        assert b"cannot write over the input" in run_with_input("convert - -o film.gif", stdin=file).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_an_output_that_links_to_itself_is_refused():
    Path("out.png").symlink_to("out.png")
    assert run(BLEND).stderr == "error: cannot write out.png: its links form a loop\n"


def test_an_output_without_write_permission_is_refused(monkeypatch):
    Path("out.png").write_text("the old picture")
    # Permission bits would not stop root, who often runs the tests.
    monkeypatch.setattr(os, "access", lambda path, how: how != os.W_OK or Path(path).name != "out.png")
    assert run(BLEND).stderr == "error: cannot write out.png: permission denied\n"
    assert Path("out.png").read_text() == "the old picture"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "status", "shown"),
    [
        ("--help", 0, "sheet"),
        ("--version", 0, f"inkblit {metadata.version('inkblit')}"),
        ("blend --help", 0, "Draw FRONT on BACK"),
        ("sheet --help", 0, "contact sheet"),
        ("convert --help", 0, "raw dump"),
        ("warm --help", 0, "ahead of time"),
        ("modes", 0, "mmf2.xor"),
        ("sheet -o nowhere/out.png", 1, f"cannot write {Path('nowhere/out.png')}"),
    ],
)
def test_answers_that_need_no_pixels_do_not_import_numba(command, status, shown):
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "inkblit", *command.split()],
        capture_output=True,
        encoding="utf-8",
    )
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == status
    assert shown in result.stdout + result.stderr
    assert "typer" in imported
    assert "numba" not in imported


@pytest.mark.parametrize("command", [BLEND, "sheet -o out.png --modes exact.over"])
def test_a_terminal_gets_a_progress_bar_on_stderr(command):
    result = run(command, FORCE_COLOR="1", TERM="xterm")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "Compiling" in result.stderr


@pytest.mark.parametrize("columns", ["20", "80"])
def test_modes_lists_every_name_whole(columns):
    assert listed("modes", COLUMNS=columns) == [mode.name for mode in ib.modes()]


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("ltPsOverlay", ["kirikiri.ps_overlay", "kirikiri_c.ps_overlay"]),
        ("setpersonmask", ["sphere.image_blend"]),
        ("MMF2.MONO", ["mmf2.monochrome", "mmf2.monochrome_average"]),
        ("snes.*_half", ["snes.add_half", "snes.sub_half"]),
        ("exact.over", ["exact.over"]),
    ],
)
def test_modes_finds_by_pattern(pattern, names):
    assert listed(f"modes {pattern}") == names


def test_modes_gives_options_and_each_evidence_once():
    text = " ".join(run("modes mmf2.*").stdout.split())
    assert "transparency (0..128; default 0)" in text
    for mode in ib.modes():
        if mode.name.startswith("mmf2."):
            assert mode.description in text
            assert text.count(mode.evidence) == 1


def tile_pixels(sheet, color):
    return np.count_nonzero(sheet == color) / layout.TILE_WIDTH**2


@pytest.mark.parametrize(("back_side", "front_side"), [(1, 700), (500, 3)])
def test_sheet_scales_inputs_to_tiles_and_blends_them(back_side, front_side):
    write("back.png", np.full((back_side, back_side), BLUE))
    write("front.png", np.full((front_side, front_side), RED))
    sheet = picture("sheet back.png front.png -o out.png --modes exact.over,mmf2.xor --modes mmf2.xor")
    assert [tile_pixels(sheet, color) for color in (BLUE, RED, MAGENTA)] == [1, 2, 1]


def test_sheet_premultiplies_the_front_for_modes_that_expect_it():
    write("back.png", [[BLUE]])
    write("front.png", [[0x80FF0000]])
    assert tile_pixels(picture("sheet back.png front.png -o out.png --modes pixman.over"), 0xFF80007F) == 1


def test_sheet_draws_on_the_screen_format():
    write("back.png", [[0xFF0F0F0F]])
    write("front.png", [[0]])
    sheet = picture("sheet back.png front.png -o out.png --modes exact.over --format rgb565")
    assert tile_pixels(sheet, 0xFF080C08) == 2


@pytest.mark.parametrize("shape", [(1, 3000), (3000, 1)])
def test_sheet_takes_slivers(shape):
    write("back.png", np.full(shape, BLUE))
    write("front.png", np.full(shape[::-1], RED))
    sheet = picture("sheet back.png front.png -o out.png --modes exact.over")
    assert tile_pixels(sheet, BLUE) > 0.5
    assert tile_pixels(sheet, RED) > 0


def test_sheet_of_demo_art_has_the_columns_asked_for():
    sheet = picture("sheet -o out.png --modes exact.over --columns 1")
    assert sheet.shape[1] == layout.TILE_WIDTH + 2 * layout.MARGIN
    assert len(np.unique(sheet)) > 10_000


def test_sheet_leaves_out_only_the_portable_profile(monkeypatch):
    few = [mode for mode in ib.modes() if mode.name.endswith(".ps_normal")]
    monkeypatch.setattr(ib, "modes", lambda: few)
    assert [mode.name for mode in few] == ["kirikiri.ps_normal", "kirikiri_c.ps_normal"]
    default = picture("sheet -o out.png")
    assert np.array_equal(default, picture("sheet -o out.png --modes kirikiri.ps_normal"))
    assert picture("sheet -o out.png --modes ps_normal").size > default.size


def test_the_demo_front_has_solid_translucent_and_clear_parts():
    alpha = np.asarray(demo_art.front())[..., 3]
    assert min(np.mean(part) for part in (alpha == 255, alpha == 0, (alpha > 0) & (alpha < 255))) > 0.1


@pytest.mark.parametrize("format", ["xrgb8888", "argb8888", "rgb565"])
def test_every_mode_accepts_its_demo_options_as_labelled(format):
    for mode in ib.modes():
        options = demo_options(mode, NAMED[format], ARGB8888)
        settle(mode, NAMED[format], ARGB8888, options)
        labels = dict(label.split("=") for label in spelled(mode, options))
        assert {name: parse_value(text) for name, text in labels.items()} == options


@pytest.mark.parametrize(
    "name",
    ["kirikiri.cross_fade", "mmf2.semi_transparent", "directdraw.alpha", "directdraw.alpha5", "psx.average"],
)
def test_demo_options_make_a_fading_mode_fade(name):
    (mode,) = (mode for mode in ib.modes() if mode.name == name)
    screen = NAMED["xrgb8888"]
    recipe, numbers = settle(mode, screen, ARGB8888, demo_options(mode, screen, ARGB8888))
    assert 64 < recipe.reference(0, WHITE, numbers) & 255 < 192


def test_convert_goes_through_masks_and_raw_dumps_and_back():
    for command in (
        "convert front.png -o a.bmp --format 16,0x1F,0x7E0,0xF800",
        "convert a.bmp -o b.dds",
        "convert b.dds -o c.raw --format rgb565 --pitch 6 --byteorder big",
    ):
        assert run(command).exit_code == 0
    assert ib.load("b.dds", native=True).format == "bgr565"
    assert Path("c.raw").read_bytes().hex() == "f80007e00000001ff81f0000"
    dump = "--src-size 1,2 --src-format rgb565 --src-pitch 6 --src-offset 2 --src-byteorder big"
    assert picture(f"convert c.raw -o out.png {dump}").tolist() == [[GREEN], [MAGENTA]]


@pytest.mark.parametrize(
    ("flags", "blues"), [("", {0}), ("--rounding nearest", {8}), ("--dither bayer", {0, 8}), ("--dither psx", {0, 8})]
)
def test_convert_narrows_as_asked(flags, blues):
    write("back.png", np.full((4, 4), 0xFF000006))
    assert set((picture(f"convert back.png -o out.png --format rgb565 {flags}") & 255).flat) == blues


@pytest.mark.slow
def test_after_warm_a_program_compiles_nothing(folder):
    cache = folder / "cache"
    settings = {"NUMBA_CACHE_DIR": cache, "NUMBA_NUM_THREADS": 2}
    run_python("from inkblit.cli import app; app(['warm', 'kirikiri.ps_screen'])", folder, **settings)
    warmed = sorted(cache.rglob("*.nbc"))
    program = """
        import inkblit as ib
        from inkblit.kernels.schedule import teams, threads

        threads.POOL.update(policy=teams.ALWAYS)
        screen, sprite, batch = ib.Surface.new((640, 480), color=0x203040), ib.load("front.png"), ib.Batch()
        for target in (screen, batch):
            target.blit(sprite, (1, 1), "kirikiri.ps_screen", flip_x=True)
            target.blit(sprite, (1, 1), "kirikiri.ps_screen", opacity=77)
            target.blits(sprite, [(0, 0), (5, 5)], "kirikiri.ps_screen", opacity=[1, 2])
            target.fill(0xFF000000)
        screen.draw(batch)
        assert threads.POOL.record.draw_in_parallel
    """
    run_python(program, folder, **settings)
    assert warmed
    assert sorted(cache.rglob("*.nbc")) == warmed


def test_six_hex_digits_are_opaque_in_every_colour_option():
    options = parse_options(["color=0xFF0000", "tint=0x00ff00", "key=0xFF00FF"])
    assert options == {"color": RED, "tint": GREEN, "key": 0xFF00FF}
    assert parse_options(["tint=0x00FF0000"]) == {"tint": 0xFF0000}
