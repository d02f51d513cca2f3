"""How `python` ends a program: the command line's, or that of a forked child."""

import atexit
import os
import sys

from jynx import _native

_FAILED = 1
_CANNOT_FLUSH = 120
# As in `subprocess`, a negative status is the signal that ends the process.
_INTERRUPTED = -2
_SHELLS_OFFSET = 128
# The system keeps as much of it as it has room for.
_STATUS_BITS = 0xFFFFFFFF


def end_child(error: BaseException | None) -> None:
    """For a child that has come to where its parent returns to Java."""
    finish(0 if error is None else report(error))


def report(error: BaseException) -> int:
    """Prints an exception that nothing caught, and returns the status that it calls for."""
    if isinstance(error, SystemExit):
        return _status_of(error)
    frames = error.__traceback__
    while frames is not None and frames.tb_frame.f_code.co_filename.startswith("<jynx"):
        frames = frames.tb_next
    sys.last_type, sys.last_value, sys.last_traceback = type(error), error, frames
    vars(sys)["last_exc"] = error.with_traceback(frames)
    try:
        sys.excepthook(type(error), error, frames)
    except SystemExit as request:
        return _status_of(request)
    except BaseException as failure:
        sys.__excepthook__(type(failure), failure, failure.__traceback__)
    return _INTERRUPTED if isinstance(error, KeyboardInterrupt) else _FAILED


def _status_of(request: SystemExit) -> int:
    if request.code is None:
        return 0
    if isinstance(request.code, int):
        return request.code & _STATUS_BITS
    print(request.code, file=sys.stderr)
    return _FAILED


def finish(status: int) -> int | None:
    """Waits for threads and handlers without a limit. A child exits, and Java gets the status.

    That is None after Ctrl-C.
    """
    _join_threads()
    atexit._run_exitfuncs()
    try:
        if sys.stdout is not None and not sys.stdout.closed:
            sys.stdout.flush()
    except OSError as error:
        print(f"jynx: can't write the output: {error}", file=sys.stderr)
        status = _CANNOT_FLUSH
    except AttributeError:
        pass  # A stand-in for the stream need only have `write`.
    if _native.is_forked():
        _exit_child(status)
    return status if status >= 0 else None


def _join_threads() -> None:
    threading = sys.modules.get("threading")
    if threading is not None and threading.current_thread() is threading.main_thread():
        try:
            threading._shutdown()
        except BaseException as error:
            # Ctrl-C ends the wait, and leaves the status as it was.
            sys.__excepthook__(type(error), error, error.__traceback__)


def _exit_child(status: int) -> None:
    from jynx import _exit

    _exit.flush_files()
    if status < 0:
        import signal

        signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    _native.exit_child(status if status >= 0 else _SHELLS_OFFSET - status)
