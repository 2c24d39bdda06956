"""What the package says about itself. `tools/check_package.py` installs it and tries it."""

import ast
import re
import sys
import tomllib

from tests.processes import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
MODULES = {"pillow": {"PIL"}, "numba": {"numba", "llvmlite"}}


def modules(requirements):
    names = [re.match(r"[\w-]+", requirement)[0] for requirement in requirements]
    return {module for name in names for module in MODULES.get(name, {name})}


def test_the_dependencies_are_what_the_code_imports():
    imported = set()
    for path in (ROOT / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
                imported |= {name.partition(".")[0] for name in names}
    declared = modules(PROJECT["dependencies"] + PROJECT["optional-dependencies"]["plot"]) | {"pygame"}  # for to_pygame
    assert imported - sys.stdlib_module_names - {"inkblit"} == declared


def test_the_changelog_has_this_version():
    assert f"\n## {PROJECT['version']}\n" in (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
