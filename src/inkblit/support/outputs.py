"""Where a file may be written, and how it replaces an old file. The command line asks before importing Numba."""

import os
import shutil
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

RAW = "raw"


def is_raw(path: object) -> bool:
    return isinstance(path, str | os.PathLike) and Path(path).suffix.lower() in (".raw", ".bin")


def file_type(path: Path) -> str:
    """Pillow's name for the type that `path` ends in, or `RAW`."""
    kind = RAW if is_raw(path) else Image.registered_extensions().get(path.suffix.lower())
    if kind is None or (kind != RAW and kind not in Image.SAVE):
        raise ValueError(f"cannot write {path}: its name must end in a type of image that can be written, such as .png")
    return kind


def check_output(path: Path, suffixes: Collection[str] = ()) -> None:
    """Refuse now, rather than after the work, a path that cannot be saved to. Without `suffixes`, it is a picture's."""
    real = Path(os.path.realpath(path))
    if real.is_dir():
        raise IsADirectoryError(f"cannot write {path}: it is a directory")
    if not suffixes:
        file_type(path)
    elif path.suffix.lower() not in suffixes:
        raise ValueError(f"cannot write {path}: its name must end in one of {', '.join(suffixes)}")
    if real.is_symlink():
        raise OSError(f"cannot write {path}: its links form a loop")
    if not real.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: there is no directory {real.parent}")
    if real.exists() and not real.is_file():
        raise OSError(f"cannot write {path}: it is not a regular file")
    # Renaming would replace a read-only file without asking.
    if not all(os.access(place, os.W_OK) for place in (real, real.parent) if place.exists()):
        raise PermissionError(f"cannot write {path}: permission denied")
    if real.exists() and not real.stat().st_mode & 0o222:
        raise PermissionError(f"cannot write {path}: it is read-only")


@contextmanager
def replacing(path: Path, suffixes: Collection[str] = ()) -> Iterator[Path]:
    """A file to write, which takes the place of `path`, or of its link's target, only if all goes well."""
    check_output(path, suffixes)
    real = path.resolve()
    partial = real.with_name(f".{uuid.uuid4().hex}{path.suffix}")  # some of Pillow's writers read the suffix
    try:
        yield partial
        if real.exists():
            shutil.copymode(real, partial)
        partial.replace(real)
    except OSError as error:
        raise OSError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        partial.unlink(missing_ok=True)
