"""Public signatures have real types, which accept what works and reject slips."""

import inspect
import os
import subprocess
import sys
import typing
from pathlib import Path

import pytest

import inkblit as ib
from inkblit.drawing.arguments import BlitOptions, ModeOptions
from inkblit.drawing.planes import GATES
from inkblit.drawing.poses import POSE_OPTIONS
from inkblit.drawing.settings import COMMON
from inkblit.options import Choice
from tests.docs.test_manual import PAGES, program_of
from tests.processes import ROOT
from tools.public_names import members, names

FORMULAS = (
    "ib.ops.",
    "ib.compose_function",
    "ib.Layers.",
    "ib.Shown",
    "ib.channel_mode",
    "ib.pixel_mode",
    "ib.Pixel",
    "ib.Paint",
)
"""One formula runs on ints, arrays and traced values, which no one type describes."""
EXCERPTS = "# mypy: disable-error-code=name-defined\n"
"""The manual quotes parts of the examples, without their constants."""
OPTIONS = [option for mode in ib.modes() for option in mode.options.values()]


def has_any(hint):
    if isinstance(hint, list):
        return any(map(has_any, hint))
    is_numpys = getattr(typing.get_origin(hint), "__module__", "").startswith("numpy")  # there it means any dtype
    return hint is typing.Any or (not is_numpys and has_any(list(typing.get_args(hint))))


def functions():
    for name in names():
        yield name.path, name.value
        if inspect.isclass(name.value) and name.value is not ib.Mode:
            yield from ((f"{name.path}.{each.path}", each.value) for each in members(name.value))
            if name.path.count(".") == 1:
                yield name.path, name.value.__init__


def test_no_signature_has_any():
    found = [
        f"{path}: {parameter}"
        for path, value in functions()
        if inspect.isfunction(function := getattr(value, "fget", value)) and not path.startswith(FORMULAS)
        for parameter, hint in function.__annotations__.items()
        if has_any(hint)
    ]
    assert found == ["ib.Surface.palette: return"]  # which is `MaybeNone`


def test_the_typed_options_are_those_of_the_modes():
    assert ModeOptions.__optional_keys__ == {option.name for option in OPTIONS} | {"key", "dst_key"}


def test_the_other_typed_options_are_those_of_a_draw():
    own_parameters = {"flip_x", "flip_y", "fill_color"}
    expected = {*COMMON, *POSE_OPTIONS, *GATES, "write_priority"} - own_parameters
    assert BlitOptions.__optional_keys__ - ModeOptions.__optional_keys__ == expected


@pytest.mark.parametrize("name", sorted({option.name for option in OPTIONS if isinstance(option, Choice)}))
def test_a_choice_is_typed_with_its_values(name):
    hint = ModeOptions.__annotations__[name]
    values = {value for option in OPTIONS if option.name == name for value in option.values}
    assert set((True, False) if hint is bool else typing.get_args(hint)) == values


@pytest.mark.slow
def test_mypy_on_a_users_program_and_the_manual(tmp_path):
    pytest.importorskip("mypy")
    examples = {tmp_path / f"{page.stem.replace('-', '_')}_md.py": program_of(page) for page in PAGES}
    for path, program in examples.items():
        path.write_text(program + EXCERPTS, encoding="utf-8")
    flags = ["--check-untyped-defs", "--allow-redefinition", "--warn-unused-ignores", "--follow-imports=silent"]
    flags += ["--ignore-missing-imports", "--config-file=", f"--cache-dir={ROOT / '.mypy_cache' / 'user'}"]
    result = subprocess.run(
        [sys.executable, "-m", "mypy", *flags, ROOT / "tests" / "typed_program.py", *examples],
        env=os.environ | {"MYPYPATH": str(Path(ib.__file__).parent.parent)},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
