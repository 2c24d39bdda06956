"""The types of file that `export` writes."""

import re
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np


class Table(NamedTuple):
    name: str
    about: str
    columns: dict[str, np.dtype[np.integer]]
    length: int
    parts: Callable[[], Iterator[list[np.ndarray]]]
    """Runs through the vectors in parts, so that they never are in memory together."""


def _write_npz(path: Path, table: Table) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for column, (name, dtype) in enumerate(table.columns.items()):
            with archive.open(f"{name}.npy", "w") as file:
                header = {"descr": dtype.str, "fortran_order": False, "shape": (table.length,)}
                np.lib.format.write_array_header_1_0(file, header)
                file.writelines(part[column].tobytes() for part in table.parts())
        with archive.open("about.npy", "w") as file:
            np.save(file, table.about)


def _lines(line: str, columns: list[np.ndarray]) -> str:
    return line * len(columns[0]) % tuple(np.column_stack(columns).ravel().tolist())


def _write_lines(path: Path, head: str, line: str, table: Table) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(head)
        file.writelines(_lines(line, part) for part in table.parts())


def _write_csv(path: Path, table: Table) -> None:
    _write_lines(path, ",".join(table.columns) + "\n", ",".join(["%d"] * len(table.columns)) + "\n", table)


def _write_hex(path: Path, table: Table) -> None:
    line = " ".join(f"%0{2 * dtype.itemsize}x" for dtype in table.columns.values())
    _write_lines(path, f"// {table.about}\n// {table.length} vectors: {' '.join(table.columns)}\n", f"{line}\n", table)


def _write_header(path: Path, table: Table) -> None:
    """An array for each column, so that a routine can take them as rows."""
    name = re.sub(r"\W", "_", table.name, flags=re.ASCII)
    name = name if name[0].isalpha() else f"vectors_{name}"
    count = f"{name.upper()}_COUNT"
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f"// {table.about}\n#ifndef {count}\n#define {count} {table.length}\n#include <stdint.h>\n")
        for index, (column, dtype) in enumerate(table.columns.items()):
            file.write(f"\nstatic const {dtype.name}_t {name}_{column}[{count}] = {{\n")
            file.writelines(_lines("%#x,\n", [part[index]]) for part in table.parts())
            file.write("};\n")
        file.write("#endif\n")


WRITERS = {".npz": _write_npz, ".csv": _write_csv, ".h": _write_header, ".hex": _write_hex, ".mem": _write_hex}
