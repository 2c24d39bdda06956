"""`export`: a mode's inputs and results, as test vectors for someone else's kernel."""

import os
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, Unpack

import numpy as np

from inkblit.accuracy.inputs import sample, sweep
from inkblit.accuracy.subject import Subject, subject, tracked
from inkblit.drawing.arguments import ModeOptions, Progress
from inkblit.drawing.buffers import Pixels
from inkblit.engines import find_mode
from inkblit.formats import Format
from inkblit.mode import Mode
from inkblit.options import whole_number
from inkblit.support.outputs import replacing

_COLUMNS = ("dst", "src", "result")
_CHUNK = 1 << 16

Rows = Callable[[], Iterator[tuple[Pixels, Pixels, Pixels]]]
"""Runs through the vectors in parts, so that they never are in memory together."""


def export(
    path: str | os.PathLike[str],
    mode: Mode | str,
    *,
    count: int | Literal["all"] = 4096,
    format: Format | str | None = None,
    src_format: Format | str | None = None,
    progress: Progress | None = None,
    **options: Unpack[ModeOptions],
) -> int:
    """Write `count` seeded vectors, or with `"all"` the sweep that `measure` makes. Returns how many.

    The name's ending picks the type: `.npz`, `.csv`, or `.hex` or `.mem` for Verilog's `$readmemh`.
    """
    path, of = Path(path), subject(find_mode(mode), format, src_format, dict(options))
    total, parts, inputs = _inputs(of, count)

    def rows() -> Iterator[tuple[Pixels, Pixels, Pixels]]:
        for part in tracked(range(parts), progress):
            dst, src = (words.ravel() for words in inputs(part))
            yield dst, src, of(dst, src)

    with replacing(path, _WRITERS) as partial:
        _WRITERS[path.suffix.lower()](partial, of, total, rows)
    return total


def _inputs(of: Subject, count: int | str) -> tuple[int, int, Callable[[int], tuple[Pixels, Pixels]]]:
    """The number of vectors, the number of parts, and each part's inputs."""
    if count == "all":
        whole = sweep(of)
        return whole.slab(0).words[0].size * len(whole.steps), len(whole.steps), lambda part: whole.slab(part).words
    total = whole_number("count", count, 1, 1 << 22, f"1..{1 << 22}, or 'all'")
    dst, src = (np.split(words, range(_CHUNK, total, _CHUNK)) for words in sample(of, total))
    return total, len(dst), lambda part: (dst[part], src[part])


def _write_npz(path: Path, of: Subject, total: int, rows: Rows) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for column, (name, format) in enumerate(zip(_COLUMNS, (of.format, of.src_format, of.format), strict=True)):
            with archive.open(f"{name}.npy", "w") as file:
                header = {"descr": format.dtype.str, "fortran_order": False, "shape": (total,)}
                np.lib.format.write_array_header_1_0(file, header)
                file.writelines(part[column].tobytes() for part in rows())
        with archive.open("about.npy", "w") as file:
            np.save(file, str(of))


def _write_lines(path: Path, head: str, line: str, rows: Rows) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(head)
        for part in rows():
            file.write(line * len(part[0]) % tuple(np.column_stack(part).ravel().tolist()))


def _write_csv(path: Path, of: Subject, total: int, rows: Rows) -> None:
    _write_lines(path, ",".join(_COLUMNS) + "\n", "%d,%d,%d\n", rows)


def _write_hex(path: Path, of: Subject, total: int, rows: Rows) -> None:
    line = " ".join(f"%0{format.bits // 4}x" for format in (of.format, of.src_format, of.format))
    _write_lines(path, f"// {of}\n// {total} vectors: {' '.join(_COLUMNS)}\n", f"{line}\n", rows)


_WRITERS = {".npz": _write_npz, ".csv": _write_csv, ".hex": _write_hex, ".mem": _write_hex}
