"""Keeps ordinary Python code from ending the JVM."""

import _thread
import faulthandler
import sys

from jynx import _native

# The most C stack that one level of recursion was seen to take is in `sorted(key=...)`.
_BYTES_A_LEVEL = 5 * 1024


def install() -> None:
    # Its handler would take the SIGSEGV that the JVM raises in normal running.
    faulthandler.enable = _leave_signals_alone
    if sys.version_info < (3, 12):
        _bound_recursion()


def _leave_signals_alone(*arguments: object, **keywords: object) -> None:
    """Does nothing inside a JVM, which reports a crash itself."""


def _bound_recursion() -> None:
    """Before 3.12, only the recursion limit keeps recursion through C inside the stack."""
    set_limit = sys.setrecursionlimit
    default = sys.getrecursionlimit()

    def setrecursionlimit(limit: int, /) -> None:
        """Set the recursion limit, to no more than a thread's stack can hold."""
        set_limit(min(limit, _native.STACK_BYTES // _BYTES_A_LEVEL))
        if limit > default:
            _thread.stack_size(_native.STACK_BYTES)

    sys.setrecursionlimit = setrecursionlimit
