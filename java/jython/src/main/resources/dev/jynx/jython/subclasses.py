"""The real classes behind Jython's class statements that name a base of CPython's.

A Jython mixin gets a twin here, whose `__jython__` is the stub of the mixin.
"""

import operator
from collections.abc import Callable
from types import FunctionType, MethodType, new_class
from typing import Any

from jynx import JavaObject

_ORIGINAL = "__jython__"
_NEW_NAMES = {
    "next": "__next__",
    "__nonzero__": "__bool__",
    **{f"__{form}div__": f"__{form}truediv__" for form in ("", "r", "i")},
}
_COPIED = (int, float, complex, str, bytes, frozenset, slice)


def _is_copy(kept: Any, given: Any) -> bool:
    """Whether `kept` is what `given` becomes on its way to Jython and back."""
    if kept is given:
        return True
    if type(kept) is type(given) is tuple:
        return len(kept) == len(given) and all(map(_is_copy, kept, given))
    if type(kept) in (str, bytes):
        # NumPy's text comes back plain.
        return isinstance(given, type(kept)) and bool(kept == given)
    return type(kept) is type(given) and type(kept) in _COPIED and repr(kept) == repr(given)


def _restore_arguments(instance: object, keywords: dict[str, object]) -> None:
    """scikit-learn's `clone` checks that a constructor keeps the very objects that it is given."""
    attributes = getattr(instance, "__dict__", {})
    for name, given in keywords.items():
        if name in attributes and _is_copy(attributes[name], given):
            attributes[name] = given


def _caller(stub: Any, is_constructor: bool) -> Any:
    def function(*arguments: object, **keywords: object) -> object:
        result = stub(*arguments, **keywords)
        if is_constructor:
            _restore_arguments(arguments[0], keywords)
        return result

    return function


_CALLER = _caller(None, False).__code__


def _as_function(member: Any, owner: str, name: str) -> Any:
    """`type` and many libraries take only a real function for a method."""
    if type(member) in (classmethod, staticmethod):
        return type(member)(_as_function(member.__func__, owner, name))
    if not isinstance(member, JavaObject) or type(member).__name__ != "JythonFunction":
        return member
    stub: Any = member
    function = _caller(stub, name == "__init__")
    vars(function).update(stub.func_dict, __wrapped__=stub)
    function.__name__, function.__qualname__ = name, f"{owner}.{name}"
    function.__doc__, function.__module__ = stub.func_doc, stub.func_globals.get("__name__")
    return function


def _comparison(holds: Callable[[Any, int], object]) -> Callable[[Any, object], object]:
    def compare(self: Any, other: object) -> object:
        order = self.__cmp__(other)
        return order if order is NotImplemented else holds(order, 0)

    return compare


class _Shared:
    """A class attribute that stays in Jython, whose code may change it there."""

    def __init__(self, owner: object, name: str) -> None:
        self.owner, self.name = owner, name

    def __get__(self, instance: object, cls: object = None) -> object:
        is_error = isinstance(instance, BaseException)
        holder = vars(instance).get(_ORIGINAL, self.owner) if is_error else self.owner
        return getattr(holder, self.name)


def members(
    name: str, own: tuple[tuple[str, object], ...], shared: tuple[str, ...], original: object
) -> dict[str, object]:
    found = {key: _as_function(member, name, key) for key, member in own}
    for old, new in _NEW_NAMES.items():
        if old in found:
            found.setdefault(new, found[old])
    if "__cmp__" in found:
        for key in ("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__"):
            found.setdefault(key, _comparison(getattr(operator, key)))
    found |= {key: _Shared(original, key) for key in shared}
    return found if original is None else found | {_ORIGINAL: original}


def create(name: str, bases: tuple[type, ...], body: dict[str, object], metaclass: Any) -> type:
    def fill(namespace: dict[str, object]) -> None:
        # The namespace of an enum watches each assignment.
        for key, member in body.items():
            namespace[key] = member

    cls = new_class(name, bases, {} if metaclass is None else {"metaclass": metaclass}, fill)
    if "__eq__" in body and "__hash__" not in body and vars(cls).get("__hash__", cls) is None:
        # In Python 2 a class that defines `==` still inherits its hash.
        delattr(cls, "__hash__")
    return cls


def _family(cls: type) -> list[type]:
    children: list[type] = type.__subclasses__(cls)
    return [cls, *(member for child in children for member in _family(child))]


def add(cls: type, added: dict[str, object]) -> tuple[type, ...]:
    for key, member in added.items():
        setattr(cls, key, member)
    return tuple(_family(cls)) if any(key.startswith("__") for key in added) else ()


def mixins(cls: type) -> tuple[object, ...]:
    return tuple(vars(owner)[_ORIGINAL] for owner in cls.__mro__ if _ORIGINAL in vars(owner))


def read(owner: object, name: str) -> tuple[object, ...]:
    """An attribute. A method that Jython defined comes as its function and its receiver."""
    try:
        found = getattr(owner, name)
    except AttributeError:
        if name not in _NEW_NAMES or not hasattr(owner, _NEW_NAMES[name]):
            raise
        found = getattr(owner, _NEW_NAMES[name])
    receiver = (found.__self__,) if type(found) is MethodType else ()
    function = found.__func__ if receiver else found
    is_jythons = type(function) is FunctionType and function.__code__ is _CALLER
    return (function.__wrapped__, *receiver) if is_jythons else (found,)
