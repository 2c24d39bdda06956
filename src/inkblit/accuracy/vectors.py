"""`export`: a blend's inputs and results, as test vectors for someone else's kernel."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, Unpack

import numpy as np

from inkblit.accuracy.arguments import SweptOptions
from inkblit.accuracy.copies import refuse_a_copy
from inkblit.accuracy.routines import Function, find_blend
from inkblit.accuracy.samples import sample
from inkblit.accuracy.subject import Subject, subject, tracked
from inkblit.accuracy.sweeps import sweep
from inkblit.accuracy.vector_files import WRITERS, Table
from inkblit.drawing.arguments import Progress
from inkblit.drawing.buffers import Pixels
from inkblit.formats import Format
from inkblit.mode import Mode
from inkblit.options import whole_number
from inkblit.support.outputs import replacing

_CHUNK, _MOST = 1 << 16, 1 << 22


def export(
    path: str | os.PathLike[str],
    mode: Mode | str | Function,
    *,
    count: int | Literal["all"] = 4096,
    seed: int = 1,
    format: Format | str | None = None,
    src_format: Format | str | None = None,
    progress: Progress | None = None,
    **options: Unpack[SweptOptions],
) -> int:
    """Write `count` vectors from `seed`, or with `"all"` every input of a channel. Returns how many.

    `mode` may be a function, as for `compare`. A swept option gets a column, and `count` vectors for each value.
    The name's ending picks the type: `.npz`, `.csv`, `.h` for C, or `.hex` or `.mem` for Verilog's `$readmemh`.
    """
    path, of = Path(path), subject(find_blend(mode), format, src_format, dict(options))
    refuse_a_copy(of, states_source=src_format is not None)
    seed, most = whole_number("seed", seed, 0, (1 << 64) - 1), _MOST // len(of.settings)
    each = None if count == "all" else whole_number("count", count, 1, most, f"1..{most}, or 'all'")
    total = sweep(of).size if each is None else each * len(of.settings)
    columns: dict[str, np.dtype[np.integer]]
    columns = {"dst": of.format.dtype, "src": of.src_format.dtype, "result": of.format.dtype}
    columns |= {name: _narrowest(values) for name, values in of.swept.items()}

    def parts() -> Iterator[list[np.ndarray]]:
        for one, dst, src in _whole(of, progress) if each is None else _sampled(of, each, seed, progress):
            yield [dst, src, one(dst, src), *(np.full(dst.size, x, columns[name]) for name, x in one.setting.items())]

    with replacing(path, WRITERS) as partial:
        WRITERS[path.suffix.lower()](partial, Table(path.stem, str(of), columns, total, parts))
    return total


def _narrowest(values: range) -> np.dtype[np.integer]:
    return np.result_type(*(np.min_scalar_type(end) for end in (values[0], values[-1])))


def _whole(of: Subject, progress: Progress | None) -> Iterator[tuple[Subject, Pixels, Pixels]]:
    for setting, slab in sweep(of).slabs(progress):
        yield of.settings[setting], slab.words[0].ravel(), slab.words[1].ravel()


def _sampled(of: Subject, count: int, seed: int, progress: Progress | None) -> Iterator[tuple[Subject, Pixels, Pixels]]:
    dst, src = sample(of, count, seed)
    for one, start in tracked([(one, start) for one in of.settings for start in range(0, count, _CHUNK)], progress):
        yield one, dst[start : start + _CHUNK], src[start : start + _CHUNK]
