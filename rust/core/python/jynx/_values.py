"""A Java object whose class has a value entry compares, hashes, tests and computes as that value.

Each operation asks Java for the value. An object that has none, such as `LocalDate.MAX`, compares
and hashes as any other Java object does.
"""

from __future__ import annotations

import operator
import sys
from collections import abc

from jynx import _native
from jynx._native import ConversionError, JavaArray, JavaObject, ask
from jynx._protocols import Comparable, Object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

_NO_VALUE: Any = object()

# The mere presence of one of these tells a library something, so it needs the Python type's word.
_TELLING = ("int", "float", "complex", "index", "fspath", "len", "getitem", "iter", "contains")
# What the types outside `builtins` have of those. Asking them would import their modules.
_TELLING_OF = {
    "decimal.Decimal": ("int", "float", "complex"),
    "uuid.UUID": ("int",),
    "pathlib.Path": ("fspath",),
}
_OPERATORS = "add sub mul truediv floordiv mod divmod pow lshift rshift and or xor"
# Above a data frame's, so pandas hands its operators over.
_PANDAS_PRIORITY = 5000


def _split(stub: object) -> tuple[Any, int]:
    """The value, and the nanoseconds that it is short by."""
    try:
        value, nanos = ask(_native.VALUE, stub)
    except ConversionError:
        return _NO_VALUE, 0
    return (_NO_VALUE, 0) if isinstance(value, JavaObject) else (value, nanos)


def _value(stub: object) -> Any:
    value = ask(_native.VALUE, stub)[0]
    if isinstance(value, JavaObject):
        raise TypeError(f"{stub!r} has no value in Python")
    return value


def _is_value(operand: object) -> bool:
    return isinstance(operand, JavaObject) and hasattr(type(operand), "__java_value__")


def _plain(operand: object) -> Any:
    return _value(operand) if _is_value(operand) else operand


def _is_for_numpy(stub: object, other: object) -> bool:
    """NumPy takes a `byte[]` as numbers, and would take its value as one string."""
    return isinstance(stub, JavaArray) and hasattr(other, "__array_ufunc__")


def _for(other: object, value: Any, nanos: int) -> tuple[Any, int]:
    """The times of pandas have nanoseconds, so they are given the exact one."""
    if nanos and type(other).__module__.partition(".")[0] == "pandas":
        pandas = sys.modules["pandas"]
        if kind := {"datetime": "Timestamp", "timedelta": "Timedelta"}.get(type(value).__name__):
            return getattr(pandas, kind)(value) + pandas.Timedelta(nanos), 0
    return value, nanos


def _as_java(name: str, stub: object, other: object) -> Any:
    if name in ("__eq__", "__ne__"):
        equal = Object.__eq__(stub, other)
        return equal if name == "__eq__" or equal is NotImplemented else not equal
    is_ordered = hasattr(stub, "compareTo")
    return getattr(Comparable, name)(stub, other) if is_ordered else NotImplemented


def _comparison(name: str) -> Callable[[object, object], Any]:
    holds = getattr(operator, name)

    def compare(self: object, other: object) -> Any:
        if _is_for_numpy(self, other):
            return NotImplemented
        mine, nanos = _for(other, *_split(self))
        is_java = _is_value(other)
        theirs, their_nanos = _split(other) if is_java else (other, 0)
        if mine is _NO_VALUE or theirs is _NO_VALUE or isinstance(theirs, JavaObject):
            return _as_java(name, self, other)
        if nanos and not is_java and name in ("__eq__", "__ne__"):
            # No time of Python's is equal, but a matcher such as `mock.ANY` may say that it is.
            return NotImplemented
        try:
            if nanos == their_nanos:
                return holds(mine, theirs)
            return holds((mine, nanos), (theirs, their_nanos))
        except TypeError:
            if not is_java:
                raise
        return _as_java(name, self, other)

    return compare


def _hash(self: Any) -> Any:
    value, nanos = _split(self)
    # The hash of a NaN is that of its address.
    if value is _NO_VALUE or value != value:
        return self.hashCode()
    return hash(_in_nanos(value) + nanos if nanos else value)


def _in_nanos(time: Any) -> Any:
    """What pandas hashes for a time that has nanoseconds."""
    from datetime import datetime, timedelta, timezone

    if isinstance(time, datetime):
        time -= datetime(1970, 1, 1, tzinfo=time.tzinfo and timezone.utc)
    return time // timedelta(microseconds=1) * 1000 if isinstance(time, timedelta) else hash(time)


def _truth(self: object) -> bool:
    value, nanos = _split(self)
    return bool(value or nanos)


def _format(self: object, specification: str) -> str:
    return format(_value(self), specification) if specification else str(self)


def _as_array(self: object, dtype: object = None, copy: object = None) -> Any:
    """NumPy would take a string as a row of letters, and a number as an object."""
    return __import__("numpy").array(_value(self), dtype)


def _binary(apply: Any, is_reflected: bool) -> Callable[..., Any]:
    def operate(self: object, other: object, *modulus: object) -> Any:
        # `items += x` tries this first, and must go on to change the list or bytearray in place.
        is_in_place = is_reflected and isinstance(other, abc.MutableSequence)
        if is_in_place or _is_for_numpy(self, other):
            return NotImplemented
        mine, nanos = _split(self)
        # Asking again raises the reason.
        mine = _value(self) if mine is _NO_VALUE else _for(other, mine, nanos)[0]
        operands = (_plain(other), mine) if is_reflected else (mine, _plain(other))
        return apply(*operands, *map(_plain, modulus))

    return operate


def _applying(module: str, function: str) -> Callable[..., Any]:
    def method(self: object, *arguments: object) -> Any:
        return getattr(__import__(module), function)(_value(self), *map(_plain, arguments))

    return method


def _common_methods() -> dict[str, Any]:
    methods: dict[str, Any] = {"__java_value__": True, "__hash__": _hash, "__format__": _format}
    for name in ("eq", "ne", "lt", "le", "gt", "ge"):
        methods[f"__{name}__"] = _comparison(f"__{name}__")
    for name in _OPERATORS.split():
        apply = {"divmod": divmod, "pow": pow}.get(name) or getattr(operator, f"__{name}__")
        methods[f"__{name}__"] = _binary(apply, False)
        methods[f"__r{name}__"] = _binary(apply, True)
    for name in ("neg", "pos", "abs", "invert"):
        methods[f"__{name}__"] = _applying("operator", name)
    for name in ("floor", "ceil", "trunc"):
        methods[f"__{name}__"] = _applying("math", name)
    return methods | {"__round__": _applying("builtins", "round")}


_COMMON = _common_methods()
_HOMES = {"index": "operator", "getitem": "operator", "contains": "operator", "fspath": "os"}


def add(namespace: dict[str, Any], bases: Sequence[type], kind: str | type) -> None:
    """`kind` is the Python type of the class's entry, or the name of a builtin entry."""
    python: Any = kind if isinstance(kind, type) else getattr(sys.modules["builtins"], kind, None)
    if python is None:
        telling: Sequence[str] = _TELLING_OF.get(str(kind), ())
    elif python.__hash__ in (None, object.__hash__):
        # A converter's type may be mutable or have no equality, and then it is no value.
        return
    else:
        telling = [name for name in _TELLING if hasattr(python, f"__{name}__")]
    own = {f"__{name}__": _applying(_HOMES.get(name, "builtins"), name) for name in telling}
    is_array = "__len__" in namespace
    if not is_array:
        own["__bool__"] = _truth
    if python in (bool, int, float, str):
        own["__array__"] = _as_array
    for name, method in own.items():
        # An array or an `Iterable` keeps its own items.
        if not any(hasattr(base, name) for base in bases):
            namespace.setdefault(name, method)
    namespace.update(_COMMON)
    if not is_array and "float" not in telling:
        # pandas would find a time equal to none of its own, and take text or a path as a column.
        namespace["__pandas_priority__"] = _PANDAS_PRIORITY
