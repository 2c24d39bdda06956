"""NumPy arrays that behave as Python's integers do in a formula."""

from collections.abc import Callable
from typing import Any

import numpy as np


def _declined(x: Any, y: Any) -> Any:
    return NotImplemented


def _counting(compare: Callable[..., Any]) -> Any:
    return lambda x, y: compare(x, y).astype(np.int64)


def _shifting(shift: Callable[..., Any], swapped: bool = False) -> Any:
    def method(x: Any, n: Any) -> Any:
        x, n = (n, x) if swapped else (x, n)
        if (n if isinstance(n, int) else np.min(n, initial=0)) < 0:
            raise ValueError("negative shift count")
        return shift(x, n)

    return method


class Integers(np.ndarray[Any, np.dtype[np.int64]]):
    """Comparisons give 0 and 1 here. NumPy's own booleans would make `(d > 1) + (s > 1)` at most 1."""

    __lt__, __le__, __eq__ = _counting(np.less), _counting(np.less_equal), _counting(np.equal)
    __gt__, __ge__, __ne__ = _counting(np.greater), _counting(np.greater_equal), _counting(np.not_equal)
    __lshift__, __rlshift__ = _shifting(np.left_shift), _shifting(np.left_shift, swapped=True)
    __rshift__, __rrshift__ = _shifting(np.right_shift), _shifting(np.right_shift, swapped=True)

    # `d += s` must make a new value, as it does for an int.
    __iadd__ = __isub__ = __imul__ = __ifloordiv__ = __imod__ = __ipow__ = _declined
    __ilshift__ = __irshift__ = __iand__ = __ior__ = __ixor__ = _declined


def integers(value: Any) -> Any:
    """An array as `Integers`, and a scalar as an `int`."""
    return np.asarray(value, np.int64).view(Integers) if np.ndim(value) else int(value)
