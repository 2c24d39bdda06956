"""Install inkblit as a user would, in a clean environment outside the checkout, and draw with it.

python tools/check_package.py [wheel] [sdist] [git]     `git` installs the last commit
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WAYS = ("wheel", "sdist", "git")
PIP = ("-m", "pip", "--disable-pip-version-check", "--quiet")

FIRST_PROGRAM = """
import sys
from importlib import metadata, resources
from pathlib import Path

import inkblit as ib

assert Path(ib.__file__).is_relative_to(sys.prefix), ib.__file__
assert (resources.files(ib) / "py.typed").is_file()
assert "LICENSE" in [file.name for file in metadata.files("inkblit")]
for name in ib.__all__:
    getattr(ib, name)

screen = ib.Surface.new((4, 4), "rgb565", 0xFFFFFF)
screen.blit(ib.Surface.new((2, 2), "argb8888", 0x80FF0000))
screen.save("frame.bmp")
assert ib.load("frame.bmp", native=True).pixels[0].tolist() == [0xFBEF, 0xFBEF, 0xFFFF, 0xFFFF]
"""
COMMANDS = ("--version", "convert frame.bmp -o frame.png", "sheet -m exact.over -o sheet.png")


def run(folder, *command):
    clean = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "NUMBA_CACHE_DIR")}
    subprocess.run(command, cwd=folder, env=clean, check=True)


def new_environment(path):
    """Returns the folder of its programs."""
    venv.create(path, with_pip=True)
    return path / ("Scripts" if os.name == "nt" else "bin")


def requirement(way, folder):
    if way == "git":
        return f"git+{ROOT.as_uri()}"
    python = new_environment(folder / "builder") / "python"
    run(folder, python, *PIP, "install", "hatchling")
    run(ROOT, python, "-m", "hatchling", "build", "--target", way, "--directory", folder / "dist")
    (built,) = (folder / "dist").iterdir()
    return built


def check(way, folder):
    programs = new_environment(folder / "user")
    run(folder, programs / "python", *PIP, "install", requirement(way, folder))
    run(folder, programs / "python", "-c", FIRST_PROGRAM)
    for command in COMMANDS:
        run(folder, programs / "inkblit", *command.split())
    print(f"{way}: installed and drew")


def main(ways):
    if not set(ways) <= set(WAYS):
        sys.exit(__doc__)
    for way in ways:
        with tempfile.TemporaryDirectory() as folder:
            check(way, Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:] or ["wheel"])
