"""The formulas that draw indices on an indexed surface. They are not listed as modes."""

from collections.abc import Callable
from typing import Any

from inkblit.lanes.tables import ADDRESS, entry
from inkblit.mode import Mode
from inkblit.ops import Int
from inkblit.options import Color, Number
from inkblit.pixel import Paint


def _mode(name: str, index: Callable[[Int, Int], Int], *options: Number, **traits: Any) -> Mode:
    by_name = {option.name: option for option in options}
    traits.setdefault("surface_state", ("key",))
    return Mode(name, lambda d, s, **_: Paint(index(d.word, s.word)), by_name, "", "", depths=None, **traits)


_TABLE = [Number(name, 0, 0xFFFFFFFF) for name in ADDRESS]

COPY = _mode("a copy of indices", lambda d, s: s)
CONVERT = _mode("convert", lambda d, s: s, overwrites=True, surface_state=())
FILL = Mode("fill", lambda d, s, color: Paint(color.word & 255), {"color": Color()}, "", "", None, reads_source=False)
BY_TABLE = {
    1: _mode("table_mode", lambda d, s: entry(s), *_TABLE),
    2: _mode("table_mode", lambda d, s: entry(d * 256 + s), *_TABLE),
}
"""By the table's number of axes."""
