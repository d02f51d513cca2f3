"""Keeps ordinary Python code from ending the JVM, or from being misled by it."""

import _thread
import os
import sys

from jynx import _native

# This module is imported on the main thread.
MAIN_THREAD = _thread.get_ident(), _thread.get_native_id()

# The most C stack that one level of recursion was seen to take is in `sorted(key=...)`.
_BYTES_A_LEVEL = 5 * 1024


def install() -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=_before_fork, after_in_child=_after_fork)
    _fit_new_threads(sys.getrecursionlimit())
    if sys.version_info < (3, 12) and _native.STACK_BYTES:
        _bound_recursion()
    if sys.version_info >= (3, 14) and _native.STACK_BYTES:
        sys.meta_path.insert(0, _InterpretersFinder())


class _InterpretersFinder:
    """Finds no module, but notices that other interpreters are about to be used."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "concurrent.interpreters":
            from jynx import _subinterpreters

            _subinterpreters.install()


def _before_fork() -> None:
    """A child would wait for ever for a module that another thread was importing at the fork.

    These are what it ends with. They need `gc`, which the reaper may be importing at any time.
    """
    __import__("jynx", fromlist=["_ending", "_exit"])


def _after_fork() -> None:
    """The thread that forked is the child's main thread."""
    _native.show_pythons_signals()
    if sys.version_info < (3, 13) and "threading" in sys.modules:
        threading = vars(sys.modules["threading"])
        # Its stand-in for a Java thread cannot be shut down, so the child would exit with 1.
        if isinstance(threading["_active"].get(_thread.get_ident()), threading["_DummyThread"]):
            threading["_main_thread"] = threading["_MainThread"]()


def _fit_new_threads(levels: int) -> None:
    if size := _native.thread_stack_bytes(levels * _BYTES_A_LEVEL):
        _thread.stack_size(size)


def _bound_recursion() -> None:
    """Before 3.12, only the recursion limit keeps recursion through C inside the stack."""
    set_limit = sys.setrecursionlimit
    # No later thread gets less, since the limit may rise again while it runs.
    highest = sys.getrecursionlimit()
    room = min(_native.STACK_BYTES, _native.thread_stack_bytes(_native.STACK_BYTES) or sys.maxsize)

    def setrecursionlimit(limit: int, /) -> None:
        """Set the recursion limit, to no more than a thread's stack can hold."""
        nonlocal highest
        set_limit(min(limit, room // _BYTES_A_LEVEL))
        highest = max(highest, sys.getrecursionlimit())
        _fit_new_threads(highest)

    sys.setrecursionlimit = setrecursionlimit
