"""`Batch`: a list of draws that `Surface.draw` runs in one pass."""

from collections.abc import Iterable
from typing import Any, Unpack

from inkblit.drawing.arguments import BlitOptions, ColorLike, Options, Pairs, Picture, PointLike, RectLike
from inkblit.drawing.filling import fill_of
from inkblit.drawing.plan import Plan, draw_calls
from inkblit.drawing.recording import Recording
from inkblit.drawing.single import with_flips
from inkblit.drawing.source import Source
from inkblit.drawing.sprites import many_sprites
from inkblit.mode import Mode


class Batch:
    """Draws of any sources and modes, in order, to be drawn on any surface any number of times.

    Positions and options are copied as they are added. Pixels, palettes and planes are read when it is drawn.
    """

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        """Forget every draw."""
        self._recording = Recording()
        self._plan: Plan | None = None

    def __len__(self) -> int:
        """The number of sprites."""
        return self._recording.count

    def __getstate__(self) -> dict[str, Any]:
        """For copies and pickles. A plan's records hold addresses, so it stays behind."""
        return {"_recording": self._recording.copy(), "_plan": None}

    def blit(
        self,
        src: Picture,
        position: PointLike = (0, 0),
        mode: Mode | str = "exact.over",
        *,
        area: RectLike | None = None,
        flip_x: bool = False,
        flip_y: bool = False,
        **options: Unpack[BlitOptions],
    ) -> None:
        """Add what `Surface.blit` would draw."""
        given: Any = options if flip_x is False and flip_y is False else with_flips(options, flip_x, flip_y)
        self._recording.add_one(src, position, mode, area, given)
        self._plan = None

    def blits(
        self,
        src: Picture | Iterable[Picture] | Pairs,
        positions: Iterable[PointLike] | None = None,
        mode: Mode | str = "exact.over",
        *,
        area: RectLike | Iterable[RectLike | None] | None = None,
        flip_x: bool | Iterable[bool] = False,
        flip_y: bool | Iterable[bool] = False,
        **options: Unpack[BlitOptions],
    ) -> None:
        """Add what `Surface.blits` would draw."""
        self._recording.add_many(many_sprites(src, positions, mode, area, with_flips(options, flip_x, flip_y)))
        self._plan = None

    def fill(
        self, color: ColorLike, area: RectLike | None = None, mode: Mode | str | None = None, **options: Unpack[Options]
    ) -> None:
        """Add what `Surface.fill` would draw."""
        self._recording.add_one(*fill_of(color, area, mode, options))
        self._plan = None

    def _draw_on(self, onto: Source) -> None:
        plan, target = self._plan, onto._target()
        if not (plan and plan.is_current(target) and plan.draw()):
            plan = draw_calls(onto, self._recording.calls())
            self._plan = plan if plan.lasting else None
