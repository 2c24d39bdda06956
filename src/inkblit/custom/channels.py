"""`channel_mode`: a formula for one byte, which is checked on every input."""

import functools
import inspect
import itertools
from collections.abc import Callable
from typing import Any, overload

import numpy as np

from inkblit.custom.common import EVIDENCE, UserMode, plain
from inkblit.engines import find_ideal
from inkblit.engines.rounding import nearest
from inkblit.formula.checking import FAULTS, fault_of, out_of_range, tracing
from inkblit.lanes.expr import Expr, Int, variable, whole
from inkblit.lanes.integers import integers
from inkblit.lanes.replay import replay
from inkblit.lanes.widths import check_divisions
from inkblit.mode import IdealLike
from inkblit.options import OPACITY
from inkblit.pixel import Paint, Pixel

Function = Callable[[Int, Int, Int], Int]


class ChannelMode(UserMode):
    """A mode that can still be called as the function it was made from."""

    def __call__(self, d: Int, s: Int, a: Int) -> Int:
        return plain(self.function)(*map(integers, (d, s, a)))  # as uint8, NumPy's values would wrap


@overload
def channel_mode(function: Function, *, ideal: IdealLike | None = None) -> ChannelMode: ...
@overload
def channel_mode(*, ideal: IdealLike | None = None) -> Callable[[Function], ChannelMode]: ...
def channel_mode(function: Function | None = None, *, ideal: IdealLike | None = None) -> Any:
    """Make a mode of `function(d, s, a)`: one colour of the destination and the source, and the source's alpha.

    All three and the result are 0..255. It may use Python's integer operators and `ops`. The mode keeps the
    destination's alpha, and its `opacity` scales `a`. `ideal` is what `accuracy.measure` compares it with.
    """
    decorator = functools.partial(channel_mode, ideal=ideal)
    if function is None:
        return decorator
    if not callable(function):
        raise TypeError(f"channel_mode takes a function f(d, s, a), not {function!r}")
    name = getattr(function, "__name__", "formula")
    traced = _trace(name, plain(function))
    _check(name, plain(function))

    # Replaying the trace keeps the mode as it was checked, whatever happens to the function's globals.
    def formula(d: Pixel, s: Pixel, opacity: Int) -> Paint:
        return Paint(replay(traced, {"d": d.c, "s": s.c, "a": nearest(s.a * opacity)}))

    return ChannelMode(
        name,
        formula,
        {OPACITY.name: OPACITY},
        inspect.getdoc(function) or "",
        EVIDENCE,
        ideal=None if ideal is None else find_ideal(ideal, {OPACITY.name}),
        function=function,
        decorator=decorator,
    )


def _trace(name: str, function: Function) -> Int:
    try:
        inspect.signature(function).bind(0, 0, 0)
    except TypeError:
        raise TypeError(f"{name} must take (d, s, a): the destination, the source and its alpha") from None
    try:
        with tracing(name):
            result = function(*(variable(letter, 0, 255) for letter in "dsa"))
            check_divisions(result)
            return result if isinstance(result, Expr) else whole(result)
    except FAULTS as error:
        if not error.__cause__:
            _explain(name, function, 0)  # a fault that does not depend on the pixels
        raise


def _check(name: str, function: Function) -> None:
    """NumPy finds an alpha at which something is wrong, and Python's integers then say what."""
    d, s = map(integers, np.ogrid[:256, :256])
    for a in range(256):
        try:
            with np.errstate(all="raise"):
                result = function(d, s, a)
            suspect = np.min(result) < 0 or np.max(result) > 255
        except FAULTS:
            suspect = True
        if suspect:
            _explain(name, function, a)


def _explain(name: str, function: Function, a: int) -> None:
    for d, s in itertools.product(range(256), repeat=2):
        try:
            result = function(d, s, a)
        except FAULTS as error:
            fault = fault_of(error)
        else:
            if 0 <= result <= 255:
                continue
            fault = out_of_range(result, 255)
        raise ValueError(f"{name} {fault[0]} at d={d}, s={s}, a={a}: {fault[1]}") from None
