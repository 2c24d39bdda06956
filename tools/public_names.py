"""Every name that `import inkblit` offers, with its docstring."""

import ast
import inspect
import itertools
import sys
import textwrap
from typing import NamedTuple

import inkblit as ib
from inkblit.support.lazy import cached_property


class Name(NamedTuple):
    path: str
    value: object
    doc: str


def names(module=ib, prefix="ib"):
    """Classes and functions, and after them each module with its own."""
    found = [Name(f"{prefix}.{name}", getattr(module, name), "") for name in module.__all__]
    for path, value, _ in sorted(found, key=lambda name: inspect.ismodule(name.value)):
        yield Name(path, value, _alias_doc(module, path.rpartition(".")[2]) or inspect.getdoc(value) or "")
        if inspect.ismodule(value):
            yield from names(value, path)


def members(owner):
    """A class's methods and properties, and those of its fields that have a docstring."""
    found = {}
    for base in owner.__mro__:
        if base.__module__.startswith("inkblit"):
            for name, doc in _attribute_docs(base).items():
                found.setdefault(name, Name(name, None, doc))
            for name, value in vars(base).items():
                if name not in vars(base).get("__annotations__", ()):
                    found.setdefault(name, Name(name, value := _unwrapped(value), inspect.getdoc(value) or ""))
    return [member for name, member in found.items() if not name.startswith("_")]


def _unwrapped(value):
    if isinstance(value, cached_property):
        return property(value.compute)
    return value.__func__ if isinstance(value, classmethod | staticmethod) else value


def _alias_doc(module, name):
    """A type alias cannot carry a docstring, so it is read where the alias is defined."""
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.ImportFrom) and name in [alias.name for alias in node.names]:
            return _attribute_docs(sys.modules[node.module]).get(name)
    return None


def _attribute_docs(owner):
    """The strings that follow assignments, which Python drops."""
    tree = ast.parse(textwrap.dedent(inspect.getsource(owner)))
    docs = {}
    for first, second in itertools.pairwise(tree.body[0].body if inspect.isclass(owner) else tree.body):
        match first, second:
            case ast.AnnAssign(ast.Name(name)) | ast.Assign([ast.Name(name)]), ast.Expr(ast.Constant(str(doc))):
                docs[name] = inspect.cleandoc(doc)
    return docs
