"""Whatever compiled code is pointed at stays alive, and nothing else does."""

import gc
import sys
import weakref

import numpy as np
import pytest

import inkblit as ib
from inkblit.drawing.settings import remembered
from tests import reference
from tests.processes import run_python


def scene():
    """A batch with every kind of source, and weak references to the arrays that only it holds."""
    rng, batch = np.random.default_rng(0), ib.Batch()
    colors, palette = reference.noise(rng, (32, 32), "argb8888"), reference.noise(rng, 256, "argb8888")
    indices, mask = (rng.integers(256, size=shape, dtype=np.uint8) for shape in ((16, 16), (50, 60)))
    batch.blits(ib.Surface(colors).subsurface((1, 1, 20, 20)), [(0, 0), (30, 9)], opacity=[99, 200], mask=mask)
    batch.blit(ib.Tilemap(ib.Surface(indices, palette=palette), (8, 8), [[0, 3], [2, -1]], (40, 40)), (5, 5))
    batch.blit(ib.Affine.rotozoom(ib.Surface(colors), 30), (9, 9), opacity=77)
    batch.blit(ib.Surface(np.pad(colors[:4], 90)).freeze(), (-80, -60))
    batch.fill(0x40FF8000, mode="exact.add")
    return batch, [weakref.ref(array) for array in (colors, palette, indices, mask)]


def drawn(batch):
    screen = ib.Surface.new((60, 50))
    screen.draw(batch)
    return screen.pixels


@pytest.mark.slow
def test_a_batch_keeps_its_memory_alive_and_no_longer():
    batch, arrays = scene()
    expected = drawn(batch)
    remembered.cache_clear()
    gc.collect()
    litter = [np.full(size, 0xEE, np.uint8) for size in range(8, 6000, 8)] + [b"\xee" * n for n in range(512)]
    assert all(array() is not None for array in arrays)
    assert np.array_equal(drawn(batch), expected)
    del batch, litter
    gc.collect()
    assert all(array() is None for array in arrays)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_ten_thousand_frames_do_not_grow_memory(tmp_path):
    program = """
        import gc, mmap, sys
        import numpy as np, inkblit as ib
        from tests import scenes
        from tests.drawing import test_lifetime

        scenes.insist_on_threads()
        screen, (batch, _) = ib.Surface.new((60, 50)), test_lifetime.scene()
        span, positions = ib.span_function("exact.over", "xrgb8888"), np.zeros((50, 2))

        def frames(start, end):
            for n in range(start, end):
                sprite = ib.Surface.new((9, 9), "argb8888", n << 16)
                screen.draw(batch)
                screen.blits(sprite, positions, opacity=n % 255, key=n)
                screen.blit(screen, (1, 1))
                screen.fill(n, mode="exact.over")
                span(screen.pixels[0], screen.pixels[0, ::-1])
            gc.collect()
            return sys.getallocatedblocks(), int(open("/proc/self/statm").read().split()[1]) * mmap.PAGESIZE

        print(*np.subtract(*reversed([frames(0, 3000), frames(3000, 13_000)])))
    """
    objects, resident_bytes = map(int, run_python(program, tmp_path).split())
    assert objects < 2000  # one for each frame would be 10,000
    assert resident_bytes < 2 << 20
