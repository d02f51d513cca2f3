"""What `PyType` reports, and how it makes a class."""

import sys
import types

# Neither bit has another meaning in the versions that lack it.
MANAGED_WEAKREF = 1 << 3
MANAGED_DICT = 1 << 4
HAVE_GC = 1 << 14


class _Plain:
    pass


def _bytes_in_front(instance: object) -> int:
    return sys.getsizeof(instance) - instance.__sizeof__()


# Measured, because they differ between versions and builds.
_COLLECTOR_BYTES = _bytes_in_front([])
_MANAGED_BYTES = _bytes_in_front(_Plain()) - _COLLECTOR_BYTES


def field(cls: type, name: str) -> object:
    """Reads through `type`'s own descriptor, which a metaclass cannot override."""
    return vars(type)[name].__get__(cls)


def pre_header_size(cls: type) -> int:
    flags: int = vars(type)["__flags__"].__get__(cls)
    collector = _COLLECTOR_BYTES if flags & HAVE_GC else 0
    return collector + (_MANAGED_BYTES if flags & (MANAGED_DICT | MANAGED_WEAKREF) else 0)


def create(name: str, bases: list[type], members: dict[str, object]) -> type:
    def body(namespace: dict[str, object]) -> None:
        # One at a time, as a class statement binds them: an enum's namespace watches for that.
        for key, value in {"__module__": "jynx", **members}.items():
            namespace[key] = value

    return types.new_class(name, tuple(bases), exec_body=body)
