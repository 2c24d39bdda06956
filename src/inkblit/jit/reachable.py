"""What a Python function can bring into its compiled code, found without compiling it."""

import dis
import enum
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, TypeGuard

import numpy as np
from numba import types
from numba.core.typing.templates import builtin_registry

_CONSTANTS = (bool, int, float, complex, str, bytes, type(None), np.generic, enum.Enum)
_LIBRARIES = {"llvmlite", "numba", "numpy", *sys.stdlib_module_names}

Names = tuple[str, ...]
"""The attributes that a function mentions. It can get at no others of a module or an object."""


def reachable(function: Callable[..., object], signature: object, leaf: type) -> list[object]:
    """The instances of `leaf`, the constants and the bytecode that `function` can reach, in the order of the search.

    Two lists are equal only if the same routes lead to the same things. The search may find more than is compiled.
    """
    overloads, found = _Overloads(), list[object]()
    seen: dict[tuple[int, Names], tuple[int, object]] = {}
    pending: list[tuple[object, Names]] = [(signature, ()), (function, ())]
    while pending:
        value, names = pending.pop()
        if _is_users(value):
            names = tuple(dict.fromkeys(_loaded(value.__code__, "LOAD_ATTR", "LOAD_METHOD")))
        if issubclass(type(value), (leaf, *_CONSTANTS)):
            found.append(value)
        elif (id(value), names) in seen:
            found.append(("as at", seen[id(value), names][0]))
        else:
            seen[id(value), names] = len(found), value  # holding it keeps its id from being reused
            parts = [*_parts(value, names), *overloads.of(value, names)]
            found.append(("parts", len(parts)))
            pending += ((part, names) for part in parts)
    return found


def _loaded(code: CodeType, *operations: str) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in operations)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _loaded(constant, *operations)


def _is_library(namespace: dict[str, Any]) -> bool:
    """Whether these are the globals of a module that cannot lead to a user's code."""
    return namespace.get("__name__", "").partition(".")[0] in _LIBRARIES


def _is_users(function: object) -> TypeGuard[FunctionType]:
    return isinstance(function, FunctionType) and not _is_library(function.__globals__)


def _parts(value: object, names: Names) -> Iterable[object]:
    match value:
        case FunctionType() if _is_users(value):
            used = [value.__globals__.get(name) for name in _loaded(value.__code__, "LOAD_GLOBAL")]
            return value.__code__, value.__defaults__, value.__kwdefaults__, used, _closure(value)
        case CodeType():
            return value.co_code, value.co_names, value.co_consts
        case MethodType():
            return value.__func__, value.__self__
        case ModuleType() if _is_library(vars(value)):
            return ()
        case tuple() | list():
            return *getattr(value, "_fields", ()), *value
        case dict():
            return value.items()
        case types.Type():
            return _parts_of_type(value)
    # Numba's decorators keep the function as `__wrapped__`, and a jitclass has its methods in `class_type`.
    wanted = (*names, "__wrapped__", "class_type")
    holders = [getattr(owner, "__dict__", {}) for owner in (value, type(value))]
    return [(name, holder[name]) for holder in holders for name in wanted if name in holder]


def _closure(function: FunctionType) -> list[object]:
    contents = []
    for cell in function.__closure__ or ():
        try:
            contents.append(cell.cell_contents)
        except ValueError:  # not assigned yet
            contents.append(None)
    return contents


def _parts_of_type(kind: types.Type) -> Iterable[object]:
    match kind:
        case types.ClassType():
            return kind.jit_methods, kind.jit_props, kind.jit_static_methods, kind.struct
        case types.Dispatcher():
            return [kind.dispatcher]
        case types.BaseTuple():
            return list(kind.types)
    return [vars(kind).get(name) for name in ("class_type", "dtype", "type", "typing_key")]


class _Overloads:
    """Users' `@overload` functions by what they stand for, and their `@overload_method`s by name."""

    def __init__(self) -> None:
        self._by_target: dict[int | str, list[object]] = defaultdict(list)
        for template in (*builtin_registry.functions, *builtin_registry.attributes):
            if _is_users(function := getattr(template, "_overload_func", None)):
                self._by_target[getattr(template, "_attr", id(template.key))].append(function)

    def of(self, value: object, names: Names) -> list[object]:
        targets: list[int | str] = [id(value), *(names if _is_users(value) else ())]
        return [function for target in targets for function in self._by_target.get(target, ())]
