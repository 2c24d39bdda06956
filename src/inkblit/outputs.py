"""Where a picture may be written, and how it replaces an old file. The command line asks before importing Numba."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

RAW = "raw"


def file_type(path: Path) -> str:
    """Pillow's name for the type that `path` ends in, or `RAW`."""
    suffix = path.suffix.lower()
    kind = RAW if suffix in (".raw", ".bin") else Image.registered_extensions().get(suffix)
    if kind is None or (kind != RAW and kind not in Image.SAVE):
        raise ValueError(f"cannot write {path}: its name must end in a type of image that can be written, such as .png")
    return kind


def check_output(path: Path) -> None:
    """Refuse now, rather than after the work, a path that no picture can be saved to."""
    real = Path(os.path.realpath(path))
    if real.is_dir():
        raise IsADirectoryError(f"cannot write {path}: it is a directory")
    file_type(path)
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
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path`, or of its link's target, only if all goes well."""
    real = path.resolve()
    partial = real.with_name(f".{uuid.uuid4().hex}{path.suffix}")  # some of Pillow's writers read the suffix
    try:
        yield partial
        if real.exists():
            shutil.copymode(real, partial)
        partial.replace(real)
    finally:
        partial.unlink(missing_ok=True)
