"""The methods of the subtypes that a kept mirror takes on when it is too large to compare.

A method that changes one marks it, and it is then an exact list, dict or set until Java has the
change. Adding an item or setting a key only leaves a note. Copies and pickles are always exact.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from jynx._native import mark_changed, note_change

_CHANGES: dict[Any, str] = {
    list: "__setitem__ __delitem__ __imul__ clear insert pop remove reverse sort",
    dict: "__delitem__ __ior__ clear pop popitem update",
    set: "__iand__ __ior__ __isub__ __ixor__ clear difference_update discard"
    " intersection_update pop remove symmetric_difference_update update",
}

_NOTED: dict[Any, str] = {
    list: "__iadd__ append extend",
    dict: "__setitem__ setdefault",
    set: "add",
}

_REDUCTIONS: dict[Any, Callable[[Any, int], object]] = {
    list: lambda self, protocol: (list, (), None, iter(self)),
    dict: lambda self, protocol: (dict, (), None, None, iter(self.items())),
    set: lambda self, protocol: (set, (list(self),)),
}


def finish(*subtypes: Any) -> None:
    for subtype in subtypes:
        base = subtype.__base__
        for name in ("__init__", *_CHANGES[base].split()):
            setattr(subtype, name, _marking(getattr(base, name)))
        for name in _NOTED[base].split():
            setattr(subtype, name, (_growing if base is list else _setting)(getattr(base, name)))
        subtype.__new__ = staticmethod(_making(base))
        subtype.__reduce_ex__ = _REDUCTIONS[base]
        if base is set:
            subtype.__repr__ = lambda self: repr(set(self))


def _marking(change: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(change)
    def method(self: object, /, *arguments: object, **keywords: object) -> Any:
        try:
            return change(self, *arguments, **keywords)
        finally:
            mark_changed(self)

    return method


def _growing(change: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(change)
    def method(self: list[object], items: object, /) -> Any:
        length = len(self)
        try:
            return change(self, items)
        finally:
            note_change(self, len(self) - length)

    return method


def _setting(change: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(change)
    def method(self: object, key: object, /, *value: object) -> Any:
        try:
            return change(self, key, *value)
        finally:
            note_change(self, key)

    return method


def _making(base: Any) -> Callable[..., Any]:
    return lambda subtype, /, *arguments, **keywords: base(*arguments, **keywords)
