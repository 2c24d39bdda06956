"""Numba functions over plain integers, compiled on first use and cached on disk."""

import gc
import inspect
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import numba
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from inkblit.jit.cache import cache_for
from inkblit.jit.interrupts import uninterrupted
from inkblit.jit.pipeline import LeanCompiler
from inkblit.jit.primitives import OBJECT

F = TypeVar("F", bound=Callable[..., Any])

# Without reference counts or checks for division by zero, a function can neither allocate nor raise.
LEAF = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "pipeline_class": LeanCompiler}

if numba.config.DISABLE_JIT:
    raise ImportError("inkblit draws with compiled code, so it cannot run with NUMBA_DISABLE_JIT set")

if hasattr(os, "register_at_fork"):  # a child must not inherit the lock from a thread that it lacks
    os.register_at_fork(
        before=global_compiler_lock.acquire,
        after_in_parent=global_compiler_lock.release,
        after_in_child=global_compiler_lock.release,
    )


def named(name: str) -> Callable[[F], F]:
    """Closures from one factory each need a name of their own: it is their symbol and their cache file."""

    def rename(function: F) -> F:
        function.__qualname__ = name
        return function

    return rename


def vector_bytes() -> int:
    """The size of the vectors that Numba is compiling for."""
    with uninterrupted():  # the first use of the context sets up LLVM
        features = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
    return 64 if "+avx512bw" in features else 32 if "+avx2" in features else 16


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Numba makes so many objects that collecting takes an eighth of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Compiled:
    """An `@njit` function with one signature and one cache file. An argument is int64, unless it is an `object`."""

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        self.function, self.options = getattr(function, "py_func", function), LEAF | options
        if getattr(function, "targetoptions", {}).get("parallel"):
            self.options |= {"parallel": True, "_nrt": True, "pipeline_class": Compiler}
        self._result: Any = None
        if self.function.__name__ == self.function.__qualname__:  # it is at the top of a module
            SHARED.append(self)

    @property
    def signature(self) -> tuple[Any, ...]:
        kinds = [each.annotation for each in inspect.signature(self.function).parameters.values()]
        return tuple(OBJECT if kind is object else numba.int64 for kind in kinds)

    def load(self) -> Any:
        """Numba's compile result."""
        if self._result is None:
            with uninterrupted(), global_compiler_lock, _collector_paused():
                self._result = self._result or self._compile()
        return self._result

    def _compile(self) -> Any:
        self._dispatcher = numba.njit(self.function, **self.options)
        self._dispatcher._cache = cache_for(self.function)
        signature = self.signature
        self._dispatcher.compile(signature)
        return self._dispatcher.overloads[signature]


SHARED: list[Compiled] = []
"""Those that no factory makes, as far as their modules have been imported."""


class Entry(Compiled):
    """Called from Python as `entry.call(...)`, with the GIL held unless it lets go."""

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        super().__init__(function, **options)
        self.call: Callable[..., Any] = lambda *args: self.loaded()(*args)

    def loaded(self) -> Callable[..., Any]:
        # This skips Numba's dispatcher, which would double a small blit's time.
        entry_point: Callable[..., Any] = (self._result or self.load()).entry_point
        self.call = entry_point
        return entry_point


class Routine(Compiled):
    """Called from compiled code as `memory.call(routine.address, ...)`."""

    def __init__(self, function: Callable[..., int | None], **options: Any) -> None:
        super().__init__(function, no_cpython_wrapper=True, **options)
        self._address = 0

    @property
    def address(self) -> int:
        if not self._address:
            with uninterrupted(), global_compiler_lock:
                result = self.load()
                self._address = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
        return self._address
