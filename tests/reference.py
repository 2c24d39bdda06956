"""Plain NumPy versions of the public calls, which the compiled ones are compared with."""

import numpy as np

from inkblit.engines import find_mode
from inkblit.formats import find_format
from inkblit.recipe import settle


def blend(dst, src, mode, format, src_format, **options):
    """The mode's formula on int64 arrays: no vectors, shortcuts or threads."""
    recipe, numbers = settle(find_mode(mode), find_format(format), find_format(src_format), options)
    return recipe.reference(dst, src, numbers)


def noise(rng, shape, format):
    """Random words. Where the format has alpha, some runs are clear and some solid, as in real sprites."""
    format = find_format(format)
    words = rng.integers(1 << format.bits, size=shape, dtype=format.dtype)
    runs = np.repeat(rng.integers(4, size=words.size // 40 + 1), 40)[: words.size].reshape(words.shape)
    words[runs == 0] |= format.alpha
    words[runs == 1] &= ~format.dtype.type(format.alpha)
    return words
