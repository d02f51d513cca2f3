"""A bean's properties as attributes."""

from __future__ import annotations

from keyword import iskeyword

from jynx._native import JavaMethod

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any


class Property(property):
    """Tells a bean's property from a field."""


class _Fallback:
    """Reads a property, unless the instance has an attribute of that name."""

    def __init__(self, java: Property) -> None:
        self.java = java

    def __get__(self, receiver: object, owner: type | None = None) -> Any:
        return self.java.__get__(receiver, owner)


def add(namespace: dict[str, Any], bases: Sequence[type], rows: Iterable[Sequence[str]]) -> None:
    """Each row has the names of a property, its getter and any setter. Members come first."""
    names = []
    for java_name, getter, setter in rows:
        name = java_name + "_" * iskeyword(java_name)
        holders = (namespace, *(vars(each) for base in bases for each in base.__mro__))
        if all(isinstance(holder[name], Property) for holder in holders if name in holder):
            read, write = namespace[getter], namespace.get(setter)
            if isinstance(read, JavaMethod):
                write = write if isinstance(write, JavaMethod) else None
                namespace[name] = Property(read, write, doc="")
                names.append(name)
    namespace["__java_properties__"] = tuple(names)


def yield_to_attributes(subclass: type) -> None:
    """In a Python class, `self.name = ...` must stay its own, or `getName` would call itself."""
    scopes = [vars(base) for base in subclass.__mro__]
    for name in {name for scope in scopes for name in scope.get("__java_properties__", ())}:
        found = [scope[name] for scope in scopes if name in scope]
        if isinstance(found[0], Property):
            others = (each for each in found if not isinstance(each, Property))
            setattr(subclass, name, next(others, _Fallback(found[0])))
