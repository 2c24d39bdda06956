"""Where a kernel finds each input of its formula: in `Inputs` if it is one number, in `Rows` if one a pixel."""

from llvmlite import ir

from inkblit.formula.recipe import Recipe
from inkblit.kernels.records import INPUTS_BYTES, Inputs
from inkblit.lanes.records import layout
from inkblit.mode import Mode
from inkblit.options import Number

_KEYS = {
    "key[0]": "key_low",
    "key[1]": "key_high",
    "dst_key[0]": "dst_key_low",
    "dst_key[1]": "dst_key_high",
}


def offsets(mode: Mode) -> dict[str, int]:
    """Of every number that a draw in this mode can have, in bytes."""
    common = {name: slot.offset for name, slot in zip(Inputs._fields, layout(Inputs), strict=True)}
    own = [slot for option in mode.options.values() if isinstance(option, Number) for slot in option.slots]
    keys = {slot: common[name] for slot, name in _KEYS.items()}
    return common | keys | {slot: INPUTS_BYTES + 4 * i for i, slot in enumerate(own)}


def number_offsets(recipe: Recipe) -> dict[str, int]:
    return {slot: offsets(recipe.mode)[slot] for slot in recipe.slots if slot not in recipe.planes}


def plane_bits(option: Number) -> int:
    return 8 if option.lo >= 0 and option.hi <= 255 else 32


def streams(recipe: Recipe) -> dict[str, ir.IntType | None]:
    """The type of each of a `Piece`'s rows, in order, or `None` for one that is not read."""
    bits = {
        "dst": recipe.format.bits,
        "src": recipe.src_format.bits * recipe.reads_source,
        "cover": 8 * recipe.covered,
        **{slot: plane_bits(option) for slot, option in recipe.slots.items() if slot in recipe.planes},
    }
    return {name: ir.IntType(count) if count else None for name, count in bits.items()}
