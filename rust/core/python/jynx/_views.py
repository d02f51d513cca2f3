"""The steps of Java's collection views that take more than one Python operation.

Each goes through the container's own methods, so a subclass's overrides win.
"""

from collections.abc import (
    Collection,
    Iterable,
    Iterator,
    Mapping,
    MutableMapping,
    MutableSequence,
    MutableSet,
)
from itertools import chain, islice


def has_items(value: object) -> bool:
    """Whether a Java array or list can be made of it. Text and mappings are no list."""
    # An array of no dimensions has the methods, and raises.
    if isinstance(value, str | Mapping) or getattr(value, "ndim", 1) == 0:
        return False
    return isinstance(value, Iterable) and not is_frame(value)


def is_frame(value: object) -> bool:
    """A data frame iterates over its labels or its columns, and never over its rows."""
    return hasattr(type(value), "columns") and hasattr(type(value), "shape")


def is_async_iterable(value: object) -> bool:
    return hasattr(type(value), "__aiter__")


def is_mapping(value: object) -> bool:
    return isinstance(value, Mapping)


def copy_containers(value: object) -> object:
    """Copies the plain lists, dicts and sets in it, and keeps shared and cyclic structure."""
    copies: dict[int, tuple[object, object]] = {}
    pending: list[list[object] | dict[object, object]] = []

    def copy_of(item: object) -> object:
        if not (type(item) is list or type(item) is dict or type(item) is set):
            return item
        if id(item) not in copies:
            copy = item.copy()
            copies[id(item)] = (item, copy)
            if not isinstance(copy, set):
                pending.append(copy)
        return copies[id(item)][1]

    result = copy_of(value)
    while pending:
        shallow = pending.pop()
        if isinstance(shallow, list):
            shallow[:] = map(copy_of, shallow)
        else:
            shallow.update([(key, copy_of(item)) for key, item in shallow.items()])
    return result


def entries(mapping: Mapping[object, object]) -> Iterator[tuple[object, object]]:
    # Some overrides of __getitem__ reorder the mapping, as an LRU cache's does.
    plain = getattr(type(mapping), "__getitem__", None) is vars(dict)["__getitem__"]
    return ((key, mapping[key]) for key in (mapping if plain else list(mapping)))


def resume(source: Mapping[object, object], pairs: bool, skip: int) -> Iterator[object]:
    """What is left to iterate over after a removal, which no further removal interrupts."""
    return iter(list(islice(entries(source) if pairs else source, skip, None)))


def find(container: Collection[object], key: object, position: int = 0) -> tuple[object, ...]:
    """The key that Java means, alone in a tuple, which is empty if the container lacks it.

    In Java a list equals a tuple, and NaN equals NaN. Of several NaNs, an iterator means the one
    at its position.
    """
    try:
        present = key in container
    except TypeError:
        if _is_hashable(key):
            raise
        key = _frozen(key)
        present = _is_hashable(key) and key in container
    if present:
        return (key,)
    if _has_nan(key):
        for stored in chain(islice(container, position, None), container):
            if _is_alike(stored, key):
                return (stored,)
    return ()


def _is_hashable(key: object) -> bool:
    try:
        hash(key)
    except TypeError:
        return False
    return True


def _frozen(key: object) -> object:
    if isinstance(key, list | tuple):
        return tuple(map(_frozen, key))
    return frozenset(key) if isinstance(key, set) else key


def _has_nan(key: object) -> bool:
    if isinstance(key, tuple):
        return any(map(_has_nan, key))
    return isinstance(key, float | complex) and key != key


def _is_alike(stored: object, key: object) -> bool:
    if not _has_nan(key):
        return stored is key or bool(stored == key)
    if isinstance(key, tuple):
        return (
            isinstance(stored, tuple)
            and len(stored) == len(key)
            and all(map(_is_alike, stored, key))
        )
    # NumPy's floats are not all Python's, and every number has this attribute.
    return hasattr(stored, "imag") and bool(stored != stored)


def contains(container: Collection[object], key: object) -> bool:
    return bool(find(container, key))


def put(
    mapping: MutableMapping[object, object], key: object, value: object, position: int
) -> object:
    found = find(mapping, key, position)
    previous = mapping[found[0]] if found else None
    mapping[found[0] if found else key] = value
    return previous


def put_and_get(mapping: MutableMapping[object, object], key: object, value: object) -> object:
    """Gives what the mapping then holds, since a Java collection arrives as another object."""
    stored = (*find(mapping, key), key)[0]
    mapping[stored] = value
    # A dict's `get` would pass over a subclass's `__getitem__`.
    return mapping[stored] if stored in mapping else value  # noqa: SIM401


def put_if_absent(mapping: MutableMapping[object, object], key: object, value: object) -> object:
    """As `put_and_get`, unless the key has a value other than None."""
    stored = (*find(mapping, key), key)[0]
    if type(mapping) is dict:
        held = mapping.setdefault(stored, value)
    else:
        held = mapping[stored] if stored in mapping else None  # noqa: SIM401
    return put_and_get(mapping, stored, value) if held is None else held


def pop_key(mapping: MutableMapping[object, object], key: object) -> object:
    for stored in find(mapping, key):
        previous = mapping[stored]
        del mapping[stored]
        return previous
    return None


def remove_key(mapping: MutableMapping[object, object], key: object, position: int) -> bool:
    found = find(mapping, key, position)
    if found:
        del mapping[found[0]]
    return bool(found)


def remove_member(members: MutableSet[object], value: object, position: int) -> bool:
    found = find(members, value, position)
    if found:
        members.discard(found[0])
    return bool(found)


def add(members: MutableSet[object], value: object) -> bool:
    before = len(members)
    found = find(members, value) if _has_nan(value) else ()
    members.add(found[0] if found else value)
    return len(members) != before


def replace(items: MutableSequence[object], index: int, value: object) -> object:
    previous = items[index]
    items[index] = value
    return previous


def insert(items: MutableSequence[object], index: int, *values: object) -> None:
    if index > len(items):
        raise IndexError(index)
    if len(values) == 1:
        items.insert(index, values[0])
    else:
        items[index:index] = values


def remove_range(items: MutableSequence[object], start: int, stop: int) -> None:
    del items[start:stop]


def pop(items: MutableSequence[object], index: int) -> object:
    return items.pop(index)


def rearrange(items: MutableSequence[object], size: int, positions: tuple[int, ...]) -> bool:
    """Keeps the items at these positions, in this order, unless the size is no longer right."""
    now = list(items)
    if len(now) == size:
        items[:] = [now[position] for position in positions]
    return len(now) == size
