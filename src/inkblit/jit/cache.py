"""A disk cache for compiled functions that never gives stale or damaged code, and never raises.

Numba's own checks only the file that defines a function, trusts the bytes that it reads back, and keeps an
index that concurrent writers can mix up. This one has one self-checking file for each function and CPU.
"""

import contextlib
import hashlib
import pickle
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core import caching, serialize

_PACKAGE = Path(__file__).parent.parent
_SOURCES = sorted(path for folder in ("jit", "kernels", "lanes") for path in (_PACKAGE / folder).rglob("*.py"))


def _stamp() -> bytes:
    """A digest of all the code that writes kernels. Formulas are covered by each kernel's name."""
    digest = hashlib.sha256(f"{numba.__version__} {llvmlite.__version__}".encode())
    for path in _SOURCES:
        digest.update(path.read_bytes())
    return digest.digest()


STAMP = _stamp()


class _Files:
    def __init__(self, folder: str, name: str) -> None:
        self.folder, self.name = Path(folder), name

    def _path(self, key: str) -> Path:
        return self.folder / f"{self.name}.{key}.nbc"

    def _checksum(self, key: str, payload: bytes) -> bytes:
        return hashlib.sha256(STAMP + self._path(key).name.encode() + payload).digest()

    def load(self, key: str) -> Any:
        content = self._path(key).read_bytes()
        checksum, payload = content[:32], content[32:]
        return pickle.loads(payload) if checksum == self._checksum(key, payload) else None

    def save(self, key: str, data: Any) -> None:
        payload, partial = serialize.dumps(data), self.folder / f"{uuid.uuid4().hex}.tmp"
        try:
            partial.write_bytes(self._checksum(key, payload) + payload)
            partial.replace(self._path(key))
        finally:
            partial.unlink(missing_ok=True)


class _CheckedCache(caching.FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _Files(self.cache_path, self._impl.filename_base)

    def _index_key(self, signature: Any, codegen: Any) -> str:
        return hashlib.sha256(repr((signature, codegen.magic_tuple())).encode()).hexdigest()[:12]

    def _guard_against_spurious_io_errors(self) -> contextlib.suppress:
        return contextlib.suppress(OSError)


def cache_for(function: Callable[..., Any]) -> Any:
    try:
        # Without its sources, as in a frozen application, nothing would tell an old version's code.
        return _CheckedCache(function) if _SOURCES else caching.NullCache()
    except RuntimeError:  # Numba found no folder that it can write to
        return caching.NullCache()
