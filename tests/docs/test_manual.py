"""The README and every page under docs/: their examples run, and their links lead somewhere."""

import re
import shlex
import subprocess
import sys
from urllib.parse import unquote

import numpy as np
import pytest
from PIL import Image

from tests.processes import ROOT, run_python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^(?P<indent> *)```(?P<language>\w*)\n(?P<code>.*?)^ *```$", re.MULTILINE | re.DOTALL)


def blocks(page, language):
    """Each block's code, by the number of lines before it."""
    text = page.read_text(encoding="utf-8")
    return {
        text.count("\n", 0, fence.start("code")): re.sub(f"(?m)^{fence['indent']}", "", fence["code"])
        for fence in FENCE.finditer(text)
        if fence["language"] == language
    }


def program_of(page):
    program = ""
    for lines_before, code in blocks(page, "python").items():
        program += "\n" * (lines_before - program.count("\n")) + code  # so a traceback gives the page's line
    return program


def commands(page):
    lines = "".join(blocks(page, "sh").values()).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True) for line in lines if line.startswith("inkblit ")]


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def local_links(page):
    text = re.sub(r"`[^`]*`", "", prose(page))
    targets = re.findall(r'(?:\]\(|^\[[^\]]+\]: +|\b(?:src|href)=")([^\s)"]+)', text, re.MULTILINE)
    return [unquote(target) for target in targets if not re.match(r"\w+:", target)]


def anchors(page):
    """As GitHub names headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def each_page(has):
    return pytest.mark.parametrize("page", [page for page in PAGES if has(page)], ids=lambda page: page.name)


@pytest.fixture
def folder(tmp_path):
    """Holds the pictures that an example may assume."""
    rng = np.random.default_rng(0)
    for name, shape in {"ship": (64, 64, 4), "back": (120, 160, 3), "front": (120, 160, 4)}.items():
        Image.fromarray(rng.integers(256, size=shape, dtype=np.uint8)).save(tmp_path / f"{name}.png")
    return tmp_path


@pytest.mark.slow
@each_page(lambda page: blocks(page, "python") or commands(page))
def test_examples_run(page, folder):
    run_python(program_of(page), folder, SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    for command in commands(page):
        result = subprocess.run([sys.executable, "-m", *command], cwd=folder, capture_output=True, text=True)
        assert result.returncode == 0, f"{shlex.join(command)}\n{result.stderr}"


@each_page(local_links)
def test_links_resolve(page):
    def resolves(link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or target.suffix != ".md" or anchor in anchors(target))

    assert [link for link in local_links(page) if not resolves(link)] == []
