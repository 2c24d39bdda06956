"""Hand a box of a sprite to its pipeline."""

from inkblit.jit.inlining import inlined
from inkblit.jit.memory import call, read, stacked
from inkblit.kernels.geometry import address_of
from inkblit.kernels.records import Box, Image, Piece, Pipeline, Sprite


@inlined
def piece_of(target: Image, sprite: Sprite, box: Box, prefetches: int) -> Piece:
    """For a kernel that reads the source where it lies."""
    (left, top, right, bottom), source = box, read(Image, sprite.source)
    dst, src = address_of(target, left, top), address_of(source, sprite.u + left, sprite.v + sprite.dv * top)
    src_pitch = sprite.dv * source.pitch
    return Piece(right - left, bottom - top, sprite.inputs, prefetches, 0, dst, target.pitch, src, src_pitch, 0, 0)


@inlined
def draw_box(pipeline_at: int, target_at: int, sprite_at: int, box: Box, prefetches: int) -> int:
    """`box` is in the sprite's, and is not empty."""
    pipeline = read(Pipeline, pipeline_at)
    if pipeline.draw:
        return int(call(pipeline.draw, pipeline_at, target_at, sprite_at, box[0], box[1], box[2], box[3], 0))
    return int(
        call(pipeline.kernel, stacked(piece_of(read(Image, target_at), read(Sprite, sprite_at), box, prefetches)), 1)
    )
