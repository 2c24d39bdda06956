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

import numba
from numba.core import caching, serialize
from numba.misc.appdirs import AppDirs

from inkblit.jit.stamp import HAS_SOURCES, IS_KNOWN, STAMP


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


class _FolderByVersion(caching._CacheLocator):  # type: ignore[misc]
    """Numba names a folder after the source's path, which a frozen application has anew at every launch."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._py_file, self._module = function.__code__.co_filename, function.__module__

    @classmethod
    def from_function(cls, function: Callable[..., Any], source: str) -> "_FolderByVersion":
        return cls(function)

    def get_cache_path(self) -> str:
        root = numba.config.CACHE_DIR or AppDirs("numba", appauthor=False).user_cache_dir
        return str(Path(root, f"inkblit_{STAMP.hex()[:16]}"))

    def get_disambiguator(self) -> str:
        return self._module

    def get_source_stamp(self) -> bytes:
        return STAMP


class _WithoutSources(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_FolderByVersion,)


class _CheckedCache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = caching.CompileResultCacheImpl if HAS_SOURCES else _WithoutSources

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _Files(self.cache_path, self._impl.filename_base)

    def _index_key(self, signature: Any, codegen: Any) -> str:
        return hashlib.sha256(repr((signature, codegen.magic_tuple())).encode()).hexdigest()[:12]

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        with contextlib.suppress(OSError):
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, result: Any) -> None:
        with contextlib.suppress(OSError):
            self._save_overload(signature, result)


def cache_for(function: Callable[..., Any]) -> Any:
    try:
        return _CheckedCache(function) if IS_KNOWN else caching.NullCache()
    except RuntimeError:  # Numba found no folder that it can write to
        return caching.NullCache()
