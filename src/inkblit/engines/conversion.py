"""The formulas behind `Surface.convert`, `tobytes` and `fill`. They are not listed as modes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from inkblit.engines import directdraw
from inkblit.engines.exact_layers import Layer
from inkblit.mode import Formula, Mode
from inkblit.ops import Int, clamp
from inkblit.options import Color
from inkblit.pixel import Paint, Pixel, resize

Matrix = tuple[tuple[int, ...], ...]


def _mode(name: str, formula: Formula, **traits: Any) -> Mode:
    return Mode(name, formula, {}, "", "", depths=None, overwrites=True, surface_state=(), **traits)


def _byte(d: Pixel, s: Pixel) -> Int:
    """The source's colour in 8 bits, premultiplied if the destination is."""
    if s.format.premultiplied == d.format.premultiplied:
        return s.at(8)
    return Layer.of(s.widened()).reweighted(d.format.premultiplied, 255)


def _truncate(d: Pixel, s: Pixel) -> Paint:
    c = s.at(d.bits) if s.format.premultiplied == d.format.premultiplied else _byte(d, s) >> 8 - d.bits
    return Paint(c, resize(s.a, s.a_bits, d.a_bits))


def _fill(d: Pixel, s: Pixel, color: Pixel) -> Paint:
    return _truncate(d, color)


def _dither(narrow: Callable[[Int, Int, int], Int]) -> Mode:
    def formula(d: Pixel, s: Pixel) -> Paint:
        paint = _truncate(d, s)._replace(spare=0)
        return paint._replace(c=narrow(_byte(d, s), d.word & 15, d.bits)) if d.bits < s.bits else paint

    return _mode("dither", formula)


def _ordered(value: Int, threshold: Int, bits: int) -> Int:
    # The subtraction undoes bit replication, so a colour that the format has is left as it is.
    return (value - (value >> bits) + (threshold << 8 - bits >> 4)) >> 8 - bits


def _playstation(value: Int, threshold: Int, bits: int) -> Int:
    """Offsets from -4 to 3 at 5 bits, and in proportion at other depths."""
    return clamp(value + (threshold - 4 << 8 - bits >> 3), 0, 255) >> 8 - bits


def _swap_bytes(d: Pixel, s: Pixel) -> Paint:
    last = d.format.bits - 8
    swapped = replace(d, word=sum((d.word >> shift & 255) << last - shift for shift in range(0, last + 1, 8)))
    return Paint(swapped.c, swapped.a, spare=swapped.word)


COPY = _mode("convert", directdraw.copy)
SWAP_BYTES = _mode("swap", _swap_bytes, reads_source=False)
FILL = Mode("fill", _fill, {"color": Color()}, "", "", depths=None, reads_source=False)
ROUNDINGS = {
    "truncate": _mode("convert", lambda d, s: _truncate(d, s)._replace(spare=0)),
    "nearest": _mode("convert", lambda d, s: Layer.of(s).copied_to(d)._replace(spare=0)),
}
DITHERS: dict[str, tuple[Matrix, Mode]] = {
    "bayer": (((0, 8, 2, 10), (12, 4, 14, 6), (3, 11, 1, 9), (15, 7, 13, 5)), _dither(_ordered)),
    "psx": (((0, 4, 1, 5), (6, 2, 7, 3), (1, 5, 0, 4), (7, 3, 6, 2)), _dither(_playstation)),
}
