"""What Jython's peers ask of CPython's objects, where no builtin does it in one call."""

import operator
from collections.abc import Iterable
from contextlib import suppress
from numbers import Real
from typing import Any

from jynx import JavaObject
from jynx._objects import equal

__all__ = ["equal"]

# As in Java's `Classes`.
_BASES = (BaseException, tuple, dict, set, float)


def class_id(value: object) -> int:
    return id(type(value))


def describe(cls: type) -> tuple[str, str, str, str]:
    """The name, the module, the base that Jython has too, and the special methods."""
    base = next((base for base in _BASES if issubclass(cls, base)), object)
    members = {name: member for owner in cls.__mro__[::-1] for name, member in vars(owner).items()}
    specials = (name for name, member in members.items() if name[:2] == "__" and member is not None)
    # A class that no Python code made may have none.
    module = str(getattr(cls, "__module__", "builtins"))
    return cls.__name__, module, base.__name__, " ".join(specials)


def plain_scalar(value: object) -> float | None:
    """The content of a NumPy scalar that is also a `float`."""
    return float.__float__(value) if isinstance(value, float) else None


def _plain_items(value: tuple[object, ...]) -> tuple[object, ...]:
    return tuple(tuple.__iter__(value))


def iterated_items(value: tuple[object, ...]) -> tuple[object, ...]:
    """Jython unpacks a tuple from its storage, and CPython a subclass by iterating."""
    if isinstance(getattr(type(value).__iter__, "__wrapped__", None), JavaObject):
        # Jython's method would need the very peer that these items are for.
        return _plain_items(value)
    try:
        return tuple(iter(value))
    except Exception:
        return _plain_items(value)


def hash_key(value: Any) -> object:
    """Something that has the hash in Jython that the value needs, to equal Jython's own values."""
    own = hash(value)
    if isinstance(value, tuple) and type(value).__hash__ is tuple.__hash__:
        return _plain_items(value)
    if isinstance(value, str) and own == str.__hash__(value):
        return str.__str__(value)
    if isinstance(value, Real):
        number: Any = value
        for kind in (int, float):
            with suppress(OverflowError, ValueError):
                if kind(number) == number:
                    return kind(number)
    return own


def is_index(value: Any) -> bool:
    """Every ndarray has `__index__`, and Jython's `list * x` takes that as a promise."""
    try:
        operator.index(value)
    except TypeError:
        return False
    return True


def text(value: object) -> object:
    """What Python 2's `unicode` gives."""
    method = getattr(type(value), "__unicode__", None)
    return str(value) if method is None else method(value)


def as_plain_object(method: str, value: object, *arguments: object) -> object:
    return getattr(object, method)(value, *arguments)


def bind(descriptor: Any, instance: object, owner: object) -> object:
    return type(descriptor).__get__(descriptor, instance, owner)


def assign(descriptor: Any, instance: object, value: object) -> None:
    type(descriptor).__set__(descriptor, instance, value)


def leave(manager: Any, error: BaseException | None) -> bool:
    if error is None:
        return bool(manager.__exit__(None, None, None))
    return bool(manager.__exit__(type(error), error, error.__traceback__))


def call_for_items(value: object, method: str) -> tuple[object, ...]:
    return tuple(getattr(value, method)())


def entries(mapping: dict[object, object]) -> tuple[object, ...]:
    return tuple(half for entry in list(mapping.items()) for half in entry)


# An empty tuple says that the key was absent.


def look_up(mapping: dict[object, object], key: object) -> tuple[object, ...]:
    return (mapping[key],) if key in mapping else ()


def put(mapping: dict[object, object], key: object, value: object) -> tuple[object, ...]:
    earlier = look_up(mapping, key)
    mapping[key] = value
    return earlier


def put_if_absent(mapping: dict[object, object], key: object, value: object) -> tuple[object, ...]:
    """A collection that was added counts as present, so that `setdefault` gives CPython's."""
    kept = mapping.setdefault(key, value)
    return () if kept is value and type(value) not in (list, dict, set) else (kept,)


def remove(mapping: dict[object, object], key: object) -> tuple[object, ...]:
    earlier = look_up(mapping, key)
    if earlier:
        del mapping[key]
    return earlier


def replace_item(items: list[object], index: int, value: object) -> object:
    earlier, items[index] = items[index], value
    return earlier


def splice(items: list[object], start: int, stop: int, added: Iterable[object]) -> None:
    items[start:stop] = added
