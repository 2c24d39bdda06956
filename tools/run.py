"""Run something from this checkout, setting up `.venv` first. It needs only Python 3.11 or later.

python tools/run.py inkblit ARGS    the inkblit command
python tools/run.py python ARGS     Python, with inkblit and what the examples need
python tools/run.py test [ARGS]     the tests
python tools/run.py quick [ARGS]    one case of each test that is not slow, in about a minute
python tools/run.py lint            ruff, mypy and the layers' imports
python tools/run.py package [HOW]   install the wheel (or: sdist, git) in a clean environment, and try it
python tools/run.py bench [ARGS]    the benchmarks, which also need a C compiler, libpixman-1, libEGL and libGL
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts" if os.name == "nt" else "bin") / "python"

LINT_IMPORTS = ["-c", "from importlinter.cli import lint_imports_command; lint_imports_command()"]
TASKS = {
    "inkblit": ("", [["-m", "inkblit"]]),
    "python": ("[examples]", [[]]),
    "test": ("[test]", [["-m", "pytest", "-n", "auto"]]),
    "quick": ("[test]", [["-m", "pytest", "-n", "auto", "--quick"]]),
    "lint": (
        "[lint,test]",
        [["-m", "ruff", "check"], ["-m", "ruff", "format", "--check"], ["-m", "mypy"], LINT_IMPORTS],
    ),
    "package": ("", [["tools/check_package.py"]]),
    "bench": ("[bench]", [["-m", "bench"]]),
}


def install(extras):
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + f"{ROOT}{extras}".encode()).hexdigest()[:16]
    done = VENV / f"installed-{wanted}"
    if not done.exists():
        print(f"Installing inkblit{extras} into {VENV}", file=sys.stderr)
        if not any(VENV.glob("installed-*")):
            venv.create(VENV, with_pip=True)
        pip = [PYTHON, "-m", "pip", "--disable-pip-version-check", "--quiet"]
        subprocess.run([*pip, "install", "--editable", f"{ROOT}{extras}"], check=True)
        done.touch()


def main(task="", *arguments):
    if sys.version_info[:2] < (3, 11):  # noqa: UP036
        sys.exit("inkblit needs Python 3.11 or later")
    if task not in TASKS:
        sys.exit(__doc__)
    extras, commands = TASKS[task]
    folder = None if task in ("inkblit", "python") else ROOT
    try:
        install(extras)
        for command in commands:
            subprocess.run([PYTHON, *command, *arguments], cwd=folder, check=True)
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)


if __name__ == "__main__":
    main(*sys.argv[1:])
