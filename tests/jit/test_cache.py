"""Whatever has happened to the disk cache, the pixels are right."""

import compileall
import os
import shutil
import sys
from pathlib import Path

import pytest

import inkblit
from tests.processes import ROOT, finish, run_python, start_python

pytestmark = pytest.mark.slow

PROGRAM = """
import os, sys
if limit := os.environ.get("FILE_LIMIT"):
    import resource, signal
    sys.dont_write_bytecode = True
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(limit), int(limit)))
    signal.signal(signal.SIGXFSZ, getattr(signal, os.environ["AT_LIMIT"]))

import numpy as np, inkblit as ib
from numba.core import event
from tests import reference

dst, src = (reference.noise(np.random.default_rng(n), 999, "argb8888") for n in range(2))
with event.install_recorder("numba:compile") as compiled:
    for mode in os.environ.get("MODES", "directdraw.alpha_half").split():
        result = ib.blend(dst, src, mode, out=dst.copy())
        assert np.array_equal(result, reference.blend(dst, src, mode, "argb8888", "argb8888"))
print("compiled" if compiled.buffer else "loaded", result.sum())
"""
posix = pytest.mark.skipif(sys.platform == "win32", reason="uses resource limits")


@pytest.fixture
def run(tmp_path):
    """Runs the program with its own cache, and returns whether it compiled and a sum of its pixels."""
    return lambda **more: run_python(PROGRAM, tmp_path, **{"NUMBA_CACHE_DIR": tmp_path / "cache"} | more).split()


@pytest.fixture
def installation(tmp_path, monkeypatch):
    """A copy of the package, which the program then imports."""
    copy = tmp_path / "site" / "inkblit"
    shutil.copytree(Path(inkblit.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setenv("PYTHONPATH", str(copy.parent))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    return copy


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_several_processes_fill_it_at_once(tmp_path, run):
    modes = ["directdraw.additive", "directdraw.maximum", "directdraw.minimum"]
    orders = [" ".join(modes[i:] + modes[:i]) for i in range(3)]
    for process in [start_python(PROGRAM, tmp_path, NUMBA_CACHE_DIR=tmp_path / "cache", MODES=m) for m in orders]:
        finish(process)
    assert run(MODES=orders[0])[0] == "loaded"


def test_damaged_files_are_replaced(tmp_path, run):
    run()
    files = sorted(tmp_path.glob("cache/**/*.nbc"))
    contents = [path.read_bytes() for path in files]
    damages = [
        lambda data, _: data[: len(data) // 2],
        lambda data, _: data[:1500] + bytes(512) + data[2012:],
        lambda data, other: other,
    ]
    for damage in damages:
        for path, data, other in zip(files, contents, contents[1:] + contents[:1], strict=True):
            path.write_bytes(damage(data, other))
        assert run()[0] == "compiled"
    assert run()[0] == "loaded"


@posix
def test_killed_while_writing(tmp_path, run):
    with pytest.raises(AssertionError, match="exit status -"):
        run(FILE_LIMIT=1000, AT_LIMIT="SIG_DFL")
    assert [path.stat().st_size for path in tmp_path.glob("cache/*/*")] == [1000]
    assert [run()[0] for _ in range(2)] == ["compiled", "loaded"]


@posix
def test_a_full_disk(tmp_path, run):
    assert run(FILE_LIMIT=1000, AT_LIMIT="SIG_IGN")[0] == "compiled"
    assert not list(tmp_path.glob("cache/*/*"))


def test_no_writable_folder(tmp_path, run, installation):
    for package in installation.rglob("__init__.py"):
        package.with_name("__pycache__").touch()  # a file in the way stops even root
    blocked = installation / "__pycache__"
    nowhere = dict.fromkeys(["NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"], blocked / "cache")
    assert run(**nowhere)[0] == "compiled"
    assert not list(tmp_path.glob("**/*.nbc"))


def test_an_edited_formula(run, installation):
    _, before = run()
    edit(installation / "engines" / "directdraw.py", "(d >> 1) + (s >> 1)", "(d >> 2) + (s >> 1)")
    assert run()[1] != before


def test_the_stamp_covers_a_new_folder(tmp_path, installation):
    def stamp():
        return run_python("from inkblit.jit.stamp import STAMP; print(STAMP)", tmp_path)

    before = stamp()
    (installation / "new").mkdir()
    (installation / "new" / "kernel.py").write_text("SIZE = 1")
    assert stamp() != before


def test_without_sources_in_a_folder_that_moves(tmp_path, run, installation):
    """As a one-file PyInstaller build has it, which unpacks itself to a new folder at every launch."""

    def launch(number):
        copy = shutil.copytree(installation, tmp_path / f"launch{number}" / "inkblit")
        compileall.compile_dir(copy, ddir="inkblit", legacy=True, quiet=1)
        for source in copy.rglob("*.py"):
            source.unlink()
        return run(PYTHONPATH=f"{copy.parent}{os.pathsep}{ROOT}")[0]

    assert [launch(1), launch(2)] == ["compiled", "loaded"]
    edit(installation / "lanes" / "widths.py", '"add": "add"', '"add": "sub"')
    with pytest.raises(AssertionError, match="array_equal"):
        launch(3)


def test_an_upgrade_of_the_compiler(tmp_path, run, installation):
    """An old version's wrong code must not outlive it, though the formula and the row loop are the same."""
    emitter = installation / "lanes" / "widths.py"
    edit(emitter, '"add": "add"', '"add": "sub"')
    with pytest.raises(AssertionError, match="array_equal"):
        run()
    files = sorted(tmp_path.glob("cache/**/*.nbc"))
    edit(emitter, '"add": "sub"', '"add": "add"')
    assert run()[0] == "compiled"
    assert sorted(tmp_path.glob("cache/**/*.nbc")) == files
