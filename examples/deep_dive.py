"""A small game: pygame has the objects, the keys and the window, and inkblit draws.

Steer with the arrow keys and fire with the space bar. Until you do, it plays itself.
"""

import collections
import itertools
import random

import pygame
import window
from art import reef
from pygame import Vector2
from pygame.sprite import Group, Sprite

import inkblit as ib

SEA = pygame.Rect((0, 0), reef.SIZE)
GLOOM, FLAME, COLORS = "#20407c", "#ffa850", ["#ff78c8", "#60e8ff", "#b898ff", "#88ffb0"]


class Swimmer(Sprite):
    def __init__(self, group, image, position, angle, speed, color="white", scale=1.0):
        super().__init__(group)
        self.image, self.rect = image, image.get_frect(center=position)
        self.angle, self.speed, self.color, self.scale = angle, speed, pygame.Color(color), scale
        self.radius, self.age = 18 * scale, 0

    def update(self):
        self.rect.center += Vector2(self.speed, 0).rotate(-self.angle)
        self.age += 1

    def distance_to(self, other):
        return Vector2(self.rect.center).distance_to(other.rect.center)

    def turn_to(self, other, most):
        _, bearing = (Vector2(other.rect.center) - self.rect.center).as_polar()
        self.angle += pygame.math.clamp((180 - bearing - self.angle) % 360 - 180, -most, most)


class Spark(Swimmer):
    def update(self):
        super().update()
        self.speed, self.scale = self.speed * 0.93, self.scale * 0.95
        if self.scale < 0.15:
            self.kill()


class Game:
    def __init__(self):
        self.strokes = [reef.jellyfish(step / 12).to_pygame() for step in range(12)]
        self.torpedo, self.spark = reef.torpedo().to_pygame(), reef.glow(10).to_pygame()
        self.crew, self.jellies, self.torpedoes, self.sparks = Group(), Group(), Group(), Group()
        self.player = Swimmer(self.crew, reef.submarine().to_pygame(), (300, 330), 20, 0)
        self.random, self.score, self.is_demo = random.Random(4), 0, True

    def update(self, keys):
        self.steer(keys)
        while len(self.jellies) < 22 + self.score // 5:
            place = SEA.center + Vector2(self.random.uniform(560, 700), 0).rotate(self.random.uniform(0, 360))
            color, scale = self.random.choice(COLORS), self.random.uniform(0.7, 1.3)
            Swimmer(self.jellies, self.strokes[0], place, self.random.uniform(0, 360), 1.5 / scale, color, scale)
        for jelly in self.jellies:
            jelly.image = self.strokes[int(jelly.age / jelly.scale / 4) % len(self.strokes)]
            jelly.turn_to(self.player, 0.8)
        for torpedo in self.torpedoes:
            torpedo.turn_to(min(self.jellies, key=torpedo.distance_to), 3)
            Spark(self.sparks, self.spark, torpedo.rect.center, torpedo.angle, -1, FLAME, 0.7)
            if torpedo.age > 120:
                torpedo.kill()
        for group in (self.crew, self.jellies, self.torpedoes, self.sparks):
            group.update()
        self.collide()

    def steer(self, keys):
        player, turn = self.player, keys[pygame.K_LEFT] - keys[pygame.K_RIGHT]
        thrust, fires = keys[pygame.K_UP] - keys[pygame.K_DOWN], keys[pygame.K_SPACE]
        self.is_demo = self.is_demo and not (turn or thrust or fires)
        if self.is_demo:
            turn, thrust, fires = 0.2 * (player.age > 200), 0.15, player.age > 200
        player.angle += 3 * turn
        player.speed = 0.95 * player.speed + 0.2 * thrust
        player.rect.clamp_ip(SEA)
        if fires and player.age % 12 == 0:
            angle = player.angle + self.random.uniform(-40, 40)
            Swimmer(self.torpedoes, self.torpedo, player.rect.center, angle, 5).radius = 7

    def collide(self):
        touch = pygame.sprite.collide_circle
        shot = pygame.sprite.groupcollide(self.jellies, self.torpedoes, True, True, touch)
        stinging = pygame.sprite.spritecollide(self.player, self.jellies, True, touch)
        self.score = 0 if stinging else self.score + len(shot)
        for jelly, angle in itertools.product([*shot, *stinging], range(0, 360, 12)):
            Spark(self.sparks, self.spark, jelly.rect.center, angle, self.random.uniform(1, 6), jelly.color, 1.6)


class Camera:
    def __init__(self):
        self.seabed, self.glow, self.beam = reef.seabed(), reef.glow(120), reef.beam()
        self.frame, self.light = ib.Surface.new(SEA.size), ib.Surface.new(SEA.size, "argb8888")
        self.font = pygame.Font(size=30)

    def shoot(self, game):
        """Add up the lamps in a light map, tint the seabed with that, and draw the swimmers on top."""
        frame, light, player = self.frame, self.light, game.player
        lamps = [player, *game.jellies, *game.torpedoes]
        light.fill(GLOOM)
        light.blits(
            self.glow,
            [lamp.rect.center for lamp in lamps],
            "exact.add",
            scale=[lamp.radius / 18 for lamp in lamps],
            tint=[lamp.color for lamp in lamps],
            origin="center",
            opacity=170,
        )
        light.blit(self.beam, player.rect.center, "exact.add", origin=(0, self.beam.height / 2), angle=player.angle)
        frame.blit(self.seabed, tint=ib.Plane(light.pixels))

        self.draw(game.sparks, "exact.add")
        self.draw([*game.torpedoes, *game.jellies, player], "exact.over")
        words = "Arrows steer, space fires" if game.is_demo else f"Score {game.score}"
        text = self.font.render(words, True, "white")
        frame.blits(text, [(22, 20), (20, 18)], tint=["black", "#fff0c8"])
        return frame

    def draw(self, swimmers, mode):
        self.frame.blits(
            [(each.image, each.rect.center) for each in swimmers],
            mode=mode,
            angle=[each.angle for each in swimmers],
            scale=[each.scale for each in swimmers],
            tint=[each.color for each in swimmers],
            origin="center",
            filter="linear",
        )


def loading_screen(steps):
    """Passes on the steps of `ib.warm`. pygame draws this, since inkblit is still compiling."""
    display, label = pygame.display.get_surface(), pygame.Font(size=30).render("Diving...", True, "white")
    for done, step in enumerate(steps):
        if pygame.event.get(pygame.QUIT):
            raise SystemExit
        bar = pygame.Rect(0, 0, 400, 8).move_to(center=display.get_rect().center)
        display.fill(GLOOM)
        display.blit(label, label.get_rect(midbottom=(bar.centerx, bar.top - 16)))
        display.fill("black", bar)
        display.fill(FLAME, (bar.topleft, (bar.width * done / len(steps), bar.height)))
        pygame.display.flip()
        yield step


def play(frames):
    screen, clock = ib.Surface(pygame.display.set_mode(SEA.size, pygame.RESIZABLE)), pygame.Clock()
    pygame.display.set_caption("Deep dive")
    formats = ["xrgb8888", "argb8888", screen.format]  # the frame's, the light map's and the window's
    ib.warm(["exact.over", "exact.add"], formats, src_formats=["argb8888"], progress=loading_screen)
    game, camera = Game(), Camera()
    for _ in itertools.islice(itertools.count(), frames):
        if any(event.type == pygame.QUIT for event in pygame.event.get()):
            break
        camera.shoot(game).resize(out=screen, fit="contain", filter="linear")
        pygame.display.flip()
        game.update(pygame.key.get_pressed())
        clock.tick(window.RATE)


def photograph(seconds, path):
    game, no_keys = Game(), collections.defaultdict(bool)
    for _ in range(round(seconds * window.RATE)):
        game.update(no_keys)
    Camera().shoot(game).save(path)


if __name__ == "__main__":
    args = window.arguments("Deep dive")
    pygame.font.init()
    if args.output:
        photograph(args.at, args.output)
    else:
        play(args.frames)
