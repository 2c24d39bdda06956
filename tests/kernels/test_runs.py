"""Wide rows give the same bits whether their runs are tested, sorted by case or left untested."""

import numpy as np
import pytest

import inkblit as ib
from inkblit.formats import find_format
from tests import reference

JOBS = [
    ("exact.over", "xrgb8888", "argb8888"),
    ("exact.over", "argb8888", "argb8888"),
    ("exact.over", "rgb565", "argb8888"),
    ("exact.over", "rgb565", "argb4444"),
    ("exact.multiply", "xrgb8888", "pargb8888"),
    ("kirikiri.ps_overlay", "xrgb8888", "argb8888"),
]


def kinds(rng, shape):
    """0 for clear, 1 for solid, 2 for either and 3 for any alpha, in regions whose shapes have very different sizes."""
    regions = []
    while sum(map(len, regions)) < np.prod(shape):
        length, side = rng.integers(100, 9000), rng.choice([3, 20, 50, 400])
        shapes = rng.choice(4, length // side + 1, p=rng.dirichlet([0.7] * 4))
        regions.append(shapes.repeat(side))
    return np.concatenate(regions)[: np.prod(shape)].reshape(shape)


def picture(rng, shape, format):
    format, kind = find_format(format), kinds(rng, shape)
    words = rng.integers(1 << format.bits, size=shape, dtype=format.dtype)
    kind = np.where(kind == 2, rng.integers(2, size=shape), kind)
    words[kind == 0] &= ~format.dtype.type(format.alpha)
    words[kind == 1] |= format.alpha
    return words


def check_rows(mode, format, src_format, masked=False):
    rng = np.random.default_rng(0)
    for width, margin in [(2999, 0), (2999, 1), (1024, 1), (545, 1), (257, 1)]:
        shape = 150_000 // width, width
        dst, src = picture(rng, (shape[0], width + margin), format)[:, :width], picture(rng, shape, src_format)
        mask = kinds(rng, shape) > 1 if masked else None
        expected = np.where(True if mask is None else mask, reference.blend(dst, src, mode, format, src_format), dst)
        ib.Surface(dst, format).blit(ib.Surface(src, src_format), mode=mode, mask=mask)
        assert np.array_equal(dst, expected), (width, margin)


@pytest.mark.parametrize("masked", [False, True])
@pytest.mark.parametrize("job", JOBS, ids="-".join)
def test_shapes_of_every_size(job, masked):
    check_rows(*job, masked)
