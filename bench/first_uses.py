"""Call `ib.warm`, and then use each feature once. Prints the seconds of each as JSON."""

import json
import os
from time import perf_counter

import numpy as np

os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
import pygame

import inkblit as ib
from bench.content import VGA, ball, noise, scattered

screen, art = ib.Surface(pygame.Surface(VGA, depth=32)), ib.Surface(ball((64, 64)))
image, rect, places = pygame.Surface((32, 32), pygame.SRCALPHA), pygame.Rect(5, 5, 32, 32), scattered(100, VGA, 64)
levels, cells = noise(VGA).astype(np.uint8), np.arange(64).reshape(8, 8)
indexed, frame = ib.Surface(levels, palette=noise((256, 1))[0]), ib.Surface(noise(VGA))
TURN = [[0.8, -0.6, 0], [0.6, 0.8, 0]]


def batch():
    draws = ib.Batch()
    draws.fill("navy")
    draws.blit(image, rect)
    draws.blits(art, places)
    screen.draw(draws)


FEATURES = {
    "blit": lambda: screen.blit(art),
    "pygame Surface": lambda: screen.blit(image, rect),
    "pairs": lambda: screen.blits([(image, rect)] * 100),
    "a few pairs": lambda: screen.blits([(image, rect)] * 3),
    "lists of numbers": lambda: screen.blits([(image, rect)] * 2, angle=[1, 2], tint=[(1, 2, 3)] * 2),
    "keyed linear turn": lambda: screen.blit(art, (99, 99), angle=30, filter="linear", key=0),
    "blits": lambda: screen.blits(art, places, opacity=np.arange(100)),
    "threads": lambda: [screen.blit(frame) for _ in range(8)],
    "opacity": lambda: screen.blit(art, opacity=100),
    "flip": lambda: screen.blit(art, flip_x=True, flip_y=True),
    "key": lambda: screen.blit(art, key=0),
    "tint": lambda: screen.blit(art, tint="orange"),
    "turn": lambda: screen.blit(art, (99, 99), angle=30, scale=1.5, origin="center"),
    "linear turn": lambda: screen.blit(art, (99, 99), angle=30, filter="linear"),
    "Plane": lambda: screen.blit(frame, opacity=ib.Plane(levels)),
    "mask": lambda: screen.blit(frame, mask=levels > 99),
    "palette": lambda: screen.blit(indexed, key=0),
    "freeze": lambda: screen.blit(ib.Surface(np.pad(art.pixels, 99)).freeze()),
    "fill": lambda: screen.fill("navy"),
    "translucent fill": lambda: screen.fill((0, 0, 0, 99), mode="exact.over"),
    "scroll": lambda: screen.blit(screen, (0, 1)),
    "Batch": batch,
    "Tilemap": lambda: screen.blit(ib.Tilemap(art, (8, 8), cells, VGA)),
    "Affine": lambda: screen.blit(ib.Affine(art, TURN, VGA, wrap=True)),
    "Affine of a Tilemap": lambda: screen.blit(ib.Affine(ib.Tilemap(art, (8, 8), cells, VGA), TURN, VGA)),
    "upscale": lambda: art.upscale(3),
    "resize": lambda: screen.resize((800, 600)),
    "linear resize": lambda: screen.resize((800, 450), filter="linear", fit="contain"),
    "linear shrink": lambda: screen.resize((200, 150), filter="linear"),
    "convert": lambda: art.convert("xrgb8888"),
    "to_array": lambda: screen.to_array("RGB"),
    "to_pygame": lambda: art.to_pygame(),
}


def seconds(call):
    start = perf_counter()
    call()
    return perf_counter() - start


if __name__ == "__main__":
    steps = {"warm": lambda: ib.warm("exact.over", "xrgb8888"), **FEATURES}
    print(json.dumps({name: seconds(step) for name, step in steps.items()}))
