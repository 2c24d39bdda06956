"""The types of what callers give. pygame's Rect, FRect, Vector2 and Color fit them, without pygame being needed."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, Protocol, TypeAlias, TypedDict, TypeVar

import numpy as np
from numpy.typing import NDArray

from inkblit.drawing.planes import Plane
from inkblit.drawing.source import Source

T = TypeVar("T")

Integer: TypeAlias = int | np.integer[Any]
Real: TypeAlias = float | np.integer[Any] | np.floating[Any]
Array: TypeAlias = NDArray[Any]
MaybeNone: TypeAlias = Any
"""As in typeshed: `None` is possible, but the caller knows when, and need not check for it."""


class Numbers(Protocol):
    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> Real: ...


class SupportsBuffer(Protocol):
    def __buffer__(self, flags: int, /) -> memoryview: ...


Buffer: TypeAlias = SupportsBuffer | Array


class PygameSurface(Protocol):
    def get_pitch(self) -> int: ...
    def mustlock(self) -> bool: ...


class Progress(Protocol):
    """Wraps the steps of a long run, as `tqdm` and `rich.progress.track` do."""

    def __call__(self, steps: Sequence[T], /) -> Iterable[T]: ...


Picture: TypeAlias = Source | PygameSurface
PointLike: TypeAlias = Numbers | Array
"""`(x, y)`, or a rectangle, for its corner."""
RectLike: TypeAlias = Numbers | Array
"""`(x, y, width, height)`"""
ColorLike: TypeAlias = Integer | str | Numbers | Array
"""`(r, g, b)`, `(r, g, b, a)`, a name such as `"navy"` or `"#ff8000"`, or `0xAARRGGBB`."""
KeyLike: TypeAlias = Integer | str | Numbers | Array | None
"""A packed pixel or a palette index, a range `[low, high]` of them, or a colour as a tuple or a name."""
MatrixLike: TypeAlias = Array | Sequence[Array | Sequence[Real | Sequence[Real]]]
Pairs: TypeAlias = Iterable[tuple[Picture, PointLike] | tuple[Picture, PointLike, RectLike | None]]
Filter: TypeAlias = Literal["nearest", "linear"]

_Number: TypeAlias = Integer | Plane | Iterable[Integer]
_Color: TypeAlias = ColorLike | Plane | Iterable[ColorLike]


class _ModeOptions(TypedDict, total=False):
    """The keys, which every mode takes, and the built-in modes' own. `color` is apart, as `fill` has its own."""

    key: KeyLike
    dst_key: KeyLike
    opacity: _Number
    tint: _Color
    dst_alpha: Literal["ignore", "keep", "straight", "premultiplied"]
    transparent: bool
    transparency: _Number
    mask_mode: Literal["multiply", "blend", "replace", "rgb_only", "alpha_only", "add", "subtract", "average", "invert"]
    weights: Sequence[Integer]
    level: _Number
    eva: _Number
    evb: _Number
    evy: _Number
    textured: _Number
    check_mask: _Number
    set_mask: _Number
    red: _Number
    green: _Number
    blue: _Number


class ModeOptions(_ModeOptions, total=False):
    """What a blend takes where there is no surface."""

    color: _Color | None


class Options(_ModeOptions, total=False):
    """What a draw takes. `blits` takes most for each sprite."""

    palette_offset: Integer | Iterable[Integer]
    mask: Array | None
    priority_plane: Array | None
    priority: Integer | Iterable[Integer]
    write_priority: bool
    angle: Real | Iterable[Real]
    scale: Real | Iterable[Real]
    scale_x: Real | Iterable[Real]
    scale_y: Real | Iterable[Real]
    origin: Literal["center"] | PointLike | Iterable[PointLike | Literal["center"]]
    filter: Filter


class BlitOptions(Options, ModeOptions):
    pass
