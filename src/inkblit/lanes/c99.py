"""Traced arithmetic as C99 statements, in types wide enough that nothing wraps."""

from collections.abc import Mapping

from inkblit.lanes.expr import Expr, Int, bounds
from inkblit.lanes.text import ATOM, CHOICE, COMPARISON, PRODUCT, SUM, Printer, Text

_TYPES = {"int32_t": (-(1 << 31), 1 << 31), "uint32_t": (0, 1 << 32), "int64_t": (-(1 << 63), 1 << 63)}
"""In the order in which C converts them."""
_MACROS = {
    "min": "#define MIN(x, y) ((x) < (y) ? (x) : (y))",
    "max": "#define MAX(x, y) ((x) > (y) ? (x) : (y))",
    "floor_div": "#define FLOOR_DIV(x, y) ((x) / (y) - ((x) % (y) != 0 && ((x) < 0) != ((y) < 0)))",
}
_DOUBLES = """\
/* For the same bits, each operation on doubles must be rounded by itself: no -ffast-math, and no x87. */
#include <math.h>
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("fp-contract=off")
#else
#pragma STDC FP_CONTRACT OFF
#endif"""
_TABLE_ROW = 16


def _type_for(*values: Int) -> str:
    lo, hi = min(bounds(x)[0] for x in values), max(bounds(x)[1] for x in values)
    return next(name for name, (least, limit) in _TYPES.items() if least <= lo and hi < limit)


class CPrinter(Printer):
    """An input must be declared as the narrowest of the three types that holds it."""

    def __init__(self, root: Int, wanted: Mapping[str, str] | None = None) -> None:
        self.definitions: dict[str | bytes, str] = {}
        """The macros and tables that the lines use."""
        self._types: dict[str, str] = {}  # of each piece of code written so far
        super().__init__(root, wanted)

    def assignment(self, x: Expr, name: str, text: Text) -> str:
        self._types[name] = "double" if x.op == "double" else _type_for(x)
        return f"{self._types[name]} {name} = {text.code};"

    def constant(self, value: int, is_mask: bool = False) -> Text:
        digits, kind = super().constant(value, is_mask).code, _type_for(value)
        code = {"int32_t": digits, "uint32_t": f"{digits}u", "int64_t": f"INT64_C({digits})"}[kind]
        return self._typed(Text(code), kind)

    def spell(self, x: Expr) -> Text:
        if x.op == "input":
            return self._typed(Text(x.detail), _type_for(x))
        args = self.operands(x)
        if x.op == "double":
            self.definitions["double"] = _DOUBLES
            return self._on_doubles(x, *args)
        if x.op == "int":
            return self._typed(Text(f"(int32_t){args[0].at(ATOM)}"), "int32_t")
        if x.op == "lookup":
            return self._typed(Text(f"{self._table(x.detail)}[{args[0].code}]"), "int32_t")
        if x.op == "exp2":
            return self._typed(Text(f"(({_type_for(x)})1 << {args[0].at(PRODUCT)})"), _type_for(x))
        first = int(x.op == "select")  # a condition takes no part in the conversions
        kind, args[first:] = self._converted(x, x.args[first:], args[first:])
        return self._typed(self.combine(x, *args), "int32_t" if x.op == "compare" else kind)

    def combine(self, x: Expr, *args: Text) -> Text:
        if "select" in (x.op, x.detail):
            test = args[0].code if args[0].level == COMPARISON else args[0].at(ATOM)
            return Text(f"{test} ? {args[1].at(SUM)} : {args[2].at(SUM)}", CHOICE)
        rounds_down = x.op == "div" and any(bounds(arg)[0] < 0 for arg in x.args)  # where C would round to zero
        if rounds_down or x.op in _MACROS:
            return self._macro("floor_div" if rounds_down else x.op, *args)
        text = super().combine(x, *args)
        return text._replace(code=text.code.replace("//", "/"))

    def _on_doubles(self, x: Expr, *args: Text) -> Text:
        if x.detail == "float":
            return Text(f"(double){args[0].at(ATOM)}")
        if x.detail == "min":
            return self._macro("min", *args)
        return self.combine(x, *args)

    def _macro(self, name: str, *args: Text) -> Text:
        self.definitions[name] = _MACROS[name]
        return Text(f"{name.upper()}({args[0].code}, {args[1].code})")

    def _converted(self, x: Expr, values: tuple[Int, ...], args: list[Text]) -> tuple[str, list[Text]]:
        """The type in which to do `x`, and its operands with the casts that make it so."""
        kinds = [self._types[arg.code] for arg in args]
        usual, needed = max(kinds, key=list(_TYPES).index), _type_for(x, *values)
        variables = {kind for kind, value in zip(kinds, values, strict=True) if isinstance(value, Expr)}
        mixes_signs = usual == "uint32_t" and "int32_t" in variables and x.op in ("compare", "select", "min", "max")
        fits = usual in (needed, "int64_t") or (needed == "int32_t" and min(bounds(v)[0] for v in (x, *values)) >= 0)
        if fits and not mixes_signs:
            return usual, args
        for i, (kind, value) in enumerate(zip(kinds, values, strict=True)):
            if kind != needed and (isinstance(value, Expr) or kind != "int32_t"):
                args[i] = Text(f"({needed}){args[i].at(ATOM)}")
        return needed, args

    def _typed(self, text: Text, kind: str) -> Text:
        self._types[text.code] = kind
        return text

    def _table(self, content: bytes) -> str:
        tables = [key for key in self.definitions | {content: ""} if isinstance(key, bytes)]
        name = f"table{tables.index(content) + 1}"
        rows = [content[start : start + _TABLE_ROW] for start in range(0, len(content), _TABLE_ROW)]
        body = "".join(f"    {', '.join(map(str, row))},\n" for row in rows)
        self.definitions[content] = f"static const uint8_t {name}[{len(content)}] = {{\n{body}}};"
        return name
