"""The three pictures that `identify` is given, cut to where the source lay, as evidence for each candidate."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np

from inkblit.accuracy.frames import Frame, Picture, check_shapes, frame
from inkblit.accuracy.identifying.evidence import Candidate, Evidence, distinct
from inkblit.accuracy.identifying.placing import Position, find, overlap
from inkblit.accuracy.subject import subject
from inkblit.accuracy.words import meaningful_bits, value
from inkblit.arrays import usual_src_format
from inkblit.engines import find_mode
from inkblit.engines.premultiplied import expects_premultiplied
from inkblit.formats import Field, Format, find_format
from inkblit.mode import Mode
from inkblit.options import whole_number

_PREMULTIPLIERS = ("pillow.premultiply", "pygame.premul_alpha", "kirikiri.premultiply")
"""The first rounds to nearest, as most libraries do."""
_FAR = 1 << 31


class Scene:
    def __init__(
        self,
        pictures: tuple[Picture, Picture, Picture],
        format: Format | str | None,
        src_format: Format | str | None,
        position: Position | Literal["find"] | None,
    ) -> None:
        dst, src, result = pictures
        back = frame("dst", dst, format)
        after = frame("result", result, back.format)
        if src_format is None and isinstance(src, np.ndarray) and src.dtype == back.format.dtype:
            front = frame("src", src, usual_src_format(back.format))
        else:
            front = frame("src", src, src_format)
        check_shapes(dst=back, result=after)
        check_shapes(src=front)
        self.position, (self.back, self.front, self.after) = _placed(back, front, after, position)
        if np.array_equal(self.back.pixels, self.after.pixels):
            raise ValueError("dst and result are the same where the source lay, so nothing shows how it was drawn")
        self._pixels = distinct(self.back.pixels, self.front.pixels, self.after.pixels, back.format.color_mask)
        # What a bare array of 16 bits holds depends on the mode.
        stated = src_format is not None or (format is not None and back.format.bits == 16)
        self._bare = _is_bare(dst) and format is None, _is_bare(src) and not stated

    def evidence(self, candidate: Candidate) -> Evidence:
        mode = candidate if isinstance(candidate, Mode) else None
        format, src_format = (
            find_format(mode.format16) if mode and bare else seen.format
            for bare, seen in zip(self._bare, (self.back, self.front), strict=True)
        )
        mask = meaningful_bits(None if self.after.from_file else mode, format)
        return Evidence(*self._pixels, format, src_format, mask)

    def premultiplied(self, candidates: list[Candidate]) -> Iterator[list[tuple[Candidate, Evidence]]]:
        """The candidates that can take a premultiplied source, with each way in which it may have become so."""
        format, src = self.front.format, self._pixels[1]
        if format.premultiplied or sum(format.masks) != 0xFFFFFFFF or self.front.opaque:
            return
        alpha = value(src, Field.of(format.alpha))
        sources = {"already": src} if all((value(src, field) <= alpha).all() for field in format.colors) else {}
        sources |= {name: subject(find_mode(name), format, format, {}).reference(src, src) for name in _PREMULTIPLIERS}
        format_as_used = replace(format, premultiplied=True)
        for how, words in sources.items():
            # The other candidates have seen the source as it is.
            able = [each for each in candidates if _reads_format(each) or (how != "already" and _may_expect(each))]
            yield [
                (each, replace(self.evidence(each), src=words, premultiplied=how, src_format=format_as_used))
                for each in able
            ]


def _reads_format(candidate: Candidate) -> bool:
    return candidate.name.startswith("exact.")


def _may_expect(candidate: Candidate) -> bool:
    is_built_in = isinstance(candidate, Mode) and "." in candidate.name
    return not is_built_in or (isinstance(candidate, Mode) and expects_premultiplied(candidate))


def _is_bare(picture: Picture) -> bool:
    return isinstance(picture, np.ndarray) and picture.itemsize == 2


def _placed(back: Frame, front: Frame, after: Frame, position: object) -> tuple[Position, list[Frame]]:
    """The position, and the pictures cut to the source."""
    if position is None and front.pixels.shape == back.pixels.shape:
        return (0, 0), [back, front, after]
    if back.pixels.ndim != 2 or front.pixels.ndim != 2:
        shapes = f"{front.pixels.shape} and {back.pixels.shape}"
        raise ValueError(f"to be placed, src and dst need a height and a width, but their shapes are {shapes}")
    if position is None or (isinstance(position, str) and position == "find"):
        position = find(back, front, after)
    if not isinstance(position, tuple | list | np.ndarray) or len(position) != 2:
        raise TypeError(f"position must be (x, y) or 'find', not {position!r}")
    x, y = (whole_number("each part of position", part, -_FAR, _FAR) for part in position)
    box, part = overlap((x, y), front.pixels.shape, back.pixels.shape)
    if not back.pixels[box].size:
        raise ValueError(f"at {(x, y)} the source lies outside dst")
    cuts = (back, box), (front, part), (after, box)
    return (x, y), [whole._replace(pixels=whole.pixels[cut]) for whole, cut in cuts]
