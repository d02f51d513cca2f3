"""CPython's instances for Jython's dates and decimals, and for its subclasses of tuple and dict.

An instance of a subclass is a real one of the base. It keeps the stub of its original, to which it
forwards what the Jython class adds. One that CPython makes, such as a copy, has no original.
"""

import collections
from collections.abc import Callable, Iterable
from copy import deepcopy
from datetime import datetime, time, timedelta, timezone
from importlib import import_module
from typing import Any

_ORIGINAL = "__jython__"
_MODULES = {"__builtin__": "builtins", "_collections": "collections"}

_NAMED_TUPLE: Any = collections.namedtuple

_OPERATORS = "add sub mul truediv floordiv mod divmod pow lshift rshift and or xor"
_OTHERS = """eq ne lt le gt ge hash bool str repr format call len getitem contains iter enter exit
missing neg pos abs invert int float complex index"""
_SPECIALS = {
    *(f"__{form}{name}__" for name in _OPERATORS.split() for form in ("", "r")),
    *(f"__{name}__" for name in _OTHERS.split()),
}
_NEW_NAMES = {"__nonzero__": "__bool__", "__div__": "__truediv__", "__rdiv__": "__rtruediv__"}
# The other overrides of a dict's methods apply as its items are read and written back.
_LOOK_UPS = ("__getitem__", "__contains__", "get")
_DICT_OVERRIDES = {"__str__", "__repr__", "__hash__", "__missing__", "copy", *_LOOK_UPS}


def original(value: object) -> Any:
    is_derived = isinstance(value, _Derived)
    return object.__getattribute__(value, "__dict__").get(_ORIGINAL) if is_derived else None


class _Derived:
    __jython_base__: Any

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or (stub := original(self)) is None:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return getattr(stub, name)

    def __setattr__(self, name: str, value: object) -> None:
        stub = original(self)
        if stub is not None:
            setattr(stub, name, value)
        if stub is None or name == "default_factory":
            super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        if (stub := original(self)) is None:
            super().__delattr__(name)
        else:
            delattr(stub, name)

    def __reduce_ex__(self: Any, protocol: object) -> Any:
        """No other process has this class, so a pickle holds the base."""
        base = self.__jython_base__
        if issubclass(base, dict):
            arguments = (self.default_factory,) if base is collections.defaultdict else ()
            return base, arguments, None, None, iter(dict.items(self))
        if isinstance(self, tuple):
            return tuple, (tuple(tuple.__iter__(self)),)
        return base, (self.hex,) if base.__name__ == "UUID" else base.__reduce__(self)[1]


class _Tuple(_Derived):
    def __copy__(self) -> object:
        return self

    def __deepcopy__(self: Any, memo: Any) -> object:
        pairs = [(item, deepcopy(item, memo)) for item in tuple.__iter__(self)]
        if all(item is copy for item, copy in pairs):
            return self
        return tuple.__new__(type(self), (copy for _, copy in pairs))


class _OrderedDict(dict[object, object]):
    """Comes before `OrderedDict`, whose own record of the keys a mirror would not fill."""

    def __eq__(self, other: object) -> Any:
        equal = dict.__eq__(self, other)
        is_ordered = equal is True and isinstance(other, collections.OrderedDict)
        return list(self) == list(other) if is_ordered else equal  # type: ignore[call-overload]

    __ne__ = object.__ne__

    def __repr__(self) -> str:
        return repr(self.copy())

    def copy(self) -> Any:
        return collections.OrderedDict(self.items())

    def popitem(self, last: bool = True) -> tuple[object, object]:
        if last or not self:
            return dict.popitem(self)
        key = next(iter(self))
        return key, self.pop(key)

    def move_to_end(self, key: object, last: bool = True) -> None:
        self[key] = self.pop(key)
        for other in () if last else list(self)[:-1]:
            self[other] = self.pop(other)


def _init_default_dict(self: Any, /, *arguments: Any, **items: object) -> None:
    """A mirror gets Jython's changes through `__init__`, which must then keep the factory."""
    is_refill = len(arguments) == 1 and isinstance(arguments[0], dict)
    base: Any = dict if is_refill else collections.defaultdict
    base.__init__(self, *arguments, **items)


def _forward(name: str, base: type) -> Any:
    def target(self: object) -> Any:
        stub = original(self)
        return getattr(base, name).__get__(self) if stub is None else getattr(stub, name)

    def look_up(self: Any, key: object, *default: object) -> Any:
        # What CPython has just stored may not have reached Jython.
        is_here = dict.__contains__(self, key)
        return (getattr(dict, name).__get__(self) if is_here else target(self))(key, *default)

    return look_up if issubclass(base, dict) and name in _LOOK_UPS else property(target)


def _members(base: type, added: Iterable[str]) -> dict[str, Any]:
    names = {_NEW_NAMES.get(name, name) for name in added}
    if "__eq__" in names and not issubclass(base, dict):
        # Python 3 would take the hash away.
        names.add("__hash__")
    if names - _SPECIALS - {"__module__", "__doc__", "__slots__"} and hasattr(base, "_replace"):
        # A copy that CPython made would lack what Jython's class adds.
        names.add("_replace")
    names = {name for name in names if name in _SPECIALS or not name.startswith("__")}
    if issubclass(base, dict):
        names = {name for name in names if name in _DICT_OVERRIDES or not hasattr(base, name)}
    return {name: _forward(name, base) for name in names}


def _derive(base: Any, name: tuple[str, str], fields: Any, added: Iterable[str]) -> type:
    parent = base
    members: dict[str, Any] = {}
    if fields is not None:
        parent = _NAMED_TUPLE("Fields", fields, rename=True)
    elif base is collections.defaultdict:
        members = {"__init__": _init_default_dict}
    elif base is collections.OrderedDict:
        shadowed = vars(base).keys() & vars(dict).keys() - {"__new__", "__doc__"}
        members = {key: getattr(_OrderedDict, key) for key in (*shadowed, "move_to_end")}
        del members["fromkeys"]
    members |= _members(parent, added)
    members |= {"__module__": _MODULES.get(name[0], name[0]), "__jython_base__": base}
    return type(name[1], (_Tuple if base is tuple else _Derived, parent), members)


def _with_zone(*parts: Any) -> tuple[object, ...]:
    return (*parts[:-1], None if parts[-1] is None else timezone(parts[-1]))


def maker(
    base_name: tuple[str, str], name: tuple[str, str] | None, fields: object, added: Iterable[str]
) -> Callable[..., object]:
    """`name` is None for the base itself, and `added` names the members that a subclass has."""
    base = getattr(import_module(_MODULES.get(base_name[0], base_name[0])), base_name[1])
    is_value = name is None and not issubclass(base, dict)
    cls: Any = base if is_value else _derive(base, name or base_name, fields, added)
    has_zone = issubclass(base, (time, datetime))

    def make(stub: Any, parts: tuple[object, ...] = ()) -> object:
        if base is tuple:
            made = tuple.__new__(cls, parts)
        elif base is collections.defaultdict:
            made = cls(stub.default_factory)
        else:
            made = cls(*(_with_zone(*parts) if has_zone else parts))
        if stub is not None:
            vars(made)[_ORIGINAL] = stub
        return made

    return make


def parts(value: Any, module: str, name: str, fields: str) -> tuple[object, ...] | None:
    """What Jython makes an equal value from, with an offset in seconds. None if it has none."""
    base = getattr(import_module(module), name)
    if name == "Decimal":
        return None if value.is_nan() else (base.__str__(value),)
    found = tuple(getattr(value, field) for field in fields.split())
    # `pandas.NaT` is not even equal to itself.
    if value != value:
        return None
    if base not in (time, datetime):
        return found if base(*found) == value else None
    offset = value.utcoffset()
    if offset is not None and offset % timedelta(minutes=1):
        return None
    is_equal = base(*found, value.tzinfo, fold=value.fold) == value
    return (*found, None if offset is None else int(offset.total_seconds())) if is_equal else None
