"""Traced arithmetic as lines of Python. Terms that are used twice, or are long, get a line and a name."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from inkblit.lanes.expr import Expr, Int, bounds, walk

# Python's precedence, loosest first.
CHOICE, COMPARISON, OR, XOR, AND, SHIFT, SUM, PRODUCT, ATOM = range(9)
_BITWISE = {"or": ("|", OR), "xor": ("^", XOR), "and": ("&", AND)}
_ARITHMETIC = {"add": ("+", SUM), "sub": ("-", SUM), "mul": ("*", PRODUCT), "div": ("//", PRODUCT)}
_LONGEST_TERM = 64


class Text(NamedTuple):
    code: str
    level: int = ATOM
    """How tightly its outermost operator binds."""

    def at(self, level: int) -> str:
        return self.code if self.level >= level else f"({self.code})"


def exponent(x: Int) -> int:
    """`n` if `x` is the constant `1 << n`, and else 0."""
    return x.bit_length() - 1 if isinstance(x, int) and x > 0 and x.bit_count() == 1 else 0


def _spelled_out(x: Expr) -> Expr:
    """A saturating operation as the two that it stands for."""
    first, second = x.args
    if x.op == "add_bytes":
        return Expr("min", (Expr("add", (first, second), 0, 510), 255), x.lo, x.hi)
    return Expr("max", (Expr("sub", (first, second), -bounds(second)[1], x.hi), 0), x.lo, x.hi)


class Printer:
    """`wanted` gives names, by key, to the terms that should have a line in any case."""

    def __init__(self, root: Int, wanted: Mapping[str, str] | None = None) -> None:
        self.wanted, self.lines = wanted or {}, list[str]()
        self._uses = Counter(arg.key for x in walk(root) for arg in x.args if isinstance(arg, Expr))
        self._shifts = {arg.key for x in walk(root) if x.op == "or" for arg in x.args if isinstance(arg, Expr)}
        self._names: dict[str, str] = {}
        self._unnamed = 0
        present = {x.key: x for x in walk(root)}
        for key in self.wanted:  # in the order of their names, where the arithmetic allows
            if key in present:
                self.text(present[key])
        self.result = self.text(root).code

    def text(self, x: Int) -> Text:
        if not isinstance(x, Expr):
            return self.constant(int(x))
        if x.key not in self._names:
            text = self.spell(_spelled_out(x) if x.op in ("add_bytes", "sub_to_zero") else x)
            uses = self._uses[x.key]
            earns_a_line = x.args and uses and (uses > 1 or len(text.code) > _LONGEST_TERM)
            if not earns_a_line and x.key not in self.wanted:
                return text
            self._unnamed += x.key not in self.wanted
            self._names[x.key] = self.wanted.get(x.key, f"t{self._unnamed}")
            self.lines.append(self.assignment(x, self._names[x.key], text))
        return Text(self._names[x.key])

    def assignment(self, x: Expr, name: str, text: Text) -> str:
        return f"{name} = {text.code}"

    def constant(self, value: int, is_mask: bool = False) -> Text:
        return Text(f"0x{value:X}" if is_mask and value > 255 else str(value))

    def operands(self, x: Expr) -> list[Text]:
        is_mask = x.op in _BITWISE
        return [self.text(arg) if isinstance(arg, Expr) else self.constant(int(arg), is_mask) for arg in x.args]

    def spell(self, x: Expr) -> Text:
        return Text(x.detail) if x.op == "input" else self.combine(x, *self.operands(x))

    def combine(self, x: Expr, *args: Text) -> Text:
        if x.op == "double" and x.detail != "select":
            return self._double(x.detail, *args)
        if x.op in ("select", "double"):
            test, yes, no = (arg.at(COMPARISON) for arg in args)
            return Text(f"{yes} if {test} else {no}", CHOICE)
        if x.op == "lookup":
            return Text(f"table[{args[0].code}]")
        if x.op == "exp2":
            return Text(f"(1 << {args[0].at(PRODUCT)})")
        if x.op == "compare":
            return Text(f"{args[0].at(SHIFT)} {x.detail} {args[1].at(SHIFT)}", COMPARISON)
        if x.op in _BITWISE:  # few readers know how tightly these bind
            symbol, level = _BITWISE[x.op]
            left = args[0].code if args[0].level == level else args[0].at(ATOM)
            return Text(f"{left} {symbol} {args[1].at(ATOM)}", level)
        if x.op not in _ARITHMETIC:
            return Text(f"{x.op}({', '.join(arg.code for arg in args)})")
        places_a_field = x.op == "mul" and x.key in self._shifts and x.lo >= 0
        if (x.op == "div" or places_a_field) and exponent(x.args[1]):
            return Text(f"{args[0].at(PRODUCT)} {'<<' if places_a_field else '>>'} {exponent(x.args[1])}", SHIFT)
        symbol, level = _ARITHMETIC[x.op]
        return Text(f"{args[0].at(level)} {symbol} {args[1].at(level + 1)}", level)

    def _double(self, operation: str | float, *args: Text) -> Text:
        if isinstance(operation, float):
            return Text(repr(operation))
        if operation.isalpha():
            return Text(f"{operation}({', '.join(arg.code for arg in args)})")
        level = SUM if operation in "+-" else PRODUCT
        return Text(f"{args[0].at(level)} {operation} {args[1].at(level + 1)}", level)
