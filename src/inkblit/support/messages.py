"""Wording that several error messages share."""

import difflib
from collections.abc import Collection


def unknown(kind: str, name: str, known: Collection[str]) -> str:
    """Say that `name` is unknown, with the nearest of `known`."""
    lowered = name.lower()
    near = [other for other in known if other.endswith(f".{lowered}")]
    near = near or difflib.get_close_matches(lowered, known)
    return f"unknown {kind} {name!r}." + (f" Did you mean {' or '.join(near)}?" if near else "")
