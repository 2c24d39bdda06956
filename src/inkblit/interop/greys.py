"""Grey images of floats or wide integers, which do not say what value is white."""

import numpy as np

from inkblit.drawing.buffers import Pixels

_BRIGHTEST = {1: (1 / 255, 2), 0xFF: (32, 320), 0xFFFF: (0x2000, 0x14000), 0x7FFFFFFF: (1 << 28, 1 << 31)}
"""For each usual white, where a picture's brightest values may lie. Resampling takes some past white."""


def white_of(levels: Pixels) -> int:
    """The value that is white, where the levels leave no real doubt."""
    if levels.dtype.itemsize == 2 and levels.max(initial=0) > 0xFF:
        return 0xFFFF
    finite = levels[np.isfinite(levels)]
    lit = finite[finite > 0]
    if not finite.any():
        return 1
    if lit.size:
        # Percentiles, so that a few stray values decide nothing.
        typical, brightest = np.percentile(lit, (50, 99), method="higher")
        darkest = np.percentile(finite, 1, method="lower")
        for white, (least, most) in _BRIGHTEST.items():
            turns_black = white > 1 and typical <= 1  # as would high dynamic range, whose white is 1
            if least <= brightest <= most and darkest >= -white / 4 and not turns_black:
                return white
    raise ValueError(
        f"the grey levels run from {finite.min():g} to {finite.max():g}, which does not show whether white is "
        "1, 255 or 65535: scale them to 8 bits first"
    )


def to_bytes(levels: Pixels, white: int) -> Pixels:
    if levels.dtype.kind == "f" or white == 1:
        scaled = np.rint(np.nan_to_num(levels.clip(0, white)) * (255 / white))
    else:
        scaled = levels.clip(0, white) >> white.bit_length() - 8
    return np.asarray(scaled, np.uint8)
