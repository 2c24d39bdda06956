"""The pictures that a command reads: from files or a pipe, and safe from its own output."""

from __future__ import annotations  # naming ib.Surface would import Numba

import os
import sys
from pathlib import Path
from typing import IO, Any

import inkblit as ib

STDIN = Path("-")


def check_inputs(*paths: Path | None) -> None:
    if paths.count(STDIN) > 1:
        raise ValueError("only one picture can come from standard input")


def load_input(path: Path, output: Path | None = None, **options: Any) -> ib.Surface:
    """`ib.load`. It refuses a file that `output` is about to replace, if that holds more than the picture."""
    picture = ib.load(sys.stdin.buffer if path == STDIN else path, **options)
    if output is not None and _is_same_file(path, output):
        with output.open("rb") as file:
            lost = _beyond_dump(file, picture) if options.get("size") else _beyond_picture(file)
        if lost:
            raise ValueError(f"cannot write over the input {output}: it has {lost}, and the result would not")
    return picture


def _is_same_file(path: Path, output: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(sys.stdin.fileno()) if path == STDIN else path.stat(), output.stat())
    except OSError:  # the output is new, or the input is no file
        return False


def _beyond_dump(file: IO[bytes], picture: ib.Surface) -> str | None:
    others = file.seek(0, os.SEEK_END) - picture.pixels.nbytes
    return f"{others:,} bytes besides these pixels" if others else None


def _beyond_picture(file: IO[bytes]) -> str | None:
    from inkblit.files.contents import left_behind  # which imports Numba

    return left_behind(file)
