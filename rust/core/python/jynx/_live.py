"""The protocols of `list`, `set` and `dict`, on collections and arrays that stay in Java."""

from __future__ import annotations

import sys
from collections import abc
from operator import index as as_index

from jynx import _native
from jynx._native import JavaObject, ask

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ABSENT: Any = object()
CAST = "dev.jynx.internal.types.Cast"
# No list of Java's has this index.
_END = 2**31 - 1


def _java_hash(self: Any) -> Any:
    return self.hashCode()


def _clamped(number: Any) -> int:
    return max(-_END - 1, min(_END, as_index(number)))


def _bounds(where: slice) -> tuple[int, int, int]:
    """Java applies them to the length, which another thread may change until then."""
    step = 1 if where.step is None else _clamped(where.step)
    if step == 0:
        raise ValueError("slice step cannot be zero")
    start, stop = (0, _END) if step > 0 else (_END, -_END - 1)
    return (
        start if where.start is None else _clamped(where.start),
        stop if where.stop is None else _clamped(where.stop),
        step,
    )


def _clear(self: object) -> None:
    ask(_native.CLEAR, self)


_clear.__name__ = "clear"


class Collection:
    def __len__(self: Any) -> Any:
        return self.size()

    def __bool__(self: Any) -> bool:
        return not self.isEmpty()

    def __contains__(self, value: object) -> Any:
        return ask(_native.CONTAINS, self, value)


class _Indexed:
    """What a list and an array share."""

    def __getitem__(self: Any, where: Any) -> Any:
        if not isinstance(where, slice):
            return ask(_native.GET_ITEM, self, as_index(where))
        span = range(len(self))[where]
        if span.step == 1:
            return list(ask(_native.FETCH, self, span.start, len(span), True))
        return [ask(_native.GET_ITEM, self, at) for at in span]

    def __setitem__(self: Any, where: Any, value: Any) -> None:
        if isinstance(where, slice):
            ask(_native.SPLICE, self, *_bounds(where), *value)
        else:
            ask(_native.SET_ITEM, self, as_index(where), value)

    def __reversed__(self: Any) -> Any:
        return (self[at] for at in reversed(range(len(self))))

    def index(self: Any, value: object, start: int = 0, stop: int = sys.maxsize) -> int:
        span = range(len(self))[start:stop]
        found: int = ask(_native.INDEX_OF, self, value, span.start, span.stop)
        if found < 0:
            raise ValueError(f"{value!r} is not in list")
        return found

    def count(self: Any, value: object) -> int:
        found, at = 0, -1
        while (at := ask(_native.INDEX_OF, self, value, at + 1, len(self))) >= 0:
            found += 1
        return found


class Array(_Indexed):
    @property
    def __array__(self: Any) -> Any:
        """The rows of an array of arrays lie apart, so NumPy can only have a copy of it."""
        if not self.__java_name__.endswith("[][]"):
            raise AttributeError("__array__")

        def gathered(dtype: object = None, copy: bool | None = None) -> Any:
            if copy is False:
                raise ValueError("A Java array of arrays has no view. Take one of each row.")
            rows = __import__("numpy").array(list(self), dtype)
            # The caller has not asked for a copy, and may think that Java will see its changes.
            rows.flags.writeable = bool(copy)
            return rows

        return gathered

    def __len__(self: Any) -> int:
        return _native.array_length(self)

    length = property(__len__)

    def __iter__(self: Any) -> Any:
        return _native.JavaItems(self)

    def __contains__(self, value: object) -> Any:
        return ask(_native.INDEX_OF, self, value, 0, len(self)) >= 0

    def __str__(self) -> str:
        return str(list(self))

    def clone(self: Any) -> Any:
        return __import__("jynx").jclass("java.util.Arrays").copyOf(self, len(self))


def set_bytes(self: Any, where: Any, value: Any) -> None:
    """Plain bytes keep their bits in a `byte[]`, which is signed."""
    is_plain = isinstance(value, bytes | bytearray | memoryview) and memoryview(value).format == "B"
    is_run = is_plain and isinstance(where, slice)
    Array.__setitem__(self, where, memoryview(bytes(value)).cast("b") if is_run else value)


def _compared(name: str) -> Any:
    def compare(self: Any, other: Any) -> Any:
        if _is_list(other):
            return getattr(list(self), name)(list(other))
        return NotImplemented

    return compare


def _is_list(value: object) -> bool:
    is_java = isinstance(value, JavaObject) and isinstance(value, abc.MutableSequence)
    return is_java or isinstance(value, list)


class List(_Indexed):
    __eq__ = _compared("__eq__")
    __lt__ = _compared("__lt__")
    __le__ = _compared("__le__")
    __gt__ = _compared("__gt__")
    __ge__ = _compared("__ge__")
    __hash__ = _java_hash
    clear = _clear

    def __iter__(self: Any) -> Any:
        # Java says whether going by index is quick and safe.
        return _native.JavaItems(self) if ask(_native.IS_INDEXED, self) else iter(self.iterator())

    def __delitem__(self: Any, where: Any) -> None:
        if isinstance(where, slice):
            ask(_native.DELETE, self, *_bounds(where))
        else:
            ask(_native.POP, self, as_index(where))

    def __add__(self: Any, other: Any) -> Any:
        return [*self, *other] if _is_list(other) else NotImplemented

    def __radd__(self: Any, other: Any) -> Any:
        return [*other, *self] if _is_list(other) else NotImplemented

    def __iadd__(self: Any, values: Any) -> Any:
        ask(_native.SPLICE, self, _END, _END, 1, *values)
        return self

    def __mul__(self: Any, times: int) -> list[Any]:
        return list(self) * times

    __rmul__ = __mul__

    def __imul__(self: Any, times: int) -> Any:
        ask(_native.REPEAT, self, _clamped(times))
        return self

    def append(self, value: object) -> None:
        ask(_native.SPLICE, self, _END, _END, 1, value)

    def extend(self, values: abc.Iterable[object]) -> None:
        ask(_native.SPLICE, self, _END, _END, 1, *values)

    def insert(self, index: int, value: object) -> None:
        self[index:index] = (value,)

    def reverse(self: Any) -> None:
        ask(_native.REARRANGE, self, None)

    def copy(self: Any) -> list[Any]:
        return list(self)

    def pop(self: Any, index: int = -1) -> Any:
        return ask(_native.POP, self, as_index(index))[0]

    def remove(self: Any, value: object) -> None:
        if not ask(_native.DISCARD, self, value):
            raise ValueError(f"{value!r} is not in list")

    def sort(self: Any, *, key: Any = None, reverse: bool = False) -> None:
        def order() -> list[int]:
            keys = list(self if key is None else map(key, self))
            return sorted(range(len(keys)), key=keys.__getitem__, reverse=reverse)

        ask(_native.REARRANGE, self, order)


def _on_copy(kind: type, name: str) -> Any:
    """A method that changes nothing, run on Python's own copy."""
    return lambda self, *others: getattr(kind(self), name)(*others)


class Set:
    __hash__ = _java_hash
    clear = _clear

    def __eq__(self: Any, other: object) -> Any:
        return abc.Set.__eq__(self, other)

    def add(self, value: object) -> Any:
        return ask(_native.PUT, self, value)

    def discard(self, value: object) -> None:
        ask(_native.DISCARD, self, value)

    def remove(self, value: object) -> None:
        if not ask(_native.DISCARD, self, value):
            raise KeyError(value)

    def pop(self) -> Any:
        for member in ask(_native.POP, self):
            return member
        raise KeyError("pop from an empty set")

    def update(self: Any, *others: abc.Iterable[object]) -> None:
        for value in [value for other in others for value in other]:
            self.add(value)

    def difference_update(self: Any, *others: abc.Iterable[object]) -> None:
        for value in [value for other in others for value in other]:
            self.discard(value)

    def intersection_update(self: Any, *others: abc.Iterable[object]) -> None:
        self.difference_update(set(self) - set(self).intersection(*others))

    def symmetric_difference_update(self: Any, other: abc.Iterable[object]) -> None:
        self ^= set(other)

    @staticmethod
    def _from_iterable(values: abc.Iterable[object]) -> set[object]:
        return set(values)


class Map:
    __hash__ = _java_hash
    __len__ = Collection.__len__
    __bool__ = Collection.__bool__
    __contains__ = Collection.__contains__
    clear = _clear

    def __eq__(self: Any, other: object) -> Any:
        return abc.Mapping.__eq__(self, other)

    def __iter__(self: Any) -> Any:
        return iter(self.keySet())

    def __reversed__(self) -> Any:
        return reversed(list(self))

    def __getitem__(self, key: object) -> Any:
        for value in ask(_native.LOOK_UP, self, key):
            return value
        raise KeyError(key)

    def __setitem__(self, key: object, value: object) -> None:
        ask(_native.PUT, self, key, value)

    def __delitem__(self, key: object) -> None:
        Map.pop(self, key)

    def __or__(self: Any, other: Any) -> Any:
        return {**Map.copy(self), **other} if isinstance(other, abc.Mapping) else NotImplemented

    def __ror__(self: Any, other: Any) -> Any:
        return {**other, **Map.copy(self)} if isinstance(other, abc.Mapping) else NotImplemented

    def __ior__(self: Any, other: Any) -> Any:
        abc.MutableMapping.update(self, other)
        return self

    def get(self, key: object, default: object = None) -> Any:
        return (*ask(_native.LOOK_UP, self, key), default)[0]

    def pop(self, key: object, default: object = _ABSENT) -> Any:
        value = (*ask(_native.DISCARD, self, key), default)[0]
        if value is _ABSENT:
            raise KeyError(key)
        return value

    def popitem(self: Any) -> tuple[Any, Any]:
        item: tuple[Any, Any] = ask(_native.POP, self)
        if not item:
            raise KeyError("popitem(): dictionary is empty")
        return item

    def setdefault(self, key: object, default: object = None) -> Any:
        return ask(_native.SET_DEFAULT, self, key, default)

    def keys(self: Any) -> Any:
        return abc.KeysView(self)

    def items(self: Any) -> Any:
        return _Items(self)

    def copy(self: Any) -> dict[Any, Any]:
        return dict(_Items(self))


class _Items(abc.ItemsView):  # type: ignore[type-arg]
    """Looking each key up would reorder a map that is kept in order of access."""

    _mapping: Any

    def __contains__(self, item: object) -> bool:
        return isinstance(item, tuple) and len(item) == 2 and super().__contains__(item)

    def __iter__(self) -> Any:
        return ((entry.getKey(), entry.getValue()) for entry in self._mapping.entrySet())


def _borrow(holder: type, lender: type, names: str) -> None:
    for name in names.split():
        setattr(holder, name, getattr(lender, name))


_borrow(Map, abc.MutableMapping, "update")
_borrow(Set, abc.MutableSet, "isdisjoint __le__ __lt__ __ge__ __gt__ __and__ __or__ __sub__")
_borrow(Set, abc.MutableSet, "__xor__ __rand__ __ror__ __rsub__ __rxor__")
_borrow(Set, abc.MutableSet, "__ior__ __iand__ __isub__ __ixor__")
for _name in ("union", "intersection", "difference", "symmetric_difference"):
    setattr(Set, _name, _on_copy(set, _name))
for _name in ("issubset", "issuperset", "copy"):
    setattr(Set, _name, _on_copy(set, _name))

# The names that Java and Python both use, and how many arguments Python's method takes by position.
_CLASHES: dict[str, tuple[type, dict[str, tuple[int, ...]]]] = {
    "java.util.List": (List, {"remove": (1,), "pop": (0, 1), "sort": (0,), "clear": (0,)}),
    "java.util.Set": (Set, {"remove": (1,), "add": (1,), "clear": (0,)}),
    "java.util.Map": (Map, {"get": (1, 2), "keys": (0,), "clear": (0,)}),
}


def settle_clashes(namespace: dict[str, Any], types: set[str]) -> None:
    """Gives each shared name Python's meaning, and Java's method a trailing underscore."""
    for interface in types & _CLASHES.keys():
        holder, names = _CLASHES[interface]
        for name, counts in names.items():
            java = namespace.get(name)
            if isinstance(java, _native.JavaMethod):
                namespace[name + "_"] = java
                namespace[name] = _either(getattr(holder, name), counts, java)


def _either(python: Any, counts: tuple[int, ...], java: Any) -> Any:
    def method(self: object, /, *arguments: object, **keywords: object) -> Any:
        # In a Python subclass, `super().remove(0)` passes on a call that Java made.
        is_subclass = "__java_view__" not in vars(type(self))
        is_cast = any(getattr(type(given), "__java_name__", "") == CAST for given in arguments)
        if len(arguments) not in counts or is_cast or (is_subclass and not keywords):
            return java(self, *arguments, **keywords)
        return python(self, *arguments, **keywords)

    method.__name__ = python.__name__
    method.__doc__ = f"As in Python. Java's own method is {python.__name__}_."
    return method
