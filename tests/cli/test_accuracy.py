"""`inkblit accuracy`: its text, its JSON and its exit status."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from typer.testing import CliRunner

from inkblit.cli import app


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


def run(command, status=0):
    result = CliRunner().invoke(app, ["accuracy", *command.split()], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return json.loads(result.stdout) if "--json" in command else result.output


def test_measure():
    assert "19.6%" in run("measure pygame.blit --max-error 1")
    assert "above --max-wrong-share" in run("measure pygame.blit --max-wrong-share 0.1", 3)
    report = run("measure gba.alpha --option eva=8 --option evb=8 --json --heat-map a.png --histogram b.png")
    assert (report["wrong_share"], report["passed"], report["worst"]["channel"]) == (0, True, "green")
    assert Image.open("a.png").size == Image.open("b.png").size


def test_a_python_function_by_file():
    Path("mine.py").write_text("def half(dst, src):\n    return (dst >> 1 & 0x7BEF) + (src >> 1 & 0x7BEF)\n")
    assert "half equals" in run("compare mine.py:half directdraw.alpha_half --format rgb565")
    differs = run("compare mine.py:half sphere.blend_colors --format rgb565 --json", 3)
    assert (differs["equal"], differs["max_difference"]) == (False, 1)
    assert run("measure mine.py:half --ideal sphere.blend_colors --format rgb565 --json")["wrong_share"] == 0.25
    assert "defines no 'whole'" in run("compare mine.py:whole exact.over", 1)


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="needs a C compiler")
def test_a_c_function():
    source = "void xor(unsigned *d, unsigned *s, unsigned long n) { while (n--) d[n] ^= s[n]; }"
    subprocess.run(["cc", "-shared", "-fPIC", "-x", "c", "-o", "mine.so", "-"], input=source, text=True, check=True)
    assert run("compare mine.so:xor mmf2.xor --format xrgb8888 --option transparent=false --json")["equal"]


def test_the_probes_round_trip():
    run("probe")
    Image.alpha_composite(Image.open("probe_dst.png").convert("RGBA"), Image.open("probe_src.png")).save("result.png")
    answer = run("identify probe_dst.png probe_src.png result.png --json")
    ties = {match["mode"] for match in answer["matches"][: answer["ties"]]}
    assert ties == {"exact.over", "exact.src_atop", "pillow.alpha_composite", "pillow.paste"}
    assert "Nothing fits" in run("identify probe_dst.png probe_src.png result.png -m pygame.*", 3)
    run("difference probe_dst.png result.png -o difference.png")
    assert Image.open("difference.png").format == "PNG"


def test_export():
    assert "1,024 vectors" in run("export snes.add -o add.hex --count all")
    assert len(Path("add.hex").read_text().splitlines()) == 2 + 1024
    assert "count must be" in run("export snes.add -o add.hex --count 0", 1)


def test_plots_take_matplotlibs_types_and_a_file_each():
    run("measure snes.add --heat-map map.svg")
    old = Path("map.svg").read_text()
    assert "<svg" in old
    assert "must end in one of .png" in run("measure snes.add --histogram counts.raw", 1)
    assert "both pictures" in run("measure snes.add --heat-map a.png --histogram ./a.png", 1)
    Path("map.svg").chmod(0o444)
    assert "cannot write map.svg" in run("measure snes.add --histogram map.svg", 1)
    assert [file.read_text() for file in Path().iterdir()] == [old]


def test_limits_on_alpha_and_on_translucent_destinations():
    Path("mine.py").write_text(
        "import inkblit\ndef clears(dst, src):\n    return inkblit.blend(dst, src, format='argb4444') & 0xFFF\n"
    )
    clears = "measure mine.py:clears --ideal exact.over --format argb4444"
    assert "the error of alpha, 255, is above --max-error" in run(f"{clears} --max-error 9", 3)
    run(f"{clears} --max-error 9 --max-alpha-error 255 --max-translucent-error 9")
    assert "does not stay opaque." in run(f"{clears} --keep-opaque", 3)
    assert "above --max-translucent-error" in run(f"{clears} --max-translucent-error 1", 3)
    assert "has no alpha" in run("measure snes.add --max-alpha-error 1", 1)


def test_sweeps_and_a_position():
    assert "--src-format argb8888" in run("export exact.over --format rgb565 -o over.h", 1)
    assert run("measure snes.brightness --option level=2..5 --max-bias 0 --json", 3)["inputs"] == 4 * 1024
    run("probe")
    back, front = Image.open("probe_dst.png").convert("RGBA"), Image.open("probe_src.png").crop((0, 99, 40, 140))
    back.alpha_composite(front, (70, 30))
    back.save("result.png"), front.save("sprite.png")
    for position in ("", "--position 70,30"):
        assert run(f"identify probe_dst.png sprite.png result.png -m pillow.* {position} --json")["position"] == [
            70,
            30,
        ]
