"""A mode's formula as lines of Python, printed from the expression that the compiler traces."""

from dataclasses import dataclass

from inkblit.cli.demo_options import demo_options
from inkblit.formats import ARGB8888, NAMED
from inkblit.formula.recipe import VARYING, settle
from inkblit.lanes.expr import Expr, variable
from inkblit.lanes.text import Printer
from inkblit.ops import where
from inkblit.options import Number
from inkblit.pixel import RED, Pixel


@dataclass(frozen=True, eq=False)
class _Named(Pixel):
    """A pixel whose fields are variables, where a real one's are cut from a word."""

    name: str = ""
    mixes_colors: bool = False

    def _color(self, bits):
        suffix = f"_{'rgb'[self.channel]}" if self.mixes_colors else ""
        return variable(self.name + suffix, 0, (1 << bits) - 1)

    def _alpha(self):
        return variable("a" if self.name == "s" else f"{self.name}_a", 0, self.a_max)


def shown_formats(mode):
    """The destination's and the source's."""
    return (NAMED["bgr555"],) * 2 if mode.format16 == "bgr555" else (NAMED["xrgb8888"], ARGB8888)


def _traced(mode):
    """The red of the result on an opaque destination, with options at their defaults unless those hide the effect."""
    formats = shown_formats(mode)
    numbers = [name for name in demo_options(mode, *formats) if isinstance(mode.options[name], Number)]
    recipe, _ = settle(mode, *formats, dict.fromkeys(numbers, VARYING))
    words = {slot: variable(slot, option.lo, option.hi) for slot, option in recipe.slots.items()}
    words |= {name: variable(name, 0, (1 << recipe.format.bits) - 1) for name in ("dst", "src")}

    def view(name, word, format, **depth):
        if not isinstance(word, Expr):
            return Pixel(word, format, RED, **depth)
        short = {"dst": "d", "src": "s"}.get(name, name)
        return _Named(word, format, RED, name=short, mixes_colors=mode.mixes_colors, **depth)

    d, paint = recipe.paint(words, view)
    return where(paint.where, paint.c, d.c)


def formula_lines(mode):
    """Statements, and last the expression that is the result."""
    printer = Printer(_traced(mode))
    return [*printer.lines, printer.result]
