"""What `Thread.interrupt()` raises in Python."""

import builtins

from jynx import _native


class KeyboardInterrupt(builtins.KeyboardInterrupt):
    """Only a thread itself can clear its flag, as it must if the next interrupt is to be noticed.

    CPython calls this class on that thread, and raises the ordinary exception that it returns.
    """

    def __new__(cls) -> builtins.KeyboardInterrupt:  # type: ignore[misc]
        host = _native.calling_host()
        if host is not None:
            _native.upcall(host, _native.INTERRUPTED, 0)
        return builtins.KeyboardInterrupt()
