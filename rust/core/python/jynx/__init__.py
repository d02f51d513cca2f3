"""Java, for Python code that runs inside a JVM."""

from jynx._native import ConversionError, JavaArray, JavaObject, JavaThrowable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jynx._functions import array, cast, jclass, synchronized, to_python
    from jynx._java_classes import JavaClass
    from jynx._logging import SystemLoggerHandler

__all__ = [
    "ConversionError",
    "JavaArray",
    "JavaClass",
    "JavaObject",
    "JavaThrowable",
    "SystemLoggerHandler",
    "array",
    "cast",
    "jclass",
    "synchronized",
    "to_python",
]

_HOMES = {"JavaClass": "jynx._java_classes", "SystemLoggerHandler": "jynx._logging"}


def __getattr__(name: str) -> object:
    """Every application imports this package as it starts, so the rest waits until it is used."""
    if name not in __all__:
        raise AttributeError(f"module 'jynx' has no attribute {name!r}")
    home = __import__(_HOMES.get(name, "jynx._functions"), fromlist=[name])
    return globals().setdefault(name, getattr(home, name))


def __dir__() -> list[str]:
    return __all__
