"""Sets up a worker: a `python` that a JVM has started, and calls from its own process."""

import _signal  # type: ignore[import-not-found]
import faulthandler
import os
import sys

from jynx import _native


def prepare() -> None:
    sys.argv[:] = [""]
    # From 3.13 on, a traceback would show this process's own command as the user's first line.
    if "linecache" in sys.modules:
        sys.modules["linecache"].clearcache()
    # The JVM's commands come on the real input, of which the core has its own copy.
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    # What it prints is the only way to Python's stack after a crash, or while C code has the GIL.
    faulthandler.enable(2, all_threads=True)
    _signal.signal(_signal.SIGINT, _interrupt)


def _interrupt(number: int, frame: object) -> None:
    if _native.is_forked() or (is_for_this_call := _native.take_interrupt()) is None:
        raise KeyboardInterrupt
    if is_for_this_call:
        from jynx._interrupt import tell_java

        tell_java()
        raise KeyboardInterrupt
