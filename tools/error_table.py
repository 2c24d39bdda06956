"""Write docs/errors.md, the table of every mode's error, and the pictures in docs/accuracy.md.

python tools/run.py python tools/error_table.py [--pictures]
"""

import sys
from itertools import groupby
from pathlib import Path

from rich.progress import track

import inkblit as ib
from inkblit.accuracy.words import percent
from inkblit.cli.demo_options import required_options, spelled

DOCS = Path(__file__).resolve().parent.parent / "docs"

INTRODUCTION = """\
# The error of every mode

`python tools/run.py python tools/error_table.py` writes this page from `accuracy.measure`, whose
[guide](accuracy.md#measure) defines the columns. Options are at their defaults, and a required one has the value
shown. Pixels are `argb8888`, or `bgr555` for the consoles, where one step is 8.2 levels. Errors, bias and drift
are in levels. The last three columns are sampled, and so are the rows marked *sampled*; the rest covers every input of
a channel on an opaque destination. The last two are the largest errors of alpha, and of colour on a translucent one.
"""
HEADER = """\
| Mode | Max error | Bias | Not nearest | Alpha 0 | Alpha 255 | Neutral | Drift | Result alpha | Translucent |
|---|--:|--:|--:|---|---|---|--:|--:|--:|"""
VERDICTS = {True: "exact", False: "off", None: ""}


def row(mode: ib.Mode) -> str:
    options = required_options(mode)
    report = ib.accuracy.measure(mode, **options)
    cells = [
        " ".join([f"`{mode}`", *spelled(mode, options), *["*sampled*"] * (not report.exhaustive)]),
        f"{report.max_error:.2f}",
        f"{round(report.bias, 2) + 0:+.2f}",
        percent(report.wrong_share) if report.wrong_share else "never",
        VERDICTS[report.exact_at_alpha_0],
        VERDICTS[report.exact_at_alpha_255],
        f"{report.neutral}: {VERDICTS[report.neutral_exact]}" if report.neutral else "",
        f"{report.drift:.1f}",
        *("" if error is None else f"{error:.1f}" for error in (report.alpha_error, report.translucent_error)),
    ]
    return f"| {' | '.join(cells)} |"


def page() -> str:
    lines = [INTRODUCTION]
    for engine, modes in groupby(track(ib.modes(), "Measuring"), lambda mode: mode.name.partition(".")[0]):
        lines += [f"## {engine}", "", HEADER, *map(row, modes), ""]
    return "\n".join(lines)


def draw_pictures() -> None:
    ib.accuracy.heat_map("kirikiri.ps_overlay").savefig(DOCS / "images/error-heat-map.png", dpi=80)
    ib.accuracy.histogram("pygame.blit").savefig(DOCS / "images/error-histogram.png", dpi=80)


if __name__ == "__main__":
    (DOCS / "errors.md").write_text(page(), encoding="utf-8")
    if "--pictures" in sys.argv:
        draw_pictures()
