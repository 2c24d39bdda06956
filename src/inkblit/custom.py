"""`channel_mode`: a mode from the user's own formula, which is checked on every input."""

import functools
import inspect
import itertools
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, overload

import numpy as np

from inkblit.engines import find_ideal
from inkblit.engines.rounding import nearest
from inkblit.lanes.expr import Expr, Int, variable, whole
from inkblit.lanes.integers import integers
from inkblit.lanes.replay import replay
from inkblit.lanes.widths import check_divisions
from inkblit.mode import IdealLike, Mode
from inkblit.options import OPACITY
from inkblit.pixel import Paint, Pixel

Function = Callable[[Int, Int, Int], Int]

_FAULTS = (ArithmeticError, AssertionError, ValueError)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ChannelMode(Mode):
    """A mode that can still be called as the function it was made from."""

    function: Function
    given_ideal: IdealLike | None

    def __call__(self, d: Int, s: Int, a: Int) -> Int:
        return _plain(self.function)(*map(integers, (d, s, a)))  # as uint8, NumPy's values would wrap

    def __reduce__(self) -> str | tuple[Any, ...]:
        if getattr(sys.modules.get(self.__module__), self.name, None) is self:
            return str(self)  # the decorator took the function's place in its module
        return functools.partial(channel_mode, ideal=self.given_ideal), (self.function,)


@overload
def channel_mode(function: Function, *, ideal: IdealLike | None = None) -> ChannelMode: ...
@overload
def channel_mode(*, ideal: IdealLike | None = None) -> Callable[[Function], ChannelMode]: ...
def channel_mode(function: Function | None = None, *, ideal: IdealLike | None = None) -> Any:
    """Make a mode of `function(d, s, a)`: one colour of the destination and the source, and the source's alpha.

    All three and the result are 0..255. It may use Python's integer operators and `ops`. The mode keeps the
    destination's alpha, and its `opacity` scales `a`. `ideal` is what `accuracy.measure` compares it with.
    """
    if function is None:
        return functools.partial(channel_mode, ideal=ideal)
    if not callable(function):
        raise TypeError(f"channel_mode takes a function f(d, s, a), not {function!r}")
    name = getattr(function, "__name__", "formula")
    traced = _trace(name, _plain(function))
    _check(name, _plain(function))

    # Replaying the trace keeps the mode as it was checked, whatever happens to the function's globals.
    def formula(d: Pixel, s: Pixel, opacity: Int) -> Paint:
        return Paint(replay(traced, {"d": d.c, "s": s.c, "a": nearest(s.a * opacity)}))

    mode = ChannelMode(
        name,
        formula,
        {OPACITY.name: OPACITY},
        inspect.getdoc(function) or "",
        "A user's own formula.",
        ideal=None if ideal is None else find_ideal(ideal, {OPACITY.name}),
        function=function,
        given_ideal=ideal,
    )
    vars(mode)["__module__"] = getattr(function, "__module__", None)
    return mode


def _plain(function: Function) -> Function:
    """The Python function behind Numba's `@njit`, whose compiled code cannot be traced."""
    return getattr(function, "py_func", function)


def _trace(name: str, function: Function) -> Int:
    try:
        inspect.signature(function).bind(0, 0, 0)
    except TypeError:
        raise TypeError(f"{name} must take (d, s, a): the destination, the source and its alpha") from None
    try:
        result = function(*(variable(letter, 0, 255) for letter in "dsa"))
        check_divisions(result)
        return result if isinstance(result, Expr) else whole(result)
    except TypeError as error:
        advice = ": use ops.minimum, ops.maximum, ops.where and Python's operators" if "ufunc" in str(error) else ""
        raise TypeError(f"{name}: {'a formula cannot call NumPy' if advice else error}{advice}") from error
    except (OverflowError, IndexError) as error:
        raise ValueError(f"{name}: {error}") from error
    except _FAULTS:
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
        except _FAULTS:
            suspect = True
        if suspect:
            _explain(name, function, a)


def _explain(name: str, function: Function, a: int) -> None:
    for d, s in itertools.product(range(256), repeat=2):
        try:
            result = function(d, s, a)
        except ZeroDivisionError:
            fault = "divides by zero", "use ops.maximum(divisor, 1), even in the arm that ops.where does not take"
        except _FAULTS as error:
            fault = "fails", str(error)
        else:
            if 0 <= result <= 255:
                continue
            fault = f"gives {result}", "a result must be in 0..255, which ops.clamp(x, 0, 255) ensures"
        raise ValueError(f"{name} {fault[0]} at d={d}, s={s}, a={a}: {fault[1]}") from None
