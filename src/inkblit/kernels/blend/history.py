"""What a kernel has lately seen along its rows, and how it should therefore look for shortcuts. All is in pixels.

- Across large shapes, each run of vectors is tested, as the branch is predictable.
- Among small shapes it is not, so stretches of the row are sorted by case.
- Where neither saves much, as in a translucent layer, most pixels go untested.

A miss is a run that fits no shortcut, and an edge is a miss after a run that did fit. These functions are traced.
"""

from typing import NamedTuple

from inkblit.lanes.expr import Int
from inkblit.ops import clamp, maximum, minimum, where

PIXELS_A_BIT = 8
STRETCH = 64 * PIXELS_A_BIT
"""What one mask of 64 bits can sort."""
_PATIENCE = 8
"""For so many pixels of misses in a row, one more goes untested."""
_MOST_UNTESTED = 8 * STRETCH
_SORTING_COST = 4
"""In operations on a vector."""


def calm_distance(run: int, cost: int) -> int:
    """Where edges are further apart than this, branches are predictable enough for a blend of that `cost`."""
    return max(5 * run, 10 * cost)


class History(NamedTuple):
    trouble: Int
    """Each edge adds the `calm_distance`, and each pixel takes 1 off."""
    streak: Int
    """Since the last run that fitted."""
    untested: Int
    """How many of the next misses' pixels need no test."""
    backoff: Int
    """How many went untested after the last stretch, if that was sorted in vain."""

    def wants_sorting(self, calm: Int) -> Int:
        return (self.streak == 0) & (self.trouble > calm) & (self.untested == 0)

    def after_shortcuts(self, length: Int) -> "History":
        return self._replace(trouble=maximum(self.trouble - length, 0), streak=where(length != 0, 0, self.streak))

    def after_misses(self, length: Int, calm: Int) -> "History":
        """`length` is one run, unless they were `untested`."""
        trouble = clamp(self.trouble + where(self.streak == 0, calm, 0) - length, 0, 2 * calm)
        earned = minimum(self.streak // _PATIENCE & -length, _MOST_UNTESTED)
        untested = where(self.untested != 0, self.untested - length, earned)
        return self._replace(trouble=trouble, streak=self.streak + length, untested=untested)

    def after_sorting(self, length: Int, in_vain: Int) -> "History":
        backoff = where((in_vain != 0) & (length <= STRETCH), minimum(4 * self.backoff + STRETCH, _MOST_UNTESTED), 0)
        return self._replace(streak=1, untested=backoff, backoff=backoff)


def verdict(length: Int, misses: Int, edges: Int, cost: Int, calm: Int) -> tuple[Int, Int]:
    """Of a sorted stretch, whose `misses` each `cost` so much: whether to stop, and whether it was in vain."""
    is_calm, saves_little = edges * calm < length, (length - misses) * cost < length * _SORTING_COST
    return is_calm | saves_little, saves_little & (is_calm == 0)
