"""docs/reference.md is what the docstrings say now."""

import inspect

from tools import reference_page
from tools.public_names import members, names


def test_the_page_is_fresh():
    written = reference_page.PAGE.read_text(encoding="utf-8")
    assert written == reference_page.page(), "run: python tools/run.py python -m tools.reference_page"


def test_every_name_has_a_docstring():
    def is_missing(name):
        return not name.doc or name.doc.startswith(f"{name.path.rpartition('.')[2]}(")  # as a dataclass makes up

    classes = [name for name in names() if inspect.isclass(name.value)]
    assert [name.path for name in names() if is_missing(name)] == []
    assert [(name.path, each.path) for name in classes for each in members(name.value) if is_missing(each)] == []
