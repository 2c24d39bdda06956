"""What a formula may use besides Python's operators. Each works on ints, NumPy arrays and traced values."""

from inkblit.lanes.expr import Int
from inkblit.lanes.ops import clamp, lookup, maximum, minimum, where, within

__all__ = ["Int", "clamp", "lookup", "maximum", "minimum", "where", "within"]
