"""A recipe written out for people: its kernel's cases as Python, or the whole blend as a C file."""

import textwrap
from collections.abc import Sequence

from inkblit.formats import Field
from inkblit.formula.program import Case, Program, inputs
from inkblit.formula.recipe import Recipe, Words
from inkblit.lanes.c99 import CPrinter
from inkblit.lanes.expr import Expr, Int, walk
from inkblit.lanes.parts import IN_PLACE
from inkblit.lanes.text import Printer, Text
from inkblit.ops import within
from inkblit.pixel import Pixel

_COLORS = ("red", "green", "blue")
_KNOWN = {
    ("cover", 0): "the mask hides every pixel",
    ("src", 0): "every source pixel is clear",
    ("src", 1): "every source pixel is solid",
    ("src", 2): "every source pixel is clear or solid",
    ("dst", 1): "every destination pixel is opaque",
}
_C_FILE = """\
/* {about}
 * Written by inkblit, for an `int` of 32 bits or more.
 */
#include <stddef.h>
#include <stdint.h>

{definitions}static {dst_type} blend_pixel({dst_type} dst, {src_type} src)
{{
    {body}
}}

void blend({dst_type} *dst, const {src_type} *src, size_t n)
{{
    for (size_t i = 0; i < n; i++)
        dst[i] = blend_pixel(dst[i], src[i]);
}}"""


def _names(recipe: Recipe, words: Words, kind: type[Pixel] = Pixel) -> dict[str, str]:
    """What to call the fields and then the formula's results, by their keys."""
    fields, results = list[tuple[Int, str]](), list[tuple[Int, str]]()
    for channel, color in enumerate(_COLORS):
        d, paint = recipe.by_channel(words, {}, channel, kind)
        s = kind(words["src"], recipe.src_format, channel, **recipe.depth(recipe.src_format))
        fields += [(d.a, "dst_alpha"), (s.a, "src_alpha"), (d.c, f"dst_{color}"), (s.c, f"src_{color}")]
        results += [(within(paint.c, 0, d.max), color)]
    if paint.a is not None:
        results += [(within(paint.a, 0, d.a_max), "alpha")]
    names: dict[str, str] = {}
    for x, name in fields + results:
        if isinstance(x, Expr):
            names.setdefault(x.key, name)
    return names


class _ScalarPixel(Pixel):
    """Cuts its fields straight from the word, where vector code would first take a half."""

    def _read(self, field: Field) -> Int:
        return self.word >> field.shift & (1 << field.bits) - 1


class _LanePrinter(Printer):
    def combine(self, x: Expr, *args: Text) -> Text:
        if x.op == "pick":
            part, order, both_bytes = x.detail
            details = [] if order == IN_PLACE else [str(order), *["both_bytes=True"] * both_bytes]
            return Text(f"{part.name}({', '.join([args[0].code, *details])})")
        if x.op == "join":
            split, kept = x.detail
            parts = [f"{part.name}={arg.code}" for part, arg in zip(split, args, strict=True)]
            return Text(f"join({', '.join(parts + [f'only={kept}'] * (kept != IN_PLACE))})")
        return super().combine(x, *args)


def _lanes(case: Case) -> str:
    widths = {x.detail.split[0].bits for x in walk(case.result) if x.op == "join"}
    layouts = {
        8: "four 8-bit lanes a pixel",
        16: "16-bit lanes in two parts",
        32: "32-bit lanes in a part for each byte",
    }
    return "; ".join(layouts[bits] for bits in sorted(widths)) or f"one {case.lane_bits}-bit lane a pixel"


def as_text(program: Program) -> str:
    """The general case, then the shortcuts in the order that the kernel tries them."""
    recipe, sections = program.recipe, []
    for case in program.cases[-1:] + program.cases[:-1]:
        facts = " and ".join(_KNOWN[fact] for fact in case.known_alpha.items())
        heading = f"# Shortcut, where {facts}" if facts else "# Any pixels"
        if case.gives("dst"):
            sections.append(f"{heading}: nothing is written")
            continue
        printer = _LanePrinter(case.result, _names(recipe, inputs(recipe)))
        sections.append("\n".join([heading, f"# Lanes: {_lanes(case)}", *printer.lines, f"dst = {printer.result}"]))
    if len(sections) == 1:
        sections.append("# No shortcuts")
    return "\n\n".join(sections)


def as_c(recipe: Recipe, numbers: Sequence[int], title: str) -> str:
    """One C99 file, with the recipe's run-time numbers fixed at `numbers`."""
    words = inputs(recipe) | dict(zip(recipe.slots, numbers, strict=True))
    result = recipe.guard(words, recipe.by_planes(words, {}, _ScalarPixel))
    printer = CPrinter(result, _names(recipe, words, _ScalarPixel))
    read = {x.detail for x in walk(result) if x.op == "input"}
    unused = [f"(void){name};" for name in ("dst", "src") if name not in read]
    return _C_FILE.format(
        about="\n * ".join([title, *textwrap.wrap(recipe.mode.description, 100)]),
        definitions="".join(f"{definition}\n\n" for definition in printer.definitions.values()),
        dst_type=f"uint{recipe.format.bits}_t",
        src_type=f"uint{recipe.src_format.bits}_t",
        body="\n    ".join([*unused, *printer.lines, f"return {printer.result};"]),
    )
