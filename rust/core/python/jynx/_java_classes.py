"""Makes a Python type of a Java class.

Java describes a class through a view, which numbers its members. The type holds the view's stub,
and each member is a `JavaMethod` that calls one number.
"""

from __future__ import annotations

from keyword import iskeyword

from jynx import _java_finder, _native, _protocols, _streams
from jynx._native import JavaMethod, JavaObject, ask

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

# The types of classes that the JVM never unloads, which are not worth making twice.
_permanent: list[type] = []

_PRIMITIVES = ("boolean", "byte", "char", "short", "int", "long", "float", "double")
# The classes that have the buffer protocol.
_EXPORTERS = {
    "java.nio.Buffer",
    "java.lang.foreign.MemorySegment",
    *(f"{name}[]" for name in _PRIMITIVES),
}


class JavaClass(type):
    """The type of every Java class, and of its subclasses in Python."""

    __java_view__: JavaObject
    __java_name__: str
    __java_kind__: str
    __java_hash__: int

    def __new__(
        cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **options: Any
    ) -> JavaClass:
        if "__java_view__" not in namespace:
            from jynx import _subclasses

            bases = _subclasses.prepare(name, bases)
        namespace["__java_hash__"] = _protocols.hash_of_class(name)
        made = super().__new__(cls, name, bases, namespace, **options)
        if not is_java(made) and hasattr(made, "__java_properties__"):
            from jynx import _beans

            _beans.yield_to_attributes(made)
        return made

    def __hash__(cls) -> int:
        """That of its `java.lang.Class`, which it equals."""
        return cls.__java_hash__

    def __call__(cls, /, *arguments: Any, **keywords: Any) -> Any:
        made = super().__call__(*arguments, **keywords)
        if isinstance(made, cls) and not _native.holds_java_object(made):
            made.__java_init__()
        return made

    def __setattr__(cls, name: str, value: object) -> None:
        member = next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None)
        if isinstance(member, StaticField):
            member.__set__(None, value)
        elif is_java(cls):
            raise AttributeError(f"The Java class {cls.__java_name__} has no static field {name}.")
        else:
            super().__setattr__(name, value)

    def __delattr__(cls, name: str) -> None:
        if is_java(cls):
            raise AttributeError(f"The Java class {cls.__java_name__} cannot be changed.")
        super().__delattr__(name)

    @property
    def class_(cls) -> Any:
        """The `java.lang.Class`, as `.class` gives it in Java."""
        if is_java(cls):
            return vars(cls)["__java_class__"]()
        from jynx import _subclasses

        return _subclasses.java_class(cls)


def is_java(cls: type) -> bool:
    """False for a class that a `class` statement made."""
    return "__java_view__" in vars(cls)


class StaticField:
    def __init__(self, getter: JavaMethod, setter: JavaMethod) -> None:
        self._getter = getter
        self._setter = setter

    def __get__(self, receiver: object, owner: type | None = None) -> Any:
        return self._getter()

    def __set__(self, receiver: object, value: object) -> None:
        self._setter(value)


class _Doc:
    """A class's constructors. Listing them reads their generic types, which takes long."""

    def __init__(self, constructors: JavaMethod) -> None:
        self._constructors = constructors

    def __get__(self, receiver: object, owner: type | None = None) -> str | None:
        return self._constructors.__doc__


class _NestedClass:
    def __init__(self, view: JavaMethod) -> None:
        self._view = view

    def __get__(self, receiver: object, owner: type | None = None) -> JavaClass:
        return type_for(self._view())


class _StaticOrNot:
    """A name that has both kinds of method, as `Integer.toString` does."""

    def __init__(self, through_class: JavaMethod, through_instance: JavaMethod) -> None:
        self._through_class = through_class
        self._through_instance = through_instance

    def __get__(self, receiver: object, owner: type | None = None) -> Any:
        return self._through_class if receiver is None else self._through_instance.__get__(receiver)


_DESCRIPTORS: dict[str, Any] = {
    "method": lambda method: method,
    "static": JavaMethod.as_static,
    "both": _StaticOrNot,
    "field": property,
    "static field": StaticField,
    "class": _NestedClass,
}


def members(view: JavaObject, owner: str, rows: Iterable[tuple[Any, ...]]) -> dict[str, Any]:
    """Each row is a name, a kind, and the numbers to call. Methods come first."""
    found: dict[str, Any] = {}
    for java_name, kind, *numbers in rows:
        name = java_name
        while iskeyword(name) or name in found:
            name += "_"
        calls = [JavaMethod(view, number, f"{owner}.{name}") for number in numbers]
        # The doc would be fetched from Java, and hardly ever read.
        options = {"doc": ""} if kind == "field" else {}
        found[name] = _DESCRIPTORS[kind](*calls, **options)
    return found


def type_for(view: JavaObject) -> JavaClass:
    number = ask(_native.IDENTIFY, view)
    known: JavaClass | None = _native.known_type(view, number)
    return known or _make(view, number)


def _make(view: JavaObject, number: int) -> JavaClass:
    description, value_type = ask(_native.DESCRIBE, view)
    name, package, kind, entry, is_permanent, function, ancestors, rows, beans = description
    qualified = name.removeprefix(package + ".").replace("$", ".")
    bases = [type_for(ancestor) for ancestor in ancestors]
    namespace = members(view, qualified, rows)
    _protocols.add(namespace, name, {base.__java_name__ for base in bases}, function)
    if value_type is not None:
        from jynx import _values

        _values.add(namespace, bases, value_type)
    if beans:
        from jynx import _beans

        _beans.add(namespace, bases, beans)
    constructors = JavaMethod(view, 0, qualified)
    namespace.update(
        __slots__=(),
        __module__=package,
        __qualname__=qualified,
        __doc__=_Doc(constructors),
        __java_view__=view,
        __java_name__=name,
        __java_kind__=kind,
        __java_new__=constructors,
        __java_class__=JavaMethod(view, 1, qualified),
    )
    natives = [_native.layout_of(entry), *([_native.JavaBuffer] if name in _EXPORTERS else [])]
    if name in _protocols.LIKE_EXCEPTIONS:
        natives.append(_protocols.LIKE_EXCEPTIONS[name])
    made = JavaClass(qualified.rpartition(".")[2], (*bases, *natives), namespace)
    _protocols.register(made, name)
    kept: JavaClass = _native.remember_type(view, number, made)
    if is_permanent:
        _permanent.append(kept)
    return kept


def find(name: object) -> JavaClass | None:
    """Asks the class loader of the namespace that is running."""
    if not _native.is_started():
        raise RuntimeError(_java_finder.NO_JVM)
    host, namespace = _streams._destination()
    view = _native.upcall(host, _native.FIND_CLASS, namespace, name)
    return None if view is None else type_for(view)
