"""Ctrl-C while a kernel loads or compiles raises KeyboardInterrupt, and a retry works."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from inkblit.jit.interrupts import uninterrupted
from tests.processes import run_python

PROGRAM = """
    import signal, sys, numba, numpy as np, inkblit as ib
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored

    row, darken = np.full(4, 0x4210, np.uint16), ib.span_function("gba.darken", "bgr555")

    @numba.njit(cache=True)
    def users_own(row):
        darken(row, row, 8)

    def interrupt(frame, event, argument):
        if event == "call" and frame.f_code.co_name == "_object_getbuffer_hook":
            sys.setprofile(None)
            signal.raise_signal(signal.SIGINT)

    for draw in (
        lambda: ib.blend(row, row, "gba.darken", evy=8, out=row),
        lambda: darken(row, row, 8),
        lambda: row.fill(ib.pixel_function("gba.darken", "bgr555")(0, 0x4210, 8)),
        lambda: users_own(row),
    ):
        row[:] = 0x4210
        sys.setprofile(interrupt)
        try:
            draw()
        except KeyboardInterrupt:
            draw()
            print(hex(row[3]))
"""


@pytest.mark.slow
def test_inside_llvms_callback(tmp_path):
    for _ in ("compiling", "loading"):
        assert run_python(PROGRAM, tmp_path, NUMBA_CACHE_DIR=tmp_path).split() == ["0x2108"] * 4


def test_the_programs_own_handler_runs_once_at_the_end():
    events = []

    def handler(number, frame):
        events.append("handled")

    before = signal.signal(signal.SIGINT, handler)
    try:
        with uninterrupted():
            with uninterrupted():
                signal.raise_signal(signal.SIGINT)
                signal.raise_signal(signal.SIGINT)
            events.append("finished")
        assert signal.getsignal(signal.SIGINT) is handler
    finally:
        signal.signal(signal.SIGINT, before)
    assert events == ["finished", "handled"]


def test_on_another_thread():
    with ThreadPoolExecutor() as pool:
        assert pool.submit(uninterrupted()(lambda: 7)).result() == 7
