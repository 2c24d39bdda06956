"""A digest of this installation, which tells its machine code from that of any other version."""

import hashlib
import marshal
import pkgutil
import sys
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import llvmlite
import numba

_PACKAGE = Path(__file__).parent.parent
_WRITE_NO_CODE = ("cli/", "drawing/", "engines/", "files/", "interop/", "surface.py", "batch.py")
"""These only choose formulas and stages, which every kernel is named after."""

HAS_SOURCES = not getattr(sys, "frozen", False) and (_PACKAGE / "jit" / "stamp.py").is_file()
"""False in a frozen application, a zip file, or an installation of bytecode alone."""


def _bytecode(folder: Path, package: str) -> Iterator[tuple[str, bytes]]:
    for module in pkgutil.iter_modules([str(folder)], f"{package}."):
        finder: Any = module.module_finder
        if code := finder.find_spec(module.name).loader.get_code(module.name):
            yield module.name, marshal.dumps(code, 2)  # later formats vary with reference counts
        if module.ispkg:
            yield from _bytecode(folder / module.name.rpartition(".")[2], module.name)


def _modules() -> dict[str, bytes]:
    """The package's modules. A new one counts unless it is excused. Empty if they cannot be read."""
    if HAS_SOURCES:
        paths = {path.relative_to(_PACKAGE).as_posix(): path for path in _PACKAGE.rglob("[!.]*.py")}
        return {name: path.read_bytes() for name, path in paths.items() if not name.startswith(_WRITE_NO_CODE)}
    try:
        modules = dict(_bytecode(_PACKAGE, "inkblit"))
    except (AttributeError, ImportError):  # a loader need not hand out code
        return {}
    return modules if __name__ in modules else {}


def _digest(modules: dict[str, bytes]) -> bytes:
    digest = hashlib.sha256(f"{numba.__version__} {llvmlite.__version__}".encode())
    for name in sorted(modules):
        digest.update(name.encode() + modules[name])
    return digest.digest()


def _stamp() -> tuple[bytes, bool]:
    modules = _modules()
    return _digest(modules) if modules else uuid.uuid4().bytes, bool(modules)


STAMP, IS_KNOWN = _stamp()
"""If the package's code is not known, the stamp is this process's alone."""
