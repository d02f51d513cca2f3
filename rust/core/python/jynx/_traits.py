"""Tells Java what a Python object can serve as, so that it can choose an overload."""

from collections.abc import Mapping
from types import FunctionType, MethodType

from jynx._java_classes import JavaClass
from jynx._views import has_items

# As in Java's `PythonArgument`.
_ITEMS, _MAPPING, _CLASS = 1, 2, 4
_FIRST_ARITY, _ARITIES = 3, 24
_VARARGS = 4


def traits(value: object) -> int:
    if isinstance(value, JavaClass):
        return _CLASS | _arities(value) << _FIRST_ARITY
    if isinstance(value, Mapping):
        return _MAPPING
    return has_items(value) * _ITEMS | _arities(value) << _FIRST_ARITY


def _arities(value: object) -> int:
    """A bit for each number of arguments that it can be called with, as far as it says."""
    bound = 0
    if isinstance(value, MethodType):
        value, bound = value.__func__, 1
    if not isinstance(value, FunctionType):
        return (1 << _ARITIES) - 1 if callable(value) else 0
    code = value.__code__
    least = max(code.co_argcount - len(value.__defaults__ or ()) - bound, 0)
    most = _ARITIES if code.co_flags & _VARARGS else code.co_argcount - bound
    return sum(1 << count for count in range(least, min(most + 1, _ARITIES)))
