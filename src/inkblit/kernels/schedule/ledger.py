"""Whether threads are winning on one kind of job. Times are in nanoseconds.

Waking a pool costs more than a small blit, and one busy core can stall it for milliseconds. So threads run until what
they have saved is spent. Each run on one thread then adds a small allowance, until there is a stake for another try.
Where they keep losing, they cost about that allowance.
"""

from typing import NamedTuple

from inkblit.lanes.records import Int64

_WORTH_TRYING, _WORTH_WAKING = 8_000, 300_000
"""The time on one thread from which more might pay, if they are awake, and if they are not."""
_STAKE, _MAX_CREDIT, _MAX_DEBT = 500_000, 10_000_000, 50_000_000
_ALLOWANCE = 3
"""Per cent."""
_RECHECKS, _RECHECK_EVERY = 3, 128
"""That many runs in a row are on one thread, as the first is slowed by fetching what the others had in their caches."""
_STEADY = 32
"""So many losses in a row are no hiccup, and forfeit the credit."""
_UNIT = 1024


class Ledger(NamedTuple):
    runs: Int64 = 0
    pace: Int64 = 0
    """The time for a `_UNIT` of work on one thread."""
    credit: Int64 = _STAKE
    is_trying: Int64 = 1
    max_debt: Int64 = 0
    """The first loss is forgiven, as it may be one hiccup. It grows while tries keep failing."""
    losses: Int64 = 0
    """In a row."""


def wants_threads(ledger: Ledger, work: int, asleep: bool) -> bool:
    is_worth_it = ledger.pace * work // _UNIT >= (_WORTH_WAKING if asleep else _WORTH_TRYING)
    return ledger.is_trying != 0 and ledger.runs % _RECHECK_EVERY >= _RECHECKS and is_worth_it


def after_one_thread(ledger: Ledger, work: int, time: int) -> Ledger:
    runs, pace, credit, is_trying, max_debt, losses = ledger
    # One stalled run must not make threads look good.
    pace = min(time * _UNIT // work, pace + pace // 4 + 1) if pace else time * _UNIT // work
    if not is_trying:
        credit += time * _ALLOWANCE // 100
        is_trying = int(credit >= _STAKE)
    return Ledger(runs + 1, pace, credit, is_trying, max_debt, losses)


def after_threads(ledger: Ledger, work: int, time: int) -> Ledger:
    runs, pace, credit, _, max_debt, losses = ledger
    saved = pace * work // _UNIT - time
    credit, losses = min(credit + saved, _MAX_CREDIT), losses + 1 if saved < 0 else 0
    if credit <= 0:
        credit, max_debt, losses = max(credit, -max_debt), min(4 * (max_debt + _STAKE), _MAX_DEBT), 0
    elif losses == _STEADY:
        credit, losses = 0, 0
    elif credit > 4 * _STAKE:
        max_debt = 0
    return Ledger(runs + 1, pace, credit, int(credit > 0), max_debt, losses)
