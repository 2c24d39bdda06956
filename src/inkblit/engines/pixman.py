"""The operators of pixman, which draws for cairo and the X server. Both pixels are premultiplied."""

from collections.abc import Callable

from inkblit.engines import ideals
from inkblit.engines.exact_operators import OPERATORS, factor
from inkblit.engines.rounding import add, all_four, nearest
from inkblit.mode import Engine
from inkblit.ops import Int, clamp, maximum, minimum, where
from inkblit.options import OPACITY
from inkblit.pixel import Float, Paint, Pixel, Real

ENGINE = Engine("pixman", "Matches pixman 0.42.2 on x86-64, on 32-bit pixels.")


@ENGINE.mode(OPACITY, ideal=ideals.premultiplied_over)
def over(d: Pixel, s: Pixel, opacity: Int) -> Paint:
    """PIXMAN_OP_OVER. `opacity` is a mask of one value."""
    a = nearest(s.a * opacity)
    return all_four(lambda x, y: add(nearest(y * opacity), nearest(x * (255 - a))))(d, s)


ENGINE.add("add", "PIXMAN_OP_ADD.", all_four(add), ideal=ideals.plain(ideals.add))


@ENGINE.mode(ideal=ideals.premultiplied(ideals.multiply))
def multiply(d: Pixel, s: Pixel) -> Paint:
    """PIXMAN_OP_MULTIPLY, which rounds three times."""
    return all_four(lambda x, y: add(nearest(y * (255 - d.a)) + nearest(x * (255 - s.a)), nearest(x * y)))(d, s)


def _porter_duff(name: str, library_name: str) -> None:
    """Each of the two products is rounded by itself."""
    operator = OPERATORS[name]

    def formula(d: Pixel, s: Pixel, opacity: Int) -> Paint:
        of_src, of_dst = factor(operator.src, d.a, 0, 255), factor(operator.dst, nearest(s.a * opacity), 0, 255)
        return all_four(lambda x, y: add(nearest(nearest(y * opacity) * of_src), nearest(x * of_dst)))(d, s)

    def ideal(d: Real, s: Real, opacity: int) -> Float:
        share = opacity / 255
        return ideals.add(s.c * share * factor(operator.src, d.a, 0, 1), d.c * factor(operator.dst, s.a * share, 0, 1))

    ENGINE.add(name, f"PIXMAN_OP_{library_name}. `opacity` is a mask of one value.", formula, OPACITY, ideal=ideal)


def _separable(name: str, blend: Callable[[Int, Int, Int, Int], Int], ideal: ideals.Blend) -> None:
    """`blend(d, s, b, a)` takes the colours, then the destination's and the source's alpha."""

    def formula(d: Pixel, s: Pixel) -> Paint:
        color = d.c * (255 - s.a) + s.c * (255 - d.a) + blend(d.c, s.c, d.a, s.a)
        return Paint(nearest(clamp(color, 0, 255 * 255)), nearest(255 * s.a + d.a * (255 - s.a)))

    ENGINE.add(name, f"PIXMAN_OP_{name.upper()}.", formula, ideal=ideals.premultiplied(ideal))


def _hard_light(d: Int, s: Int, b: Int, a: Int) -> Int:
    return where(2 * s < a, 2 * s * d, a * b - 2 * (b - d) * (a - s))


_separable("screen", lambda d, s, b, a: s * b + d * a - s * d, ideals.screen)
_separable("overlay", lambda d, s, b, a: _hard_light(s, d, a, b), ideals.overlay)
_separable("darken", lambda d, s, b, a: minimum(s * b, d * a), ideals.darken)
_separable("lighten", lambda d, s, b, a: maximum(s * b, d * a), ideals.lighten)
_separable("hard_light", _hard_light, ideals.hard_light)
_separable("difference", lambda d, s, b, a: abs(s * b - d * a), ideals.difference)
_separable("exclusion", lambda d, s, b, a: s * b + d * a - 2 * s * d, ideals.exclusion)
_porter_duff("clear", "CLEAR")
_porter_duff("dst_over", "OVER_REVERSE")
_porter_duff("src_in", "IN")
_porter_duff("dst_in", "IN_REVERSE")
_porter_duff("src_out", "OUT")
_porter_duff("dst_out", "OUT_REVERSE")
_porter_duff("src_atop", "ATOP")
_porter_duff("dst_atop", "ATOP_REVERSE")
_porter_duff("xor", "XOR")
_porter_duff("plus", "ADD")
