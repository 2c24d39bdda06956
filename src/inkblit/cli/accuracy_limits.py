"""The limits with which `inkblit accuracy measure` gates a build."""

from __future__ import annotations  # naming a Report would import Numba

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

if TYPE_CHECKING:
    from inkblit.accuracy import Report

MaxError = Annotated[
    float | None, typer.Option(metavar="LEVELS", help="Fail if colour on an opaque destination is further off.")
]
MaxWrongShare = Annotated[
    float | None, typer.Option(metavar="0..1", min=0, max=1, help="Fail if more results are not the nearest.")
]
MaxBias = Annotated[float | None, typer.Option(metavar="LEVELS", help="Fail if a channel's bias is larger.")]
MaxAlphaError = Annotated[
    float | None,
    typer.Option(metavar="LEVELS", help="Fail if the result's alpha is further off.", show_default="--max-error"),
]
MaxTranslucentError = Annotated[
    float | None, typer.Option(metavar="LEVELS", help="Fail if colour on a translucent destination is further off.")
]
KeepOpaque = Annotated[bool, typer.Option("--keep-opaque", help="Fail if an opaque destination does not stay so.")]


class Limits(NamedTuple):
    error: float | None
    wrong_share: float | None
    bias: float | None
    alpha_error: float | None
    translucent_error: float | None
    keep_opaque: bool

    def failures(self, report: Report) -> Iterator[str]:
        alpha_limit = ("--max-alpha-error", self.alpha_error)
        if self.alpha_error is None and report.alpha_error is not None:
            alpha_limit = ("--max-error", self.error)
        checks = [
            ("the error", report.max_error, "--max-error", self.error),
            ("the wrong share", report.wrong_share, "--max-wrong-share", self.wrong_share),
            ("a channel's bias", max(map(abs, report.channel_bias)), "--max-bias", self.bias),
            ("the error of alpha", report.alpha_error, *alpha_limit),
            ("the translucent error", report.translucent_error, "--max-translucent-error", self.translucent_error),
        ]
        for what, seen, flag, limit in checks:
            if limit is None:
                continue
            if seen is None:
                raise ValueError(_unmeasured(flag, report))
            if not seen <= limit:
                yield f"{what}, {seen:.6g}, is above {flag} {limit:g}."
        if self.keep_opaque and report.keeps_opaque is None:
            raise ValueError(_unmeasured("--keep-opaque", report))
        if self.keep_opaque and not report.keeps_opaque:
            yield "an opaque destination does not stay opaque."

    def notes(self, report: Report) -> Iterator[str]:
        """What a pass might be taken to cover, and does not."""
        if self.error is not None and self.translucent_error is None and (report.translucent_error or 0) > self.error:
            yield "Translucent destinations have no limit: give --max-translucent-error if the blend meets any."


def _unmeasured(flag: str, report: Report) -> str:
    cause = "the destination has no alpha" if report.keeps_opaque is None else "the ideal does not define it"
    return f"{flag} has nothing to check in {report.subject}: {cause}"
