"""What each shortcut gains, against the same call with `INKBLIT_SHORTCUTS=0`."""

from functools import partial
from types import SimpleNamespace

import pytest

import inkblit as ib
from bench import scenes
from bench.content import CONTENT, FULL_HD, VGA, ball, noise, scattered, screen, small_shapes, sprites, surface
from bench.race import Heat, Peer
from inkblit.drawing import hiding, shortcuts


def small_blit():
    return partial(screen(VGA, "xrgb8888").blit, surface(ball((16, 16))), (33, 41))


def few_pairs():
    art = surface(ball((16, 16)))
    return partial(screen(VGA, "xrgb8888").blits, [(art, (20 * n, 41)) for n in range(6)])


def turned_spans():
    return partial(screen(VGA, "xrgb8888").blit, surface(noise((200, 200))), (320, 240), angle=30, origin="center")


def small_blend():
    dst = screen((16, 16), "argb8888").pixels
    return partial(ib.blend, dst, ball((16, 16)), out=dst)


def large_blend():
    return partial(ib.blend, screen(VGA, "xrgb8888").pixels, CONTENT["noise"](VGA), format="xrgb8888")


def alpha_cases():
    return partial(screen(FULL_HD, "xrgb8888").blit, surface(CONTENT["pixel art"](FULL_HD)), mode="exact.over")


def sorted_vectors():
    return partial(screen(FULL_HD, "xrgb8888").blit, surface(small_shapes(FULL_HD)), mode="exact.multiply")


def copy_in_place():
    return partial(screen(FULL_HD, "xrgb8888").blit, screen(FULL_HD, "xrgb8888"), mode="directdraw.copy", flip_x=True)


def transposer():
    """Added, since a copy would be fetched in place too."""
    turned = ib.Surface(noise(FULL_HD[::-1]).T, "xrgb8888")
    return partial(screen(FULL_HD, "xrgb8888").blit, turned, mode="directdraw.additive")


def sparse_layer(frozen=True):
    layer = surface(sprites(FULL_HD, share=0.05))
    return partial(screen(FULL_HD, "xrgb8888").blit, layer.freeze() if frozen else layer)


def scroll():
    dst = screen(FULL_HD, "xrgb8888")
    return partial(dst.blit, dst, (0, 1), "directdraw.copy")


def painter():
    cells, tiles = noise((256, 256)) % 256, screen((128, 128), "xrgb8888")
    return partial(screen(FULL_HD, "xrgb8888").blit, ib.Tilemap(tiles, (8, 8), cells, FULL_HD, scroll=(3, 5)))


def deep_crowd():
    return partial(screen(FULL_HD, "xrgb8888").blits, surface(ball((64, 64))), scattered(10_000, FULL_HD, 64))


def hidden_layers():
    batch = ib.Batch()
    for layer, position in scenes.parallax():
        batch.blit(layer, position)
    return partial(screen(FULL_HD, "xrgb8888").draw, batch)


def unhidden(make):
    """With the other shortcuts on, or the kernel's cases would count as this one's gain."""
    draw = prepared(True, make)

    def call():
        hiding.shortcuts = SimpleNamespace(enabled=False)
        try:
            draw()
        finally:
            hiding.shortcuts = shortcuts

    return call


JOBS = {
    small_blit: "The inline call for a small `blit`",
    few_pairs: "The inline call for six pairs",
    turned_spans: "The spans of a turned sprite",
    small_blend: "`blend` of small contiguous arrays",
    large_blend: "`blend` of a frame into a new array",
    alpha_cases: "A kernel's cases for clear and solid pixels",
    sorted_vectors: "Sorting the vectors of small shapes by case",
    copy_in_place: "Fetching a copy in place",
    transposer: "The transposer",
    sparse_layer: "The runs of a frozen layer",
    scroll: "A scroll with no copy",
    painter: "Painting tiles with no scratch block",
    deep_crowd: "Leaving out hidden pixels in a crowd",
    hidden_layers: "Leaving out hidden rows of layers",
}


def switched(enabled, call):
    before, shortcuts.enabled = shortcuts.enabled, enabled
    try:
        return call()
    finally:
        shortcuts.enabled = before


def prepared(enabled, make):
    """Each side has surfaces of its own, as a surface remembers routines that were chosen by the switch."""
    return partial(switched, enabled, switched(enabled, make))


@pytest.mark.parametrize("make", JOBS)
def test_shortcut(contest, make):
    others = {"shortcuts off": prepared(False, make)}
    if make is sparse_layer:  # or the kernel's cases would count as this one's gain
        others["not frozen"] = prepared(True, partial(make, frozen=False))
    if make in (deep_crowd, hidden_layers):
        others["the other shortcuts"] = unhidden(make)
    rivals = {name: Peer(call, threaded=call) for name, call in others.items()}
    contest(JOBS[make], [Heat(make.__name__, prepared(True, make), rivals)], alone=1.1)
