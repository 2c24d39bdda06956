"""pygame's own example game, as it is installed and with the changes that "Coming from pygame" shows."""

import collections
import importlib.util
import random
import types
import zlib
from pathlib import Path

import pytest

import inkblit as ib
from tests.docs.test_manual import blocks
from tests.processes import ROOT

pygame = pytest.importorskip("pygame")

GAME = Path(importlib.util.find_spec("pygame.examples.aliens").origin)
FRAMES = 300


def ported(source):
    (diff,) = blocks(ROOT / "docs" / "coming-from.md", "diff").values()
    old, new = ([line[1:].strip() for line in diff.splitlines() if line.startswith(sign)] for sign in "-+")
    for before, after in zip(old, new, strict=True):
        assert before in source
        source = source.replace(before, after)
    return source


def checksum():
    return zlib.crc32(pygame.image.tobytes(pygame.display.get_surface(), "RGB"))


def play(source, seed, record=checksum):
    """What `record` gives after each frame, and the score. The player sweeps to and fro, and keeps firing."""
    frames, game = [], {"__name__": "aliens", "__file__": str(GAME), "ib": ib}

    def flip():
        frames.append(record())
        if len(frames) == FRAMES:
            pygame.event.post(pygame.Event(pygame.QUIT))

    def keys():
        way = pygame.K_LEFT if len(frames) // 40 % 2 else pygame.K_RIGHT
        return collections.defaultdict(bool, {way: True, pygame.K_SPACE: len(frames) % 6 < 3})

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SDL_VIDEODRIVER", "dummy")
        patch.setenv("SDL_AUDIODRIVER", "dummy")
        patch.setattr(pygame.display, "flip", flip)
        patch.setattr(pygame.key, "get_pressed", keys)
        patch.setattr(pygame, "Clock", lambda: types.SimpleNamespace(tick=lambda rate: None))
        patch.setattr(pygame.time, "wait", lambda milliseconds: None)
        random.seed(seed)
        exec(compile(source, GAME, "exec"), game)
        try:
            game["main"]()
        finally:
            pygame.quit()
    return frames, game["SCORE"]


@pytest.mark.slow
def test_every_frame_is_pygames():
    source, different_frames, points = GAME.read_text(encoding="utf-8"), set(), 0
    for seed in range(6):
        expected, score = play(source, seed)
        assert play(ported(source), seed) == (expected, score), f"seed {seed}"
        different_frames.update(expected)
        points += score
    assert len(different_frames) > 500 and points > 5, "too little happened to prove anything"
