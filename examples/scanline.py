"""A small console's picture unit, one scanline at a time in @njit. Writes an animated GIF."""

import argparse

import numpy as np
from art import circuit
from numba import njit
from PIL import Image

import inkblit as ib

WIDTH, HEIGHT, HORIZON = 240, 160, 64
FRAMES = 64
ONE = 1 << 16  # a texel, in fixed point
BACKDROP, SCENERY, FRONT = range(3)  # priorities

# The picture unit

LINE = np.dtype(
    [(name, np.int32) for name in ("backdrop", "scroll", "u", "v", "du", "dv", "fog", "left", "right", "shade", "fade")]
)
SPRITE = np.dtype([(name, np.int32) for name in ("number", "x", "y", "priority", "eva", "evb")])

blend_pixel = ib.pixel_function("gba.alpha", "bgr555")
blend_span = ib.span_function("gba.alpha", "bgr555")
darken_span = ib.span_function("gba.darken", "bgr555")


@njit
def draw_tiles(line, priorities, video, y, registers):
    for x in range(WIDTH):
        u = (x + registers.scroll) & 255
        index = video.tiles[video.tile_map[y >> 3, u >> 3], y & 7, u & 7]
        if index:
            line[x], priorities[x] = video.palette[index], SCENERY


@njit
def draw_floor(line, priorities, video, registers):
    texels = np.empty_like(line)
    for x in range(WIDTH):
        u, v = (registers.u + x * registers.du) >> 16, (registers.v + x * registers.dv) >> 16
        texels[x] = video.palette[video.floor[v & 511, u & 511]]
    blend_span(line, texels, 16 - registers.fog, registers.fog)  # the backdrop shows through as fog
    priorities[:] = SCENERY


@njit
def draw_sprite(line, priorities, video, y, sprite):
    shape = video.shapes[sprite.number]
    if 0 <= y - sprite.y < shape.shape[0]:
        for x in range(max(sprite.x, 0), min(sprite.x + shape.shape[1], WIDTH)):
            index = shape[y - sprite.y, x - sprite.x]
            if index and sprite.priority >= priorities[x]:
                line[x] = blend_pixel(line[x], video.palette[index], sprite.eva, sprite.evb)
                priorities[x] = sprite.priority


@njit
def draw_line(line, video, y, registers, sprites):
    line[:] = registers.backdrop
    priorities = np.full(WIDTH, BACKDROP, np.uint8)
    if y < HORIZON:
        draw_tiles(line, priorities, video, y, registers)
    else:
        draw_floor(line, priorities, video, registers)
    for sprite in sprites:
        draw_sprite(line, priorities, video, y, sprite)
    for outside in (line[: registers.left], line[registers.right :]):
        darken_span(outside, outside, registers.shade)
    darken_span(line, line, registers.fade)


@njit
def render(video, lines, sprites):
    frame = np.empty((HEIGHT, WIDTH), np.uint16)
    for y in range(HEIGHT):
        draw_line(frame[y], video, y, lines[y], sprites)
    return frame


# The game, where `time` runs from 0 to 1


def registers_at(time):
    """What a game would write between scanlines: a record for each."""
    lines, y = np.zeros(HEIGHT, LINE), np.arange(HEIGHT)
    lines["backdrop"] = circuit.sky(y)
    lines["scroll"] = np.where(y < 24, 512, 256) * time  # the clouds are nearer than the mountains

    # Mode 7: a lower line shows nearer ground, so it takes smaller steps. Places are complex numbers, u + vj.
    outward = np.exp(0.5j * np.pi * time)
    camera, right = 256 + 256j + circuit.RADIUS * outward, -outward * np.exp(0.15j)  # turned a little into the bend
    ahead = right * -1j
    scale = 24 / np.maximum(y - HORIZON + 5, 1)
    start, step = ONE * (camera + scale * (130 * ahead - WIDTH / 2 * right)), ONE * scale * right
    lines["u"], lines["v"], lines["du"], lines["dv"] = start.real, start.imag, step.real, step.imag
    lines["fog"] = 2 * np.interp(y - HORIZON, [0, 10, 36], [7, 4, 0]).round()

    # The window is a circle because its edges move on every line.
    radius = np.interp(time, [0.45, 0.66, 0.875, 0.88], [180, 46, 46, 180])
    half = np.sqrt(np.maximum(radius**2 - (y - 124) ** 2, 0)).clip(0, WIDTH / 2).round()
    lines["left"], lines["right"], lines["shade"] = WIDTH / 2 - half, WIDTH / 2 + half, 9
    lines["fade"] = round(np.interp(time, [0.76, 0.875, 1], [0, 16, 0]))
    return lines


def sprites_at(time):
    """Weights of 16 and 0 are solid. The sun is behind the scenery, and the shadow under the car, by priority."""
    wave = np.sin(2 * np.pi * time)
    x, bob = 96 + 8 * wave, 1.5 * np.sin(8 * np.pi * time)
    return np.array(
        [
            (circuit.CAR, x, 102 + bob, FRONT, 16, 0),
            (circuit.FLAME, x, 102 + bob, FRONT, 13 + 2 * bob, 16),
            (circuit.SHADOW, x, 120, SCENERY, 8, 8),
            (circuit.BALLOON, (60 - 288 * time) % 288 - 48, 14 + 5 * wave, SCENERY, 16, 0),
            (circuit.SUN, (216 - 288 * time) % 288 - 48, 16, BACKDROP, 16, 0),
        ],
        SPRITE,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", metavar="FILE", default="scanline.gif", help="default: %(default)s")
    output = parser.parse_args().output

    video, images = circuit.video(), []
    for time in np.arange(FRAMES) / FRAMES:
        frame = ib.Surface(render(video, registers_at(time), sprites_at(time)), "bgr555").upscale(2)
        images.append(Image.frombytes("RGB", frame.size, frame.tobytes("xrgb8888"), "raw", "BGRX"))
    images[0].save(output, save_all=True, append_images=images[1:], duration=60, loop=0, optimize=False)


if __name__ == "__main__":
    main()
