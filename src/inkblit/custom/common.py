"""What the two kinds of user's mode share."""

import functools
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from inkblit.mode import Mode

EVIDENCE = "A user's own formula."


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class UserMode(Mode):
    function: Callable[..., Any]
    decorator: functools.partial[Any]
    """Makes the same mode of `function` again."""

    def __post_init__(self) -> None:
        vars(self)["__module__"] = getattr(self.function, "__module__", None)

    def __reduce__(self) -> str | tuple[Any, ...]:
        if getattr(sys.modules.get(self.__module__), self.name, None) is self:
            return str(self)  # the decorator took the function's place in its module
        return self.decorator, (self.function,)


def plain(function: Callable[..., Any]) -> Callable[..., Any]:
    """The Python function behind Numba's `@njit`, whose compiled code cannot be traced."""
    return getattr(function, "py_func", function)
