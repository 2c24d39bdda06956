"""Arithmetic on bytes that the libraries' modes share."""

from collections.abc import Callable

from inkblit.mode import Formula
from inkblit.ops import Int, maximum, minimum, within
from inkblit.pixel import Paint

Channel = Callable[[Int, Int], Int]


def nearest(x: Int) -> Int:
    """The byte nearest to `x / 255`."""
    return (within(x, 0, 255 * 255) + 127) // 255


def add(d: Int, s: Int) -> Int:
    return minimum(d + s, 255)


def subtract(d: Int, s: Int) -> Int:
    return maximum(d - s, 0)


def all_four(f: Channel) -> Formula:
    """Alpha is treated like a colour."""
    return lambda d, s: Paint(f(d.c, s.c), f(d.a, s.a))
