"""A user's program, for mypy alone. Each `type: ignore` is an error that mypy must find."""

from typing import assert_type

import numpy as np
import pygame
from rich.progress import track

import inkblit as ib


class Ship:
    image: pygame.Surface
    rect: pygame.Rect


def accepted(window: pygame.Surface, image: pygame.Surface, ships: list[Ship]) -> None:
    screen, batch = ib.Surface(window), ib.Batch()
    rect, real_rect = pygame.Rect(0, 0, 8, 8), pygame.FRect(0, 0, 8, 8)
    point, red = pygame.Vector2(1, 2), pygame.Color("red")

    screen.blit(image, rect, area=rect, opacity=128)
    screen.blit(image, real_rect, area=real_rect, key=red)
    screen.blit(image, point, angle=30.5, origin=point, tint=red)
    screen.blit(image, rect.center, opacity=ib.Plane(np.zeros((8, 8), np.uint8)))
    screen.blits([(s.image, s.rect) for s in ships])
    screen.blits([(s.image, s.rect, rect) for s in ships], mode="exact.screen")
    screen.blits([s.image for s in ships], [s.rect for s in ships], opacity=[255 for _ in ships])
    screen.blits(image, np.zeros((9, 2)), angle=np.zeros(9), origin="center")
    screen.fill(red, rect)
    screen.fill((1, 2, 3), real_rect, "exact.over", opacity=np.uint8(3))
    batch.blits((s.image, s.rect) for s in ships)
    batch.blit(ib.Tilemap(image, (8, 8), [[0]], rect.size, scroll=point), point)
    batch.blit(ib.Affine.rotozoom(image, 30))
    ib.Surface.new(window.get_size(), color=red).subsurface(rect)
    ib.warm(progress=track)

    assert_type(screen.tobytes(), bytes)
    assert_type(screen.tobytes(out=bytearray(4)), bytearray)
    assert_type(screen.to_pygame(), pygame.Surface)
    assert_type(ib.pixel_function("gba.darken", "bgr555", evy=8)(0, 1), int)
    assert_type(ib.accuracy.measure("exact.over", opacity=3, progress=track).max_error, float)


def rejected(screen: ib.Surface, row: np.ndarray) -> None:
    screen.blit(screen, opactiy=3)  # type: ignore[call-arg]
    screen.blits(screen, [(0, 0)], opactiy=3)  # type: ignore[call-arg]
    screen.fill(0, opactiy=3)  # type: ignore[call-arg]
    ib.Batch().blit(screen, opactiy=3)  # type: ignore[call-arg]
    ib.blend(row, row, opactiy=3)  # type: ignore[call-arg]
    ib.blend(row, row, angle=3)  # type: ignore[call-arg]
    ib.span_function("exact.over", "rgb565", opactiy=3)  # type: ignore[call-arg]
    ib.accuracy.measure("exact.over", opactiy=3)  # type: ignore[call-arg]
    screen.blit(screen, opacity=0.5)  # type: ignore[arg-type]
    screen.blit(screen, filter="cubic")  # type: ignore[arg-type]
    screen.blit(screen, "exact.over")  # type: ignore[arg-type]
    screen.blit("ship.png")  # type: ignore[arg-type]
    ib.Sruface(row)  # type: ignore[attr-defined]
