"""What DirectDraw-era games did on locked surfaces: sums on raw fields, with alpha left alone."""

from collections.abc import Callable, Collection

from inkblit import ops
from inkblit.engines import ideals
from inkblit.formats import Format
from inkblit.mode import Engine, screen_fields
from inkblit.ops import Int, where, within
from inkblit.options import OPACITY
from inkblit.pixel import Float, Paint, Pixel, Real

ENGINE = Engine("directdraw", "There is no one engine to match, and this rule follows from the mode's name.")
OURS = "There is no one engine to match; the rounding is this project's choice."


def _fields(
    name: str, text: str, f: Callable[[Int, Int, int], Int], ideal: ideals.Blend, evidence: str = ENGINE.evidence
) -> None:
    ENGINE.add(
        name,
        text,
        lambda d, s: Paint(f(d.c, s.c, d.max)),
        depths=screen_fields,
        evidence=evidence,
        ideal=ideals.plain(ideal),
    )


def _divide(d: Int, s: Int, white: int) -> Int:
    # Dividing by 1 in place of 0 gives black for black and white for the rest, as the rule asks.
    return ops.minimum(d * white // ops.maximum(s, 1), white)


_fields(
    "additive",
    "Add, up to white.",
    lambda d, s, white: ops.minimum(d + s, white),
    ideals.add,
    "Recorded from a period article's routine, after repairs to its listing.",
)
_fields("subtractive", "Subtract, down to black.", lambda d, s, white: ops.maximum(d - s, 0), ideals.subtract)
_fields("maximum", "The lighter of each field.", lambda d, s, white: ops.maximum(d, s), ideals.lighten)
_fields("minimum", "The darker of each field.", lambda d, s, white: ops.minimum(d, s), ideals.darken)
_fields("multiplicative", "Multiply; white changes nothing.", lambda d, s, white: d * s // white, ideals.multiply, OURS)
_fields("divisive", "Divide; white changes nothing, and black stays black.", _divide, ideals.divide, OURS)
_fields(
    "alpha_half",
    "Half of each, dropping the lowest bits first.",
    lambda d, s, white: (d >> 1) + (s >> 1),
    ideals.average,
    "Folklore: the 50% trick of the period. Not recorded.",
)


@ENGINE.mode(OPACITY, depths=screen_fields, evidence=OURS, ideal=ideals.by_opacity(ideals.normal))
def alpha(d: Pixel, s: Pixel, opacity: Int) -> Paint:
    """Blend by `opacity`, exact at both ends."""
    return Paint(within(s.c * opacity + d.c * (255 - opacity), 0, d.max * 255) // 255)


def _uses_source_alpha(format: Format, src_format: Format) -> bool:
    return format.bits == 16 and src_format.bits == 32 and src_format.alpha != 0


def _refuse_two_alphas(given: Collection[str], format: Format, src_format: Format) -> None:
    if "opacity" in given and _uses_source_alpha(format, src_format):
        raise ValueError(
            f"directdraw.alpha5 takes no opacity from {src_format} onto {format}, where it blends by the "
            f"source's alpha. Convert the source to {format} to blend by opacity."
        )


def _ideal_alpha5(d: Real, s: Real, opacity: int) -> Float:
    return ideals.mix(d.c, s.c, s.a if _uses_source_alpha(d.format, s.format) else opacity / 255)


@ENGINE.mode(
    OPACITY,
    ideal=_ideal_alpha5,
    depths=screen_fields,
    refuse=_refuse_two_alphas,
    evidence="Recorded from SDL 2.32's software blitter, on 565 and 555 screens.",
)
def alpha5(d: Pixel, s: Pixel, opacity: Int) -> Paint:
    """Blend in 32 steps: by `opacity`, or by the alpha of a 32-bit source on a 16-bit screen."""
    if _uses_source_alpha(d.format, s.format):
        w = where(s.a >> 3 == 31, 32, s.a >> 3)
    else:
        w = where(opacity == 255, 32, opacity >> 3)
    return Paint(within(s.c * w + d.c * (32 - w), 0, d.max << 5) >> 5)


@ENGINE.mode(
    depths=screen_fields,
    ideal=ideals.plain(ideals.normal),
    evidence="A plain blit. Colour keys follow a reading of Wine's blitter.",
)
def copy(d: Pixel, s: Pixel) -> Paint:
    """Copy the colour, or the whole word between equal formats."""
    return Paint(s.c, s.a, spare=s.word) if d.format == s.format else Paint(s.c)
