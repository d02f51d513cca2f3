"""The functions of the `jynx` package."""

from __future__ import annotations

from contextlib import contextmanager

from jynx import _java_classes, _native
from jynx._java_classes import JavaClass
from jynx._native import JavaObject, ask

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any


def jclass(name: str | JavaObject | JavaClass) -> Any:
    """The Java class of this name, such as "java.util.Map$Entry", "int" or "double[]".

    A `java.lang.Class` serves as its own name.
    """
    if isinstance(name, JavaClass):
        return name
    found = _java_classes.find(name)
    if found is None:
        raise ModuleNotFoundError(f"No Java class named {name!r}", name=str(name))
    return found


def _view(java_type: str | JavaClass) -> JavaObject:
    named = jclass(java_type)
    view: JavaObject = (
        named if _java_classes.is_java(named) else jclass(named.class_)
    ).__java_view__
    return view


def cast(value: object, java_type: str | JavaClass) -> Any:
    """The value as an argument of exactly this type, which decides between overloads."""
    return ask(_native.CAST, _view(java_type), value)


def array(java_type: str | JavaClass, items: Iterable[object] | int) -> Any:
    """A new Java array of this component type, with these items or of this length."""
    return ask(_native.NEW_ARRAY, _view(java_type), items)


def to_python(value: object) -> Any:
    """A deep copy, in which Java's collections, arrays and values are Python's own."""
    return _copy(value, {})


def _copy(value: Any, done: dict[int, Any]) -> Any:
    if id(value) in done:
        return done[id(value)]
    kind = type(value)
    if isinstance(value, JavaObject):
        done[id(value)] = ask(_native.COPY, value)
    elif kind is list:
        items = done[id(value)] = []
        items.extend(_copy(item, done) for item in value)
    elif kind is dict:
        entries = done[id(value)] = {}
        entries.update((_copy(key, done), _copy(item, done)) for key, item in value.items())
    elif kind in (tuple, set, frozenset):
        done[id(value)] = kind(_copy(item, done) for item in value)
    return done.get(id(value), value)


@contextmanager
def synchronized(target: JavaObject | JavaClass) -> Iterator[None]:
    """Holds the monitor of a Java object or class, as Java's `synchronized` block does."""
    monitor = target.class_ if isinstance(target, JavaClass) else target
    ask(_native.MONITOR, monitor, True)
    try:
        yield
    finally:
        ask(_native.MONITOR, monitor, False)


def signature(names: tuple[str, ...] | None) -> Any:
    """A Java method's, for `inspect`. One with overloads takes any arguments."""
    from inspect import Parameter, Signature
    from keyword import iskeyword

    if names is None:
        return Signature([Parameter("arguments", Parameter.VAR_POSITIONAL)])
    usable = (
        name
        if name.isidentifier() and not iskeyword(name) and names.index(name) == at
        else f"arg{at}_"
        for at, name in enumerate(names)
    )
    return Signature([Parameter(name, Parameter.POSITIONAL_ONLY) for name in usable])
