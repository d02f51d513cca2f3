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
    flush_files()
    _on_own_thread(_stop_executors, seconds / 2)
    # Outside any call from Java, a handler prints to the namespace that defined it.
    _on_own_thread(atexit._run_exitfuncs, seconds)
    flush_files()


def _stop_executors() -> None:
    """`concurrent.futures` stops its workers here, and `multiprocessing` then waits for them."""
    for handler in reversed(getattr(sys.modules.get("threading"), "_threading_atexits", [])):
        handler()


def _on_own_thread(work: Callable[[], object], seconds: float) -> None:
    running = _thread.allocate_lock()
    running.acquire()

    def run_and_release() -> None:
        try:
            work()
        finally:
            running.release()

    try:
        _thread.start_new_thread(run_and_release, ())
    except RuntimeError:
        # The system has no thread to spare.
        run_and_release()
    running.acquire(timeout=min(seconds, _thread.TIMEOUT_MAX))


def flush_files() -> None:
    """Files stay open, because other threads may still write to them."""
    everything = gc.get_objects()
    # Not isinstance, which a proxy would answer for the object behind it.
    kinds = {kind for kind in set(map(type, everything)) if io.IOBase.__base__ in kind.__mro__}
    for file in [each for each in everything if type(each) in kinds]:
        with contextlib.suppress(Exception):
            if not file.closed and file.writable():
                file.flush()
