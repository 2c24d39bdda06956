"""Cut a table of sprites into bands, and run them."""

from collections.abc import Hashable

from inkblit.jit.compiling import Entry, inlined
from inkblit.jit.memory import read, write
from inkblit.kernels import threads
from inkblit.kernels.bands import draw_job
from inkblit.kernels.reach import GROUP, MAX_BANDS, measure_reach, reach_bytes
from inkblit.kernels.records import JOB_BYTES, Brush, Image, Job, Packed, Tools

BAND_BYTES = 512 << 10
CHUNK = 1 << 15
"""Sprites drawn in one pass, so that every band finds their reach in cache."""


@inlined
def _band_rows(target: Image, length: int, threads: int) -> int:
    """Rows that stay in cache, in a number of bands that threads can share evenly."""
    # Bands cut small sprites in two, but a few large ones need enough of them to share.
    at_least = 1 if length > GROUP else 8 * threads
    bands = max(at_least, -(-target.width * target.height * target.size // BAND_BYTES))
    return -(-target.height // min(-(-bands // threads) * threads, MAX_BANDS))


@Entry
def plan_job(job_at: int, target_at: int, brushes: int, sprites: int, length: int) -> int:
    """Write a `Job` and, after it, its reach. Returns the work."""
    target, tools, reach = read(Image, target_at), read(Tools, read(Brush, brushes).tools), job_at + JOB_BYTES
    rows = _band_rows(target, length, tools.threads)
    work: int = measure_reach(sprites, length, target.width, target.height, rows, reach) * tools.effort
    write(job_at, Job(target_at, brushes, sprites, length, 0, target.height, rows, reach, work))
    return work


class Pass:
    """Up to a `CHUNK` of sprites, anywhere on a target that is not empty, ready to draw any number of times."""

    __slots__ = ("_job", "_kind", "_work")

    def __init__(self, target_at: int, brushes: int, sprites: int, length: int, kind: Hashable) -> None:
        self._job, self._kind = Packed(bytes(JOB_BYTES + reach_bytes(length)), "B"), (kind, length.bit_length())
        self._work = plan_job.call(self._job.at, target_at, brushes, sprites, length)

    def draw(self) -> None:
        threads.run(draw_job, (self._job.at,), self._kind, self._work)
