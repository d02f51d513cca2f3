"""What Java's interfaces, streams and converters ask of Python."""

import _thread
import itertools
from types import FunctionType, MethodType

from jynx import _native

_COROUTINE = 0x80

_registering = _thread.allocate_lock()
_numbers = itertools.count()


def itself(value: object) -> object:
    """Gives Java a handle that outlives the caller's."""
    return value


def method(target: object, *names: str) -> object:
    """The first of these attributes that can be called, or None."""
    for name in names:
        found = getattr(target, name, None)
        if callable(found):
            return found
    return None


def is_async(function: object) -> bool:
    if isinstance(function, MethodType):
        function = function.__func__
    return isinstance(function, FunctionType) and function.__code__.co_flags & _COROUTINE != 0


def close(iterator: object) -> None:
    finish = getattr(iterator, "close", None)
    if finish is not None:
        finish()


def converter_entry(cls: type, taken: tuple[int, ...]) -> int:
    """The index of a converter's entry. `taken` are those that the calling Jynx uses already."""
    with _registering:
        known = _native.entry_index(cls)
        # A redeployed application takes over the entry that it had before.
        if known is not None and _native.is_converter(known) and known not in taken:
            return known
        if known is not None or issubclass(cls, (type, BaseException, _native.JavaObject)):
            # These keep the entry that they have, so the new one gets a type with no instances.
            cls = type(cls.__name__, (), {})
        return _native.register_converter(f"converted {next(_numbers)}", cls)
