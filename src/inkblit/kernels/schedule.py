"""Cut a table of sprites into bands, and run them."""

from collections.abc import Callable, Hashable, Iterator

from inkblit.kernels import threads
from inkblit.kernels.bands import THREADS, draw_job
from inkblit.kernels.reach import GROUP, MAX_BANDS, measure_reach, reach_bytes
from inkblit.kernels.records import SPRITE_BYTES, Image, Job, Packed

BAND_BYTES = 512 << 10
CHUNK = 1 << 15
"""Sprites drawn in one pass, so that every band finds their reach in cache."""


def _band_rows(target: Image, at_least: int) -> int:
    """Rows that stay in cache, in a number of bands that threads can share evenly."""
    bands = max(at_least, -(-target.width * target.height * target.size // BAND_BYTES))
    return -(-target.height // min(-(-bands // THREADS) * THREADS, MAX_BANDS))


def draw_stack(
    target: Image, target_at: int, brushes: int, sprites: int, length: int, work: int, kind: Hashable
) -> None:
    """A few sprites, fewer than a group."""
    job = Packed((target_at, brushes, sprites, length, 0, target.height, _band_rows(target, 8 * THREADS), 0, work))
    threads.run(draw_job, (job.at,), kind, work)


class _Crowd:
    def __init__(self, job: Job, reach: Packed, kind: Hashable) -> None:
        self._job, self._reach, self._work, self._kind = Packed(job), reach, job.work, kind

    def __call__(self) -> None:
        threads.run(draw_job, (self._job.at,), self._kind, self._work)


def plan_crowd(
    target: Image, target_at: int, brushes: int, sprites: int, length: int, kind: Hashable
) -> Iterator[Callable[[], None]]:
    """The calls that draw any number of sprites, anywhere."""
    for start in range(0, length, CHUNK):
        first, count = sprites + start * SPRITE_BYTES, min(CHUNK, length - start)
        # Bands cut small sprites in two, but a few large ones need enough of them to share.
        rows, reach = _band_rows(target, 1 if count > GROUP else 8 * THREADS), Packed(bytes(reach_bytes(count)), "B")
        work = measure_reach.call(first, count, target.width, target.height, rows, reach.at)
        job = Job(target_at, brushes, first, count, 0, target.height, rows, reach.at, work)
        yield _Crowd(job, reach, (kind, count.bit_length()))
