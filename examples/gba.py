"""The Game Boy Advance's picture unit in its tiled modes: video memory and registers in, a `bgr555` frame out.

python examples/gba.py scene.npz frame.png

`vram` is 96 KB of uint8. `palette` and `oam` are 512 uint16 each. `registers` has a row of 43 uint16 for each line,
whose column is the register's address / 2, and whose BGnX and BGnY are that line's starting point.
Left out: the bitmap modes, mosaic, and the limit on the sprites of one line.
"""

import argparse

import numpy as np
from numba import njit

import inkblit as ib
from inkblit.ops import where

WIDTH, HEIGHT = 240, 160
DISPCNT, BGCNT, BGOFS, WINH, WINV, WININ, WINOUT, BLDCNT, BLDALPHA, BLDY = 0, 4, 8, 32, 34, 36, 37, 40, 41, 42
SPRITE_TILES = 0x10000
SPRITE_SIZES = np.array(
    [
        [(8, 8), (16, 16), (32, 32), (64, 64)],
        [(16, 8), (32, 8), (32, 16), (64, 32)],
        [(8, 16), (8, 32), (16, 32), (32, 64)],
    ]
)
SEMI_TRANSPARENT, WINDOW = 1, 2
ALPHA, BRIGHTEN, DARKEN = 1, 2, 3
EVERYTHING, EFFECTS = 0x3F, 0x20

# Colours have 15 bits. The 16th marks a layer's clear pixels, and a sprite's semi-transparent ones.
MARK = 0x8000

COPY = {"format": "bgr555", "mode": "directdraw.copy", "key": 0}
draw_text4 = ib.tilemap_function("gba4", "gba", blocks=(32, 32), **COPY)
draw_text8 = ib.tilemap_function("gba8", "gba", blocks=(32, 32), **COPY)
draw_affine = ib.tilemap_function("gba8", "byte", **COPY)
draw_sprite4 = ib.sprite_function("gba4", write_priority=True, **COPY)
draw_sprite8 = ib.sprite_function("gba8", write_priority=True, **COPY)


@njit(inline="always")
def bits(word, lowest, count=1):
    return np.int64(word) >> lowest & (1 << count) - 1


@njit(inline="always")
def signed(value, count):
    return bits(value, 0, count) - (bits(value, count - 1) << count)


@njit(inline="always")
def depth(priority, layer):
    """For the compositor, where higher is nearer. Among equals, sprites (layer -1) come first, then layers 0 to 3."""
    return 8 * (3 - priority) + 4 - layer


@njit(inline="always")
def draw_run(lines, top, n, vram, colors, registers):
    """Layer `n` from line `top` on, where its settings do not change. Returns its depth, or 0 if it is not shown."""
    now = registers[top]
    mode, control = bits(now[DISPCNT], 0, 3), now[BGCNT + n]
    is_text = mode == 0 or (mode == 1 and n < 2)
    is_affine = (mode == 1 and n == 2) or (mode == 2 and n >= 2)
    if not (bits(now[DISPCNT], 8 + n) and (is_text or is_affine)):
        return 0
    tiles, entries = vram[0x4000 * bits(control, 2, 2) : SPRITE_TILES], vram[0x800 * bits(control, 8, 5) :]
    size = bits(control, 14, 2)
    lines[:] = MARK
    if is_text:
        cells = 32 << (size & 1), 32 << (size >> 1)
        scroll = now[BGOFS + 2 * n], now[BGOFS + 2 * n + 1] + top
        if bits(control, 7):
            draw_text8(lines, tiles, colors, entries.view(np.uint16), cells, scroll)
        else:
            draw_text4(lines, tiles, colors, entries.view(np.uint16), cells, scroll)
    else:
        for y in range(len(lines)):
            matrix, cells = layer_matrix(registers, top + y, 8 * n), (16 << size, 16 << size)
            draw_affine(lines[y], tiles, colors, entries, cells, matrix=matrix, wrap=bits(control, 13))
    return depth(bits(control, 0, 2), n)


@njit(inline="always")
def layer_matrix(registers, y, at):
    x_start = signed(registers[y, at + 4] | registers[y, at + 5] << 16, 28)
    y_start = signed(registers[y, at + 6] | registers[y, at + 7] << 16, 28)
    return (signed(registers[y, at], 16), 0, x_start), (signed(registers[y, at + 2], 16), 0, y_start)


@njit(inline="always")
def settings(registers, y, n):
    return registers[y, DISPCNT], registers[y, BGCNT + n], registers[y, BGOFS + 2 * n], registers[y, BGOFS + 2 * n + 1]


@njit
def draw_layer(layer, n, vram, colors, registers):
    """A run of lines at a time, as that decodes each tile's entry once. Returns the layer's depth on each line."""
    depths, top = np.empty(HEIGHT, np.uint8), 0
    for y in range(1, HEIGHT + 1):
        if y == HEIGHT or settings(registers, y, n) != settings(registers, top, n):
            depths[top:y] = draw_run(layer[top:y], top, n, vram, colors, registers)
            top = y
    return depths


@njit(inline="always")
def sprite_matrix(parameters, size, box):
    """From the box's pixels to the sprite's. The console's own turns about the centres of both."""
    a, b, c, d = parameters
    x, y = box[0] // 2, box[1] // 2
    return (a, b, 128 * size[0] - a * x - b * y), (c, d, 128 * size[1] - c * x - d * y)


@njit(inline="always")
def draw_sprite(dst, depths, tiles, colors, oam, i, is_1d):
    first, second, third = oam[4 * i : 4 * i + 3]
    level = depth(bits(third, 10, 2), -1)
    is_8bpp, top = bits(first, 13), bits(first, 0, 8)
    at = signed(second, 9), top - 256 * (top >= HEIGHT)
    width, height = SPRITE_SIZES[bits(first, 14, 2), bits(second, 14, 2)]
    size, columns = (width, height), width // 8 if is_1d else 32 >> is_8bpp
    tiles, colors = tiles[32 * bits(third, 0, 10) :], colors[0 if is_8bpp else 16 * bits(third, 12, 4) :]
    if bits(first, 8):
        box = width << bits(first, 9), height << bits(first, 9)
        matrix = sprite_matrix(oam.view(np.int16)[16 * bits(second, 9, 5) + 3 :: 4][:4], size, box)
        if is_8bpp:
            draw_sprite8(dst, tiles, colors, at, size, columns, depths, level, matrix=matrix, box=box)
        else:
            draw_sprite4(dst, tiles, colors, at, size, columns, depths, level, matrix=matrix, box=box)
    elif not bits(first, 9):
        flip_x, flip_y = bits(second, 12), bits(second, 13)
        if is_8bpp:
            draw_sprite8(dst, tiles, colors, at, size, columns, depths, level, flip_x=flip_x, flip_y=flip_y)
        else:
            draw_sprite4(dst, tiles, colors, at, size, columns, depths, level, flip_x=flip_x, flip_y=flip_y)


@njit
def draw_sprites(layer, unseen, vram, colors, oam, control):
    """All as one layer. Returns the depth of each pixel, and the sprite window, whose colours go to `unseen`."""
    depths, window = np.zeros((HEIGHT, WIDTH), np.uint8), np.zeros((HEIGHT, WIDTH), np.uint8)
    tiles, marked = vram[SPRITE_TILES:], colors | np.uint16(MARK)
    for i in range(127 if bits(control, 12) else -1, -1, -1):  # among equals, the last one drawn stays
        kind, shape = bits(oam[4 * i], 10, 2), bits(oam[4 * i], 14, 2)
        dst, plane = (unseen, window) if kind == WINDOW else (layer, depths)
        if shape < len(SPRITE_SIZES):
            draw_sprite(dst, plane, tiles, marked if kind == SEMI_TRANSPARENT else colors, oam, i, bits(control, 6))
    return depths, window


@ib.compose_function("bgr555", layers=5, key=MARK)
def compose(layers, backdrop, edges0, edges1, sprite_window, inside, outside, control, weights, evy):
    shown = where(sprite_window, outside >> 8, outside)
    for edges, layer_set in ((edges1, inside >> 8), (edges0, inside)):
        shown = where((layers.x >= edges >> 8) & (layers.x < edges & 255), layer_set, shown)
    top, under = layers.top_two(backdrop, shown)

    effect = where(top.is_in(control) & (shown & EFFECTS != 0), control >> 6 & 3, 0)
    blends = under.is_in(control >> 8) & ((effect == ALPHA) | (top.color >= MARK))
    alpha = layers.blend("gba.alpha", under.color, top.color, eva=weights & 31, evb=weights >> 8 & 31)
    lighter = layers.blend("gba.brighten", 0, top.color, evy=evy & 31)
    darker = layers.blend("gba.darken", 0, top.color, evy=evy & 31)
    return where(blends, alpha, where(effect == BRIGHTEN, lighter, where(effect == DARKEN, darker, top.color))) & ~MARK


@njit
def window_edges(registers, w):
    """Those of window `w` on each line, which are 0 where it is off."""
    rows, y = registers[:, WINV + w], np.arange(HEIGHT)
    is_on = (registers[:, DISPCNT] >> 13 + w & 1 != 0) & (y >= rows >> 8) & (y < rows & 255)
    return registers[:, WINH + w] * is_on


@njit
def outer_sets(registers):
    """WINOUT as it applies: without a sprite window its set is the outside's, and with no window all is shown."""
    windows, sets = registers[:, DISPCNT] >> 13, registers[:, WINOUT]
    return np.where(windows & 4, sets, 0x101 * np.where(windows, sets & 255, EVERYTHING))


@njit(cache=True)
def render(vram, palette, oam, registers):
    vram, oam = np.ascontiguousarray(vram), np.ascontiguousarray(oam)
    frame, layers = np.empty((HEIGHT, WIDTH), np.uint16), np.empty((5, HEIGHT, WIDTH), np.uint16)
    colors = palette & np.uint16(MARK - 1)
    sprite_depths, sprite_window = draw_sprites(layers[4], frame, vram, colors[256:], oam, registers[0, DISPCNT])
    d0, d1, d2, d3 = [draw_layer(layers[n], n, vram, colors, registers) for n in range(4)]
    compose(
        frame,
        layers,
        (d0, d1, d2, d3, sprite_depths),
        colors[0],
        window_edges(registers, 0),
        window_edges(registers, 1),
        sprite_window,
        registers[:, WININ],
        outer_sets(registers),
        registers[:, BLDCNT],
        registers[:, BLDALPHA],
        registers[:, BLDY],
    )
    return frame


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scene", help="an .npz file with those four arrays")
    parser.add_argument("output", help="the picture to write")
    given = parser.parse_args()
    scene = np.load(given.scene)
    frame = render(scene["vram"], scene["palette"], scene["oam"], scene["registers"])
    ib.Surface(frame, "bgr555").save(given.output)


if __name__ == "__main__":
    main()
