"""Ends the Java call that keeps Python's main thread from acting on Ctrl-C."""

import _thread
import os

from jynx import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def listen(breaker: "Any") -> bool:
    """Takes this thread's `JavaCallBreaker`. False if this is not the main thread."""
    main = _thread.get_ident()
    # An interrupt must not come after the flag has been cleared for it.
    in_turn = _thread.RLock()
    has_interrupted = False

    def act() -> None:
        nonlocal has_interrupted
        with in_turn:
            if _thread.get_ident() == main:
                if has_interrupted:
                    has_interrupted = False
                    breaker.clear()
            elif presses := _native.unanswered_presses():
                # Only somebody at a terminal means a second Ctrl-C to end the process.
                has_interrupted |= breaker.interrupt(presses > 1 and os.isatty(0))

    return _native.receive_signals(act)
