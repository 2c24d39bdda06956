"""A GBA frame as one would write it in Numba alone, a pixel at a time. The tests also compare the example with it."""

import numpy as np
from numba import njit

WIDTH, HEIGHT, CLEAR, SPRITE, BACKDROP = 240, 160, -1, 4, 5
WIDTHS = np.array([[8, 16, 32, 64], [16, 32, 32, 64], [8, 8, 16, 32]])
HEIGHTS = np.array([[8, 16, 32, 64], [8, 8, 16, 32], [16, 32, 32, 64]])


@njit(inline="always")
def texel(vram, tile_at, x, y, is_8bpp):
    if is_8bpp:
        return np.int64(vram[tile_at + 8 * y + x])
    return np.int64(vram[tile_at + 4 * y + (x >> 1)]) >> 4 * (x & 1) & 15


@njit
def text_line(line, vram, palette, control, scroll_x, v):
    tiles, map_at, is_8bpp = 0x4000 * (control >> 2 & 3), 0x800 * (control >> 8 & 31), control >> 7 & 1
    width, height = 256 << (control >> 14 & 1), 256 << (control >> 15)
    v &= height - 1
    for x in range(WIDTH):
        u = (x + scroll_x) & (width - 1)
        at = map_at + 2 * (1024 * ((u >> 8) + (v >> 8) * (width >> 8)) + 32 * (v >> 3 & 31) + (u >> 3 & 31))
        entry = np.int64(vram[at]) | np.int64(vram[at + 1]) << 8
        tile_at = tiles + (entry & 1023) * (32 << is_8bpp)
        across, down = u & 7 ^ 7 * (entry >> 10 & 1), v & 7 ^ 7 * (entry >> 11 & 1)
        index = texel(vram, tile_at, across, down, is_8bpp) if tile_at < 0x10000 else 0
        line[x] = palette[index + (0 if is_8bpp else 16 * (entry >> 12))] & 0x7FFF if index else CLEAR


@njit
def affine_line(line, vram, palette, control, r):
    tiles, map_at, side = 0x4000 * (control >> 2 & 3), 0x800 * (control >> 8 & 31), 128 << (control >> 14)
    start_x, start_y = (r[4] | r[5] << 16) << 36 >> 36, (r[6] | r[7] << 16) << 36 >> 36
    pa, pc = np.int16(r[0]), np.int16(r[2])
    for x in range(WIDTH):
        u, v, index = (start_x + pa * x) >> 8, (start_y + pc * x) >> 8, 0
        if control >> 13 & 1:
            u, v = u & (side - 1), v & (side - 1)
        if 0 <= u < side and 0 <= v < side:
            index = texel(vram, tiles + 64 * vram[map_at + (v >> 3) * (side >> 3) + (u >> 3)], u & 7, v & 7, 1)
        line[x] = palette[index] & 0x7FFF if index else CLEAR


@njit
def sprite_line(line, priorities, semi, window, vram, palette, oam, is_1d, y):
    for i in range(128):
        first, second, third = oam[4 * i], oam[4 * i + 1], oam[4 * i + 2]
        is_affine, double, is_8bpp = first >> 8 & 1, first >> 9 & 1, first >> 13 & 1
        if (double and not is_affine) or first >> 14 == 3:
            continue
        width, height = WIDTHS[first >> 14, second >> 14], HEIGHTS[first >> 14, second >> 14]
        left, row = (second & 511) - 512 * (second >> 8 & 1), y - (first & 255) + 256 * (first & 255 >= HEIGHT)
        if not 0 <= row < height << double:
            continue
        pitch, kind, priority, m = (
            width >> 3 << is_8bpp if is_1d else 32,
            first >> 10 & 3,
            third >> 10 & 3,
            second >> 9 & 31,
        )
        a, b, c, d = oam[16 * m + 3 : 16 * m + 16 : 4]
        for x in range(max(left, 0), min(left + (width << double), WIDTH)):
            if is_affine:
                p, q = x - left - (width << double >> 1), row - (height << double >> 1)
                u = ((np.int16(a) * p + np.int16(b) * q) >> 8) + width // 2
                v = ((np.int16(c) * p + np.int16(d) * q) >> 8) + height // 2
            else:
                u = width - 1 - (x - left) if second >> 12 & 1 else x - left
                v = height - 1 - row if second >> 13 & 1 else row
            tile_at = 0x10000 + 32 * ((third & 1023) + (v >> 3) * pitch + (u >> 3 << is_8bpp))
            if not (0 <= u < width and 0 <= v < height and tile_at + (32 << is_8bpp) <= len(vram)):
                continue
            index = texel(vram, tile_at, u & 7, v & 7, is_8bpp)
            if index and kind == 2:
                window[x] = True
            elif index and priority < priorities[x]:
                line[x] = palette[256 + index + (0 if is_8bpp else 16 * (third >> 12))] & 0x7FFF
                priorities[x], semi[x] = priority, kind == 1


@njit(inline="always")
def mixed(top, under, top_weight, under_weight):
    color = 0
    for shift in (0, 5, 10):
        color |= min(((top >> shift & 31) * top_weight + (under >> shift & 31) * under_weight) >> 4, 31) << shift
    return color


@njit
def finish_line(out, lines, sprite_priorities, semi, sprite_window, backdrop, r, y):
    control, blend = r[0], r[40]
    eva, evb, evy = min(r[41] & 31, 16), min(r[41] >> 8 & 31, 16), min(r[42] & 31, 16)
    on0, on1 = control >> 13 & 1 and r[34] >> 8 <= y < r[34] & 255, control >> 14 & 1 and r[35] >> 8 <= y < r[35] & 255
    for x in range(WIDTH):
        shown = r[37] if control >> 13 else 63
        if on0 and r[32] >> 8 <= x < r[32] & 255:
            shown = r[36]
        elif on1 and r[33] >> 8 <= x < r[33] & 255:
            shown = r[36] >> 8
        elif control >> 15 and sprite_window[x]:
            shown = r[37] >> 8
        top, top_layer, top_priority, under, under_layer, under_priority = backdrop, BACKDROP, 4, backdrop, 6, 5
        for n in (SPRITE, 0, 1, 2, 3):
            if lines[n, x] != CLEAR and shown >> n & 1:
                priority = sprite_priorities[x] if n == SPRITE else r[4 + n] & 3
                if priority < top_priority:
                    under, under_layer, under_priority = top, top_layer, top_priority
                    top, top_layer, top_priority = lines[n, x], n, priority
                elif priority < under_priority:
                    under, under_layer, under_priority = lines[n, x], n, priority
        effect = blend >> 6 & 3 if shown & 32 and blend >> top_layer & 1 else 0
        if (blend >> 8 & 63) >> under_layer & 1 and (effect == 1 or (top_layer == SPRITE and semi[x])):
            top = mixed(top, under, eva, evb)
        elif effect >= 2:
            top = mixed(top, 0x7FFF if effect == 2 else 0, 16 - evy, evy)
        out[x] = top


@njit
def render(vram, palette, oam, registers):
    frame, lines = np.empty((HEIGHT, WIDTH), np.uint16), np.empty((5, WIDTH), np.int64)
    priorities, semi, window = np.empty(WIDTH, np.int64), np.empty(WIDTH, np.bool_), np.empty(WIDTH, np.bool_)
    palette, oam, registers = palette.astype(np.int64), oam.astype(np.int64), registers.astype(np.int64)
    for y in range(HEIGHT):
        r = registers[y]
        lines[:], priorities[:], window[:], mode = CLEAR, 4, False, r[0] & 7
        for n in range(4):
            if r[0] >> 8 + n & 1 and (mode == 0 or (mode == 1 and n < 2)):
                text_line(lines[n], vram, palette, r[4 + n], r[8 + 2 * n], r[9 + 2 * n] + y)
            elif r[0] >> 8 + n & 1 and ((mode == 1 and n == 2) or (mode == 2 and n >= 2)):
                affine_line(lines[n], vram, palette, r[4 + n], r[8 * n :])
        if r[0] >> 12 & 1:
            sprite_line(lines[SPRITE], priorities, semi, window, vram, palette, oam, r[0] >> 6 & 1, y)
        finish_line(frame[y], lines, priorities, semi, window, palette[0] & 0x7FFF, r, y)
    return frame
