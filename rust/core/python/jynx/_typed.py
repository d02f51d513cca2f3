"""What Java's interfaces, streams and converters ask of Python."""

from __future__ import annotations

import _thread
import itertools
from collections.abc import MutableMapping, MutableSequence, MutableSet
from types import FunctionType, MethodType

from jynx import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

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


def accessor(target: object, writes: bool, names: tuple[str, ...]) -> object:
    """A function that reads or sets the first of these attributes that there is, or None."""
    from functools import partial

    for name in names:
        # A property is not run for this.
        if hasattr(type(target), name) or hasattr(target, name):
            return partial(setattr, target, name) if writes else partial(getattr, target, name)
    return None


def is_async(function: object) -> bool:
    if isinstance(function, MethodType):
        function = function.__func__
    return isinstance(function, FunctionType) and function.__code__.co_flags & _COROUTINE != 0


def close(iterator: object) -> None:
    finish = getattr(iterator, "close", None)
    if finish is not None:
        finish()


def refill(source: Any, is_map: bool, count: int, changes: tuple[Any, ...]) -> None:
    """Gives a collection what Java left in a copy of its `count` items, or keys and values.

    `changes` has in turn an item's old position, or None, and the item if it is new.
    """
    kind = type(source).__name__
    if not isinstance(source, MutableMapping if is_map else MutableSequence | MutableSet):
        raise TypeError(
            f"Java changed the collection that it was given, and this {kind} cannot take the "
            "change. Pass a list, a set or a dict."
        )
    before = [item for key in source for item in ((key, source[key]) if is_map else (key,))]
    if len(before) != count:
        raise RuntimeError(f"Both Python and Java changed this {kind} during the call.")
    pairs = zip(changes[::2], changes[1::2], strict=True)
    after = [item if origin is None else before[origin] for origin, item in pairs]
    if isinstance(source, MutableMapping):
        wanted = dict(zip(after[::2], after[1::2], strict=True))
        for key in [key for key in source if key not in wanted]:
            del source[key]
        for key, value in wanted.items():
            if key not in source or source[key] is not value:
                source[key] = value
    elif isinstance(source, MutableSet):
        members = set(after)
        source &= members
        source |= members
    else:
        for at, item in enumerate(after[:count]):
            if item is not before[at]:
                source[at] = item
        source.extend(after[count:])
        for _ in range(len(after), count):
            source.pop()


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
