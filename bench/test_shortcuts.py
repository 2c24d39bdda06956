"""What each shortcut gains, against the same call with `INKBLIT_SHORTCUTS=0`."""

from functools import partial

import pytest

import inkblit as ib
from bench.content import CONTENT, FULL_HD, VGA, ball, noise, screen, sprites, surface
from bench.race import Heat, Peer
from inkblit.drawing import shortcuts


def small_blit():
    return partial(screen(VGA, "xrgb8888").blit, surface(ball((16, 16))), (33, 41))


def small_blend():
    dst = screen((16, 16), "argb8888").pixels
    return partial(ib.blend, dst, ball((16, 16)), out=dst)


def alpha_cases():
    return partial(screen(FULL_HD, "xrgb8888").blit, surface(CONTENT["pixel art"](FULL_HD)), mode="exact.over")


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


JOBS = {
    small_blit: "The inline call for a small `blit`",
    small_blend: "`blend` of small contiguous arrays",
    alpha_cases: "A kernel's cases for clear and solid pixels",
    copy_in_place: "Fetching a copy in place",
    transposer: "The transposer",
    sparse_layer: "The runs of a frozen layer",
    scroll: "A scroll with no copy",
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
    rivals = {name: Peer(call, threaded=call) for name, call in others.items()}
    contest(JOBS[make], [Heat(make.__name__, prepared(True, make), rivals)], alone=1.1)
