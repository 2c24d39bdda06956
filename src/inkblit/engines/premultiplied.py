"""Which modes take their source to be premultiplied, whatever its format says."""

from fnmatch import fnmatchcase

from inkblit.mode import Mode

_PATTERNS = ("pixman.*", "*premultiplied", "*.unpremultiply", "*.additive_alpha")


def expects_premultiplied(mode: Mode) -> bool:
    return any(fnmatchcase(mode.name, pattern) for pattern in _PATTERNS)
