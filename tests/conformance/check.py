"""Replay the cases in this folder's JSON files.

A case gives a mode, formats, options and a generator from inputs.py. `sweep` repeats it over a range of
one option, `bits` masks the results, and `sha256` is the digest of them all in order. Never edit a digest.
"""

import functools
import json
from pathlib import Path

import numpy as np

from tests.conformance import inputs

CASES = {path.stem: json.loads(path.read_text())["cases"] for path in sorted(Path(__file__).parent.glob("*.json"))}


@functools.cache
def pairs(name, *args):
    dst, src = getattr(inputs, name)(*args)
    dst.flags.writeable = src.flags.writeable = False
    return dst, src


def results(case, blend):
    dst, src = pairs(case["inputs"], *(case[key] for key in ("count", "seed") if key in case))
    formats = {key: case[key] for key in ("format", "src_format") if key in case}
    if "src_format" in case:  # a 32-bit source on a 16-bit screen
        dst = dst.astype(np.uint16)
    sweep = [{name: value} for name, span in case.get("sweep", {}).items() for value in range(*span)]
    for swept in sweep or [{}]:
        result = blend(dst, src, case["mode"], **formats, **{**case["options"], **swept})
        yield result & case["bits"] if "bits" in case else result


def digest(case, blend):
    """What `case["sha256"]` must be, if `blend` is right."""
    return inputs.digest(results(case, blend))
