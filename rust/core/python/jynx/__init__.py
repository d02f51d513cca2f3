"""Java, for Python code that runs inside a JVM or starts one."""

from jynx import _java_finder
from jynx._native import VERSION as __version__
from jynx._native import ConversionError, JavaArray, JavaObject, JavaThrowable, is_started

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jynx._functions import array, cast, jclass, synchronized, to_python
    from jynx._host import StartError, start
    from jynx._java_classes import JavaClass
    from jynx._logging import SystemLoggerHandler

__all__ = [
    "ConversionError",
    "JavaArray",
    "JavaClass",
    "JavaObject",
    "JavaThrowable",
    "StartError",
    "SystemLoggerHandler",
    "__version__",
    "array",
    "cast",
    "is_started",
    "jclass",
    "start",
    "synchronized",
    "to_python",
]

_HOMES = {
    "JavaClass": "jynx._java_classes",
    "StartError": "jynx._host",
    "SystemLoggerHandler": "jynx._logging",
    "start": "jynx._host",
}

_java_finder.install()

# A type checker would take any name for one of these.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Every application imports this package as it starts, so the rest waits for a use."""
        if name not in __all__:
            raise AttributeError(f"module 'jynx' has no attribute {name!r}")
        home = __import__(_HOMES.get(name, "jynx._functions"), fromlist=[name])
        return globals().setdefault(name, getattr(home, name))


def __dir__() -> list[str]:
    return __all__
