"""The public call, and the order in which it widens its search."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, Literal, Unpack

from inkblit import engines
from inkblit.accuracy.arguments import SweptOptions
from inkblit.accuracy.frames import Picture
from inkblit.accuracy.identifying.candidates import tinted, untinted
from inkblit.accuracy.identifying.evidence import Candidate, Evidence, Formula
from inkblit.accuracy.identifying.matches import Matches
from inkblit.accuracy.identifying.scene import Scene
from inkblit.accuracy.identifying.search import Search, nearest, search
from inkblit.accuracy.routines import Function, find_blend
from inkblit.accuracy.subject import KEYS
from inkblit.drawing.arguments import Progress
from inkblit.formats import Format
from inkblit.mode import Mode


def identify(
    dst: Picture,
    src: Picture,
    result: Picture,
    *,
    position: tuple[int, int] | Literal["find"] | None = None,
    format: Format | str | None = None,
    src_format: Format | str | None = None,
    modes: Mode | str | Function | Iterable[Mode | str | Function] | None = None,
    progress: Progress | None = None,
    **known: Unpack[SweptOptions],
) -> Matches:
    """Find the modes and options that turn `dst` and `src` into `result`: arrays, surfaces, images or files.

    A source of another size is searched for, unless `position` says where it lay. `modes` limits the search to
    names, patterns such as `"kirikiri.*"`, and modes and functions of your own. Options that you give are taken as
    known, and leave only the modes that have them.
    """
    given: dict[str, Any] = dict(known)
    candidates, scene = _candidates(modes, given), Scene((dst, src, result), format, src_format, position)
    given = {name: value for name, value in given.items() if not _is_open(value)}
    misses = []
    for cases, how, with_alpha in _attempts(scene, candidates):
        if not with_alpha:
            cases = [(each, replace(evidence, mask=evidence.format.color_mask)) for each, evidence in cases]
        matches = search(cases, how, given, progress)
        if matches.fits:
            break
        misses.append((with_alpha, matches))
    else:
        matches = nearest([match for alike, matches in misses if alike == with_alpha for match in matches])
    matches.alpha_compared, matches.position = with_alpha, scene.position
    return matches


def _is_open(value: object) -> bool:
    return isinstance(value, range) or (isinstance(value, str) and value == "all")


def _candidates(wanted: Any, known: dict[str, Any]) -> list[Candidate]:
    if wanted is None or isinstance(wanted, Mode | str) or callable(wanted):
        wanted = ["*" if wanted is None else wanted]
    found: list[Candidate] = []
    for each in wanted:
        blends = engines.modes_like(each) if isinstance(each, Mode | str) else [find_blend(each)]
        found += [blend if isinstance(blend, Mode) else Formula.of(blend, known) for blend in blends]
    having = [each for each in dict.fromkeys(found) if known.keys() <= {*each.options, *KEYS}]
    if not having:
        raise ValueError(f"none of the modes takes {' and '.join(map(repr, known))}" if found else "modes is empty")
    return having


def _attempts(
    scene: Scene, candidates: list[Candidate]
) -> Iterator[tuple[list[tuple[Candidate, Evidence]], Search, bool]]:
    """Each search in turn, and whether it compares alpha. A screenshot loses whatever alpha the engine wrote."""
    cases = [(each, scene.evidence(each)) for each in candidates]
    with_alpha = not (scene.back.format.alpha and scene.back.opaque and scene.after.opaque)
    if not (with_alpha or scene.after.from_file):
        yield cases, untinted, True
    yield cases, untinted, with_alpha
    for premultiplied in scene.premultiplied(candidates):
        yield premultiplied, untinted, with_alpha
    yield cases, tinted, with_alpha
