"""Write docs/modes.md and its pictures from the code: python tools/run.py python -m tools.modes_page"""

import tempfile
from pathlib import Path

from PIL import Image

import inkblit as ib
from inkblit.cli.catalogue import by_engine
from inkblit.cli.sheet.command import LOOKALIKE, sheet
from tools.formula_text import formula_lines

DOCS = Path(__file__).resolve().parent.parent / "docs"
COLUMNS = 6

INTRODUCTION = """\
# Modes

Every mode, with its options and its formula. [Engines](engines.md) gives the evidence for each, and what it does
to alpha and on 16-bit screens. `python tools/run.py python -m tools.modes_page` writes this page from the code.

{contents}

A formula gives one colour of the result on an opaque destination. It is Python on unbounded integers, printed from
the expression that is compiled, and its last line is the result. Options are at their defaults, but for those that
it names. Every mode also takes `key` and `dst_key`.

| Name | Meaning |
|---|---|
| `d`, `s` | That colour of the destination and of the source: 0..255, or 0..31 for the consoles |
| `a` | The source's alpha, 0..255 |
| `s_r`, `s_g`, `s_b`, `d_r` and so on | Red, green and blue, where a mode mixes them. The formula is then for red |
| `color`, `color_a` | That colour of the `color` option, and its alpha |
| `src` | The source's whole `bgr555` word |
| `float`, `sqrt`, `/` | IEEE doubles |
| `table` | The engine's look-up table |

Each picture starts with its two inputs. The front's clear pixels are dark blue, which shows in modes that ignore
alpha.
"""


def cell(text):
    return " ".join(text.split()).replace("|", r"\|")


def row(mode):
    options = "<br>".join("`{}` {}".format(*str(option).split(" ", 1)) for option in mode.options.values())
    formula = "<br>".join(f"`{line}`" for line in formula_lines(mode))
    return f"| `{mode.name}` | {cell(mode.description)} | {cell(formula)} | {cell(options)} |"


def picture_of(engine):
    return f"images/modes-{engine}.webp"


def section(engine, modes):
    picture = f"![Each {engine} mode on the same two pictures]({picture_of(engine)})"
    above = "These look the same as [kirikiri](#kirikiri)'s." if engine == LOOKALIKE else picture
    table = ["| Mode | Description | Formula | Options |", "|---|---|---|---|", *map(row, modes)]
    return "\n".join([f"## {engine}", "", above, "", *table, ""])


def page():
    engines = by_engine(ib.modes())
    contents = " · ".join(f"[{engine}](#{engine})" for engine in engines)
    return "\n".join([INTRODUCTION.format(contents=contents), *(section(*item) for item in engines.items())])


def main():
    (DOCS / "modes.md").write_text(page(), encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        lossless = Path(folder) / "sheet.png"
        for engine in by_engine(ib.modes()).keys() - {LOOKALIKE}:
            sheet(lossless, modes=[f"{engine}.*"], columns=COLUMNS)
            Image.open(lossless).save(DOCS / picture_of(engine), quality=85)


if __name__ == "__main__":
    main()
