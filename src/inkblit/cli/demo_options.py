"""Sources and values for a mode's options that show what it does."""

from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any

from inkblit.formats import Format
from inkblit.formula.recipe import settle
from inkblit.mode import Mode
from inkblit.options import REQUIRED, Choice, Color, Option, Pair

# At their defaults these modes only copy, or paint one flat colour.
LIVELIER = {
    "kirikiri*.cross_fade": {"opacity": 128},
    "kirikiri*.fill": {"opacity": 128},
    "mmf2.semi_transparent": {"transparency": 64},
    "directdraw.alpha": {"opacity": 160},
    "directdraw.alpha5": {"opacity": 100},
    "psx.*": {"textured": 0},
}
HALF_CLEAR_TEAL = 0x8020E0D0


def required_options(mode: Mode) -> dict[str, Any]:
    return {name: _sample(option) for name, option in mode.options.items() if option.default is REQUIRED}


def demo_options(mode: Mode, format: Format, src_format: Format) -> dict[str, Any]:
    options = required_options(mode)
    for pattern, values in LIVELIER.items():
        if fnmatchcase(mode.name, pattern):
            with suppress(ValueError):  # a mode may refuse an option between some formats
                settle(mode, format, src_format, options | values)
                options |= values
    return options


def _sample(option: Option) -> Any:
    if isinstance(option, Choice):
        return option.values[0]
    if isinstance(option, Color):
        return HALF_CLEAR_TEAL
    if isinstance(option, Pair):
        return tuple(min(max(part, option.lo), option.hi) for part in (2, 1))
    # Short of the middle, as hardware ranges often saturate there.
    return option.lo + (option.hi - option.lo) * 2 // 5


def spelled(mode: Mode, options: dict[str, Any]) -> list[str]:
    """Each option as `--option` takes it."""

    def spell(name: str, value: Any) -> str:
        if isinstance(mode.options[name], Color):
            return f"0x{value:08X}"
        return ",".join(map(str, value)) if isinstance(value, tuple) else str(value)

    return [f"{name}={spell(name, value)}" for name, value in options.items()]
