"""What `Thread.interrupt()` raises in Python."""

import builtins
import sys
from types import FrameType

from jynx import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MAX_FRAMES = 100


class KeyboardInterrupt(builtins.KeyboardInterrupt):
    """Only a thread itself can clear its flag, as it must if the next interrupt is to be noticed.

    CPython calls this class on that thread, and raises the ordinary exception that it returns.
    """

    def __new__(cls, *raised: BaseException) -> BaseException:  # type: ignore[misc]
        # Python 3.10 calls the class again with that exception, at each handler that it passes.
        if raised:
            return raised[0]
        tell_java()
        return builtins.KeyboardInterrupt()


def tell_java() -> None:
    """Java also hears where Python is, in case a deadline has passed and the code goes on."""
    places: list[str | int] = []
    frame: FrameType | None = sys._getframe()
    while frame is not None and len(places) < 3 * _MAX_FRAMES:
        places += frame.f_code.co_name, frame.f_code.co_filename, frame.f_lineno or 0
        frame = frame.f_back
    host = _native.calling_host()
    if host is not None:
        if not isinstance(sys.unraisablehook, _Repeating):
            sys.unraisablehook = _Repeating(sys.unraisablehook)
        _native.upcall(host, _native.INTERRUPTED, 0, *places)


class _Repeating:
    """A finaliser can run at any time and drops what it raises, so Java must interrupt again."""

    def __init__(self, hook: "Any") -> None:
        self._hook = hook

    def __call__(self, dropped: "Any") -> None:
        is_interrupt = isinstance(dropped.exc_value, builtins.KeyboardInterrupt)
        host = _native.calling_host() if is_interrupt and not _native.is_forked() else None
        if host is None or not _native.upcall(host, _native.INTERRUPT_LOST, 0):
            self._hook(dropped)
