"""The Game Boy Color's picture unit, in plain Python: video memory and registers in, a `bgr555` frame out.

python examples/gbc.py scene.npz frame.png

`vram` is two banks of 8 KB, `palette` is 32 uint16 for the maps and then 32 for the sprites, and `oam` is 160 bytes.
`registers` has LCDC, SCY, SCX, WY and WX for each line.
"""

import argparse
import itertools

import numpy as np

import inkblit as ib

SIZE = WIDTH, HEIGHT = 160, 144
PRIORITIES_COUNT, SPRITES_ON, TALL_SPRITES, BACKGROUND_MAP, UNSIGNED_TILES, WINDOW_ON, WINDOW_MAP = range(7)
SPRITES, SPRITES_ON_A_LINE = 40, 10
X, Y = np.arange(WIDTH), np.arange(HEIGHT)[:, None]


def draw_map(screen, levels, vram, colors, lcdc, map_bit, scroll, shown):
    """`levels` becomes 1 where the index is not 0, or 2 if the entry also has its priority bit."""
    for is_high, is_unsigned in itertools.product((False, True), repeat=2):
        mask = shown & (lcdc[map_bit] == is_high) & (lcdc[UNSIGNED_TILES] == is_unsigned)
        if mask.any():
            memory, entries = (vram.ravel(), "gbc") if is_unsigned else (vram.ravel()[0x800:], "gbc_signed")
            tiles = ib.Tiles(memory, "gb", palette=colors, palette_format="bgr555")
            banks = vram[:, 0x1800:].reshape(2, 2, 32, 32)[:, int(is_high)]
            layer = ib.Tilemap(tiles, (8, 8), banks, SIZE, scroll=scroll, entries=entries)
            screen.blit(layer, mask=mask)
            screen.blit(layer, mask=mask, key=0, priority_plane=levels, priority=1, write_priority=True)


def draw_sprites(screen, levels, vram, colors, oam, lcdc):
    tops, lefts, numbers, flags = oam.reshape(SPRITES, 4).T.astype(int)
    rows = Y - (tops - 16)
    on_line = (rows >= 0) & (rows < np.where(lcdc[TALL_SPRITES], 16, 8))
    shown = on_line & (on_line.cumsum(axis=1) <= SPRITES_ON_A_LINE) & lcdc[SPRITES_ON]

    # The sprites first settle among themselves which has each pixel. Only then does that one meet the maps.
    tiles = ib.Tiles(vram, "gb", palette=colors, palette_format="bgr555")
    layer, winners = ib.Surface.new(SIZE, "bgr555"), np.zeros((HEIGHT, WIDTH), np.uint8)
    for i, is_tall in itertools.product(range(SPRITES), (False, True)):
        lines = shown[:, i, None] & (lcdc[TALL_SPRITES] == is_tall)
        if lines.any():
            first = (numbers[i] & 254 if is_tall else numbers[i]) + 512 * (flags[i] >> 3 & 1)
            layer.blit(
                tiles.sprite(first, (8, 16 if is_tall else 8)),
                (lefts[i] - 8, tops[i] - 16),
                flip_x=flags[i] >> 5 & 1,
                flip_y=flags[i] >> 6 & 1,
                palette_offset=4 * (flags[i] & 7),
                key=0,
                mask=lines,
                priority_plane=winners,
                priority=SPRITES - i,
                write_priority=True,
            )
    lowest_that_hides = np.append(0, 2 - (flags[::-1] >> 7))
    screen.blit(layer, mask=levels * lcdc[PRIORITIES_COUNT] < lowest_that_hides[winners])


def render(vram, palette, oam, registers):
    control, scy, scx, wy, wx = registers.T[..., None].astype(int)  # each is a column, with a value for each line
    lcdc, colors = [control >> bit & 1 == 1 for bit in range(7)], palette & 0x7FFF
    screen, levels = ib.Surface.new(SIZE, "bgr555"), np.zeros((HEIGHT, WIDTH), np.uint8)

    has_window = lcdc[WINDOW_ON] & (wy <= Y) & (wx <= 166)
    in_window = has_window & (wx - 7 <= X)
    window_row = has_window.cumsum(axis=0) - 1  # it counts only the lines on which the window was drawn
    draw_map(screen, levels, vram, colors[:32], lcdc, BACKGROUND_MAP, np.hstack([scx, scy]), ~in_window)
    draw_map(screen, levels, vram, colors[:32], lcdc, WINDOW_MAP, np.hstack([7 - wx, window_row - Y]), in_window)
    draw_sprites(screen, levels, vram, colors[32:], oam, lcdc)
    return screen.pixels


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
