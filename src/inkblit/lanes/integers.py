"""NumPy arrays that behave as Python's integers do in a formula."""

from collections.abc import Callable
from typing import Any

import numpy as np


def _counting(compare: Callable[..., Any]) -> Any:
    return lambda x, y: compare(x, y).astype(np.int64)


class Integers(np.ndarray[Any, np.dtype[np.int64]]):
    """Comparisons give 0 and 1 here. NumPy's own booleans would make `(d > 1) + (s > 1)` at most 1."""

    __lt__, __le__, __eq__ = _counting(np.less), _counting(np.less_equal), _counting(np.equal)
    __gt__, __ge__, __ne__ = _counting(np.greater), _counting(np.greater_equal), _counting(np.not_equal)


def integers(value: Any) -> Any:
    """An array as `Integers`, and a scalar as an `int`."""
    return np.asarray(value, np.int64).view(Integers) if np.ndim(value) else int(value)
