"""Ctrl-C waits while machine code is being made.

LLVM asks Python for cached code through a ctypes callback. A KeyboardInterrupt in there is dropped, and LLVM goes on
with a pointer that was never set. Elsewhere, one can leave Numba's tables half filled, or its locks held.
"""

import contextlib
import signal
import threading
from collections.abc import Iterator
from types import FrameType


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """A Ctrl-C that comes during the block takes effect at its end."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield  # no Python handler can run here
        return
    interrupted: list[FrameType | None] = []
    signal.signal(signal.SIGINT, lambda number, frame: interrupted.append(frame))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if interrupted:
            handler(signal.SIGINT, interrupted[0])
