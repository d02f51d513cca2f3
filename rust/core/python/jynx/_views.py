"""The steps of Java's collection views that take more than one Python operation.

Each goes through the container's own methods, so a subclass's overrides win.
"""

from collections.abc import Iterator, Mapping, MutableMapping, MutableSequence, MutableSet


def has_items(value: object) -> bool:
    """Whether a Java array or list can be made of it. Text and mappings are no list."""
    # An array of no dimensions has the methods, and raises.
    if isinstance(value, str | Mapping) or getattr(value, "ndim", 1) == 0:
        return False
    return hasattr(type(value), "__iter__") or isinstance(value, memoryview)


def is_mapping(value: object) -> bool:
    return isinstance(value, Mapping)


def entries(mapping: MutableMapping[object, object]) -> Iterator[tuple[object, object]]:
    # Some overrides of __getitem__ reorder the mapping, as an LRU cache's does.
    return ((key, mapping[key]) for key in list(mapping))


def put(mapping: MutableMapping[object, object], key: object, value: object) -> object:
    previous = mapping[key] if key in mapping else None  # noqa: SIM401
    mapping[key] = value
    return previous


def remove_key(mapping: MutableMapping[object, object], key: object) -> object:
    if key not in mapping:
        return None
    previous = mapping[key]
    del mapping[key]
    return previous


def remove_present_key(mapping: MutableMapping[object, object], key: object) -> bool:
    present = key in mapping
    if present:
        del mapping[key]
    return present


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


def rearrange(items: MutableSequence[object], positions: tuple[int, ...]) -> None:
    """Keeps the items at these positions, in this order. None of them crosses."""
    items[:] = [items[position] for position in positions]


def add(members: MutableSet[object], value: object) -> bool:
    before = len(members)
    members.add(value)
    return len(members) != before


def discard(members: MutableSet[object], value: object) -> bool:
    before = len(members)
    members.discard(value)
    return len(members) != before
