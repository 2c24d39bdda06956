"""Draw a sprite whose source may be the destination's own memory, as if it had been copied first."""

from inkblit.jit.compiling import Routine
from inkblit.jit.inlining import inlined
from inkblit.jit.memory import allocate, call, copy_bytes, free, read, scratch, stacked
from inkblit.kernels.blocks.direct import draw_box, piece_of
from inkblit.kernels.blocks.staging import MARGIN, fetch_box
from inkblit.kernels.records import BLOCK, Box, Image, Piece, Pipeline, Sprite

_SMALL_BYTES = 5 * BLOCK + 3 * MARGIN


@inlined
def _overlaps(piece: Piece, rows: int, size: int) -> bool:
    """Whether `rows` rows of a piece's source and destination, which have one pitch, share a byte."""
    shift, pitch = abs(piece.dst - piece.src), max(abs(piece.dst_pitch), 1)
    nearest_row = min((shift + pitch // 2) // pitch, rows - 1)
    return abs(shift - nearest_row * pitch) < piece.width * size


@inlined
def _fetch_then_draw(pipeline_at: int, target_at: int, sprite_at: int, box: Box) -> int:
    pipeline = read(Pipeline, pipeline_at)
    pixels = (box[2] - box[0] + pipeline.slack) * (box[3] - box[1])
    memory = scratch(_SMALL_BYTES) if pixels <= BLOCK else allocate(5 * pixels + 3 * MARGIN)
    if not memory:
        return 1
    fetched = fetch_box(pipeline, sprite_at, box, memory + MARGIN, memory + 2 * MARGIN + 4 * pixels, 0)
    call(pipeline.draw, pipeline_at, target_at, sprite_at, box[0], box[1], box[2], box[3], stacked(fetched))
    if pixels > BLOCK:
        free(memory)
    return 0


@Routine
def draw_overlapping(
    pipeline_at: int, target_at: int, sprite_at: int, left: int, top: int, right: int, bottom: int, _: int
) -> int:
    """Its `inner` pipeline fetches and draws in blocks. The `inner` of that, if any, reads the source as it lies.

    A source that is only moved needs no whole copy. As `memmove` does, it starts at the end that it moves towards.
    """
    fetching, target, sprite = read(Pipeline, pipeline_at).inner, read(Image, target_at), read(Sprite, sprite_at)
    direct, piece = read(Pipeline, fetching).inner, piece_of(target, sprite, (left, top, right, bottom), 0)
    only_moves = direct != 0 and piece.dst_pitch == piece.src_pitch
    shift, rows = piece.dst - piece.src, piece.height
    upwards = (shift > 0) == (target.pitch > 0)
    if only_moves and read(Pipeline, direct).copies:
        if piece.width * target.step == target.pitch:
            copy_bytes(piece.dst, piece.src, rows * target.pitch)
            return 0
        for done in range(rows):
            offset = (rows - 1 - done if upwards else done) * target.pitch
            copy_bytes(piece.dst + offset, piece.src + offset, piece.width * target.step)
        return 0
    apart = only_moves and not _overlaps(piece, rows, target.step)
    if only_moves and not apart:
        rows = max(abs(shift) // max(abs(target.pitch), 1), 1)
        apart = not _overlaps(piece, rows, target.step)
    for done in range(0, piece.height, rows):
        count = min(rows, piece.height - done)
        y = bottom - done - count if upwards else top + done
        box = left, y, right, y + count
        if apart:
            draw_box(direct, target_at, sprite_at, box, 0)
        elif _fetch_then_draw(fetching, target_at, sprite_at, box):
            return 1
    return 0
