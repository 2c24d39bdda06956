"""`functools.cached_property` as it is from Python 3.12 on.

In 3.11 it holds one lock for all instances. A process that forks while a thread is inside inherits that lock,
and the child hangs on its first draw.
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")


class cached_property(Generic[T]):
    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return cast(T, self)
        # Of two threads that get here at once, both return the value that stays.
        return cast(T, vars(instance).setdefault(self.compute.__name__, self.compute(instance)))
