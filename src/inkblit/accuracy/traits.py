"""What a blend does at the inputs that matter most: the ends of alpha, the neutral colour, itself, and repeats."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from inkblit.accuracy.errors import tidy
from inkblit.accuracy.layers import Slab, alphas, every_value, greys, opaque, solid, source
from inkblit.accuracy.samples import same_colors
from inkblit.accuracy.sweeps import cube
from inkblit.accuracy.tally import tally
from inkblit.accuracy.words import value
from inkblit.accuracy.yardstick import Yardstick

_NEUTRALS = {"black": 0, "white": 1, "grey": 0.5}
_REPEATS, _GREYS = 32, 6
_SOME_SETTINGS = 9
_FLOAT_ERROR = 1e-9


def _all(verdicts: Iterable[bool | None]) -> bool | None:
    """Whether all hold that apply."""
    applying = [verdict for verdict in verdicts if verdict is not None]
    return all(applying) if applying else None


def _some(stick: Yardstick) -> list[Yardstick]:
    """A few settings from first to last."""
    chosen = np.unique(np.linspace(0, len(stick.settings) - 1, _SOME_SETTINGS).round().astype(int))
    return [stick.settings[index] for index in chosen]


def _is_nearest(stick: Yardstick, alpha: int) -> bool | None:
    slab = cube(stick.of).slab(0, 0)
    slab = Slab(slab.dst, replace(slab.src, alpha=alpha))
    results, fields = stick.of(*slab.words), stick.of.format.colors
    sums = [tally(results, stick.ideals(slab, channel), fields[channel]) for channel in stick.channels]
    return _all(not part.wrong if part.inputs else None for part in sums)


def exact_at_ends(stick: Yardstick) -> tuple[bool | None, bool | None]:
    """Whether a clear source, and then a solid one, always give the nearest value. A swept opacity counts as alpha."""
    format, fades = stick.of.src_format, "opacity" in stick.of.swept
    clear = [(one, 0) for one in _some(stick) if format.alpha]
    if fades:
        clear += [(one, solid(format)) for one in stick.settings if one.options["opacity"] == 0]
        full = [one for one in stick.settings if one.options["opacity"] == 255]
    else:
        full = _some(stick) if format.alpha else []
    return _all(_is_nearest(*case) for case in clear), _all(_is_nearest(one, solid(format)) for one in full)


def _stays(stick: Yardstick, slab: Slab, moves: np.ndarray) -> bool | None:
    """Whether the destination stays wherever the ideal does. `None` if the ideal `moves` under a solid source."""
    should_stay = moves < _FLOAT_ERROR
    if not should_stay[-1].any() or np.nanmax(moves[-1]) >= _FLOAT_ERROR:
        return None
    before, src = slab.words
    return not np.any((stick.of(before, src) ^ before)[should_stay] & stick.of.format.color_mask)


def _telling_alphas(stick: Yardstick) -> Any:
    """A premultiplied colour fades with its alpha, and keeps its meaning only where that is whole."""
    return alphas(stick.of.src_format)[-1 if stick.of.src_format.premultiplied else 0 :]


def neutral(stick: Yardstick) -> tuple[str | None, bool | None]:
    """The solid colour that ideally changes nothing, and whether it changes nothing at any alpha where it should."""
    for name, share in _NEUTRALS.items():
        verdicts = [_is_neutral(one, share) for one in _some(stick)]
        if None not in verdicts:
            return name, all(verdicts)
    return None, None


def _is_neutral(stick: Yardstick, share: float) -> bool | None:
    of, dst = stick.of, opaque(stick.of.format, every_value(stick.of.format, (1, 1, -1), 5))
    slab = Slab(dst, source(of, greys(of.src_format, share), _telling_alphas(stick)))
    moves = np.zeros(slab.words[0].shape)
    for channel in stick.channels:
        d, s = dst.real(channel), slab.src.real(channel)._replace(colors=(np.float64(share),) * 3)
        moves += abs(stick.at(d, s) - d.c)
    return _stays(stick, slab, moves)


def keeps_same_color(stick: Yardstick) -> bool | None:
    """Whether a colour blended with itself stays the same, at every alpha and setting where ideally it does."""
    verdicts = [_keeps_same_color(one) for one in stick.settings]
    return None if verdicts[-1] is None else _all(verdicts)


def _keeps_same_color(stick: Yardstick) -> bool | None:
    of, dst = stick.of, opaque(stick.of.format, every_value(stick.of.format, (1, 1, -1), 5))
    slab = Slab(dst, source(of, same_colors(dst.colors, of.format, of.src_format), _telling_alphas(stick)))
    moves = np.zeros(slab.words[0].shape)
    for channel in stick.channels:
        d = dst.real(channel)
        moves += abs(stick.at(d, slab.src.real(channel)._replace(colors=d.colors)) - d.c)
    # A source of fewer bits lacks most of the destination's colours.
    shared = np.equal(same_colors(slab.src.colors, of.src_format, of.format), dst.colors).all(axis=0)
    return _stays(stick, slab, np.where(shared, moves, np.nan))


def drift(stick: Yardstick) -> tuple[float, str]:
    """The largest error in levels when the blend and its ideal each go on from their own last result, and of what."""
    some = _some(stick)
    tried = [f"{_GREYS} greys on {_GREYS} greys", *["at every alpha"] * bool(stick.of.src_format.alpha)]
    tried += [f"at {len(some)} settings"] * bool(stick.of.swept)
    return tidy(max(map(_drift, some))), f"after {_REPEATS} blends of one source (sampled: {', '.join(tried)})"


def _drift(stick: Yardstick) -> float:
    of, shares = stick.of, np.linspace(0, 1, _GREYS)
    front = source(of, greys(of.src_format, shares[None, :, None]), alphas(of.src_format).T)
    slab = Slab(opaque(of.format, greys(of.format, shares[:, None, None])), front)
    (results, src), d = slab.words, slab.dst.real(0)
    for _ in range(_REPEATS):
        results = of(results, src) | of.format.alpha
        colors = tuple(stick.at(d._replace(channel=channel), front.real(channel)) for channel in stick.channels)
        d = d._replace(colors=colors * (3 // len(colors)))
    reals = [d._replace(channel=channel) for channel in stick.channels]
    errors = [abs(value(results, of.format.colors[x.channel]) / x.max - x.c) for x in reals]
    return 255 * float(np.nanmax(errors, initial=0))
