"""`probe`: two pictures on which modes that differ at all are likely to show it."""

import numpy as np

from inkblit.surface import Surface

_SIZE, _RUN = 256, 8
_EDGES = (0, 1, 127, 128, 254, 255)


def probe() -> tuple[Surface, Surface]:
    """An opaque destination and a source, both 256 x 256, to draw in the program under study.

    Alpha is the row's number, and colours are seeded noise. They come in runs of 8 pixels, because some
    vector code treats a mixed group otherwise. One value in four is an edge case.
    """
    rng, shape = np.random.default_rng(0), (2, _SIZE, _SIZE // _RUN, 3)
    values = np.where(rng.random(shape) < 0.25, rng.choice(_EDGES, shape), rng.integers(256, size=shape))
    back, front = np.repeat((values << np.array([16, 8, 0])).sum(axis=-1), _RUN, axis=-1).astype(np.uint32)
    alpha = np.arange(_SIZE, dtype=np.uint32)[:, None]
    return Surface(back | 0xFF000000, "argb8888"), Surface(front | alpha << 24, "argb8888")
