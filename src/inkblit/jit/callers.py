"""Keeps Numba's own cache right for users' functions that have ours compiled into them.

With `cache=True`, Numba watches only the file that holds a function. So its key is extended here with all that leads
from the function to ours, and with inkblit's version. The key of a function that reaches none of ours is unchanged.
"""

import copy
import functools
import hashlib
import warnings
from collections import defaultdict
from typing import Any, NamedTuple

from llvmlite import ir
from numba.core import caching
from numba.core.codegen import JitEngine
from numba.core.errors import NumbaWarning

from inkblit.jit.interrupts import uninterrupted
from inkblit.jit.reachable import reachable
from inkblit.jit.stamp import STAMP

_MARK = "inkblit_embedded_"
_numbas_key = caching.Cache._index_key
_numbas_load = caching.Cache.load_overload
_numbas_save = caching.Cache.save_overload


class Tracked:
    """Code that is compiled into its callers. Within one version of inkblit, its name tells it from any other."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._mark = _MARK + hashlib.sha256(name.encode()).hexdigest()[:24]
        _adapt_numba()

    def _leave_mark(self, module: ir.Module) -> None:
        """A common symbol outlives optimisation, and goes along into all that links with the module."""
        if self._mark not in module.globals:
            mark = ir.GlobalVariable(module, ir.IntType(8), self._mark)
            mark.linkage, mark.initializer = "common", ir.IntType(8)(0)

    def __repr__(self) -> str:
        return f"<inkblit {self._name}>"


class _Reach(NamedTuple):
    marks: frozenset[str] = frozenset()
    """Those of our functions that a cached function can reach."""
    digest: str = ""
    """Tells apart the ways of reaching them, and inkblit's versions."""


def _search(function: Any, signature: Any) -> _Reach:
    found = reachable(function, getattr(signature, "args", signature), Tracked)
    marks = frozenset(part._mark for part in found if isinstance(part, Tracked))
    return _Reach(marks, hashlib.sha256(STAMP + repr(found).encode()).hexdigest()[:24]) if marks else _Reach()


def _reaches(cache: Any) -> dict[Any, _Reach]:
    """By signature. Each is found before compiling, as the next process will have to find it."""
    reaches: dict[Any, _Reach] = vars(cache).setdefault("_inkblit_reaches", defaultdict(_Reach))
    return reaches


def _index_key(cache: Any, signature: Any, codegen: Any) -> Any:
    key, digest = _numbas_key(cache, signature, codegen), _reaches(cache)[signature].digest
    return (*key, digest) if digest else key


def _load_overload(cache: Any, signature: Any, context: Any) -> Any:
    _reaches(cache)[signature] = _search(cache._py_func, signature)
    return _numbas_load(cache, signature, context)


def _save_overload(cache: Any, signature: Any, compiled: Any) -> None:
    library = getattr(compiled, "library", compiled)  # a gufunc's wrapper is a bare library
    library._ensure_finalized()
    used = {symbol.name for symbol in library._final_module.global_variables if symbol.name.startswith(_MARK)}
    if used:
        marks, digest = _reaches(cache)[signature]
        if not used <= marks:
            _warn_of_no_cache(cache._py_func)
            return
        # Numba numbers its files without a lock, so processes with different modes could swap their code.
        cache = copy.copy(cache)
        cache._cache_file = copy.copy(cache._cache_file)
        cache._cache_file._data_name_pattern = f"{cache._impl.filename_base}.{digest}.{{number}}.nbc"
    _numbas_save(cache, signature, compiled)


def _warn_of_no_cache(function: Any) -> None:
    message = (
        f'Cannot cache compiled function "{function.__name__}" as it uses an inkblit function that cannot be found '
        "before it compiles. Make that function beforehand, and keep it in a global."
    )
    warnings.warn_explicit(message, NumbaWarning, function.__code__.co_filename, function.__code__.co_firstlineno)


@functools.cache
def _adapt_numba() -> None:
    """Only a program that makes such a function has its Numba changed."""
    caching.Cache._index_key = _index_key
    caching.Cache.load_overload = _load_overload
    caching.Cache.save_overload = _save_overload
    # Callers compile outside our control, and this is the step of theirs in which Ctrl-C would be fatal.
    JitEngine.finalize_object = uninterrupted()(JitEngine.finalize_object)
