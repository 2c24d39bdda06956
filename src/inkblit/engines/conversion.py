"""The formulas behind `Surface.convert` and `Surface.fill`. They are not listed as modes."""

from inkblit.engines import exact
from inkblit.mode import Engine
from inkblit.options import Color
from inkblit.pixel import Paint, Pixel, resize

_ENGINE = Engine("convert", "Tested against the rules in the manual.")


def _dropping_low_bits(d: Pixel, s: Pixel) -> Paint:
    """At the depths of `d`, from a source that may have any."""
    a = resize(s.a, s.a_bits, d.a_bits)
    if s.format.premultiplied == d.format.premultiplied:
        return Paint(s.at(d.bits), a)
    return Paint(resize(exact.reweighted(s.widened(), d.format.premultiplied, 255), 8, d.bits), a)


_ENGINE.add("truncate", "", lambda d, s: _dropping_low_bits(d, s)._replace(spare=0), depths=None)
_ENGINE.add("nearest", "", lambda d, s: exact.copy(d, s)._replace(spare=0), depths=None)
_ENGINE.add(
    "fill", "", lambda d, s, color: _dropping_low_bits(d, color), Color(), depths=None, reads_source=False
)
TRUNCATE, NEAREST, FILL = _ENGINE.modes
