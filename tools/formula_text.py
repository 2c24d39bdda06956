"""A mode's formula as lines of Python, printed from the expression that the compiler traces."""

from collections import Counter
from dataclasses import dataclass

from inkblit.cli.demo_options import demo_options
from inkblit.formats import ARGB8888, NAMED
from inkblit.formula.recipe import VARYING, settle
from inkblit.lanes.expr import Expr, variable, walk
from inkblit.ops import where
from inkblit.options import Number
from inkblit.pixel import RED, Pixel

# Python's precedence, loosest first.
CHOICE, COMPARISON, OR, XOR, AND, SHIFT, SUM, PRODUCT, ATOM = range(9)
OPERATORS = {
    "or": ("|", OR),
    "xor": ("^", XOR),
    "and": ("&", AND),
    "add": ("+", SUM),
    "sub": ("-", SUM),
    "mul": ("*", PRODUCT),
    "div": ("//", PRODUCT),
}
CALLS = {
    "min": "min({}, {})",
    "max": "max({}, {})",
    "add_bytes": "min({} + {}, 255)",
    "sub_to_zero": "max({} - {}, 0)",
    "exp2": "(1 << {})",
    "lookup": "table[{}]",
}
LONGEST_TERM = 64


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


class _Printer:
    """Terms that are used twice, or are long, get a line and a name."""

    def __init__(self, root):
        self.uses = Counter(arg.key for x in walk(root) for arg in x.args if isinstance(arg, Expr))
        self.names, self.lines = {}, []

    def text(self, x, at_least=CHOICE):
        if not isinstance(x, Expr):
            return str(int(x))
        if x.key not in self.names:
            text, level = self.spelled(x)
            if not x.args or (self.uses[x.key] < 2 and len(text) <= LONGEST_TERM) or not self.uses[x.key]:
                return text if level >= at_least else f"({text})"
            self.names[x.key] = f"t{len(self.names) + 1}"
            self.lines.append(f"{self.names[x.key]} = {text}")
        return self.names[x.key]

    def spelled(self, x):
        if x.op == "input":
            return x.detail, ATOM
        if x.op == "select":
            test, yes, no = (self.text(arg, COMPARISON) for arg in x.args)
            return f"{yes} if {test} else {no}", CHOICE
        if x.op in CALLS:
            level = PRODUCT if x.op in ("add_bytes", "sub_to_zero", "exp2") else CHOICE
            return CALLS[x.op].format(*(self.text(arg, level) for arg in x.args)), ATOM
        left, right = x.args
        if x.op == "div" and isinstance(right, int) and right.bit_count() == 1:
            return f"{self.text(left, PRODUCT)} >> {right.bit_length() - 1}", SHIFT
        symbol, level = (x.detail, COMPARISON) if x.op == "compare" else OPERATORS[x.op]
        if level in (OR, XOR, AND):  # few readers know how tightly these bind
            return f"{self.text(left, ATOM)} {symbol} {self.text(right, ATOM)}", level
        return f"{self.text(left, level + (x.op == 'compare'))} {symbol} {self.text(right, level + 1)}", level


def formula_lines(mode):
    """Statements, and last the expression that is the result."""
    root = _traced(mode)
    printer = _Printer(root)
    result = printer.text(root)
    return [*printer.lines, result]
