"""Python classes that implement Java interfaces or extend a Java class.

An instance has two halves. The Java half is of a generated class, whose overrides call the Python
half. The Python half is the stub of the Java half.
"""

from __future__ import annotations

from keyword import iskeyword

from jynx import _java_classes, _native
from jynx._java_classes import JavaClass, is_java
from jynx._native import JavaMethod, ask

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def prepare(name: str, bases: tuple[type, ...]) -> tuple[type, ...]:
    """The bases to use for those that a `class` statement names."""
    # Java lets a class name an interface that it already has. Python's MRO may not.
    needed = [
        base
        for base in bases
        if not (is_java(base) and any(base in other.__mro__[1:] for other in bases))
    ]
    classes = {
        superclass.__java_name__
        for base in needed
        if (superclass := _superclass(base)) and superclass.__java_name__ != "java.lang.Object"
    }
    if len(classes) > 1:
        raise TypeError(f"{name} can extend only one of {', '.join(sorted(classes))}")
    return tuple(_opened(base) if isinstance(base, JavaClass) else base for base in needed)


def _superclass(cls: type) -> JavaClass | None:
    java = (base for base in cls.__mro__ if isinstance(base, JavaClass) and is_java(base))
    return next((base for base in java if base.__java_kind__ != "interface"), None)


def _opened(base: JavaClass) -> JavaClass:
    """A class's type, with its protected members too."""
    if not is_java(base) or base.__java_kind__ == "interface":
        return base
    if base.__java_kind__ == "final":
        raise TypeError(f"The Java class {base.__java_name__} is final, and cannot be extended.")
    view, rows = ask(_native.DESCRIBE_PROTECTED, base.__java_view__)
    namespace = _java_classes.members(view, base.__qualname__, rows)
    namespace.update(
        __slots__=(),
        __module__=base.__module__,
        __java_view__=base.__java_view__,
        __java_class__=vars(base)["__java_class__"],
    )
    return JavaClass(base.__name__, (base,), namespace)


def _overrides(cls: type) -> list[str]:
    """Java's name and then Python's, for each method that an instance gets from a Python class."""
    found: dict[str, bool] = {}
    for base in cls.__mro__:
        for name, value in vars(base).items():
            is_method = callable(value) or isinstance(value, classmethod)
            found.setdefault(name, is_method and not is_java(base))
    return [
        spelling
        for name, is_override in found.items()
        if is_override and not name.startswith("__")
        for spelling in (name[:-1] if name.endswith("_") and iskeyword(name[:-1]) else name, name)
    ]


def _generated(cls: Any) -> list[JavaMethod]:
    """It waits for the first instance, so that a class decorator can still add methods."""
    calls: list[JavaMethod] | None = vars(cls).get("__java_subclass__")
    if calls is None:
        views = [base.__java_view__ for base in cls.__mro__ if is_java(base)]
        view = ask(_native.EXTEND, *views, cls.__name__, *_overrides(cls))
        calls = [JavaMethod(view, number, cls.__name__) for number in range(3)]
        cls.__java_subclass__ = calls
    return calls


def java_class(cls: type) -> Any:
    return _generated(cls)[_native.GENERATED_CLASS]()


def allocate(cls: type) -> Any:
    _generated(cls)[_native.REQUIRE_CONCRETE]()
    return _native.new_half(cls)


def construct(half: object, *arguments: object, **keywords: object) -> None:
    if not _native.holds_java_object(half):
        _generated(type(half))[_native.REQUIRE_CONCRETE]()
        # In a list, because the half cannot cross by itself yet.
        _generated(type(half))[_native.CONSTRUCT]([half], *arguments, **keywords)
    elif arguments or keywords:
        raise TypeError(
            f"The Java half of this {type(half).__name__} is already constructed. "
            "Call super().__init__ once, before self is used from Java."
        )


def duplicate(half: Any) -> Any:
    """The Python half for an object that Java has cloned."""
    twin = _native.new_half(type(half))
    for base in type(twin).__mro__:
        for slot in vars(base).values():
            if type(slot).__name__ == "member_descriptor" and hasattr(half, slot.__name__):
                slot.__set__(twin, slot.__get__(half))
    if hasattr(twin, "__dict__"):
        vars(twin).update(vars(half))
    return twin
