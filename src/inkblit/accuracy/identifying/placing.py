"""Where a sprite landed in a screenshot, found without knowing the mode that drew it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from inkblit.accuracy.frames import Frame
from inkblit.accuracy.words import value

Position = tuple[int, int]
Box = tuple[slice, slice]

_PEAKS = 6
"""How many places each correlation proposes."""
_FITTED = 1 << 13
"""How many pixels decide between them."""


def overlap(position: Position, sprite: tuple[int, ...], screen: tuple[int, ...]) -> tuple[Box, Box]:
    """What a sprite of one shape covers on a screen of another, and the part of it that does."""
    top, left = position[::-1]
    rows, columns = (
        slice(max(start, 0), max(min(start + size, limit), start, 0))
        for start, size, limit in zip((top, left), sprite, screen, strict=True)
    )
    inside = slice(rows.start - top, rows.stop - top), slice(columns.start - left, columns.stop - left)
    return (rows, columns), inside


def find(back: Frame, front: Frame, after: Frame) -> Position:
    """The sprite may be partly off the screen, and other things may have changed too."""
    changed = (back.pixels ^ after.pixels) & back.format.color_mask != 0
    if not changed.any():
        raise ValueError("no colour differs between dst and result, so the source cannot be found")
    places = dict.fromkeys(_proposals(back, front, after, changed))
    # A clear border says where the sprite ends.
    bordered = front._replace(pixels=np.pad(front.pixels, 1))
    cover = np.pad(np.ones(front.pixels.shape, np.float32), 1)
    return max(places, key=lambda place: _evidence(back, bordered, cover, after, (place[0] - 1, place[1] - 1)))


def _alpha(front: Frame, words: np.ndarray) -> np.ndarray:
    mask = front.format.alpha
    return (words & mask).astype(np.float32) / mask if mask else np.ones(words.shape, np.float32)


def _brightness(frame: Frame, box: Box) -> Any:
    words = frame.pixels[box]
    return np.sum([value(words, f).astype(np.float32) / (1 << f.bits) for f in frame.format.colors], axis=0)


def _proposals(back: Frame, front: Frame, after: Frame, changed: np.ndarray) -> Iterator[Position]:
    """Where the change has the sprite's outline, or its texture."""
    rows, columns = (np.flatnonzero(changed.any(axis=axis)) for axis in (1, 0))
    box, whole = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1], np.s_[:, :]
    outline, texture = changed[box], _brightness(after, box) - _brightness(back, box)
    alpha, colors = _alpha(front, front.pixels), _brightness(front, whole)
    height, width = (-(-(x + y) // 64) * 64 for x, y in zip(outline.shape, alpha.shape, strict=True))
    for seen, templates in (outline, (np.ones_like(alpha), alpha > 0)), (texture, (alpha * colors, colors)):
        spectrum = np.fft.rfft2(seen.astype(np.float32), (height, width))
        for template in templates:
            product = np.fft.rfft2(template.astype(np.float32), (height, width)).conj() * spectrum
            product /= np.sqrt(abs(product)) + 1e-6  # evening out the spectrum sharpens the peaks
            scores = abs(np.fft.irfft2(product, (height, width))).ravel()
            for _ in range(_PEAKS):
                y, x = divmod(peak := int(scores.argmax()), width)
                scores[peak] = 0
                # A sprite that starts before the box has wrapped around.
                y, x = y - height * (y >= outline.shape[0]), x - width * (x >= outline.shape[1])
                yield int(columns[0]) + x, int(rows[0]) + y


def _evidence(back: Frame, front: Frame, cover: np.ndarray, after: Frame, position: Position) -> float:
    """How surely a sprite there explains the change, as the log of a likelihood ratio between two regressions.

    One knows only the destination. The other also has the products that blends are made of.
    """
    box, part = overlap(position, cover.shape, back.pixels.shape)
    rows, columns = cover[part].shape
    if not rows * columns:
        return -np.inf
    chosen = np.random.default_rng(0).choice(rows * columns, min(rows * columns, _FITTED), replace=False)
    at = np.unravel_index(chosen, (rows, columns))
    dst, src, result, inside = back.pixels[box][at], front.pixels[part][at], after.pixels[box][at], cover[part][at]
    alpha, total = inside * _alpha(front, src), 0.0
    for field, src_field in zip(back.format.colors, front.format.colors, strict=True):
        d, r = (value(words, field) / (1 << field.bits) for words in (dst, result))
        s, one = value(src, src_field) / (1 << src_field.bits), np.ones(d.size)
        products = [weight * term for weight in (inside, alpha) for term in (one, d, s, d * s, abs(d - s))]
        total += np.log(_unexplained(r, [one, d]) / _unexplained(r, [one, d, *products]))
    moved, one = ((dst ^ result) & back.format.color_mask != 0).astype(float), np.ones(dst.size)
    total += np.log(_unexplained(moved, [one]) / _unexplained(moved, [one, inside, alpha > 0]))
    return float(total * rows * columns)


def _unexplained(seen: np.ndarray, terms: list[np.ndarray]) -> float:
    """The variance that is left by the best sum of `terms`, down to that of rounding."""
    columns = np.array(terms, float)
    weights = np.linalg.lstsq(columns @ columns.T, columns @ seen)[0]
    return float(np.mean((seen - weights @ columns) ** 2)) + 1e-5
