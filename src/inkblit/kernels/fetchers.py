"""Fetchers, which write a source's pixels side by side, so that no kernel has to know its layout.

Each is a `Routine(source, style, u, v, width, height, to, to_pitch, cover)`, made for one size of pixel. It
starts from the source's `u, v`. Where there is no pixel it makes a hole, and `cover` is for `make_holes`.
"""

import functools

from inkblit.jit.compiling import Routine, named
from inkblit.jit.memory import prefetch_bytes, read
from inkblit.kernels.moves import copier, fetched_size, mover, repeater, transposer
from inkblit.kernels.paint import address_of, is_beyond_cache
from inkblit.kernels.records import Image, Scale, Style


@functools.cache
def strided(size: int) -> Routine:
    """For flips, indices, and pixels that are not side by side."""
    copy, transpose, out = copier(size), transposer(size), fetched_size(size)

    @named(f"fetch_strided_{size}")
    def fetch(
        source_at: int, style_at: int, u: int, v: int, width: int, height: int, to: int, to_pitch: int, _: int
    ) -> None:
        source, style = read(Image, source_at), read(Style, style_at)
        pitch = -source.pitch if style.flip_y else source.pitch
        step = -source.step if style.flip_x else source.step
        first = address_of(source, u, v)
        if pitch != size or min(width, height) < 8:
            copy(to, to_pitch, first, pitch, step, width, height, 0)
            return
        if is_beyond_cache(source):  # the block to the right comes next
            for x in range(width):
                prefetch_bytes(first + (width + x) * step, height * size)
            for y in range(height):
                prefetch_bytes(to + y * to_pitch + width * out, width * out)
        for left in range(0, width, 8):
            for top in range(0, height, 8):
                x, y = min(left, width - 8), min(top, height - 8)
                transpose(to + y * to_pitch + x * out, to_pitch, first + x * step + y * size, step)

    return Routine(fetch)


@functools.cache
def scaled(size: int, across: int) -> Routine:
    count, out = max(1, 16 // across), fetched_size(size)
    many, one = repeater(size, count, min(across, 64)), mover(size, 1)
    copy_row = copier(out)

    @named(f"fetch_scaled_{size}_{across}")
    def fetch(
        source_at: int, _: int, u: int, v: int, width: int, height: int, block: int, to_pitch: int, cover: int
    ) -> None:
        scale = read(Scale, read(Image, source_at).detail)
        image, in_vectors = read(Image, scale.image), across <= 64
        for row in range(height):
            to, line, x = block + row * to_pitch, address_of(image, 0, (v + row) // scale.down), 0
            if row and (v + row) % scale.down:
                copy_row(to, 0, to - to_pitch, 0, out, width, 1, 0)
                continue
            while x < width:
                column, phase = divmod(u + x, across)
                vectors = (width - x) // (count * across) if in_vectors and phase == 0 and image.step == size else 0
                for i in range(vectors):
                    many(to + (x + i * count * across) * out, line + (column + i * count) * size, 0)
                if not vectors:
                    one(to + x * out, line + column * image.step, 0)
                x += max(1, vectors * count * across)

    return Routine(fetch)
