"""An indexed surface as the destination."""

import gc
import pickle

import numpy as np
import pytest

import inkblit as ib
from inkblit.kernels.blend import rows

PALETTE = np.arange(256, dtype=np.uint32) * 0x010101 | 0xFF000000
UP = np.arange(1, 257).astype(np.uint8)


def indexed(values):
    return ib.Surface(np.array(values, np.uint8), palette=PALETTE)


@pytest.mark.parametrize("mode", ["exact.over", "exact.copy", "directdraw.copy"])
def test_a_copy_moves_indices_and_reads_no_palette(mode):
    screen = indexed([[9, 9, 9, 9]])
    screen.blit(ib.Surface(np.uint8([[0, 247, 200]]), palette=[0]), (1, 0), mode, key=247)
    assert screen.pixels.tolist() == [[9, 0, 9, 200]]


def test_a_fill_takes_an_index():
    screen = indexed([[1, 2, 3, 4]])
    screen.fill(200, (1, 0, 2, 1))
    screen.fill(7, dst_key=4)
    screen.fill(3, (0, 0, 2, 1), ib.table_mode(np.add.outer(UP - 1, UP - 1)))
    assert screen.pixels.tolist() == [[4, 203, 200, 7]]


def test_a_table_is_shared_and_compiles_nothing_new():
    screen, sprite, table = indexed([[0]]), indexed([[5]]), bytearray(256)
    screen.blit(sprite, mode=ib.table_mode(UP))
    kernels, mode = rows.kernel_for.cache_info().currsize, ib.table_mode(table)
    table[5] = 77
    screen.blit(sprite, mode=mode)
    assert screen.pixels[0, 0] == 77
    assert rows.kernel_for.cache_info().currsize == kernels


@pytest.mark.parametrize("form", [bytes, list, lambda table: table.repeat(2)[::2], lambda table: bytes(table) * 256])
def test_the_forms_of_a_table(form):
    screen = indexed([[0]])
    screen.blit(indexed([[5]]), mode=ib.table_mode(form(UP)))
    assert screen.pixels[0, 0] == 6


def test_a_batch_keeps_its_tables_and_pickles():
    batch, sprite = ib.Batch(), indexed([[5]])
    batch.fill(1)
    batch.fill(2, (3, 0, 1, 1))
    batch.blit(sprite, (0, 0), ib.table_mode(UP + 10))
    batch.blits(sprite, [(1, 0)], ib.table_mode(UP + 20))
    gc.collect()
    for each in (batch, pickle.loads(pickle.dumps(batch))):
        screen = indexed([[0, 0, 0, 0]])
        screen.draw(each)
        assert screen.pixels.tolist() == [[16, 26, 1, 2]]


def test_scaling_keeps_the_indices():
    sprite, screen = indexed(np.arange(20).reshape(2, 10)), indexed(np.full((4, 20), 99))
    doubled = sprite.pixels.repeat(2, 0).repeat(2, 1)
    assert np.array_equal(sprite.upscale(out=screen.copy()).pixels, doubled)
    screen.blit(sprite, scale=2)
    assert np.array_equal(screen.pixels, doubled)
    boxed = sprite.resize(out=indexed(np.full((6, 20), 99)), fit="contain")
    assert np.array_equal(boxed.pixels, np.pad(doubled, ((1, 1), (0, 0))))


def test_an_8_bit_pygame_surface():
    pygame = pytest.importorskip("pygame")
    screen, sprite = pygame.Surface((3, 1), depth=8), pygame.Surface((2, 1), depth=8)
    sprite.set_at((1, 0), 5)
    sprite.set_colorkey(0)
    ib.Surface(screen).fill(9)
    ib.Surface(screen).blit(sprite, (1, 0), ib.table_mode(UP))
    assert [screen.get_at_mapped((x, 0)) for x in range(3)] == [9, 9, 6]


def fills(*colors):
    batch = ib.Batch()
    for color in colors:
        batch.fill(color)
    return batch


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda screen: screen.blit(ib.Surface.new((1, 1))), "the source holds colours"),
        (lambda screen: ib.Surface.new((2, 2)).convert(out=screen), "the source holds colours"),
        (lambda screen: screen.blit(screen, mode="snes.add"), "snes.add mixes colours"),
        (lambda screen: screen.blit(screen, opacity=9), "has no option 'opacity'"),
        (lambda screen: screen.blits(screen, [(0, 0)], tint=["red"]), "has no option 'tint'"),
        (lambda screen: screen.blit(screen, scale=2, filter="linear"), "linear filter mixes colours"),
        (lambda screen: screen.blit(ib.Affine(screen, np.eye(2, 3), (2, 2), filter="linear")), "linear filter"),
        (lambda screen: screen.blit(screen, key="red"), "key must be an integer in 0..0xff"),
        (lambda screen: screen.fill("red"), "filled with an index in 0..255"),
        (lambda screen: screen.draw(fills(1, 256)), "filled with an index in 0..255"),
        (lambda screen: screen.freeze().fill(1), "read-only"),
        (lambda screen: ib.Surface.new((1, 1)).blit(screen, mode=ib.table_mode(UP)), "only on an indexed Surface"),
        (lambda screen: ib.span_function(ib.table_mode(UP), "rgb332"), "only on an indexed Surface"),
        (lambda screen: ib.table_mode(UP[:255]), "256 or 256x256 integers"),
        (lambda screen: ib.table_mode(range(1, 257)), "must be in 0..255"),
    ],
)
def test_what_has_no_meaning_on_indices_is_refused(draw, message):
    screen = indexed([[3, 4], [5, 6]])
    with pytest.raises((TypeError, ValueError), match=message):
        draw(screen)
    assert screen.pixels.tolist() == [[3, 4], [5, 6]]
