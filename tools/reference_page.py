"""Write docs/reference.md from the docstrings: python tools/run.py python -m tools.reference_page"""

import dataclasses
import inspect
from pathlib import Path

from tools.modes_page import cell
from tools.public_names import members, names

PAGE = Path(__file__).resolve().parent.parent / "docs" / "reference.md"

INTRODUCTION = """\
# Reference

Every public name, after `import inkblit as ib`. `python tools/run.py python -m tools.reference_page` writes this page
from the docstrings. Your editor has the types. `**options` are [the mode's own](modes.md) and, on a surface,
[those of every draw](sprites.md#one-sprite-blit).

{contents}
"""
FOR_USERS = {
    "ib.Mode": {"name", "options", "description", "evidence"},
    "ib.Pixel": {"c", "max", "bits", "a", "a_max", "channel", "channels", "at", "word", "format"},
}
"""Classes of which only these members are for users. The rest are for whoever adds an engine."""


def parameters(function):
    """Without their types, which would bury the names."""
    given = inspect.signature(function).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in given if each.name not in ("self", "cls")]
    return str(inspect.Signature(bare)).replace("'", '"')


def member_lines(name):
    shown = [each for each in members(name.value) if each.path in FOR_USERS.get(name.path, [each.path])]
    by_doc = {}
    for member in sorted(shown, key=lambda member: inspect.isfunction(member.value)):
        by_doc.setdefault((member.doc, member.path if inspect.isfunction(member.value) else ""), []).append(member)
    for (doc, is_method), alike in by_doc.items():
        label = ", ".join(f"`{each.path}{parameters(each.value) if is_method else ''}`" for each in alike)
        yield f"| {label} | {cell(doc)} |"
    if dataclasses.is_dataclass(name.value) and name.path.count(".") > 1:
        described = {member.path for member in shown}
        if others := [f"`{field.name}`" for field in dataclasses.fields(name.value) if field.name not in described]:
            yield f"| {', '.join(others)} | |"


def section(name):
    is_ours = getattr(name.value, "__module__", "").startswith("inkblit")
    is_class = is_ours and inspect.isclass(name.value)
    is_top = name.path.count(".") == 1
    parts = [f"## {name.path.removeprefix('ib.')}"] if is_top else []
    if inspect.isfunction(name.value) or (is_class and is_top and name.path not in FOR_USERS):
        parts.append(f"**`{name.path}{parameters(name.value)}`**")
    elif not is_top:
        parts.append(f"**`{name.path}`**")
    parts.append(name.doc)
    if is_class and (lines := "\n".join(member_lines(name))):
        parts += ["| Member | Meaning |\n|---|---|\n" + lines]
    return "\n\n".join(filter(None, parts)) + "\n"


def page():
    found = list(names())
    top = [name.path.removeprefix("ib.") for name in found if name.path.count(".") == 1]
    contents = " · ".join(f"[{name}](#{name.lower()})" for name in top)
    return "\n".join([INTRODUCTION.format(contents=contents), *map(section, found)])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
