"""The methods of the subtypes that a kept mirror takes on when it is too large to compare.

A method that changes one marks it, and it is then an exact list, dict or set until Java has the
change. Copies and pickles are always exact.
"""

from collections.abc import Callable
from typing import Any

from jynx._native import mark_changed

_CHANGES: dict[Any, str] = {
    list: "__setitem__ __delitem__ __iadd__ __imul__ append clear extend insert pop remove reverse"
    " sort",
    dict: "__setitem__ __delitem__ __ior__ clear pop popitem setdefault update",
    set: "__iand__ __ior__ __isub__ __ixor__ add clear difference_update discard"
    " intersection_update pop remove symmetric_difference_update update",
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
        subtype.__new__ = staticmethod(_making(base))
        subtype.__reduce_ex__ = _REDUCTIONS[base]
        if base is set:
            subtype.__repr__ = lambda self: repr(set(self))


def _marking(change: Callable[..., Any]) -> Callable[..., Any]:
    def method(self: object, /, *arguments: object, **keywords: object) -> Any:
        try:
            return change(self, *arguments, **keywords)
        finally:
            mark_changed(self)

    method.__name__ = change.__name__
    method.__doc__ = change.__doc__
    return method


def _making(base: Any) -> Callable[..., Any]:
    return lambda subtype, /, *arguments, **keywords: base(*arguments, **keywords)
