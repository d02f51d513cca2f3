"""What `Thread.interrupt()` raises in Python."""

import builtins

from jynx import _native


class KeyboardInterrupt(builtins.KeyboardInterrupt):
    """Only a thread itself can clear its flag, as it must if the next interrupt is to be noticed.

    CPython calls this class on that thread, and raises the ordinary exception that it returns.
    """

    def __new__(cls, *raised: BaseException) -> BaseException:  # type: ignore[misc]
        # Python 3.10 calls the class again with that exception, at each handler that it passes.
        if raised:
            return raised[0]
        host = _native.calling_host()
        if host is not None:
            _native.upcall(host, _native.INTERRUPTED, 0)
        return builtins.KeyboardInterrupt()
