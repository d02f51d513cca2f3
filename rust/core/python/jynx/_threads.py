"""What Java's thread dump and its flight recorder say about Python."""

from __future__ import annotations

import _thread
import sys

from jynx._native import java_thread_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType


def dump() -> str:
    """Each thread that is running Python code, in the words of `faulthandler`."""
    listed = getattr(sys.modules.get("threading"), "_active", {})
    frames = sys._current_frames()
    del frames[_thread.get_ident()]
    return "\n".join(
        _stack(
            listed[ident].name if ident in listed else java_thread_name(ident) or hex(ident), top
        )
        for ident, top in frames.items()
    )


def _stack(name: str, frame: FrameType | None) -> str:
    lines = [f'Thread "{name}" (most recent call first):\n']
    while frame is not None:
        code = frame.f_code
        lines.append(f'  File "{code.co_filename}", line {frame.f_lineno} in {code.co_name}\n')
        frame = frame.f_back
    return "".join(lines)


def name_of_call(target: object, method: str | None) -> str:
    """The qualified name of a function, or of an object's method."""
    if method is not None and isinstance(target, type(sys)):
        return f"{target.__name__}.{method}"
    is_named = isinstance(target, type) or (method is None and hasattr(target, "__qualname__"))
    named = target if is_named else type(target)
    module = str(getattr(named, "__module__", None) or "")
    parts = ("" if module.startswith("__") else module, getattr(named, "__qualname__", ""), method)
    return ".".join(filter(None, parts))
