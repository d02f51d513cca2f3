"""What `python` does as it exits, as far as that is safe while other threads still run."""

import _thread
import atexit
import contextlib
import gc
import io
import sys
from collections.abc import Callable


def run(seconds: float) -> None:
    # First as well as last, in case a handler outlasts the time limit.
    _flush_files()
    _stop_executors(seconds / 2)
    atexit._run_exitfuncs()
    _flush_files()


def _stop_executors(seconds: float) -> None:
    """`concurrent.futures` stops its workers here, and `multiprocessing` then waits for them."""
    handlers: list[Callable[[], object]] = getattr(
        sys.modules.get("threading"), "_threading_atexits", []
    )
    if not handlers:
        return
    running = _thread.allocate_lock()
    running.acquire()

    def run_all() -> None:
        try:
            for handler in reversed(handlers):
                handler()
        finally:
            running.release()

    _thread.start_new_thread(run_all, ())
    running.acquire(timeout=seconds)


def _flush_files() -> None:
    """Files stay open, because other shutdown hooks may still write to them."""
    everything = gc.get_objects()
    # Not isinstance, which a proxy would answer for the object behind it.
    kinds = {kind for kind in set(map(type, everything)) if io.IOBase.__base__ in kind.__mro__}
    for file in [each for each in everything if type(each) in kinds]:
        with contextlib.suppress(Exception):
            if not file.closed and file.writable():
                file.flush()
