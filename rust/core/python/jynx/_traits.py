"""Tells Java what a Python object can serve as, so that it can choose an overload."""

from __future__ import annotations

from collections.abc import Mapping
from types import FunctionType, MethodType

from jynx import _native
from jynx._java_classes import JavaClass
from jynx._native import (
    ARITIES,
    FIRST_ARITY,
    FIRST_SORT,
    HAS_ITEMS,
    IS_CLASS,
    IS_MAPPING,
    IS_ONE_SHOT,
)
from jynx._tensors import is_array_like, numbers_of
from jynx._views import has_items, is_frame

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_VARARGS = 4

_OBJECT = "java.lang.Object"
_NUMBERS = ("int", "long", "double")
# The narrowest of Java's primitives that holds an integer of this many bytes.
_INTEGERS = {1: "byte", 2: "short", 4: "int", 8: "long", 16: "long"}


def traits(value: object) -> int:
    if type(value) is FunctionType:
        return _arities(value) << FIRST_ARITY
    if isinstance(value, JavaClass):
        return IS_CLASS | _arities(value) << FIRST_ARITY
    if isinstance(value, Mapping):
        return IS_MAPPING
    kind = type(value)
    if has_items(value):
        is_sequence = hasattr(kind, "__getitem__") and not hasattr(kind, "__next__")
        found = HAS_ITEMS if is_sequence else HAS_ITEMS | IS_ONE_SHOT
    else:
        found = (hasattr(kind, "__await__") or hasattr(kind, "__anext__")) * IS_ONE_SHOT
    return found | _sort(value) << FIRST_SORT | _arities(value) << FIRST_ARITY


def _sort(value: object) -> int:
    kind = type(value)
    if isinstance(value, bytearray | memoryview):
        return _native.BUFFER
    if is_frame(value):
        return _native.DATA_FRAME
    if hasattr(kind, "__aiter__"):
        return _native.ASYNC_ITERABLE
    if is_array_like(value):
        return _native.ARRAY_LIKE
    # `tempfile`'s wrapper has no such method in its class.
    asked = value if hasattr(kind, "__enter__") else kind
    if hasattr(asked, "read") or hasattr(asked, "write"):
        from jynx._files import is_text

        return _native.TEXT_FILE if is_text(value) else _native.BINARY_FILE
    return _native.OTHER_OBJECT


def _arities(value: object) -> int:
    """A bit for each number of arguments that it can be called with, as far as it says."""
    bound = 0
    if isinstance(value, MethodType):
        value, bound = value.__func__, 1
    if not isinstance(value, FunctionType):
        return (1 << ARITIES) - 1 if callable(value) else 0
    code = value.__code__
    least = max(code.co_argcount - len(value.__defaults__ or ()) - bound, 0)
    most = ARITIES if code.co_flags & _VARARGS else code.co_argcount - bound
    return sum(1 << count for count in range(least, min(most + 1, ARITIES)))


def array_type(value: Any, depth: int = 8) -> str | None:
    """The name of the Java array that is most like a buffer or a sequence, unless it is empty."""
    try:
        numbers = numbers_of(value)
        view = memoryview(value if numbers is None else numbers)
    except (TypeError, ValueError, BufferError):
        item = _item_type(value, depth) if has_items(value) else None
        return item and item + "[]"
    with view:
        code = view.format[-1:]
        if code in "Bc" and not (hasattr(value, "dtype") or hasattr(value, "typecode")):
            item = "byte"
        elif code in "bhilqnBHILQN":
            item = _INTEGERS[view.itemsize * (2 if code.isupper() else 1)]
        else:
            item = {"?": "boolean", "e": "float", "f": "float", "d": "double"}.get(code, _OBJECT)
        return item + "[]" * max(view.ndim, 1)


def _item_type(items: Any, depth: int) -> str | None:
    names: set[str] = set()
    for item in items:
        if isinstance(item, bool):
            names.add("boolean")
        elif isinstance(item, int):
            names.add("int" if -(2**31) <= item < 2**31 else "long")
        elif isinstance(item, float):
            names.add("double")
        elif isinstance(item, str):
            names.add("java.lang.String")
        elif depth and (isinstance(item, list | tuple) or getattr(item, "ndim", 0)):
            if inner := array_type(item, depth - 1):
                names.add(inner)
        else:
            return _OBJECT
    if len(names) < 2:
        return next(iter(names), None)
    return max(names, key=_NUMBERS.index) if names.issubset(_NUMBERS) else _OBJECT
