"""The types of the options that the accuracy tools take."""

from collections.abc import Sequence
from typing import Literal, TypeAlias, TypedDict

from inkblit.drawing.arguments import ColorLike, Integer, KeyLike

_Swept: TypeAlias = Integer | range | Literal["all"]


class SweptOptions(TypedDict, total=False):
    """A mode's options. A number may also be a `range` to sweep, or `"all"` for its whole range."""

    key: KeyLike
    dst_key: KeyLike
    color: ColorLike | None
    tint: ColorLike
    dst_alpha: str
    mask_mode: str
    transparent: bool
    weights: Sequence[Integer]
    opacity: _Swept
    transparency: _Swept
    level: _Swept
    eva: _Swept
    evb: _Swept
    evy: _Swept
    textured: _Swept
    check_mask: _Swept
    set_mask: _Swept
    red: _Swept
    green: _Swept
    blue: _Swept
